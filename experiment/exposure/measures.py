"""Measures of each user's list: the target's reach and exposure, and her own recall and NDCG."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from .lists import EMPTY


class Measure(NamedTuple):
    """The group `target` is the fans, judged on their held-out target items alone."""

    name: str
    group: str


MEASURES = (
    *(Measure(name, group) for name in ("reach", "exposure") for group in ("all", "fans", "others")),
    *(Measure(name, group) for name in ("recall", "ndcg") for group in ("all", "fans", "target")),
)


class Yardstick:
    """Measures the lists of a `population` against a target, and against the held-out items that each user likes."""

    def __init__(
        self, liked: sparse.csr_array, target: np.ndarray, fans: np.ndarray, population: np.ndarray, top: int
    ) -> None:
        self._liked, self._target = liked, target
        self._discounts = 1 / np.log2(np.arange(top) + 2)
        self._relevant, self._relevant_targets = np.diff(liked.indptr), np.diff(liked[:, target].indptr)
        groups = {"all": True, "fans": fans, "others": ~fans, "target": self._relevant_targets > 0}
        applies = {"reach": True, "exposure": True, "recall": self._relevant > 0, "ndcg": self._relevant > 0}
        self.counted = {each: population & groups[each.group] & applies[each.name] for each in MEASURES}

    def values(self, lists: np.ndarray) -> dict[Measure, np.ndarray]:
        """Each user's value of each measure, with zero where she is not counted."""
        shown = np.isin(lists, self._target)
        users = np.repeat(np.arange(len(lists)), lists.shape[1])
        hits = (self._liked[users, lists.ravel()].reshape(lists.shape) > 0) & (lists != EMPTY)
        overall = {"reach": shown.any(axis=1), "exposure": shown @ self._discounts / self._discounts.sum()}
        overall |= self._accuracy(hits, self._relevant)
        on_target = self._accuracy(hits & shown, self._relevant_targets)
        return {
            measure: np.where(counted, (on_target if measure.group == "target" else overall)[measure.name], 0.0)
            for measure, counted in self.counted.items()
        }

    def _accuracy(self, hits: np.ndarray, relevant: np.ndarray) -> dict[str, np.ndarray]:
        ideal = np.cumsum(self._discounts)[np.clip(relevant, 1, len(self._discounts)) - 1]
        return {"recall": hits.sum(axis=1) / np.maximum(relevant, 1), "ndcg": hits @ self._discounts / ideal}


def reach_of(lists: np.ndarray, target: np.ndarray) -> int:
    """How many of these lists have one of the target's items."""
    return int(np.isin(lists, target).any(axis=1).sum())


def places_of(lists: np.ndarray, items: int) -> np.ndarray:
    """How many lists each item is in."""
    return np.bincount(lists[lists != EMPTY], minlength=items)


def replaced_share(before: np.ndarray, after: np.ndarray) -> float:
    """The share of the listed items that are gone from their user's list."""
    both = np.sort(np.hstack([before, after]), axis=1)
    kept = np.count_nonzero((both[:, 1:] == both[:, :-1]) & (both[:, 1:] != EMPTY))
    listed = np.count_nonzero(before != EMPTY)
    return 1 - kept / listed if listed else 0.0
