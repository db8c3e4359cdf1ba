"""Gathering each table's shares, nets and means, before its layout is chosen."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from .....data.document import COUNT, Column, numbers
from ....answer_list import AnswerList, shared_list
from ....kinds import Kind
from ....labels import row_part, shortened
from ....platforms.columns import shared_heading
from ....settings.estimates import TableSettings
from ...estimators.inference import Row
from ...sources.waves import WaveVariables
from ...variables.variates import Variate
from ..wording import among, each

_MOST_POINTS = 12


@dataclass(frozen=True, eq=False)
class AnswerTable:
    """`shares`, `nets` and `means` have the rows of each of the `variates`, which are as they are shown."""

    key: str
    settings: TableSettings
    variables: WaveVariables
    variates: Sequence[Variate]
    shares: Sequence[Sequence[Row]]
    nets: Sequence[Sequence[Row]]
    means: Sequence[Sequence[Row]]

    @cached_property
    def _heading(self) -> str:
        if len(self.variates) == 1:
            return self.variates[0].text
        names, questions = {variate.name for variate in self.variates}, self.variables.wave.questions
        if scales := [name for name, items in self.variables.wave.scale_items.items() if names == set(items.columns)]:
            return f"The items of {self.variables.quoted(scales[0])}"
        return shortened(shared_heading([questions.get(variate.name, variate).text for variate in self.variates]))

    @property
    def caption(self) -> str:
        first, last = self.variates[0].text, self.variates[-1].text
        unnamed = f"“{first}” and “{last}”" if len(self.variates) == 2 else f"Questions “{first}” to “{last}”"
        return (self.settings.title or self._heading or unnamed) + among(self.variables.subgroup)

    @cached_property
    def labels(self) -> list[str]:
        """The rows of a matrix go without the heading that they share, which the caption gives."""
        wordings = [variate.text for variate in self.variates]
        heading = "" if self.settings.title else shared_heading(wordings)
        return [row_part(text, heading) or text for text in wordings]

    @cached_property
    def rows(self) -> list[Row]:
        return [row for rows in self.shares for row in rows]

    @property
    def row_labels(self) -> list[str]:
        return [label for label, rows in zip(self.labels, self.shares, strict=True) for _ in rows]

    @property
    def is_answered(self) -> bool:
        return any(row["base"] > 0 for row in self.rows)

    @property
    def is_alike(self) -> bool:
        return len({variate.choices for variate in self.variates}) == 1 < len(self.variates)

    @cached_property
    def scale(self) -> AnswerList | None:
        """The known list that all its questions share, if there is one."""
        shared = shared_list([variate.answer_list for variate in self.variates])
        return shared if all(variate.points for variate in self.variates) else None

    @property
    def points(self) -> dict[str, float]:
        return self.scale.scoring if self.scale else {}

    @property
    def is_ranking(self) -> bool:
        return len(self.variates) > 1 and all(variate.kind is Kind.RANK and variate.points for variate in self.variates)

    @property
    def is_battery(self) -> bool:
        size = len(self.scale.steps or self.scale.points) if self.scale else 0
        return len(self.variates) > 1 and 2 < size < _MOST_POINTS and not self.is_ranking

    @property
    def has_middle(self) -> bool:
        """Whether it can be drawn as diverging bars, which needs both ends of its scale."""
        return self.is_battery and bool(self.scale and self.scale.steps)


def answer_tables(declared: Sequence[tuple[TableSettings, WaveVariables]], *frames: pd.DataFrame) -> list[AnswerTable]:
    """The tables that have a question with choices, from the frames of shares, nets and numbers."""
    found, tables = [defaultdict(list) for _ in frames], []
    for by_question, frame in zip(found, frames, strict=True):
        for row in frame.to_dict("records"):
            by_question[row["subgroup"], row["question"]].append(row)
    for position, (settings, variables) in enumerate(declared, 1):
        if keys := [key for name in settings.questions if (key := (variables.subgroup, name)) in found[0]]:
            rows = ([kind[key] for key in keys] for kind in found)
            variates = [variables[n].shown for _, n in keys]
            tables.append(AnswerTable(f"answers_{position}", settings, variables, variates, *rows))
    return tables


def base_columns(rows: Sequence[Row]) -> list[Column]:
    """The base, and beside it those who are not in it, if any."""
    apart = {"apart": "Set apart", "skipped": "No answer", "not_shown": "Not shown"}
    others = [
        numbers(header, each(rows, name), COUNT)
        for name, header in apart.items()
        if any(n > 0 for n in each(rows, name))
    ]
    return [numbers("Base", each(rows, "base"), COUNT), *others]
