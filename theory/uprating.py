"""Uprating (Section 3), and what a learner gets out of it (Section 4)."""

from typing import overload

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from .factors import Matrix
from .learner import Recommendation
from .matrices import as_matrix, positions


@overload
def uprate(ratings: np.ndarray, members: ArrayLike, items: ArrayLike, eta: ArrayLike) -> np.ndarray: ...
@overload
def uprate(ratings: sparse.csr_array, members: ArrayLike, items: ArrayLike, eta: ArrayLike) -> sparse.csr_array: ...
def uprate(ratings: Matrix, members: ArrayLike, items: ArrayLike, eta: ArrayLike) -> Matrix:
    """Let a collective uprate some items. No rating is ever lowered.

    Args:
        ratings: See `altruism.theory`.
        members, items: The collective's rows and the targets' columns, as masks or distinct positions.
        eta: The least rating that members report: one number, or one for each member.

    Returns:
        The revealed ratings, as a new matrix.

    Example:
        >>> uprate(np.array([[3.0, 0.0], [3.0, 2.0], [3.0, 0.0]]), members=[0, 1], items=1, eta=1).tolist()
        [[3.0, 1.0], [3.0, 2.0], [3.0, 0.0]]
    """
    ratings = as_matrix(ratings)
    rows, columns, floors = np.broadcast_arrays(
        positions(members).reshape(-1, 1), positions(items), np.asarray(eta, float).reshape(-1, 1)
    )
    if isinstance(ratings, np.ndarray):
        revealed = ratings.copy()
        revealed[rows, columns] = np.maximum(revealed[rows, columns], floors)
        return revealed
    cells = tuple(axis.ravel().astype(ratings.indices.dtype) for axis in (rows, columns))
    return ratings.maximum(sparse.csr_array((floors.ravel(), cells), shape=ratings.shape))


def benevolent_utility(recommendation: Recommendation, ratings: Matrix) -> float:
    """U_BEN of Definition 4.1: the utility of a learner that cares about its users.

    Args:
        recommendation: What `recommend` gave.
        ratings: See `altruism.theory`.

    Returns:
        The recommendation's welfare, in true ratings.

    Example:
        >>> ratings = one_item_each([4, 1])
        >>> benevolent_utility(recommend(ratings, alpha=1.5), ratings)
        4.0
    """
    return recommendation.welfare(ratings)


def engagement_utility(revealed: Matrix) -> float:
    """U_EN of Definition 4.2: the utility of a learner that cares about engagement.

    Args:
        revealed: See `altruism.theory`.

    Returns:
        The sum of all reported ratings.

    Example:
        >>> engagement_utility(np.array([[3.0, 1.0], [0.0, 2.0]]))
        6.0
    """
    return float(abs(as_matrix(revealed)).sum())
