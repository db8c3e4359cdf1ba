"""Taking someone else's machine codes as a wave's suggestions."""

from pathlib import Path

import numpy as np
import pandas as pd

from ....data.errors import InputError
from ..results.machine_quality import GIVEN_FROM, blind_sample
from ..store.coded import CodedWave
from ..store.scores import write_imported
from .code_cells import NONE
from .code_tables import MachineCodes

_TELLING_ANSWERS, _TELLING_MARKS = 30, 15
"""No error on so many sampled answers, with so many 1s and 0s among their marks, is more likely a copy than skill."""


def import_codes(coded: CodedWave, codes: MachineCodes, made_by: str, independent: bool) -> None:
    """Store the codes in place of their questions' suggestions. Needs the lock."""
    if not independent:
        _refuse_copied_marks(coded, codes)
    questions = codes.scores.dropna(how="all").index.unique("question")
    scores = codes.scores[codes.scores.index.isin(questions, "question")].dropna(axis="columns", how="all")
    ranked = by_doubt(coded, scores)
    write_imported(coded, ranked["codes"], scores, " ".join(made_by.split()) or Path(codes.source).name)


def by_doubt(coded: CodedWave, scores: pd.DataFrame) -> pd.DataFrame:
    """Each answer's `codes` and `doubt`, the most doubtful first. A code with no score is as doubtful as can be."""
    names, applies = scores.columns.to_numpy(), coded.applies.loc[scores.index, scores.columns]
    codes = pd.Series(["|".join(names[row]) or NONE for row in scores.to_numpy() >= GIVEN_FROM], scores.index, "str")
    doubt = scores.clip(upper=1 - scores).fillna(0.5).where(applies).sum(axis="columns")
    ranked = pd.DataFrame({"codes": codes.where(scores.notna().any(axis="columns"), ""), "doubt": doubt})
    return ranked.sort_values("doubt", ascending=False, kind="stable")


def _refuse_copied_marks(coded: CodedWave, codes: MachineCodes) -> None:
    """Where the machine's codes are the coders' own, the sample finds no error and the shares keep all of them."""
    marks = blind_sample(coded).where(codes.scores.notna()).dropna(how="all")
    for question, own in marks.groupby(level="question"):
        values, given = own.to_numpy(), codes.scores.loc[own.index].to_numpy()
        is_telling = len(own) >= _TELLING_ANSWERS and min((values == 1).sum(), (values == 0).sum()) >= _TELLING_MARKS
        if is_telling and (np.isnan(values) | (values == given)).all():
            raise InputError(
                f"{codes.source}: has exactly the coders' codes for all {len(own):,} sampled answers to {question!r}. "
                "If they were copied, the sample cannot correct the rest: import the machine's own codes for every "
                "answer. If the machine never saw the coders' marks, add --independent."
            )
