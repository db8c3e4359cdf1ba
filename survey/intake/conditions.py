"""Who meets a condition of the study file."""

import datetime
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from ...data.errors import InputError, cut_short, unknown
from ...data.tables.times import parse_times
from ..answer_list import requested_scores
from ..question import Question
from ..questionnaire.answers import Answers
from ..questionnaire.spelling import fold
from ..settings.conditions import Wanted


def meets(answers: Answers, wanted: Wanted) -> np.ndarray:
    """Whether each row's answer meets the condition."""
    question, values = answers.question, pd.Series(answers.values, dtype=object)
    met = values.notna() & (not wanted.is_only_blank)
    if wanted.one_of:
        met &= _is_one_of(question, values, wanted.one_of, wanted.only)
    if wanted.contains:
        met &= _contains(values, wanted.contains)
    if wanted.at_least is not None:
        met &= _comparable(question, values, wanted.at_least) >= _bound(wanted.at_least)
    if wanted.at_most is not None:
        met &= _comparable(question, values, wanted.at_most) <= _bound(wanted.at_most)
    return (met | (values.isna() & wanted.or_blank)).to_numpy(bool)[answers.positions]


def require_choices(question: Question, answers: Iterable[str], place: str) -> None:
    """Refuse a misspelt answer, which would match nobody and so silently drop or keep everyone."""
    known, answers = set(map(fold, question.choices)), _as_choices(question, answers)
    if known and answers and known.isdisjoint(map(fold, answers)):
        error = unknown(f"answer to {question.name}", answers[0], question.choices, place)
        raise InputError(f"{error} If it is right and nobody gave it, list it in the question's `choices`.")


def _as_choices(question: Question, answers: Iterable[str]) -> list[str]:
    """A condition that was written for a numeric download still holds once a definition gives its codes their text.

    So does one that was copied from a message, which cuts long answers short.
    """
    choices = set(map(fold, question.choices))
    spelt = {f"{code:g}": choice for choice, code in question.codes.items()}
    starts = Counter(map(cut_short, question.choices))
    spelt |= {fold(start): choice for choice in question.choices if starts[start := cut_short(choice)] == 1}
    return [answer if fold(answer) in choices else spelt.get(fold(answer), answer) for answer in answers]


def _is_one_of(question: Question, values: pd.Series, answers: list[str], only: bool) -> pd.Series:
    if question.kind.is_number:
        return values.astype(float).isin(pd.to_numeric(answers, errors="coerce"))
    wanted = set(map(fold, _as_choices(question, answers)))
    given = (value if isinstance(value, tuple) else (value or "",) for value in values)
    ticked = (set(map(fold, ticks)) for ticks in given)
    return pd.Series([own == wanted if only else bool(own & wanted) for own in ticked], dtype=bool)


def _contains(values: pd.Series, parts: list[str]) -> pd.Series:
    texts = (fold(" ".join(value) if isinstance(value, tuple) else str(value)) for value in values)
    return pd.Series([any(fold(part) in text for part in parts) for text in texts], dtype=bool)


def _bound(bound: float | datetime.date) -> float | pd.Timestamp:
    return pd.Timestamp(bound) if isinstance(bound, datetime.date) else bound


def _comparable(question: Question, values: pd.Series, bound: float | datetime.date) -> pd.Series:
    if isinstance(bound, datetime.date):
        if (times := parse_times(values.fillna("").astype("str"))) is None:
            raise InputError(f"The dates in {question.name!r} are unreadable or ambiguous. Write them as 2024-09-01.")
        return times.dt.normalize()
    if (listed := question.answer_list) and listed.points and not (listed.is_draft and listed.is_numeric):
        return values.map(requested_scores(question.name, listed)).astype(float)
    numbers = pd.to_numeric(values, errors="coerce")
    if len(words := values[values.notna() & numbers.isna()]):
        raise InputError(
            f"{question.name!r} has the answer {words.iloc[0]!r}, which is no number. In study.toml, give the question "
            '`kind = "number"` and map that answer in its `relabel`.'
        )
    return numbers
