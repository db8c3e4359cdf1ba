"""Columns that belong together: the tick boxes of one question, the rows of a matrix, and a display order."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np

from ...data.errors import name_key
from ..kinds import Kind
from ..platforms.columns import ExportColumn, one_line, shared_heading
from ..platforms.export import Export
from .decision import BY_VALUES
from .numbers import BLANK_WORDS, is_number, whole_number

_LEAST_RANKINGS = 5


def relatives(columns: Mapping[str, ExportColumn], name: str) -> list[str]:
    """The columns that may have to be read to know what this column or question is."""
    own = [columns[name]] if name in columns else []
    marks = {name, *(mark for column in own for mark in (column.part_of, column.stem, column.grid))} - {""}
    return [c.name for c in columns.values() if not marks.isdisjoint((c.name, c.part_of, c.stem, c.grid))]


def with_families(export: Export, named: Collection[str] = ()) -> Export:
    """The export with each column's `part_of` and `matrix` filled in. `named` are questions that the user speaks of."""
    columns, asked_for = dict(export.columns), set(map(name_key, named))
    picked = [column for column in columns.values() if column.kind is not Kind.TEXT]
    for stem, family in _groups((column.part_of or column.stem, column) for column in picked):
        if family[0].part_of or family[0].shows_order or _are_boxes(export, family, name_key(stem) in asked_for):
            # SurveyMonkey has no box for "Other": typing beside it is the tick.
            typed = [c for c in columns.values() if c.kind is Kind.TEXT and c.name.startswith(f"{stem} - ")]
            choices = [*_choices(export, stem, family), *(c.name.removeprefix(f"{stem} - ") for c in typed)]
            for column, choice in zip([*family, *typed], choices, strict=True):
                columns[column.name] = replace(column, part_of=stem, choice=choice)
    loose = [columns[column.name] for column in picked if not columns[column.name].part_of]
    for _, rows in _groups((column.grid or column.stem, column) for column in loose):
        if len(rows) > 1:
            ranked = not any(row.kind or row.labels for row in rows) and _are_ranks(export, rows)
            said = {"kind": Kind.RANK, "stated_by": BY_VALUES} if ranked else {}
            matrix = rows[0].stem or rows[0].grid
            columns |= {row.name: replace(row, matrix=matrix, **said) for row in rows}
    return replace(export, columns=columns)


def question_columns(export: Export) -> dict[str, list[ExportColumn]]:
    """Each question's columns, in the export's order. Text typed beside a tick box is a question of its own too."""
    questions: dict[str, list[ExportColumn]] = {}
    for column in export.columns.values():
        if column.part_of:
            is_taken = column.part_of in export.columns
            questions.setdefault(f"{column.part_of} (boxes)" if is_taken else column.part_of, []).append(column)
        if not column.part_of or column.kind is Kind.TEXT:
            questions[column.name] = [replace(column, part_of="", choice="")]
    return questions


def ticks_in(cells: Iterable[str], choice: str = "") -> set[str]:
    """The cells of a box that are ticks. A box has 1 or its choice for a tick, so zero or less is always no tick."""
    filled = {cell for cell in cells if cell and (cell == choice or _may_be_tick(cell))}
    return {cell for cell in filled if whole_number(cell) == 1} or filled


def _may_be_tick(cell: str) -> bool:
    return (whole_number(cell) or 0) > 0 if is_number(cell) else cell not in BLANK_WORDS


def _groups(pairs: Iterable[tuple[str, ExportColumn]]) -> Iterable[tuple[str, list[ExportColumn]]]:
    groups = defaultdict(list)
    for key, column in pairs:
        if key:
            groups[key].append(column)
    return groups.items()


def _are_boxes(export: Export, family: list[ExportColumn], named: bool) -> bool:
    """Where no header says so, boxes are known by holding nothing but a 1 or their own choice."""
    if len(family) < 2 or any(c.kind or len(c.labels) > 1 or not c.may_be_box for c in family):
        return False
    tallies = [export.tally(column.name) for column in family]
    if any(is_number(cell) and whole_number(cell) is None for tally in tallies for cell in tally):
        return False
    # Zeros are answers, unless a label for the tick alone, or the user, says that these are boxes.
    has_zeros = any(whole_number(cell) == 0 for tally in tallies for cell in tally)
    if has_zeros and not named and not all(column.labels for column in family):
        return False
    for column, tally in zip(family, tallies, strict=True):
        filled = {one_line(cell) for cell in tally if ticks_in([cell])}
        if len(filled) > 1 or not all(whole_number(cell) == 1 or _is_own_choice(column, cell) for cell in filled):
            return False
    return any(map(ticks_in, tallies)) or all(column.labels for column in family)


def _is_own_choice(column: ExportColumn, cell: str) -> bool:
    return any(heading.rstrip("]").endswith(cell) for heading in (column.name, column.text)) or (
        not is_number(cell) and cell in column.text
    )


def _choices(export: Export, stem: str, family: list[ExportColumn]) -> list[str]:
    """Each column's choice: the definition's, its value label, the text of its ticks, or the end of its heading."""
    if family[0].shows_order:
        return [column.name.removeprefix(stem).strip("_") for column in family]
    shared = len(shared_heading([column.text for column in family]))
    choices = []
    for column in family:
        own = column.text[shared:].strip(" -[]") or column.name.removeprefix(stem).strip(" _-[]")
        worded = sorted(one_line(cell) for cell in export.tally(column.name) if not is_number(cell))
        # A word that the heading lacks may have been typed, and only the heading is known to be safe to show.
        headed = [tick for tick in worded if tick in f"{column.name} {column.text}"]
        choices.append(next(filter(None, [column.choice, *(label for _, label in column.labels), *headed, own]), ""))
    return choices if len(set(choices) - {""}) == len(choices) else [column.name for column in family]


def _are_ranks(export: Export, rows: list[ExportColumn]) -> bool:
    """Whether nearly everyone gave the numbers 1, 2, 3 and so on once each."""
    if len(rows) < 3 or any(len(export.tally(row.name)) > len(rows) + 1 for row in rows):
        return False
    distinct = (export.cells.distinct(row.name) for row in rows)
    ranks = np.array([np.array([max(whole_number(v) or 0, 0) for v in values])[at[:2000]] for values, at in distinct]).T
    full = np.sort(ranks[(ranks > 0).all(axis=1)], axis=1)
    return len(full) >= _LEAST_RANKINGS and (full == np.arange(1, len(rows) + 1)).all(axis=1).mean() >= 0.9
