"""`suggestions.csv`: a wave's suggestions, kept apart from what people coded.

A question's rows are either our suggester's or imported. Imported codes have columns of their own, so a release that
does not know them passes over them, and still erases their rows for someone who withdraws.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import pandas as pd

from ....data.tables import Cells
from ...codebook import SUGGESTIONS_FILE
from ...csv_files import read_csv, write_csv
from .coded import CodedWave

MOST_MISSING = 0.1
"""Imported codes that lack more of a question's answers are not used, as those answers would count as known."""

_KEY = ["response", "question"]
_SCORE, _IMPORTED, _MADE_BY = "score of ", "imported ", "made by"


@dataclass(frozen=True, eq=False)
class ImportedCodes:
    """Someone else's machine codes: `scores` from 0 to 1, laid out as final codes are, and each question's maker."""

    scores: pd.DataFrame
    made_by: Mapping[str, str]

    @property
    def missing(self) -> pd.DataFrame:
        """For each answer and code, the share of that question's answers that have no score."""
        return self.scores.isna().groupby(level="question").transform("mean")


def write_scores(coded: CodedWave, suggested: pd.Series, scores: pd.DataFrame, over_imported: bool = False) -> None:
    """Store our suggester's answers in the order of `suggested`, those most worth reading first. Needs the lock.

    Imported codes stay, even if they came while the suggester was learning, unless it is to write `over_imported`.
    """
    rows = _rows(coded, suggested, scores.add_prefix(_SCORE))
    imported = [] if over_imported else list(read_imported(coded).made_by)
    stored = _stored_rows(coded)
    _write(coded, rows[~rows["question"].isin(imported)], stored[_is_about(coded, stored, imported)])


def write_imported(coded: CodedWave, suggested: pd.Series, scores: pd.DataFrame, made_by: str) -> None:
    """Store imported codes in place of whatever their questions had. Needs the lock."""
    rows, stored = _rows(coded, suggested, scores.add_prefix(_IMPORTED)), _stored_rows(coded)
    rows.insert(len(_KEY), _MADE_BY, made_by)
    _write(coded, rows, stored[~_is_about(coded, stored, set(rows["question"]))])


def read_scores(coded: CodedWave) -> pd.DataFrame | None:
    """Each code's scores for the wave's answers, in the stored order. NaN is for a code that was not scored."""
    if (table := _read(coded)) is None:
        return None
    scores = _scores(coded, table, _SCORE)
    if _MADE_BY not in table.columns:
        return scores
    imported = _imported(coded, table)
    return scores.fillna(imported.scores.mask(imported.missing > MOST_MISSING))


def read_imported(coded: CodedWave) -> ImportedCodes:
    table = _read(coded)
    if table is None or _MADE_BY not in table.columns:
        return ImportedCodes(pd.DataFrame(index=coded.applies.index, columns=coded.applies.columns, dtype=float), {})
    return _imported(coded, table)


def _imported(coded: CodedWave, table: Cells) -> ImportedCodes:
    makers = table.frame()[["question", _MADE_BY]].drop_duplicates().itertuples(index=False)
    made_by = {coded.wave.present_name(question): maker for question, maker in makers if maker}
    return ImportedCodes(_scores(coded, table, _IMPORTED).reindex(coded.answers.index).where(coded.applies), made_by)


def _read(coded: CodedWave) -> Cells | None:
    file = coded.wave.folder / SUGGESTIONS_FILE
    return read_csv(file, dict.fromkeys(_KEY, ())) if file.exists() else None


def _scores(coded: CodedWave, table: Cells, prefix: str) -> pd.DataFrame:
    codes = {name: coded.codebook.get(name.removeprefix(prefix)) for name in table.columns if name.startswith(prefix)}
    names = {column: code.name for column, code in codes.items() if code}
    rows = coded.rows_in(table.frame())
    scores = pd.DataFrame(table.numbers(list(names)) if names else None, pd.Index(rows), list(names.values()))
    scores = scores[(rows >= 0) & ~scores.index.duplicated()].T.groupby(level=0).max().T
    return scores.set_axis(coded.answers.index[scores.index]).reindex(columns=coded.applies.columns).astype(float)


def _rows(coded: CodedWave, suggested: pd.Series, scores: pd.DataFrame) -> pd.DataFrame:
    columns = [coded.answers["response"], suggested.rename("suggested"), scores.round(4)]
    table = pd.concat(columns, axis="columns").loc[suggested.index].reset_index("question")
    return table[[*_KEY, *table.columns[2:]]]


def _stored_rows(coded: CodedWave) -> pd.DataFrame:
    if (table := _read(coded)) is None:
        return pd.DataFrame(columns=_KEY)
    scored = [name for name in table.columns if name.startswith((_SCORE, _IMPORTED))]
    return table.frame().assign(**dict(zip(scored, table.numbers(scored).T, strict=True)) if scored else {})


def _is_about(coded: CodedWave, rows: pd.DataFrame, questions: Collection[str]) -> pd.Series:
    present = {name: coded.wave.present_name(name) for name in rows["question"].unique()}
    return rows["question"].map(present).isin(questions)


def _write(coded: CodedWave, new: pd.DataFrame, kept: pd.DataFrame) -> None:
    table = pd.concat([new, kept.dropna(axis="columns", how="all")], ignore_index=True) if len(kept) else new
    write_csv(coded.wave.folder / SUGGESTIONS_FILE, table)
