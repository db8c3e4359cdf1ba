"""Measures of each user's list: the target's reach and exposure, and her own recall and NDCG."""

import numpy as np
from scipy import sparse

from .lists import EMPTY

MEASURES = (
    *((measure, group) for measure in ("reach", "exposure") for group in ("all", "fans", "others")),
    *((measure, group) for measure in ("recall", "ndcg") for group in ("all", "fans", "target")),
)
"""The group `target` is the fans, judged on their held-out target items alone."""


class Yardstick:
    """Measures lists against one target and one split. `counted` says to which users each measure applies."""

    def __init__(self, held_out: sparse.csr_array, target: np.ndarray, fans: np.ndarray, top: int) -> None:
        self._held_out, self._target = held_out, target
        self._discounts = 1 / np.log2(np.arange(top) + 2)
        self._relevant = np.diff(held_out.indptr)
        self._relevant_targets = np.diff(held_out[:, target].indptr)
        tested = self._relevant > 0
        audiences = [np.ones_like(fans), fans, ~fans]
        judges = [tested, tested & fans, self._relevant_targets > 0]
        self.counted = np.array([*audiences, *audiences, *judges, *judges])

    def values(self, lists: np.ndarray) -> np.ndarray:
        """A row for each of `MEASURES` and a column for each user, with zero where it does not apply."""
        shown = np.isin(lists, self._target)
        users = np.repeat(np.arange(len(lists)), lists.shape[1])
        hits = (self._held_out[users, lists.ravel()].reshape(lists.shape) > 0) & (lists != EMPTY)
        reach, exposure = shown.any(axis=1), shown @ self._discounts / self._discounts.sum()
        recall, ndcg = self._accuracy(hits, self._relevant)
        target_recall, target_ndcg = self._accuracy(hits & shown, self._relevant_targets)
        rows = [*[reach] * 3, *[exposure] * 3, recall, recall, target_recall, ndcg, ndcg, target_ndcg]
        return np.array(rows) * self.counted

    def _accuracy(self, hits: np.ndarray, relevant: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        ideal = np.cumsum(self._discounts)[np.clip(relevant, 1, len(self._discounts)) - 1]
        return hits.sum(axis=1) / np.maximum(relevant, 1), hits @ self._discounts / ideal


def places_of(lists: np.ndarray, items: int) -> np.ndarray:
    """How many lists each item is in."""
    return np.bincount(lists[lists != EMPTY], minlength=items)


def replaced_share(before: np.ndarray, after: np.ndarray) -> float:
    """The share of the listed items that are gone from their user's list."""
    both = np.sort(np.hstack([before, after]), axis=1)
    kept = np.count_nonzero((both[:, 1:] == both[:, :-1]) & (both[:, 1:] != EMPTY))
    listed = np.count_nonzero(before != EMPTY)
    return 1 - kept / listed if listed else 0.0
