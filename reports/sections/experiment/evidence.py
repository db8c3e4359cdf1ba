"""What the draws can bear. A sentence that names a direction or a cause asks here first."""

import math

import pandas as pd

_STANDARD_ERRORS = 2.58
"""A 99% interval: a report makes many such statements."""
_VISIBLE = 0.05
"""In percent. A smaller gain prints as 0.0%."""
_MOST = 2 / 3


def noise(draws: pd.Series) -> float:
    """How far the mean of these draws may be off."""
    return _STANDARD_ERRORS * float(draws.std()) / len(draws) ** 0.5 if len(draws) > 1 else 0.0


def least_gains(summary: pd.DataFrame) -> pd.Series:
    """For each scenario, the least that its mean gain may really be. Above 0, the gain is clear and visible."""
    return summary["gain_percent"] - _doubt(summary)


def greatest_gains(summary: pd.DataFrame) -> pd.Series:
    return summary["gain_percent"] + _doubt(summary)


def _doubt(summary: pd.DataFrame) -> pd.Series:
    """One draw has no standard error, and shows nothing unless everybody joins."""
    errors = summary["gain_error"].fillna(summary["fraction"].eq(1).map({True: 0, False: math.inf}))
    return (_STANDARD_ERRORS * errors).clip(lower=_VISIBLE)


def brings_most(draws: pd.DataFrame, column: str) -> bool:
    """Whether there clearly is a gain, and the gain in `column` is clearly more than two thirds of it."""
    gains, excess = draws["gain_percent"], draws[column] - _MOST * draws["gain_percent"]
    return gains.mean() > noise(gains) and excess.mean() > noise(excess)
