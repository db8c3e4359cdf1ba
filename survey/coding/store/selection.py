"""Which answers a coder gets, and in which order, whether in a workbook or on the coding page."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ....data.errors import InputError, find_name, name_key
from ....data.study import StudySource
from .coded import CodedWave, WaveSource, open_coding
from .marks import ADJUDICATED
from .sampling import lottery, picked_at_random
from .scores import read_scores


@dataclass(frozen=True, eq=False)
class Selection:
    """`rows` of a coded wave's answers, and what their marks will say under `picked`."""

    picked: str
    rows: np.ndarray


def open_questions(study: StudySource, wave: WaveSource, questions: Sequence[str]) -> tuple[CodedWave, list[str]]:
    """A wave's coding, and the present names of these questions, or of all that are being coded."""
    questions = [questions] if isinstance(questions, str) else questions
    coded = open_coding(study, wave, questions)
    names = [coded.wave.present_name(name) for name in questions]
    for name in names:
        find_name("question", name, coded.wave.released, f"wave {coded.wave.name!r}")
    coded.require_answers()
    return coded, [find_name("coded question", name, coded.scheme) for name in names] or list(coded.scheme)


def coder_name(coded: CodedWave, coder: str) -> str:
    if not coder.strip() or name_key(coder) == ADJUDICATED:
        raise InputError(f"{coder!r} cannot name a coder. Give the name or initials of whoever codes.")
    return coded.known_coder(coder)


def select(
    coded: CodedWave,
    questions: Sequence[str],
    *,
    uncoded: bool = False,
    sample: int | None = None,
    seed: int | None = None,
    uncertain: int | None = None,
) -> Selection:
    """Every answer to `questions` or the `uncoded` ones, a random `sample` of either, or the most `uncertain`."""
    if sample is not None and uncertain is not None:
        raise InputError("Ask for a random sample or for uncertain answers, not for both.")
    if min(1 if sample is None else sample, 1 if uncertain is None else uncertain) < 1 or (seed or 0) < 0:
        raise InputError("Ask for at least 1 answer, and a seed that is not negative.")
    wanted = coded.answers.index.isin(questions, "question")
    if uncoded or uncertain:
        gaps = coded.uncoded | coded.aided if sample else coded.uncoded
        wanted &= gaps.to_numpy(bool).any(axis=1) | ~coded.applies.to_numpy(bool).any(axis=1)
    rows = np.flatnonzero(wanted)
    if sample:
        seed = coded.study.seed if seed is None else seed
        return Selection(picked_at_random(seed), rows[np.argsort(lottery(coded.answers[wanted], seed))[:sample]])
    if uncertain:
        ranked = coded.answers.index.get_indexer(_by_doubt(coded))
        return Selection("uncertain", ranked[wanted[ranked]][:uncertain])
    return Selection("uncoded" if uncoded else "all", rows)


def _by_doubt(coded: CodedWave) -> pd.Index:
    scores = read_scores(coded)
    if scores is None:
        raise InputError(f"Wave {coded.wave.name!r} has no suggestions yet. Run `altruism survey suggest` first.")
    return scores.index
