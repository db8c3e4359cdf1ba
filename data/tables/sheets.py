"""The sheets of Excel and OpenDocument workbooks."""

import datetime
import io
import zipfile
from collections.abc import Sequence

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from .. import limits
from ..errors import InputError, find_name
from ..files.unpacking import ZIP
from .grids import Grid
from .header import top_of


def open_sheets(content: bytes, source: str, sheet: str | None) -> Sequence[Grid]:
    """The sheet that is named, or else every visible one."""
    try:
        if content.startswith(ZIP):
            _check_size(zipfile.ZipFile(io.BytesIO(content)), source)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
        names = [about.name for about in sheets if about.visible == SheetVisibleEnum.Visible]
        if sheet:
            names = [find_name("sheet", sheet, (about.name for about in sheets), source)]
        return [_grid(book.get_sheet_by_name(name, load_merged_cells=False), source) for name in names]
    except (CalamineError, zipfile.BadZipFile, OSError) as error:
        raise InputError(f"{source}: is not a readable workbook ({error}). Save it again as .xlsx.") from None


def _check_size(archive: zipfile.ZipFile, source: str) -> None:
    limits.check_limit(sum(part.file_size for part in archive.infolist()), limits.FILE_BYTES, "bytes unpacked", source)


def _grid(sheet: CalamineSheet, source: str) -> Grid:
    last_row, last_column = sheet.end or (0, 0)
    limits.check_limit((last_row + 1) * (last_column + 1), limits.CELLS, "cells", source)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    top = top_of((number, map(_value, row)) for number, row in enumerate(rows, 1))
    return Grid(
        lambda j: [_value(row[j]) for row in rows], len(rows), source=source, top=top, separator="", sheet=sheet.name
    )


def _value(cell: object) -> object:
    """Excel has no dates without a time, so a column of times keeps one spelling through midnight."""
    if type(cell) is datetime.date:
        return datetime.datetime.combine(cell, datetime.time())
    return str(cell) if isinstance(cell, CellError) else cell
