"""Storing new marks in a wave, whether they come from a workbook or from the coding page."""

from dataclasses import dataclass

import pandas as pd

from ...codebook import JOURNAL_FILE
from .coded import CodedWave
from .marks import ADJUDICATED, AIDED, COLUMNS, MARK, each_distinct, overlaid, write_marks
from .originals import tied
from .rulings import disputes_behind


@dataclass(frozen=True, eq=False)
class Changes:
    """Marks that are `new`, and marks in which a coder has `revised` what she said before."""

    new: pd.DataFrame
    revised: pd.DataFrame


def changes(coded: CodedWave, marks: pd.DataFrame) -> Changes:
    """Compare these marks, which use the stored names of codes, with the marks stored so far."""
    earlier = _as_stored(coded)
    earlier = earlier[~earlier["review"]]
    earlier = earlier[MARK].assign(before=earlier["value"], aided=earlier["picked"].isin(AIDED))
    marks = marks.merge(earlier, "left", MARK)
    # A sample is coded afresh where the earlier mark cannot count in it.
    is_new = marks["before"].isna() | (marks["aided"].eq(True) & marks["picked"].str.startswith("random"))
    return Changes(marks[is_new], marks[~is_new & (marks["value"] != marks["before"])])


def record(coded: CodedWave, marks: pd.DataFrame) -> None:
    """Store marks in the place of their coder's earlier ones. The caller holds the study's lock."""
    folder, stored = coded.wave.folder, _pinned(coded, coded.stored)
    if (folder / JOURNAL_FILE).exists():  # if a kill left the journal behind, its older marks would override these
        write_marks(folder, stored)
    write_marks(folder, overlaid(stored, _pinned(coded, marks.reindex(columns=COLUMNS, fill_value=""))))


def pin_marks(coded: CodedWave) -> bool:
    """Give each stored mark its answer's fingerprint, and each ruling the disagreement that it settles.

    Marks that were typed into `codes.csv` lack these, and the coding page needs them to revise a mark. Returns whether
    any changed. The caller holds the study's lock.
    """
    pinned = _pinned(coded, coded.stored)
    if is_changed := not pinned.equals(coded.stored):
        write_marks(coded.wave.folder, pinned)
    return is_changed


def _pinned(coded: CodedWave, marks: pd.DataFrame) -> pd.DataFrame:
    """The marks with the text that each was made on, and the disagreement that each ruling settles."""
    marks = tied(marks, coded.responses) if (marks["fingerprint"] == "").any() else marks.copy()
    bare = (marks["coder"] == ADJUDICATED) & (marks["settles"] == "")
    if bare.any():
        marks.loc[bare, "settles"] = disputes_behind(marks[bare], _as_stored(coded))
    return marks


def _as_stored(coded: CodedWave) -> pd.DataFrame:
    """The marks that count, and those on parts of codes and on excluded responses, under their stored names."""
    stored_as = each_distinct(coded.marks["code"], lambda name: coded.codebook.find(name).stored_as)
    return pd.concat([coded.marks.assign(code=stored_as), coded.current.assign(review=False)]).drop_duplicates(MARK)
