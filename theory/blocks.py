"""Majority-minority matrices, their picky items and their singular value gap (Definitions 2.3 and 3.1)."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from .compact import compact
from .conditions import Condition, Verdict, below, without_exception
from .factors import NARROW, Matrix, factorise
from .matrices import as_matrix
from .precision import TOLERANCE


@dataclass(frozen=True, eq=False)
class Blocks:
    """Ratings split by a mask of the `popular` items. `core` is `compact(ratings)`."""

    ratings: Matrix = field(repr=False)
    popular: np.ndarray
    core: Matrix = field(repr=False)

    @cached_property
    def _totals(self) -> np.ndarray:
        """Each user's total rating of the popular items, and of the others."""
        return np.array([self.ratings @ mask.astype(float) for mask in (self.popular, ~self.popular)])

    @cached_property
    def majority(self) -> np.ndarray:
        """A mask of the users whose ratings lie mainly on the popular items."""
        return (self._totals[0] > 0) & (self._totals[0] >= self._totals[1])

    @cached_property
    def singular_value_gap(self) -> tuple[float, float]:
        """G(R): from the minority block's largest singular value to the majority block's least positive one."""
        low = float(factorise(self.core[:, ~self.popular]).singular_values[0]) if not self.popular.all() else 0.0
        values = factorise(self.core[:, self.popular], low).singular_values
        return low, float(values[values >= TOLERANCE * values[0]][-1])

    @property
    def membership(self) -> Verdict:
        """Definition 2.3 and, where there are two blocks to compare, Assumption 2.1."""
        blank = int((self._totals.sum(axis=0) == 0).sum())
        stray = self._totals.min(axis=0)
        detail = f"{np.count_nonzero(stray):,} users give {stray.sum() / self._totals.sum():.3%} of all ratings across"
        blocks = (
            Condition("each group rates only its own items", not stray.any(), float(stray.sum()), detail),
            below("there is a minority user", 0, (self._totals[1] > self._totals[0]).sum()),
        )
        gap = [below("there is a singular value gap", *self.singular_value_gap)] if Verdict(blocks) else []
        return Verdict((without_exception("every user rates some item", blank), *blocks, *gap))

    @property
    def picky_items(self) -> np.ndarray:
        """Definition 3.1: the positions of the minority's items that somebody rates, and then rates nothing else."""
        rated = (self.ratings > 0) * 1.0
        raters = rated.sum(axis=0)
        return np.flatnonzero(~self.popular & (raters > 0) & (rated.sum(axis=1) @ rated == raters))


def majority_minority(ratings: ArrayLike | sparse.csr_array, popular: ArrayLike | None = None) -> Blocks:
    """Split ratings into a majority and a minority block, in any order of rows and columns.

    Of several splits, this takes the one with the widest singular value gap. Where there is none, it takes one that few
    ratings cross.

    Args:
        ratings: See `altruism.theory`.
        popular: The positions of the majority's items, if you want to choose the split.

    Returns:
        `Blocks`, whose `membership` says whether this is a majority-minority matrix, or else what fails.

    Example:
        >>> blocks = majority_minority(one_item_each([9, 1, 16]))
        >>> bool(blocks.membership), blocks.singular_value_gap, blocks.picky_items.tolist()
        (True, (1.0, 3.0), [1])
    """
    matrix = as_matrix(ratings)
    if matrix.ndim != 2 or matrix.shape[1] < 2 or not 0 <= matrix.min() <= matrix.max() < np.inf or matrix.max() == 0:
        raise ValueError("Ratings need two or more items, and must be finite, not negative and not all 0.")
    core, items = compact(matrix), np.arange(matrix.shape[1])
    if popular is not None:
        if not np.size(popular):
            raise ValueError("At least one item must be popular.")
        return Blocks(matrix, np.isin(items, items[np.asarray(popular)]), core)
    splits = [Blocks(matrix, mask, core) for mask in _exclusive_splits(matrix, core)]
    if not splits:
        return Blocks(matrix, _nearest_split(matrix), core)
    return max(splits, key=lambda blocks: blocks.singular_value_gap[1] - blocks.singular_value_gap[0])


def items_under(ratings: Matrix, directions: np.ndarray) -> np.ndarray:
    """A mask of the items of every block that holds one of these singular directions."""
    # Each such block has an item with this much weight, which rounding noise never reaches.
    items = (directions**2).sum(axis=0) > 0.5 / ratings.shape[1]
    while not np.array_equal(linked := items | (np.sign(ratings @ items.astype(float)) @ ratings > 0), items):
        items = linked
    return items


def _exclusive_splits(ratings: Matrix, core: Matrix) -> Iterator[np.ndarray]:
    """Only the strongest blocks can be the majority, so blocks join it in the order of their singular values."""
    directions, rated = factorise(core, count=NARROW).directions, ratings.sum(axis=0) > 0
    popular = np.zeros_like(rated)
    for count in range(1, len(directions) + 1):
        if (directions[count - 1, ~popular] ** 2).sum() > TOLERANCE:
            popular = items_under(ratings, directions[:count])
            if popular[rated].all():
                return
            yield popular


def _nearest_split(ratings: Matrix) -> np.ndarray:
    """Spectral co-clustering (Dhillon, 2001): split by the sign of the second direction of the normalised matrix."""
    totals = ratings.sum(axis=0)
    by_user, by_item = (np.where(total > 0, total, np.inf) ** -0.5 for total in (ratings.sum(axis=1), totals))
    normalised = sparse.csr_array(sparse.csr_array(ratings) * by_user[:, None] * by_item)
    side = factorise(normalised, count=2).directions[:2][-1] > 0
    return (side if totals[side].sum() >= totals[~side].sum() else ~side) & (totals > 0)
