"""Scale scores: the mean of some items, of which some may run the other way."""

from collections.abc import Sequence

import numpy as np

from ...data.errors import InputError
from ..question import Question
from ..questionnaire.answers import Answers
from ..settings.questions import ScaleSettings
from .derived import numbers_of
from .points import points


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
    ends = scale.range or _ends(items, place)
    return np.where([name in scale.reverse for name in scale.items], sum(ends) - values, values)


def scores(name: str, scale: ScaleSettings, keyed: np.ndarray) -> Answers:
    answered = np.sum(~np.isnan(keyed), axis=1)
    means = np.nansum(keyed, axis=1) / np.where(2 * answered >= keyed.shape[1], answered, np.nan)
    distinct, positions = np.unique(means, return_inverse=True)
    values = [None if np.isnan(value) else value for value in distinct.tolist()]
    return Answers(Question(name, scale.text or name, "number"), values, positions, np.zeros(len(values), bool))


def _ends(items: Sequence[Answers], place: str) -> tuple[float, float]:
    """The lowest and highest listed choice. The range of the answers given would depend on the sample."""
    scales = [points(item.question) for item in items]
    if not all(item.offered and scale for item, scale in zip(items, scales, strict=True)):
        raise InputError(f"{place}: reversing an item needs the scale's `range`, such as range = [1, 5].")
    numbers = [number for scale in scales for number in scale.values()]
    return min(numbers), max(numbers)


def _require_one_scoring(items: Sequence[Answers], place: str) -> None:
    """Require that items number their choices alike. An unused choice could shift one item's numbers."""
    first: dict[str, tuple[str, float]] = {}
    for item in items:
        for choice, number in points(item.question).items():
            name, expected = first.setdefault(choice, (item.question.name, number))
            if number != expected:
                raise InputError(
                    f"{place}: “{choice}” counts as {expected:g} in {name!r} and as {number:g} in "
                    f"{item.question.name!r}. Give the items the same `choices`, from low to high."
                )
