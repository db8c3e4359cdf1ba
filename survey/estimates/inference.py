"""From estimates and their covariance to intervals, contrasts and tests."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from .design import ratio

LEVEL = 0.05
LARGE_BASE = 200
"""From this effective base on, we use R's degrees of freedom. Below it, they give intervals that are too narrow."""


class Significance(NamedTuple):
    """A test's name and outcome. `df_error` is an F test's second df, and `effect` an effect size."""

    test: str
    statistic: float = np.nan
    df: float = np.nan
    df_error: float = np.nan
    p: float = np.nan
    effect: float = np.nan


NOTHING_TO_TEST = Significance("nothing to test")


class Contrast(NamedTuple):
    """A difference with its 95% interval and its two-sided t test."""

    difference: np.ndarray
    se: np.ndarray
    low: np.ndarray
    high: np.ndarray
    t: np.ndarray
    df: np.ndarray
    p: np.ndarray


def t_test(difference: ArrayLike, se: ArrayLike, df: ArrayLike) -> Contrast:
    difference, se, df = (np.asarray(each, float) for each in (difference, se, df))
    df = np.where(df > 0, df, np.nan)
    t, reach = ratio(difference, se), special.stdtrit(df, 1 - LEVEL / 2) * se
    return Contrast(difference, se, difference - reach, difference + reach, t, df, 2 * special.stdtr(df, -np.abs(t)))


def holm(p: ArrayLike) -> np.ndarray:
    """Holm's correction along the last axis. NaN is no test. statsmodels' takes one family at a time, and no NaN."""
    p = np.asarray(p, float)
    order = np.argsort(p, axis=-1)
    remaining = np.sum(~np.isnan(p), axis=-1, keepdims=True) - np.arange(p.shape[-1])
    stepped = np.maximum.accumulate(np.take_along_axis(p, order, -1) * remaining, axis=-1)
    return np.take_along_axis(np.minimum(stepped, 1), np.argsort(order, axis=-1), -1)


@dataclass(frozen=True, eq=False)
class Estimates:
    """A mean in each group: `values[..., group]` and `covariance[..., group, group]`. For shares, `...` is the choice.

    `bases` count people, `effective_bases` are Kish's, and `df` are Satterthwaite's for each group's variance.
    Groups covary where they overlap or hold the same people.
    """

    values: np.ndarray
    covariance: np.ndarray
    bases: np.ndarray
    effective_bases: np.ndarray
    df: np.ndarray
    is_weighted: bool

    @property
    def variances(self) -> np.ndarray:
        return np.diagonal(self.covariance, axis1=-2, axis2=-1).clip(0)

    @property
    def se(self) -> np.ndarray:
        return np.sqrt(self.variances)

    def against_zero(self) -> Contrast:
        """Each mean's own interval, and its test against zero."""
        return t_test(self.values, self.se, self.df)

    def contrast(self, first: ArrayLike, second: ArrayLike) -> Contrast:
        """The second group minus the first, by Welch's t or its design-based form. Arrays give many pairs at once."""
        first, second = np.broadcast_arrays(first, second)
        one, other = self.variances[..., first], self.variances[..., second]
        shared = self.covariance[..., first, second]
        df = ratio((one + other) ** 2, ratio(one**2, self.df[first]) + ratio(other**2, self.df[second]))
        if self.is_weighted:
            are_large = np.minimum(self.effective_bases[first], self.effective_bases[second]) >= LARGE_BASE
            df = np.where(are_large, self.bases[first] + self.bases[second] - 2, df)
        df = np.where(shared != 0, np.minimum(self.df[first], self.df[second]), df)
        se = np.sqrt((one + other - 2 * shared).clip(0))
        return t_test(self.values[..., second] - self.values[..., first], se, df)

    def equality(self) -> Significance:
        """Whether the means of all groups of two or more are the same: Welch's ANOVA, from the design's covariance."""
        groups = np.flatnonzero(self.df > 0)
        if len(groups) == 2:
            pair = self.contrast(*groups)
            name = "design-based t" if self.is_weighted else "Welch's t"
            found = Significance(name, float(pair.t), float(pair.df), p=float(pair.p))
            return NOTHING_TO_TEST if np.isnan(found.p) else found
        if len(groups) < 2 or not self.variances[groups].all():
            return NOTHING_TO_TEST
        size, precision = len(groups), 1 / self.variances[groups]
        steps = np.diff(np.eye(size), axis=0)
        gaps, covariance = steps @ self.values[groups], steps @ self.covariance[np.ix_(groups, groups)] @ steps.T
        wald = gaps @ np.linalg.pinv(covariance, hermitian=True) @ gaps
        doubt = np.sum((1 - precision / precision.sum()) ** 2 / self.df[groups]) / (size**2 - 1)
        f, df_error = float(wald / (size - 1) / (1 + 2 * (size - 2) * doubt)), float(1 / (3 * doubt))
        name = "design-based F" if self.is_weighted else "Welch's F"
        return Significance(name, f, size - 1, df_error, float(special.fdtrc(size - 1, df_error, f)))


def small_sample_factor(bases: np.ndarray, is_weighted: bool, correction: float) -> np.ndarray:
    """What each group's sum of squares is multiplied by: its own n / (n - 1), or under weights the design's."""
    return np.where(bases > 1, correction, np.nan) if is_weighted else ratio(bases, bases - 1)
