"""The long form: a row for each rating, with its user and item. It is read into a sparse matrix."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from ...errors import InputError
from ...tables import Cells, TableFile, matching_columns
from ...tables.batches import Batch, Wanted, read_batches
from ...tables.columns import encoded
from ..labels import ITEM_NAMES, RATING_NAMES, USER_NAMES, Labelled, Vocabulary, compact, given_or, ids_in, in_order
from .cells import checked_ratings


def long_names(user: str | None = None, item: str | None = None, rating: str | None = None) -> Wanted:
    return {
        "user": given_or(user, USER_NAMES),
        "item": given_or(item, ITEM_NAMES),
        "rating": given_or(rating, RATING_NAMES),
    }


def names_long_form(header: list[str]) -> bool:
    aliases = {likeliest: others for likeliest, *others in long_names().values()}
    return len(matching_columns(header, aliases)) == len(aliases)


def read_long(table: TableFile, wanted: Wanted) -> Labelled:
    """Streamed, as it may be too large to read whole. Raises `MissingColumnError` for another form."""
    names, batches = read_batches(table, wanted)
    users, items, spellings = Vocabulary(), Vocabulary(), Vocabulary()
    rows, columns, spelt, numbers = _positions(batches, users, items, spellings)
    # Ratings take few values, so each spelling is parsed once, and an error names its first row.
    first_rows, rating = numbers[~pd.Index(spelt).duplicated()], names["rating"]
    cells = Cells(table.source, first_rows, {rating: encoded(spellings.labels)}, table.separator)
    values = sparse.csr_array((checked_ratings(cells.numbers([rating]), cells, [rating])[spelt, 0], (rows, columns)))
    if values.nnz < len(rows):
        again = pd.MultiIndex.from_arrays([rows, columns]).duplicated().argmax()
        raise InputError(
            f"{cells.place(numbers[again])}: user {users.labels[rows[again]].as_py()!r} has rated "
            f"{items.labels[columns[again]].as_py()!r} already. Keep one, or count events with `altruism matrix`."
        )
    del rows, columns, spelt, numbers  # they take more memory than the matrix
    values.eliminate_zeros()
    values, user_ids, item_ids = in_order(values, users.labels, items.labels)
    return values, user_ids.rename(names["user"]), item_ids.rename(names["item"])


def _positions(batches: Iterator[Batch], *vocabularies: Vocabulary) -> list[np.ndarray]:
    """For each record, the positions of its user, its item and its rating's spelling, and its row in the file."""
    *parts, numbers = zip(
        *((*map(compact, (ids_in(b, "user"), ids_in(b, "item"), b.text("rating"))), b.rows) for b in batches),
        strict=True,
    )
    return [*map(Vocabulary.positions, vocabularies, parts), np.concatenate(numbers)]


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
