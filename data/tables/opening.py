"""From a path or a DataFrame to a table, and to its columns by name."""

import os
import re
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from ..errors import InputError, listing
from ..files import StrPath
from .cells import Cells
from .formats import tables_in
from .grids import open_frame
from .header import Aliases, distinct_names, matching_columns, reach
from .table_file import TableFile

if TYPE_CHECKING:
    from pandas import DataFrame
else:

    class DataFrame(Protocol):
        """A placeholder for pandas' class, so that annotations do not import pandas."""


TableSource = StrPath | DataFrame

_COVER_LINES = 12
"""A sheet with a single column of at most so many lines is taken for a cover or notes."""


def source_name(source: TableSource) -> str:
    return str(source) if isinstance(source, str | os.PathLike) else "the DataFrame"


def open_tables(source: TableSource, *, sheet: str | None = None, encoding: str | None = None) -> list[TableFile]:
    """The table in a file or DataFrame, or one for each visible sheet of a workbook that holds anything."""
    if isinstance(source, str | os.PathLike):
        tables = tables_in(Path(source), sheet, encoding)
    else:
        tables = [open_frame(source, source_name(source))]
    if not (filled := [table for table in tables if table.top]):
        raise InputError(f"{source_name(source)}: is empty.")
    return filled


def open_table(
    source: TableSource, *, sheet: str | None = None, encoding: str | None = None, required: Aliases | None = None
) -> TableFile:
    """Open a table in any format. Among several sheets, `sheet` or the `required` columns must single one out."""
    tables = open_tables(source, sheet=sheet, encoding=encoding)
    if required and len(tables) > 1:
        tables = [table for table in tables if table.row_naming(required) is not None] or tables
    return only_table(tables)


def only_table(sheets: list[TableFile]) -> TableFile:
    tables = list(filter(_holds_table, sheets)) or [sheet for sheet in sheets if len(sheet.top) > 1] or sheets
    if len(tables) > 1:
        raise InputError(
            f"{tables[0].source}: has tables in the sheets {listing(table.sheet for table in tables)}. "
            "Name the one to read with --sheet, or `sheet` in study.toml."
        )
    return tables[0]


def _holds_table(sheet: TableFile) -> bool:
    return len(sheet.top) > _COVER_LINES or (
        len(sheet.top) > 1 and any(sum(map(bool, row)) > 1 for row in sheet.top.values())
    )


def read_table(
    source: TableSource,
    required: Aliases | None = None,
    optional: Aliases | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Cells:
    """Every column of a table, under its header. Titles above the header and empty rows are passed over.

    Columns named in `required` and `optional` are found however they are cased or spaced and come back under our
    names; other columns keep theirs.
    """
    table = open_table(source, sheet=sheet, encoding=encoding, required=required)
    row = table.row_naming(required) if required else table.header_row
    if row is None:
        names = table.top[table.header_row]
        missing = [name for name in required or () if name not in matching_columns(names, required or {}).values()]
        raise InputError(
            f"{table.source}, row {table.header_row}: no column is named {listing(missing)}. "
            f"The header has {listing(filter(None, names))}."
        )
    return under_header(table, row, {**(required or {}), **(optional or {})})


def under_header(table: TableFile, row: int, aliases: Aliases) -> Cells:
    """The columns that have a name in `row`, or hold anything."""
    width = table.cell_counts.get(row, reach(table.top[row]))
    names = [re.sub(r"\s+", " ", name) for name in table.top[row][:width]]
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        raise InputError(f"{table.source}, row {row}: more than one column is named {listing(repeated)}.")
    cells = table.read({str(j): j for j in range(len(names))}, row)
    used = [j for j, name in enumerate(names) if name or any(cells.distinct(str(j))[0])]
    ours = matching_columns(names, aliases)
    header = distinct_names([ours.get(j, names[j]) for j in used])
    columns = {name: cells.columns[str(j)] for name, j in zip(header, used, strict=True)}
    filled = {name: cells.filled[str(j)] for name, j in zip(header, used, strict=True) if str(j) in cells.filled}
    return Cells(cells.source, cells.rows, columns, cells.separator, filled)
