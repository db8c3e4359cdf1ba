"""Which answers go out to a coder, or to whoever settles disagreements."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ....data.errors import InputError
from ....data.files import StrPath
from ....data.results import Result
from ....data.study import StudySource
from ....data.study.outputs import guard_output
from ..results.agreement import disagreements
from ..store.coded import CodedWave, WaveSource, open_coding
from ..store.marks import ADJUDICATED
from ..store.selection import coder_name, open_questions, select


@dataclass(frozen=True, eq=False)
class Sheet(Result):
    """A workbook that was written, and the `answers` in it: respondent, question and text."""

    path: Path
    wave: str
    coder: str
    picked: str
    answers: pd.DataFrame
    generated: bool = False


def coding_sheet(
    study: StudySource,
    out: StrPath,
    coder: str,
    *,
    wave: WaveSource = None,
    questions: Sequence[str] = (),
    uncoded: bool = False,
    sample: int | None = None,
    seed: int | None = None,
    uncertain: int | None = None,
) -> Sheet:
    """Write one coder's workbook. It shows her own earlier marks, and nobody else's marks and no suggestion.

    It holds every answer to `questions` (by default, to all), or those that are `uncoded` by anyone, or a
    random `sample` of either, drawn with `seed` or the study's. Or it holds the `uncertain` uncoded answers
    that `suggest_wave` ranked as most worth reading. With no codes yet, the coder proposes them.
    """
    coded, questions = open_questions(study, wave, questions)
    coder = coder_name(coded, coder)
    chosen = select(coded, questions, uncoded=uncoded, sample=sample, seed=seed, uncertain=uncertain)
    if not len(chosen.rows):
        raise InputError(f"Wave {coded.wave.name!r} has no such answer left to code, so no workbook was written.")
    return _written(coded, out, coder, chosen.picked, coded.applies.iloc[chosen.rows])


def adjudication_sheet(study: StudySource, out: StrPath, *, wave: WaveSource = None) -> Sheet:
    """Write the unresolved disagreements, with each coder's marks, as a workbook that `merge_sheet` reads back."""
    coded = open_coding(study, wave)
    asks = coded.unresolved[coded.unresolved.any(axis="columns")]
    if asks.empty:
        raise InputError(f"Wave {coded.wave.name!r} has no unresolved disagreement, so no workbook was written.")
    disputed = disagreements(coded)
    disputed = disputed[disputed["final"].isna()].set_index(["respondent", "question"])
    reviews = disputed["review"].map("\n  revised since it was ruled {:.0f}".format, "ignore").astype("str").fillna("")
    disputes = (disputed["code"] + ": " + disputed["marks"] + reviews).groupby(level=[0, 1]).agg("\n".join)
    return _written(coded, out, ADJUDICATED, "disputed", asks, disputes)


def _written(
    coded: CodedWave, out: StrPath, coder: str, picked: str, asks: pd.DataFrame, disputes: pd.Series | None = None
) -> Sheet:
    from .workbook_writer import write_workbook

    path = Path(out)
    if path.suffix.lower() != ".xlsx":
        raise InputError(f"{path}: a workbook's name must end in .xlsx.")
    guard_output(path)
    write_workbook(path, coded, coder, picked, asks, disputes)
    answers = coded.answers.loc[asks.index, ["text"]].reset_index()
    return Sheet(path, coded.wave.name, coder, picked, answers, coded.wave.generated)
