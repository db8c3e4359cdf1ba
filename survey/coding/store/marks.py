"""`codes.csv`, the store of marks. A mark is one coder's 1 or 0 for one code on one answer."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from ....data.errors import InputError, name_key
from ....data.study.conflicts import merge_by_rows
from ....data.tables import Cells
from ...codebook import CODES_FILE, JOURNAL_FILE, NOTES_FILE, UNBLINDED_FILE, Codebook, code_key, split_names
from ...csv_files import read_csv, write_csv
from ...intake.journal import read_journal

ADJUDICATED = "adjudicated"
"""The coder under whose name disagreements are settled."""
MARK = ["response", "question", "coder", "code"]
"""The columns that identify a mark."""
DETAILS = ["picked", "fingerprint", "settles"]
"""How a mark's answer was picked, which text it had, and for a ruling the marks that were in dispute."""
COLUMNS = [*MARK, "value", *DETAILS]
SUGGESTED, BULK = AIDED = ("suggested", "bulk")
"""What `picked` says of a mark that was not made blind and by itself. It counts in no agreement and no sample."""

VERSION = [*MARK, "fingerprint"]
"""The columns that identify a mark on one version of its answer's text."""

REVISION = "revision"
"""How often a mark was revised. Git's merge may bring back an older version of its row, which then loses."""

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


def read_marks(folder: Path, codebook: Codebook) -> pd.DataFrame:
    """A wave's marks under the present spelling of their codes, with any columns that the analyst added."""
    # The journal is read first, as another command may be moving it into the file.
    entries, marks = read_journal(folder)[0], _filed_marks(folder / CODES_FILE, codebook)
    if not entries:
        return marks
    later = pd.DataFrame(entries, columns=COLUMNS).astype(dict.fromkeys(COLUMNS, "str") | {"value": float})
    later["code"] = each_distinct(later["code"], lambda name: codebook.stored_as(name, str(folder / JOURNAL_FILE)))
    return overlaid(marks, later)


def _filed_marks(file: Path, codebook: Codebook) -> pd.DataFrame:
    if not file.exists():
        return pd.DataFrame(columns=COLUMNS, dtype="str").astype({"value": float}).assign(revision=0)
    table = read_csv(file, dict.fromkeys([*MARK, "value"], ()), dict.fromkeys([*DETAILS, REVISION], ()))
    for column in MARK:
        table.require_filled(column)
    marks = table.frame().loc[lambda rows: rows["value"] != ""]
    marks = marks.assign(
        question=one_spelling(marks["question"], name_key),
        coder=one_spelling(marks["coder"], name_key, ADJUDICATED),
        code=one_spelling(marks["code"], code_key),
        value=mark_values(marks["value"]),
        **{name: marks.get(name, "") for name in DETAILS},
        revision=each_distinct(marks[REVISION], _revision).astype(int) if REVISION in marks else 0,
    )
    _check(marks, table, codebook)
    marks = _latest(marks, codebook)
    return under_present_names(_without_repeats(marks, table), codebook)


def _revision(cell: str) -> int:
    whole = cell.removesuffix(".0")
    return int(whole) if whole.isdecimal() else 0


def _latest(marks: pd.DataFrame, codebook: Codebook) -> pd.DataFrame:
    """Drop the marks that a later revision replaces. One with no fingerprint applies to any version of its answer."""
    revised = marks[marks["response"].isin(marks["response"][marks[REVISION] > 0])]
    revised = revised.assign(code=each_distinct(revised["code"], codebook.stored_as))
    latest = revised.groupby(VERSION)[REVISION].transform("max")
    latest = latest.mask(revised["fingerprint"] == "", revised.groupby(MARK)[REVISION].transform("max"))
    return marks.drop(revised.index[revised[REVISION] < latest])


def one_spelling(names: pd.Series, key: Callable[[str], str], *fixed: str) -> pd.Series:
    first = {key(name): name for name in reversed([*fixed, *names.unique()])}
    return each_distinct(names, lambda name: first[key(name)])


