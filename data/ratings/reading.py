"""A ratings matrix from a file or a DataFrame, in whichever form it has."""

import logging
from pathlib import Path
from typing import TypedDict

import pandas as pd

from ..errors import InputError
from ..files import file_on_disk
from ..tables import TableSource, open_table
from ..tables.batches import MissingColumnError
from ..tables.opening import source_name
from .datasets import DATASETS
from .forms.long import LoadedMatrix, long_names, read_long
from .forms.npz import read_npz
from .forms.wide import read_wide
from .labels import TIME_NAMES, given_or
from .matrix import Ratings

RatingsSource = Ratings | TableSource

_log = logging.getLogger(__name__)


class ReadingOptions(TypedDict, total=False):
    """The options of `read_ratings`, for functions that pass them on."""

    user_column: str | None
    item_column: str | None
    rating_column: str | None
    as_is: bool
    sheet: str | None
    encoding: str | None


def read_ratings(
    source: RatingsSource,
    *,
    user_column: str | None = None,
    item_column: str | None = None,
    rating_column: str | None = None,
    as_is: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
    times: bool | str = False,
) -> Ratings:
    """Read a ratings matrix.

    A table with a user, an item and a rating column gives a sparse matrix. Any other has a row for each user: her id,
    then a column for each genre or item. A DataFrame may have the ids in its index.

    Args:
        source: A DataFrame, or the path of a CSV file, a workbook, Parquet or .npz.
        user_column, item_column, rating_column: These columns' names, if they are not usual ones.
        as_is: Take all numbers for ratings. Otherwise rows and columns of totals or means are left out, with a logged
            warning.
        sheet, encoding: See `altruism.data`.
        times: Also read when each rating was given: from the column of this name, or if `True`, of a usual name.

    Returns:
        `Ratings`, with the `values` and the ids of `users` and `items`.

    Example:
        >>> read_ratings(pd.DataFrame({"user": ["a", "b"], "item": ["x", "y"], "rating": [5, 3]})).values.toarray()
        array([[5., 0.],
               [0., 3.]])
    """
    if isinstance(source, Ratings):
        return source
    name = source_name(source)
    if name.lower().endswith(".npz"):
        found, notes = LoadedMatrix(read_npz(Path(name))), []
    else:
        found, notes = _from_table(source, user_column, item_column, rating_column, as_is, sheet, encoding, times)
    values, users, items = found.matrix
    if len(items) < 2 or users.empty:
        raise InputError(f"{name}: needs the ratings of at least one user and two items or genres.")
    for note in notes:
        _log.warning("%s: %s", name, note)
    files = () if isinstance(source, pd.DataFrame) else (file_on_disk(Path(source)),)
    origin = [(known.name, known.credit) for known in DATASETS.values() if known.user_column == users.name]
    dataset, credit = origin[0] if origin else ("", "")
    return Ratings(values, users, items, name, dataset, credit, files, tuple(notes), found.are_counts, found.times)


def _from_table(
    source: TableSource,
    user: str | None,
    item: str | None,
    rating: str | None,
    as_is: bool,
    sheet: str | None,
    encoding: str | None,
    times: bool | str,
) -> tuple[LoadedMatrix, list[str]]:
    named = {name: () for name in (user, item, rating) if name}
    table = open_table(source, sheet=sheet, encoding=encoding, required=named)
    timed = {"time": given_or(None if times is True else times, TIME_NAMES)} if times else {}
    if item or rating or times or not as_is:
        try:
            return read_long(table, {**long_names(user, item, rating), **timed}), []
        except MissingColumnError:
            if item or rating or times:
                raise
    matrix, notes = read_wide(table, source if isinstance(source, pd.DataFrame) else None, user, as_is)
    return LoadedMatrix(matrix), notes
