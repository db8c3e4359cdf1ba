"""How marks become final codes: by the study's rule, or by an adjudicator's ruling while the marks stay the same."""

import numpy as np
import pandas as pd

from ...settings.coding import Rule
from .marks import ADJUDICATED

CELL = ["response", "question", "code"]


def settle(by_coder: pd.DataFrame, rule: Rule) -> pd.Series:
    """The final value of each row of marks, which has a column for each coder. NaN is unresolved."""
    share = by_coder.drop(columns=ADJUDICATED, errors="ignore").mean(axis="columns")
    agreed = share.round().where(share.isin([0, 1]) if rule == "unanimous" else share != 0.5)
    return by_coder[ADJUDICATED].fillna(agreed) if ADJUDICATED in by_coder else agreed


def in_words(by_coder: pd.DataFrame) -> list[str]:
    """Each row of marks as "AB 1, CD 0"."""
    return [
        ", ".join(f"{coder} {mark:.0f}" for coder, mark in zip(by_coder, row, strict=True) if not np.isnan(mark))
        for row in by_coder.to_numpy(float)
    ]


def disputes_behind(rulings: pd.DataFrame, marks: pd.DataFrame) -> list[str]:
    """The coders' marks on the cell of each ruling, in words."""
    theirs = marks[marks["response"].isin(rulings["response"]) & (marks["coder"] != ADJUDICATED)]
    by_coder = theirs.pivot(index=CELL, columns="coder", values="value")
    return in_words(by_coder.reindex(pd.MultiIndex.from_frame(rulings[CELL])))


def with_reviews(marks: pd.DataFrame) -> pd.DataFrame:
    """The marks, with `review` set for each ruling that settled a mark which has since been revised."""
    rulings = marks[(marks["coder"] == ADJUDICATED) & (marks["settles"] != "")]
    pairs = zip(rulings["settles"], disputes_behind(rulings, marks), strict=True)
    revised = np.array([not _each_mark(then) <= _each_mark(now) for then, now in pairs], bool)
    return marks.assign(review=marks["review"] | marks.index.isin(rulings.index[revised]))


def _each_mark(words: str) -> set[str]:
    return set(words.casefold().split(", "))
