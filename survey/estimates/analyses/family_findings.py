"""The findings of a family of tests that the analyst declared."""

from collections.abc import Callable

import pandas as pd

from ....data.document import COUNT, Paragraph, Reference, plural, prose
from ..estimators.inference import LEVEL, Row
from .apa import p_clause

_MOST_IN_FULL = 8


def family_findings(tests: pd.DataFrame, key: str, subject: str, said: Callable[[Row], Paragraph]) -> list[Paragraph]:
    """Each test as it is `said`, whatever it found. Of very many, the clearest are given and the others are counted.

    `key` is that of the table that has them all.
    """
    run = tests.dropna(subset="p")
    is_long = len(run) > _MOST_IN_FULL
    given = run[run["p_holm"] < LEVEL].nsmallest(_MOST_IN_FULL, "p") if is_long else run
    findings = [_in_full(row, key, said(row)) for row in given.to_dict("records")]
    if is_long:
        findings.append(_counted(run, len(given), key, subject))
    if lacking := len(tests) - len(run):
        findings.append(
            prose(
                "For {subject}, {count} {tests} cannot be given, as too few people answered or all answered alike.",
                subject=subject,
                count=COUNT(lacking, f"{key}_lacking"),
                tests=plural(lacking, "test"),
            )
        )
    return findings


def _in_full(row: Row, key: str, result: Paragraph) -> Paragraph:
    """The corrected p is added where it changes the verdict."""
    is_undone = row["p"] < LEVEL <= row["p_holm"]
    corrected = prose("; after Holm's correction, {p}" if is_undone else "", p=p_clause(row["p_holm"], f"{key}_holm"))
    return prose("{result}{corrected} ({table}).", result=result, corrected=corrected, table=Reference(key))


def _counted(tests: pd.DataFrame, given: int, key: str, subject: str) -> Paragraph:
    clear = int((tests["p_holm"] < LEVEL).sum())
    return prose(
        "For {subject}, {clear} of {count} tests {are} significant after Holm's correction{above} ({table}).",
        subject=subject,
        clear=COUNT(clear, f"{key}_clear") if clear else "none",
        count=COUNT(len(tests), f"{key}_count"),
        are="are" if clear > 1 else "is",
        above=", and the clearest are given above" * (clear > given),
        table=Reference(key),
    )
