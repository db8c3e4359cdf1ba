"""A learner that shows each user a list of s items (Section 6)."""

from dataclasses import dataclass

import numpy as np

from .choice import popularity, popularity_slack, tie_slack
from .factors import factorise
from .learner import chosen_rank
from .matrices import as_matrix, dense


@dataclass(frozen=True, eq=False)
class Shortlists:
    """`chances[user, item]` that the item is on her list. Places that are left to chance are drawn evenly."""

    rank: int
    chances: np.ndarray

    def total_utilities(self, ratings: np.ndarray) -> np.ndarray:
        """Each user's expected true rating of all the items on her list together."""
        return (self.chances * ratings).sum(axis=1)

    def best_utilities(self, ratings: np.ndarray) -> np.ndarray:
        """Each user's expected true rating of the item on her list that she likes best."""
        order = np.argsort(-ratings, axis=1)
        chances, ratings = (np.take_along_axis(values, order, axis=1) for values in (self.chances, ratings))
        drawn = (chances > 0) & (chances < 1)
        places = np.round((chances * drawn).sum(axis=1, keepdims=True))
        still_in_draw = np.cumsum(drawn[:, ::-1], axis=1)[:, ::-1]
        chance_if_none_so_far = np.where(drawn, np.minimum(places / np.maximum(still_in_draw, 1), 1), chances)
        some_so_far = 1 - np.cumprod(1 - chance_if_none_so_far, axis=1)
        return (np.diff(some_so_far, axis=1, prepend=0) * ratings).sum(axis=1)


def recommend_top(revealed: np.ndarray, alpha: float, s: int) -> Shortlists:
    """Run the learner, but show each user a list of her highest estimates, under the same rule for ties.

    Args:
        revealed, alpha: See `altruism.theory`.
        s: The length of each list.

    Returns:
        `Shortlists`, with the `chances` that each item is on each user's list.

    Example:
        >>> recommend_top(one_item_each([9, 4, 1]), alpha=1.5, s=2).chances[-1].tolist()
        [1.0, 1.0, 0.0]
    """
    revealed = dense(as_matrix(revealed))
    if not 1 <= s <= revealed.shape[1]:
        raise ValueError(f"A list holds from 1 to {revealed.shape[1]} items, not {s}.")
    factors = factorise(revealed)
    kept = factors.leading(rank := chosen_rank(factors.singular_values, alpha))
    tastes = kept @ revealed.T
    estimate = tastes.T @ kept
    size = np.abs(estimate)
    slack = tie_slack(size.max(axis=1, keepdims=True), size.max())
    ahead, tied = _compared(estimate, _last_place(estimate, s), slack)
    norms = popularity(tastes, kept, np.arange(kept.shape[1]))
    tie_breakers = np.select([ahead, tied], [np.inf, norms], -np.inf)
    last = _last_place(tie_breakers, s)
    ahead, tied = _compared(tie_breakers, last, popularity_slack(last))
    places_left = s - ahead.sum(axis=1, keepdims=True)
    return Shortlists(rank, ahead + tied * places_left / tied.sum(axis=1, keepdims=True))


def _last_place(scores: np.ndarray, s: int) -> np.ndarray:
    """Each user's s-th highest score, as a column."""
    return np.partition(scores, -s, axis=1)[:, [-s]]


def _compared(scores: np.ndarray, last: np.ndarray, slack: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the scores clearly above each user's `last`, and of those tied with it."""
    return scores > last + slack, np.abs(scores - last) <= slack
