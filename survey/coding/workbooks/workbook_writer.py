"""The coding workbook, format 1: what is written where, and under which names it is found again."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from ....data.errors import InputError
from ....data.files import StrPath
from ....data.files.workbooks import CELL_CHARACTERS, HEADER, ROWS, fitted_width, new_workbook, write_text
from ....data.results import SAMPLE_LABEL, SAMPLE_NOTICE
from ...codebook import Code, code_key
from ..store.coded import CodedWave
from ..store.marks import ADJUDICATED
from ..store.notes import read_notes

FORMAT = 1
ABOUT_SHEET = "About"
RESPONDENT, QUESTION, WORDING, TEXT = "Respondent id", "Question id", "Question text", "Answer text"
REST, DISPUTE, NOTES = "Rest are 0", "Marks in dispute", "Your notes"
PROPOSED = "Proposed codes"
SAMPLE = "Sample drawn"
"""A hidden column that marks a sample's rows, even when the workbook comes back as CSV."""
MERGED = "Merged code"
OWN_COLUMNS = set(map(code_key, (RESPONDENT, QUESTION, WORDING, TEXT, REST, DISPUTE, NOTES, PROPOSED, SAMPLE)))

_WIDTHS = {RESPONDENT: 14, QUESTION: 18, WORDING: 26, TEXT: 58, DISPUTE: 28}
_CODEBOOK_WIDTHS = {"Code": 22, "Label": 32, "Description": 80, "Questions": 28}
_LINE_POINTS, _ROW_POINTS = 15, 409
_LINED = {"valign": "top", "border": 1, "border_color": "#D5DAE0"}
_WRAPPED = {**_LINED, "text_wrap": True, "num_format": "General"}
_CODING_HELP = (
    "Type 1 where a code applies and 0 where it does not. A blank means not coded yet. Leave grey cells blank.",
    f"To save typing, mark the codes that apply and put 1 under '{REST}': that row's blanks then count as 0.",
    f"Where no code fits, name new ones under '{PROPOSED}', with commas between them. Spell each alike every time.",
)
_ADJUDICATION_HELP = ("Settle each white cell with 1 or 0. A blank stays unresolved. Leave grey cells blank.",)
_HANDLING_HELP = (
    "You may sort, filter and add columns. Do not edit the answers, the ids or the headings.",
    "When you are done, save it and run: altruism survey merge STUDY WORKBOOK",
)


class _RefittingSheet(Worksheet):
    """A sheet with row heights that are not fixed: LibreOffice needs heights, and Excel must refit after a sort."""

    def _xml_start_tag_unencoded(self, tag: str, attributes: Sequence[tuple[str, object]] = ()) -> None:
        super()._xml_start_tag_unencoded(tag, [pair for pair in attributes if pair[0] != "customHeight"])


def write_workbook(
    path: StrPath, coded: CodedWave, coder: str, picked: str, asks: pd.DataFrame, disputes: pd.Series | None
) -> None:
    """Write a row for each answer in `asks`, which tells the cells to fill in, with the coder's own marks."""
    codes = [coded.codebook.find(name) for name in map(str, asks) if asks[name].any()]
    if len(asks) >= ROWS:
        raise InputError(f"{len(asks):,} answers do not fit in an Excel sheet. Use --sample or --question.")
    for code in codes:
        if code_key(code.name) in OWN_COLUMNS:
            raise InputError(f"{coded.codebook.source}: {code.name!r} is one of the workbook's headings. Rename it.")
    questions = asks.index.get_level_values("question")
    label = f"{SAMPLE_LABEL} " if coded.wave.generated else ""
    texts = {
        RESPONDENT: asks.index.get_level_values("respondent"),
        QUESTION: questions,
        WORDING: questions.map({name: label + coded.wave.questions[name].text for name in coded.scheme}),
        TEXT: coded.answers["text"].reindex(asks.index),
        **({} if disputes is None else {DISPUTE: disputes.reindex(asks.index)}),
    }
    names = [code.name for code in codes]
    with new_workbook(path) as book:
        sheet = book.add_worksheet("Answers", _RefittingSheet)
        _write_texts(book, sheet, {header: column.tolist() for header, column in texts.items()})
        rest = Code(REST, REST, "1 here makes this row's blank codes count as 0.")
        marked, typed = (codes, [NOTES]) if coder == ADJUDICATED else ([*codes, rest], [PROPOSED, NOTES])
        last = _write_headings(book, sheet, len(texts), len(asks), marked, typed)
        notes = read_notes(coded.wave.folder)
        for row, key in enumerate(zip(coded.answers["response"].reindex(asks.index), questions, strict=True), 1):
            if note := notes.get((*key, coder)):
                write_text(sheet, row, last, note[:CELL_CHARACTERS])
        if is_sample := picked.startswith("random"):
            sheet.write_column(0, last + 1, [SAMPLE, *[picked] * len(asks)])
            sheet.set_column(last + 1, last + 1, options={"hidden": True})
        own = coded.marks_of(coder, aided=not is_sample).loc[asks.index, names]
        _write_marks(book, sheet, len(texts), asks[names].to_numpy(bool), own.to_numpy(float))
        _write_codebook(book, codes)
        _write_about(book, coded, coder, picked)


