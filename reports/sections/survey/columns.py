"""What the survey's tables share: how questions and bases are worded, and which answers get a row."""

import math
from collections.abc import Iterable, Sequence

import pandas as pd

from ....data.document import P_VALUE, PERCENT, Column, Format, Paragraph, decimals, numbers, prose, ranges, series
from ....survey.estimates.analysis import Survey
from ....survey.estimates.inference import Significance
from ....survey.estimates.shares import Row

MEAN, CHANGE = decimals(2), decimals(2, signed=True)
HOLM = "Holm's p corrects for all the tests of its kind."
_MOST_DECIMALS = 8


def precise_enough(errors: Iterable[float], places: int = 2) -> Format:
    """The usual decimals, or more where they would show the smallest standard error as zero."""
    least = min((error for error in errors if error > 0), default=1)
    return decimals(min(max(places, math.ceil(-math.log10(least))), _MOST_DECIMALS))


def text_of(survey: Survey, name: str) -> str:
    return survey.variables.texts.get(name, name)


def quoted(survey: Survey, name: str) -> str:
    return f"“{text_of(survey, name)}”"


def once(labels: Iterable[str]) -> list[str]:
    """The labels, left blank where they repeat the row above."""
    labels = list(labels)
    return [label if label != above else "" for label, above in zip(labels, ["", *labels], strict=False)]


def wording(survey: Survey, names: Iterable[str]) -> list[str]:
    return once(text_of(survey, name) for name in names)


def ends_note(survey: Survey, names: Iterable[str]) -> Paragraph:
    """What the means of these variables run from and to."""
    by_ends: dict[str, list[str]] = {}
    for name in (names := dict.fromkeys(names)):
        if ends := survey.variables[name].ends:
            by_ends.setdefault(ends, []).append(name)
    note = Paragraph()
    for ends, own in by_ends.items():
        which = "" if len(own) == len(names) else f" of {series(quoted(survey, name) for name in own)}"
        note += prose("Means{which} count from {ends}.", which=which, ends=ends)
    return note


def among(subgroup: str) -> str:
    """What follows a caption or a base that is about a subgroup."""
    return f", where {subgroup}" if subgroup else ""


def each(rows: Sequence[Row], part: str) -> list:
    return [row[part] for row in rows]


def interval(rows: pd.DataFrame, shown: Format) -> Column:
    return ranges("95% interval", rows["low"], rows["high"], shown)


def share_columns(rows: Sequence[Row], header: str = "Share") -> tuple[Column, Column]:
    shares, lows, highs = (each(rows, part) for part in ("share", "low", "high"))
    return numbers(header, shares, PERCENT), ranges("95% interval", lows, highs, PERCENT)


def p_columns(tests: pd.DataFrame) -> tuple[Column, Column]:
    return numbers("p", tests["p"], P_VALUE), numbers("Holm's p", tests["p_holm"], P_VALUE)


def p_clause(p: float, key: str) -> Paragraph:
    return prose("p {p}" if p < 0.001 else "p = {p}", p=P_VALUE(p, f"{key}_p"))


def degrees(df: float, df_error: float) -> str:
    return ", ".join(f"{round(value, 1):g}" for value in (df, df_error) if value == value)


def stated(test: Significance, key: str) -> Paragraph:
    """A test as a paper states it: its name, degrees of freedom, statistic and p."""
    df = degrees(test.df, test.df_error)
    name = test.test + (f"({df})" if df else "")
    statistic = MEAN(test.statistic, f"{key}_statistic")
    return prose("{name} = {statistic}, {p}", name=name, statistic=statistic, p=p_clause(test.p, key))


def leading(survey: Survey, rows: Iterable[Row]) -> list[Row]:
    """The rows that a page shows: all, but of a yes-or-no question only Yes."""
    return [row for row in rows if survey.variables[row["question"]].yes in ("", row["answer"])]


def generated_waves(survey: Survey) -> Paragraph:
    """The label for a real wave's tables that show a generated one beside it."""
    names = [wave.name for wave in survey.waves if wave.generated and not survey.wave.generated]
    label = "Generated sample data: wave {names} describes no real people, so a comparison with it is no finding."
    return prose(label, names=series(names)) if names else Paragraph()
