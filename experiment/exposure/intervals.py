"""Means over users and draws, with intervals that cover both.

The same users recur in every draw, and every user of a draw shares its split, its collective and its seed. So the two
are crossed, and each gives a margin of its own. Their squares are added, as in Banerjee's interval. That counts the
residual noise twice, which errs on the wide side.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

CONFIDENCE = 0.95

_NOISE = 1e-12


class MeanInterval(NamedTuple):
    mean: float
    low: float
    high: float

    @property
    def side(self) -> int:
        """+1 if the whole interval is above zero, -1 if it is below, and else 0."""
        return int(self.low > 0) - int(self.high < 0)


@dataclass(frozen=True, eq=False)
class Crossed:
    """A table of values, users by draws, with gaps: the sums and the counts of its rows and of its columns."""

    user_sums: np.ndarray
    user_counts: np.ndarray
    draw_sums: np.ndarray
    draw_counts: np.ndarray

    def __sub__(self, other: "Crossed") -> "Crossed":
        """The differences of two tables that have the same gaps."""
        user_sums, draw_sums = self.user_sums - other.user_sums, self.draw_sums - other.draw_sums
        return Crossed(user_sums, self.user_counts, draw_sums, self.draw_counts)

    @property
    def mean(self) -> float:
        return self.draw_sums.sum() / self.draw_counts.sum() if self.draw_counts.any() else np.nan

    @property
    def draw_means(self) -> np.ndarray:
        return self.draw_sums[self.draw_counts > 0] / self.draw_counts[self.draw_counts > 0]

    def interval(self, draws_vary: bool) -> MeanInterval:
        """For values from -1 to 1. Where draws can vary, one draw gives no interval."""
        users, draws = np.count_nonzero(self.user_counts), np.count_nonzero(self.draw_counts)
        if users < 2 or (draws_vary and draws < 2):
            return MeanInterval(self.mean, np.nan, np.nan)
        # Only users with a non-zero value count as degrees of freedom, so a change in a few users is no effect.
        if carriers := np.count_nonzero(np.abs(self.user_sums) > _NOISE):
            of_users = self._margin(self.user_sums, self.user_counts, max(carriers - 1, 1))
        else:
            of_users = 1 - (1 - CONFIDENCE) ** (1 / users)  # the exact bound on a share that was never seen
        of_draws = self._margin(self.draw_sums, self.draw_counts, draws - 1) if draws_vary else 0
        margin = np.hypot(of_users, of_draws)
        return MeanInterval(self.mean, max(self.mean - margin, -1), min(self.mean + margin, 1))

    def _margin(self, sums: np.ndarray, counts: np.ndarray, freedom: int | np.integer) -> float:
        """Student's t times the standard error of the mean, clustered by these rows or columns."""
        from scipy.special import stdtrit

        clusters = np.count_nonzero(counts)
        variance = np.square(sums - self.mean * counts).sum() * clusters / (clusters - 1) / counts.sum() ** 2
        return stdtrit(freedom, (1 + CONFIDENCE) / 2) * np.sqrt(variance)
