"""The numbers of a scenario as people type them: 1/2, 0.5, 0,5, 50% or ½."""

import math
import re
import unicodedata
from collections.abc import Iterable

import numpy as np

from ..data.errors import InputError

Quantity = float | str
Quantities = Quantity | Iterable[Quantity]

LARGEST = 1e15


def quantity(given: Quantity, name: str, most: float = LARGEST) -> float:
    """A number from 0 to `most`.

    >>> [quantity(given, "fraction", 1) for given in ("1/4", "25%", "0,25", "¼", 0.25)]
    [0.25, 0.25, 0.25, 0.25, 0.25]
    """
    text = str(given).strip()
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        raise InputError(f"{name} {text!r} could have decimals or thousands. Write it without a comma.")
    spaced = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)  # 1½ must not become 11/2
    plain = unicodedata.normalize("NFKC", spaced).replace("⁄", "/").replace(",", ".")
    top, slash, bottom = plain.removesuffix("%").partition("/")
    try:
        value = float(top) / (float(bottom) if slash else 1) / (100 if plain.endswith("%") else 1)
    except (ValueError, ZeroDivisionError):
        value = math.nan
    if math.isnan(value):
        raise InputError(f"{name} {text!r} is not a number. Write it like 0.5, 1/2 or 50%.")
    if not 0 <= value <= most:
        raise InputError(f"{name} {text} is out of range. It must lie between 0 and {most:g}.")
    return value


def whole_part(amount: np.ndarray | float) -> np.ndarray:
    """Round down, but allow for rounding error: 0.29 * 100 is a little under 29, and must give 29."""
    return np.floor(np.multiply(amount, 1 + 1e-12)).astype(int)


def check_counts(seed: int, **counts: int | None) -> None:
    """Require a seed of at least 0, and counts of at least 1 where they are given."""
    check_whole(seed, "seed", 0)
    for name, count in counts.items():
        if count is not None:
            check_whole(count, name, 1)


def check_whole(value: object, name: str, least: int) -> None:
    if not (isinstance(value, int | np.integer) and value >= least):
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def quantities(given: Quantities | None, name: str, most: float = LARGEST) -> list[float]:
    """One axis of a grid: the values in the order given, each once."""
    several = [] if given is None else [given] if np.isscalar(given) or not isinstance(given, Iterable) else given
    return list(dict.fromkeys(quantity(str(value), name, most) for value in several))
