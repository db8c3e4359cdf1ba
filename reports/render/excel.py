"""One workbook: a linked contents sheet, a sheet for each table, and the data behind each figure."""

import datetime
import functools
import io
import math
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from ...data.files.workbooks import HEADER, add_sheet, fitted_width, workbook_in, write_text
from ..document import Cell, Column, Document, Figure, Format, Number, Range, texts

_HEADER_ROW = 3
_LINE_POINTS = 15
_LEAST_TABLE_WIDTH = 84
"""Room for the title above it."""
_CONTENTS_WIDTHS = (16, 100)
_DAY_SECONDS, _EXCEL_DAY_ZERO = 86_400, datetime.date(1899, 12, 30).toordinal()


def render_excel(document: Document) -> bytes:
    with workbook_in(content := io.BytesIO()) as book:
        _WorkbookWriter(book, document).write()
    return content.getvalue()


def _sheets(document: Document) -> Iterator[tuple[str, str, Sequence[Column], str]]:
    """Each sheet's name, caption, columns and note."""
    for exhibit in document.exhibits:
        note = " ".join(filter(None, [str(exhibit.note), getattr(exhibit, "stamp", "")]))
        if isinstance(exhibit, Figure):
            for letter, chart in zip("abcdefghijklmnopqrstuvwxyz", exhibit.panels, strict=False):
                name = exhibit.label + (letter if len(exhibit.panels) > 1 else "")
                yield name, ": ".join(filter(None, [exhibit.caption, chart.title])), chart.columns(), note
        else:
            yield exhibit.label, exhibit.caption, exhibit.columns, note
    columns = (texts("Name", document.values), Column("Value", tuple(document.values.values())))
    yield "Values", "Every number in the text", columns, "Quote one in your own paragraphs as {name}."


class _WorkbookWriter:
    def __init__(self, book: Workbook, document: Document) -> None:
        self.book, self.document = book, document
        self.style = functools.cache(lambda **properties: book.add_format({"valign": "top", **properties}))

    def write(self) -> None:
        contents = self.sheet("Contents", self.document.title, _CONTENTS_WIDTHS)
        self.header(contents, [texts("Sheet", []), texts("What it holds", [])], _CONTENTS_WIDTHS)
        for row, (name, caption, columns, note) in enumerate(_sheets(self.document), _HEADER_ROW + 1):
            name = self.table(name, caption, [piece for column in columns for piece in _split(column)], note)
            contents.write_url(row, 0, f"internal:'{name}'!A1", self.style(font_color="#005A8E", underline=1), name)
            write_text(contents, row, 1, caption, self.style(text_wrap=True))

    def sheet(self, name: str, title: str, widths: Sequence[float]) -> Worksheet:
        sheet = add_sheet(self.book, name)
        sheet.hide_gridlines(2)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(_HEADER_ROW)
        sheet.freeze_panes(_HEADER_ROW + 1, 0)
        for column, width in enumerate(widths):
            sheet.set_column(column, column, width)
        self.banner(sheet, 0, title, widths, bold=True)
        self.banner(sheet, 1, self.document.notice, widths, bold=True, font_color="#8A4B00")
        sheet.set_row(2, 6)
        return sheet

    def banner(self, sheet: Worksheet, row: int, text: str, widths: Sequence[float], **look: Any) -> None:
        """Text across the table. Excel does not fit a merged cell's height, so we do."""
        if text:
            if len(widths) > 1:
                sheet.merge_range(row, 0, row, len(widths) - 1, "")
            write_text(sheet, row, 0, text, self.style(text_wrap=True, **look))
            sheet.set_row(row, min(409, _LINE_POINTS * math.ceil(1.1 * len(text) / sum(widths)) + 2))

    def header(self, sheet: Worksheet, columns: Sequence[Column], widths: Sequence[float]) -> None:
        lines = (textwrap.wrap(column.header, int(width) - 2) for column, width in zip(columns, widths, strict=True))
        sheet.set_row(_HEADER_ROW, min(409, _LINE_POINTS * max(1, *map(len, lines)) + 3))
        for place, column in enumerate(columns):
            side = {"align": "right"} if column.numeric else {"align": "left", "indent": min(place, 1)}
            write_text(
                sheet,
                _HEADER_ROW,
                place,
                column.header,
                self.style(**HEADER, **side),
            )

    def table(self, name: str, caption: str, columns: Sequence[Column], note: str) -> str:
        widths = [fitted_width(column.header, [str(cell) for cell in column.cells[:500]]) for column in columns]
        widths = [width * max(1, _LEAST_TABLE_WIDTH / sum(widths)) for width in widths]
        sheet = self.sheet(name, f"{name}. {caption}", widths)
        self.header(sheet, columns, widths)
        for place, column in enumerate(columns):
            for row, cell in enumerate(column.cells, _HEADER_ROW + 1):
                self.cell(sheet, row, place, cell)
        self.banner(sheet, _HEADER_ROW + 2 + len(columns[0].cells), note, widths, font_color="#545C66")
        return str(sheet.name)

    def cell(self, sheet: Worksheet, row: int, column: int, cell: Cell) -> None:
        if not isinstance(cell, Number):
            write_text(sheet, row, column, str(cell), self.style(text_wrap=True, align="left", indent=min(column, 1)))
        elif cell.value is not None:
            value, pattern = _as_excel(cell.value, cell.format)
            sheet.write_number(row, column, value, self.style(num_format=pattern))


def _split(column: Column) -> list[Column]:
    """A column of intervals as two columns of numbers."""
    if not any(isinstance(cell, Range) for cell in column.cells):
        return [column]
    lows = tuple(cell.low if isinstance(cell, Range) else cell for cell in column.cells)
    highs = tuple(cell.high if isinstance(cell, Range) else "" for cell in column.cells)
    return [Column(f"{column.header}: low", lows), Column(f"{column.header}: high", highs)]


def _as_excel(value: float, shown: Format) -> tuple[float, str]:
    pattern = "#,##0" + ("." + "0" * shown.places if shown.places else "") + ("%" if shown.kind == "percent" else "")
    pattern = f"+{pattern};-{pattern};{pattern}" if shown.signed else pattern
    match shown.kind:
        case "general":
            return value, "#,##0" if abs(value) >= 1000 or value.is_integer() else "0.0" + "#" * (
                3 - len(f"{abs(value):.0f}".lstrip("0"))
            )
        case "points":
            return 100 * value, pattern
        case "p":
            return value, '[<0.001]"< 0.001";0.000'
        case "duration":
            return value / _DAY_SECONDS, "[m]:ss" if value < 3600 else "[h]:mm:ss"
        case "date":
            return value - _EXCEL_DAY_ZERO, "yyyy-mm-dd"
        case _:
            return value, pattern
