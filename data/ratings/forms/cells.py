"""The checks that ratings pass in a table of either shape."""

from collections.abc import Sequence

import numpy as np

from ...errors import InputError
from ...tables import Cells

LARGEST_RATING = 1e100
"""Sums of squares of larger ones could overflow."""


def checked_ratings(values: np.ndarray, cells: Cells, columns: Sequence[str]) -> np.ndarray:
    """The `values` of these columns, if all are finite and none is negative."""
    faults = {
        "is blank. Write 0 for no rating": np.isnan(values),
        "is negative. Ratings start at 0": values < 0,
        "is too large to compute with. Scale the ratings down": values > LARGEST_RATING,
    }
    for problem, wrong in faults.items():
        if wrong.any():
            row, column = np.argwhere(wrong)[0]
            raise InputError(f"{cells.place(cells.rows[row], columns[column])}: the rating {problem}.")
    return values
