"""Means by group, with their covariance under a design."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..variables.design import Design, ratio
from ..variables.variates import Variate, everyone
from .inference import Row, TTest, t_test


class Tally(NamedTuple):
    """Numbers with their groups, how many `people` gave each (None is one), and their summed weights and squares."""

    numbers: np.ndarray
    groups: np.ndarray
    people: np.ndarray | None
    weights: np.ndarray
    squares: np.ndarray


@dataclass(frozen=True, eq=False)
class Means:
    """The mean of `numbers` in each group of `by`. Groups covary where they overlap or hold the same people.

    `bases` count rows, `effective_bases` are Kish's, and `people[group, group]` counts those who are in
    both. `sd` is weighted as the mean is. `weights` has each group's sum of them, and `spread` its sum of squares.
    """

    COLUMNS: ClassVar = ["base", "mean", "sd", "se", "low", "high", "df"]
    numbers: np.ndarray
    design: Design
    by: Variate
    values: np.ndarray
    covariance: np.ndarray
    bases: np.ndarray
    effective_bases: np.ndarray
    people: np.ndarray
    sd: np.ndarray
    weights: np.ndarray
    spread: np.ndarray

    @property
    def df(self) -> np.ndarray:
        """As R's `degf` has them for each group."""
        return self.people.diagonal() - 1.0

    @property
    def variances(self) -> np.ndarray:
        return self.covariance.diagonal().clip(0)

    def people_in(self, groups: np.ndarray) -> int:
        """How many different people have a number in any of these groups."""
        if self.by.has_one_choice and not self.design.repeats_people:
            return int(self.bases[groups].sum())
        return self.design.take(self.by.ticks[:, groups].any(axis=1) & ~np.isnan(self.numbers)).people

    def against_zero(self) -> TTest:
        """Each mean's own interval, and its test against zero."""
        return t_test(self.values, np.sqrt(self.variances), self.df)

    def rows(self) -> list[Row]:
        own = self.against_zero()
        return rows_of(
            dict(zip(self.COLUMNS, (self.bases, self.values, self.sd, own.se, own.low, own.high, own.df), strict=True))
        )


def rows_of(columns: Row) -> list[Row]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*map(np.ndarray.tolist, columns.values()), strict=True)]


def are_apart(design: Design, by: Variate) -> bool:
    """Whether each group is a sample of its own, with one row for each of its people."""
    return by.has_one_choice and (by.role == "occasions" or not design.repeats_people)


def group_means(numbers: np.ndarray, design: Design, by: Variate | None = None, tally: Tally | None = None) -> Means:
    """The mean of `numbers`, NaN aside, in each group of `by`, or in all. Groups may overlap.

    A `tally` of the same numbers, where one is at hand, saves a pass over the rows.
    """
    by = by or everyone(len(design))
    by.require_choices()
    if are_apart(design, by):
        tally = tally or Tally(numbers, by.values, None, design.weights, design.squares)
        rows, people, totals, squared, means, spread, products = _by_counting(tally, len(by.choices))
    else:
        rows, people, totals, squared, means, spread, products = _by_products(numbers, design, by)
    own, is_textbook = people.diagonal(), design.is_simple or (by.role == "occasions" and not design.is_weighted)
    factor = ratio(own, own - 1) if is_textbook else np.where(own > 1, design.correction, np.nan)
    scale, sd = ratio(np.sqrt(factor), totals), np.sqrt(ratio(spread, totals) * ratio(rows, rows - 1))
    covariance, effective = products * np.outer(scale, scale), np.nan_to_num(ratio(totals**2, squared))
    return Means(numbers, design, by, means, covariance, rows.astype(int), effective, people, sd, totals, spread)


def _about_one(numbers: np.ndarray) -> tuple[np.ndarray, float, np.ndarray]:
    """Which numbers are known, one of them, and each one's distance from it, so that a constant has no variance."""
    known = ~np.isnan(numbers)
    origin = numbers[known.argmax()] if known.any() else 0.0
    return known, origin, np.where(known, numbers - origin, 0)


def _by_counting(tally: Tally, size: int) -> tuple[np.ndarray, ...]:
    known, origin, numbers = _about_one(tally.numbers)
    # The first bin gathers those outside the base, which saves picking them out.
    bins = (tally.groups + 1) * known

    def total(values: np.ndarray | None) -> np.ndarray:
        return np.bincount(bins, values, size + 1)[1:]

    rows, totals = total(tally.people), total(tally.weights)
    means = ratio(total(tally.weights * numbers), totals)
    errors = (numbers - np.append(0, np.nan_to_num(means))[bins]) ** 2
    spread, products = total(tally.weights * errors), np.diag(total(tally.squares * errors))
    return rows, np.diag(rows), totals, total(tally.squares), means + origin, spread, products


def _by_products(numbers: np.ndarray, design: Design, by: Variate) -> tuple[np.ndarray, ...]:
    known, origin, numbers = _about_one(numbers)
    members = by.ticks & known[:, None]
    weights, is_in = members * design.weights[:, None], (design.by_person(members) > 0) * 1.0
    totals = weights.sum(axis=0)
    means = ratio(numbers @ weights, totals)
    errors = numbers[:, None] - np.nan_to_num(means)
    spread, products = (weights * errors**2).sum(axis=0), design.products(weights * errors)
    return members.sum(axis=0), is_in.T @ is_in, totals, (weights**2).sum(axis=0), means + origin, spread, products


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
