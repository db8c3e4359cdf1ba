"""Numbers as people write them: with decimal points or commas, and marks between thousands."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence

import numpy as np

from ..errors import InputError

_POINT_DECIMAL = re.compile(r"[+-]?(\d{1,3}(,\d{3})+|\d*)(\.\d*)?([eE][+-]?\d+)?", re.ASCII)
_COMMA_DECIMAL = re.compile(r"[+-]?([1-9]\d{0,2}(\.\d{3})+|\d*)(,\d*)?([eE][+-]?\d+)?", re.ASCII)


def parse_numbers(values: Sequence[str], separator: str, place: Callable[[int], str]) -> np.ndarray:
    """Texts that share one decimal mark as finite floats, with NaN for "". `place` says where each text is."""

    def refuse(wrong: Sequence[bool], problem: str) -> None:
        if any(wrong):
            first = int(np.argmax(wrong))
            raise InputError(f"{place(first)}: {values[first][:80]!r} {problem}.")

    texts = list(map(_plain, values)) if re.search("[^-+.,0-9eE]", "".join(values)) else values
    as_point, as_comma = (
        np.array([pattern.fullmatch(text) is not None for text in texts], bool)
        for pattern in (_POINT_DECIMAL, _COMMA_DECIMAL)
    )
    only_point, only_comma = (as_point & ~as_comma).sum(), (as_comma & ~as_point).sum()
    if only_comma > only_point:
        readable, texts = as_comma, [text.replace(".", "").replace(",", ".") for text in texts]
    else:
        if not only_point and separator != ",":
            marked = ["," in text or (separator == ";" and "." in text) for text in texts]
            advice = "could have decimals or thousands. Save the numbers without a thousands separator"
            refuse((as_point & np.array(marked, bool)).tolist(), advice)
        readable, texts = as_point, [text.replace(",", "") for text in texts]
    numbers = np.where(readable, list(map(_number, texts)), np.nan)
    refuse((np.array(list(map(bool, values)), bool) & ~np.isfinite(numbers)).tolist(), "is not a number. Correct it")
    return numbers


def _plain(text: str) -> str:
    return re.sub(r"(?<=\d)[ '’](?=\d{3}\b)", "", unicodedata.normalize("NFKC", text).replace("−", "-"))


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan
