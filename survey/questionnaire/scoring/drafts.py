"""Answers whose scores are not known: the best guess at their list, and which of them people picked."""

from collections.abc import Collection

from ...answer_list import LEAST_POINTS, MOST_POINTS, AnswerList, Basis, is_numeral
from ...kinds import Kind
from ..catalogue import are_genders, yes_or_no_places
from ..evidence import COMMON
from ..numbered_points import numbered_points
from ..ordering import in_order, rising
from ..standard_scales import best_placing
from .given import GivenAnswers


def drafted_list(given: GivenAnswers, kind: Kind) -> AnswerList | None:
    """A list for the analyst to confirm, with no answer that may be typed. None if these are plainly no scale."""
    on_a_scale = _on_a_scale(given)
    earlier = given.earlier.points if given.earlier and not given.listed else ()
    shown = (
        point
        for point in given.points
        if given.are_picked or point in on_a_scale or given.counts[point] >= COMMON or is_numeral(point)
    )
    points = list(dict.fromkeys([*earlier, *shown]))
    may_be_scale = (len(points) >= LEAST_POINTS or on_a_scale) and len(points) <= MOST_POINTS
    if kind is Kind.SINGLE and (not may_be_scale or are_genders(points) or yes_or_no_places(points)):
        return None
    if numbers := numbered_points(points):
        scores = tuple(float(point.number) for point in numbers.values())
        return AnswerList(Basis.UNKNOWN, tuple(numbers), scores, tuple(given.unscored))
    points = given.with_unsure_middle(rising(points) if given.listed else in_order(points))
    return AnswerList(Basis.UNKNOWN, tuple(points), unscored=tuple(a for a in given.unscored if a not in points))


def picked_answers(given: GivenAnswers, found: AnswerList | None) -> list[str]:
    """The answers that are known to come from a list, and so may be shown however few gave them."""
    if found and found.is_known and found.basis is not Basis.NUMBERS:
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
