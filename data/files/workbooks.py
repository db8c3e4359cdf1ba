"""Workbooks out: text stays text, Excel's limits hold, and the same content gives the same bytes."""

import datetime
import functools
import io
import math
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, cast

import numpy as np
import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from ..errors import InputError
from .inputs import StrPath
from .writing import write_bytes

EPOCH = datetime.datetime(2000, 1, 1)
"""A fixed time of writing, so that the same content gives the same bytes."""
HEADER = {"bold": True, "bottom": 1, "text_wrap": True, "valign": "bottom", "bg_color": "#EEF2F6"}

ROWS, CELL_CHARACTERS = 1_048_576, 32_767
_COLUMNS, _NAME_CHARACTERS = 16_384, 31
_LINE_POINTS, _TALLEST_ROW = 15, 409
_A4 = 9
_OPENING_WORDS = "please|state|indicate|whether|which|of|the|following|do|did|have|are|you|consider|yourself|to|be|an?"
_SMALL_WORDS = re.compile(rf"^(({_OPENING_WORDS}) )+|\b(the|an?|that|following) ", re.IGNORECASE)

LINK = {"font_color": "#005A8E", "underline": 1}
SOFT = {"font_color": "#545C66"}
WARNING = {"font_color": "#8A4B00", "bold": True}
NO_CELL = "<c/>"
P_PATTERN = '[<0.001]"< .001";.000'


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


class RowSheet(Worksheet):
    """A sheet that is written from the top, a whole row at a time, which is several times as fast as cell by cell.

    `text` and `number` make the cells. XlsxWriter still does the rest: widths, panes, links, charts and printing.
    """

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[str] = []
        self._width = 1
        self.heights: list[float] = []

    @property
    def next_row(self) -> int:
        return len(self._rows)

    def set_up(self, widths: Sequence[float]) -> None:
        """Make it a sheet for reading and printing, with columns of these widths."""
        self.hide_gridlines(2)
        self.set_landscape()
        self.set_paper(_A4)
        self.set_margins(0.5, 0.5, 0.5, 0.6)
        self.set_footer("&CPage &P of &N")
        for column, width in enumerate(widths):
            self.set_column(column, column, width)

    def text(self, text: str, style: int = 0) -> str:
        """A cell that is never taken for a formula, a link or markup."""
        if not text:
            return f'<c s="{style}"/>'
        _check_length(text)
        return f'<c s="{style}" t="s"><v>{cast(Any, self.str_table)._get_shared_string_index(text)}</v></c>'

    def number(self, value: float | None, style: int = 0) -> str:
        if value is None or not math.isfinite(value):
            return f'<c s="{style}"/>'
        return f'<c s="{style}"><v>{value}</v></c>'

    def add_row(self, cells: Sequence[str] = (), points: float | None = None) -> None:
        height = f' ht="{points}" customHeight="1"' if points else ""
        self.heights.append(points or _LINE_POINTS)
        self._width = max(self._width, len(cells))
        self._rows.append(f'<row r="{len(self._rows) + 1}"{height}>{"".join(cells)}</row>')

    def add_paragraph(self, text: str, widths: Sequence[float], style: int) -> None:
        """Text across columns of these widths. Excel does not fit a merged cell's height, so we do."""
        if text and len(widths) > 1:
            self.merge_range(self.next_row, 0, self.next_row, len(widths) - 1, "")
        self.add_row([self.text(text, style)], height_for([text], [sum(widths)]) if text else None)

    def _write_dimension(self) -> None:
        self._check_dimensions(0, 0)
        self._check_dimensions(len(self._rows) - 1, self._width - 1)
        super()._write_dimension()

    def _write_sheet_data(self) -> None:
        cast(Any, self.fh).writelines(["<sheetData>", *self._rows, "</sheetData>"])


def styles_of(book: Workbook, **common: Any) -> Callable[..., int]:
    """Gives the style of a `RowSheet`'s cell, for any of XlsxWriter's format properties."""
    return functools.cache(lambda **properties: book.add_format(common | properties)._get_xf_index())


