"""Points with words have scores if they carry their numbers, are a standard scale, or are declared in order."""

from collections.abc import Collection

from msgspec.structs import replace

from ...answer_list import AnswerList, Basis, numbered
from ...kinds import Kind
from ..catalogue import is_unsure
from ..numbered_points import anchored_run, numbered_points
from ..ordering import rising
from ..rarity import COMMON
from ..standard_scales import ScaleFit, best_placing, continued_scale, listed_scale, standard_scale
from .given import GivenAnswers


def anchored_list(given: GivenAnswers, labels: Collection[str]) -> AnswerList | None:
    points = numbered_points(labels, given.codes)
    if not (run := anchored_run(points, bool(given.listed))):
        return None
    if given.listed and not run.is_whole:  # the source has a value beyond its labelled ends
        return None
    # Words that few people put beside a number may be their own, unless a standard scale has them.
    known = given.scored_before.points if given.scored_before else ()
    rare = {p.words for label, p in points.items() if p.words and given.counts[label] < COMMON and label not in known}
    placed = best_placing([point.words for point in points.values() if point.words])
    if rare and not given.are_picked and not (len(placed) > 1 and placed.keys() >= rare):
        return None
    steps = range(min(run.numbers.values()), max(run.numbers.values()) + 1) if run.is_whole else ()
    return given.as_list(Basis.LABELS, run.numbers, steps)


def standard_list(given: GivenAnswers) -> AnswerList | None:
    if given.listed:
        fit = listed_scale(given.points)
        return _fitted(given, fit) if fit and _is_listed_in_a_row(given, list(fit.places)) else None
    fit = standard_scale({point: given.counts[point] for point in given.points})
    has_middle = fit is not None and (fit.size + 1) / 2 in fit.places.values() and fit.size > 0
    return _fitted(given, fit) if fit and (has_middle or not any(map(is_unsure, given.unscored))) else None


def _is_listed_in_a_row(given: GivenAnswers, points: list[str]) -> bool:
    """Whether the source has the points in this order or its reverse, with no "Not sure" among them as a middle."""
    start = min((given.listed.index(point) for point in points if point in given.listed), default=0)
    return list(given.listed[start : start + len(points)]) in (points, points[::-1])


def _fitted(given: GivenAnswers, fit: ScaleFit) -> AnswerList:
    return given.as_list(Basis.STANDARD, fit.places, range(1, fit.size + 1))


def continued_list(given: GivenAnswers, recorded: AnswerList) -> AnswerList | None:
    """The recorded list with this wave's new answers. None if they would move a score or an end."""
    unscored = tuple(dict.fromkeys([*recorded.unscored, *given.unscored]))
    if recorded.basis is Basis.STANDARD:
        fit = listed_scale(given.points) if given.listed else continued_scale(recorded.scoring, given.points)
        longer = _fitted(given, fit) if fit else None
    else:
        longer = anchored_list(given, {*recorded.points, *given.points})
    if longer and longer.scoring.items() >= recorded.scoring.items():
        keeps_its_ends = not recorded.steps or set(longer.scores) <= set(recorded.steps)
        return replace(longer, unscored=unscored, steps=recorded.steps or longer.steps) if keeps_its_ends else None
    return replace(recorded, unscored=unscored) if set(recorded.points) >= set(given.points) else None


def declared_list(given: GivenAnswers) -> AnswerList:
    """Declared choices are an order, and a scale if the analyst calls them ordinal."""
    points = rising(given.with_unsure_middle(given.points))
    is_scale = given.evidence.declared.kind not in (None, Kind.SINGLE)
    return numbered(Basis.DECLARED if is_scale else Basis.ORDER, points, (a for a in given.unscored if a not in points))
