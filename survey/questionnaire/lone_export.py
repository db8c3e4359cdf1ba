"""Reading some questions of an export without a study. Only their own columns are read."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...data.errors import find_name, name_key
from ..platforms.columns import ExportColumn
from ..platforms.export import Export, ExportFile
from .classifying import own_decision
from .families import question_columns, relatives, with_families
from .screening import Screening


@dataclass(frozen=True, eq=False)
class LoneExport:
    """`names` are those of the questions that were asked for. Rows that are not `counted` were left out.

    A study would also leave out the `suspect` ones, which the platform takes for bots or repeats.
    """

    export: Export
    names: list[str]
    counted: np.ndarray
    suspect: np.ndarray


def read_questions(file: ExportFile, asked: Sequence[str], all_rows: bool = False, whole: bool = False) -> LoneExport:
    """Read these questions, by column or wording, or else the `whole` export.

    Previews, tests, spam and responses that are unfinished or ended early count only with `all_rows`.
    """
    names, screens = [_find(file, question) for question in asked], [] if all_rows else file.screening_columns
    columns = [*(column for name in names for column in relatives(file.columns, name)), *screens]
    export = with_families(file.read(None if whole else columns), names)
    known = {**question_columns(export), **export.columns}
    decisions = {name: decision for name in screens if (decision := own_decision(export, export.columns[name]))}
    screening = Screening(export, decisions)
    left_out = screening.not_real() | screening.unfinished() | screening.ended_early()
    names = [find_name("question", name, known, export.source) for name in names]
    return LoneExport(export, names, ~left_out, screening.bots() | screening.repeats())


def _wordings(column: ExportColumn) -> set[str]:
    """A row of a matrix goes by its own words too."""
    text = (column.text or column.name).removesuffix(" - Selected Choice")
    return {column.text, text, text.rpartition(" - ")[2]} - {""}


def _find(file: ExportFile, question: str) -> str:
    columns = file.columns.values()
    families = filter(None, (column.part_of or column.stem for column in columns))
    names, key = dict.fromkeys([*file.columns, *families]), name_key(question)
    if question in names:
        return question
    worded = [c.name for c in columns if key in map(name_key, _wordings(c))]
    if len(worded) == 1 and key not in map(name_key, names):
        return worded[0]
    return find_name("question", question, names, file.source)
