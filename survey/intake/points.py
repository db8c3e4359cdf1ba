"""The number that each choice counts as in a mean."""

import functools
from collections.abc import Sequence

import numpy as np

from ..question import Question
from ..questionnaire.scales import find_scale, is_aside, point_numbers
from .wave import OTHER_ANSWERS

HOW_TO_SCORE = 'If its choices have an order, give it `kind = "ordinal"` and its `choices` from low to high.'


def points(question: Question) -> dict[str, float]:
    """The choices that lie on the question's scale, each with its number. Empty if it has no scale.

    A numbered choice counts as its number. Worded ones count as the source's codes if those run in even steps,
    and otherwise as 1, 2, 3 from the low end. "Don't know" and its like have no number.
    """
    if not question.has_one_choice:
        return {}
    choices = _on_the_scale(question)
    if bare := numerals(choices):
        return bare
    if numbered := point_numbers(choices):
        return {choice: float(number) for choice, number in numbered.items()}
    if question.kind == "single":
        return {}
    codes = [question.codes.get(choice, np.nan) for choice in choices]
    if set(np.diff(codes)) in ({1}, {-1}):
        return dict(zip(choices, codes, strict=True))
    rising = choices[::-1] if _runs_downwards(tuple(choices)) else choices
    return {choice: float(number) for number, choice in enumerate(rising, 1)}


@functools.lru_cache
def _runs_downwards(choices: tuple[str, ...]) -> bool:
    """Whether these are the points of a known scale, listed from its high end, as "Daily" to "Never" are."""
    scale = find_scale(choices, ())
    order = [choices.index(point) for point in scale.points if point in choices] if scale else []
    return len(order) > 1 and order == sorted(order, reverse=True)


def _on_the_scale(question: Question) -> list[str]:
    """An "Unsure" that is listed in the very middle of an ordinal's points is its midpoint."""
    listed = [choice for choice in question.choices if choice not in (*question.apart, OTHER_ANSWERS)]
    choices = [choice for choice in listed if not is_aside(choice)]
    half = len(choices) // 2
    if question.kind == "ordinal" and 0 < 2 * half == len(choices) and "sure" in listed[half].casefold():
        return list(dict.fromkeys([*choices[:half], listed[half], *choices[half:]]))
    return choices


def numerals(choices: Sequence[str]) -> dict[str, float]:
    """Each choice's number, if all of them are bare numbers, apart from the rare ones that were held back."""
    shown = [choice for choice in choices if choice != OTHER_ANSWERS]
    return {choice: float(choice) for choice in shown} if all(map(is_numeral, shown)) else {}


def is_numeral(choice: str) -> bool:
    return choice.removeprefix("-").replace(".", "", 1).isdecimal()
