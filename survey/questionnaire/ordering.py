"""The best guess at an order for some choices. It orders the rows of a table or a draft, and never gives a number."""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise

from ..answer_list import LEAST_POINTS, MOST_POINTS, AnswerList, is_numeral
from .catalogue import is_aside, yes_or_no_places
from .numbered_points import numbered_points
from .schooling import schooling_levels
from .standard_scales import best_placing, ends_of, likely_heights

_MOST_GUESSED = 300


def in_order(choices: Iterable[str]) -> list[str]:
    """Low before high, 2 before 10, "Under 18" before "18-24", and otherwise alphabetical. "Other" comes last.

    >>> in_order(["Other", "10 km", "Under 2 km", "2 km"])
    ['Under 2 km', '2 km', '10 km', 'Other']
    """
    choices = sorted(choices, key=lambda choice: (_sort_key(choice), choice))
    if len(choices) > _MOST_GUESSED:
        return choices
    heights = _heights([choice for choice in choices if not is_aside(choice)])
    return sorted(choices, key=lambda choice: (is_aside(choice), choice not in heights, heights.get(choice, 0)))


def in_order_of(answer_list: AnswerList | None, choices: Sequence[str]) -> tuple[str, ...]:
    """The choices in their list's order, and those that it lacks after its points."""
    if answer_list is None:
        return tuple(choices)
    places = {answer: place for place, answer in enumerate(answer_list.answers)}
    return tuple(sorted(choices, key=lambda choice: places.get(choice, len(answer_list.points) - 0.5)))


def rising(points: Sequence[str]) -> list[str]:
    """A source's points in its own order, or in reverse if they seem to run from high to low."""
    places = best_placing(points)
    known = [places[point] for point in points if point in places]
    falls = len(known) >= LEAST_POINTS and all(above > below for above, below in pairwise(known))
    return list(points[::-1] if falls else points)


def _heights(points: Collection[str]) -> Mapping[str, float]:
    if numbered := numbered_points(points):
        return {label: point.number for label, point in numbered.items()}
    if known := yes_or_no_places(points) or schooling_levels(points):
        return known
    if len(points) > 2 * MOST_POINTS:
        return {}
    if len(set((places := best_placing(points)).values())) == len(points):
        return places
    words = [point for point in points if not is_numeral(point)]
    if len(words) == 2 < len(points) - 1 and not any(
        re.search(r"\d", word) for word in words
    ):  # bare numbers between two worded ends
        low, high = sorted(words, key=lambda word: "low" not in ends_of(word))
        return {low: -math.inf, high: math.inf} | {point: float(point) for point in points if is_numeral(point)}
    heights = likely_heights(points)
    return heights if 2 * len(heights) > len(points) else {}


def _sort_key(choice: str) -> list[tuple[int, float, str]]:
    text = choice.casefold()
    if re.fullmatch(r"-?\d+(\.\d+)?", text):
        return [(0, float(text), "")]
    bound = re.match(r"(under|below|less than|fewer than|up to|<)|(over|above|more than|>)", text)
    text = re.sub(r"^[ $£€]+", "", text[bound.end() :] if bound and re.search(r"\d", text) else text)
    parts = re.findall(r"(\d{1,30}(?:,\d{3}){0,9})|(\D+)", text)
    key = [(0, float(number.replace(",", "")), "") if number else (1, 0.0, word) for number, word in parts]
    return [*key[:1], (-1 if bound and bound[1] else 1 if bound else 0, 0.0, ""), *key[1:]]
