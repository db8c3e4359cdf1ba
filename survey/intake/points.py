"""The number that each choice counts as in a mean."""

import numpy as np

from ..question import Question
from ..questionnaire.scales import is_aside, point_numbers
from .wave import OTHER_ANSWERS

HOW_TO_SCORE = 'If its choices have an order, give it `kind = "ordinal"` and its `choices` from low to high.'


def points(question: Question) -> dict[str, float]:
    """The choices that lie on the question's scale, each with its number. Empty if it has no scale.

    A numbered choice counts as its number. Worded ones count as the source's codes if those run in even steps,
    and otherwise as 1, 2, 3 in their order. "Don't know" and its like have no number.
    """
    if not question.has_one_choice:
        return {}
    choices = [c for c in question.choices if not (c in question.apart or c == OTHER_ANSWERS or is_aside(c))]
    if all(map(is_numeral, choices)):
        return {choice: float(choice) for choice in choices}
    if numbered := point_numbers(choices):
        return {choice: float(number) for choice, number in numbered.items()}
    if question.kind == "single":
        return {}
    codes = [question.codes.get(choice, np.nan) for choice in choices]
    is_even = set(np.diff(codes)) in ({1}, {-1})
    return dict(zip(choices, codes if is_even else map(float, range(1, len(choices) + 1)), strict=True))


def is_numeral(choice: str) -> bool:
    return choice.removeprefix("-").replace(".", "", 1).isdecimal()
