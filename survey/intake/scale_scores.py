"""Scale scores: the mean of some items, of which some may run the other way."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ...data.errors import InputError
from ..answer_list import AnswerList, Basis, NoScoresError
from ..kinds import Kind
from ..question import Question
from ..questionnaire.answers import Answers
from ..settings.questions import ScaleSettings
from .declared_lists import within
from .derived import as_numbers, numbers_of, scores_of


def in_range(items: Sequence[Answers], scale: ScaleSettings) -> list[Answers]:
    """The items with what the scale's `range` says of their numbers: none within it is a code."""
    if not (bounds := scale.range):
        return list(items)
    questions = (replace(item.question, answer_list=within(item.question.answer_list, bounds)) for item in items)
    return [replace(item, question=question) for item, question in zip(items, questions, strict=True)]


def keyed_items(items: Sequence[Answers], scale: ScaleSettings, rows: np.ndarray, place: str) -> np.ndarray:
    """A column for each item, all running one way. The analysed `rows` must lie within the scale's range."""
    _require_one_scoring(items, place)
    values = np.column_stack([numbers_of(item, place) for item in items])
    if scale.range:
        outside = (values[rows] < scale.range[0]) | (values[rows] > scale.range[1])
        if outside.any():
            row, column = np.argwhere(outside)[0]
            raise InputError(
                f"{place}: {scale.items[column]!r} has the value {values[rows[row], column]:g}, outside the scale's "
                "`range`. Correct the range, or list that value in the question's `unanswered`."
            )
    if not scale.reverse:
        return values
    if not (ends := scale.range or _ends(items)):
        raise NoScoresError(f"{place}: reversing an item needs the scale's `range`, such as range = [1, 5].")
    return np.where([name in scale.reverse for name in scale.items], sum(ends) - values, values)


def mean_of_items(keyed: np.ndarray) -> np.ndarray:
    """Each row's score, if it has at least half of the items."""
    answered = np.sum(~np.isnan(keyed), axis=1)
    return np.nansum(keyed, axis=1) / np.where(2 * answered >= keyed.shape[1], answered, np.nan)


def scores(name: str, scale: ScaleSettings, items: Sequence[Answers], keyed: np.ndarray) -> Answers:
    ends = scale.range or _ends(items)
    answer_list = AnswerList(Basis.DECLARED, steps=ends) if ends else None
    question = Question(name, scale.text or name, Kind.NUMBER, answer_list=answer_list)
    return as_numbers(question, mean_of_items(keyed))


def _ends(items: Sequence[Answers]) -> tuple[float, float] | None:
    return shared_ends(item.question.answer_list for item in items if item.answered.any())


def shared_ends(lists: Iterable[AnswerList | None]) -> tuple[float, float] | None:
    """The ends that all the items' lists share. The range of the answers given would depend on the sample."""
    ends = {(each.steps[0], each.steps[-1]) if each and each.steps else None for each in lists}
    return ends.pop() if len(ends) == 1 else None


def _require_one_scoring(items: Sequence[Answers], place: str) -> None:
    """Require that items number their choices alike. An unused choice could shift one item's numbers."""
    first: dict[str, tuple[str, float]] = {}
    for item in items:
        for choice, number in scores_of(item, place).items():
            name, expected = first.setdefault(choice, (item.question.name, number))
            if number != expected:
                raise InputError(
                    f"{place}: “{choice}” counts as {expected:g} in {name!r} and as {number:g} in "
                    f"{item.question.name!r}. Give the items one list under [survey.answers], from low to high."
                )
