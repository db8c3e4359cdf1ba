"""Which answers go out to a coder, or to whoever settles disagreements."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ...data.errors import InputError, find_name, name_key
from ...data.files import StrPath
from ...data.results import Result
from ...data.study import StudySource
from .agreement import disagreements
from .coded import CodedWave, WaveSource, open_coding
from .marks import ADJUDICATED
from .sampling import lottery, picked_at_random
from .scores import read_scores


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
    that `suggest_wave` ranked as most worth reading.
    """
    questions = [questions] if isinstance(questions, str) else questions
    coded = open_coding(study, wave, questions)
    for name in questions:
        find_name("question", coded.wave.present_name(name), coded.wave.released, f"wave {coded.wave.name!r}")
    coded.require_answers()
    if not coder.strip() or name_key(coder) == ADJUDICATED:
        raise InputError(f"{coder!r} cannot name a coder. Give the name or initials of whoever codes.")
    if sample is not None and uncertain is not None:
        raise InputError("Ask for a random sample or for uncertain answers, not for both.")
    if min(1 if sample is None else sample, 1 if uncertain is None else uncertain) < 1 or (seed or 0) < 0:
        raise InputError("A workbook needs at least 1 answer, and a seed cannot be negative.")
    names = [find_name("coded question", coded.wave.present_name(q), coded.scheme) for q in questions] or list(
        coded.scheme
    )
    wanted = coded.answers.index.isin(names, "question")
    if uncoded or uncertain:
        wanted &= coded.uncoded.any(axis="columns").to_numpy()
    answers = coded.answers[wanted]
    if sample:
        seed = coded.study.seed if seed is None else seed
        picked, chosen = picked_at_random(seed), answers.index[np.argsort(lottery(answers, seed))[:sample]]
    elif uncertain:
        picked, chosen = "uncertain", _most_uncertain(coded, answers.index)[:uncertain]
    else:
        picked, chosen = "uncoded" if uncoded else "all", answers.index
    if chosen.empty:
        raise InputError(f"Wave {coded.wave.name!r} has no such answer left to code, so no workbook was written.")
    return _written(coded, out, coded.known_coder(coder), picked, coded.applies.loc[chosen])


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


def _most_uncertain(coded: CodedWave, among: pd.Index) -> pd.Index:
    scores = read_scores(coded)
    if scores is None:
        raise InputError(f"Wave {coded.wave.name!r} has no suggestions yet. Run `altruism survey suggest` first.")
    return scores.index[scores.index.isin(among)]


def _written(
    coded: CodedWave, out: StrPath, coder: str, picked: str, asks: pd.DataFrame, disputes: pd.Series | None = None
) -> Sheet:
    from .workbook_writer import write_workbook

    path = Path(out)
    if path.suffix.lower() != ".xlsx":
        raise InputError(f"{path}: a workbook's name must end in .xlsx.")
    if path.exists():
        raise InputError(
            f"{path}: exists, and may hold coding that is not merged yet. Name another file, or delete it."
        )
    write_workbook(path, coded, coder, picked, asks, disputes)
    answers = coded.answers.loc[asks.index, ["text"]].reset_index()
    return Sheet(path, coded.wave.name, coder, picked, answers, coded.wave.generated)
