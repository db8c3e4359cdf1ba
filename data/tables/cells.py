"""Columns that have been read, and the checks that name a cell's place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from ..errors import InputError
from .columns import as_numpy, encoded, joined, taken
from .numbers import parse_numbers

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Cells:
    """Columns of tidy text, and the numbers of their `rows` in the file. An empty cell is "", and "NA" is text.

    `filled` has the numbers of the rows whose cell was saved empty and holds the value of a merged range. A column
    with no such cell is not in it.
    """

    source: str
    rows: np.ndarray
    columns: Mapping[str, pa.DictionaryArray]
    separator: str = ""
    filled: Mapping[str, np.ndarray] = field(default_factory=dict)

    def distinct(self, name: str) -> tuple[list[str], np.ndarray]:
        """The values that occur in a column, and each row's position among them."""
        return self.columns[name].dictionary.to_pylist(), as_numpy(self.columns[name].indices)

    def series(self, name: str) -> "pd.Series":
        import pandas as pd

        return pd.Series(self.columns[name].cast(pa.large_string()), self.rows, "str", name)

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame({name: self.series(name).array for name in self.columns}, self.rows, copy=False)

    def take(self, positions: np.ndarray | Sequence[int]) -> "Cells":
        """Only the rows at these positions, or those where a mask is true."""
        every = np.arange(len(self.rows))
        if np.array_equal(kept := every[positions], every):
            return self
        columns = {name: encoded(taken(column, kept)) for name, column in self.columns.items()}
        rows = self.rows[kept]
        filled = {name: np.intersect1d(numbers, rows) for name, numbers in self.filled.items()}
        return replace(self, rows=rows, columns=columns, filled={name: at for name, at in filled.items() if len(at)})

    def place(self, row: object, column: object = None) -> str:
        """Where a cell is, in the words that every message starts with."""
        return f"{self.source}, row {row}" + ("" if column is None else f", column {column!r}")

    def require_filled(self, column: str) -> None:
        values, codes = self.distinct(column)
        if "" in values:
            row = self.rows[np.argmax(codes == values.index(""))]
            raise InputError(f"{self.place(row, column)}: is blank. Fill it in or delete the row.")

    def require_unique(self, column: str) -> None:
        if len(self.columns[column].dictionary) < len(self.rows):
            values, codes = self.distinct(column)
            first = np.unique(codes, return_index=True)[1][codes]
            again = np.argmax(first < np.arange(len(codes)))
            place, value = self.place(self.rows[again], column), values[codes[again]]
            raise InputError(f"{place}: {value!r} repeats row {self.rows[first[again]]}. Keep one of them.")

    def numbers(self, columns: Sequence[str]) -> np.ndarray:
        """These columns as finite floats, with NaN for blanks. They share one decimal mark."""
        dictionaries = [self.columns[name].dictionary for name in columns]
        codes, start = np.empty((len(self.rows), len(columns)), np.int32), 0
        for j, name in enumerate(columns):
            codes[:, j] = start + as_numpy(self.columns[name].indices)
            start += len(dictionaries[j])

        def place(code: int) -> str:
            j, i = np.argwhere(code == codes.T)[0]
            return self.place(self.rows[i], columns[j])

        return parse_numbers(joined(dictionaries), self.separator, place)[codes]
