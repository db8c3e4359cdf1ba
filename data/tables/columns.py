"""A column in any format as tidy text, with each distinct value stored and cleaned once.

Arrow imports pandas to convert a list or a NumPy array, so arrays are built here from their buffers.
"""

# pyarrow.compute makes its functions at run time.
# pyright: reportAttributeAccessIssue=false

import datetime
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..files.formulas import MADE_INERT

_MAYBE_UNTIDY = r"^[^!-~¡-˿]|[^!-~¡-˿]$|[^ -˿\n]"
"""Letters up to U+02FF are composed already."""
CODED_TEXT = pa.dictionary(pa.int32(), pa.string())
RawColumn = pa.Array | list[Any]
"""Cells as their format gives them."""


def cell_text(value: object) -> str:
    """A typed cell as a person would have typed it."""
    # This runs for every cell of a sheet, and `match` is slower than these tests.
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds")
    return "" if value is None else str(value)


def tidy(value: object) -> str:
    return unicodedata.normalize("NFC", cell_text(value).strip().replace("\r\n", "\n").replace("\r", "\n"))


def text_array(values: Iterable[str]) -> pa.Array:
    spelt = [value.encode(errors="replace") for value in values]
    ends = np.cumsum([0, *map(len, spelt)], dtype=np.int32)
    return pa.Array.from_buffers(pa.string(), len(spelt), [None, pa.py_buffer(ends), pa.py_buffer(b"".join(spelt))])


def index_array(positions: np.ndarray) -> pa.Array:
    return pa.Array.from_buffers(pa.int32(), len(positions), [None, pa.py_buffer(positions.astype(np.int32))])


def matching(texts: pa.Array, pattern: str) -> np.ndarray:
    return as_numpy(pc.match_substring_regex(texts, pattern).cast(pa.uint8())).view(bool)


def as_numpy(numbers: pa.Array) -> np.ndarray:
    return np.from_dlpack(numbers)


def taken(column: RawColumn, positions: np.ndarray) -> RawColumn:
    return [column[i] for i in positions.tolist()] if isinstance(column, list) else column.take(index_array(positions))


def joined(parts: Sequence[RawColumn]) -> RawColumn:
    if parts and not isinstance(parts[0], list):
        return pa.concat_arrays(parts)
    return list(chain.from_iterable(parts))


def encoded(column: RawColumn) -> pa.DictionaryArray:
    """The column as tidy text, in a dictionary that holds each of its values once and nothing else."""
    if isinstance(column, list) or pa.types.is_nested(column.type) or column.null_count:
        column = text_array(map(cell_text, column if isinstance(column, list) else column.to_pylist()))
    column = column.dictionary_encode()
    codes = as_numpy(column.indices)
    used = np.flatnonzero(np.bincount(codes, minlength=len(column.dictionary)))
    values = column.dictionary.take(index_array(used))
    recoded = np.zeros(len(column.dictionary), np.int32)
    recoded[used] = np.arange(len(used))
    if values.type != pa.string() or matching(values, _MAYBE_UNTIDY).any():
        tidied = text_array(map(tidy, values.to_pylist())).dictionary_encode()
        values, recoded[used] = tidied.dictionary, as_numpy(tidied.indices)
    return pa.DictionaryArray.from_arrays(index_array(recoded[codes]), values, safe=False)


def unescaped(column: pa.DictionaryArray) -> pa.DictionaryArray:
    """The column without the apostrophes that keep a spreadsheet from running text as a formula."""
    if not matching(column.dictionary, MADE_INERT).any():
        return column
    return encoded(pc.replace_substring_regex(column.dictionary, MADE_INERT, r"\1").take(column.indices))


def blank_rows(columns: Iterable[RawColumn], rows: int) -> np.ndarray:
    """The positions at which all these columns are empty. Mostly the first settles it, and no other is looked at."""
    blank = np.arange(rows)
    for column in columns:
        column = column if len(blank) == rows else taken(column, blank)
        if isinstance(column, list) or column.null_count or column.type not in (pa.string(), CODED_TEXT):
            column = encoded(column)
        blank = blank[as_numpy(pc.binary_length(pc.utf8_trim_whitespace(column.cast(pa.string())))) == 0]
        if not len(blank):
            break
    return blank
