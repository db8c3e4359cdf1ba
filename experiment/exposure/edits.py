"""What members do to their ratings."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

WITHHELD = 0.0


@dataclass(frozen=True, eq=False)
class Edit:
    """Each of `users` gives her one of `items` her one of `ratings`, in place of any that she gave it before."""

    users: np.ndarray
    items: np.ndarray
    ratings: np.ndarray

    @classmethod
    def alike(cls, users: np.ndarray, items: np.ndarray, rating: float) -> "Edit":
        return cls(users.astype(np.int32), items.astype(np.int32), np.full(len(users), rating))

    @classmethod
    def joined(cls, edits: Iterable["Edit"]) -> "Edit":
        parts = [(each.users, each.items, each.ratings) for each in (NO_EDIT, *edits)]
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def __len__(self) -> int:
        return len(self.users)

    def only(self, kept: np.ndarray) -> "Edit":
        return Edit(self.users[kept], self.items[kept], self.ratings[kept])

    def changing(self, ratings: sparse.csr_array) -> "Edit":
        """Without the cells that have their rating already."""
        return self.only(ratings[self.users, self.items] != self.ratings) if len(self) else self

    def marked(self, shape: tuple[int, int]) -> sparse.csr_array:
        """A one in each cell that is edited."""
        return sparse.csr_array((np.ones(len(self)), (self.users, self.items)), shape)

    def applied_to(self, ratings: sparse.csr_array) -> sparse.csr_array:
        untouched = ratings - ratings.multiply(self.marked(ratings.shape))
        return untouched + sparse.csr_array((self.ratings, (self.users, self.items)), ratings.shape)


NO_EDIT = Edit.alike(np.empty(0), np.empty(0), WITHHELD)
