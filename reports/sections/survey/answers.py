"""The study's tables of answers."""

import pandas as pd

from ....survey.estimates.analysis import Survey
from ....survey.readers.columns import shared_heading
from ....survey.settings.estimates import TableSettings
from ...document import (
    COUNT,
    GENERAL,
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
from .columns import leading, quoted, share_columns, wording
from .sentences import across_questions, commonest, headline, named_share

_MOST_SIDE_BY_SIDE = 6
_MOST_BARS = 30


def answer_blocks(survey: Survey) -> list[Block]:
    blocks: list[Block] = []
    shares = survey.shares.set_index("question", drop=False)
    for position, table in enumerate(survey.tables, 1):
        rows = shares.loc[[name for name in dict.fromkeys(table.questions) if name in shares.index]].reset_index(
            drop=True
        )
        blocks += _table_blocks(survey, table, rows, f"answers_{position}") if len(rows) else []
    blocks += [headline(survey, survey.headline)] if survey.headline is not None else []
    return [*blocks, *_yes_figure(survey), *_numbers_table(survey), *_every_share(survey)]


def _table_blocks(survey: Survey, table: TableSettings, rows: pd.DataFrame, key: str) -> list[Block]:
    questions = [survey.wave.questions[name] for name in rows["question"].unique()]
    heading = questions[0].text if len(questions) == 1 else shared_heading([question.text for question in questions])
    # The rows of a matrix go without the heading that they share, which the caption gives.
    labels = [
        label if table.title else label.removeprefix(heading).strip(" -") for label in wording(survey, rows["question"])
    ]
    alike = len({question.choices for question in questions}) == 1 < len(questions)
    if alike:
        first = leading(survey, rows).drop_duplicates("question")
        names = [labels[row] for row in rows.drop_duplicates("question").index]
        text = across_questions(first, names, key)
        columns = _wide(rows, first, names) if len(questions[0].choices) <= _MOST_SIDE_BY_SIDE else _long(rows, labels)
    else:
        text = Paragraph()
        for place, (_, answers) in enumerate(rows.groupby("question", sort=False)):
            text += commonest(survey, answers, "" if place else key)
        columns = _long(rows, labels if len(questions) > 1 else [])
    note = _base_note(survey, rows.drop_duplicates("question"))
    if any(question.kind == "multiple" for question in questions):
        note += prose("People could give several answers.")
    caption = table.title or heading or f"“{questions[0].text}” and other questions"
    return [text, Table(key, caption, columns, note, table.number)]


def _base_columns(rows: pd.DataFrame) -> list[Column]:
    """The base, and beside it those who are not in it, if any."""
    apart = {"apart": "Set apart", "skipped": "No answer", "not_shown": "Not shown"}
    others = [numbers(header, rows[name], COUNT) for name, header in apart.items() if rows[name].any()]
    return [numbers("Base", rows["base"], COUNT), *others]


def _wide(rows: pd.DataFrame, first: pd.DataFrame, labels: list[str]) -> tuple[Column, ...]:
    return (
        texts("Question", labels),
        *(numbers(str(choice), given["count"], COUNT) for choice, given in rows.groupby("answer", sort=False)),
        *_base_columns(first),
        *share_columns(first, f"Share “{first['answer'].iloc[0]}”"),
    )


def _long(rows: pd.DataFrame, labels: list[str]) -> tuple[Column, ...]:
    return (
        *([texts("Question", labels)] if labels else []),
        texts("Answer", rows["answer"]),
        numbers("Count", rows["count"], COUNT),
        *_base_columns(rows),
        *share_columns(rows),
    )


def _base_note(survey: Survey, questions: pd.DataFrame) -> Paragraph:
    """The base, and the skip logic behind it."""
    people = len(survey.wave.answers)
    note = prose(
        "Base: those who answered, of {respondents} {people} in wave {wave}.",
        respondents=COUNT(people),
        people=plural(people, "respondent"),
        wave=survey.wave.name,
    )
    if apart := [choice for name in questions["question"] for choice in survey.wave.questions[name].apart]:
        note += prose("Set apart from it: {choices}.", choices=series(f"“{choice}”" for choice in dict.fromkeys(apart)))
    for name, hidden in questions[["question", "not_shown"]].to_numpy():
        declared = survey.settings.question.get(name)
        conditions = [
            f"said {' or '.join(f'“{answer}”' for answer in wanted.one_of)} to “{survey.wave.question(gate).text}”"
            for gate, wanted in (declared.shown_if if declared else {}).items()
            if wanted.one_of and gate not in survey.wave.unavailable
        ]
        if conditions:
            note += prose(
                "{which} was asked of the {shown} who {conditions}.",
                which=quoted(survey, name) if len(questions) > 1 else "The question",
                shown=COUNT(people - hidden, f"{name}_shown"),
                conditions=" and ".join(conditions),
            )
    return note


def _yes_figure(survey: Survey) -> list[Block]:
    rows = leading(survey, survey.shares).dropna(subset="share")
    rows = rows[rows["answer"].str.casefold() == "yes"]
    if not 2 <= len(rows) <= _MOST_BARS:
        return []
    name, (shares, lows, highs) = "Share saying yes", (rows[column].tolist() for column in ("share", "low", "high"))
    bars = Bars(wording(survey, rows["question"]), {name: shares}, "Question", name, percent(0), {name: (lows, highs)})
    alt = f"Bars of the share saying yes to each question, from {PERCENT(min(shares))} to {PERCENT(max(shares))}."
    note = prose("Base: those who answered each question. Lines are 95% Wilson intervals.")
    return [Figure("yes_shares", "The share who said yes to each question", alt, (bars,), note)]


def _numbers_table(survey: Survey) -> list[Block]:
    if (rows := survey.numbers).empty:
        return []
    headers = {"mean": "Mean", "sd": "SD", "min": "Least", "median": "Median", "max": "Greatest"}
    columns = (
        texts("Question", wording(survey, rows["question"])),
        numbers("Base", rows["base"], COUNT),
        *(numbers(header, rows[name], GENERAL) for name, header in headers.items()),
    )
    return [Table("numeric_answers", "Numeric answers", columns, prose("Base: those who answered."))]


def _every_share(survey: Survey) -> list[Block]:
    if (rows := survey.shares).empty:
        return []
    named = [named_share(row) for row in rows.to_dict("records")]
    columns = (
        texts("Question", rows["question"]),
        texts("Answer", rows["answer"]),
        numbers("No answer", rows["skipped"], COUNT),
        numbers("Not shown", rows["not_shown"], COUNT),
        *(Column(part.capitalize(), tuple(share[part] for share in named)) for part in named[0]),
        *(share_columns(rows, "Weighted share", "weighted_") if survey.raking else ()),
    )
    return [
        Table(
            "every_share",
            "Every answer's share",
            columns,
            prose("Base: those who answered. Low and high bound the 95% Wilson interval."),
            workbook_only=True,
        )
    ]
