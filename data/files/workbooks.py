"""Workbooks out: text stays text, Excel's limits hold, and the same content gives the same bytes."""

import datetime
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from ..errors import InputError
from .inputs import StrPath
from .writing import write_bytes

EPOCH = datetime.datetime(2000, 1, 1)
"""Stands wherever a file format asks for the time of writing."""
HEADER = {"bold": True, "bottom": 1, "text_wrap": True, "valign": "bottom", "bg_color": "#EEF2F6"}

ROWS, CELL_CHARACTERS = 1_048_576, 32_767
_COLUMNS, _NAME_CHARACTERS = 16_384, 31


def workbook_in(content: io.BytesIO) -> Workbook:
    book = Workbook(content, {"in_memory": True})
    book.set_properties({"created": EPOCH})
    return book


@contextmanager
def new_workbook(path: StrPath) -> Iterator[Workbook]:
    """Yield an empty workbook, which replaces `path` if the block succeeds."""
    with workbook_in(content := io.BytesIO()) as book:
        yield book
    write_bytes(path, content.getvalue())


def add_sheet(book: Workbook, name: str) -> Worksheet:
    """A sheet under the nearest name that Excel allows and the workbook does not have yet."""
    stem = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", name)[:_NAME_CHARACTERS].strip(" '") or "Sheet"
    taken = {"history", *(existing.lower() for existing in book.sheetnames)}
    name, repeat = stem, 1
    while name.lower() in taken:
        repeat += 1
        name = f"{stem[: _NAME_CHARACTERS - 6]} ({repeat})"
    return book.add_worksheet(name)


def write_text(sheet: Worksheet, row: int, column: int, text: str, style: Format | None = None) -> None:
    """Write text that is never taken for a formula, a link or markup, and never cut short."""
    if len(text) > CELL_CHARACTERS:
        raise InputError(f"{text[:40]!r}... is longer than the {CELL_CHARACTERS:,} characters of an Excel cell.")
    if text.startswith("<r>"):  # XlsxWriter passes such a string on as raw XML, unless it comes in pieces
        sheet.write_rich_string(row, column, "<", "r", text[2:], *([style] if style else []))
    elif text:
        sheet.write_string(row, column, text, style)
    else:
        sheet.write_blank(row, column, None, style)


def fitted_width(header: str, cells: Sequence[str], most: int = 60) -> float:
    """A column width that shows every cell, and the header on at most three lines."""
    longest_word = max(map(len, header.split()), default=0)
    return min(most, max(8, longest_word + 1, len(header) / 2.5, *map(len, cells)) * 1.1 + 3)


def write_frame(book: Workbook, name: str, frame: pd.DataFrame) -> Worksheet:
    """A sheet of plain data under a frozen header with filters. The index is not written."""
    if len(frame) >= ROWS or frame.shape[1] > _COLUMNS:
        raise InputError(f"{len(frame):,} rows by {frame.shape[1]:,} columns do not fit in an Excel sheet. Use .csv.")
    sheet, header = add_sheet(book, name), book.add_format(HEADER)
    for column, (title, values) in enumerate(frame.items()):
        write_text(sheet, 0, column, str(title), header)
        sheet.set_column(column, column, fitted_width(str(title), [str(value)[:60] for value in values.head(200)]))
        for row, value in zip(np.flatnonzero(values.notna()).tolist(), values.dropna().tolist(), strict=True):
            if isinstance(value, str):
                write_text(sheet, row + 1, column, value)
            else:
                sheet.write_number(row + 1, column, value)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(frame), frame.shape[1] - 1)
    return sheet
