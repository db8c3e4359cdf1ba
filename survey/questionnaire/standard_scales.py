"""Whether some answers are the points of one standard scale, and of no other as likely."""

import functools
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise
from statistics import fmean, geometric_mean
from typing import NamedTuple

from ..answer_list import LEAST_POINTS, MOST_POINTS
from .catalogue import ANY_TOPIC, Scale, ScalePoint, is_floor, readings

_LIKELY, _UNLIKELY = 3, 5
"""How many people a point that nobody chose could expect. With 3, it stays empty 1 time in 20; with 5, 1 in 150."""
_MOST_GAPS = 1
"""Answers that skip more points of a scale may well be a shorter list that borrows its words."""
_END_SHARE = 0.2
"""The lowest point gets at least about this share of the people that its neighbour gets."""


class ScaleMatch(NamedTuple):
    """Some answers as points of one scale, each with its place from 1."""

    scale: Scale
    places: dict[str, int]


class ScaleFit(NamedTuple):
    """Each answer's place, and the `size` of the scale, or 0 if it may go on above the highest answer."""

    places: dict[str, int]
    size: int


def standard_scale(counts: Mapping[str, int]) -> ScaleFit | None:
    """The scale of the answers that people gave, each with how many did. Some points may be missing.

    >>> standard_scale({"Agree": 20, "Strongly agree": 15, "Neutral": 5})
    ScaleFit(places={'Neutral': 3, 'Agree': 4, 'Strongly agree': 5}, size=5)
    >>> standard_scale({"Rarely": 10, "Sometimes": 10, "Often": 10, "Always": 10})  # is there a "Never"?
    """
    placings = list(_whole_placings(counts)) if len(counts) >= LEAST_POINTS else []
    surprises = [_expected_in_gaps(placing, counts) for placing in placings]
    if not placings or (least := min(surprises)) > _LIKELY:
        return None
    rivals = [placing for placing, surprise in zip(placings, surprises, strict=True) if surprise < least + _UNLIKELY]
    if not (fit := _agreed(rivals)):
        return None
    lowest, *_, highest = fit.places
    # Answers that reach neither end, or start where many lists do, or crowd above an empty end, may be a whole list.
    reaches_an_end = fit.places[lowest] == 1 or fit.places[highest] == fit.size
    is_crowded = fit.places[lowest] == 2 and _END_SHARE * counts[lowest] >= _UNLIKELY
    is_cut_short = fit.places[lowest] > 1 and (is_crowded or is_floor(lowest))
    gaps = fit.places[highest] - fit.places[lowest] + 1 - len(counts)
    return fit if reaches_an_end and not is_cut_short and gaps <= _MOST_GAPS else None


def listed_scale(points: Collection[str]) -> ScaleFit | None:
    """The scale that has exactly these points, for a list that is known to be whole."""
    return _agreed([placing for placing in _whole_placings(points) if placing.scale.size == len(points)])


def continued_scale(recorded: Mapping[str, float], answers: Collection[str]) -> ScaleFit | None:
    """The scale that has these answers too, and on which the recorded points keep their scores."""
    placings = _whole_placings({*recorded, *answers})
    return _agreed([placing for placing in placings if placing.places.items() >= recorded.items()])


def best_placing(answers: Collection[str]) -> dict[str, int]:
    """As many of the answers as one scale holds, with their places on it."""
    return max((placing.places for placing in _placings(frozenset(answers))), key=len, default={})


def likely_heights(answers: Collection[str]) -> dict[str, float]:
    """A guess at how high each answer lies, from 0 to 1, on all the scales that have it. It only orders rows."""
    found = _readings(answers)
    topics = Counter(topic for own in found.values() for topic in sorted({reading.topic for reading in own}))
    del topics[ANY_TOPIC]
    shared = {ANY_TOPIC, *dict(topics.most_common(1))}
    heights = {
        answer: [(r.place - 1) / (r.scale.size - 1) for r in own if r.topic in shared] for answer, own in found.items()
    }
    return {answer: fmean(own) for answer, own in heights.items() if own}


def ends_of(words: str) -> set[str]:
    """Where on a standard scale these words could stand, whatever its topic: "low", "middle" or "high"."""
    graded = [reading for reading in readings(words) if not reading.is_bare]
    spots = ({1: "low", (r.scale.size + 1) / 2: "middle", r.scale.size: "high"}.get(r.place) for r in graded)
    return set(filter(None, spots))


def _readings(answers: Collection[str]) -> dict[str, list[ScalePoint]]:
    """Each answer's possible points. Any words fit a slot, so a topic counts only if two answers share and grade it."""
    found = {answer: readings(answer) for answer in answers} if len(answers) <= 2 * MOST_POINTS else {}
    uses = Counter(topic for own in found.values() for topic in {reading.topic for reading in own})
    graded = {r.topic for own in found.values() for r in own if not r.is_bare and uses[r.topic] > 1} | {ANY_TOPIC}
    return {answer: sorted(r for r in own if r.topic in graded) for answer, own in found.items()}


@functools.lru_cache(256)
def _placings(answers: frozenset[str]) -> list[ScaleMatch]:
    """For each scale and topic, the answers that are its points. Most questions of a survey share their answers."""
    by_scale: dict[Scale, dict[str, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))
    for answer, own in _readings(sorted(answers)).items():
        for reading in own:
            by_scale[reading.scale][reading.topic][answer] = reading.place
    return [
        ScaleMatch(scale, dict(sorted((places | by_topic.get(ANY_TOPIC, {})).items(), key=lambda point: point[1])))
        for scale, by_topic in by_scale.items()
        for places in by_topic.values()
    ]


def _whole_placings(answers: Collection[str]) -> Iterator[ScaleMatch]:
    return (placing for placing in _placings(frozenset(answers)) if len(set(placing.places.values())) == len(answers))


def _expected_in_gaps(placing: ScaleMatch, counts: Mapping[str, int]) -> float:
    """The people to expect at the empty points between chosen ones: at each, the geometric mean of its neighbours.

    Many shun the middle of a scale, so that expects only as many as its smaller neighbour.
    """
    expected, middle = 0.0, (placing.scale.size + 1) / 2
    for (below, low), (above, high) in pairwise(placing.places.items()):
        neighbours = counts[below], counts[above]
        expected += sum(
            min(neighbours) if gap == middle else geometric_mean(neighbours) for gap in range(low + 1, high)
        )
    return round(expected, 6)


def _agreed(placings: list[ScaleMatch]) -> ScaleFit | None:
    if not placings or any(placing.places != placings[0].places for placing in placings):
        return None
    places, scales = placings[0].places, {placing.scale for placing in placings}
    size = max(scale.size for scale in scales)
    is_two_sided = all(scale.is_two_sided and scale.size == size for scale in scales)
    return ScaleFit(places, size if is_two_sided or size in places.values() else 0)
