"""One learner and many upratings: the truthful ratings are factorised once, and each uprating starts from there."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from .choice import choose
from .factors import NARROW, Factors, Matrix, factorise
from .lanczos import MOST_DIMENSIONS
from .learner import Recommendation, at_rank, chosen_rank
from .uprating import engagement_utility, uprate


@dataclass(frozen=True, eq=False)
class Upratings:
    """In uprating k, user u reports at least `floors[k, u]` for `items[k]`, to a learner with `alphas[k]`.

    `floors` has a column only for the first users, who are those that may uprate.
    """

    items: np.ndarray
    floors: np.ndarray
    alphas: Sequence[float]


class NarrowLearner:
    """For a matrix with few items or few users, whose whole SVD is cheap to keep."""

    def __init__(self, ratings: np.ndarray) -> None:
        self.ratings = np.asfortranarray(ratings, float)
        self.engagement = engagement_utility(ratings)
        basis, values, directions = np.linalg.svd(self.ratings, full_matrices=False)
        self._basis, self._core = np.asfortranarray(basis), values[:, None] * directions
        self._factors = Factors(values, directions)

    def factors(self, alpha: float = np.inf, count: int = 1) -> Factors:
        """The truthful factors: those above `alpha`, and at least the first `count`."""
        return self._factors

    def uprated(self, upratings: Upratings) -> Iterator[tuple[Recommendation, float]]:
        """What `recommend` makes of each uprating, and the engagement that it adds."""
        columns, uprating = self.ratings.T, upratings.floors.shape[1]
        added = columns[upratings.items, :uprating]
        np.subtract(np.maximum(upratings.floors[:, None], added), added, out=added)
        factors = self._updated(upratings.items, added)
        ranks = map(chosen_rank, (each.singular_values for each in factors), upratings.alphas)
        directions = list(map(Factors.leading, factors, ranks))
        # One product for the whole batch reads the ratings once.
        truthful_tastes, start = np.concatenate(directions) @ columns, 0
        for each, kept, items, extra in zip(factors, directions, upratings.items, added, strict=True):
            tastes, start = truthful_tastes[start : start + len(kept)], start + len(kept)
            tastes[:, :uprating] += kept[:, items] * extra if len(items) == 1 else kept[:, items] @ extra
            choices = choose(tastes, kept)
            yield Recommendation(each.singular_values, len(kept), choices, len(columns)), float(extra.sum())

    def _updated(self, items: np.ndarray, added: np.ndarray) -> list[Factors]:
        """Brand's update, which unlike an update of the Gram matrix does not square the condition number.

        With the added ratings split into a part inside the truthful left factors and a part outside, the
        revealed matrix is an orthonormal basis times a small core, and only the core needs a new SVD.
        """
        size, item_count = self._core.shape
        cores = np.zeros((len(items), size + items.shape[1], item_count))
        cores[:, :size] = self._core
        # One flat product would be quicker, but its rounding would depend on what else is in the batch.
        insides = added @ self._basis[: added.shape[2]]
        for core, changed, extra, inside in zip(cores, items, added, insides, strict=True):
            core[:size, changed] += inside.T
            core[size:, changed] = self._outside(extra, inside)
        _, values, directions = np.linalg.svd(cores, full_matrices=False)
        return list(map(Factors, values[:, :size], directions))

    def _outside(self, added: np.ndarray, inside: np.ndarray) -> np.ndarray | float:
        """A square matrix whose columns have the inner products of what the basis leaves of `added`."""
        whole, within = float(np.vdot(added, added)), float(np.vdot(inside, inside))
        # Subtracting squares is quicker, and under this condition it loses at most one digit.
        if len(added) == 1 and within <= 0.9 * whole:
            return np.sqrt(whole - within)
        left = self._basis @ inside.T
        left[: added.shape[1]] -= added.T
        triangle = np.linalg.qr(left, mode="r")
        return np.vstack([triangle, np.zeros((len(added) - len(triangle), len(added)))])


class WideLearner:
    """For a matrix with many users and many items, of which only the leading factors are ever found."""

    def __init__(self, ratings: sparse.csr_array) -> None:
        self.ratings = ratings
        self.engagement = engagement_utility(ratings)
        self._first = factorise(ratings, count=3)
        self._further: dict[tuple[float, int], Factors] = {}

    def factors(self, alpha: float = np.inf, count: int = 1) -> Factors:
        """The truthful factors: those above `alpha`, and at least the first `count`."""
        if self._first.ceiling <= alpha and count <= len(self._first.singular_values):
            return self._first
        if (alpha, count) not in self._further:
            self._further[alpha, count] = factorise(self.ratings, alpha, count)
        return self._further[alpha, count]

    def uprated(self, upratings: Upratings) -> Iterator[tuple[Recommendation, float]]:
        """What `recommend` makes of each uprating, and the engagement that it adds."""
        for items, floors, alpha in zip(upratings.items, upratings.floors, upratings.alphas, strict=True):
            members, truthful = np.flatnonzero(floors), self.factors(alpha)
            revealed = uprate(self.ratings, members, items, floors[members])
            # By interlacing, each changed column moves a singular value at most one place up the order.
            ceilings = [np.inf] * len(items) + truthful.singular_values.tolist()
            count = chosen_rank(truthful.singular_values, alpha) + 1
            factors = factorise(revealed, alpha, count, ceilings, guess=truthful.directions[:count].sum(axis=0))
            found = at_rank(revealed, factors, chosen_rank(factors.singular_values, alpha))
            yield found, float(revealed.data.sum() - self.ratings.data.sum())


def learner_of(ratings: Matrix) -> NarrowLearner | WideLearner:
    """The learner that is quicker for a matrix of this shape."""
    if isinstance(ratings, np.ndarray):
        narrow = min(ratings.shape) <= MOST_DIMENSIONS
        return NarrowLearner(ratings) if narrow else WideLearner(sparse.csr_array(ratings))
    return NarrowLearner(ratings.toarray()) if min(ratings.shape) <= NARROW else WideLearner(ratings)
