"""The columns across the top: the total, and the groups of each banner variable."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from xlsxwriter.utility import xl_col_to_name

from ....data.errors import InputError
from ....data.study.settings import validated
from ...estimates.variables.variables import Variables
from ...estimates.variables.variates import NO_ANSWER, Variate, everyone, variate_of
from ...intake.derived import from_one
from ...kinds import Kind
from ...question import Question
from ...questionnaire.answers import Answers
from ...settings.banner import NESTING, banded
from ...settings.questions import QuestionSettings

TOTAL = "Total"
_MOST_GROUPS = 60


@dataclass(frozen=True, eq=False)
class ColumnSpan:
    """A banner variable: its `groups`, their `columns` in every table, and the questions that it is made from."""

    groups: Variate
    columns: slice
    sources: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Header:
    """The first of the `spans` is the total. `members` has a row for each respondent and a column for each group."""

    spans: Sequence[ColumnSpan]
    members: np.ndarray

    @functools.cached_property
    def labels(self) -> list[str]:
        return [label for span in self.spans for label in span.groups.choices]

    @functools.cached_property
    def letters(self) -> list[str]:
        return ["", *map(xl_col_to_name, range(len(self.labels) - 1))]

    def by_span(self, columns: Any) -> list[Any]:
        """Something that has an entry for each column, cut into its spans."""
        return [columns[span.columns] for span in self.spans]

    def made_from(self, question: str) -> np.ndarray:
        return np.array([question in span.sources for span in self.spans for _ in span.groups.choices])


def header_of(variables: Variables, by: Sequence[str]) -> Header:
    spans = [ColumnSpan(replace(everyone(len(variables.design), TOTAL), name=TOTAL), slice(0, 1))]
    for spelt in by:
        parts = [spelt] if spelt in variables.wordings else [part.strip() for part in spelt.split(NESTING)]
        sources, variates = zip(*(_groups(variables, part) for part in parts), strict=True)
        groups, start = functools.reduce(_nested, variates), spans[-1].columns.stop
        if all(groups.name != span.groups.name for span in spans[1:]):
            spans.append(ColumnSpan(groups, slice(start, start + len(groups.choices)), sources))
    return Header(spans, np.hstack([span.groups.ticks for span in spans]))


def _groups(variables: Variables, spelt: str) -> tuple[str, Variate]:
    """The name of a question, and the groups that it gives."""
    name, starts = (spelt, []) if spelt in variables.wordings else banded(spelt)
    variate = variables[name := variables.name(name)]
    if starts:
        variate = _in_bands(variate, starts, f"banner by {spelt!r}")
    if variate.kind.is_number:
        raise InputError(f"{name!r} is a number, so it has no groups. Say where its bands start, as in {name}=30,50.")
    return name, _occupied((variate if starts else variables.groups(name)).shown)


def _in_bands(variate: Variate, starts: Sequence[str], place: str) -> Variate:
    settings = validated(QuestionSettings, {"of": variate.name, "bands": starts}, place)
    distinct, positions = np.unique(variate.numbers, return_inverse=True)
    question = Question(variate.name, variate.text, Kind.NUMBER)
    numbers = Answers(question, distinct.tolist(), positions, np.zeros(len(distinct), bool))
    bands = from_one(question, numbers, settings, place)
    question = replace(bands.question, name=f"{variate.name}={','.join(starts)}", kind=Kind.SINGLE)
    return variate_of(replace(question, answer_list=None), bands.values, bands.positions)


def _nested(outer: Variate, inner: Variate) -> Variate:
    labels = tuple(f"{first}: {second}" for first, second in itertools.product(outer.choices, inner.choices))
    name, text = f"{outer.name}{NESTING}{inner.name}", f"{inner.text}, within {outer.text}"
    if outer.has_one_choice and inner.has_one_choice:
        cells = np.where(outer.answered & inner.answered, outer.values * len(inner.choices) + inner.values, NO_ANSWER)
        return _occupied(Variate(name, text, Kind.SINGLE, cells, labels))
    ticks = outer.ticks[:, :, None] & inner.ticks[:, None, :]
    return _occupied(Variate(name, text, Kind.MULTIPLE, ticks.reshape(len(ticks), -1), labels))


def _occupied(variate: Variate) -> Variate:
    """Without the groups that nobody is in."""
    variate = variate.occupied()
    if not (groups := variate.choices):
        raise InputError(f"{variate.name!r} puts nobody in a group, so it cannot head a banner. Name another.")
    if len(groups) > _MOST_GROUPS:
        raise InputError(
            f"{variate.name!r} has {len(groups):,} groups, and a banner variable may have {_MOST_GROUPS}. "
            "Merge some with `recode` or `bands`."
        )
    return variate
