"""A few columns of a table of any length, found by their roles and streamed in batches."""

# pyarrow.compute makes its functions at run time.
# pyright: reportAttributeAccessIssue=false

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError, listing
from ..results import Progress, no_progress
from .columns import RawColumn, cell_text, joined, taken
from .header import matching_columns
from .table_file import BATCH_ROWS, Part, TableFile

Wanted = Mapping[str, Sequence[str]]
"""Each role that a column must fill, with the names that it may have, the likeliest first."""


class MissingColumnError(InputError):
    """The file is readable, and has no column for one of the roles."""


@dataclass(frozen=True)
class Batch:
    """The cells of some `rows` by role, as the format gave them. `names` are those of the columns in the file."""

    table: TableFile
    names: Mapping[str, str]
    rows: np.ndarray
    cells: Mapping[str, RawColumn]

    def place(self, position: int, role: str) -> str:
        return f"{self.table.source}, {self.table.unit} {self.rows[position]}, column {self.names[role]!r}"

    def take(self, positions: np.ndarray) -> "Batch":
        cells = {role: taken(column, positions) for role, column in self.cells.items()}
        return replace(self, rows=self.rows[positions], cells=cells)

    def values(self, role: str) -> list[Any]:
        """A column as Python objects, which may be lists or mappings."""
        if isinstance(column := self.cells[role], list):
            return [msgspec.json.decode(cell) if isinstance(cell, msgspec.Raw) else cell for cell in column]
        cells = column.to_pylist()
        return [dict(pairs or ()) for pairs in cells] if pa.types.is_map(column.type) else cells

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


def read_batches(
    table: TableFile, wanted: Wanted, progress: Progress = no_progress
) -> tuple[dict[str, str], Iterator[Batch]]:
    """The name of the column that fills each role, and their cells in one or more batches, none empty."""
    row, positions = _find_roles(table, wanted)
    names = {role: table.top[row][j] for role, j in positions.items()}
    batches = (Batch(table, names, *part) for part in _gathered(table.parts(positions, row, progress)))
    batches = (batch for batch in (map(_without_headers, batches) if row else batches) if len(batch.rows))
    if (first := next(batches, None)) is None:
        raise InputError(f"{table.source}: has a header and no rows under it.")
    return names, chain(iter([first]), batches)  # iter lets the first batch be freed once it is used


def without_type(name: str) -> str:
    """RecBole's files head a column with its type as well, as in `user_id:token`."""
    return re.sub(r":(token|float)(_seq)?$", "", name)


def _find_roles(table: TableFile, wanted: Wanted) -> tuple[int, dict[str, int]]:
    """The first row that names every wanted column, and their positions."""
    nearest: tuple[dict[str, int], list[str]] = {}, table.top[table.header_row]
    for row, names in table.possible_headers():
        positions: dict[str, int] = {}
        free = list(map(without_type, names))
        for role, (likeliest, *others) in wanted.items():
            for j in matching_columns(free, {likeliest: others}) or matching_columns(names, {likeliest: ()}):
                positions[role], free[j] = j, ""
        if len(set(positions.values())) == len(wanted):
            if repeated := [names[j] for j in positions.values() if names.count(names[j]) > 1]:
                raise InputError(
                    f"{table.source}: more than one column is named {listing(repeated)}. Keep one of them."
                )
            return row, positions
        nearest = max(nearest, (positions, names), key=lambda found: len(found[0]))
    if table.top[table.header_row][0].count("::") > 1:
        raise InputError(f"{table.source}: has '::' between its cells. Replace that with tabs, under a header row.")
    role = next((role for role in wanted if role not in nearest[0]), list(wanted)[-1])
    raise MissingColumnError(
        f"{table.source}: has no {role} column, such as {listing(wanted[role][:3])}. The header has "
        f"{listing(filter(None, nearest[1]))}. Name the column with --{role}-column, "
        "or add a header row if there is none."
    )


def _gathered(parts: Iterable[Part]) -> Iterator[Part]:
    """Small parts joined, so that what is done once for each batch costs little."""
    parts = iter(parts)
    for first in parts:
        waiting, length = [first], len(first[0])
        while length < BATCH_ROWS and (part := next(parts, None)):
            waiting.append(part)
            length += len(part[0])
        rows, cells = zip(*waiting, strict=True)
        yield np.concatenate(rows), {role: joined([each[role] for each in cells]) for role in first[1]}


def _without_headers(batch: Batch) -> Batch:
    """Headers remain among the rows where files were joined end to end."""
    again = np.ones(len(batch.rows), bool)
    for role, name in batch.names.items():
        again &= pc.equal(pc.ascii_trim_whitespace(batch.text(role)), name).to_numpy(zero_copy_only=False)
        if not again.any():
            return batch
    return batch.take(np.flatnonzero(~again))
