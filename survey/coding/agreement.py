"""How well a wave's coders agree, and where they do not."""

from dataclasses import asdict, dataclass, fields

import numpy as np
import pandas as pd

from ...data.results import Result
from ...data.study import StudySource
from .coded import CodedWave, WaveSource, cell_positions, marks_by_coder, open_coding
from .marks import ADJUDICATED, AIDED
from .reliability import Reliability, reliability
from .rulings import in_words


@dataclass(frozen=True, eq=False)
class Agreement(Result):
    """`statistics` has a row for each question and code, from the coders' marks before adjudication.

    `disagreements` has a row for each answer and code on which they differ, with each coder's mark in `marks`
    and the `final` code, which is NaN while it is unresolved. It also has the rulings that are up for `review`, as a
    coder has revised a mark that they settled.
    """

    wave: str
    rule: str
    statistics: pd.DataFrame
    disagreements: pd.DataFrame
    generated: bool = False


def agreement(study: StudySource = None, wave: WaveSource = None) -> Agreement:
    """Percent agreement, Cohen's or Fleiss' kappa and Krippendorff's alpha for each code, with 95% intervals."""
    coded = open_coding(study, wave)
    statistics = agreement_statistics(coded)
    return Agreement(coded.wave.name, coded.settings.rule, statistics, disagreements(coded), coded.wave.generated)


def agreement_statistics(coded: CodedWave) -> pd.DataFrame:
    marks = marks_by_coder(coded.marks[(coded.marks["coder"] != ADJUDICATED) & ~coded.marks["picked"].isin(AIDED)])
    rows, columns = cell_positions(marks.index)
    values, records = marks.to_numpy(float), []
    for question, codes in coded.scheme.items():
        asked = coded.asked(question)
        for code in codes:
            mine = asked[rows] & (columns == coded.applies.columns.get_loc(code))
            unresolved = coded.unresolved[code][asked].sum()
            records.append((question, code, *asdict(reliability(values[mine], coded.study.seed)).values(), unresolved))
    return pd.DataFrame(records, columns=["question", "code", *(f.name for f in fields(Reliability)), "unresolved"])


def disagreements(coded: CodedWave) -> pd.DataFrame:
    marks = coded.by_coder.drop(columns=ADJUDICATED, errors="ignore")
    final = coded.final.to_numpy()[cell_positions(marks.index)]
    listed = (marks.max(axis="columns") > marks.min(axis="columns")).to_numpy() | np.isnan(final)
    marks = marks[listed]
    rows, columns = cell_positions(marks.index)
    review = coded.marks[coded.marks["review"]].set_index(["row", "column"])["value"].reindex(marks.index)
    answers = coded.answers.index[rows].to_frame(index=False)
    return answers.assign(
        code=coded.applies.columns[columns], marks=in_words(marks), final=final[listed], review=review.to_numpy()
    )
