"""Means over users and draws, with intervals that cover both.

The same users recur in every draw, and every user of a draw shares its split, its collective and its seed. So the two
are crossed, and each gives a margin of its own. Their squares are added, as in Banerjee's interval. That counts the
residual noise twice, which errs on the wide side.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

LEVEL = 0.05

_NOISE = 1e-12


class Estimate(NamedTuple):
    """A mean from -1 to 1. Its degrees of freedom are those at which Student's t gives Banerjee's 95% interval."""

    mean: float
    se: float
    df: float

    @property
    def p(self) -> float:
        from scipy.special import stdtr

        return float(self.mean == 0) if self.se == 0 else float(2 * stdtr(self.df, -abs(self.mean) / self.se))

    def interval(self, level: float = LEVEL) -> tuple[float, float]:
        """The interval that leaves out zero just if p is below the `level`."""
        margin = _t(self.df, level) * self.se
        return np.maximum(self.mean - margin, -1), np.minimum(self.mean + margin, 1)

    def side(self, level: float = LEVEL) -> int:
        """+1 if the whole interval is above zero, -1 if it is below, and else 0."""
        return int(np.sign(self.mean)) if self.p <= level else 0


@dataclass(frozen=True, eq=False)
class Crossed:
    """A table of values, users by draws, with gaps: the sums and the counts of its rows and of its columns."""

    user_sums: np.ndarray
    user_counts: np.ndarray
    draw_sums: np.ndarray
    draw_counts: np.ndarray

    @classmethod
    def of_draw(cls, values: np.ndarray, counted: np.ndarray) -> "Crossed":
        return cls(values, counted.astype(np.int32), values.sum(keepdims=True), counted.sum(keepdims=True))

    def __add__(self, later: "Crossed") -> "Crossed":
        """With the draws of another table after its own."""
        of_draws = np.append(self.draw_sums, later.draw_sums), np.append(self.draw_counts, later.draw_counts)
        return Crossed(self.user_sums + later.user_sums, self.user_counts + later.user_counts, *of_draws)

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

    def estimate(self, draws_vary: bool) -> Estimate:
        """Where draws can vary, one draw gives no standard error."""
        from scipy.special import stdtridf

        users, draws = np.count_nonzero(self.user_counts), np.count_nonzero(self.draw_counts)
        if users < 2 or (draws_vary and draws < 2):
            return Estimate(self.mean, np.nan, np.nan)
        # Only users with a non-zero value count as degrees of freedom, so a change in a few users is no effect.
        if carriers := np.count_nonzero(np.abs(self.user_sums) > _NOISE):
            parts = [(self._standard_error(self.user_sums, self.user_counts), max(carriers - 1, 1))]
        else:  # the exact bound on a share that was never seen
            parts = [((1 - LEVEL ** (1 / users)) / _t(users - 1, LEVEL), users - 1)]
        if draws_vary:
            parts.append((self._standard_error(self.draw_sums, self.draw_counts), draws - 1))
        errors, freedoms = np.array(parts).T
        if (se := math.hypot(*errors)) < _NOISE:
            return Estimate(self.mean, 0, freedoms.min())
        return Estimate(self.mean, se, float(stdtridf(1 - LEVEL / 2, math.hypot(*_t(freedoms, LEVEL) * errors) / se)))

    def _standard_error(self, sums: np.ndarray, counts: np.ndarray) -> float:
        """Clustered by these rows or columns."""
        clusters = np.count_nonzero(counts)
        return np.sqrt(np.square(sums - self.mean * counts).sum() * clusters / (clusters - 1)) / counts.sum()


def _t(freedom: Any, level: float) -> Any:
    from scipy.special import stdtrit

    return -stdtrit(freedom, level / 2)
