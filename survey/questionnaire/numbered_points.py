"""Points whose labels carry their numbers, as in "1 - Not at all", "2", "3", "4", "Very much (5)"."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from ..answer_list import LEAST_POINTS, MOST_POINTS
from .catalogue import is_aside
from .standard_scales import best_placing, ends_of, listed_scale

_NUMBER_FIRST = re.compile(r"\(?(?P<number>[-+]?\d{1,3})(?:\)|[\s=:.)(–—-]+(?P<words>[^\W\d]\D*))?")
_NUMBER_LAST = re.compile(r"(?P<words>[^\W\d]\D*?)[\s=:(]+(?:[–—-] )?(?P<number>[-+]?\d{1,3})%?\)?")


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
    if len(points) < LEAST_POINTS:
        return None
    ordered, numbers = list(points.values()), {label: point.number for label, point in points.items()}
    first, last, words = ordered[0], ordered[-1], [point.words for point in ordered if point.words]
    span = last.number - first.number + 1
    if span > MOST_POINTS or any(map(is_aside, words)):
        return None
    if len(words) == len(ordered):
        placed = best_placing(words)
        is_rating = len(placed) >= LEAST_POINTS and {first.words, last.words} <= placed.keys()
        has_gaps = is_listed and span > len(points)
        return Run(numbers, is_listed or bool(listed_scale(words))) if is_rating and not has_gaps else None
    ends = {"low": (first, ordered[1]), "high": (last, ordered[-2])}
    if any(end.words and inner.words for end, inner in ends.values()):
        return None
    if all(end.words and abs(end.number - inner.number) == 1 for end, inner in ends.values()):
        return Run(numbers, is_listed or all(ends_of(end.words) != {"middle"} for end in (first, last)))
    # Words between the ends are its middle. Any others may be its end, with a code for no answer beyond.
    if any(point.words and "middle" not in ends_of(point.words) for point in ordered[1:-1]):
        return None
    are_known = all(side in ends_of(end.words) for side, (end, _) in ends.items() if end.words)
    return Run(numbers, bool(first.words and last.words)) if are_known else None
