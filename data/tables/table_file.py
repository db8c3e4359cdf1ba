"""An opened table: its first rows at once, and any of its columns when they are asked for."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

import numpy as np
import pyarrow as pa

from .. import limits
from ..errors import InputError
from ..results import Progress
from .cells import Cells
from .columns import RawColumn, encoded, joined
from .header import HEADER_WITHIN, Aliases, Top, header_row, matching_columns, reach

BATCH_ROWS = 1 << 14

Part = tuple[np.ndarray, dict[str, RawColumn]]
"""The numbers of a run of rows, and their cells in the asked columns."""


@dataclass(frozen=True)
class ColumnLabels:
    """What SPSS or Stata says of a column. `values` and `missing` spell each value as the cells do."""

    text: str
    values: Mapping[str, str]
    missing: frozenset[str]
    measure: str


@dataclass(frozen=True, eq=False, kw_only=True)
class TableFile(ABC):
    """Rows are numbered as a spreadsheet does. Where a format names its columns itself, the names are row 0.

    `separator` decides what a comma in a number can mean. It is empty for a sheet of a workbook.
    `cell_counts` says how many cells each row of `top` was saved with, empty ones too. Only delimited text tells.
    """

    source: str
    top: Top = field(repr=False)
    separator: str = ","
    sheet: str = ""
    labels: Mapping[int, ColumnLabels] = field(default_factory=dict, repr=False)
    unit: str = "row"
    cell_counts: Mapping[int, int] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        limits.check_limit(self.width, limits.COLUMNS, "columns", self.source)

    @property
    def width(self) -> int:
        return len(next(iter(self.top.values()), ()))

    @cached_property
    def header_row(self) -> int:
        return 0 if 0 in self.top else header_row(self.top)

    def possible_headers(self) -> Iterator[tuple[int, list[str]]]:
        return islice(self.top.items(), 1 if 0 in self.top else HEADER_WITHIN)

    def row_naming(self, required: Aliases) -> int | None:
        """The first row that names all these columns."""
        rows = self.possible_headers()
        return next((number for number, row in rows if len(matching_columns(row, required)) == len(required)), None)

    def header_width(self, below: int) -> int:
        """How many columns stand under the header that ends in row `below`, with the untitled ones at its end.

        In delimited text these are the header's own empty cells. A sheet saves no such cells, so there they are the
        columns directly beside the table that hold anything, and `read` refuses them unless the last is asked for.
        """
        return max([self._named_width(below), *(self.cell_counts.get(row, 0) for row in self._header_rows(below))])

    def read(self, columns: Mapping[str, int], below: int) -> Cells:
        """The columns at these positions, under these names, in every row under `below` that holds anything."""
        parts = list(self.parts(columns, below))
        rows = np.concatenate([np.zeros(0, int), *(rows for rows, _ in parts)])

        def whole(name: str) -> pa.DictionaryArray:
            column = encoded(joined([cells.pop(name) for _, cells in parts]))
            if column.dictionary.nbytes > limits.CELL_CHARACTERS:
                longest = max(map(len, column.dictionary.to_pylist()))
                limits.check_limit(longest, limits.CELL_CHARACTERS, "characters in a cell", f"{self.source}, {name!r}")
            return column

        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            return Cells(self.source, rows, dict(zip(columns, pool.map(whole, columns), strict=True)), self.separator)

    @abstractmethod
    def parts(self, columns: Mapping[str, int], below: int, streamed: Progress | None = None) -> Iterator[Part]:
        """What `read` joins. A table that is `streamed` reports its progress, and may have any length."""

    def _header_rows(self, below: int) -> list[int]:
        return [number for number in self.top if min(self.header_row, below) <= number <= below]

    def _named_width(self, below: int, asked: Iterable[int] = ()) -> int:
        """How far the header's names reach, or else the columns that were asked for."""
        named = max((reach(self.top[number]) for number in self._header_rows(below)), default=self.width)
        return max([named, *(j + 1 for j in asked)])

    def _stray_cells(self, row: int) -> InputError:
        return InputError(
            f"{self.source}, row {row}: has more cells than the header. "
            "Name the column, or put quotation marks around text that holds the separator."
        )
