"""The long form: a row for each rating, with its user and item. It is read into a sparse matrix."""

# pyarrow.compute makes its functions at run time.
# pyright: reportAttributeAccessIssue=false

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ..errors import InputError
from ..labels import ITEM_NAMES, USER_NAMES, Labelled, Vocabulary, compact, in_order
from ..streaming import read_batches, source_name
from ..streaming.batches import Batch
from ..tables import Table, TableSource, matching_columns
from . import cells

_COLUMNS = {"user": USER_NAMES, "item": ITEM_NAMES, "rating": ("rating", "count", "value", "score", "stars", "plays")}


def names_long_form(header: list[str]) -> bool:
    aliases = {likeliest: others for likeliest, *others in _COLUMNS.values()}
    return len(matching_columns(header, aliases)) == len(aliases)


def read_long(source: TableSource) -> Labelled:
    """Raises `MissingColumnError` if the table is not of this form."""
    header, batches = read_batches(source, _COLUMNS)
    users, items, spellings = Vocabulary(), Vocabulary(), Vocabulary()
    rows, columns, spelt, numbers = _positions(batches, users, items, spellings)
    # Ratings take few values, so each spelling is parsed once, and blamed on the first row that has it.
    text = pc.utf8_trim_whitespace(spellings.labels).to_pandas().to_frame(header.names["rating"])
    table = Table(source_name(source), text.set_axis(numbers[~pd.Index(spelt).duplicated()]), header.separator)
    values = sparse.csr_array((cells.ratings(table, list(text))[spelt, 0], (rows, columns)))
    if values.nnz < len(rows):
        again = pd.MultiIndex.from_arrays([rows, columns]).duplicated().argmax()
        raise InputError(
            f"{table.place(numbers[again])}: user {users.labels[rows[again]].as_py()!r} has rated "
            f"{items.labels[columns[again]].as_py()!r} already. Keep one, or count events with `altruism matrix`."
        )
    del rows, columns, spelt, numbers  # together they outweigh the matrix
    values.eliminate_zeros()
    values, user_ids, item_ids = in_order(values, users.labels, items.labels)
    return values, user_ids.rename(header.names["user"]), item_ids.rename(header.names["item"])


def _positions(batches: Iterator[Batch], *vocabularies: Vocabulary) -> list[np.ndarray]:
    """For each record, the positions of its user, its item and its rating's spelling, and its row in the file."""
    *parts, numbers = zip(
        *((*map(compact, (b.labels("user"), b.labels("item"), b.text("rating"))), b.rows) for b in batches), strict=True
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
