"""The answer list of a question. It has scores only where they are known: a guess may order it, and no more.

They are known for numbers that people gave as numbers, for points that carry their numbers, and for the points of one
standard scale. The lists that the analyst declares are applied later, as each wave is read.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from ..answer_list import LEAST_POINTS, AnswerList, Standing, is_numeral, numbered
from ..kinds import Kind
from ..platforms.export import Tally
from .answers import labeller, listed_labels
from .catalogue import are_genders, is_aside, is_unsure, yes_or_no_places
from .decision import Choice, Decision
from .doubt import Doubt
from .evidence import COMMON, Evidence
from .numbered_points import anchored_run, numbered_points
from .numbers import are_points, possible_codes
from .ordering import in_order, rising
from .standard_scales import MOST_POINTS, Fit, best_placing, continued_scale, listed_scale, standard_scale

STANDARD, IN_LABELS, NUMBERS = "a standard scale", "the numbers in its labels", "the numbers that people picked"
DECLARED, BARE, CODES = "its declared choices", "bare numbers, which may be codes", "may hold a code for no answer"
UNKNOWN = "its scores are not known"
_MOST_ANSWERS = 200


def with_answer_list(evidence: Evidence, decision: Decision) -> Decision:
    """The decision with its answer list. A question whose scores are known is ordinal."""
    kind, column = decision.kind, evidence.column
    if not (kind and kind.may_be_scored) or decision.doubt or column.shows_order:
        return decision
    if kind.is_number:
        return replace(decision, answer_list=_number_list(evidence))
    if len(evidence.answers) > _MOST_ANSWERS:
        return decision
    question = _Choices(evidence, decision)
    found = question.answer_list
    if misfit := question.misfit:
        found, decision = question.recorded, replace(decision, doubt=Doubt("point or aside", misfit))
    if found and found.standing == "known" and kind is Kind.SINGLE and not evidence.declared.kind:
        decision = replace(decision, kind=Kind.ORDINAL)
    choices = decision.choices if question.listed else tuple(map(Choice, question.picked))
    return replace(decision, choices=choices, answer_list=found)


def is_drafted(answer_list: AnswerList | None) -> bool:
    """Whether a list is one for the analyst to confirm."""
    if answer_list and answer_list.why == BARE:
        return LEAST_POINTS <= len(answer_list.points) <= MOST_POINTS
    return bool(answer_list and answer_list.standing == "draft")


def _number_list(evidence: Evidence) -> AnswerList | None:
    """A number needs a list only to say which of its values are none."""
    apart = {choice.code for choice in evidence.listed_apart}
    values = [cell for cell in evidence.answers if cell not in apart]
    labelled = [code for code, label in evidence.column.labels if code not in apart and code not in label]
    # Two labels or more are the anchors of a long scale.
    doubtful = dict.fromkeys([*(labelled if len(labelled) == 1 else ()), *evidence.possible_codes])
    unscored = tuple(code for code in doubtful if code not in apart and _is_among(code, values))
    return AnswerList("draft", CODES, unscored=unscored) if unscored else None


def _is_among(code: str, cells: Collection[str]) -> bool:
    return any(cell == code or cell.startswith((f"{code}.", f"{code},")) for cell in cells)


@dataclass(frozen=True, eq=False)
class _Choices:
    """A question with one choice, under the study's labels."""

    evidence: Evidence
    decision: Decision

    @cached_property
    def _sources(self) -> dict[str, Choice]:
        labels = listed_labels(self.decision, labeller(self.decision))
        return dict(zip(labels, self.decision.choices, strict=True))

    @cached_property
    def listed(self) -> Sequence[str]:
        """All its choices, where the study or the source lists them."""
        return self.decision.declared.choices or tuple(self._sources)

    @cached_property
    def recorded(self) -> AnswerList | None:
        """The list that an earlier wave or download gave it, unless it now has none of those answers."""
        earlier = self.evidence.earlier and self.evidence.earlier.answer_list
        if not earlier or self.decision.declared.choices:
            return None
        label = labeller(replace(self.decision, by_code=False, choices=tuple(map(Choice, self.listed))))
        for cell in self.evidence.pooled:  # so that this wave's spellings stand
            label(cell)
        earlier = replace(
            earlier, points=tuple(map(label, earlier.points)), unscored=tuple(map(label, earlier.unscored))
        )
        is_same_question = not self.counts or not self.counts.keys().isdisjoint(earlier.answers)
        return earlier if is_same_question and len(set(earlier.points)) == len(earlier.points) else None

    @cached_property
    def counts(self) -> Tally:
        """Each choice that is listed or was given, in its matrix too, with how many gave it."""
        label, counts = labeller(self.decision), Tally(dict.fromkeys(self.listed, 0))
        given = self.evidence.answers if self.listed else self.evidence.pooled
        for cell, count in () if self.decision.declared.choices else given.most_common():
            counts[label(cell)] += count
        return counts

    @cached_property
    def unscored(self) -> list[str]:
        label, excluded = labeller(self.decision), self.evidence.column.unscored
        stated = {name for name, choice in self._sources.items() if choice.apart or choice.code in excluded}
        stated.update(
            map(label, self.decision.declared.apart),
            self.recorded.unscored if self.recorded and self._is_recorded else (),
        )
        return [answer for answer in self.counts if answer in stated or is_aside(answer)]

    @cached_property
    def points(self) -> list[str]:
        return [answer for answer in self.counts if answer not in self.unscored]

    @property
    def _is_recorded(self) -> bool:
        return bool(self.recorded and self.recorded.standing == "known")

    @cached_property
    def answer_list(self) -> AnswerList | None:
        declared = self.decision.declared
        if self.points and all(map(is_numeral, self.points)) and not (self._is_recorded and self._has_words):
            return self._numerals()
        if declared.kind is Kind.SINGLE and not declared.choices:
            return None
        if self.recorded and self._is_recorded:
            return self._continued(self.recorded)
        # A list that waits for the analyst has no scores in its later waves either.
        waits = self.recorded and self.recorded.standing == "draft" and not self.listed
        known = None if waits or declared.kind is Kind.SINGLE else self._anchored(self.points) or self._standard()
        return known or (self._declared() if declared.choices else self._draft())

    @property
    def _has_words(self) -> bool:
        return bool(self.recorded and not self.recorded.is_numeric)

    @property
    def misfit(self) -> str:
        """An answer that has no place among the recorded scores."""
        if not (self.recorded and self._is_recorded) or self.decision.declared.kind is Kind.SINGLE:
            return ""
        if self.answer_list and (self.answer_list.standing == "known" or self.answer_list.why == CODES):
            return ""
        return next((point for point in self.points if point not in self.recorded.points), "")

    @cached_property
    def picked(self) -> list[str]:
        """The answers that are known to come from a list, and so may be shown however few gave them."""
        found = self.answer_list
        if found and found.standing == "known" and found.why != NUMBERS:
            return list(found.answers)
        known = {*self._on_a_scale, *yes_or_no_places(self.points), *self.evidence.possible_codes}
        has_small_numbers = self.evidence.holds_points and are_points(set(filter(is_numeral, self.points)) - known)
        known |= set(filter(is_numeral, self.points)) if has_small_numbers else set()
        return in_order(answer for answer in self.counts if answer in known or (known and answer in self.unscored))

    @cached_property
    def _on_a_scale(self) -> Collection[str]:
        """The answers that one standard scale has, if they are all of them or a common one is among them."""
        placed = best_placing(self.points)
        is_shown = len(placed) == len(self.points) or any(self.counts[point] >= COMMON for point in placed)
        return placed if len(placed) > 1 and is_shown else ()

    def _list(
        self, why: str, scores: Mapping[str, float], ends: Sequence[float], standing: Standing = "known"
    ) -> AnswerList:
        steps = tuple(map(float, range(int(ends[0]), int(ends[-1]) + 1))) if ends else ()
        return AnswerList(standing, why, tuple(scores), tuple(map(float, scores.values())), tuple(self.unscored), steps)

    def _numerals(self) -> AnswerList:
        """Bare numbers count as themselves if people picked them, or if the study or platform calls them a rating."""
        evidence, declared = self.evidence, self.decision.declared
        scores = {point: float(point) for point in sorted(self.points, key=float)}
        is_listed = bool(declared.choices or (self.listed and evidence.column.is_defined))
        codes = [] if is_listed else possible_codes(scores) if self.listed else evidence.possible_codes
        if codes := [code for code in codes if code in scores]:
            real = {point: score for point, score in scores.items() if point not in codes}
            return replace(self._list(CODES, real, (), "draft"), unscored=(*codes, *self.unscored))
        is_rating = self.decision.kind is not Kind.SINGLE or self._is_recorded
        was_picked = (is_listed or evidence.offers_numbers) and len(scores) >= LEAST_POINTS
        if not (is_rating or (was_picked and declared.kind is not Kind.SINGLE)):
            return self._list(BARE, scores, (), "on request")
        return replace(self._list(NUMBERS, scores, ()), steps=tuple(scores.values()) if is_listed else ())

    def _anchored(self, labels: Collection[str]) -> AnswerList | None:
        points = numbered_points(labels, {name: choice.code for name, choice in self._sources.items()})
        is_picked = self.listed or self.evidence.column.is_closed or self._is_recorded
        placed = best_placing([point.words for point in points.values() if point.words])
        # Words beside a number that few people gave may be their own, unless a standard scale has them.
        rare = {point.words for label, point in points.items() if point.words and self.counts[label] < COMMON}
        if rare and not is_picked and not (len(placed) > 1 and placed.keys() >= rare):
            return None
        if not (run := anchored_run(points, bool(self.listed))):
            return None
        return self._list(IN_LABELS, run.numbers, list(run.numbers.values()) if run.is_whole else ())

    def _standard(self) -> AnswerList | None:
        if self.listed:
            fit = listed_scale(self.points)
            is_in_its_order = fit and list(fit.places) in (self.points, self.points[::-1])
            return self._fitted(fit) if fit and is_in_its_order and not self._has_aside_within else None
        fit = standard_scale({point: self.counts[point] for point in self.points})
        has_middle = fit and fit.size % 2 and (fit.size + 1) // 2 in fit.places.values()
        return self._fitted(fit) if fit and (has_middle or not any(map(is_unsure, self.unscored))) else None

    @property
    def _has_aside_within(self) -> bool:
        """Whether its author put "Not sure" or the like among the points, where it may be the middle."""
        places = [self.listed.index(point) for point in self.points if point in self.listed]
        return max(places) - min(places) >= len(places)

    def _fitted(self, fit: Fit) -> AnswerList:
        return self._list(STANDARD, fit.places, (1, fit.size) if fit.size else ())

    def _continued(self, recorded: AnswerList) -> AnswerList | None:
        """The recorded list with this wave's new answers. None if they would move a score or an end."""
        unscored = tuple(dict.fromkeys([*recorded.unscored, *self.unscored]))
        if recorded.scoring.keys() >= set(self.points):
            whole = (
                self.listed and len(self.points) == len(recorded.points) == recorded.scores[-1] - recorded.scores[0] + 1
            )
            return replace(recorded, unscored=unscored, steps=recorded.steps or (recorded.scores if whole else ()))
        if recorded.why == STANDARD:
            fit = listed_scale(self.points) if self.listed else continued_scale(recorded.scoring, self.points)
            longer = fit and self._fitted(fit)
        else:
            longer = self._anchored({*recorded.points, *self.points})
        if not (longer and longer.scoring.items() >= recorded.scoring.items()):
            return None
        if recorded.steps and not set(longer.scores) <= set(recorded.steps):
            return None
        return replace(longer, unscored=unscored, steps=recorded.steps or longer.steps)

    def _declared(self) -> AnswerList:
        """Declared choices are an order."""
        points = self._with_unsure_middle(self.points)
        standing = "on request" if self.decision.kind is Kind.SINGLE or not self.decision.declared.kind else "known"
        return numbered(standing, DECLARED, rising(points), (a for a in self.unscored if a not in points))

    def _with_unsure_middle(self, points: Sequence[str]) -> list[str]:
        """An "Unsure" that is listed in the very middle of the points is their midpoint. Unlisted, it likely is."""
        half, listed = (
            len(points) // 2,
            [answer for answer in self.listed if answer not in self.decision.declared.apart],
        )
        middle = [answer for answer in (listed[half : half + 1] if listed else self.unscored[:1]) if is_unsure(answer)]
        return [*points[:half], *(middle if 0 < 2 * half == len(points) else ()), *points[half:]]

    def _draft(self) -> AnswerList | None:
        """The best guess at a list that may be a scale."""
        earlier = self.recorded.points if self.recorded and not self.listed else ()
        is_safe = self.listed or self.evidence.column.is_closed
        points = list(dict.fromkeys([*earlier, *self.points]))
        placed = self._on_a_scale
        points = [
            p for p in points if is_safe or p in placed or p in earlier or self.counts[p] >= COMMON or is_numeral(p)
        ]
        is_long_enough = len(points) >= LEAST_POINTS or len(placed) > 1
        is_other_list = are_genders(points) or yes_or_no_places(points) or len(points) > MOST_POINTS
        if self.decision.kind is Kind.SINGLE and (is_other_list or not is_long_enough):
            return None
        numbers = numbered_points(points)
        ordered = list(numbers) or (rising(points) if self.listed else in_order(points))
        ordered = ordered if numbers else self._with_unsure_middle(ordered)
        scores = tuple(float(point.number) for point in numbers.values())
        return AnswerList("draft", UNKNOWN, tuple(ordered), scores, tuple(a for a in self.unscored if a not in ordered))
