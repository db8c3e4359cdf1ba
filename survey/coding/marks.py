"""`codes.csv`: every mark that a coder made, and the rule that turns marks into final codes."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from ...data import limits
from ...data.errors import InputError, name_key
from ...data.files import replacing
from ...data.tables import Cells, read_table
from ..codebook import CODES_FILE, Codebook, code_key
from ..settings.coding import Rule

ADJUDICATED = "adjudicated"
"""The coder under whose name disagreements are settled."""
MARK = ["response", "question", "coder", "code"]
"""What a mark is the value of."""

_WORDS = {"true": 1, "yes": 1, "y": 1, "false": 0, "no": 0, "n": 0}


def mark_values(cells: pd.Series) -> pd.Series:
    """1.0 or 0.0 for each cell of text, and NaN for whatever else it holds."""
    return each_distinct(cells, _mark_value).astype(float)


def _mark_value(cell: str) -> float:
    try:
        value = float(_WORDS.get(cell.lower(), cell.replace(",", ".")))
    except ValueError:
        return np.nan
    return abs(value) if value in (0, 1) else np.nan


def each_distinct(cells: pd.Series, convert: Callable[[str], object]) -> pd.Series:
    """`cells.map(convert)` for long columns of a few values."""
    positions, distinct = pd.factorize(cells)
    return (
        pd.Series(list(map(convert, distinct)), dtype=None if len(cells) else "str")
        .take(positions)
        .set_axis(cells.index)
    )


def read_marks(folder: Path, codebook: Codebook, rule: Rule) -> pd.DataFrame:
    """A wave's marks under the codes' present names, with `picked` and any columns that the analyst added."""
    file = folder / CODES_FILE
    if not file.exists():
        return pd.DataFrame(columns=[*MARK, "value", "picked"], dtype="str").astype({"value": float})
    table = read_table(file, dict.fromkeys([*MARK, "value"], ()), {"picked": ()})
    for column in MARK:
        table.require_filled(column)
    marks = table.frame().loc[lambda rows: rows["value"] != ""]
    marks = marks.assign(
        question=_one_spelling(marks["question"], name_key),
        coder=_one_spelling(marks["coder"], name_key, ADJUDICATED),
        code=_one_spelling(marks["code"], code_key),
        value=mark_values(marks["value"]),
        picked=marks.get("picked", ""),
    )
    _check(marks, table, codebook)
    return under_present_names(marks.drop_duplicates(MARK), codebook, rule)


def _one_spelling(names: pd.Series, key: Callable[[str], str], *fixed: str) -> pd.Series:
    first = {key(name): name for name in reversed([*fixed, *names.unique()])}
    return each_distinct(names, lambda name: first[key(name)])


def _check(marks: pd.DataFrame, table: Cells, codebook: Codebook) -> None:
    for row in marks.index[marks["value"].isna()][:1]:
        raise InputError(f"{table.place(row, 'value')}: {table.series('value')[row]!r} is neither 0 nor 1.")
    for row, name in marks["code"].drop_duplicates().items():
        if not codebook.get(name):
            raise InputError(
                f"{table.place(row, 'code')}: {name!r} is not in {codebook.source}. Put it back there, "
                "list it in the column 'formerly' of the code that replaced it, or delete its marks."
            )
    repeats = marks[marks.duplicated(MARK, keep=False)].drop_duplicates([*MARK, "value"])
    for row in repeats.index[repeats.duplicated(MARK)][:1]:
        raise InputError(f"{table.place(row)}: contradicts this coder's mark in an earlier row. Keep one of them.")


def under_present_names(marks: pd.DataFrame, codebook: Codebook, rule: Rule) -> pd.DataFrame:
    """Marks after renames and merges.

    A merged code is 1 if any part is, and 0 only if every part is that was ever marked for the question.
    """

    def present(marks: pd.DataFrame) -> pd.DataFrame:
        return marks.assign(code=each_distinct(marks["code"], lambda name: codebook.find(name).name))

    if (renamed := present(marks))["code"].nunique() == marks["code"].nunique():
        return renamed
    marks = _with_whole_rulings(marks, renamed["code"], rule)
    renamed = present(marks)
    parts = marks["code"].groupby([renamed["question"], renamed["code"]]).transform("nunique")
    values = renamed.groupby(MARK)["value"]
    merged = renamed.assign(value=values.transform("max"))
    return merged[(merged["value"] == 1) | (values.transform("size") == parts)].drop_duplicates(MARK)


def _with_whole_rulings(marks: pd.DataFrame, merged_into: pd.Series, rule: Rule) -> pd.DataFrame:
    """An adjudicator marks only the parts in dispute, so her ruling on a merged code takes the others as settled."""
    ruled = (
        (marks["coder"] == ADJUDICATED).groupby([marks["response"], marks["question"], merged_into]).transform("any")
    )
    by_coder = marks[ruled].pivot(index=["response", "question", "code"], columns="coder", values="value")
    if by_coder.empty:
        return marks
    settled = settle(by_coder, rule)[by_coder[ADJUDICATED].isna()].dropna().rename("value").reset_index()
    return pd.concat([marks, settled.assign(coder=ADJUDICATED, picked="disputed")], ignore_index=True)


def write_marks(folder: Path, marks: pd.DataFrame) -> None:
    write_csv(folder / CODES_FILE, marks.astype({"value": int}))


def write_csv(path: Path, frame: pd.DataFrame) -> None:
    """Replace a file, unless the new one would be too large to read back."""
    limits.check_limit(frame.size + frame.shape[1], limits.CELLS, "cells", path)
    with replacing(path) as draft:
        frame.to_csv(draft, index=False, lineterminator="\n")
        limits.check_limit(draft.stat().st_size, limits.FILE_BYTES, "bytes", path)


def settle(by_coder: pd.DataFrame, rule: Rule) -> pd.Series:
    """The final value of each row of marks, which has a column for each coder. NaN is unresolved."""
    share = by_coder.drop(columns=ADJUDICATED, errors="ignore").mean(axis="columns")
    agreed = share.round().where(share.isin([0, 1]) if rule == "unanimous" else share != 0.5)
    return by_coder[ADJUDICATED].fillna(agreed) if ADJUDICATED in by_coder else agreed
