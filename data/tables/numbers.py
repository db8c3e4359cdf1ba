"""Numbers as people write them: with decimal points or commas, and marks between thousands."""

# pyarrow.compute makes its functions at run time.
# pyright: reportAttributeAccessIssue=false

import re
import unicodedata
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError
from .columns import as_numpy, matching, taken, text_array

_POINT_DECIMAL = r"^[+-]?(\d{1,3}(,\d{3})+|\d*)(\.\d*)?([eE][+-]?\d+)?$"
_COMMA_DECIMAL = r"^[+-]?([1-9]\d{0,2}(\.\d{3})+|\d*)(,\d*)?([eE][+-]?\d+)?$"


def parse_numbers(values: Sequence[str] | pa.Array, separator: str, place: Callable[[int], str]) -> np.ndarray:
    """Texts that share one decimal mark as finite floats, with NaN for "". `place` says where each text is."""
    texts = given = text_array(values) if isinstance(values, Sequence) else values

    def refuse(wrong: np.ndarray, problem: str) -> None:
        if wrong.any():
            first = int(wrong.argmax())
            raise InputError(f"{place(first)}: {given[first].as_py()[:80]!r} {problem}.")

    # Mostly all are plain, and one pass shows it.
    readable = matching(texts, r"^\d*$" if separator == ";" else r"^\d*(\.\d+)?$")
    if not readable.all():
        texts, readable, either = _with_decimal_point(texts, separator)
        refuse(either, "could have decimals or thousands. Save the numbers without a thousands separator")
    filled = as_numpy(pc.binary_length(given)) > 0
    positions = np.flatnonzero(readable & filled)
    numbers = np.full(len(texts), np.nan)
    numbers[positions] = as_numpy(pc.cast(taken(texts, positions), pa.float64()))
    refuse(filled & ~np.isfinite(numbers), "is not a number. Correct it")
    return numbers


def _with_decimal_point(texts: pa.Array, separator: str) -> tuple[pa.Array, np.ndarray, np.ndarray]:
    """The texts as a program writes numbers, which of them are numbers, and which could be read two ways."""
    if matching(texts, "[^-+.,0-9eE]").any():
        texts = text_array(map(_plain, texts.to_pylist()))
    has_digits = matching(texts, r"^[+-]?[.,]?\d")
    as_point, as_comma = has_digits & matching(texts, _POINT_DECIMAL), has_digits & matching(texts, _COMMA_DECIMAL)
    only_point, only_comma = (as_point & ~as_comma).sum(), (as_comma & ~as_point).sum()
    either = np.zeros(len(texts), bool)
    if only_comma > only_point:
        return pc.replace_substring(pc.replace_substring(texts, ".", ""), ",", "."), as_comma, either
    if not only_point and separator != ",":
        either = as_point & matching(texts, "[.,]" if separator == ";" else ",")
    return pc.replace_substring(texts, ",", ""), as_point, either


def _plain(text: str) -> str:
    return re.sub(r"(?<=\d)[ '’](?=\d{3}\b)", "", unicodedata.normalize("NFKC", text).replace("−", "-"))
