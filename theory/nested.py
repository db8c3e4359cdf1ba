"""The learner's rank for many nested collectives and every alpha at once.

Let X be the ratings without the targets and C the columns reported for them. The number of singular values above
alpha is that of X, plus the number of positive eigenvalues of

    C'C - C'X (X'X - alpha^2 I)^-1 X'C - alpha^2 I.

Each member adds a term of her own to C'C and to X'C, so nested collectives are running sums.
"""

import numpy as np
from scipy import sparse

from .factors import Matrix
from .matrices import dense
from .precision import TOLERANCE


class NestedCollectives:
    """Collectives of the first users, of whom user u would report at least `floors[u]` for `items`."""

    def __init__(self, ratings: Matrix, items: np.ndarray, floors: np.ndarray) -> None:
        columns, others = dense(ratings[:, items]), np.setdiff1d(np.arange(ratings.shape[1]), items)
        true = columns[: len(floors)]
        reported = np.maximum(true, floors[:, None])
        self._squares, rows, overlaps = _in_singular_directions(ratings[:, others], len(floors), columns)
        self._truthful = np.hstack([columns.T @ columns, overlaps])
        own_products = _outer(reported, reported) - _outer(true, true)
        self._terms = np.concatenate([own_products, _outer(reported - true, rows)], axis=2).reshape(len(floors), -1)

    def ranks(self, queues: np.ndarray, sizes: np.ndarray, alphas: np.ndarray) -> np.ndarray:
        """By queue, size and alpha, how many singular values lie above alpha when the first of the queue join.

        Each row of `queues` lists distinct users, and `sizes` ascend.

        >>> collectives = NestedCollectives(np.repeat(np.eye(2), [100, 4], axis=0), np.array([1]), np.full(100, 0.9))
        >>> collectives.ranks(np.arange(100)[None], np.array([5, 20]), np.array([3.5, 5.0])).tolist()
        [[[1, 1], [2, 1]]]
        """
        sums, width = self._running_sums(queues, sizes), len(self._truthful)
        products, overlaps = sums[..., :width], sums[..., width:]
        limits = (alphas * (1 + TOLERANCE)) ** 2
        weights = 1 / (self._squares[:, None] - limits)
        if width == 1:
            added = products[:, 0] - overlaps[:, 0] ** 2 @ weights > limits
        else:
            complements = (products - (overlaps * each) @ overlaps.mT for each in weights.T)
            eigenvalues = np.stack([np.linalg.eigvalsh(each) for each in complements], axis=2)
            added = (eigenvalues > limits).sum(axis=1)
        return ((weights > 0).sum(axis=0) + added).reshape(len(queues), len(sizes), len(alphas))

    def _running_sums(self, queues: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """C'C beside C'X for each queue and size. One sparse product adds up those who join at each size."""
        joining = queues[:, : sizes[-1]].ravel()
        ends = (sizes[-1] * np.arange(len(queues))[:, None] + sizes).ravel()
        edges = np.append(0, ends).astype(joining.dtype)
        steps = sparse.csr_array((np.ones(joining.size), joining, edges), shape=(ends.size, len(self._terms)))
        sums = (steps @ self._terms).reshape(len(queues), len(sizes), -1)
        sums[:, 0] += self._truthful.ravel()
        return np.cumsum(sums, axis=1, out=sums).reshape(-1, *self._truthful.shape)


def _in_singular_directions(rest: Matrix, users: int, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The squared singular values of X, and along its directions the first `users` rows and C'X."""
    if rest.shape[1] <= rest.shape[0]:
        squares, directions = np.linalg.eigh(dense(rest.T @ rest))
        return squares, rest[:users] @ directions, columns.T @ rest @ directions
    squares, rows = np.linalg.eigh(dense(rest @ rest.T))
    rows *= np.sqrt(squares.clip(0))
    return squares, rows[:users], columns.T @ rows


def _outer(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return left[:, :, None] * right[:, None]
