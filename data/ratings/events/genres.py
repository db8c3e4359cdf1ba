"""Which genres each item has, from a file with an item's genres in one row or in several."""

# pyarrow.compute makes its functions at run time.
# pyright: reportAttributeAccessIssue=false

import ast
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ... import limits
from ...errors import InputError, caseless, find_name, name_key
from ...tables import TableSource, open_table
from ...tables.batches import Batch, read_batches
from ...tables.columns import tidy
from ..labels import ids_in

GENRE_NAMES = ("genre", "genres", "category", "categories", "tag", "tags", "shelf", "shelves")


@dataclass(frozen=True, eq=False)
class Genres:
    """The item in each row of a genre file, and which of the distinct `combinations` of `names` the row gives it."""

    names: list[str]
    items: pa.ChunkedArray
    combination_of: np.ndarray
    combinations: sparse.csr_array

    def of(self, items: pa.Array) -> sparse.csr_array:
        """A row for each of `items`, with a 1 under each of its genres."""
        # Only the asked items are hashed: all of a catalogue's ids would take more memory than the matrix.
        asked = pc.index_in(self.items, items)
        rows, columns = asked.drop_null().to_numpy(), self.combination_of[asked.is_valid().to_numpy()]
        shape = len(items), len(self.combinations.indptr) - 1
        return (sparse.csr_array((np.ones(len(rows), np.int32), (rows, columns)), shape) @ self.combinations).sign()


@dataclass(frozen=True, eq=False)
class GenreFile:
    """How to read a genre file. A name in `drop` must occur in it, and one in `non_genres` may."""

    source: TableSource
    item_names: Sequence[str]
    genre_names: Sequence[str] = GENRE_NAMES
    separator: str | None = None
    drop: Sequence[str] = ()
    non_genres: Sequence[str] = ()
    sheet: str | None = None
    encoding: str | None = None

    def read(self, only: pa.Array | None = None) -> Genres:
        """The genres of all items, or, much faster, of `only` these."""
        codes: dict[tuple[str, ...], int] = {}
        items, combination_of = [], []
        required = {names[0]: names for names in (self.item_names, self.genre_names)}
        table = open_table(self.source, sheet=self.sheet, encoding=self.encoding, required=required)
        for batch in read_batches(table, {"genre-item": self.item_names, "genre": self.genre_names})[1]:
            labels = ids_in(batch, "genre-item")
            if only is not None:
                kept = np.flatnonzero(pc.is_in(labels, only).to_numpy(zero_copy_only=False))
                batch, labels = batch.take(kept), labels.take(kept)
            items.append(labels)
            combination_of.append(np.array([codes.setdefault(c, len(codes)) for c in self._cells(batch)], np.int32))
        spellings = {caseless(name): name for combination in reversed(codes) for name in combination}
        if only is not None and not set(map(name_key, self.drop)) <= set(map(name_key, spellings)):
            return self.read()  # the name may be a genre of other items only, or a typo
        names = self._kept(sorted(spellings.values()), table.source)
        return Genres(names, pa.chunked_array(items, pa.string()), np.concatenate(combination_of), _table(codes, names))

    def _cells(self, batch: Batch) -> Iterable[tuple[str, ...]]:
        for position, cell in enumerate(batch.values("genre")):
            try:
                yield _in_text(cell, self.separator) if isinstance(cell, str) else _in_value(cell)
            except TypeError:
                raise InputError(
                    f"{batch.place(position, 'genre')}: {str(cell)[:80]!r} is not a list of genres. Join names with |."
                ) from None

    def _kept(self, names: list[str], place: str) -> list[str]:
        limits.check_limit(len(names), limits.COLUMNS, "genres", place)
        # "Action, Comedy" is two genres and "comics, graphic" is one. A part shared by two names suggests a separator.
        words = Counter(word for name in names for word in {part.strip().casefold() for part in name.split(",")})
        if self.separator is None and (shared := [word for word, count in words.items() if count > 1]):
            raise InputError(
                f"{place}: {shared[0]!r} is part of several genres, so commas may be what joins them. "
                'Give --genre-separator "," to split at commas, or --genre-separator "|" to keep these names whole.'
            )
        dropped = {find_name("genre", name, names, place) for name in self.drop}
        return [name for name in names if name not in dropped and name not in self.non_genres]


@lru_cache(maxsize=1 << 12)
def _in_text(cell: str, separator: str | None) -> tuple[str, ...]:
    """The genres in a cell: names joined by a separator, or a list or mapping as JSON or pandas writes it."""
    if cell.lstrip().startswith(("[", "{")):
        for parse in (msgspec.json.decode, ast.literal_eval):
            try:
                return _in_value(parse(cell.strip()))
            except (ValueError, SyntaxError, RecursionError, MemoryError):
                continue
    return _in_value(cell.split(separator) if separator else re.split("[|;]", cell))


def _in_value(value: object) -> tuple[str, ...]:
    if isinstance(value, dict):
        value = [name for name, count in value.items() if count is not None]
    elif not isinstance(value, list | tuple | set | np.ndarray):
        value = [value]
    return _tidied(tuple(value))


@lru_cache(maxsize=1 << 14)
def _tidied(names: tuple[object, ...]) -> tuple[str, ...]:
    return tuple(sorted({" ".join(tidy(name).split()) for name in names} - {""}))


def _table(combinations: Iterable[tuple[str, ...]], names: list[str]) -> sparse.csr_array:
    column = {caseless(name): j for j, name in enumerate(names)}
    rows = [[column[key] for name in combination if (key := caseless(name)) in column] for combination in combinations]
    columns, ends = [j for row in rows for j in row], np.cumsum([0, *map(len, rows)])
    return sparse.csr_array((np.ones(len(columns), np.int32), columns, ends), (len(rows), len(names)))