def add_sheet(book: Workbook, name: str) -> RowSheet:
    """A sheet under the nearest name that Excel allows and the workbook does not have yet."""
    stem = _cut(re.sub(r"[\[\]:*?/\\\x00-\x20]+", " ", name), _NAME_CHARACTERS).strip(" '") or "Sheet"
    taken = {"history", *map(str.lower, book.sheetnames)}
    name, repeat = stem, 1
    while name.lower() in taken:
        repeat += 1
        name = f"{_cut(stem, _NAME_CHARACTERS - 6)} ({repeat})"
    return cast(RowSheet, book.add_worksheet(name, RowSheet))


def tab_name(number: str, title: str) -> str:
    """The number, and as much of the title as fits on a tab.

    >>> tab_name("S3", "Themes in the answers to “Why did you avoid it?”")
    'S3 Themes Why did you avoid it'
    >>> tab_name("7", "Please rate each of these characters - Han Solo")
    '7 Han Solo'
    >>> tab_name("8", "Do you consider yourself to be a fan of Star Trek?")
    '8 Fan of Star Trek'
    """
    if len(f"{number} {title}") > _NAME_CHARACTERS:
        title = title.rpartition(" - ")[2]  # a row of a matrix
        title = re.sub(r"^(\w*)[^“]{15,}“(.{8,}?)”", r"\1 \2", title)
        title = _SMALL_WORDS.sub("", title).strip()
        title = title[:1].upper() + title[1:]
    name = " ".join(f"{number} {title}".replace("?", "").split())
    return name if len(name) <= _NAME_CHARACTERS else textwrap.wrap(name, _NAME_CHARACTERS - 1)[0].rstrip(",.;:") + "…"


def link_to(sheet: Worksheet, row: int = 0) -> str:
    quoted = str(sheet.name).replace("'", "''")
    return f"internal:'{quoted}'!A{row + 1}"


def _cut(name: str, length: int) -> str:
    """Excel counts an emoji as two characters."""
    return name.encode("utf-16-le")[: 2 * length].decode("utf-16-le", errors="ignore")


def _check_length(text: str) -> None:
    if len(text) > CELL_CHARACTERS:
        raise InputError(f"{text[:40]!r}... is longer than the {CELL_CHARACTERS:,} characters of an Excel cell.")


def write_text(sheet: Worksheet, row: int, column: int, text: str, style: Format | None = None) -> None:
    """Write text that is never taken for a formula, a link or markup, and never cut short."""
    _check_length(text)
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


def height_for(texts: Sequence[str], widths: Sequence[float]) -> float:
    """The points that a row needs to show these texts, wrapped in columns of these widths."""
    lines = map(_lines, texts, widths)
    return min(_TALLEST_ROW, _LINE_POINTS * max([1, *lines]) + 2)


@functools.lru_cache(1024)
def _lines(text: str, width: float) -> int:
    return len(textwrap.wrap(text, max(1, int(width) - 1))) if len(text) >= width else 1


def write_frame(book: Workbook, name: str, frame: pd.DataFrame) -> None:
    """A sheet of plain data under a frozen header with filters. The index is not written."""
    if len(frame) >= ROWS or frame.shape[1] > _COLUMNS:
        raise InputError(f"{len(frame):,} rows by {frame.shape[1]:,} columns do not fit in an Excel sheet. Use .csv.")
    sheet, header = add_sheet(book, name), styles_of(book)(**HEADER)
    sheet.add_row([sheet.text(str(title), header) for title in frame.columns])
    cells = np.empty(frame.shape, dtype=object)
    for column, (title, values) in enumerate(frame.items()):
        places, found = pd.factorize(values)
        distinct = found.tolist()
        made = [sheet.text(value) if isinstance(value, str) else sheet.number(+value) for value in distinct]
        cells[:, column] = np.array([*made, NO_CELL], dtype=object)[places]
        sheet.set_column(column, column, fitted_width(str(title), [str(value)[:60] for value in distinct[:200]]))
    for row in cells:
        sheet.add_row(row.tolist())
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(frame), frame.shape[1] - 1)
