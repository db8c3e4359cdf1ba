"""Who joins a collective, and what its members do to their ratings."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ...data.errors import InputError
from ..draws import head_count
from ..scenarios import Target
from .blocks import blocks
from .edits import WITHHELD, Edit
from .feedback import Feedback, fans_of

ACTIONS = ("add", "avoid", "rate")
PLANNED, GIVEN = "planned", "plan"
RECRUITMENTS = ("random", "nearest", "farthest", PLANNED)


@dataclass(frozen=True, eq=False)
class Collective:
    """Users of the `pool`, which the analyst may have `listed`, act on a target."""

    target: Target
    action: str
    recruit: str
    pool: np.ndarray
    listed: bool


@dataclass(frozen=True, eq=False)
class Crowd(Collective):
    """A `fraction` of the pool gives the target's items a `rating`: all of them, or `per_member` each."""

    fraction: float
    per_member: int | None
    rating: float

    @property
    def size(self) -> int:
        return head_count(self.fraction, self.pool)

    @property
    def is_fixed(self) -> bool:
        """Whether chance has no part in who acts on what."""
        return self.size in (0, len(self.pool)) and self.per_member is None

    def members(
        self, seen: sparse.csr_array, feedback: Feedback, taken: np.ndarray, random: np.random.Generator
    ) -> np.ndarray:
        """The first in a random order of the pool, so that a larger collective holds every smaller one."""
        queue = random.permutation(self.pool)
        if self.recruit != "random":
            nearness = _nearness_to_fans(seen, feedback, self.target)[queue]
            queue = queue[np.argsort(-nearness if self.recruit == "nearest" else nearness, kind="stable")]
        return queue[~np.isin(queue, taken)][: self.size]

    def edit(self, seen: sparse.csr_array, members: np.ndarray, random: np.random.Generator) -> Edit:
        most = np.full(len(members), min(self.per_member or seen.shape[1], seen.shape[1]))
        return acts_on(seen, members, self.target.items, self.action, self.rating, most, random)


@dataclass(frozen=True, eq=False)
class Planned(Collective):
    """In each draw, a planner who `sees` a share of the users spends `clicks` to reach its `audience`."""

    clicks: int
    audience: str
    sees: float


@dataclass(frozen=True, eq=False)
class Scripted(Collective):
    """The members follow the same `plan` in every draw."""

    plan: Edit


def acts_on(
    seen: sparse.csr_array,
    members: np.ndarray,
    items: np.ndarray,
    action: str,
    rating: float,
    most: np.ndarray,
    random: np.random.Generator,
) -> Edit:
    """Each member acts on up to `most` items, chosen at random: to add, among those she lacks; else, any it changes."""
    cells = [np.empty((2, 0), int)]
    for block in blocks(len(members), len(items)):
        so_far = seen[members[block]][:, items].toarray()
        possible = so_far == WITHHELD if action == "add" else so_far != rating
        numbers = np.where(possible, random.random(possible.shape), np.inf)
        places = numbers.argsort(axis=1).argsort(axis=1)
        rows, columns = np.nonzero(possible & (places < most[block, None]))
        cells.append(np.array([members[block][rows], items[columns]]))
    users, acted_on = np.hstack(cells)
    return Edit.alike(users, acted_on, rating)


def _nearness_to_fans(seen: sparse.csr_array, feedback: Feedback, target: Target) -> np.ndarray:
    """Each user's mean cosine with the fans. Only seen ratings are used, so that held-out ones cannot leak."""
    fans, interactions = fans_of(feedback.likes(seen), target.items), feedback.interactions(seen)
    if not fans.any():
        raise InputError(f"{target.name}: has no fans to be near to or far from. Recruit at random, or list members.")
    lengths = np.sqrt(np.maximum(np.diff(interactions.indptr), 1))
    centre = interactions.T @ (fans / lengths) / fans.sum()
    return (interactions @ centre / lengths).round(12)
