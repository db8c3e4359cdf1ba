"""A fitted model for follow-up tests, means and slopes. Those that need a hidden coefficient are left blank."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from .....data import document as doc
from .....data.document import PERCENT, Block, Format, Paragraph, prose
from .....data.errors import InputError, find_name
from ...estimators.families import Family
from ...estimators.inference import Row
from ...estimators.margins import Level, ReferenceGrid, Setting
from ...variables.variables import Variables
from ..analysis import Analysis
from ..apa import citing, opened
from ..wording import precise_enough

MOST_IN_FULL, MOST_SAID, MOST_LINES, _MOST_CELLS = 3, 7, 8, 200
_BLANK = "A dash stands where nobody has a combination of levels, or where a hidden term is needed."
_HELD = "The levels of other predictors count equally, and numbers are at their means."


class Predictor(NamedTuple):
    """A factor of a model, made from these `variables`. It is shown at these `levels`, each under its label.

    A number that has few `values` is drawn over them all.
    """

    variables: tuple[str, ...]
    levels: Mapping[str, Level]
    is_number: bool
    values: Sequence[float] = ()


class Cell(NamedTuple):
    """A level of each of some predictors."""

    label: str
    setting: Setting


@dataclass(frozen=True, eq=False)
class Fitted:
    """A published model. `key` names its exhibits, and `subject` is its `outcome` in words with any subgroup.

    Of the grid `before_hiding`, only the p-values are used, so that hiding a row changes no other row's correction.
    """

    variables: Variables
    grid: ReferenceGrid
    before_hiding: ReferenceGrid
    family: Family
    predictors: Mapping[str, Predictor]
    key: str
    subject: str
    outcome: str

    def text(self, name: str) -> str:
        return factor_label(self.variables, name)

    def quoted(self, names: Iterable[str]) -> str:
        return " × ".join(factor_quoted(self.variables, name) for name in names)

    def found(self, written: str) -> list[str]:
        """The predictors in `a:b`. One such as `log(age)` answers to `age` too."""
        names = [written] if written in self.predictors else written.replace("*", ":").split(":")
        return list(dict.fromkeys(self._predictor(name.strip(" `")) for name in names))

    def _predictor(self, spelt: str) -> str:
        by_variable = {variable: name for name, own in self.predictors.items() for variable in own.variables}
        name = find_name("predictor", spelt, [*by_variable, *(self.predictors.keys() - by_variable.keys())])
        name = name if name in self.predictors else by_variable[name]
        own = set(self.predictors[name].variables)
        if tied := [other for other, each in self.predictors.items() if other != name and own & {*each.variables}]:
            raise InputError(f"{name} cannot vary while {tied[0]} is held, so it has no marginal means or slopes.")
        return name

    def cells(self, names: Sequence[str]) -> list[Cell]:
        if np.prod([len(self.predictors[name].levels) for name in names]) > _MOST_CELLS:
            raise InputError(f"{':'.join(names)} has more than {_MOST_CELLS} combinations of levels.")
        return [
            Cell(
                ", ".join(label for label, _ in own), {n: {level: 1} for n, (_, level) in zip(names, own, strict=True)}
            )
            for own in product(*(self.predictors[name].levels.items() for name in names))
        ]

    def predicted(self, settings: Iterable[Setting]) -> pd.DataFrame:
        """On the outcome's own scale, which for a logistic model is a probability."""
        rows = pd.DataFrame(map(self.grid.estimate, settings)).drop(columns="p")
        if self.family.has_thresholds:  # it has no intercept, and so no mean
            return rows * np.nan
        if self.family.is_binary:
            rows[["estimate", "low", "high"]] = special.expit(rows[["estimate", "low", "high"]])
            rows["se"] *= rows["estimate"] * (1 - rows["estimate"])
        return rows


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FollowUp(Analysis):
    """Tests, means or slopes computed from a fitted model. In a report their sentences follow the model's own."""

    fitted: Fitted

    @abstractmethod
    def _clauses(self) -> list[Paragraph]:
        """What it found, in one or more clauses that can each be a sentence."""

    @abstractmethod
    def _exhibits(self) -> Iterable[Block | None]:
        """Its tables and figures, with None for one that has nothing to show."""

    def speaks_for(self, term: Row) -> bool:
        """Whether its sentences already report what this coefficient shows."""
        return False

    @cached_property
    def exhibits(self) -> list[Block]:
        return list(filter(None, self._exhibits()))

    def sentences(self) -> list[Paragraph]:
        return citing(self._clauses(), self.exhibits)

    def blocks(self) -> list[Block]:
        opening = prose("In the model of {subject},", subject=self.fitted.subject)
        return [opened(opening, self.sentences()), *self.exhibits]

    def _note(self, rows: pd.DataFrame, text: str) -> Paragraph:
        return prose(f"{text} {_HELD}") + prose(_BLANK if rows["df"].isna().any() else "")

    def _outcome_format(self, rows: pd.DataFrame) -> Format:
        return PERCENT if self.fitted.family.is_binary else precise_enough(rows["se"])


def factor_label(variables: Variables, name: str) -> str:
    return variables.texts.get(_variable_of(variables, name), name)


def factor_quoted(variables: Variables, name: str) -> str:
    return variables.quoted(own) if (own := _variable_of(variables, name)) in variables.texts else f"“{name}”"


def _variable_of(variables: Variables, name: str) -> str:
    """`I(view)` only asks for a scale's scores, so it goes by the question's label."""
    return name[2:-1] if name.startswith("I(") and name not in variables.texts else name


def curve_of(label: str, x: Iterable[float], rows: pd.DataFrame) -> doc.Curve:
    return doc.Curve(label, list(x), rows["estimate"].tolist(), (rows["low"].tolist(), rows["high"].tolist()))
