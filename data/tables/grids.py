"""Tables whose columns are at hand one by one: DataFrames, sheets and the files of statistics programs."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from ..results import Progress
from .columns import RawColumn, blank_rows, taken
from .header import TOP_ROWS, Top, top_of
from .table_file import BATCH_ROWS, Part, TableFile

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Grid(TableFile):
    """`column` gives the cells at a position, in rows 1 to `height`."""

    column: Callable[[int], RawColumn] = field(repr=False)
    height: int

    def header_width(self, below: int) -> int:
        rows = np.arange(1, self.height + 1)
        for j in range(self._named_width(below), self.width):
            if not (np.delete(rows, blank_rows([self.column(j)], self.height)) > below).any():
                return j
        return self.width

    def parts(self, columns: Mapping[str, int], below: int, streamed: Progress | None = None) -> Iterator[Part]:
        rows = np.arange(1, self.height + 1)
        if beyond := range(self._named_width(below, columns.values()), self.width):
            stray = np.delete(rows, blank_rows(map(self.column, beyond), self.height))
            if (stray > below).any():
                raise self._stray_cells(stray[stray > below][0])
        rows = np.delete(rows, blank_rows(map(self.column, range(self.width)), self.height))
        rows = rows[rows > below]
        cells = {name: self.column(j) for name, j in columns.items()}
        for run in np.split(rows, range(BATCH_ROWS, len(rows), BATCH_ROWS)) if streamed else [rows]:
            yield run, {name: taken(column, run - 1) for name, column in cells.items()}


def named_top(names: list[str], first_rows: list[list[object]]) -> Top:
    """The top of a table whose format names its columns."""
    return {0: [""] * len(names)} | top_of(enumerate([names, *first_rows]))


def open_frame(frame: "pd.DataFrame", source: str) -> Grid:
    # A named index is data like any column.
    frame = frame.reset_index([name for name in frame.index.names if name is not None and name not in frame])
    head = frame.head(TOP_ROWS).astype(object)
    top = named_top(list(map(str, frame.columns)), np.where(head.isna(), "", head).tolist()) if frame.shape[1] else {}
    return Grid(lambda j: _raw(frame.iloc[:, j]), len(frame), source=source, top=top)


def _raw(column: "pd.Series") -> RawColumn:
    if column.dtype == "category":
        column = column.astype(column.cat.categories.dtype if column.notna().all() else object)
    if column.dtype.kind in "biuf" or column.dtype == "str":
        return pa.table({"cells": column})["cells"].combine_chunks()
    return column.astype(object).where(column.notna(), None).to_list()
