"""A number's slope at each level of a moderator."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from .....data import document as doc
from .....data.document import Block, Paragraph, Reference, numbers, prose, texts
from .....data.errors import InputError
from ...estimators.margins import ONE_UNIT
from ..analysis import as_tidy
from ..apa import clear_sign, coefficient_clause
from ..wording import interval, precise_enough
from .fitted import MOST_LINES, MOST_SAID, FollowUp, curve_of


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SimpleSlopes(FollowUp):
    """The slope of the number `name` at each level of the moderators in `by`."""

    name: str
    by: Sequence[str]

    def __post_init__(self) -> None:
        if self.name in self.by:
            raise InputError(f"{self.name!r} cannot moderate its own slope. Name another predictor.")
        if not self.fitted.predictors[self.name].is_number:
            asked = ":".join([self.name, *self.by])
            raise InputError(f"{self.name!r} has levels, and so no slope. Ask for the `means` of {asked}.")

    def tidy(self) -> pd.DataFrame:
        return self._slopes.copy()

    @cached_property
    def _slopes(self) -> pd.DataFrame:
        cells = self.fitted.cells(self.by)
        rows = pd.DataFrame(self.fitted.grid.estimate({**cell.setting, self.name: ONE_UNIT}) for cell in cells)
        return as_tidy(rows, (cell.label for cell in cells), "estimate")

    def _clauses(self) -> list[Paragraph]:
        rows, name = self._slopes.dropna(subset="p"), self.fitted.quoted([self.name])
        shown = precise_enough(rows["se"])
        if rows.empty:
            return [prose("the slopes of {name} by {by} cannot be shown", name=name, by=self.fitted.quoted(self.by))]
        return [
            prose(
                ("at “{level}” it" if place else "with {by} at “{level}”, the slope of {name}")
                + " was {verdict}, {slope}",
                level=row["term"],
                by=self.fitted.quoted(self.by),
                name=name,
                verdict={1: "positive", -1: "negative", 0: "not significant"}[clear_sign(row["estimate"], row["p"])],
                slope=coefficient_clause(row, shown, f"{self._key}_{row['term']}"),
            )
            for place, row in enumerate(rows.head(MOST_SAID).to_dict("records"))
        ]

    def _exhibits(self) -> list[Block | None]:
        if (rows := self._slopes)["p"].isna().all():
            return []
        shown = precise_enough(rows["se"], 3)
        columns = (
            texts(", ".join(map(self.fitted.text, self.by)), rows["term"]),
            numbers(self.fitted.family.estimate if self.fitted.family.ratio else "Slope", rows["estimate"], shown),
            numbers("SE", rows["se"], shown),
            interval(rows, shown),
            numbers("p", rows["p"], doc.P_VALUE),
        )
        table = self.table(self._key, f"Slopes of {self._subject}", columns, self._note(rows, "*p* is not corrected."))
        return [table, self.figure()]

    @property
    def _key(self) -> str:
        return "_".join([self.fitted.key, "slopes", self.name, *self.by])

    @property
    def _subject(self) -> str:
        return f"{self.fitted.subject} on {self.fitted.quoted([self.name])} by {self.fitted.quoted(self.by)}"

    def figure(self) -> doc.Figure | None:
        predictor, cells = self.fitted.predictors[self.name], self.fitted.cells(self.by)
        ends = predictor.values or list(map(float, predictor.levels.values()))
        x = np.linspace(ends[0], ends[-1], 9).tolist()
        lines = {c.label: self.fitted.predicted({**c.setting, self.name: {at: 1}} for at in x) for c in cells}
        if len(lines) > MOST_LINES or any(rows["estimate"].isna().any() for rows in lines.values()):
            return None
        curves = [curve_of(label, x, rows) for label, rows in lines.items()]
        shown = self._outcome_format(pd.concat(lines))
        chart = doc.Curves(
            curves,
            self.fitted.text(self.name),
            f"Predicted {self.fitted.outcome}",
            y_format=shown,
        )
        note = prose("The lines of {table}, with 95% intervals.", table=Reference(self._key))
        alt = f"{len(curves)} fitted lines, with their intervals."
        return doc.Figure(f"{self._key}_figure", self.caption(f"Slopes of {self._subject}"), alt, (chart,), note)
