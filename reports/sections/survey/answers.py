"""The study's tables of answers."""

import textwrap
from collections.abc import Sequence

from ....data.document import (
    COUNT,
    PERCENT,
    Bars,
    Block,
    Column,
    Figure,
    Paragraph,
    Table,
    numbers,
    percent,
    plural,
    prose,
    series,
    texts,
)
from ....survey.estimates.analysis import Survey
from ....survey.estimates.shares import Row
from .answer_tables import AnswerTable, answer_tables, base_columns
from .batteries import battery_columns, battery_figure, battery_note, battery_sentence, ranking_columns
from .columns import among, each, leading, once, quoted, share_columns, text_of
from .quantities import number_blocks
from .sentences import across_questions, commonest, headline, named_share

_MOST_SIDE_BY_SIDE = 6
_MOST_BARS = 30
_MOST_NAMED, _LONG_WORDING = 6, 90
_UNASKED_FIGURES = 4
_UNASKED_BAR_CHARTS = 2


def answer_blocks(survey: Survey) -> list[Block]:
    shares = survey.shares.to_dict("records")
    tables, yes_figure = answer_tables(survey, shares), _yes_figure(survey, shares)
    drawn, blocks = _drawn(tables, has_figure=bool(yes_figure)), _means_left_out(survey)
    for table in tables:
        blocks += _table_blocks(survey, table)
        if table.key in drawn:
            blocks.append(battery_figure(table) if table.has_middle else _bar_figure(table))
    blocks += [headline(survey, survey.headline)] if survey.headline is not None else []
    return [*blocks, *yes_figure, *number_blocks(survey), *_every_share(survey, shares)]


def _means_left_out(survey: Survey) -> list[Block]:
    tabulated = {name for table in survey.tables for name in table.questions}
    if not (names := [name for name in survey.wave.unconfirmed if name in tabulated]):
        return []
    named = [textwrap.shorten(text_of(survey, name), _LONG_WORDING, placeholder=" ...") for name in names[:_MOST_NAMED]]
    more = [f"{len(names) - len(named):,} more"] if len(names) > len(named) else []
    line = "Means are left out for {names}, as it is not confirmed what their answers count as."
    return [prose(line, names=series([*(f"“{name}”" for name in named), *more]))]


def _drawn(tables: Sequence[AnswerTable], has_figure: bool) -> set[str]:
    """The tables with `figure = true`, and by default the first batteries, or else the first questions."""
    free = [t for t in tables if t.settings.figure is None and len(t.variates) <= _MOST_BARS and t.is_answered]
    unasked = [table for table in free if table.has_middle][:_UNASKED_FIGURES]
    if not (unasked or has_figure):
        asked = (t for t in free if len(t.variates) == 1 and t.variates[0].name not in t.variables.settings.randomised)
        unasked = [table for table in asked if 2 < len(table.rows) <= _MOST_BARS][:_UNASKED_BAR_CHARTS]
    return {table.key for table in (*unasked, *(t for t in tables if t.settings.figure and t.is_answered))}


def _table_blocks(survey: Survey, table: AnswerTable) -> list[Block]:
    note = _base_note(survey, table)
    if table.is_battery or table.is_ranking:
        text = battery_sentence(table)
        columns = ranking_columns(table) if table.is_ranking else battery_columns(table)
        note += battery_note(table)
    elif table.is_alike:
        first = [leading(survey, rows)[0] for rows in table.shares]
        text = across_questions(survey, first, table.labels, table.key)
        columns = _wide(table, first) if len(table.shares[0]) <= _MOST_SIDE_BY_SIDE else _long(table)
    else:
        sentences = (commonest(survey, rows, "" if place else table.key) for place, rows in enumerate(table.shares))
        text, columns = sum(sentences, Paragraph()), _long(table)
        note += battery_note(table) if len(table.variates) == 1 and table.means[0] else Paragraph()
    if any(variate.kind.has_ticks for variate in table.variates):
        note += prose("People could give several answers.")
    return [text, Table(table.key, table.caption, columns, note, table.settings.number)]


