"""Telling an export's header rows from its responses, and reading what they say."""

import re
from dataclasses import dataclass, replace

from ...data.errors import InputError, name_key
from ...data.tables import ColumnLabels, TableFile, distinct_names
from .columns import ExportColumn, one_line

_NEVER_WORDS = {"startdate", "enddate", "recordeddate", "progress", "durationinseconds"}
"""Qualtrics columns whose every response holds a digit, so that words there mark the row of question texts."""


@dataclass(frozen=True)
class ExportHeader:
    """The columns, the number of the header's `last_row`, and the zone of the export's times, if it names one."""

    columns: list[ExportColumn]
    last_row: int
    time_zone: str = ""


def read_header(file: TableFile) -> ExportHeader:
    first = _first_row(file)
    numbers = [number for number in file.top if number >= first][:3]
    names, *below = ([one_line(cell) for cell in file.top[number]] for number in numbers)
    if file.labels:
        columns, depth = [_labelled_column(name, j, file.labels[j]) for j, name in enumerate(_named(names))], 1
    elif below and _is_survey_monkey(names, below[0]):
        columns, depth = _survey_monkey_columns(names, below[0]), 2
    else:
        columns, depth = _qualtrics_columns(names, below)
    responses = {number: row for number, row in file.top.items() if number > numbers[depth - 1]}
    headed = [column for column in columns if names[column.position] or column.text]
    edge = max((column.position for column in headed), default=-1)
    for number, row in responses.items():
        if any(row[edge + 1 :]):
            raise InputError(f"{file.source}, row {number}: has more cells than the header. Name the column.")
    zones = (_field(cell, "timeZone") for row in below[: depth - 1] for cell in row)
    return ExportHeader([c for c in columns if c.position <= edge], numbers[depth - 1], next(filter(None, zones), ""))


def _first_row(file: TableFile) -> int:
    """SurveyMonkey's first row can stop short of the table's edge, like a title."""
    opened = (number for number, row in file.top.items() if name_key(next(filter(None, row), "")) == "respondentid")
    return min([file.header_row, *opened])


def _named(names: list[str]) -> list[str]:
    return distinct_names([name or f"column {position}" for position, name in enumerate(names, 1)])


def _labelled_column(name: str, position: int, about: ColumnLabels) -> ExportColumn:
    labels = tuple((value, one_line(label)) for value, label in about.values.items())
    column = ExportColumn(name, position, one_line(about.text), labels=labels, missing=about.missing)
    if name.upper().endswith("_TEXT"):
        return replace(column, kind="text", stated_by="its name")
    kind = "ordinal" if about.measure == "ordinal" and len(labels) > 2 else None
    return replace(column, kind=kind, stated_by="its value labels" if labels else "")


def _is_survey_monkey(names: list[str], parts: list[str]) -> bool:
    first = next((position for position, name in enumerate(names) if name), 0)
    return name_key(names[first]) == "respondentid" and not parts[first]


def _survey_monkey_columns(questions: list[str], parts: list[str]) -> list[ExportColumn]:
    """A question stands over the first of its columns only, and the row below names each column's part."""
    names, question = [], ""
    for above, part in zip(questions, parts, strict=True):
        question = above or question
        whole = name_key(part) in ("", "response", "openendedresponse")
        names.append((question if above or part else "") if whole else f"{question} - {part}")
    columns = []
    for position, (name, part) in enumerate(zip(_named(names), parts, strict=True)):
        column = ExportColumn(name, position, name if names[position] else "")
        typed = re.search("open-ended|please specify", part, re.IGNORECASE)
        columns.append(replace(column, kind="text", stated_by="its header") if typed else column)
    return columns


def _qualtrics_columns(names: list[str], below: list[list[str]]) -> tuple[list[ExportColumn], int]:
    """The columns of a header of one, two or three rows, and how many rows it has."""
    blank = [""] * len(names)
    ids_at = next((i for i, row in enumerate(below) if any(_field(cell, "ImportId") for cell in row)), None)
    has_texts = ids_at == 1 or (ids_at is None and bool(below) and _is_text_row(names, below[0]))
    texts, ids = below[0] if has_texts else blank, blank if ids_at is None else below[ids_at]
    if has_texts and "v1" in map(name_key, names):
        names = [
            text if re.fullmatch(r"[Vv]([1-9]|10)", name) else name for name, text in zip(names, texts, strict=True)
        ]
    columns = [
        _qualtrics_column(name, position, texts[position], ids[position])
        for position, name in enumerate(_named(names))
        # A column of labels that Qualtrics adds beside a numeric one would count every answer twice.
        if _field(ids[position], "isLabelsColumn").lower() != "true"
    ]
    return columns, 1 + has_texts + (ids_at is not None)


def _is_text_row(names: list[str], row: list[str]) -> bool:
    cells = {name_key(name): cell for name, cell in zip(names, row, strict=True)}
    if name_key(cells.get("v1") or cells.get("responseid", "")) == "responseid":
        return True
    telling = [cells[key] for key in _NEVER_WORDS & cells.keys()]
    return len(telling) > 1 and all(cell and not re.search(r"\d", cell) for cell in telling)


def _field(cell: str, key: str) -> str:
    """A value from the third header row, which is JSON in current exports and single-quoted in older ones."""
    found = re.search(rf"""[{{,]\s*["']{key}["']\s*:\s*["']?([^"',}}]*)""", cell, re.IGNORECASE)
    return found[1] if found else ""


def _qualtrics_column(name: str, position: int, text: str, ids: str) -> ExportColumn:
    column = ExportColumn(name, position, text, _field(ids, "ImportId"), _field(ids, "choiceId"))
    if column.import_id.endswith("TEXT") or name.upper().endswith("_TEXT"):
        return replace(column, kind="text", stated_by="its ImportId" if column.import_id else "its name")
    if not column.choice_id:
        return column
    question = name.removesuffix(f"_{column.choice_id}")
    if question == name:  # the author renamed the box, so only the ImportId ties it to the others
        question = name.rpartition("_")[0] or column.import_id
    return replace(column, part_of=question, stated_by="its ImportId")
