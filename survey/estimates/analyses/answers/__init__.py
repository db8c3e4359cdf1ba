"""The study's tables of answers: shares, nets and means, in the form that suits each table's questions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from .....data import document as doc
from .....data.document import COUNT, PERCENT, Block, Column, Paragraph, numbers, prose, series, some_of, texts
from ....settings.estimates import TableSettings
from ...disclosure.people import ABOUT, People
from ...estimators.inference import Row
from ...sources.asked import Asked
from ...sources.waves import WaveVariables
from ..analysis import Analysis, Jobs, as_tidy, frame_of
from ..declared import declares_analyses, is_for_reference
from ..wording import among, each, ends_note, interval, leading, once, precise_enough, share_columns
from .batteries import battery_columns, battery_figure, battery_note, battery_sentence, ranking_columns
from .estimates import net_rows, number_row, share_rows
from .layout import AnswerTable, answer_tables, base_columns
from .sentences import across_questions, commonest, named_share

_MOST_SIDE_BY_SIDE, _MOST_BARS, _UNASKED_FIGURES, _UNASKED_BAR_CHARTS = 6, 30, 4, 2
_MOST_NAMED = 6


def _answers(asked: Asked) -> "Answers":
    shares, nets, summaries = [], [], []
    for variables, name in asked.tabulated:
        variate = variables[name]
        summaries += [number_row(variables, variate)] if variate.has_numbers else []
        if not variate.kind.is_number:
            about = {ABOUT: (People(variables, name),)}
            shares += [row | about for row in share_rows(variables, variate.shown)]
            nets += [row | about for row in net_rows(variables, variate)]
    shares = frame_of(shares, ["question", "answer", "count", "base", "share", "low", "high", "subgroup"])
    return Answers(
        variables=asked.now, tables=asked.tables, shares=shares, nets=frame_of(nets), numbers=frame_of(summaries)
    )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Answers(Analysis):
    """`shares` has a row for each answer of each tabulated question, `nets` for each net, `numbers` for each mean."""

    section = "Answers"
    variables: WaveVariables  # pyright: ignore[reportIncompatibleVariableOverride]
    tables: Sequence[tuple[TableSettings, WaveVariables]]
    shares: pd.DataFrame
    nets: pd.DataFrame
    numbers: pd.DataFrame

    @classmethod
    def declared(cls, asked: Asked) -> Jobs:
        return [lambda: _answers(asked)]

    def tidy(self) -> pd.DataFrame:
        return as_tidy(self.shares.drop(columns="answer"), self.shares["answer"], "share")

    def blocks(self) -> list[Block]:
        return [*self.featured(), *self.for_reference()]

    def featured(self) -> list[Block]:
        """What stands among a report's results."""
        return self._placed[False]

    def for_reference(self) -> list[Block]:
        """The tables that go to the appendix, so that they do not crowd out the study's own analyses."""
        return self._placed[True]

    @cached_property
    def _placed(self) -> dict[bool, list[Block]]:
        """The blocks, by whether they are for reference."""
        settings, shares = self.variables.settings, self.shares.to_dict("records")
        tables = answer_tables(self.tables, self.shares, self.nets, self.numbers)
        featured = {
            name for table, _ in self.tables if not is_for_reference(table, settings) for name in table.questions
        }
        yeses = [row for row in shares if row["answer"].casefold() == "yes" and row["base"] > 0 and not row["subgroup"]]
        numeric = [name for name in self.numbers.get("question", []) if self.variables[name].kind.is_number]
        yes_figure, has_analyses = self._yes_figure(yeses), declares_analyses(settings)
        drawn = _drawn(tables, has_figure=bool(yes_figure))
        placed: dict[bool, list[Block]] = {False: [], True: []}
        placed[has_analyses] += self._means_left_out()
        for table in tables:
            blocks, is_plain = self._table_blocks(table, table.key in drawn), is_for_reference(table.settings, settings)
            if is_plain and all(map(self._is_told_elsewhere, table.settings.questions)):
                blocks = [replace(block, workbook_only=True) for block in blocks if isinstance(block, doc.Table)]
            placed[is_plain] += blocks
        placed[has_analyses and featured.isdisjoint(each(yeses, "question"))] += yes_figure
        is_plain = has_analyses and featured.isdisjoint(numeric)
        placed[is_plain] += self._numbers_tables(self._is_told_elsewhere if is_plain else lambda _: False)
        placed[has_analyses and bool(placed[True])] += self._every_share(shares)
        return placed

    def _is_told_elsewhere(self, name: str) -> bool:
        """Whether the results have a question as repeated or merged, or the flow has it as a check that all passed."""
        return name in self._reshaped or name in self._passed_checks

    @cached_property
    def _reshaped(self) -> set[str]:
        settings = self.variables.settings
        merged = (name for own in settings.derived.values() for name in own.first_of)
        return {*settings.measured(settings.repeated.values()), *map(self.variables.wave.present_name, merged)}

    @cached_property
    def _passed_checks(self) -> set[str]:
        named = (self.variables.wave.present_name(name) for name, *_ in self.variables.settings.named_in_rules())
        checks = {name: self.variables[name] for name in named if self.variables.can_count(name)}
        return {name for name, own in checks.items() if own.choices and set(own.sizes) - {0} == {own.answered.sum()}}

    def _means_left_out(self) -> list[Block]:
        tabulated = {name for table, _ in self.tables for name in table.questions}
        names = [name for name in self.variables.wave.unconfirmed if name in tabulated]
        line = "Means are left out for {names}, as it is not confirmed what their answers count as."
        return [prose(line, names=some_of(list(map(self.variables.quoted, names)), _MOST_NAMED))] if names else []

    def _table_blocks(self, table: AnswerTable, is_drawn: bool) -> list[Block]:
        note, variables, hidden = _base_note(table), self.variables, each(table.rows, "hidden")
        if table.is_battery or table.is_ranking:
            text = battery_sentence(table)
            columns = ranking_columns(table) if table.is_ranking else battery_columns(table)
            note += battery_note(table)
        elif table.is_alike:
            first = [leading(variables, rows)[0] for rows in table.shares]
            text = across_questions(variables, first, table.labels, table.key)
            columns = _wide(table, first) if len(table.shares[0]) <= _MOST_SIDE_BY_SIDE else _long(table)
        else:
            sentences = (
                commonest(variables, rows, "" if place else table.key) for place, rows in enumerate(table.shares)
            )
            text, columns = sum(sentences, Paragraph()), _long(table)
            note += (
                battery_note(table) if len(table.variates) == 1 and table.means[0] and not any(hidden) else Paragraph()
            )
        if any(variate.kind.has_ticks for variate in table.variates):
            note += prose("People could give several answers.")
        scores = {point: f"{score:g}" for point, score in table.points.items()} if table.is_battery else {}
        shown = self.table(
            table.key, table.caption, columns, note, hidden, number=table.settings.number, short_headers=scores
        )
        draw = battery_figure if table.has_middle else _bar_figure
        return [text, shown, *([draw(table, self.caption(table.caption))] if is_drawn else [])]

    def _yes_figure(self, rows: Sequence[Row]) -> list[Block]:
        if not 2 <= len(rows) <= _MOST_BARS:
            return []
        bars = _share_bars(
            [self.variables.texts[row["question"]] for row in rows], rows, "Question", "Share saying yes"
        )
        least, most = (PERCENT(end(each(rows, "share"))) for end in (min, max))
        alt = f"Bars of the share saying yes to each question, from {least} to {most}."
        note = prose("Base: those who answered each question. Lines are 95% Wilson intervals.")
        return [doc.Figure("yes_shares", self.caption("The share who said yes to each question"), alt, (bars,), note)]

    def _numbers_tables(self, is_minor: Callable[[str], bool]) -> list[Block]:
        """The minor questions have a table of their own, in the workbook."""
        names = list(self.numbers.get("question", []))
        is_number = np.array([self.variables[name].kind.is_number for name in names], bool)
        minor = np.array(list(map(is_minor, names)), bool)
        parts = {False: self.numbers.loc[is_number & ~minor], True: self.numbers.loc[is_number & minor]}
        return [self._numbers_table(rows, workbook_only) for workbook_only, rows in parts.items() if len(rows)]

    def _numbers_table(self, rows: pd.DataFrame, is_minor: bool) -> doc.Table:
        variables = self.variables
        shown, ends = precise_enough(rows["se"]), {"min": "Least", "median": "Median", "max": "Greatest"}
        columns = (
            texts(
                "Question", (variables.texts[name] + among(who) for name, who in rows[["question", "subgroup"]].values)
            ),
            numbers("Base", rows["base"], COUNT),
            numbers("Mean", rows["mean"], shown),
            interval(rows, shown),
            numbers("SD", rows["sd"], shown),
            *(numbers(header, rows[name], doc.GENERAL) for name, header in ends.items()),
        )
        note = prose("Base: those who answered.") + ends_note(variables, rows["question"])
        if any(variables[name].is_held_back for name in rows["question"]):
            note += prose(
                "A number that is held back shows no least, median or greatest value, as each is someone's own."
            )
        key, caption = (
            ("numeric_parts", "Numeric answers, by column") if is_minor else ("numeric_answers", "Numeric answers")
        )
        return self.table(key, caption, columns, note, rows["hidden"], workbook_only=is_minor)

    def _every_share(self, rows: Sequence[Row]) -> list[Block]:
        if not rows:
            return []
        named = [named_share(self.variables, row) for row in rows]
        columns = (
            texts("Question", (row["question"] + among(row["subgroup"]) for row in rows)),
            texts("Answer", each(rows, "answer")),
            numbers("No answer", each(rows, "skipped"), COUNT),
            numbers("Not shown", each(rows, "not_shown"), COUNT),
            *(Column(part.capitalize(), tuple(each(named, part))) for part in named[0]),
            *([numbers("Unweighted share", each(rows, "unweighted_share"), PERCENT)] if self.weighted else []),
        )
        note = prose("Base: those who answered. Low and high bound the 95% Wilson interval.")
        return [
            self.table("every_share", "Every answer's share", columns, note, each(rows, "hidden"), workbook_only=True)
        ]


