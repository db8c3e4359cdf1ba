"""How respondents count: their weights, and which rows are the same person."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False)
class Design:
    """`weights` are all 1 unless it `is_weighted`. `persons` has each row's key in a panel.

    Weights are taken as given, with no strata, as by R's `svydesign(ids = ~1, weights = ~w)`.
    """

    weights: np.ndarray
    is_weighted: bool = False
    persons: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.weights)

    @cached_property
    def squares(self) -> np.ndarray:
        return self.weights**2

    @cached_property
    def fourth_powers(self) -> np.ndarray:
        return self.squares**2

    @cached_property
    def _units(self) -> np.ndarray:
        return np.arange(len(self)) if self.persons is None else pd.factorize(self.persons)[0]

    @cached_property
    def people(self) -> int:
        return int(self._units.max(initial=-1)) + 1

    @property
    def repeats_people(self) -> bool:
        return self.people < len(self)

    @property
    def correction(self) -> float:
        """The n / (n - 1) of a sampling variance."""
        return self.people / (self.people - 1) if self.people > 1 else np.nan

    def products(self, influence: np.ndarray) -> np.ndarray:
        """Sums of squares and products over people, of each row's influence on some estimates."""
        if self.repeats_people:
            influence = np.column_stack([np.bincount(self._units, column) for column in influence.T])
        return influence.T @ influence

    def take(self, rows: np.ndarray) -> "Design":
        return Design(self.weights[rows], self.is_weighted, None if self.persons is None else self.persons[rows])


def unweighted(size: int) -> Design:
    return Design(np.ones(size))


def pooled(designs: Sequence[Design]) -> Design:
    """The design of several waves, one after the other."""
    persons = [design.persons for design in designs if design.persons is not None]
    return Design(
        np.concatenate([design.weights for design in designs]),
        any(design.is_weighted for design in designs),
        np.concatenate(persons) if len(persons) == len(designs) else None,
    )


def ratio(above: np.ndarray | float, below: np.ndarray | float) -> np.ndarray:
    """A quotient that is NaN where there is nothing to divide by."""
    return np.divide(above, np.where(np.greater(below, 0), below, np.nan))
