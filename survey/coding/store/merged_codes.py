"""A merged code's marks, worked out from those of its parts, which stay as they were made."""

from collections.abc import Callable

import pandas as pd

from ...codebook import Code, Codebook
from ...settings.coding import Rule
from .marks import ADJUDICATED, AIDED, MARK
from .rulings import settle, with_reviews

_ANSWER = ["response", "question"]
_READING = [*_ANSWER, "coder"]

Applies = Callable[[Code, pd.Series], pd.Series]
"""Whether a code is meant for each of these questions."""


def marks_by_code(stored: pd.DataFrame, codebook: Codebook, rule: Rule, applies: Applies) -> pd.DataFrame:
    """The marks for the codebook's codes, under their names. `review` tells the rulings that no longer stand."""
    stored = stored.assign(review=False)
    plain = stored[stored["code"].isin([code.name for code in codebook if not code.parts])]
    merged = (_marks_for(code, stored, rule, applies) for code in codebook if code.parts)
    return pd.concat([with_reviews(plain), *merged], ignore_index=True)


def _marks_for(code: Code, stored: pd.DataFrame, rule: Rule, applies: Applies) -> pd.DataFrame:
    """A code's marks. A mark made on a merged code itself overrides the one derived from its parts."""
    own = stored[stored["code"] == code.stored_as].assign(code=code.name)
    if not code.parts:
        return with_reviews(own)
    parts = [_marks_for(part, stored, rule, applies) for part in code.parts]
    parts = [marks[applies(part, marks["question"])] for part, marks in zip(code.parts, parts, strict=True)]
    derived = _combined(code, _with_whole_rulings(pd.concat(parts, ignore_index=True), rule), applies)
    both = own.merge(derived, on=_READING, suffixes=("", "_of_parts"))
    revised = both[both["value"] != both["value_of_parts"]]
    derived["review"] |= (derived["coder"] == ADJUDICATED) & _among(derived, revised)
    return with_reviews(pd.concat([own, derived], ignore_index=True).drop_duplicates(MARK))


def _combined(code: Code, parts: pd.DataFrame, applies: Applies) -> pd.DataFrame:
    """1 if any part is, and 0 only if every part is that is meant for the question."""
    parts = parts.assign(aided=parts["picked"].isin(AIDED)).sort_values("aided", kind="stable")
    readings = parts.groupby(_READING, as_index=False).agg(
        value=("value", "max"),
        marked=("value", "size"),
        picked=("picked", "last"),
        ways=("picked", "nunique"),
        review=("review", "any"),
    )
    needed = sum(applies(part, readings["question"]).astype(int) for part in code.parts)
    # A merged mark belongs to a sample only if the marks of all its parts do.
    picked = readings["picked"].where((readings["ways"] == 1) | readings["picked"].isin(AIDED), "")
    whole = readings.assign(code=code.name, picked=picked, settles="").drop(columns=["marked", "ways"])
    return whole[(readings["value"] == 1) | (readings["marked"] == needed)]


def _with_whole_rulings(parts: pd.DataFrame, rule: Rule) -> pd.DataFrame:
    """An adjudicator marks only the parts in dispute, so her ruling on a merged code takes the others as settled."""
    ruled = parts[_among(parts, parts[parts["coder"] == ADJUDICATED])]
    if ruled.empty:
        return parts
    by_coder = ruled.pivot(index=[*_ANSWER, "code"], columns="coder", values="value")
    settled = settle(by_coder, rule)[by_coder[ADJUDICATED].isna()].dropna().rename("value").reset_index()
    return pd.concat([parts, settled.assign(coder=ADJUDICATED, picked="disputed", review=False)], ignore_index=True)


def _among(marks: pd.DataFrame, others: pd.DataFrame) -> pd.Series:
    """Whether each mark is on an answer that one of the others is on."""
    found = pd.MultiIndex.from_frame(marks[_ANSWER]).isin(pd.MultiIndex.from_frame(others[_ANSWER]))
    return pd.Series(found, marks.index)
