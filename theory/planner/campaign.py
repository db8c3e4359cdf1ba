"""What every plan for the same ratings, targets and learner has in common, each part computed once."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..blocks import Blocks, items_under
from ..compact import compact
from ..factors import NARROW, Matrix, factorise
from ..learner import Recommendation, at_rank, chosen_rank
from ..matrices import as_matrix, dense, positions, top_ratings
from ..overlapping_tastes import PopularityGap, popularity_gap
from ..precision import ACCURACY, TOLERANCE
from .rank_test import RankTest, compressed_test, whole_test


class Campaign:
    """The aim of getting the `items` at these positions shown by a learner with tolerance `alpha`.

    `ratings` are not negative. If they are sparse, they stay so.
    """

    def __init__(self, ratings: Matrix, items: ArrayLike, alpha: float) -> None:
        if not 0 < alpha < math.inf:
            raise ValueError(f"alpha must be a positive number, not {alpha}.")
        self.ratings, self.items, self.alpha = as_matrix(ratings), np.unique(positions(items)), alpha
        self.core = compact(self.ratings)
        self.factors = factorise(self.core, alpha, count=2)
        self.rank = chosen_rank(self.factors.singular_values, alpha)
        self.scale = math.sqrt(self.items.size)
        """The value in the rank test's column when a user rates every target 1."""

    @cached_property
    def truthful(self) -> Recommendation:
        return at_rank(self.ratings, self.factors, self.rank)

    @cached_property
    def truthful_utilities(self) -> np.ndarray:
        return self.truthful.utilities(self.ratings)

    @cached_property
    def tops(self) -> np.ndarray:
        """Each user's highest true rating."""
        return top_ratings(self.ratings)

    @cached_property
    def fans(self) -> np.ndarray:
        """A mask of the users who rate a target, and no other item higher."""
        best_target = top_ratings(self.ratings[:, self.items])
        fans = best_target > 0
        fans[fans] = best_target[fans] == top_ratings(self.ratings[np.flatnonzero(fans)])
        return fans

    @cached_property
    def unserved(self) -> np.ndarray:
        """A mask of the fans who are not shown a top item when nobody uprates."""
        return self.fans & (self.truthful_utilities < self.tops * (1 - TOLERANCE))

    @cached_property
    def rank_test(self) -> RankTest:
        axis = np.zeros(self.ratings.shape[1])
        axis[self.items] = 1 / self.scale
        alpha = self.alpha * (1 + TOLERANCE)
        if isinstance(self.core, np.ndarray) or min(self.core.shape) <= NARROW:
            return whole_test(self.ratings, axis, alpha, dense(self.core))
        test = compressed_test(self.ratings, axis, alpha, self.factors.directions)
        return test.including([test.truthful_column])

    @property
    def obstacle(self) -> str:
        """Why no uprating that treats the targets as one column can raise the rank, or "" if one may."""
        if self.alpha * (1 + TOLERANCE) >= self.factors.singular_values[0]:
            largest = f"{self.factors.singular_values[0]:.6g}"
            return f"Alpha is not below the largest singular value, {largest}, so the learner stays at rank 1."
        if np.count_nonzero(self.rank_test.weights > 0) < self.rank:
            return "The target already adds a dimension to the learner's estimate, and uprating cannot add another."
        return ""

    @cached_property
    def blocks(self) -> Blocks:
        """The ratings with every block that the learner keeps a dimension of taken as the majority's."""
        return Blocks(self.ratings, items_under(self.ratings, self.factors.directions[: self.rank]), self.core)

    @cached_property
    def pair(self) -> PopularityGap | None:
        """The ratings as Appendix F sees them, with a popular item for each dimension kept, if it can."""
        popular = np.argsort(-self.ratings.sum(axis=0), kind="stable")[: self.rank]
        if self.items.size > 1 or self.items[0] in popular or not isinstance(self.ratings, np.ndarray):
            return None
        return popularity_gap(self.ratings, popular) if self.tops.max() <= 1 else None

    @cached_property
    def departure(self) -> str:
        """Why this is not the paper's case (one picky item, alpha in the singular value gap), or "" if it is."""
        if self.items.size > 1:
            return "There is more than one target."
        raters = np.flatnonzero(dense(self.ratings[:, self.items]))
        if not raters.size:
            return "The item is not picky: nobody rates it."
        if others := np.count_nonzero((self.ratings[raters] > 0).sum(axis=1) > 1):
            return f"The item is not picky: {others:,} of the {raters.size:,} users who rate it rate other items too."
        if self.obstacle:
            return self.obstacle
        whole = float((self.core[:, self.blocks.popular] ** 2).sum())
        dropped = 1 - (self.factors.singular_values[: self.rank] ** 2).sum() / whole
        if dropped > 10 * ACCURACY:
            return (
                f"Alpha is not in a singular value gap: the learner drops {100 * dropped:.3g}% of the majority block."
            )
        return ""

    def departure_with(self, members: np.ndarray) -> str:
        """The `departure`, which for the paper's case also needs every member to be in the majority."""
        if self.departure:
            return self.departure
        outsiders = np.count_nonzero(~self.blocks.majority[members])
        return f"The majority does not hold {outsiders:,} of the {members.size:,} members." if outsiders else ""
