"""Weighted counts of one variable's choices in another's groups, and the shares that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..intervals import wilson
from .design import Design, ratio
from .inference import Estimates, small_sample_factor
from .means import group_means
from .variates import Variate, everyone


class Sums(NamedTuple):
    """How many people there are, and the sums of their weights and of their squared weights."""

    people: np.ndarray
    weights: np.ndarray
    squares: np.ndarray


@dataclass(frozen=True, eq=False)
class Crosstab:
    """`cells` are indexed [choice, group], and `bases` by group: those in it who answered."""

    variate: Variate
    by: Variate
    design: Design
    cells: Sums
    bases: Sums

    @cached_property
    def shares(self) -> np.ndarray:
        return ratio(self.cells.weights, self.bases.weights).clip(0, 1)

    @cached_property
    def effective_bases(self) -> np.ndarray:
        """Kish's: the size of an unweighted sample that is as precise."""
        return np.nan_to_num(ratio(self.bases.weights**2, self.bases.squares))

    @cached_property
    def effective_size(self) -> np.ndarray:
        """The sample size behind each share: Kish's, or less where its answer comes from people with large weights."""
        kish = np.broadcast_to(self.effective_bases, self.shares.shape)
        if not self.design.is_weighted:
            return kish
        variance = ratio(self._squared_errors, self.bases.weights**2)
        return np.fmin(kish, ratio(self.shares * (1 - self.shares), variance.round(15)))

    @property
    def _squared_errors(self) -> np.ndarray:
        return self.cells.squares * (1 - 2 * self.shares) + self.bases.squares * self.shares**2

    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        """Wilson's 95% interval of each share, at its effective size."""
        return wilson(
            self.shares * self.effective_size if self.design.is_weighted else self.cells.people, self.effective_size
        )

    def estimates(self) -> Estimates:
        """The shares with their covariance between groups, choice by choice."""
        design, people = self.design, self.bases.people
        if self.by.kind.has_ticks or design.repeats_people:
            marks = np.where(self.variate.answered[:, None], self.variate.ticks, np.nan)
            covariance = np.array([group_means(column, design, self.by).covariance for column in marks.T])
        else:
            factor = small_sample_factor(people, design.is_weighted, design.correction)
            variances = ratio(factor * self._squared_errors, self.bases.weights**2)
            covariance = np.where(np.eye(len(people), dtype=bool), variances[:, :, None], 0)
        fourth = _in_groups(self.by, self.variate.answered * design.fourth_powers)
        df = ratio(self.bases.squares**2, fourth) - 1
        return Estimates(self.shares, covariance, people, self.effective_bases, df, design.is_weighted)


def crosstab(variate: Variate, design: Design, by: Variate | None = None) -> Crosstab:
    """Count `variate` in each group of `by`, or in all. Either may have several answers."""
    by = by or everyone(len(design))
    variate.require_choices()
    by.require_choices()
    powers = [None, design.weights, design.squares] if design.is_weighted else [None]
    cells = _cells(variate, by, powers)
    if variate.has_one_choice:
        bases = [each.sum(axis=0) for each in cells]
    else:
        bases = [_in_groups(by, variate.answered if power is None else variate.answered * power) for power in powers]
    return Crosstab(variate, by, design, _sums(cells), _sums(bases))


def _sums(by_power: list[np.ndarray]) -> Sums:
    people, *weighted = by_power
    return Sums(people.astype(int), *(weighted or [people.astype(float)] * 2))


def _cells(variate: Variate, by: Variate, powers: Sequence[np.ndarray | None]) -> list[np.ndarray]:
    if variate.has_one_choice and by.has_one_choice:
        # The first row and column gather those without an answer, which saves picking them out.
        shape = len(variate.choices) + 1, len(by.choices) + 1
        cell = (variate.values + 1) * shape[1] + by.values + 1
        return [np.bincount(cell, power, shape[0] * shape[1]).reshape(shape)[1:, 1:] for power in powers]
    ticks, members = variate.ticks.T.astype(float), by.ticks.astype(float)
    return [(ticks if power is None else ticks * power) @ members for power in powers]


def _in_groups(by: Variate, values: np.ndarray) -> np.ndarray:
    if by.has_one_choice:
        return np.bincount(by.values + 1, values, len(by.choices) + 1)[1:]
    return values.astype(float) @ by.ticks
