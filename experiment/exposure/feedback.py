"""What the ratings' values mean: which are liked, and which a learner of ones and zeros takes for interactions."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ...data.errors import InputError, find_name
from ...data.ratings import Ratings
from ..quantities import Quantity, quantity
from .learners.protocol import Learner, is_binary

_LIKED_SHARE, _LONGEST_SCALE = 0.8, 10


@dataclass(frozen=True)
class Feedback:
    """A rating of at least `liked` counts for welfare, and one of at least `learnt` is an interaction.

    Where either is 0, any rating above zero does. An item that is added gets the rating `added`, and none is
    above the `highest`. Ratings that are not `is_graded` are counts, or all alike.
    """

    liked: float
    learnt: float
    added: float
    highest: float
    is_graded: bool = True

    def likes(self, ratings: sparse.csr_array) -> sparse.csr_array:
        return _ones(ratings, self.liked)

    def interactions(self, ratings: sparse.csr_array) -> sparse.csr_array:
        return _ones(ratings, self.learnt)

    def given_to(self, learner: Learner, ratings: sparse.csr_array) -> sparse.csr_array:
        """Always a copy, as a learner that weights its input in place would spoil every later fit."""
        return self.interactions(ratings) if is_binary(learner) else ratings.copy()

    @property
    def in_words(self) -> str:
        liked = f"A rating of {self.liked:g} or more" if self.liked else "Every rating above zero"
        learnt = "only liked ratings" if self.learnt else "every rating, however low"
        return (
            f"{liked} counts as liked. Learners that ignore the values of ratings learn from {learnt}. "
            f"An item that is added gets the rating {self.added:g}."
        )


def fans_of(likes: sparse.csr_array, items: np.ndarray) -> np.ndarray:
    """Whether each user likes one of these items."""
    return np.diff(likes[:, items].indptr) > 0


def given_ratings(ratings: Ratings) -> sparse.csr_array:
    """The ratings above zero, row by row and in the order of the columns."""
    given = sparse.csr_array(ratings.values).astype(float)
    given.eliminate_zeros()
    given.sort_indices()
    if not given.nnz:
        raise InputError(f"{ratings.source}: has no rating above zero, so there is nothing to learn from.")
    return given


def feedback_of(ratings: Ratings, given: sparse.csr_array, liked: Quantity | None, learn_from: str | None) -> Feedback:
    """By default, the top fifth of a scale of grades is liked. A threshold that is named is the learners' too."""
    least, top = float(given.data.min()), float(given.data.max())
    is_graded = top <= _LONGEST_SCALE and not ratings.are_counts
    if liked is not None:
        threshold = quantity(liked, "liked")
    else:
        threshold = float(given.data[given.data >= round(_LIKED_SHARE * top, 9)].min()) if is_graded else 0
    if threshold > top:
        raise InputError(
            f"{ratings.source}: has no rating of {threshold:g} or more to be liked. The highest is {top:g}."
        )
    threshold = threshold if threshold > least else 0
    source = find_name("choice of ratings", learn_from or ("all" if liked is None else "liked"), ("all", "liked"))
    added = top if is_graded or (threshold and not ratings.are_counts) else max(np.median(given.data), threshold)
    return Feedback(threshold, threshold if source == "liked" else 0, float(added), top, is_graded and least < top)


def _ones(ratings: sparse.csr_array, least: float) -> sparse.csr_array:
    ones = ratings.copy()
    ones.data[:] = ratings.data >= least
    ones.eliminate_zeros()
    return ones