def _drawn(tables: Sequence[AnswerTable], has_figure: bool) -> set[str]:
    """The tables with `figure = true`, and by default the first batteries, or else the first questions."""
    free = [t for t in tables if t.settings.figure is None and len(t.variates) <= _MOST_BARS and t.is_answered]
    free = [table for table in free if not any(each(table.rows, "hidden"))]
    unasked = [table for table in free if table.has_middle][:_UNASKED_FIGURES]
    if not (unasked or has_figure):
        asked = (t for t in free if len(t.variates) == 1 and t.variates[0].name not in t.variables.settings.randomised)
        unasked = [table for table in asked if 2 < len(table.rows) <= _MOST_BARS][:_UNASKED_BAR_CHARTS]
    return {table.key for table in (*unasked, *(t for t in tables if t.settings.figure and t.is_answered))}


def _wide(table: AnswerTable, first: Sequence[Row]) -> tuple[Column, ...]:
    """A row for each question and a column for each answer. A table with one of the paper's numbers shows counts."""
    part, shown = ("count", COUNT) if table.settings.number else ("share", PERCENT)
    choices = (numbers(rows[0]["answer"], each(rows, part), shown) for rows in zip(*table.shares, strict=True))
    share, interval = share_columns(first, f"Share “{first[0]['answer']}”")
    lead = (
        (share, interval)
        if table.settings.number
        else (Column(f"95% interval, “{first[0]['answer']}”", interval.cells),)
    )
    return texts("Question", table.labels), *choices, *base_columns(first), *lead


