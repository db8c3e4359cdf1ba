"""The leading singular values and directions of a ratings matrix, which is all that the learner keeps of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from .lanczos import left_vectors
from .precision import ACCURACY, TOLERANCE

Matrix = np.ndarray | sparse.csr_array

NARROW = 32
"""With no more users or no more items than this, a matrix is no larger than its factors."""

_BLOCK = 1024


@dataclass(frozen=True, eq=False)
class Factors:
    """Singular values, largest first, and their right singular vectors as rows. None left out exceeds `ceiling`."""

    singular_values: np.ndarray
    directions: np.ndarray
    ceiling: float = 0.0

    def value_after(self, rank: int) -> float:
        """The largest singular value that a learner of this rank drops, or the ceiling on it."""
        return float(self.singular_values[rank]) if rank < len(self.singular_values) else self.ceiling

    def leading(self, rank: int) -> np.ndarray:
        """The first `rank` directions, with exact zeros for the items that lie outside them.

        A learner of rank 1 whose largest singular value is repeated takes an even mix of the tied directions.
        """
        kept, last = self.directions[:rank], float(self.singular_values[rank - 1])
        if rank == 1 and last > 0 and self.value_after(1) >= last * (1 - TOLERANCE):
            equal = self.directions[: np.count_nonzero(self.singular_values >= last * (1 - TOLERANCE))]
            even = equal.sum(axis=1) @ equal
            kept, rank = even[None] / np.linalg.norm(even), len(equal)
        # The nearer the next singular value, the more of its direction leaks into the last one.
        noise = ACCURACY * last / max(last - self.value_after(rank), 1e-7 * last) if last else 0.0
        return kept * (np.abs(kept).max(axis=0) > noise) * np.copysign(1, kept[0].sum())


def factorise(
    ratings: Matrix,
    alpha: float = np.inf,
    count: int = 1,
    ceilings: Sequence[float] = (),
    guess: np.ndarray | None = None,
) -> Factors:
    """All the factors of a dense matrix; of a sparse one, those above `alpha` and at least the first `count`.

    Upper bounds on the first singular values (`ceilings`) and a mix of their directions (`guess`) save work.
    """
    if isinstance(ratings, np.ndarray) or min(ratings.shape) <= NARROW:
        dense = ratings if isinstance(ratings, np.ndarray) else ratings.toarray()
        return Factors(*np.linalg.svd(_shortened(dense), full_matrices=False)[1:])
    wide = ratings.shape[0] <= ratings.shape[1]
    matrix = ratings if wide else ratings.T
    if wide and guess is not None:
        guess = ratings @ guess
    vectors, ceiling = left_vectors(matrix, alpha * (1 + TOLERANCE), min(count, matrix.shape[0]), ceilings, guess)
    long_side, values, rotation = np.linalg.svd(matrix.T @ vectors.T, full_matrices=False)
    values[values <= 10 * ACCURACY * values[0]] = 0
    return Factors(values, long_side.T if wide else rotation @ vectors, ceiling)


def _shortened(ratings: np.ndarray) -> np.ndarray:
    """A matrix with fewer rows and the same factors: each cache-sized block of users is replaced by its QR's R."""
    users, items = ratings.shape
    whole = users - users % _BLOCK
    if not whole or items > 2 * NARROW:
        return ratings
    triangles = np.linalg.qr(ratings[:whole].reshape(-1, _BLOCK, items), mode="r")
    return np.vstack([*triangles, ratings[whole:]])
