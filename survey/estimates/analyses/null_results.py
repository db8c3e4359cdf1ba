"""Sentences on a result that is not significant: its test of equivalence, and the effect that was detectable."""

import math

import pandas as pd

from ....data.document import P_VALUE, Column, Format, Paragraph, decimals, numbers, prose, ranges
from ..estimators.inference import LEVEL, Row
from .apa import ci_clause, p_clause


def limits_said(
    row: Row, shown: Format, key: str, bound: float | None, unit: str = "", noun: str = "a difference"
) -> Paragraph:
    """The test of equivalence, if there is a `bound`, and for a null result what the study could have detected."""
    size, text = Format(shown.kind, shown.places), Paragraph()
    if bound and pd.notna(row["p_equivalent"]):
        text = prose(
            "An equivalence test {verdict} out an effect beyond ±{bound}{unit}, {interval}, {p}.",
            bound=size(bound, f"{key}_bound"),
            unit=unit,
            verdict="ruled" if row["p_equivalent"] < LEVEL else "could not rule",
            interval=ci_clause(row["low_90"], row["high_90"], size, f"{key}_90", level=90),
            p=p_clause(row["p_equivalent"], f"{key}_equivalent"),
        )
    if not (row["p"] >= LEVEL and row["detectable"] > 0):
        return text
    least = size(row["detectable"], f"{key}_detectable")
    d = row["detectable"] * row["d"] / row["difference"] if row.get("difference") and not unit else math.nan
    in_sds = prose(" (*d* = {d})" if math.isfinite(d) else "", d=decimals(2)(d, f"{key}_detectable_d"))
    return text + prose(
        "The study had 80% power to detect {noun} of {least}{unit}.", noun=noun, least=least, unit=unit or in_sds
    )


def limit_columns(rows: pd.DataFrame, shown: Format, bound: float | None, unit: str = "") -> list[Column]:
    if not bound:
        return []
    return [
        ranges(f"90% interval{unit}", rows["low_90"], rows["high_90"], shown),
        numbers(f"p within ±{bound:g}", rows["p_equivalent"], P_VALUE),
    ]