def _wide(table: AnswerTable, first: Sequence[Row]) -> tuple[Column, ...]:
    """A table that answers one of the paper's has counts, as the paper's has."""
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


def _base_note(survey: Survey, table: AnswerTable) -> Paragraph:
    """The base, and the skip logic behind it."""
    people, subgroup = len(table.variables.design), table.variables.subgroup
    note = prose(
        "Base: those who answered, of {respondents} {people} in wave {wave}{subgroup}.",
        respondents=COUNT(people, f"{table.key}_subgroup" if subgroup else ""),
        people=plural(people, "respondent"),
        wave=survey.wave.name,
        subgroup=among(subgroup),
    )
    questions = [survey.wave.questions[v.name] for v in table.variates if v.name in survey.wave.questions]
    if apart := [choice for question in questions for choice in question.apart]:
        note += prose("Set apart from it: {choices}.", choices=series(f"“{choice}”" for choice in dict.fromkeys(apart)))
    for row, *_ in table.shares:
        declared = survey.settings.declared.get(row["question"])
        conditions = [
            f"said {' or '.join(f'“{answer}”' for answer in wanted.one_of)} to “{survey.wave.question(gate).text}”"
            for gate, wanted in (declared.shown_if if declared else {}).items()
            if wanted.one_of and gate not in survey.wave.unavailable
        ]
        if conditions:
            note += prose(
                "{which} was asked of the {shown} who {conditions}.",
                which=quoted(survey, row["question"]) if len(table.variates) > 1 else "The question",
                shown=COUNT(people - row["not_shown"], f"{row['question']}_shown"),
                conditions=" and ".join(conditions),
            )
    return note


def _share_bars(labels: Sequence[str], rows: Sequence[Row], category: str, name: str) -> Bars:
    intervals = {name: (each(rows, "low"), each(rows, "high"))}
    return Bars(labels, {name: each(rows, "share")}, category, name, percent(0), intervals)


def _bar_figure(table: AnswerTable) -> Figure:
    answers = each(table.rows, "answer")
    labels = answers if len(table.variates) == 1 else list(map(": ".join, zip(table.row_labels, answers, strict=True)))
    note = prose("Base: those who answered. Lines are 95% Wilson intervals.")
    bars = _share_bars(labels, table.rows, "Answer", "Share")
    return Figure(f"{table.key}_figure", table.caption, "Bars of the share who gave each answer.", (bars,), note)


def _yes_figure(survey: Survey, shares: Sequence[Row]) -> list[Block]:
    rows = [row for row in shares if row["answer"].casefold() == "yes" and row["base"] and not row["subgroup"]]
    if not 2 <= len(rows) <= _MOST_BARS:
        return []
    bars = _share_bars([text_of(survey, row["question"]) for row in rows], rows, "Question", "Share saying yes")
    least, most = (PERCENT(end(each(rows, "share"))) for end in (min, max))
    alt = f"Bars of the share saying yes to each question, from {least} to {most}."
    note = prose("Base: those who answered each question. Lines are 95% Wilson intervals.")
    return [Figure("yes_shares", "The share who said yes to each question", alt, (bars,), note)]


def _every_share(survey: Survey, rows: Sequence[Row]) -> list[Block]:
    if not rows:
        return []
    named = list(map(named_share, rows))
    columns = (
        texts("Question", (row["question"] + among(row["subgroup"]) for row in rows)),
        texts("Answer", each(rows, "answer")),
        numbers("No answer", each(rows, "skipped"), COUNT),
        numbers("Not shown", each(rows, "not_shown"), COUNT),
        *(Column(part.capitalize(), tuple(each(named, part))) for part in named[0]),
        *([numbers("Unweighted share", each(rows, "unweighted_share"), PERCENT)] if survey.is_weighted else []),
    )
    note = prose("Base: those who answered. Low and high bound the 95% Wilson interval.")
    return [Table("every_share", "Every answer's share", columns, note, workbook_only=True)]