def _check(marks: pd.DataFrame, table: Cells, codebook: Codebook) -> None:
    for row in marks.index[marks["value"].isna()][:1]:
        raise InputError(f"{table.place(row, 'value')}: {table.series('value')[row]!r} is neither 0 nor 1.")
    for row, name in marks["code"].drop_duplicates().items():
        if not all(map(codebook.get, split_names(name))):
            raise InputError(
                f"{table.place(row, 'code')}: {name!r} is not in {codebook.source}. Put it back there, "
                "list it in the column 'formerly' of the code that replaced it, or delete its marks."
            )


def _without_repeats(marks: pd.DataFrame, table: Cells) -> pd.DataFrame:
    """Keep a coder's one mark for each version of an answer. A mark with no fingerprint is for the latest."""
    repeats = marks[marks.duplicated(MARK, keep=False)]
    latest = repeats.assign(fingerprint=repeats["fingerprint"].replace("", None)).groupby(MARK)["fingerprint"]
    repeats["fingerprint"] = repeats["fingerprint"].mask(repeats["fingerprint"] == "", latest.transform("last"))
    distinct = repeats.drop_duplicates([*VERSION, "value"])
    for row in distinct.index[distinct.duplicated(VERSION)][:1]:
        raise InputError(f"{table.place(row)}: contradicts this coder's mark in an earlier row. Keep one of them.")
    return marks.drop(repeats.index.difference(distinct.index))


def under_present_names(marks: pd.DataFrame, codebook: Codebook) -> pd.DataFrame:
    """Marks after renames. Where several names are `formerly` one code's, it is 1 if any is, and 0 if all are."""
    renamed = marks.assign(code=each_distinct(marks["code"], codebook.stored_as))
    if renamed["code"].nunique() == marks["code"].nunique():
        return renamed
    names = marks["code"].groupby([renamed["question"], renamed["code"]]).transform("nunique")
    names = names.mask(renamed["code"].str.contains("|", regex=False), 1)  # spellings of one merged code
    values = renamed.groupby(VERSION)["value"]
    # Two clones, one from before a rename, give one code under its old and its new name, which never disagree.
    each_code = [renamed["question"], renamed["code"]]
    has_present = (marks["code"] == renamed["code"]).groupby(each_code).transform("any")
    disagree = (values.transform("nunique") > 1).groupby(each_code).transform("any")
    names = names.mask((names == 2) & has_present & ~disagree, 1)
    merged = renamed.assign(value=values.transform("max"))
    return merged[(merged["value"] == 1) | (values.transform("size") >= names)].drop_duplicates(VERSION)


def overlaid(stored: pd.DataFrame, later: pd.DataFrame) -> pd.DataFrame:
    """The stored marks with later ones in their place, or after them. A later mark with no value takes one away."""
    later = later.drop_duplicates(VERSION, keep="last")
    touched = stored[stored["response"].isin(later["response"])]
    found = pd.MultiIndex.from_frame(touched[VERSION]).get_indexer(pd.MultiIndex.from_frame(later[VERSION]))
    marks, replaced = stored.copy(), touched.index[found[found >= 0]]
    marks.update(later[found >= 0].set_axis(replaced))
    marks.loc[replaced, "value"] = later["value"].to_numpy()[found >= 0]
    marks.loc[replaced, REVISION] += (marks.loc[replaced, COLUMNS] != stored.loc[replaced, COLUMNS]).any(axis="columns")
    return pd.concat([marks, later[found < 0].assign(revision=0)], ignore_index=True).dropna(subset="value")


def write_marks(folder: Path, marks: pd.DataFrame) -> None:
    """Write all of a wave's marks, among them those of the journal. The caller holds the study's lock."""
    merge_by_rows(folder, (CODES_FILE, JOURNAL_FILE, NOTES_FILE, UNBLINDED_FILE))
    write_csv(folder / CODES_FILE, marks.astype({"value": int}))
    (folder / JOURNAL_FILE).unlink(missing_ok=True)