def _write_texts(book: Workbook, sheet: Worksheet, texts: dict[str, list[str]]) -> None:
    heading, plain = book.add_format(HEADER), book.add_format(_WRAPPED)
    faint = book.add_format({**_WRAPPED, "font_color": "#555555", "font_size": 9})
    for column, (header, cells) in enumerate(texts.items()):
        sheet.set_column(column, column, _WIDTHS[header])
        write_text(sheet, 0, column, header, heading)
        for row, text in enumerate(cells, 1):
            write_text(sheet, row, column, text[:CELL_CHARACTERS], plain if header in (TEXT, DISPUTE) else faint)
    _fit_rows(sheet, list(texts.values()), [_WIDTHS[header] for header in texts])
    sheet.freeze_panes(1, list(texts).index(TEXT) + 1)


def _fit_rows(sheet: Worksheet, columns: Sequence[Sequence[str]], widths: Sequence[int]) -> None:
    lines = [
        [1 + len(text) // width + text.count("\n") for text in cells]
        for cells, width in zip(columns, widths, strict=True)
    ]
    for row, most in enumerate(np.max(lines, axis=0).tolist(), 1):
        sheet.set_row(row, min(_LINE_POINTS * most + 4, _ROW_POINTS))


def _write_headings(
    book: Workbook, sheet: Worksheet, first: int, rows: int, codes: list[Code], typed: list[str]
) -> int:
    """Head the columns of marks, and then those that are `typed` in. Returns the last column."""
    heading, cell = book.add_format(HEADER), book.add_format({**_LINED, "align": "center"})
    for column, code in enumerate(codes, first):
        sheet.set_column(column, column, fitted_width(code.name, []) + 1, cell)
        write_text(sheet, 0, column, code.name, heading)
        # Excel allows these prompts 32 and 255 characters.
        prompt = {"input_title": code.label[:32], "input_message": (code.description or code.label)[:255]}
        refusal = {"error_message": "Type 1 or 0, or leave the cell blank."}
        sheet.data_validation(1, column, rows, column, {"validate": "list", "source": [0, 1], **prompt, **refusal})
    for column, header in enumerate(typed, first + len(codes)):
        sheet.set_column(column, column, 30, book.add_format(_WRAPPED))
        write_text(sheet, 0, column, header, heading)
    last = first + len(codes) + len(typed) - 1
    sheet.set_row(0, 2 * _LINE_POINTS)
    sheet.autofilter(0, 0, rows, last)
    sheet.set_selection(1, first, 1, first)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0)
    return last


def _write_marks(book: Workbook, sheet: Worksheet, first: int, asks: np.ndarray, own: np.ndarray) -> None:
    grey = book.add_format({**_LINED, "bg_color": "#D9D9D9"})
    for row, column in np.argwhere(~asks).tolist():
        sheet.write_blank(row + 1, first + column, None, grey)
    for row, column in np.argwhere(asks & ~np.isnan(own)).tolist():
        sheet.write_number(row + 1, first + column, own[row, column])


def _write_codebook(book: Workbook, codes: list[Code]) -> None:
    sheet, heading, plain = (
        book.add_worksheet("Codebook", _RefittingSheet),
        book.add_format(HEADER),
        book.add_format(_WRAPPED),
    )
    rows = [(c.name, c.label, c.description, ", ".join(c.questions) or "Every coded question") for c in codes]
    for column, (header, width) in enumerate(_CODEBOOK_WIDTHS.items()):
        sheet.set_column(column, column, width)
        write_text(sheet, 0, column, header, heading)
        for row, cells in enumerate(rows, 1):
            write_text(sheet, row, column, cells[column], plain)
    if rows:
        _fit_rows(sheet, list(zip(*rows, strict=True)), list(_CODEBOOK_WIDTHS.values()))
    sheet.freeze_panes(1, 0)
    sheet.fit_to_pages(1, 0)


def _write_about(book: Workbook, coded: CodedWave, coder: str, picked: str) -> None:
    sheet, bold = book.add_worksheet(ABOUT_SHEET), book.add_format({"bold": True})
    rows = [("Coder", coder), ("Wave", coded.wave.name), ("Picked", picked), ("Format", str(FORMAT))]
    rows += [("Notice", SAMPLE_NOTICE)] if coded.wave.generated else []
    steps = (*(_ADJUDICATION_HELP if coder == ADJUDICATED else _CODING_HELP), *_HANDLING_HELP)
    if picked.startswith("random"):
        steps = ("This is a random sample. Work from the top and skip no row; you may stop at any one.", *steps)
    rows += [("" if place else "How to", step) for place, step in enumerate(steps)]
    rows += [(MERGED, f"{code.name}|{code.stored_as}") for code in coded.codebook if code.parts]
    sheet.set_column(1, 1, 110)
    sheet.fit_to_pages(1, 0)
    for row, (name, value) in enumerate(rows):
        write_text(sheet, row, 0, name, bold)
        write_text(sheet, row, 1, value)
