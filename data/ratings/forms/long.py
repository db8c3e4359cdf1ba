"""The long form: a row for each rating, with its user and item. It is read into a sparse matrix."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from ...errors import InputError
from ...tables import Cells, TableFile, matching_columns
from ...tables.batches import Batch, Wanted, read_batches, without_type
from ...tables.columns import encoded
from ...tables.times import time_readings, utc_offsets
from ..labels import (
    COUNT_NAMES,
    ITEM_NAMES,
    RATING_NAMES,
    USER_NAMES,
    Labelled,
    Vocabulary,
    compact,
    given_or,
    ids_in,
    in_order,
)
from .cells import checked_ratings


class LoadedMatrix(NamedTuple):
    """A matrix as read from a file. `are_counts` and `times` are those of `Ratings`."""

    matrix: Labelled
    are_counts: bool = False
    times: sparse.csr_array | None = None


def long_names(user: str | None = None, item: str | None = None, rating: str | None = None) -> Wanted:
    return {
        "user": given_or(user, USER_NAMES),
        "item": given_or(item, ITEM_NAMES),
        "rating": given_or(rating, RATING_NAMES),
    }


def names_long_form(header: list[str]) -> bool:
    aliases = {likeliest: others for likeliest, *others in long_names().values()}
    return len(matching_columns(header, aliases)) == len(aliases)


def read_long(table: TableFile, wanted: Wanted) -> LoadedMatrix:
    """Streamed, as it may be too large to read whole. Raises `MissingColumnError` for another form."""
    names, batches = read_batches(table, wanted)
    known = {role: Vocabulary() for role in wanted}
    positions, numbers = _positions(batches, known)
    users, items, rating = known["user"].labels, known["item"].labels, names["rating"]
    cells = _spellings(table, rating, known["rating"], positions["rating"], numbers)
    given = checked_ratings(cells.numbers([rating]), cells, [rating])[positions.pop("rating"), 0]
    values = sparse.csr_array((given, (positions["user"], positions["item"])))
    if values.nnz < len(numbers):
        again = pd.MultiIndex.from_arrays([positions["user"], positions["item"]]).duplicated().argmax()
        raise InputError(
            f"{cells.place(numbers[again])}: user {users[positions['user'][again]].as_py()!r} has rated "
            f"{items[positions['item'][again]].as_py()!r} already. Keep one, or count events with `altruism matrix`."
        )
    times = None
    if "time" in wanted:
        ranks = _time_ranks(_spellings(table, names["time"], known["time"], positions["time"], numbers), names["time"])
        times = sparse.csr_array((ranks[positions["time"]], (positions["user"], positions["item"])))
    del positions, numbers, given  # they take more memory than the matrix
    values.eliminate_zeros()
    values, user_ids, item_ids = in_order(values, users, items)
    if times is not None:
        rows, columns = pd.Index(users, dtype="str"), pd.Index(items, dtype="str")
        times = times[rows.get_indexer(user_ids)][:, columns.get_indexer(item_ids)].sorted_indices()
    are_counts = bool(matching_columns([without_type(rating)], {COUNT_NAMES[0]: COUNT_NAMES}))
    return LoadedMatrix((values, user_ids.rename(names["user"]), item_ids.rename(names["item"])), are_counts, times)


def _spellings(table: TableFile, column: str, known: Vocabulary, positions: np.ndarray, rows: np.ndarray) -> Cells:
    """A column's distinct cells with their first rows, so that each is parsed once and an error has a place."""
    return Cells(
        table.source, rows[~pd.Index(positions).duplicated()], {column: encoded(known.labels)}, table.separator
    )


def _time_ranks(cells: Cells, column: str) -> np.ndarray:
    """Each time's place in their order, from 1. Numbers are in order whatever their unit."""
    cells.require_filled(column)
    text = cells.series(column)
    if text.str.fullmatch(r"\d+([.,]\d+)?").all():
        readings = [pd.Series(cells.numbers([column])[:, 0])]
    else:
        readings = [clock - utc_offsets(text) for clock in time_readings(text)]
    if len(readings) != 1:
        fault = "could have the day or the month first" if readings else "cannot all be read as dates"
        raise InputError(f"{cells.source}, column {column!r}: the times {fault}. Write them like 2025-01-31 14:05:00.")
    return readings[0].rank(method="dense").to_numpy()


def _positions(
    batches: Iterator[Batch], vocabularies: dict[str, Vocabulary]
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """For each record, the position of its cell in each role's vocabulary, and its row in the file."""

    def cells(batch: Batch) -> list[pa.Array]:
        return [compact(ids_in(batch, role) if role in ("user", "item") else batch.text(role)) for role in vocabularies]

    *parts, numbers = zip(*((*cells(batch), batch.rows) for batch in batches), strict=True)
    positions = map(Vocabulary.positions, vocabularies.values(), parts)
    return dict(zip(vocabularies, positions, strict=True)), np.concatenate(numbers)


def long_columns(values: sparse.csr_array, users: pa.Array, items: pa.Array) -> list[pa.Array]:
    """The three columns, with a rating of 0 for any user or item that would otherwise be lost."""
    entries = values.tocoo()
    idle = np.flatnonzero(np.diff(values.indptr) == 0)
    unrated = np.flatnonzero(np.bincount(entries.col, minlength=len(items)) == 0)
    zeros = np.array(sorted({*((i, 0) for i in idle), *((0, j) for j in unrated)}), np.int32).reshape(-1, 2)
    return [
        pa.DictionaryArray.from_arrays(np.append(entries.row, zeros[:, 0]), users),
        pa.DictionaryArray.from_arrays(np.append(entries.col, zeros[:, 1]), items),
        pa.array(np.append(entries.data, np.zeros(len(zeros)))),
    ]
