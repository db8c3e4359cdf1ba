"""A workbook as it comes back from a coder: sorted, filtered, annotated, or saved by another program."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import pandas as pd
from xlsxwriter.utility import xl_col_to_name

from ...data.errors import InputError, name_key, unknown
from ...data.files import StrPath
from ...data.files.workbooks import CELL_CHARACTERS
from ...data.tables import open_tables
from ..codebook import code_key
from .coded import CodedWave
from .marks import each_distinct, mark_values
from .workbook_writer import ABOUT_SHEET, FORMAT, OWN_COLUMNS, QUESTION, RESPONDENT, REST, TEXT

Problem = tuple[int, int, str]
"""A cell's row and column number, and what is wrong with it."""

_PROBLEMS_SHOWN = 20


@dataclass(frozen=True, eq=False)
class FilledWorkbook:
    """`cells` lie under `headers`, indexed by row and column number. `about` holds the About sheet's entries."""

    source: str
    header_row: int
    headers: Mapping[int, str]
    cells: pd.DataFrame
    about: Mapping[str, str]

    def column(self, header: str) -> int | None:
        return next((number for number, name in self.headers.items() if code_key(name) == code_key(header)), None)

    def under(self, header: str) -> pd.Series:
        return self.cells[self.column(header)]

    @property
    def questions(self) -> list[str]:
        return self.under(QUESTION).unique().tolist()

    def refuse(self, problems: list[Problem]) -> None:
        if not problems:
            return
        shown = sorted(problems)[:_PROBLEMS_SHOWN]
        lines = [f"  cell {xl_col_to_name(column - 1)}{row}: {problem}" for row, column, problem in shown]
        lines += [f"  and {len(problems) - len(shown):,} more."] if len(problems) > len(shown) else []
        raise InputError("\n".join([f"{self.source}: nothing was merged. Put this right and merge it again:", *lines]))


def read_workbook(path: StrPath) -> FilledWorkbook:
    sheets, about = open_tables(path), {}
    for sheet in sheets:
        if name_key(sheet.sheet) == name_key(ABOUT_SHEET):
            entries = ([*filter(None, row), ""] for row in sheet.top.values())
            about = {name_key(name): value for name, value, *_ in entries}
    if about.get("format", "").isdecimal() and int(about["format"]) > FORMAT:
        raise InputError(
            f"{path}: has format {about['format']}, and this release reads {FORMAT}. Upgrade user-altruism."
        )
    wanted = set(map(code_key, (RESPONDENT, QUESTION, TEXT)))
    headed = ((sheet, row, names) for sheet in sheets for row, names in sheet.possible_headers())
    found = [(sheet, row) for sheet, row, names in headed if wanted <= set(map(code_key, names))]
    if not found:
        raise InputError(
            f"{path}: no sheet has the headings {RESPONDENT!r}, {QUESTION!r} and {TEXT!r}. "
            "Merge a workbook that `altruism survey sheet` wrote, with its headings as they were."
        )
    if len(found) > 1:
        places = " and in ".join(f"row {row} of {sheet.sheet or 'the file'!r}" for sheet, row in found[:2])
        raise InputError(f"{path}: has the answers' headings in {places}. Delete the copy that is not to be merged.")
    sheet, row = found[0]
    headers = dict(enumerate(sheet.top[row], 1))
    cells = (
        sheet.read({str(number): number - 1 for number in headers}, row).frame().set_axis(list(headers), axis="columns")
    )
    return FilledWorkbook(str(path), row, headers, cells, about)


def workbook_marks(workbook: FilledWorkbook, coded: CodedWave) -> tuple[pd.DataFrame, list[str], list[Problem]]:
    """The marks with the `row` and `column` of each, the headings of the columns of notes, and the problems."""
    codes, notes, problems = _columns(workbook, coded)
    rest = workbook.column(REST)
    typed = workbook.cells[[*codes, *([rest] if rest else [])]]
    typed = typed[(typed != "").any(axis="columns")]
    answers, wrong = _answers(workbook, coded, typed.index)
    problems += wrong
    values = {column: mark_values(typed[column]) for column in typed.columns.to_numpy().tolist()}
    for column, marks in values.items():
        bad = typed[column][marks.isna() & (typed[column] != "")]
        problems += [(row, column, f"{cell[:40]!r} is neither 0 nor 1.") for row, cell in _items(bad)]
    found = [answers[:0].assign(code="", value=0.0, column=0)]
    for column, name in codes.items():
        code = coded.codebook.find(name).name
        applies = answers["question"].isin([question for question in coded.scheme if code in coded.scheme[question]])
        marks = values[column].loc[answers.index]
        problems += [
            (row, column, f"{name!r} is not a code of this row's question.")
            for row in marks.index[~applies & (marks == 1)]
        ]
        if rest:
            marks = marks.mask(marks.isna() & (values[rest].loc[answers.index] == 1), 0)
        found.append(answers.assign(code=name, value=marks, column=column)[applies & marks.notna()])
    return pd.concat(found).rename_axis("row").reset_index(), notes, problems


