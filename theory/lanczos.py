"""The leading singular vectors of a sparse matrix, including those of repeated and of much smaller values."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from .precision import ACCURACY, TOLERANCE

MOST_DIMENSIONS = 256
"""The highest rank that is looked for in a sparse matrix."""

Compressed = sparse.csr_array | sparse.csc_array


class RankLimitError(ValueError):
    """Alpha is so low that the learner's estimate of a sparse matrix would be as costly as a dense one."""


def left_vectors(
    matrix: Compressed, above: float, count: int, ceilings: Sequence[float], guess: np.ndarray | None
) -> tuple[np.ndarray, float]:
    """Rows for the singular values `above` a level, at least `count` of them, and a ceiling on the other values.

    Lanczos iteration can miss a repeat of a value that it finds, so each round searches what earlier rounds
    left, and a value is sure of its place only once nothing larger can be left.
    """
    side = matrix.shape[0]
    values, vectors = np.empty(0), np.empty((0, side))
    bounds = np.append(np.append(ceilings, np.full(side, np.inf))[:side], 0.0)
    while True:
        found = len(values)
        wanted = min(max(1, count - found, found // 2 if (values > above).all() else 0), side - max(found, 1))
        new_values, new_vectors = _next_largest(matrix, values, vectors, wanted, None if found else guess)
        values, vectors = np.concatenate([values, new_values]), np.vstack([vectors, new_vectors])
        order = np.argsort(-values, kind="stable")
        values, vectors = values[order], vectors[order]
        too_high_to_repeat = not found and (values[:-1] * (1 - TOLERANCE) > bounds[1 : len(values)]).all()
        if too_high_to_repeat or len(values) == side:
            sure = len(values)
        else:
            sure = int(np.count_nonzero(values >= new_values[0] * (1 - ACCURACY)))
        ceiling = min(values[sure - 1], bounds[sure])
        first_may_recur = 1 < sure <= MOST_DIMENSIONS and ceiling > values[0] * (1 - TOLERANCE)
        if sure >= count and ceiling <= above and not first_may_recur:
            return vectors[:sure], float(ceiling)
        if np.count_nonzero(values > above) > MOST_DIMENSIONS:
            raise RankLimitError(f"the learner would keep more than {MOST_DIMENSIONS} dimensions")


def _next_largest(
    matrix: Compressed, values: np.ndarray, known: np.ndarray, count: int, guess: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """Up to `count` of the largest singular values outside the `known` vectors, with vectors of their own."""
    from scipy.sparse.linalg import LinearOperator, eigsh

    def outside(vector: np.ndarray) -> np.ndarray:
        return vector - (known @ vector) @ known if len(known) else vector

    side, transposed = matrix.shape[0], matrix.T
    start = outside(outside(np.random.default_rng(len(known)).standard_normal(side)))
    size = np.linalg.norm(transposed @ start)
    if size <= 10 * ACCURACY * values.max(initial=0):
        return np.zeros(1), start[None] / np.linalg.norm(start)
    if guess is not None:  # the random part stays, to find whatever the guess leaves out
        start = guess / np.linalg.norm(guess) + 1e-3 * start / np.linalg.norm(start)
    gram = LinearOperator((side, side), lambda x: outside(matrix @ (transposed @ outside(x))) / size**2, dtype=float)
    squares, vectors = eigsh(gram, count, v0=start, ncv=min(side, 2 * count + 8), tol=ACCURACY / 2)
    # Squaring costs the far smaller values their accuracy. They wait for a round in which they are the largest.
    accurate = np.flatnonzero(squares >= squares.max() / 100)[::-1]
    return size * np.sqrt(squares[accurate]), np.array([outside(vector) for vector in vectors.T[accurate]])
