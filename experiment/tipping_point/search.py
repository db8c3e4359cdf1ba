"""Searching for the first setting at which random collectives reliably raise the rank. Later ones do so more easily."""

from typing import NamedTuple

import numpy as np

RELIABLE = 0.95
"""The share of draws in which the rank must rise. With alpha on a singular value, half can do so by luck."""

_TAIL_PER_TEST = 0.0025
"""A search tests many settings many times. This error rate for each test keeps its bracket right in 95% of searches."""
_STUCK_DRAWS = 120
"""A setting that always tips passes within this many draws. After that, settings with fewer draws are tried first."""


def share_interval(hits: np.ndarray, draws: np.ndarray, tail: float = 0.025) -> tuple[np.ndarray, np.ndarray]:
    """Clopper and Pearson's interval, which misses by `tail` at each end. With no draws it runs from 0 to 1."""
    from scipy.special import betaincinv

    low = np.where(hits > 0, betaincinv(np.maximum(hits, 1), draws - hits + 1, tail), 0)
    high = np.where(hits < draws, betaincinv(hits + 1, np.maximum(draws - hits, 1), 1 - tail), 1)
    return low, high


class Bracket(NamedTuple):
    """The position of the first setting that looks reliable, and the bounds on its true position."""

    point: int
    low: int
    high: int


class Search:
    """How many draws raised the rank, and of how many, for the settings at ascending `places`.

    `certain` marks the settings in which chance plays no part.
    """

    def __init__(self, places: np.ndarray, certain: np.ndarray) -> None:
        self._places, self._certain = places, certain
        self._tips, self.draws = np.zeros((2, len(places)), int)
        self._passes, self._fails = np.zeros((2, len(places)), bool)

    def record(self, positions: np.ndarray, tips: np.ndarray, draws: int) -> None:
        self._tips[positions] += tips
        self.draws[positions] += draws
        low, high = share_interval(self._tips, self.draws, _TAIL_PER_TEST)
        known = self._certain & (self.draws > 0)
        self._passes = np.where(known, self._tips > 0, low >= RELIABLE)
        self._fails = np.where(known, self._tips == 0, high < RELIABLE)

    @property
    def bracket(self) -> Bracket | None:
        """None while no setting looks reliable."""
        reliable = (self.draws > 0) & (self._tips >= RELIABLE * self.draws)
        if not reliable.any():
            return None
        point = int(reliable.argmax())
        low = np.flatnonzero(self._fails[:point]).max(initial=-1) + 1
        high = np.flatnonzero(self._passes).min(initial=len(reliable) - 1)
        return Bracket(point, int(low), int(high))

    def is_settled(self, width: float) -> bool:
        return not self.wanted(1, width).size

    def wanted(self, most: int, width: float) -> np.ndarray:
        """The settings to draw for next: about `most`, spread over those that are still in doubt.

        There are none once the bracket spans no more than `width`.
        """
        if not self.draws.any():
            return np.union1d(_spread(np.arange(len(self.draws)), most), len(self.draws) - 1)
        if (found := self.bracket) is None:
            return _spread(np.flatnonzero((self.draws > 0) & ~self._fails), most)
        wide = self._places[found.high] - self._places[found.low] > width * (1 + 1e-9)
        inside = np.arange(found.low, found.high if wide else found.low)
        doubtful = inside[~self._fails[inside]]
        fresh = doubtful[self.draws[doubtful] < _STUCK_DRAWS]
        return _spread(fresh if fresh.size and doubtful.size > most else doubtful, most)


def _spread(positions: np.ndarray, most: int) -> np.ndarray:
    if len(positions) <= most:
        return positions
    return positions[np.arange(1, most + 1) * len(positions) // (most + 1)]
