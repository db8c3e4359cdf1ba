"""A run of records from a streamed file, and how its columns are found."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from ..errors import InputError, listing
from ..grids import cell_text
from ..labels import clean_labels
from ..tables import matching_columns

BATCH_ROWS = 1 << 14

Wanted = Mapping[str, Sequence[str]]
"""Each role that a column must fill, with the names that it may have, the likeliest first."""


class MissingColumnError(InputError):
    """The file is readable, and has no column for one of the roles."""


@dataclass(frozen=True)
class Header:
    """The name and the position of the column that fills each role."""

    names: dict[str, str]
    positions: dict[str, int]
    separator: str = ","
    """As in `Table`, where it decides what a comma in a number can mean."""


def find_header(rows: Iterable[Sequence[str]], wanted: Wanted, source: str) -> tuple[int, Header]:
    """The first of `rows` that names every wanted column, and how many rows come before it."""
    nearest: tuple[dict[str, int], Sequence[str]] = {}, []
    for number, names in enumerate(rows):
        positions: dict[str, int] = {}
        for role, (likeliest, *others) in wanted.items():
            free = ["" if j in positions.values() else name for j, name in enumerate(names)]
            for j in matching_columns(free, {likeliest: others}):
                positions[role] = j
        if len(positions) == len(wanted):
            if repeated := [names[j] for j in positions.values() if names.count(names[j]) > 1]:
                raise InputError(f"{source}: more than one column is named {listing(repeated)}. Keep one of them.")
            return number, Header({role: names[j].strip() for role, j in positions.items()}, positions)
        nearest = max(nearest, (positions, names), key=lambda row: (len(row[0]), sum(map(bool, row[1]))))
    if not any(nearest[1]):
        raise InputError(f"{source}: is empty.")
    role = next(role for role in wanted if role not in nearest[0])
    raise MissingColumnError(
        f"{source}: has no {role} column, such as {listing(wanted[role][:3])}. "
        f"The header has {listing(nearest[1])}. Name the column with --{role}-column."
    )


@dataclass(frozen=True)
class Batch:
    """The wanted cells of some records, by role, as the format gave them. `rows` are their numbers in the file."""

    source: str
    header: Header
    rows: np.ndarray
    cells: Mapping[str, Any]
    unit: str = "row"

    def place(self, position: int, role: str) -> str:
        return f"{self.source}, {self.unit} {self.rows[position]}, column {self.header.names[role]!r}"

    def take(self, positions: np.ndarray) -> "Batch":
        cells = {
            role: [column[i] for i in positions.tolist()] if isinstance(column, list) else column.take(positions)
            for role, column in self.cells.items()
        }
        return replace(self, rows=self.rows[positions], cells=cells)

    def values(self, role: str) -> list[Any]:
        """A column as Python objects, which may be lists or mappings."""
        if isinstance(column := self.cells[role], list):
            return [msgspec.json.decode(cell) if isinstance(cell, msgspec.Raw) else cell for cell in column]
        return column.to_pylist(maps_as_pydicts="lossy")

    def text(self, role: str) -> pa.Array:
        """A column as text, with "" where a cell is empty."""
        column = self.cells[role]
        try:
            column = pa.array(column) if isinstance(column, list) else column
            if pa.types.is_floating(column.type):
                column = column.cast(pa.int64())
            return column.cast(pa.string()).fill_null("")
        except (pa.ArrowException, OverflowError):  # mixed types, decimals, or numbers beyond 64 bits
            return pa.array(map(cell_text, self.values(role)), pa.string())

    def labels(self, role: str) -> pa.Array:
        """A column of ids."""
        return clean_labels(self.text(role), lambda position: self.place(position, role))


def gathered(batches: Iterable[Batch]) -> Iterator[Batch]:
    """Small batches joined, so that what is done once for each batch costs little."""
    waiting: list[Batch] = []
    rows = 0
    for batch in batches:
        waiting.append(batch)
        if (rows := rows + len(batch.rows)) >= BATCH_ROWS:
            yield _joined(waiting)
            waiting, rows = [], 0
    if waiting:
        yield _joined(waiting)


def _joined(batches: list[Batch]) -> Batch:
    columns = {role: [batch.cells[role] for batch in batches] for role in batches[0].cells}
    cells = {
        role: list(itertools.chain(*parts)) if isinstance(parts[0], list) else pa.concat_arrays(parts)
        for role, parts in columns.items()
    }
    return replace(batches[0], rows=np.concatenate([batch.rows for batch in batches]), cells=cells)
