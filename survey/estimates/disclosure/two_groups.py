"""Whom a variable's correlations tell about."""

import numpy as np

from ..variables.variables import Variables
from .people import People


def correlated(variables: Variables, name: str, rows: np.ndarray) -> tuple[People, ...]:
    """Those in these rows. If the variable has two values, its correlations also compare the means of two groups."""
    if not variables.is_confidential:
        return ()
    levels = np.unique(values := variables[name].numbers[rows])
    groups = [rows[values == level] for level in levels] if len(levels) == 2 else []
    return tuple(People(variables, name, members, tells_sum=False) for members in (rows, *groups))
