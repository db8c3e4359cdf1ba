"""The share of each of a variable's choices in each of another's groups."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...coding.results.prevalence import ShareEstimate, theme_share
from ...intervals import wilson
from ...kinds import Kind
from ...question import OTHER_ANSWERS
from ..variables.design import Design, ratio
from ..variables.variates import Variate, everyone
from .inference import Row
from .means import Means, Tally, are_apart, group_means, rows_of


class Sums(NamedTuple):
    """How many people there are, and the sums of their weights and of their squared weights."""

    people: np.ndarray
    weights: np.ndarray
    squares: np.ndarray


@dataclass(frozen=True, eq=False)
class Shares:
    """`cells` and `estimate` are indexed [choice, group], and `bases` by group: those in it who answered."""

    variate: Variate
    by: Variate
    design: Design
    cells: Sums
    bases: Sums

    @cached_property
    def effective_bases(self) -> np.ndarray:
        """Kish's: the size of an unweighted sample that is as precise."""
        return np.nan_to_num(ratio(self.bases.weights**2, self.bases.squares))

    @cached_property
    def covariance(self) -> np.ndarray:
        """Indexed [choice, group, group]. Only groups that are not apart need it."""
        marks = np.where(self.variate.answered[:, None], self.variate.ticks, np.nan).T
        size = len(self.by.choices)
        return np.reshape([group_means(each, self.design, self.by).covariance for each in marks], (-1, size, size))

    @cached_property
    def correlation(self) -> np.ndarray:
        """Of the same shape. Overlap counts for no more than it would by chance, as a rare answer may all lie in it."""
        found = _correlation(self.covariance)
        if self.design.repeats_people:
            return found
        weights = self.by.ticks * (self.design.weights * self.variate.answered)[:, None]
        return np.minimum(found, _correlation(weights.T @ weights))

    @cached_property
    def estimate(self) -> ShareEstimate[np.ndarray]:
        """Wilson's interval rests on Kish's size, or on less where an answer's people weigh more or repeat."""
        shares = ratio(self.cells.weights, self.bases.weights).clip(0, 1)
        sizes = np.tile(self.effective_bases, (len(shares), 1))
        if self.design.repeats_people and not are_apart(self.design, self.by):
            sizes = np.fmin(sizes, ratio(shares * (1 - shares), self.covariance.diagonal(0, 1, 2).round(15)))
        elif self.design.is_weighted:
            errors = self.cells.squares * (1 - 2 * shares) + self.bases.squares * shares**2
            sizes = np.fmin(sizes, ratio(shares * (1 - shares), ratio(errors, self.bases.weights**2).round(15)))
        found = np.array([shares, *wilson(shares * sizes, sizes), sizes])
        for choice, group, theme in self._themes():
            found[:, choice, group] = theme
            if self.variate.has_one_choice:
                found[:, 1, group] = 1 - theme.share, 1 - theme.high, 1 - theme.low, theme.size
        return ShareEstimate(*found)

    @cached_property
    def is_counted(self) -> bool:
        """Whether the textbook's tests apply: the shares are plain counts of different people."""
        is_apart = self.design.is_simple and self.by.has_one_choice and self.by.role != "occasions"
        return is_apart and (self.variate.evidence is None or np.allclose(self.estimate.size, self.bases.people))

    def _themes(self) -> Iterator[tuple[int, int, ShareEstimate[float]]]:
        """A theme's share allows for the answers that were not coded."""
        evidence, design = self.variate.evidence, self.design
        for group in np.flatnonzero(self.bases.people).tolist() if evidence is not None else ():
            rows = self.by.ticks[:, group]
            for choice, own in enumerate(np.asarray(evidence)[rows].T):
                yield choice, group, theme_share(own, design.weights[rows] if design.is_weighted else None)

    def means(self) -> Means:
        """Each group's mean score, for a single choice."""
        scores = [self.variate.points.get(choice, np.nan) for choice in self.variate.choices]
        choices, groups = np.indices(self.cells.people.shape).reshape(2, -1)
        tally = Tally(np.array(scores)[choices], groups, *(sums.ravel() for sums in self.cells))
        return group_means(self.variate.numbers, self.design, self.by, tally)

    def rows(self, group: int = 0) -> list[Row]:
        """A row for each choice."""
        parts = {part: getattr(self.estimate, part)[:, group] for part in ("share", "low", "high")}
        base = np.full(len(self.variate.choices), self.bases.people[group])
        labels = np.array(self.variate.choices, object)
        return rows_of({"answer": labels, "count": self.cells.people[:, group], "base": base} | parts)


def _correlation(covariance: np.ndarray) -> np.ndarray:
    se = np.sqrt(covariance.diagonal(0, -2, -1))
    return np.nan_to_num(ratio(covariance, se[..., None] * se[..., None, :]))


def shares_of(variate: Variate, design: Design, by: Variate | None = None) -> Shares:
    """Count `variate` in each group of `by`, or in all. Either may have several answers."""
    by = by or everyone(len(design))
    variate.require_choices()
    by.require_choices()
    powers = [None, design.weights, design.squares] if design.is_weighted else [None]
    if variate.has_one_choice and by.has_one_choice:
        # The first row and column gather those without an answer, which saves picking them out.
        shape = len(variate.choices) + 1, len(by.choices) + 1
        bins = variate.values * shape[1] + by.values + (shape[1] + 1)
        cells = [np.bincount(bins, power, shape[0] * shape[1]).reshape(shape)[1:, 1:] for power in powers]
        return Shares(variate, by, design, _sums(cells), _sums([each.sum(axis=0) for each in cells]))
    ticks, members = np.column_stack([variate.ticks, variate.answered]).T.astype(float), by.ticks.astype(float)
    both = [(ticks if power is None else ticks * power) @ members for power in powers]
    return Shares(variate, by, design, _sums([each[:-1] for each in both]), _sums([each[-1] for each in both]))


def with_nets(tables: Sequence[Shares], nets: Mapping[str, Collection[str]]) -> list[Shares]:
    """Tables of one variable, with a row for each answer that may be shown and then one for each net of answers."""
    variate = tables[0].variate
    if not (nets or variate.withheld):
        return list(tables)
    rows = {choice: {choice} for choice in variate.shown.choices}
    rows |= {OTHER_ANSWERS: {OTHER_ANSWERS, *variate.withheld}} if variate.withheld else {}
    holds = np.array([[choice in own for choice in variate.choices] for own in (*rows.values(), *nets.values())], bool)
    if variate.has_one_choice:
        ticks = np.vstack([holds.T, np.zeros(len(holds), bool)]).take(variate.values, axis=0)
    else:
        ticks = variate.values @ holds.T
    netted = Variate(variate.name, variate.text, Kind.MULTIPLE, ticks, (*rows, *nets))
    if variate.has_one_choice:  # a net's sums are those of its answers
        return [replace(t, variate=netted, cells=Sums(*(holds @ sums for sums in t.cells))) for t in tables]
    return [shares_of(netted, table.design, table.by) for table in tables]


def _sums(by_power: list[np.ndarray]) -> Sums:
    people, *weighted = by_power
    return Sums(people.astype(int), *(weighted or [people.astype(float)] * 2))
