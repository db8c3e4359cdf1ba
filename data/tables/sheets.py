"""The sheets of Excel and OpenDocument workbooks."""

import datetime
import io
import zipfile
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from xml.etree.ElementTree import ParseError

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum
from xlsxwriter.utility import xl_rowcol_to_cell

from .. import limits
from ..errors import InputError, find_name
from ..files.unpacking import ZIP
from ..results import Progress
from .cells import Cells
from .columns import tidy
from .grids import Grid
from .header import HEADER_WITHIN, header_row, top_of
from .sheet_xml import Markup, Span, ods_markup, xlsx_markup
from .table_file import Part

_Rows = Sequence[Sequence[object]]
_MarkupReader = Callable[[str], Markup]


def open_sheets(content: bytes, source: str, sheet: str | None) -> Sequence[Grid]:
    """The sheet that is named, or else every visible one."""
    with _readable(source):
        from_xml = _markup_reader(content, source) if content.startswith(ZIP) else None
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
        names = [about.name for about in sheets if about.visible == SheetVisibleEnum.Visible]
        if sheet:
            names = [find_name("sheet", sheet, (about.name for about in sheets), source)]
        grids = [
            _grid(book.get_sheet_by_name(name, load_merged_cells=not from_xml), source, from_xml) for name in names
        ]
    if not any(grid.top for grid in grids):  # a sheet of nothing but formulas only seems empty
        for grid in grids:
            grid.refuse(grid.markup.uncalculated)
    return grids


@contextmanager
def _readable(source: str) -> Iterator[None]:
    try:
        yield
    except (CalamineError, zipfile.BadZipFile, ParseError, OSError) as error:
        raise InputError(f"{source}: is not a readable workbook ({error}). Save it again as .xlsx.") from None


def _markup_reader(content: bytes, source: str) -> _MarkupReader | None:
    """None for a binary workbook, whose merged ranges come from calamine."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    limits.check_limit(sum(part.file_size for part in archive.infolist()), limits.FILE_BYTES, "bytes unpacked", source)
    if any(name.lower().endswith("workbook.xml") for name in archive.namelist()):
        return partial(xlsx_markup, archive)
    return partial(ods_markup, archive) if "content.xml" in archive.namelist() else None


@dataclass(frozen=True, eq=False)
class _Sheet(Grid):
    saved: _Rows = field(repr=False)
    read_markup: Callable[[], Markup] = field(repr=False)

    @cached_property
    def markup(self) -> Markup:
        """Only a sheet that is read pays for this."""
        with _readable(self.source):
            return self.read_markup()

    def read(self, columns: Mapping[str, int], below: int) -> Cells:
        cells = super().read(columns, below)
        copies = self._copies(columns.values(), below)
        filled = {name: np.intersect1d(list(copies[j]), cells.rows) for name, j in columns.items() if j in copies}
        return replace(cells, filled={name: rows for name, rows in filled.items() if len(rows)})

    def parts(self, columns: Mapping[str, int], below: int, streamed: Progress | None = None) -> Iterator[Part]:
        self.refuse(self._uncalculated(set(columns.values()), below))
        copies = self._copies(columns.values(), below)
        for rows, cells in super().parts(columns, below, streamed):
            for name, j in columns.items():
                if j in copies:
                    cells[name] = list(map(copies[j].get, rows.tolist(), cells[name]))
            yield rows, cells

    def refuse(self, uncalculated: Sequence[Span]) -> None:
        if uncalculated:
            span = min(uncalculated)
            raise InputError(
                f"{self.source}, sheet {self.sheet!r}, cell {xl_rowcol_to_cell(span.first - 1, span.column)}: has a "
                "formula with no stored result. Open the file in a spreadsheet program and save it again."
            )

    def _uncalculated(self, asked: Collection[int], below: int) -> list[Span]:
        """The formulas in these columns of the table, and at the header's end, where one hides a whole column."""
        if not self.markup.uncalculated:
            return []
        start, named = min(self._calculated_header_row(), below), self._named_width(below)
        in_table = (span for span in self.markup.uncalculated if span.last >= start)
        return [span for span in in_table if span.column in asked or (span.first <= below and span.column >= named)]

    def _calculated_header_row(self) -> int:
        """Where the header would be if formulas had results. A header of formulas is otherwise an empty row."""
        top = {number: list(row) for number, row in self.top.items()}
        for span in self.markup.uncalculated:
            if span.first <= HEADER_WITHIN and span.column < self.width:
                top.setdefault(span.first, [""] * self.width)[span.column] = "="
        return header_row(dict(sorted(top.items())))

    def _copies(self, asked: Collection[int], below: int) -> dict[int, dict[int, object]]:
        """By column and row, the value of each empty cell that is merged with one above it, under the header."""
        copies: dict[int, dict[int, object]] = {}
        for span in self.markup.merged:
            if span.first > below and span.column in asked:
                cells = _column(self.saved[span.first - 1 : span.last], span.column)
                if cells and tidy(cells[0]):
                    empty = (row for row, cell in enumerate(cells, span.first) if not tidy(cell))
                    copies.setdefault(span.column, {}).update(dict.fromkeys(empty, cells[0]))
        return copies


def _grid(sheet: CalamineSheet, source: str, from_xml: _MarkupReader | None) -> _Sheet:
    last_row, last_column = sheet.end or (0, 0)
    limits.check_limit((last_row + 1) * (last_column + 1), limits.CELLS, "cells", source)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    top = top_of((number, map(_value, row)) for number, row in enumerate(rows, 1))
    markup = partial(from_xml, sheet.name) if from_xml else partial(_binary_markup, sheet.merged_cell_ranges)
    return _Sheet(
        partial(_column, rows), len(rows), rows, markup, source=source, top=top, separator="", sheet=sheet.name
    )


def _binary_markup(merged: list[tuple[tuple[int, int], tuple[int, int]]]) -> Markup:
    """A binary workbook stores a result with every formula."""
    return Markup([Span(top + 1, bottom + 1, left) for (top, left), (bottom, _) in merged])


def _column(rows: _Rows, j: int) -> list[object]:
    """A merged range or a caller may point past the last column that holds anything."""
    if not rows or j >= len(rows[0]):
        return [""] * len(rows)
    cells = [row[j] for row in rows]
    return cells if {datetime.date, CellError}.isdisjoint(map(type, cells)) else list(map(_value, cells))


def _value(cell: object) -> object:
    """Excel has no dates without a time, so a column of times keeps one spelling through midnight."""
    if type(cell) is datetime.date:
        return datetime.datetime.combine(cell, datetime.time())
    return str(cell) if isinstance(cell, CellError) else cell
