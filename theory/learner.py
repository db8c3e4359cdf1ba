"""The alpha-loss tolerant learner of Protocol 1: choose a rank, truncate, recommend."""

import functools
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from .choice import Choices, as_chances, choose
from .factors import Factors, Matrix, factorise
from .matrices import as_matrix
from .precision import TOLERANCE


def chosen_rank(singular_values: np.ndarray, alpha: float) -> int:
    """k* of Definition 2.2: the rank that the learner keeps.

    Args:
        singular_values, alpha: See `altruism.theory`.

    Returns:
        The number of singular values above alpha, and at least 1.

    Example:
        >>> chosen_rank(np.array([10.0, 4.0, 1.0]), alpha=2)
        2
    """
    threshold = max(alpha * (1 + TOLERANCE), singular_values[0] * 1e-14)
    return max(1, int(np.count_nonzero(np.greater(singular_values, threshold))))


def variation_retained(singular_values: np.ndarray, rank: int) -> float:
    """TVR of Definition 2.1: how much of a matrix its leading dimensions hold.

    Args:
        singular_values: See `altruism.theory`.
        rank: The number of dimensions kept.

    Returns:
        The share of the singular values' sum that lies in the first `rank`.

    Example:
        >>> variation_retained(np.array([6.0, 3.0, 1.0]), rank=2)
        0.9
    """
    return float(np.sum(singular_values[:rank]) / np.sum(singular_values))


def top_items(estimate: np.ndarray) -> np.ndarray:
    """Choose each user's top item from estimated ratings (Section 2.1.2).

    Tied estimates go to the item whose column has the largest L1 norm, and what remains is shared evenly.

    Args:
        estimate: The learner's estimate, users by items.

    Returns:
        Each user's chance of being shown each item.

    Example:
        >>> top_items(np.array([[2.0, 1.0], [0.0, 3.0], [1.0, 1.0]])).tolist()
        [[1.0, 0.0], [0.0, 1.0], [0.0, 1.0]]
    """
    return as_chances(choose(estimate.T, np.eye(estimate.shape[1])), estimate.shape[1]).toarray()


@dataclass(frozen=True, eq=False)
class Recommendation:
    """What the learner made of the revealed ratings. `choices` are as `choose` gives them.

    Of a sparse matrix, `singular_values` holds only the leading ones, down to the first that was dropped.
    """

    singular_values: np.ndarray
    rank: int
    choices: Choices
    item_count: int

    @property
    def chances(self) -> sparse.csr_array:
        """Each user's chance of being shown each item."""
        return as_chances(self.choices, self.item_count)

    def utilities(self, ratings: Matrix) -> np.ndarray:
        """Each user's expected true rating of what she is shown."""
        ratings = ratings if isinstance(ratings, Matrix) else as_matrix(ratings)
        if not isinstance(self.choices, np.ndarray):
            return sparse.csr_array(self.choices.multiply(ratings)).sum(axis=1)
        users = _positions(len(self.choices))
        if isinstance(ratings, np.ndarray) and ratings.flags.f_contiguous:  # thrice as quick, and sweeps do it often
            cells = self.choices.astype(np.intp)
            cells *= len(users)
            cells += users
            return ratings.T.take(cells)
        return ratings[users, self.choices]

    def welfare(self, ratings: Matrix) -> float:
        """SW of Section 2.1: the sum of the users' utilities."""
        return float(self.utilities(ratings).sum())

    def shows_the_same_as(self, other: "Recommendation") -> bool:
        """Whether both show each user one item, and the same one."""
        ours, theirs = self.choices, other.choices
        return isinstance(ours, np.ndarray) and isinstance(theirs, np.ndarray) and np.array_equal(ours, theirs)

    def shown(self, items: np.ndarray) -> np.ndarray:
        """Each user's chance of being shown one of these items: a mask, unless ties remain."""
        if not isinstance(self.choices, np.ndarray):
            return self.choices[:, items].sum(axis=1)
        return self.choices == int(items[0]) if len(items) == 1 else np.isin(self.choices, items)


_positions = functools.lru_cache(maxsize=1)(np.arange)


def recommend(revealed: Matrix, alpha: float) -> Recommendation:
    """Run the learner (Protocol 1), which shows each user one item. A sparse matrix stays sparse.

    Args:
        revealed, alpha: See `altruism.theory`.

    Returns:
        A `Recommendation`, with the `rank` that was kept. Its `welfare` method takes the true ratings.

    Example:
        >>> ratings = one_item_each([4, 1])
        >>> [recommend(ratings, alpha).welfare(ratings) for alpha in (1.5, 0.5)]
        [4.0, 5.0]
    """
    if not alpha >= 0:
        raise ValueError(f"alpha must be 0 or more, not {alpha}.")
    revealed = as_matrix(revealed)
    factors = factorise(revealed, alpha, count=2)
    return at_rank(revealed, factors, chosen_rank(factors.singular_values, alpha))


def at_rank(revealed: Matrix, factors: Factors, rank: int) -> Recommendation:
    """Protocol 1 once the rank is chosen: truncate the ratings to it, and show each user her top item."""
    kept = factors.leading(rank)
    # SciPy multiplies by a few vectors more quickly one at a time.
    tastes = kept @ revealed.T if isinstance(revealed, np.ndarray) else np.array([revealed @ row for row in kept])
    return Recommendation(factors.singular_values, rank, choose(tastes, kept), kept.shape[1])
