"""Delimited text. Arrow reads the regular blocks on every core, and the csv module the irregular ones."""

import csv
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from .. import limits
from ..errors import InputError
from ..files.text import TextFile
from ..results import Progress
from .columns import CODED_TEXT, blank_rows, taken, text_array
from .header import TOP_ROWS, top_of
from .records import find_separator, records, whole_records
from .table_file import Part, TableFile

_BLOCK_BYTES, _LARGEST_BLOCK, _BYTES_PER_COLUMN = 1 << 20, 1 << 23, 1 << 14
"""Small blocks stay in the cache, but each column costs something in every block."""
_SAMPLED_BLOCKS = 4


def open_delimited(text: TextFile) -> TableFile:
    separator, declared = find_separator(b"".join(islice(text.blocks(), _SAMPLED_BLOCKS)))
    filled: dict[int, list[str]] = {}
    row = 0
    try:
        blocks = _record_blocks(text.blocks(), separator, declared)
        for record in chain.from_iterable(records(str(block, "utf-8"), separator) for block, _ in blocks):
            row += 1
            if "".join(record).strip():
                filled[row] = record
            if len(filled) == TOP_ROWS:
                break
    except csv.Error as error:
        raise _malformed(text, row + 1, error) from None
    counts = {row: len(record) for row, record in filled.items()}
    widths = Counter(counts.values())
    usual = max(widths, key=lambda width: (widths[width], width), default=0)
    top = top_of(filled.items())
    return _Delimited(text, declared, usual, source=str(text.path), top=top, separator=separator, cell_counts=counts)


def _record_blocks(blocks: Iterator[bytes], separator: str, declared: int) -> Iterator[tuple[memoryview, bool]]:
    return whole_records(chain([next(blocks, b"")[declared:]], blocks), separator)


def _malformed(text: TextFile, row: int, error: csv.Error) -> InputError:
    return InputError(f"{text.path}, row {row}: {error}. Mend it, or download the file again.")


@dataclass(frozen=True)
class _Width:
    """How many `cells` the header has, and how far the `named` ones reach."""

    cells: int
    named: int

    def beyond(self, length: int) -> range:
        """Where a record of this length must be empty.

        If every line closes with a separator, a stray one pushes a value under the header's last, empty cell. So only
        a record that is no longer than the header may fill an untitled column.
        """
        return range(self.named if length > self.cells else length, length)


@dataclass(frozen=True, eq=False)
class _Delimited(TableFile):
    text: TextFile
    declared: int
    """The length of the `sep=` line."""
    usual: int
    """How many cells most records have."""

    def parts(self, columns: Mapping[str, int], below: int, streamed: Progress | None = None) -> Iterator[Part]:
        width, row = self._width(columns, below), 1
        size = 0 if streamed else min(max(_BLOCK_BYTES, len(columns) * _BYTES_PER_COLUMN), _LARGEST_BLOCK)
        kind = pa.string() if streamed else CODED_TEXT
        blocks = _record_blocks(self.text.blocks(size, streamed), self.separator, self.declared)
        try:
            for block, parsed in _ahead(lambda block: self._regular(block, columns, width, kind), blocks):
                length, (filled, cells) = parsed or self._irregular(block, columns, width, kind, row, below)
                if not streamed:
                    limits.check_limit((row + length - 1) * self.usual, limits.CELLS, "cells", self.source)
                start = filled.searchsorted(below - row, "right")
                yield row + filled[start:], {name: column[start:] for name, column in cells.items()} if start else cells
                row += length
        except csv.Error as error:
            raise _malformed(self.text, row, error) from None

    def _width(self, columns: Mapping[str, int], below: int) -> _Width:
        cells, asked = self.header_width(below), self._named_width(below, columns.values())
        return _Width(asked, asked) if asked > cells else _Width(cells, self._named_width(below))

    def _regular(
        self, block: memoryview, columns: Mapping[str, int], width: _Width, kind: Any
    ) -> tuple[int, Part] | None:
        """How many records a block has, and those that hold anything. None unless all have the usual width."""
        beyond = width.beyond(self.usual)
        # The last row of the top is likely to be data, and one of its filled cells to be filled in most rows.
        witness = next(j for j, cell in enumerate(self.top[max(self.top)]) if cell)
        try:
            parsed = self._parsed(block, [witness, *columns.values(), *beyond], kind)
        except (pa.ArrowInvalid, pa.ArrowKeyError):
            return None
        length = len(parsed[witness])
        if beyond and len(blank_rows(map(parsed.__getitem__, beyond), length)) < length:
            return None
        if len(blank := blank_rows(parsed.values(), length)) and len(parsed) < self.usual:
            blank = blank_rows(self._parsed(block, range(self.usual), pa.string()).values(), length)
        filled = np.delete(np.arange(length), blank)
        return length, (
            filled,
            {name: taken(parsed[j], filled) if len(blank) else parsed[j] for name, j in columns.items()},
        )

    def _parsed(self, block: memoryview, positions: Iterable[int], kind: Any) -> dict[int, pa.Array]:
        names = {j: str(j) for j in positions}
        table = pyarrow.csv.read_csv(
            pa.BufferReader(block),
            pyarrow.csv.ReadOptions(
                use_threads=False, block_size=len(block) + 1, column_names=list(map(str, range(self.usual)))
            ),
            pyarrow.csv.ParseOptions(delimiter=self.separator, newlines_in_values=True, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                check_utf8=False, include_columns=list(names.values()), column_types=dict.fromkeys(names.values(), kind)
            ),
        )
        return dict(zip(names, table.combine_chunks().to_batches()[0].columns, strict=True))

    def _irregular(
        self, block: memoryview, columns: Mapping[str, int], width: _Width, kind: Any, row: int, below: int
    ) -> tuple[int, Part]:
        """The same for any block, which starts at `row`."""
        every = list(records(str(block, "utf-8"), self.separator))
        filled = {i: record for i, record in enumerate(every) if row + i > below and "".join(record).strip()}
        for i, record in filled.items():
            if any(record[j].strip() for j in width.beyond(len(record))):
                raise self._stray_cells(row + i)
        if (last := len(every) - 1) in filled and len(every[last]) < self.usual and block[-1] not in b"\r\n":
            raise InputError(f"{self.source}, row {row + last}: the file is cut off in this row. Download it again.")
        cells = {
            name: text_array(record[j] if j < len(record) else "" for record in filled.values()).cast(kind)
            for name, j in columns.items()
        }
        return len(every), (np.array(list(filled), int), cells)


def _ahead(parse: Callable[[memoryview], Any], blocks: Iterator[tuple[memoryview, bool]]) -> Iterator[tuple[Any, Any]]:
    """Each block in turn with its parse, if it is regular. A few are parsed ahead, so that every core is busy."""
    waiting: deque[tuple[memoryview, Future[Any] | None]] = deque()

    def drained(down_to: int) -> Iterator[tuple[Any, Any]]:
        while len(waiting) > down_to:
            block, parsing = waiting.popleft()
            yield block, parsing and parsing.result()

    with ThreadPoolExecutor(cores := min(pa.cpu_count(), 8)) as pool:
        try:
            for block, regular in blocks:
                waiting.append((block, pool.submit(parse, block) if regular else None))
                yield from drained(2 * cores)
        except csv.Error:
            yield from drained(0)  # the rows before a fault must be counted, to name its place
            raise
        yield from drained(0)
