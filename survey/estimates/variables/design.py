"""How respondents count: their weights, and which rows are the same person."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False)
class Design:
    """`weights` are all 1 unless it `is_weighted`. `persons` has each row's key where people may have several rows.

    Weights are taken as given, with no strata, as by R's `svydesign(ids = ~person, weights = ~w)`. A subgroup's
    design remembers how many people were `sampled`, as R's does.
    """

    weights: np.ndarray
    is_weighted: bool = False
    persons: np.ndarray | None = None
    sampled: int = 0

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def weights_if_any(self) -> np.ndarray | None:
        return self.weights if self.is_weighted else None

    @cached_property
    def squares(self) -> np.ndarray:
        return self.weights**2

    @cached_property
    def units(self) -> np.ndarray:
        """Each row's person, as a number from 0."""
        return np.arange(len(self)) if self.persons is None else pd.factorize(self.persons)[0]

    @cached_property
    def people(self) -> int:
        return len(self) if self.persons is None else int(self.units.max(initial=-1)) + 1

    @property
    def repeats_people(self) -> bool:
        return self.people < len(self)

    @property
    def is_simple(self) -> bool:
        """Whether the textbook's tests apply."""
        return not (self.is_weighted or self.repeats_people)

    @cached_property
    def most_rows(self) -> int:
        """The rows of the person who has the most."""
        return int(np.bincount(self.units).max()) if self.repeats_people else 1

    @property
    def correction(self) -> float:
        """The n / (n - 1) of a sampling variance."""
        people = self.sampled or self.people
        return float(ratio(people, people - 1))

    def by_person(self, values: np.ndarray) -> np.ndarray:
        """Each column summed over each person's rows."""
        if not self.repeats_people:
            return values
        return np.array([np.bincount(self.units, column) for column in values.T]).reshape(-1, self.people).T

    def products(self, influence: np.ndarray) -> np.ndarray:
        """Sums of squares and products over people, of each row's influence on some estimates."""
        totals = self.by_person(influence)
        return totals.T @ totals

    def repeated(self, times: int) -> "Design":
        """All its rows so many times over, each time for the same people."""
        return Design(np.tile(self.weights, times), self.is_weighted, np.tile(self.units, times), self.sampled)

    def take(self, rows: np.ndarray) -> "Design":
        persons = None if self.persons is None else self.persons[rows]
        return Design(self.weights[rows], self.is_weighted, persons, self.sampled or self.people)


def design_of(size: int, weights: np.ndarray | None = None, persons: np.ndarray | None = None) -> Design:
    return Design(np.ones(size) if weights is None else weights / weights.mean(), weights is not None, persons)


def pooled(designs: Sequence[Design]) -> Design:
    """The design of several samples, one after the other."""
    persons = [design.persons for design in designs if design.persons is not None]
    return Design(
        np.concatenate([design.weights for design in designs]),
        any(design.is_weighted for design in designs),
        np.concatenate(persons) if len(persons) == len(designs) else None,
    )


def ratio(above: np.ndarray | float, below: np.ndarray | float) -> np.ndarray:
    """A quotient that is NaN where there is nothing to divide by."""
    return np.divide(above, np.where(np.greater(below, 0), below, np.nan))
