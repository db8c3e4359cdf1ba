"""The one way that tables come in: as people save them, with every cell traceable to its place.

Opening a text file and reading its columns imports neither pandas nor SciPy, which take longer than the reading.
"""

from .cells import Cells
from .columns import cell_text, unescaped
from .header import HEADER_WITHIN, Aliases, distinct_names, matching_columns
from .numbers import parse_numbers
from .opening import TableSource, open_table, open_tables, read_table
from .table_file import ColumnLabels, TableFile

__all__ = [
    "HEADER_WITHIN",
    "Aliases",
    "Cells",
    "ColumnLabels",
    "TableFile",
    "TableSource",
    "cell_text",
    "distinct_names",
    "matching_columns",
    "open_table",
    "open_tables",
    "parse_numbers",
    "read_table",
    "unescaped",
]
