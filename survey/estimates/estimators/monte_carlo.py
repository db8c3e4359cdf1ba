"""The seed of random draws, and whether another seed could change their conclusion."""

import numpy as np
from numpy.typing import ArrayLike

from ....data.errors import InputError
from ..variables.design import ratio

_ERRORS = 3
"""For two seeds to give opposite conclusions, they must then differ by six standard errors."""


def is_borderline(share: ArrayLike, threshold: float, draws: ArrayLike) -> np.ndarray:
    """Whether a share of so many `draws` is within Monte Carlo error of the `threshold` that it is held against."""
    error = np.sqrt(ratio(threshold * (1 - threshold), np.asarray(draws, float)))
    return np.abs(np.asarray(share, float) - threshold) < _ERRORS * error


def chosen_seed(given: object, otherwise: int) -> int:
    if given is None:
        return otherwise
    if not isinstance(given, int | np.integer) or given < 0:
        raise InputError(f"`seed` is a whole number from 0, and not {given!r}.")
    return int(given)
