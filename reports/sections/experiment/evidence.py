"""Whether a simulated gain is larger than its random error. The report checks this before it claims one."""

import math

import pandas as pd

_STANDARD_ERRORS = 2.58
"""A 99% interval: a report makes many such statements."""
_VISIBLE = 0.05
"""In percent. A smaller gain prints as 0.0%."""
_MOST = 2 / 3


def margin_of_error(draws: pd.Series) -> float:
    """The 99% margin of error of the mean of these draws."""
    return _STANDARD_ERRORS * float(draws.std()) / len(draws) ** 0.5 if len(draws) > 1 else 0.0


def least_gains(summary: pd.DataFrame) -> pd.Series:
    """The low end of each scenario's interval for its mean gain. Above 0, the gain is clear and does not print as 0."""
    return summary["gain_percent"] - _gain_margins(summary)


def greatest_gains(summary: pd.DataFrame) -> pd.Series:
    return summary["gain_percent"] + _gain_margins(summary)


def _gain_margins(summary: pd.DataFrame) -> pd.Series:
    """Each scenario's margin of error. That of a single draw is infinite, unless everybody joins."""
    errors = summary["gain_error"].fillna(summary["fraction"].eq(1).map({True: 0, False: math.inf}))
    return (_STANDARD_ERRORS * errors).clip(lower=_VISIBLE)


def brings_most(draws: pd.DataFrame, column: str) -> bool:
    """Whether there clearly is a gain, and the gain in `column` is clearly more than two thirds of it."""
    gains, excess = draws["gain_percent"], draws[column] - _MOST * draws["gain_percent"]
    return gains.mean() > margin_of_error(gains) and excess.mean() > margin_of_error(excess)