def _long(table: AnswerTable) -> tuple[Column, ...]:
    rows = table.rows
    return (
        *([texts("Question", once(table.row_labels))] if len(table.variates) > 1 else []),
        texts("Answer", each(rows, "answer")),
        numbers("Count", each(rows, "count"), COUNT),
        *base_columns(rows),
        *share_columns(rows),
    )


def _base_note(table: AnswerTable) -> Paragraph:
    """The base, and the skip logic behind it."""
    variables, wave = table.variables, table.variables.wave
    people, subgroup = len(variables.design), variables.subgroup
    note = prose(
        "Base: those who answered, of {respondents} {people} in wave {wave}{subgroup}.",
        respondents=COUNT(people, f"{table.key}_subgroup" if subgroup else ""),
        people=doc.plural(people, "respondent"),
        wave=wave.name,
        subgroup=among(subgroup),
    )
    questions = [wave.questions[v.name] for v in table.variates if v.name in wave.questions]
    if apart := [choice for question in questions for choice in question.apart]:
        note += prose("Set apart from it: {choices}.", choices=series(f"“{choice}”" for choice in dict.fromkeys(apart)))
    for row, *_ in table.shares:
        declared = variables.settings.declared.get(row["question"])
        conditions = [
            f"said {' or '.join(f'“{answer}”' for answer in wanted.one_of)} to {variables.quoted(variables.name(gate))}"
            for gate, wanted in (declared.shown_if if declared else {}).items()
            if wanted.one_of and gate not in wave.unavailable
        ]
        if conditions and not row["hidden"]:
            note += prose(
                "{which} was asked of the {shown} who {conditions}.",
                which=variables.quoted(row["question"]) if len(table.variates) > 1 else "The question",
                shown=COUNT(people - row["not_shown"], f"{row['question']}_shown"),
                conditions=" and ".join(conditions),
            )
    return note


def _share_bars(labels: Sequence[str], rows: Sequence[Row], category: str, name: str) -> doc.Bars:
    intervals = {name: (each(rows, "low"), each(rows, "high"))}
    return doc.Bars(labels, {name: each(rows, "share")}, category, name, doc.percent(0), intervals)


def _bar_figure(table: AnswerTable, caption: str) -> doc.Figure:
    answers = each(table.rows, "answer")
    labels = answers if len(table.variates) == 1 else list(map(": ".join, zip(table.row_labels, answers, strict=True)))
    note = prose("Base: those who answered. Lines are 95% Wilson intervals.")
    bars = _share_bars(labels, table.rows, "Answer", "Share")
    return doc.Figure(f"{table.key}_figure", caption, "Bars of the share who gave each answer.", (bars,), note)
