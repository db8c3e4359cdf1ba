"""Points whose labels carry their numbers, as in "1 - Not at all", "2", "3", "4", "Very much (5)"."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from .catalogue import is_aside
from .standard_scales import MOST_POINTS, best_placing, likely_heights, listed_scale

_NUMBER_FIRST = re.compile(r"\(?(?P<number>[-+]?\d{1,2})(?:[\s=:.)(–—-]+(?P<words>[^\W\d]\D*))?")
_NUMBER_LAST = re.compile(r"(?P<words>[^\W\d]\D*?)[\s=:(]+(?:[–—-] )?(?P<number>[-+]?\d{1,2})\)?")
_MIDDLE = 0.35, 0.65
_LEAST_RECOGNISED = 3


class Numbered(NamedTuple):
    number: int
    words: str


class Run(NamedTuple):
    """Each point's number, from low to high, and whether the first and the last are known to be the scale's ends."""

    numbers: dict[str, int]
    is_whole: bool


def numbered_label(label: str) -> Numbered | None:
    found = _NUMBER_FIRST.fullmatch(label) or _NUMBER_LAST.fullmatch(label)
    return Numbered(int(found["number"]), (found["words"] or "").strip(" )")) if found else None


def numbered_points(labels: Collection[str], codes: Mapping[str, str] | None = None) -> dict[str, Numbered]:
    """Each label's number and words, from low to high, or nothing unless each has a number of its own.

    Where some labels are their own `codes`, as the middle points of "Low", "2", "3", "4", "High" are, the codes count.
    """
    points = {label: numbered_label(label) for label in labels}
    if codes and any(codes.get(label) == label for label in labels):
        spelt = {label: numbered_label(codes.get(label, "")) for label in labels}
        points = {
            label: own or ((code := spelt[label]) and Numbered(code.number, label)) for label, own in points.items()
        }
    found = {label: point for label, point in points.items() if point}
    is_distinct = len({point.number for point in found.values()}) == len(labels)
    return dict(sorted(found.items(), key=lambda item: item[1].number)) if is_distinct else {}


def anchored_run(points: Mapping[str, Numbered], is_listed: bool) -> Run | None:
    """The numbers of points with words, if they are one rating. Lists of parties or towns are numbered too.

    A rating has words at its ends and bare numbers between them, or else words that a standard scale has. An answer
    such as "6 - I have no car" may follow its last point, so each end must be shown to belong to it.
    """
    if len(points) < _LEAST_RECOGNISED:
        return None
    first, second, *_ = ordered = list(points.values())
    last, span = ordered[-1], ordered[-1].number - first.number + 1
    if span > MOST_POINTS or (is_listed and span != len(points)):
        return None
    numbers, words = {label: point.number for label, point in points.items()}, [p.words for p in ordered if p.words]
    if any(map(is_aside, words)):
        return None
    if all(point.words for point in ordered):
        placed = best_placing(words)
        is_rating = len(placed) >= _LEAST_RECOGNISED and {first.words, last.words} <= placed.keys()
        return Run(numbers, is_listed or bool(listed_scale(words))) if is_rating else None
    ends = [(first, second), (last, ordered[-2])]
    is_anchored = all(end.words and not inner.words and abs(end.number - inner.number) == 1 for end, inner in ends)
    heights = [likely_heights([end.words, end.words.split()[-1]]).get(end.words) for end, _ in ends if end.words]
    if not is_anchored and (None in heights or any(end.words and inner.words for end, inner in ends)):
        return None
    at_middle = any(height is not None and _MIDDLE[0] < height < _MIDDLE[1] for height in heights)
    return Run(numbers, is_listed or (len(heights) == len(ends) and not at_middle))
