"""Means by group, with their covariance under a design."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .design import Design, ratio
from .inference import Estimates, small_sample_factor
from .variates import Variate, everyone


@dataclass(frozen=True, eq=False)
class Means(Estimates):
    """`sd` is each group's standard deviation, weighted as the mean is."""

    sd: np.ndarray

    def cohens_d(self, first: ArrayLike, second: ArrayLike) -> np.ndarray:
        """The second group minus the first, in pooled standard deviations."""
        pair = np.array(np.broadcast_arrays(first, second))
        df = self.bases[pair] - 1
        pooled = np.sqrt(ratio((df * self.sd[pair] ** 2).sum(axis=0), df.sum(axis=0)))
        return ratio(self.values[pair[1]] - self.values[pair[0]], pooled)


def group_means(numbers: np.ndarray, design: Design, by: Variate | None = None) -> Means:
    """The mean of `numbers`, NaN aside, in each group of `by`, or in all. Groups may overlap."""
    by, known = by or everyone(len(design)), ~np.isnan(numbers)
    # Sums about one of the values are exactly zero for a constant.
    origin = numbers[known.argmax()] if known.any() else 0.0
    shifted = np.where(known, numbers - origin, 0)
    sums = _by_products if by.kind.has_ticks or design.repeats_people else _by_counting
    bases, totals, squared, fourth, means, spread, products = sums(shifted, known, design, by)
    scale = ratio(np.sqrt(small_sample_factor(bases, design.is_weighted, design.correction)), totals)
    return Means(
        values=means + origin,
        covariance=products * np.outer(scale, scale),
        bases=bases.astype(int),
        effective_bases=np.nan_to_num(ratio(totals**2, squared)),
        df=ratio(squared**2, fourth) - 1,
        is_weighted=design.is_weighted,
        sd=np.sqrt(ratio(spread, totals) * ratio(bases, bases - 1)),
    )


def _by_counting(numbers: np.ndarray, known: np.ndarray, design: Design, by: Variate) -> tuple[np.ndarray, ...]:
    by.require_choices()
    rows = known & by.answered
    groups, weights, numbers = by.values[rows], design.weights[rows], numbers[rows]

    def total(values: np.ndarray | None) -> np.ndarray:
        return np.bincount(groups, values, len(by.choices))

    totals, squares = total(weights), weights**2
    means = ratio(total(weights * numbers), totals)
    errors = (numbers - means[groups]) ** 2
    spread, products = total(weights * errors), np.diag(total(squares * errors))
    return total(None), totals, total(squares), total(squares**2), means, spread, products


def _by_products(numbers: np.ndarray, known: np.ndarray, design: Design, by: Variate) -> tuple[np.ndarray, ...]:
    members = by.ticks & known[:, None]
    weights = members * design.weights[:, None]
    totals, squares = weights.sum(axis=0), weights**2
    means = ratio(numbers @ weights, totals)
    errors = numbers[:, None] - np.nan_to_num(means)
    spread, products = (weights * errors**2).sum(axis=0), design.products(weights * errors)
    return members.sum(axis=0), totals, squares.sum(axis=0), (squares**2).sum(axis=0), means, spread, products


def ranks(numbers: np.ndarray, design: Design) -> np.ndarray:
    """Each number's midrank as a share of the weight of all, and NaN for NaN."""
    known, ranked = ~np.isnan(numbers), np.full(len(numbers), np.nan)
    # Scale scores that are equal may differ in their last bit.
    positions = np.unique(numbers[known].round(9), return_inverse=True)[1]
    weights = np.bincount(positions, design.weights[known])
    ranked[known] = ratio(weights.cumsum() - weights / 2, weights.sum())[positions]
    return ranked


def quantiles(numbers: np.ndarray, design: Design, levels: ArrayLike) -> np.ndarray:
    known, levels = ~np.isnan(numbers), np.asarray(levels, float)
    if not known.any():
        return np.full(levels.shape, np.nan)
    if design.is_weighted:
        return np.quantile(numbers[known], levels, weights=design.weights[known], method="inverted_cdf")
    return np.quantile(numbers[known], levels)
