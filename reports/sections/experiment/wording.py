"""The words for scenarios that the experiment's sections share."""

import math
from collections.abc import Iterable
from fractions import Fraction

import numpy as np
import pandas as pd

from ....data.document import (
    SIGNED_PERCENT,
    Column,
    Format,
    Number,
    Paragraph,
    Span,
    decimals,
    numbers,
    percent,
    prose,
    texts,
)
from ....experiment import Experiment

MOST_GROUPS = 30
"""Tables and figures name no more items than this."""


def ratio(value: float) -> str:
    """A third as 1/3, and what is no simple fraction as a decimal."""
    simple = Fraction(value).limit_denominator(6)
    return str(simple) if math.isclose(simple, value) else f"{value:.4g}"


def called(item: object) -> str:
    """An item's name for use in a sentence, where a bare id would read as a quantity."""
    return f"item {item}" if str(item).isdigit() else str(item)


def name(item: object) -> Span:
    return Span(called(item), italic=True)


def collective(experiment: Experiment) -> Paragraph:
    """Who could join, as it reads after "of"."""
    if experiment.pool.listed:
        return prose("the listed users")
    return prose("the fans of {source}", source=name(experiment.pool.name))


def own_alpha(experiment: Experiment) -> Paragraph:
    """Where the study's tolerance lies among those that give the same truthful rank."""
    margin = experiment.tipping["margin"].iloc[0]
    if margin > 0:
        return prose("The study's α lies {own_margin} above the most favourable one.", own_margin=two_digits(margin))
    if not experiment.tipper.least_alpha:
        return prose("The truthful learner already keeps every dimension.")
    return prose("The tolerance α is chosen as in the paper, and is the most favourable one: the easiest to tip.")


def alpha_name(own_margin: float) -> str:
    return "the most favourable α" if own_margin == 0 else "the study's α"


def two_digits(share: float, name: str = "") -> Number:
    """A share in percent, with two significant digits at most: 0.1%, 1.4%, 63%."""
    digits = np.format_float_positional(100 * share, 2, fractional=False, trim="-")
    return percent(len(digits.partition(".")[2]))(share, name)


def effort_kind(summary: pd.DataFrame) -> str:
    """The column that says how hard members uprate."""
    return "strength" if summary["eta"].isna().all() else "eta"


def gain(in_percent: float) -> Number:
    return SIGNED_PERCENT(in_percent / 100)


def gain_range(percents: pd.Series, name: str) -> Paragraph:
    """Reads "from -1.0% to +2.0%", or "of +2.0%" where the two read alike."""
    least, greatest = (
        SIGNED_PERCENT(end / 100, f"{which}_{name}")
        for which, end in (("least", percents.min()), ("greatest", percents.max()))
    )
    return prose(
        "of {least}" if str(least) == str(greatest) else "from {least} to {greatest}", least=least, greatest=greatest
    )


def gains(header: str, percents: pd.Series) -> Column:
    return numbers(header, percents / 100, SIGNED_PERCENT)


def scenario_columns(summary: pd.DataFrame) -> tuple[Column, Column]:
    return texts("Target", map(called, summary["to"])), texts("Fraction", map(ratio, summary["fraction"]))


def amounts(values: Iterable[float], digits: int = 4) -> Format:
    """A format that shows this many digits of the largest value, whatever the scale of the ratings."""
    values = [value for value in values if value > 0]
    if all(float(value).is_integer() for value in values):
        return decimals(0)
    return decimals(max(0, digits - 1 - math.floor(math.log10(max(values)))))


def shown_groups(experiment: Experiment, most: int = MOST_GROUPS) -> pd.DataFrame:
    """The items that have fans, or the largest groups and those of the headline, numbered by popularity."""
    groups = experiment.groups.assign(number=experiment.groups.index + 1).query("users > 0")
    headline = experiment.summary.iloc[0]
    groups = groups.assign(named=groups["item"].isin([headline["from"], headline["to"]]))
    return groups.sort_values(["named", "users"], ascending=False, kind="stable").head(most).sort_index()


def cut_note(experiment: Experiment, shown: pd.DataFrame) -> Paragraph:
    """Says so if some groups were left out."""
    if len(shown) == (experiment.groups["users"] > 0).sum():
        return Paragraph()
    return prose("Only the largest groups are shown, with those of the first scenario.")
