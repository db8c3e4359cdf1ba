"""Who may join a collective, what it uprates, and the grid of scenarios that it is tried in."""

import math
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from ..data.errors import InputError
from ..data.ratings import Ratings
from ..theory.matrices import top_ratings
from .draws import head_count
from .groups import favourites
from .selection import Selection, item_positions, user_positions
from .titles import Titles, titled

Targets = str | os.PathLike[str] | Iterable[str | int | os.PathLike[str]] | Mapping[str, Selection]
"""Items or files of items, each a target of its own; or sets of items under names of the caller's choosing."""


@dataclass(frozen=True, eq=False)
class Target:
    """Items that are uprated together."""

    name: str
    items: np.ndarray


@dataclass(frozen=True, eq=False)
class Pool:
    """The users from whom members are drawn. A strength is multiplied by each user's rating in `own`."""

    name: str
    users: np.ndarray
    own: np.ndarray
    source: int | None
    listed: bool


@dataclass(frozen=True, eq=False)
class Scenario:
    """A `fraction` of the pool reports at least `eta` plus `strength` times its own rating for the target.

    One of the two is set, and the other is NaN.
    """

    target: Target
    fraction: float
    strength: float
    eta: float
    alpha: float

    def size(self, pool: Pool) -> int:
        """How many users of the pool join."""
        return head_count(self.fraction, pool.users)

    def floors(self, pool: Pool) -> np.ndarray:
        """The least that each user of the pool reports for the target, if she joins."""
        return pool.own * self.strength if math.isnan(self.eta) else np.full(len(pool.users), self.eta)


def pool_and_targets(
    ratings: Ratings, source: str | None, members: Selection | None, to: Targets, labels: Titles | None
) -> tuple[Ratings, Pool, list[Target]]:
    """The ratings with their titles, the users who may join, and their targets."""
    shown = titled(ratings, labels)
    targets = targets_of(ratings, to, titles=shown.items)
    return shown, pool_of(ratings, source, members, shown.items), targets


def pool_of(ratings: Ratings, source: str | None, members: Selection | None, titles: pd.Index | None = None) -> Pool:
    """The listed `members`, or else the users whose favourite is `source`."""
    if source is None and members is None:
        raise InputError("Say who uprates: the fans of a genre or item (from), or a file of user ids (members).")
    titles = ratings.items if titles is None else titles
    item = None if source is None else _position(ratings, str(source), titles)
    if members is not None:
        users = user_positions(ratings, members)
    elif not (users := np.flatnonzero(favourites(ratings.values) == item)).size:
        raise InputError(f"{ratings.source}: {source!r} is nobody's favourite, so it has no group. Choose another.")
    rows = ratings.values[users]
    own = top_ratings(rows) if item is None else rows[:, [item]].sum(axis=1)
    listed = Path(members).name if isinstance(members, str | os.PathLike) else "the listed users"
    name = listed if item is None else str(titles[item])
    return Pool(name, users, own, item, members is not None)


def targets_of(
    ratings: Ratings, to: Targets, locate: Callable[[str], Path] = Path, titles: pd.Index | None = None
) -> list[Target]:
    """The targets in the order given, each once. `locate` finds a file from its name."""
    if isinstance(to, Mapping):
        targets = [Target(str(name), item_positions(ratings, items)) for name, items in to.items()]
    else:
        names = [to] if isinstance(to, str | int | os.PathLike) else to
        targets = [_target(ratings, str(name), locate, ratings.items if titles is None else titles) for name in names]
    if not targets:
        raise InputError("Say what is uprated (to): a genre, an item or a file of items.")
    return list({target.name: target for target in targets}.values())


def _target(ratings: Ratings, name: str, locate: Callable[[str], Path], titles: pd.Index) -> Target:
    try:
        item = _position(ratings, name, titles)
    except InputError:
        if not (re.search(r"\.(txt|csv|tsv|xlsx)$", name.lower()) or os.path.isfile(locate(name))):  # noqa: PTH113
            raise
        return Target(name, item_positions(ratings, locate(name)))
    return Target(str(titles[item]), np.array([item]))


def _position(ratings: Ratings, name: str, titles: pd.Index) -> int:
    """An item by its id, or else by its title."""
    return (ratings if name in ratings.items else replace(ratings, items=titles)).item_position(name)
