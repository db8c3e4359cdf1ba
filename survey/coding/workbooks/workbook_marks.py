"""What a filled workbook says: its marks, its notes and the codes that it proposes."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd
from xlsxwriter.utility import xl_col_to_name

from ....data.errors import unknown
from ....data.files.workbooks import CELL_CHARACTERS
from ...codebook import Codebook, code_key
from ...intake.redaction import REMOVED
from ..store.coded import CodedWave
from ..store.marks import each_distinct, mark_values
from ..store.originals import original_texts
from .workbook_reader import FilledWorkbook, Problem
from .workbook_writer import NOTES, OWN_COLUMNS, PROPOSED, QUESTION, RESPONDENT, REST, TEXT


@dataclass(frozen=True, eq=False)
class WorkbookContents:
    """`marks` have the `row` and `column` of each. `notes` have a `response`, a `question` and a `note`."""

    marks: pd.DataFrame
    notes: pd.DataFrame
    note_headings: tuple[str, ...]
    problems: list[Problem]


def new_code_names(workbook: FilledWorkbook, codebook: Codebook) -> list[str]:
    """The codes that the coder added a column for or proposed, each as she first spelt it."""
    names = [
        *(header for column, header in workbook.headers.items() if _holds_marks(workbook, column)),
        *_proposed(workbook),
    ]
    first = {code_key(name): name for name in reversed(names)}
    return [name for name in dict.fromkeys(names) if name in first.values() and _is_new(name, codebook)]


def workbook_contents(workbook: FilledWorkbook, coded: CodedWave) -> WorkbookContents:
    codes, notes, problems = _columns(workbook, coded)
    rest = workbook.column(REST)
    marked = [*codes, *([rest] if rest else [])]
    typed = workbook.cells[[*marked, *notes, *filter(None, [workbook.column(PROPOSED)])]]
    typed = typed[(typed != "").any(axis="columns")]
    answers, wrong = _answers(workbook, coded, typed.index)
    problems += wrong
    values = {column: mark_values(typed[column]) for column in marked}
    for column, marks in values.items():
        bad = typed[column][marks.isna() & (typed[column] != "")]
        problems += [(row, column, f"{cell[:40]!r} is neither 0 nor 1.") for row, cell in _items(bad)]
    rest_are_0 = values[rest].loc[answers.index] == 1 if rest else pd.Series(False, answers.index)
    found = [answers[:0].assign(code="", value=0.0, column=0, settles="")]
    for column, name, marks, fills in _marks_by_code(workbook, coded.codebook, codes, values):
        code, marks = coded.codebook.find(name).name, marks.reindex(answers.index)
        applies = answers["question"].isin([question for question in coded.scheme if code in coded.scheme[question]])
        applies |= coded.codebook.find(name) in coded.codebook.deleted  # its marks are stored, in case it is restored
        misplaced = marks.index[~applies & (marks == 1)]
        problems += [(row, column, f"{name!r} is not a code of this row's question.") for row in misplaced]
        marks = marks.mask(marks.isna() & rest_are_0 & fills, 0)
        given = {"code": workbook.meaning(name, coded.codebook), "value": marks, "settles": workbook.disputes(name)}
        found.append(answers[applies & marks.notna()].assign(column=column).join(pd.DataFrame(given)))
    headings = tuple(heading for heading in notes.values() if heading != NOTES)
    return WorkbookContents(
        pd.concat(found).rename_axis("row").reset_index(), _notes(typed, notes, answers), headings, problems
    )


def _marks_by_code(
    workbook: FilledWorkbook, codebook: Codebook, codes: dict[int, str], values: dict[int, pd.Series]
) -> Iterator[tuple[int, str, pd.Series, bool]]:
    """Each code's column, name and marks, and whether "Rest are 0" applies to it."""
    proposed = _proposed(workbook)
    proposed = proposed[proposed.map(codebook.get).notna()]
    headed = {code_key(name): name for name in [*proposed, *codes.values()]}
    ones = {
        name: pd.Series(1.0, rows.index.unique()) for name, rows in proposed.groupby(proposed.map(code_key).map(headed))
    }
    for column, name in codes.items():
        yield column, name, values[column].fillna(ones.pop(name)) if name in ones else values[column], True
    for name, marks in ones.items():
        # If there are code columns, "Rest are 0" covers only those: other rows were not read for a proposed code.
        yield workbook.column(PROPOSED) or 0, str(name), marks, not codes


def _proposed(workbook: FilledWorkbook) -> pd.Series:
    """Each name that is proposed, indexed by its row."""
    names = workbook.under(PROPOSED).str.split(r"[|,;\n，؛،]", regex=True).explode().astype("str").str.strip()
    return names[names != ""]


def _is_new(name: str, codebook: Codebook) -> bool:
    return bool(name) and code_key(name) not in OWN_COLUMNS and not codebook.get(name)


def _holds_marks(workbook: FilledWorkbook, column: int) -> bool:
    cells, key = workbook.cells[column], code_key(workbook.headers[column])
    return not re.search("note|comment|memo|remark", key) and mark_values(cells[cells != ""]).notna().mean() > 0.5


def _columns(workbook: FilledWorkbook, coded: CodedWave) -> tuple[dict[int, str], dict[int, str], list[Problem]]:
    """Tell codes from notes. A column that is neither ours nor a code holds notes, unless it holds marks."""
    codes, notes, problems, seen = {}, {}, [], set()
    for column, header in workbook.headers.items():
        key = code_key(header)
        if key in seen:
            problems.append((workbook.header_row, column, f"{header!r} heads two columns. Keep one of them."))
        elif key in OWN_COLUMNS - {code_key(NOTES)} or coded.codebook.get(header):
            seen.add(key)
            codes |= {} if key in OWN_COLUMNS else {column: header}
        elif _holds_marks(workbook, column):
            advice = "For a new code, merge with --add-codes; for notes, put 'Notes' in the heading."
            problems.append((workbook.header_row, column, f"{unknown('code', header, coded.codebook.names)} {advice}"))
        elif (workbook.cells[column] != "").any():
            notes[column] = header or f"column {xl_col_to_name(column - 1)}"
    return codes, notes, problems


def _notes(typed: pd.DataFrame, headings: dict[int, str], answers: pd.DataFrame) -> pd.DataFrame:
    leads = ["" if heading == NOTES else f"{heading}: " for heading in headings.values()]
    rows = typed.loc[answers.index, list(headings)].to_numpy()
    notes = [" / ".join(lead + cell for lead, cell in zip(leads, row, strict=True) if cell) for row in rows]
    return answers.assign(note=notes).query("note != ''")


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
    """The text without spacing, control characters or their escapes, which spreadsheets may change."""
    unescaped = re.sub(r"_x[0-9A-Fa-f]{4}_", "", text.replace("_x005F_", "_").replace("x005F_", ""))
    return "".join(c for c in unicodedata.normalize("NFC", unescaped) if c.isprintable() and not c.isspace())


def _items(cells: pd.Series) -> Iterator[tuple[int, str]]:
    return zip(cells.index.tolist(), cells.tolist(), strict=True)
