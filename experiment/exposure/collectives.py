"""Who joins a collective, and which interactions its members add or withhold."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ...data.errors import InputError
from ..quantities import whole_part
from ..scenarios import Target
from .blocks import blocks

ACTIONS = ("add", "avoid")
RECRUITMENTS = ("random", "nearest", "farthest")


@dataclass(frozen=True, eq=False)
class Collective:
    """A `fraction` of the users in `pool` acts on the target's items: on all of them, or on `per_member` each."""

    target: Target
    action: str
    pool: np.ndarray
    fraction: float
    recruit: str
    per_member: int | None
    listed: bool

    @property
    def size(self) -> int:
        return int(whole_part(self.fraction * len(self.pool)))

    @property
    def is_fixed(self) -> bool:
        """Whether chance has no part in who acts on what."""
        return self.size in (0, len(self.pool)) and self.per_member is None

    def members(self, seen: sparse.csr_array, taken: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """The first in a random order of the pool, so that a larger collective holds every smaller one."""
        queue = random.permutation(self.pool)
        if self.recruit != "random":
            nearness = _nearness_to_fans(seen, self.target)[queue]
            queue = queue[np.argsort(-nearness if self.recruit == "nearest" else nearness, kind="stable")]
        return queue[~np.isin(queue, taken)][: self.size]

    def change(self, seen: sparse.csr_array, members: np.ndarray, random: np.random.Generator) -> sparse.csr_array:
        """+1 for each interaction that the members add, or -1 for each that they withhold."""
        most = np.full(len(members), min(self.per_member or seen.shape[1], seen.shape[1]))
        return acts_on(seen, members, self.target.items, self.action, most, random)


def acts_on(
    seen: sparse.csr_array,
    members: np.ndarray,
    items: np.ndarray,
    action: str,
    most: np.ndarray,
    random: np.random.Generator,
) -> sparse.csr_array:
    """Each member adds the items that she lacks, or withholds those that she has: up to `most`, chosen at random."""
    cells = [np.empty((2, 0), int)]
    for block in blocks(len(members), len(items)):
        possible = seen[members[block]][:, items].toarray() == (action == "avoid")
        numbers = np.where(possible, random.random(possible.shape), np.inf)
        places = numbers.argsort(axis=1).argsort(axis=1)
        rows, columns = np.nonzero(possible & (places < most[block, None]))
        cells.append(np.array([members[block][rows], items[columns]]))
    users, acted_on = np.hstack(cells)
    return change_of(users, acted_on, 1 if action == "add" else -1, seen.shape)


def change_of(users: np.ndarray, items: np.ndarray, step: int, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.full(len(users), float(step)), (users.astype(np.int32), items.astype(np.int32))), shape)


def fans_of(interactions: sparse.csr_array, target: Target) -> np.ndarray:
    """Whether each user has an interaction with one of the target's items."""
    return np.diff(interactions[:, target.items].indptr) > 0


def _nearness_to_fans(seen: sparse.csr_array, target: Target) -> np.ndarray:
    """Each user's mean cosine with the fans. Only seen interactions are used, so that held-out ones cannot leak."""
    fans = fans_of(seen, target)
    if not fans.any():
        raise InputError(f"{target.name}: has no fans to be near to or far from. Recruit at random, or list members.")
    lengths = np.sqrt(np.maximum(np.diff(seen.indptr), 1))
    centre = seen.T @ (fans / lengths) / fans.sum()
    return (seen @ centre / lengths).round(12)
