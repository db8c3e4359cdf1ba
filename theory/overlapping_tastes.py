"""The popularity gap class of Appendix F, in which tastes may overlap but some items are far more popular."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from .conditions import Verdict, below, without_exception


@dataclass(frozen=True, eq=False)
class PopularityGap:
    """Ratings in [0, 1] with a mask of the items taken as `popular`: the paper's (R, n bar), in any column order."""

    ratings: np.ndarray
    popular: np.ndarray

    @cached_property
    def top_items(self) -> np.ndarray:
        """Definition F.2: a mask of each user's best-rated items."""
        return self.ratings == self.ratings.max(axis=1, keepdims=True)

    @property
    def majority(self) -> np.ndarray:
        """Definition F.3: a mask of the users who have a popular top item."""
        return self.top_items @ self.popular

    @property
    def minority(self) -> np.ndarray:
        """Definition F.4: a mask of the users who have an unpopular top item."""
        return self.top_items @ ~self.popular

    @property
    def leads(self) -> np.ndarray:
        """How far each user's top rating lies above her next, or 0 if she rates all items alike."""
        following = np.where(self.top_items, -np.inf, self.ratings).max(axis=1)
        return np.where(np.isfinite(following), self.ratings.max(axis=1) - following, 0.0)

    @cached_property
    def kappa(self) -> float:
        """The largest total rating of an unpopular item."""
        return float(self.ratings[:, ~self.popular].sum(axis=0).max(initial=0))

    @cached_property
    def sigma(self) -> float:
        """The n bar-th singular value of the popular items' columns (Definition F.1)."""
        block = self.ratings[:, self.popular]
        full_rank = np.linalg.matrix_rank(block) == block.shape[1]
        return float(np.linalg.svd(block, compute_uv=False)[-1]) if full_rank else 0.0

    @property
    def ratings_gap(self) -> float:
        """Delta of Definition F.5: twice the most by which truncation can move an estimate."""
        return self.ratings_gap_at(self.sigma**2)

    def ratings_gap_at(self, squared_sigma: float) -> float:
        return 2**2.5 * self.kappa * self.popular.size**1.5 / squared_sigma if squared_sigma > 0 else math.inf

    @property
    def membership(self) -> Verdict:
        """Definition F.6: whether this pair is in the class."""
        lead = self.leads[self.majority].min(initial=np.inf)
        liking = self.ratings[self.minority][:, self.popular].max(axis=1).min(initial=np.inf)
        return Verdict(
            (
                below("each majority user's top rating leads by more than Delta (F.2)", self.ratings_gap, lead),
                below("each minority user rates a popular item above Delta (F.3)", self.ratings_gap, liking),
            )
        )

    @property
    def distinct_groups(self) -> Verdict:
        """Assumption F.1."""
        in_both = int((self.majority & self.minority).sum())
        exclusive = without_exception("no user is in both groups (F.1)", in_both)
        return Verdict((exclusive, below("there is a minority user (F.1)", 0, self.minority.sum())))

    @property
    def alpha_range(self) -> tuple[float, float]:
        """Definition F.7. In the class, a learner with such an alpha keeps rank n bar (Proposition F.2)."""
        return math.sqrt((~self.popular).sum() * self.kappa), math.sqrt(self.ratings_gap_at(1))

    @property
    def welfare_bound(self) -> float:
        """Corollary F.2: the most welfare that truthful users get from a learner in the alpha range."""
        consolation = self.ratings[self.minority][:, self.popular].max(initial=0)
        return float(self.minority.sum() * consolation + self.ratings[self.majority].max(axis=1).sum())

    @property
    def rules_out_more_popular_items(self) -> bool:
        """Proposition F.5: if this pair is in the class, none that takes further items as popular is."""
        least_total = self.ratings[:, ~self.popular].sum(axis=0).min()
        return bool(least_total > (~self.popular).sum() * self.kappa / (2**2.5 * self.popular.size**1.5))


def popularity_gap(ratings: ArrayLike, popular: ArrayLike | None = None) -> PopularityGap:
    """Test whether ratings are in the popularity gap class of Appendix F.

    Args:
        ratings: The true ratings, users by items, from 0 to 1.
        popular: The positions of the popular items. By default, the fewest best-rated items that put the ratings in the
            class, or else that come nearest.

    Returns:
        A `PopularityGap`, whose `membership` is the test's verdict.

    Example:
        >>> pair = popularity_gap(random_popularity_gap(seed=0))
        >>> bool(pair.membership), pair.popular.tolist()
        (True, [True, True, True, False, False])
    """
    ratings = np.asarray(ratings, float)
    if ratings.ndim != 2 or ratings.shape[1] < 2 or not ((ratings >= 0) & (ratings <= 1)).all():
        raise ValueError("Appendix F needs two or more items, rated from 0 to 1. Divide by the largest rating.")
    items = np.arange(ratings.shape[1])
    if popular is not None:
        if not 0 < (mask := np.isin(items, items[np.asarray(popular)])).sum() < items.size:
            raise ValueError("Some items must be popular, and some not.")
        return PopularityGap(ratings, mask)
    by_total = np.argsort(-ratings.sum(axis=0), kind="stable")
    pairs = (PopularityGap(ratings, np.isin(items, by_total[:count])) for count in items[1:])
    return min(pairs, key=lambda pair: max((failure.shortfall for failure in pair.membership.failures), default=-1))
