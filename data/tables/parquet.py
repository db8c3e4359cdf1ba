"""Parquet, which is streamed in its own batches or read a column at a time."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from .. import limits
from ..errors import InputError
from ..results import Progress
from .grids import Grid, named_top
from .header import TOP_ROWS
from .table_file import BATCH_ROWS, Part, TableFile


def open_parquet(content: Any, source: str) -> TableFile:
    """`content` is a path or a buffer."""
    with _opened(content, source) as file:
        names, height = file.schema_arrow.names, file.metadata.num_rows
        head = next(file.iter_batches(TOP_ROWS, use_threads=False), None)
        rows = list(map(list, zip(*(column.to_pylist() for column in head.columns), strict=True))) if head else []

    def column(j: int) -> pa.Array:
        limits.check_limit(height * len(names), limits.CELLS, "cells", source)
        with _opened(content, source) as file:
            return file.read([names[j]]).column(0).combine_chunks()

    return ParquetTable(column, height, content, names, source=source, top=named_top(names, rows))


@dataclass(frozen=True, eq=False)
class ParquetTable(Grid):
    content: Any
    names: list[str]

    def frame(self) -> Any:
        """The whole table as a DataFrame, with the index that pandas may have stored."""
        limits.check_limit(self.height * self.width, limits.CELLS, "cells", self.source)
        with _opened(self.content, self.source) as file:
            return file.read().to_pandas()

    def parts(self, columns: Mapping[str, int], below: int, streamed: Progress | None = None) -> Iterator[Part]:
        if not streamed:
            yield from super().parts(columns, below)
            return
        done = 0
        with _opened(self.content, self.source) as file:
            for batch in file.iter_batches(BATCH_ROWS, columns=[self.names[j] for j in columns.values()]):
                yield done + 1 + np.arange(len(batch)), {name: batch[self.names[j]] for name, j in columns.items()}
                streamed(done := done + len(batch), self.height)


@contextmanager
def _opened(content: Any, source: str) -> Iterator[Any]:
    from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(content, buffer_size=1 << 20, pre_buffer=False, page_checksum_verification=True) as file:
            yield file
    except (pa.ArrowException, OSError, UnicodeDecodeError, OverflowError) as error:
        raise InputError(f"{source}: the file is cut off or damaged ({error}). Download it again.") from None