def _columns(workbook: FilledWorkbook, coded: CodedWave) -> tuple[dict[int, str], list[str], list[Problem]]:
    """Tell codes from notes. A column that is neither ours nor a code holds notes, unless it holds marks."""
    codes, notes, problems, seen = {}, [], [], set()
    for column, header in workbook.headers.items():
        key, filled = code_key(header), workbook.cells[column][workbook.cells[column] != ""]
        if key in seen:
            problems.append((workbook.header_row, column, f"{header!r} heads two columns. Keep one of them."))
        elif key in OWN_COLUMNS or coded.codebook.get(header):
            seen.add(key)
            codes |= {} if key in OWN_COLUMNS else {column: header}
        elif not re.search("note|comment|memo|remark", key) and mark_values(filled).notna().mean() > 0.5:
            advice = "For a new code, run `altruism survey code add`; for notes, put 'Notes' in the heading."
            problems.append((workbook.header_row, column, f"{unknown('code', header, coded.codebook.names)} {advice}"))
        elif len(filled):
            notes.append(header or f"column {xl_col_to_name(column - 1)}")
    return codes, notes, problems


def _answers(workbook: FilledWorkbook, coded: CodedWave, rows: pd.Index) -> tuple[pd.DataFrame, list[Problem]]:
    """The `response` and `question` of these rows, where the ids are known and the text is still the study's."""
    respondents = {name.casefold(): name for name in coded.wave.response_ids.index}
    question = each_distinct(workbook.under(QUESTION).loc[rows], coded.wave.present_name)
    question = question.where(question.isin(list(coded.scheme)))
    respondent = each_distinct(workbook.under(RESPONDENT).loc[rows], lambda name: respondents.get(name.casefold()))
    known = question.notna() & respondent.notna()
    # An excluded respondent's text is no longer at hand to compare, and her marks are not counted.
    analysed = rows[known & respondent.isin(coded.wave.answers.index)]
    keys = pd.MultiIndex.from_arrays([respondent[analysed], question[analysed]])
    theirs, ours = workbook.under(TEXT)[analysed].tolist(), coded.answers["text"].reindex(keys).fillna("").tolist()
    changed = [row for row, a, b in zip(analysed, theirs, ours, strict=True) if not _same_text(a, b)]
    faults = {
        RESPONDENT: (
            rows[respondent.isna()],
            f"is no respondent of wave {coded.wave.name!r}. Restore the id, or delete the row.",
        ),
        QUESTION: (rows[question.isna()], "is not a question that is coded."),
        TEXT: (changed, "is not this respondent's answer. Undo the edit, or a sort of only some columns."),
    }
    problems = [
        (row, workbook.column(header) or 0, f"{cell[:40]!r} {fault}")
        for header, (wrong, fault) in faults.items()
        for row, cell in _items(workbook.under(header).loc[wrong])
    ]
    answers = pd.DataFrame({"response": coded.response_of(respondent[known]), "question": question[known]}, dtype="str")
    return answers, problems


def _same_text(theirs: str, original: str) -> bool:
    return theirs == original or _essence(theirs) == _essence(original[:CELL_CHARACTERS])


def _essence(text: str) -> str:
    """What survives any spreadsheet: not spacing, control characters, or the escapes that stand for them."""
    unescaped = re.sub(r"_x[0-9A-Fa-f]{4}_", "", text.replace("_x005F_", "_").replace("x005F_", ""))
    return "".join(c for c in unicodedata.normalize("NFC", unescaped) if c.isprintable() and not c.isspace())


def _items(cells: pd.Series) -> Iterator[tuple[int, str]]:
    return zip(cells.index.tolist(), cells.tolist(), strict=True)
