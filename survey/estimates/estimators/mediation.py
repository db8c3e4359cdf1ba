"""The percentile bootstrap of indirect effects, in linear models with parallel mediators.

A treatment's column moves mediator j by a_j, and the mediator moves the outcome by b_j. The indirect effect is
a_j b_j (Preacher and Hayes, 2008). A resample only changes how often each person counts, so its fits follow from
weighted sums of products, which are made for many resamples at once.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from ..variables.design import Design, ratio
from .inference import LEVEL
from .monte_carlo import is_borderline

_CELLS_AT_A_TIME, _FEWEST_AT_A_TIME = 2**16, 8
_GROWTH, _MOST_GROWTH, _MOST_CELLS = 4, 16, 5 * 10**8
"""A borderline interval gets four times the resamples, and then sixteen times, while rows x resamples allow it."""
_RIDGE, _UNDETERMINED = 1e-11, 1e-4
_LEAST_USABLE = 0.75
"""An arm of one person is in 63% of resamples, and one of two in 86%. The first has no spread to resample."""


class Paths(NamedTuple):
    """`columns` explain each of the `mediators`, and with them the `outcome`. Their last is the intercept.

    `treated` has the positions of the treatment's columns.
    """

    columns: np.ndarray
    treated: np.ndarray
    mediators: np.ndarray
    outcome: np.ndarray


class Intervals(NamedTuple):
    """Each has a row for each of the treatment's columns, and a column for each mediator and then for their sum.

    `tail` is the share of the `usable` resamples on the rarer side of zero, out of all the `resamples`.
    """

    se: np.ndarray
    low: np.ndarray
    high: np.ndarray
    tail: np.ndarray
    usable: np.ndarray
    resamples: np.ndarray


def with_sum(effects: np.ndarray) -> np.ndarray:
    """The effects through each mediator, along the last axis, and then through all."""
    return np.concatenate([effects, effects.sum(axis=-1, keepdims=True)], axis=-1)


def ends_at_zero(tail: np.ndarray, usable: np.ndarray) -> np.ndarray:
    """Whether an end of the interval is within Monte Carlo error of zero."""
    return is_borderline(tail, LEVEL / 2, usable)


@threadpool_limits.wrap(limits=1)  # on matrices this narrow, threads mostly wait for each other
def bootstrap(paths: Paths, design: Design, resamples: int, seed: int) -> Intervals:
    """Resample people, each with all her rows and their weights. Draw more while an interval is borderline."""
    draw = partial(resampled, paths, design, np.random.default_rng(seed))
    most = min(_MOST_GROWTH * resamples, _MOST_CELLS // len(design))
    found = _intervals(effects := draw(resamples))
    while ends_at_zero(found.tail, found.usable).any() and _GROWTH * len(effects) <= most:
        effects = np.concatenate([effects, draw((_GROWTH - 1) * len(effects))])
        found = _intervals(effects)
    return found


def resampled(paths: Paths, design: Design, random: np.random.Generator, resamples: int) -> np.ndarray:
    """The indirect effects in each resample. One that a resample cannot estimate, as it lacks an arm, is NaN."""
    values, spreads = _standardised(paths)
    weighted = values * np.sqrt(design.weights / design.weights.sum())
    at_a_time = max(_CELLS_AT_A_TIME // max(len(design), len(values) ** 2), _FEWEST_AT_A_TIME)
    effects = []
    for done in range(0, resamples, at_a_time):
        times = _times_drawn(random, min(at_a_time, resamples - done), design.people)
        effects.append(_indirect(_products(weighted, times, design), paths))
    return with_sum(np.concatenate(effects) * spreads[-1] / spreads[paths.treated, None])


def _standardised(paths: Paths) -> tuple[np.ndarray, np.ndarray]:
    """A row for each column, mediator and the outcome, centred and of one size so that products lose no digits."""
    values = np.vstack([paths.columns.T, paths.mediators.T, paths.outcome])
    values -= values.mean(axis=1, keepdims=True)
    values[paths.columns.shape[1] - 1] = 1
    spreads = np.sqrt(np.mean(values**2, axis=1))
    return values / spreads[:, None], spreads


def _times_drawn(random: np.random.Generator, resamples: int, people: int) -> np.ndarray:
    """How often each resample holds each person."""
    drawn = random.integers(people, size=(resamples, people))
    drawn += people * np.arange(resamples)[:, None]
    return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(float)


def _products(values: np.ndarray, times: np.ndarray, design: Design) -> np.ndarray:
    """Each resample's sums of squares and products of these values."""
    by_row = times[:, design.units] if design.repeats_people else times
    # One variable at a time, as a table of all pairs would outgrow memory with many people and covariates.
    return np.stack([by_row @ (values * each).T for each in values], axis=1)


def _indirect(products: np.ndarray, paths: Paths) -> np.ndarray:
    first_mediator = paths.columns.shape[1]
    a = _coefficients(products[:, :-1, :-1], first_mediator)[:, paths.treated]
    b = _coefficients(products, products.shape[1] - 1)[:, first_mediator:, 0]
    return a * b[:, None, :]


def _coefficients(products: np.ndarray, count: int) -> np.ndarray:
    """Those of the first `count` variables, in a regression of each of the others.

    A resample may lack a level. A tiny ridge keeps it solvable, and the inverse shows which terms rest on the ridge.
    """
    identity = np.broadcast_to(np.eye(count), (len(products), count, count))
    sides = np.concatenate([identity, products[:, :count, count:]], axis=2)
    solved = np.linalg.solve(products[:, :count, :count] + _RIDGE * identity, sides)
    is_undetermined = _RIDGE * np.abs(solved.diagonal(axis1=1, axis2=2)) > _UNDETERMINED
    return np.where(is_undetermined[:, :, None], np.nan, solved[:, :, count:])


def _intervals(effects: np.ndarray) -> Intervals:
    usable = np.sum(~np.isnan(effects), axis=0)
    has_interval = usable >= _LEAST_USABLE * len(effects)
    effects = np.where(has_interval, effects, 0)
    low, high = np.nanquantile(effects, [LEVEL / 2, 1 - LEVEL / 2], axis=0)
    tail = ratio(np.minimum(np.sum(effects <= 0, axis=0), np.sum(effects >= 0, axis=0)), usable)
    se, low, high, tail = np.where(has_interval, [np.nanstd(effects, axis=0, ddof=1), low, high, tail], np.nan)
    return Intervals(se, low, high, tail, usable, np.full(usable.shape, len(effects)))
