"""Answers whose scores are not known: the best guess at their list, and which of them people picked."""

from collections.abc import Collection, Mapping

from msgspec.structs import replace

from ...answer_list import LEAST_POINTS, MOST_POINTS, AnswerList, Basis, is_numeral
from ...kinds import Kind
from ..catalogue import are_genders, yes_or_no_places
from ..numbered_points import Numbered, numbered_points
from ..ordering import in_order, rising
from ..rarity import COMMON, common_answers
from ..standard_scales import best_placing
from .given import GivenAnswers


def drafted_list(given: GivenAnswers, kind: Kind) -> AnswerList | None:
    """A list for the analyst to confirm, with no answer that may be typed. None if these are plainly no scale."""
    on_a_scale = _on_a_scale(given)
    earlier = given.earlier.points if given.earlier and not given.listed else ()
    safe = {*on_a_scale, *common_answers(given.counts)}
    shown = (point for point in given.points if given.are_picked or point in safe or is_numeral(point))
    points = list(dict.fromkeys([*earlier, *shown]))
    may_be_scale = (len(points) >= LEAST_POINTS or on_a_scale) and len(points) <= MOST_POINTS
    if kind is Kind.SINGLE and (not may_be_scale or are_genders(points) or yes_or_no_places(points)):
        return None
    if numbers := numbered_points(points, given.codes):
        outside = _outside_labels(given, numbers)
        scores = {label: point.number for label, point in numbers.items() if label not in outside}
        draft = AnswerList(
            Basis.UNKNOWN, tuple(scores), tuple(map(float, scores.values())), (*outside, *given.unscored)
        )
    else:
        points = given.with_unsure_middle(rising(points) if given.listed else in_order(points))
        draft = AnswerList(Basis.UNKNOWN, tuple(points), unscored=tuple(a for a in given.unscored if a not in points))
    return replace(draft, is_whole=bool(given.listed))


def _outside_labels(given: GivenAnswers, numbers: Mapping[str, Numbered]) -> list[str]:
    """The bare numbers beyond a source's labelled ends."""
    labelled = [point.number for point in numbers.values() if point.words]
    if not given.listed or len(labelled) < 2:
        return []
    return [label for label, point in numbers.items() if not min(labelled) <= point.number <= max(labelled)]


def picked_answers(given: GivenAnswers, found: AnswerList | None) -> list[str]:
    """The answers that are known to come from a list, and so may be shown however few gave them."""
    if found and found.is_known:
        return list(found.answers)
    evidence = given.evidence
    known = {*_on_a_scale(given), *yes_or_no_places(given.points), *evidence.possible_codes}
    known.update(filter(is_numeral, given.points) if evidence.holds_points else ())
    return in_order(answer for answer in given.counts if answer in known or (known and answer in given.unscored))


def _on_a_scale(given: GivenAnswers) -> Collection[str]:
    """The answers that one standard scale has, if they are all of them or a common one is among them."""
    placed = best_placing(given.points)
    is_shown = len(placed) == len(given.points) or any(given.counts[point] >= COMMON for point in placed)
    return placed if len(placed) > 1 and is_shown else ()
