"""From what a user asks for to checked scenarios."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...data.errors import InputError, find_name, listing
from ...data.ratings import Ratings
from ..quantities import Quantities, Quantity, check_whole, quantities
from ..scenarios import Target, Targets, targets_of
from ..selection import Selection, user_positions
from .collectives import ACTIONS, RECRUITMENTS, Collective
from .trials import Contest

FRACTION = 0.05


@dataclass(frozen=True)
class Rival:
    """A second collective that acts at the same time. Its fields are those of `measure_exposure`.

    Without a target `to` of its own, it works against the first: it avoids what they add, or adds what they avoid.
    With one, its `action` is by default to add.
    """

    to: Targets | None = None
    action: str | None = None
    members: Selection | None = None
    fraction: Quantity | None = None
    recruit: str = "random"
    per_member: int | None = None


def collectives_of(
    ratings: Ratings,
    targets: list[Target],
    action: str | Iterable[str],
    members: Selection | None,
    fraction: Quantities | None,
    recruit: str,
    per_member: int | None,
) -> list[Collective]:
    """Every combination of target, action and fraction."""
    if per_member is not None:
        check_whole(per_member, "per member", 1)
    named = [action] if isinstance(action, str) else action
    if not (actions := dict.fromkeys(find_name("action", each, ACTIONS) for each in named)):
        raise InputError(f"Name an action: {listing(ACTIONS)}.")
    recruit, listed = find_name("way to recruit", recruit, RECRUITMENTS), members is not None
    pool = np.arange(len(ratings.users)) if members is None else user_positions(ratings, members)
    fractions = quantities(fraction, "fraction", 1) or [1.0 if listed else FRACTION]
    return [
        Collective(target, each, pool, share, recruit, per_member, listed)
        for target, each, share in itertools.product(targets, actions, fractions)
    ]


def contests_of(
    ratings: Ratings, collectives: list[Collective], rival: Rival | None, control: bool, titles: pd.Index
) -> list[Contest]:
    contests = [Contest(own, rival and _rival_of(ratings, own, rival, titles)) for own in collectives]
    for contest in contests:
        _check_members(ratings, contest)
        targets = np.unique(np.concatenate([collective.target.items for collective in contest.collectives]))
        if control and len(ratings.items) - len(targets) < max(len(each.target.items) for each in contest.collectives):
            raise InputError(f"{ratings.source}: has too few other items for a control. Choose a smaller target.")
    return contests


def _rival_of(ratings: Ratings, own: Collective, rival: Rival, titles: pd.Index) -> Collective:
    targets = [own.target] if rival.to is None else targets_of(ratings, rival.to, titles=titles)
    action = rival.action or ("avoid" if rival.to is None and own.action == "add" else "add")
    first, *more = collectives_of(
        ratings, targets, action, rival.members, rival.fraction, rival.recruit, rival.per_member
    )
    if more:
        raise InputError("A rival has one target, one action and one fraction. List its items in one file.")
    return first


def _check_members(ratings: Ratings, contest: Contest) -> None:
    own, rival, users = contest.own, contest.rival, len(ratings.users)
    if (members := sum(collective.size for collective in contest.collectives)) >= users:
        raise InputError(f"{members:,} members leave none of the {users:,} users to measure. Choose fewer members.")
    if rival is None:
        return
    if own.listed and rival.listed and (both := np.intersect1d(own.pool, rival.pool)).size:
        raise InputError(f"The collective and its rival both list {listing(ratings.users[both])}. Keep each in one.")
    if own.listed and rival.size > users - len(own.pool):
        raise InputError(f"The list of members leaves too few users for a rival of {rival.size:,}. Make it smaller.")
