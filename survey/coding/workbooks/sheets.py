"""Writing workbooks for a coder, or for whoever settles disagreements."""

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
    """Write a workbook for one coder to fill in. `merge_sheet` reads it back.

    It shows her own earlier marks, but no other coder's and no suggestions. If there are no codes yet, she proposes
    them.

    Args:
        study, wave: See `altruism.survey`.
        out: The workbook to write.
        coder: The coder's name.
        questions: The questions to code. By default, all that are being coded.
        uncoded: Take only answers that nobody has coded.
        sample: Take a random sample of this many answers.
        seed: The seed of that sample. By default, the study's.
        uncertain: Take this many uncoded answers: those that `suggest_wave` ranked as most worth reading.

    Returns:
        A `Sheet`, with the workbook's `path` and the `answers` in it.

    Example:
        >>> sheet = coding_sheet(init_study("study"), "AB.xlsx", "AB", sample=10)
        >>> sheet.path.name, len(sheet.answers)
        ('AB.xlsx', 10)
    """
    coded, questions = open_questions(study, wave, questions)
    coder = coder_name(coded, coder)
    chosen = select(coded, questions, uncoded=uncoded, sample=sample, seed=seed, uncertain=uncertain)
    if not len(chosen.rows):
        raise InputError(f"Wave {coded.wave.name!r} has no such answer left to code, so no workbook was written.")
    return _written(coded, out, coder, chosen.picked, coded.applies.iloc[chosen.rows])


def adjudication_sheet(study: StudySource, out: StrPath, *, wave: WaveSource = None) -> Sheet:
    """Write a workbook of the unresolved disagreements, with each coder's marks. `merge_sheet` reads it back.

    Args:
        study, wave: See `altruism.survey`.
        out: The workbook to write.

    Returns:
        A `Sheet`, with the workbook's `path` and the `answers` in it.

    Example:
        >>> study = init_study("study")
        >>> with open("study/waves/2025-05/codes.csv", "a") as marks:  # a second coder disagrees
        ...     print("R_generated000005,others_interact_example,AB,creators,0", file=marks)
        >>> len(adjudication_sheet(study, "disputed.xlsx").answers)
        1
    """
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
