"""The exact test of whether a reported column adds a dimension to the learner's estimate.

Let X be the ratings without the target and c the column reported for it. By the inertia of a Schur complement,
the number of singular values above alpha is that of X, plus one exactly when

    c'c - c'X (X'X - alpha^2 I)^-1 X'c > alpha^2.

Several targets are one column after a rotation, if each member raises them all by the same amount.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..factors import Matrix
from ..precision import ACCURACY

_SOLVER_TOLERANCE = 1e-11


@dataclass(frozen=True, eq=False)
class RankTest:
    """The test in the singular `directions` of X, where the inverse is diagonal and holds the `weights`.

    `axis` is the unit vector over the targets. A large sparse X has too many directions to keep, and is
    compressed to a few. The test then errs on the side of no, and is exact for the columns that it is `including`.
    """

    ratings: Matrix
    axis: np.ndarray
    alpha: float
    directions: np.ndarray
    weights: np.ndarray
    compressed: bool

    @cached_property
    def truthful_column(self) -> np.ndarray:
        return self.ratings @ self.axis

    @cached_property
    def truthful_coordinates(self) -> np.ndarray:
        """X'c along the directions, for the truthful column."""
        return self.directions @ (self.truthful_column @ self.ratings)

    def including(self, columns: list[np.ndarray]) -> "RankTest":
        """A test that is also exact for every combination of these columns."""
        if not self.compressed:
            return self
        solutions = [self._solved(column) for column in columns]
        return compressed_test(self.ratings, self.axis, self.alpha, np.vstack([self.directions, *solutions]))

    def _solved(self, column: np.ndarray) -> np.ndarray:
        """(X'X - alpha^2 I)^-1 X'c, up to its length."""
        from scipy.sparse.linalg import LinearOperator, minres

        ratings, axis, transposed = self.ratings, self.axis, self.ratings.T

        def scaled_gram(vector: np.ndarray) -> np.ndarray:
            return _without(axis, transposed @ (ratings @ _without(axis, vector))) / self.alpha**2

        wanted = _without(axis, transposed @ column)
        operator = LinearOperator(shape=(axis.size, axis.size), matvec=scaled_gram, dtype=float)
        solution, _ = minres(operator, wanted / (np.linalg.norm(wanted) or 1), shift=1, rtol=_SOLVER_TOLERANCE)
        return solution / (np.linalg.norm(solution) or 1)


def whole_test(ratings: Matrix, axis: np.ndarray, alpha: float, core: np.ndarray) -> RankTest:
    """The test in all the directions of X, from `core`, which is `compact(ratings)`."""
    _, values, directions = np.linalg.svd(_without(axis, core), full_matrices=False)
    return RankTest(ratings, axis, alpha, _without(axis, directions), _weights(values, alpha), compressed=False)


def compressed_test(ratings: Matrix, axis: np.ndarray, alpha: float, vectors: np.ndarray) -> RankTest:
    """The test for X restricted to the span of these unit `vectors` (the Rayleigh-Ritz method)."""
    _, lengths, basis = np.linalg.svd(_without(axis, vectors), full_matrices=False)
    basis = _without(axis, basis[lengths > 1e3 * ACCURACY])
    _, values, rotation = np.linalg.svd(ratings @ basis.T, full_matrices=False)
    return RankTest(ratings, axis, alpha, rotation @ basis, _weights(values, alpha), compressed=True)


def _without(axis: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return vectors - np.multiply.outer(vectors @ axis, axis)


def _weights(singular_values: np.ndarray, alpha: float) -> np.ndarray:
    """1 / (sigma^2 - alpha^2). A value equal to alpha is dropped by the learner, so it counts as just below."""
    distances = np.where(singular_values == alpha, -np.spacing(alpha), singular_values - alpha)
    return 1 / (distances * (singular_values + alpha))
