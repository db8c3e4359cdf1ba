"""One variable's mean by group: intervals, contrasts, effect sizes and tests."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import pandas as pd

from .....data import document as doc
from .....data.document import COUNT, PERCENT, Block, Paragraph, Reference, numbers, prose, texts
from .....data.errors import InputError
from .....data.study.settings import validated
from .....data.tables import cell_text
from ....settings.estimates import CompareSettings
from ....settings.repeated import RepeatedSettings
from ...estimators.inference import LEVEL
from ...sources.asked import Asked
from ...sources.opening import DataSource, as_names, open_variables
from ...sources.repeated import in_rows
from ...variables.variables import Variables
from ..analysis import Jobs, published
from ..apa import statistic_clause
from ..null_results import limit_columns
from ..wording import MEAN, df_format, difference_note, dots_of, interval, method_note, other_answers, p_columns
from .frames import MOST_GROUPS_DRAWN, QUESTION, ComparedMeans
from .sentences import outcome_said

_MOST_FIGURES, _MOST_CONTRASTS_ON_THE_PAGE = 8, 28
_ANSWER = "Answer given"


def compare(
    study: DataSource,
    question: str | Iterable[str],
    by: str = "",
    wave: str | None = None,
    *,
    reference: str = "",
    pairs: str = "all",
    bound: float | None = None,
    weights: str | None = None,
    person: str | None = None,
    **reading: Any,
) -> "Comparison":
    """Compare the mean of a number or a rating, or the share of Yes, between groups.

    Args:
        study: A study, a table's path or a DataFrame.
        question: The question to compare. Without `by`, several questions that the same people answered, which are
            compared with each other.
        by: The question whose answers are the groups. In a study it may be a theme or "wave".
        wave, weights, person, reading: See `altruism.survey`.
        reference: The group that comes first.
        pairs: "all" contrasts every two groups, and "reference" each group with the reference.
        bound: The least difference that would matter. It adds tests of equivalence.

    Returns:
        A `Comparison`, whose `tidy()` has each group's mean and each contrast.

    Example:
        >>> frame = pd.DataFrame({"arm": ["a", "a", "a", "b", "b", "b"], "trust": [1, 2, 3, 3, 4, 8]})
        >>> compare(frame, "trust", by="arm").tidy()[["term", "estimate"]]
            term  estimate
        0      a       2.0
        1      b       5.0
        2  b - a       3.0
    """
    names: list[Any] = [question, by] if by else as_names(question)
    variables = open_variables(study, names, wave=wave, weights=weights, person=person, **reading)
    given = {"questions": names, "reference": cell_text(reference), "pairs": pairs, "bound": bound}
    settings = validated(CompareSettings, given, "The comparison")
    return published(Comparison.of(variables, names[0], by, settings) if by else _battery(variables, settings))[0]


def _battery(variables: Variables, settings: CompareSettings) -> "Comparison":
    """The questions as occasions, on which the same people answered."""
    if len(names := variables.matching(settings.questions)) < 2:
        raise InputError("A comparison needs `by`, or two or more questions to compare with each other.")
    labels = {variables.texts[name]: [name] for name in names}
    if settings.reference and settings.reference not in labels:
        settings = settings.model_copy(update={"reference": variables.texts[variables.name(settings.reference)]})
    battery = RepeatedSettings(measures={_ANSWER: labels}, within=QUESTION)
    return Comparison.of(in_rows(variables, battery), _ANSWER, QUESTION, settings)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Comparison(ComparedMeans):
    """The means of groups and their contrasts, with sentences, tables and a figure."""

    section, setting = "Comparisons", "compare"

    @classmethod
    def declared(cls, asked: Asked) -> Jobs:
        for each in asked.settings.compare:
            for name, by in product(each.questions, each.by):
                if variables := asked.rows_for(each, name, by):
                    yield partial(cls.of, variables, name, by, each)
            if not each.by and (variables := asked.rows_for(each, *each.questions)):
                yield partial(_battery, variables, each)

    def findings(self) -> list[Paragraph]:
        return [outcome_said(self)]

    def paragraph(self) -> Paragraph:
        text, ranked = outcome_said(self), self.rank_test
        if pd.notna(ranked.p):
            text += prose(
                "A test of the ranks was {verdict}, {test}.",
                verdict="significant" if ranked.p < LEVEL else "not significant",
                test=statistic_clause(ranked, f"{self.key}_rank"),
            )
        return text

    def own_tables(self) -> list[doc.Table]:
        tables = [self._groups_table()] if len(self.means) else []
        return tables if self.contrasts["hidden"].all() else [*tables, self._contrasts_table()]

    def blocks(self) -> list[Block]:
        text, tables = self.paragraph(), self.own_tables()
        if len(tables) > 1 and not tables[1].workbook_only:
            text += prose("{it} has every contrast.", it=Reference(tables[1].key))
        if not (self.position <= _MOST_FIGURES and 1 < self.means["mean"].count() <= MOST_GROUPS_DRAWN):
            return [text, *tables]
        figure = self._figure()
        return [text + prose("{it} plots the means.", it=Reference(figure.key)), *tables, figure]

    def _groups_table(self) -> doc.Table:
        rows, (name, shown, _) = self.means, self.formats
        columns = [texts("Group", rows["group"]), numbers("n", rows["base"], COUNT), numbers(name, rows["mean"], shown)]
        columns += [] if self.answer else [numbers("SD", rows["sd"], shown)]
        note = prose("Base: those in each group who answered.")
        if self.variables.design.repeats_people and not self.is_paired:
            note += prose("People have several rows, which *n* counts. Errors are clustered by person.")
        if len(self.contrasts) == 1:  # its table is not on the page
            note += method_note(self.variables, is_share=bool(self.answer), is_paired=self.is_paired)
        note += other_answers(self.variables[self.question], self.answer)
        note += prose("Means count from {ends}." if self.ends else "", ends=self.ends)
        if pd.notna(self.test.effect):
            explained = PERCENT(self.test.effect, f"{self.key}_eta_squared")
            note += prose("The groups account for {explained} of the variance (eta squared).", explained=explained)
        if rows["hidden"].any() or self.variables[self.by].withheld:
            note += prose("Groups of fewer than five are left out of the overall tests, and may have no row.")
        return self.table(self.key, self.subject, [*columns, interval(rows, shown)], note, rows["hidden"])

    def _contrasts_table(self) -> doc.Table:
        rows, change = self.contrasts[~self.contrasts["hidden"]], self.formats[2]
        columns = [
            texts("Contrast", (f"{second} minus {first}" for first, second in rows[["first", "second"]].to_numpy()))
        ]
        columns += [numbers("n", rows["first_base"], COUNT)] if self.is_paired else []
        columns += [
            numbers("Difference", rows["difference"], change),
            interval(rows, change),
            numbers("d", rows["d"], MEAN),
        ]
        if not self.answer:
            columns += [numbers("t", rows["t"], MEAN), numbers("df", rows["df"], df_format(rows["df"]))]
        note = difference_note(self.variables, is_share=bool(self.answer), is_paired=self.is_paired)
        note += prose("Holm's *p* corrects for all the rows.")
        columns += [*p_columns(rows), *limit_columns(rows, change, self.bound)]
        if "rank_p" in rows:
            columns.append(numbers("Rank p", rows["rank_p_holm"], doc.P_VALUE))
            note += prose("The rank *p* is that of the signed-rank test, with the same correction.")
        # The text gives a single contrast in full.
        is_on_page = len(self.contrasts) > 1 and len(rows) <= _MOST_CONTRASTS_ON_THE_PAGE
        key, caption = f"{self.key}_contrasts", f"{self.subject}: contrasts"
        return self.table(key, caption, columns, note, self.contrasts["hidden"], workbook_only=not is_on_page)

    def _figure(self) -> doc.Figure:
        rows = self.means[~self.means["hidden"]]
        (name, shown, _) = self.formats
        wordings = self.variables.texts
        label = name if self.answer else wordings[self.question]
        dots = dots_of(
            rows["group"], rows[["mean", "low", "high"]], wordings[self.by], label, shown, shapes=self.shapes
        )
        note = prose("Base: as in {table}. Dots are means, with 95% intervals.", table=Reference(self.key))
        shapes = "Behind them is the smoothed spread of each group's answers." if self.shapes else ""
        least, most = map(shown, rows["mean"].agg(["min", "max"]))
        alt = f"The mean of each of {len(rows)} groups, from {least} to {most}."
        key, caption = f"{self.key}_figure", self.caption(self.subject)
        return doc.Figure(key, caption, alt, (dots,), note, picture_note=shapes)
