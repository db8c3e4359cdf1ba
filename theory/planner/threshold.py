"""The values of a shared eta at which a given collective raises the learner's rank."""

import functools
import math

import numpy as np
from scipy import sparse

from ..compact import compact
from ..factors import factorise
from ..matrices import dense
from ..precision import TOLERANCE
from ..uprating import uprate
from .campaign import Campaign
from .rank_test import RankTest

Interval = tuple[float, float]
"""An open interval, whose end may be infinite."""

_MOST_KNOTS = 6


def exact_interval(campaign: Campaign, members: np.ndarray) -> Interval | None:
    """The first interval of eta on which the rank is raised, if each member raises all targets alike."""
    if campaign.obstacle:
        return None
    test, column = campaign.rank_test, campaign.rank_test.truthful_column

    def reported(height: float) -> np.ndarray:
        return dense(uprate(column[:, None], members, 0, height)).ravel()

    if test.compressed:
        # The column moves in a straight line from one of the members' true ratings to the next, so a test that
        # is exact at each is exact everywhere. Where there are too many, the answer itself becomes one more.
        knots = np.unique(column[members])
        chosen = np.unique(np.quantile(knots, np.linspace(0, 1, _MOST_KNOTS), method="nearest"))
        test = test.including([reported(knot) for knot in (*chosen[1:], 2 * knots[-1] + 1)])
        for _ in range(2 if chosen.size < knots.size else 0):
            test = test.including([reported(end) for end in passing_heights(test, members) or () if end < math.inf])
    heights = passing_heights(test, members)
    return heights and (heights[0] / campaign.scale, heights[1] / campaign.scale)


def passing_heights(test: RankTest, members: np.ndarray) -> Interval | None:
    """The first interval of heights to which the members can raise the column so that it passes the test."""
    starts, (square, linear, constant) = _quadratic_pieces(test, members)
    with np.errstate(divide="ignore", invalid="ignore"):
        # This form of the two roots never subtracts nearly equal numbers.
        half = -(linear + np.copysign(np.sqrt(linear**2 - 4 * square * constant), linear)) / 2
        roots = np.array([half / square, constant / half])
    edges = np.union1d(starts, roots[(roots > starts) & (roots < np.append(starts[1:], np.inf))])
    inside = (edges + np.append(edges[1:], 2 * edges[-1] + 1)) / 2
    piece = np.searchsorted(starts, edges, side="right") - 1
    passes = (square[piece] * inside + linear[piece]) * inside + constant[piece] > 0
    changes = edges[np.diff(passes, prepend=False)]
    return (float(changes[0]), float(changes[1]) if changes.size > 1 else math.inf) if changes.size else None


def _quadratic_pieces(test: RankTest, members: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each piece of the margin starts, and its coefficients. A member counts once eta passes her rating."""
    column = test.truthful_column
    starts, level, counts = np.unique(column[members], return_inverse=True, return_counts=True)
    by_level = sparse.csr_array((np.ones(members.size), (level, members)), shape=(starts.size, column.size))
    sums = by_level @ test.ratings @ test.directions.T
    moving = np.cumsum(sums, axis=0)
    fixed = test.truthful_coordinates - np.cumsum(sums * starts[:, None], axis=0)
    square = np.cumsum(counts) - moving**2 @ test.weights
    constant = column @ column - np.cumsum(counts * starts**2) - fixed**2 @ test.weights - test.alpha**2
    return starts, np.array([square, -2 * (moving * fixed) @ test.weights, constant])


def searched_interval(campaign: Campaign, members: np.ndarray) -> Interval | None:
    """An eta at which the rank rises, by doubling and then Brent's method. Its end is not looked for."""
    from scipy.optimize import brentq

    @functools.cache
    def excess(eta: float) -> float:
        revealed = compact(uprate(campaign.ratings, members, campaign.items, eta))
        next_value = factorise(revealed, count=campaign.rank + 1).value_after(campaign.rank)
        return next_value / campaign.alpha - 1 - TOLERANCE

    # An eta of this size would make a singular value of 1 out of nothing.
    unit = 1 / math.sqrt(members.size * campaign.items.size)
    low, high = 0.0, unit * campaign.alpha / 4
    while excess(high) <= 0:
        if high > 64 * unit * max(campaign.factors.singular_values[0], campaign.alpha):
            return None
        low, high = high, 2 * high
    return float(brentq(excess, low, high, xtol=1e-12 * high, rtol=1e-8)), math.inf  # pyright: ignore[reportArgumentType]
