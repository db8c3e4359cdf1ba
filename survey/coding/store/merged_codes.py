"""A merged code's marks, worked out from those of its parts, and what its own marks mean for the parts."""

from collections.abc import Callable, Sequence

import numpy as np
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
    derived = _combined(code, _parts_marks(code, stored, rule, applies), applies)
    both = own.merge(derived, on=_READING, suffixes=("", "_of_parts"))
    revised = both[both["value"] != both["value_of_parts"]]
    derived["review"] |= (derived["coder"] == ADJUDICATED) & _among(derived, revised)
    return with_reviews(pd.concat([own, derived], ignore_index=True).drop_duplicates(MARK))


def handed_down(code: Code, stored: pd.DataFrame, rule: Rule, applies: Applies) -> pd.DataFrame:
    """The marks to store so that the parts say what the marks on a merged code say. One with no value is taken away.

    A 0 moves to every part. A 1 does not tell which part applies, so it only takes away 0s that rule out all of them.
    """
    if (stored := _on_answers_marked(code, stored)).empty:
        return stored
    standing = _marks_for(code, stored, rule, applies).query("not review")
    own = stored[(stored["code"] == code.stored_as) & _among(stored, standing, _READING)]
    parts = _parts_marks(code, stored, rule, applies)
    derived = _combined(code, parts, applies)
    is_clear = (own["value"] == 0) | (_parts_meant(code, own, applies) == 1)
    clear, vague = own[is_clear], own[~is_clear & _among(own, derived[derived["value"] == 0], _READING)]
    changes = [clear.assign(value=np.nan)]
    for part in code.parts:
        blind = parts[(parts["code"] == part.name) & ~parts["review"] & ~parts["picked"].isin(AIDED)]
        lacking = clear[applies(part, clear["question"]) & ~_among(clear, blind, [*_READING, "value"])]
        changes.append(lacking.assign(code=part.stored_as, settles=""))
        changes += [vague.assign(code=member.stored_as, value=np.nan) for member in part.family]
    return pd.concat(changes, ignore_index=True)


def overtaken(code: Code, stored: pd.DataFrame, rule: Rule, applies: Applies) -> pd.DataFrame:
    """The 1s that an undone merge left behind, where every part has been given 0 since. They come with no value."""
    if (stored := _on_answers_marked(code, stored)).empty:
        return stored
    derived = _combined(code, _parts_marks(code, stored, rule, applies), applies)
    ones = stored[(stored["code"] == code.stored_as) & (stored["value"] == 1)]
    return ones[_among(ones, derived[derived["value"] == 0], _READING)].assign(value=np.nan)


def _on_answers_marked(code: Code, stored: pd.DataFrame) -> pd.DataFrame:
    """All marks on the answers that have a mark on the merged code itself."""
    return stored[_among(stored, stored[stored["code"] == code.stored_as])].assign(review=False)


def _parts_marks(code: Code, stored: pd.DataFrame, rule: Rule, applies: Applies) -> pd.DataFrame:
    parts = [_marks_for(part, stored, rule, applies) for part in code.parts]
    parts = [marks[applies(part, marks["question"])] for part, marks in zip(code.parts, parts, strict=True)]
    return _with_whole_rulings(pd.concat(parts, ignore_index=True), rule)


def _parts_meant(code: Code, marks: pd.DataFrame, applies: Applies) -> pd.Series | int:
    """How many parts are meant for each mark's question."""
    return sum(applies(part, marks["question"]).astype(int) for part in code.parts)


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
    needed = _parts_meant(code, readings, applies)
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


def _among(marks: pd.DataFrame, others: pd.DataFrame, key: Sequence[str] = _ANSWER) -> pd.Series:
    """Whether each mark has the `key` of one of the others. By default, whether it is on the same answer."""
    found = pd.MultiIndex.from_frame(marks[list(key)]).isin(pd.MultiIndex.from_frame(others[list(key)]))
    return pd.Series(found, marks.index)
