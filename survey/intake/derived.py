"""Questions whose answers follow from others: any or all of some conditions, bands, recodes and nets."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...data.errors import InputError, find_name, listing
from ..answer_list import Basis, NoScoresError, known_scores, numbered, requested_scores
from ..kinds import Kind
from ..question import Question
from ..questionnaire.answers import Answers
from ..questionnaire.catalogue import is_aside
from ..questionnaire.spelling import fold
from ..settings.questions import QuestionSettings


def scores_of(answers: Answers, place: str) -> dict[str, float]:
    """The scores of a question whose numbers a setting needs. Yes counts as 1 and No as 0."""
    question = answers.question
    if not (question.answer_list or question.has_choices or question.kind.is_number):
        raise InputError(f"{place}: {question.name!r} is a {question.kind} question, not a number.")
    if not answers.answered.any() or (question.kind.is_number and not question.answer_list):
        return {}
    if (
        set(map(fold, question.choices)) <= {"yes", "no"}
        and question.choices
        and not known_scores(question.answer_list)
    ):
        return {choice: float(fold(choice) == "yes") for choice in question.choices}
    try:
        return requested_scores(question.name, question.answer_list)
    except NoScoresError as error:
        raise NoScoresError(f"{place}: {error}") from None


def numbers_of(answers: Answers, place: str) -> np.ndarray:
    """Each row's answer as a number: NaN for none, and for one that is off the scale."""
    scores = scores_of(answers, place)
    if answers.question.kind.is_number:
        return np.array(answers.values, float)[answers.positions]
    return np.array([scores.get(value, np.nan) for value in answers.values])[answers.positions]


def as_answers(question: Question, positions: np.ndarray) -> Answers:
    """Answers from the position of each row's choice, with -1 for none."""
    values = [None, *question.choices]
    return Answers(question, values, positions + 1, np.zeros(len(values), bool), question.choices)


def as_numbers(question: Question, numbers: np.ndarray) -> Answers:
    """Answers from each row's number, with NaN for none."""
    distinct, positions = np.unique(numbers, return_inverse=True)
    values = [None if np.isnan(value) else value for value in distinct.tolist()]
    return Answers(question, values, positions, np.zeros(len(values), bool))


def yes_or_no_answers(question: Question, yes: np.ndarray, known: np.ndarray) -> Answers:
    return as_answers(replace(question, choices=("Yes", "No")), np.where(known | yes, ~yes, -1))


def from_one(question: Question, source: Answers, settings: QuestionSettings, place: str) -> Answers:
    if settings.bands:
        bands = _bands(replace(question, kind=settings.kind or Kind.ORDINAL), numbers_of(source, place), settings.bands)
        return _ordered(bands, is_scale=False)
    if settings.recode:
        return _ordered(_recoded(question, source, settings.recode, place), is_scale=settings.kind is Kind.ORDINAL)
    numbers, scale = numbers_of(source, place), source.question.answer_list
    if source.question.kind.is_number:
        raise InputError(f"{place}: {source.question.name!r} is a number, so it has no boxes. Use `bands`.")
    if not (steps := scale.steps if scale else ()) and source.answered.any():
        raise NoScoresError(
            f"{place}: the ends of {source.question.name!r} are not known. List its points under [survey.answers], "
            "or give it a `range` if they are numbers."
        )
    boxes = steps[-settings.top :] if settings.top else steps[: settings.bottom]
    # The base is the source's, so that a net is the sum of its boxes.
    is_apart = np.array([value in source.question.apart for value in source.values])[source.positions]
    return yes_or_no_answers(question, np.isin(numbers, boxes), source.answered & ~is_apart)


def _ordered(answers: Answers, is_scale: bool) -> Answers:
    """Derived choices are an order, as declared ones are."""
    question = answers.question
    unscored = [choice for choice in question.choices if choice in question.apart or is_aside(choice)]
    points = [choice for choice in question.choices if choice not in unscored]
    answer_list = numbered(Basis.DECLARED if is_scale else Basis.ORDER, points, unscored)
    return replace(answers, question=replace(question, answer_list=answer_list))


def _bands(question: Question, numbers: np.ndarray, bands: Sequence[float] | Mapping[str, float]) -> Answers:
    """Numbers below the first start get a band of their own, unless the bands are named."""
    if isinstance(bands, Mapping):
        labels, starts = list(bands), list(bands.values())
    else:
        labels, starts = [f"Under {bands[0]:g}", *_band_labels(bands)], [-np.inf, *bands]
    positions = np.where(np.isnan(numbers), -1, np.searchsorted(starts, numbers, "right") - 1)
    if starts[0] == -np.inf and not (positions == 0).any():
        labels, positions = labels[1:], np.maximum(positions - 1, -1)
    return as_answers(replace(question, choices=tuple(labels)), positions)


def _band_labels(starts: Sequence[float]) -> list[str]:
    return [*(f"{start:g} to under {end:g}" for start, end in itertools.pairwise(starts)), f"{starts[-1]:g} or more"]


def _recoded(question: Question, source: Answers, recode: Mapping[str, Sequence[str]], place: str) -> Answers:
    old = source.question
    if not old.has_one_choice:
        raise InputError(f"{place}: {old.name!r} is a {old.kind} question. `recode` needs a single choice.")
    merged = [(fold(answer), position) for position, answers in enumerate(recode.values()) for answer in answers]
    if len(position_of := dict(merged)) < len(merged):
        raise InputError(f"{place}: `recode` lists an answer twice.")
    left = [c for c in source.counts() if fold(c) not in position_of and not (c in old.apart or is_aside(c))]
    if left:
        raise InputError(f"{place}: `recode` does not list {listing(left, 5)}. List every answer to {old.name!r}.")
    positions = np.array([position_of.get(fold(value), -1) if value else -1 for value in source.values])
    return as_answers(replace(question, choices=tuple(recode)), positions[source.positions])


def within_range(answers: Answers, bounds: tuple[float, float], place: str) -> Answers:
    """The answers, without numbers outside the question's range."""
    question, (least, most) = answers.question, bounds
    if question.kind.is_number:
        numbers = {value: value for value in answers.values if value is not None}
    elif not question.answer_list and answers.answered.any():
        raise InputError(f"{place}: `range` applies to numbers, and this is a {question.kind} question.")
    else:
        numbers = scores_of(answers, place)
    invalid = {value for value, number in numbers.items() if not least <= number <= most}
    choices, scale = tuple(choice for choice in question.choices if choice not in invalid), question.answer_list
    return replace(
        answers,
        question=replace(question, choices=choices, answer_list=scale.among(choices) if scale and choices else scale),
        values=[None if value in invalid else value for value in answers.values],
        offered=tuple(choice for choice in answers.offered if choice not in invalid),
    )


def require_fit(question: Question, settings: QuestionSettings, place: str) -> None:
    """Refuse a setting that does not apply to the question's kind, as it would be silently ignored."""
    if settings.apart and not question.has_choices:
        raise InputError(
            f"{place}: `apart` applies to choices, and this is a {question.kind} question. "
            "To leave out some values, give it a `range` or list them in `unanswered`."
        )
    if settings.choices and not question.has_choices:
        raise InputError(f"{place}: `choices` do not apply to a {question.kind} question. Remove them, or its `kind`.")
    if settings.randomised and not question.has_one_choice:
        raise InputError(f'{place}: arms need a single choice. If these are arms, give it `kind = "single"`.')
    for choice in settings.apart if settings.sources else ():
        find_name("answer", choice, question.choices, place)
