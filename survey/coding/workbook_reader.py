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
from ..codebook import Codebook, code_key
from ..intake.redaction import REMOVED
from .coded import CodedWave
from .marks import each_distinct, mark_values
from .originals import original_texts
from .workbook_writer import ABOUT_SHEET, DISPUTE, FORMAT, MERGED, OWN_COLUMNS, QUESTION, RESPONDENT, REST, SAMPLE, TEXT

Problem = tuple[int, int, str]
"""A cell's row and column number, and what is wrong with it."""

_PROBLEMS_SHOWN = 20


@dataclass(frozen=True, eq=False)
class FilledWorkbook:
    """`cells` lie under `headers`, indexed by row and column number. `about` holds the About sheet's entries.

    `merged` has the parts of each code that was a merged one when the workbook was written.
    """

    source: str
    header_row: int
    headers: Mapping[int, str]
    cells: pd.DataFrame
    about: Mapping[str, str]
    merged: Mapping[str, str]

    def column(self, header: str) -> int | None:
        return next((number for number, name in self.headers.items() if code_key(name) == code_key(header)), None)

    def under(self, header: str) -> pd.Series:
        return self.cells[self.column(header)]

    @property
    def questions(self) -> list[str]:
        return self.under(QUESTION).unique().tolist()

    @property
    def picked(self) -> str:
        drawn = filter(None, self.under(SAMPLE)) if self.column(SAMPLE) else iter(())
        return self.about.get("picked") or next(drawn, "")

    def meaning(self, header: str, codebook: Codebook) -> str:
        """What a code's column asked for. A code that has since taken in others was then only a part."""
        code = codebook.find(header)
        is_alone = sum(codebook.get(other) is code for other in self.headers.values()) == 1
        if not self.about and is_alone and code_key(header) == code_key(code.name):
            return code.stored_as
        return self.merged.get(code_key(header), header)

    def disputes(self, header: str) -> pd.Series:
        """The marks for this code that each row showed its adjudicator."""
        shown = self.under(DISPUTE) if self.column(DISPUTE) else pd.Series("", self.cells.index)
        return shown.str.extract(rf"(?m)^{re.escape(header)}: (.*\d)", expand=False).fillna("")

    def refuse(self, problems: list[Problem]) -> None:
        if not problems:
            return
        shown = sorted(problems)[:_PROBLEMS_SHOWN]
        lines = [f"  cell {xl_col_to_name(column - 1)}{row}: {problem}" for row, column, problem in shown]
        lines += [f"  and {len(problems) - len(shown):,} more."] if len(problems) > len(shown) else []
        raise InputError("\n".join([f"{self.source}: nothing was merged. Put this right and merge it again:", *lines]))


def read_workbook(path: StrPath) -> FilledWorkbook:
    sheets, entries = open_tables(path), []
    for sheet in sheets:
        if name_key(sheet.sheet) == name_key(ABOUT_SHEET):
            entries = [[*filter(None, row), ""][:2] for row in sheet.top.values()]
    about = {name_key(name): value for name, value in entries}
    listed = (value.partition("|") for name, value in entries if name == MERGED)
    merged = {code_key(name): parts for name, _, parts in listed}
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
    return FilledWorkbook(str(path), row, headers, cells, about, merged)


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
    found = [answers[:0].assign(code="", value=0.0, column=0, settles="")]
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
        given = {"code": workbook.meaning(name, coded.codebook), "value": marks, "settles": workbook.disputes(name)}
        found.append(answers[applies & marks.notna()].assign(column=column).join(pd.DataFrame(given)))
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
    answers = pd.DataFrame({"response": coded.response_of(respondent[known]), "question": question[known]}, dtype="str")
    keys = pd.MultiIndex.from_arrays([respondent[known], question[known]])
    theirs = workbook.under(TEXT)[answers.index]
    differing = answers[theirs.to_numpy() != coded.answers["text"].reindex(keys).to_numpy()]
    originals = original_texts(coded.responses, differing).fillna("") if len(differing) else {}
    changed = [row for row in differing.index if not _shows(theirs[row], originals[row])]
    faults = {
        RESPONDENT: (
            rows[respondent.isna()],
            f"is no respondent of wave {coded.wave.name!r}. Restore the id, or delete the row.",
        ),
        QUESTION: (rows[question.isna()], "is not a question that is coded."),
        TEXT: (
            changed,
            "is not this respondent's answer. Undo the edit, or a sort of only some columns. "
            "If a later download changed the answer, delete the row.",
        ),
    }
    problems = [
        (row, workbook.column(header) or 0, f"{cell[:40]!r} {fault}")
        for header, (wrong, fault) in faults.items()
        for row, cell in _items(workbook.under(header).loc[wrong])
    ]
    return answers, problems


def _shows(theirs: str, original: str) -> bool:
    """Whether a cell is this answer, whichever contact details were removed from it when it was written."""
    first, *later = _essence(theirs).split(REMOVED)
    if not later:
        return first == _essence(original[:CELL_CHARACTERS])
    before, rest = _essence(original)[: len(first)], _essence(original)[len(first) :]
    for piece in later[:-1]:
        if piece not in rest:
            return False
        rest = rest.partition(piece)[2]
    return before == first and (rest.endswith(later[-1]) or len(original) > CELL_CHARACTERS)


def _essence(text: str) -> str:
    """What survives any spreadsheet: not spacing, control characters, or the escapes that stand for them."""
    unescaped = re.sub(r"_x[0-9A-Fa-f]{4}_", "", text.replace("_x005F_", "_").replace("x005F_", ""))
    return "".join(c for c in unicodedata.normalize("NFC", unescaped) if c.isprintable() and not c.isspace())


def _items(cells: pd.Series) -> Iterator[tuple[int, str]]:
    return zip(cells.index.tolist(), cells.tolist(), strict=True)
