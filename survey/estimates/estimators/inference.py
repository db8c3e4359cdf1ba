"""From an estimate and its standard error to an interval and a test."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..variables.design import ratio

LEVEL = 0.05
Row = dict[Any, Any]
"""A row of a tidy frame, or several rows as arrays, by column."""


class Significance(NamedTuple):
    """A test's name and outcome. `df_error` is an F test's second df, and `effect` an effect size."""

    test: str
    statistic: float = np.nan
    df: float = np.nan
    df_error: float = np.nan
    p: float = np.nan
    effect: float = np.nan


NOTHING_TO_TEST = Significance("nothing to test")


class TTest(NamedTuple):
    """A difference with its 95% interval and its two-sided t test."""

    difference: np.ndarray
    se: np.ndarray
    low: np.ndarray
    high: np.ndarray
    t: np.ndarray
    df: np.ndarray
    p: np.ndarray


def t_test(difference: ArrayLike, se: ArrayLike, df: ArrayLike) -> TTest:
    difference, se, df = (np.asarray(each, float) for each in (difference, se, df))
    df = np.where(df > 0, df, np.nan)
    t, reach = ratio(difference, se), special.stdtrit(df, 1 - LEVEL / 2) * se
    return TTest(difference, se, difference - reach, difference + reach, t, df, 2 * special.stdtr(df, -np.abs(t)))


def holm(p: ArrayLike) -> np.ndarray:
    """Holm's correction along the last axis. NaN is no test. statsmodels' takes one family at a time, and no NaN."""
    p = np.asarray(p, float)
    order = np.argsort(p, axis=-1)
    remaining = np.sum(~np.isnan(p), axis=-1, keepdims=True) - np.arange(p.shape[-1])
    stepped = np.maximum.accumulate(np.take_along_axis(p, order, -1) * remaining, axis=-1)
    return np.take_along_axis(np.minimum(stepped, 1), np.argsort(order, axis=-1), -1)
