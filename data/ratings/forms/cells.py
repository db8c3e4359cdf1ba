"""The checks that ids and ratings pass in a table of either shape."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from ..errors import InputError
from ..labels import clean_labels
from ..tables import Table

LARGEST_RATING = 1e100
"""Sums of squares of larger ones could overflow."""


def ids(table: Table, column: str) -> pa.Array:
    text = pa.table({column: table.cells[column]})[column].combine_chunks().cast(pa.string())
    return clean_labels(text, lambda position: table.place(table.cells.index[position], column))


def ratings(table: Table, columns: Sequence[str]) -> np.ndarray:
    """These columns as finite, non-negative numbers."""
    cells = table.cells[list(columns)]
    typed = all(map(pd.api.types.is_numeric_dtype, cells.dtypes))
    values = np.ascontiguousarray(cells.to_numpy(float, copy=True)) if typed else table.numbers(columns)
    faults = {
        "is blank. Write 0 for no rating": np.isnan(values),
        "is negative. Ratings start at 0": values < 0,
        "is too large to compute with. Scale the ratings down": values > LARGEST_RATING,
    }
    for problem, wrong in faults.items():
        if wrong.any():
            row, column = np.argwhere(wrong)[0]
            raise InputError(f"{table.place(cells.index[row], columns[column])}: the rating {problem}.")
    return values
