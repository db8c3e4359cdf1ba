"""Cleaning, numbering and sorting the ids of users and items."""

# pyarrow.compute makes its functions at run time.
# pyright: reportAttributeAccessIssue=false

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ..errors import InputError
from ..files.formulas import FORMULA_START, MADE_INERT
from ..tables.batches import Batch
from ..tables.columns import encoded
from .datasets import DATASETS


def _id_names(*nouns: str) -> tuple[str, ...]:
    return (*(f"{noun}_id" for noun in nouns), *nouns)


USER_NAMES = (
    *_id_names("user", "customer", "reader", "reviewer", "member", "visitor", "account"),
    *("uid", "username", *(dataset.user_column for dataset in DATASETS.values())),
)
ITEM_NAMES = (*_id_names("item", "book", "movie", "product", "track", "song", "video", "article"), "asin", "isbn")
RATING_NAMES = ("rating", "count", "value", "score", "stars", "plays")
COUNT_NAMES = ("count", "plays")
TIME_NAMES = ("timestamp", "time", "datetime", "date", "ts", "unix_time", "rated_at", "created_at", "date_added")

Labelled = tuple[np.ndarray | sparse.csr_array, pd.Index, pd.Index]
"""Values, with the user of each row and the item of each column."""

_FAULTS = {
    r"^$": "is blank. Fill it in or delete the row",
    r"^\d([.,]\d+)?[eE]\+\d+$": "has lost digits in a spreadsheet. Export the file again, with ids as text",
    r"[\x00-\x1f]": "holds a line break or control character. Look for a stray quotation mark, or damage",
}


def clean_labels(text: pa.Array, place: Callable[[int], str]) -> pa.Array:
    """Ids as they were before a spreadsheet or pandas saved them: `13.0` and `13` are the same user."""
    if pc.all(pc.ascii_is_alnum(text), min_count=0).as_py():
        return text
    is_ascii = pc.all(pc.string_is_ascii(text)).as_py()
    text = pc.ascii_trim_whitespace(text) if is_ascii else encoded(text).dictionary_decode()
    if pc.any(pc.match_substring_regex(text, "|".join(_FAULTS))).as_py():
        for pattern, problem in _FAULTS.items():
            if (first := pc.index(pc.match_substring_regex(text, pattern), True).as_py()) >= 0:
                label = text[first].as_py()[:80]
                raise InputError(f"{place(first)}: the id {label and f'{label!r} '}{problem}.")
    return pc.replace_substring_regex(text, rf"^(\d+)[.,]00?$|{MADE_INERT}", r"\1\2")


def ids_in(batch: Batch, role: str) -> pa.Array:
    return clean_labels(batch.text(role), lambda position: batch.place(position, role))


def given_or(name: str | None, usual: Sequence[str]) -> Sequence[str]:
    """The names that a column may have."""
    return [name] if name else usual


def inert_labels(text: pa.Array) -> pa.Array:
    """Ids that a spreadsheet opening a CSV file will not run as formulas. `clean_labels` undoes this."""
    return pc.replace_substring_regex(text, f"^({FORMULA_START})", r"'\1")


def compact(labels: pa.Array) -> pa.Array:
    """Labels in less room and quicker to look up: as integers if that loses nothing, and else as a dictionary."""
    if pc.all(pc.ascii_is_decimal(labels)).as_py() and pc.max(pc.binary_length(labels)).as_py() < 19:
        padded = pc.not_equal(labels.filter(pc.starts_with(labels, "0")), "0")
        if not pc.any(padded).as_py():
            return labels.cast(pa.int64())
    return labels.dictionary_encode()


class Vocabulary:
    """The distinct labels met so far. A label keeps the position that it was given first."""

    def __init__(self) -> None:
        self._known = pa.array([], pa.int64())

    def __len__(self) -> int:
        return len(self._known)

    @property
    def labels(self) -> pa.Array:
        return self._known.cast(pa.string())

    def positions(self, parts: Sequence[pa.Array]) -> np.ndarray:
        """The position of every label in these `compact` parts. Known labels are hashed again, so give many at once."""
        if all(pa.types.is_integer(piece.type) for piece in (self._known, *parts)):
            return np.concatenate(self._learn([self._known, *parts]))
        parts = [part.dictionary_encode() for part in parts]
        lookups = self._learn([self.labels, *(part.dictionary.cast(pa.string()) for part in parts)])
        return np.concatenate([lookup[part.indices.to_numpy()] for lookup, part in zip(lookups, parts, strict=True)])

    def _learn(self, pieces: list[pa.Array]) -> list[np.ndarray]:
        """The positions of the labels in each piece after the first, which holds the known ones."""
        merged = pa.concat_arrays(pieces).dictionary_encode()
        self._known = merged.dictionary
        return np.split(merged.indices.to_numpy(), np.cumsum([len(piece) for piece in pieces[:-1]]))[1:]


def in_order(values: sparse.csr_array, users: pa.Array, items: pa.Array) -> tuple[sparse.csr_array, pd.Index, pd.Index]:
    """Users by id, and items from the largest total down, so that the order of a file's rows changes no result."""
    rows, columns = _label_order(users), _label_order(items)
    columns = columns[np.argsort(-values.sum(axis=0)[columns], kind="stable")]
    values = values[rows][:, columns].astype(float, copy=False)
    values.sort_indices()
    return values, pd.Index(users.take(rows), dtype="str"), pd.Index(items.take(columns), dtype="str")


def _label_order(labels: pa.Array) -> np.ndarray:
    """The positions that sort labels: as numbers if they all are, and else as text."""
    keys = {"length": pc.binary_length(labels)} if pc.all(pc.ascii_is_decimal(labels)).as_py() else {}
    table = pa.table({**keys, "label": labels})
    return pc.sort_indices(table, [(key, "ascending") for key in table.column_names]).to_numpy().astype(np.intp)
