"""The answers to a question with one choice, under the study's labels: those that are listed, and those given."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from ...answer_list import AnswerList, Basis, is_numeral
from ...kinds import Kind
from ...platforms.export import Tally
from ..answers import labeller, listed_labels
from ..catalogue import is_aside, is_unsure
from ..decision import Decision
from ..evidence import Evidence
from ..spelling import fold


@dataclass(frozen=True, eq=False)
class GivenAnswers:
    """`listed` are all the choices, if the study or the source lists them, and `codes` has the source's for each.

    `counts` has every answer, with how many gave it in any row of the matrix. Each is among the `points` or the
    `unscored`. `earlier` is the list that an earlier wave or download gave this question.
    """

    evidence: Evidence
    listed: Sequence[str]
    codes: Mapping[str, str]
    counts: Tally
    points: Sequence[str]
    unscored: Sequence[str]
    earlier: AnswerList | None

    @property
    def scored_before(self) -> AnswerList | None:
        return self.earlier if self.earlier and self.earlier.is_known else None

    @property
    def are_numerals(self) -> bool:
        return bool(self.points) and all(map(is_numeral, self.points))

    @property
    def are_picked(self) -> bool:
        """Whether every answer is known to come from a list."""
        return bool(self.listed) or self.evidence.column.is_closed

    @property
    def is_no_scale(self) -> bool:
        return self.evidence.declared.kind is Kind.SINGLE

    def as_list(self, basis: Basis, scores: Mapping[str, float], steps: Collection[float] = ()) -> AnswerList:
        unscored = tuple(answer for answer in self.counts if answer not in scores)
        return AnswerList(basis, tuple(scores), tuple(map(float, scores.values())), unscored, tuple(map(float, steps)))

    def with_unsure_middle(self, points: Sequence[str]) -> list[str]:
        """An "Unsure" that is listed in the very middle of the points is their midpoint. Unlisted, it likely is."""
        half = len(points) // 2
        listed = [answer for answer in self.listed if answer not in self.evidence.declared.apart]
        candidates = listed[half : half + 1] if listed else self.unscored[:1]
        middle = filter(is_unsure, candidates) if 0 < 2 * half == len(points) else ()
        return [*points[:half], *middle, *points[half:]]


def given_answers(evidence: Evidence, decision: Decision) -> GivenAnswers:
    label, declared = labeller(decision), decision.declared
    sources = dict(zip(listed_labels(decision, label), decision.choices, strict=True))
    listed = declared.choices or tuple(sources)
    counts = Tally(dict.fromkeys(listed, 0))
    if not declared.choices:
        for cell, count in (evidence.answers if listed else evidence.pooled).most_common():
            counts[label(cell)] += count
    earlier = None if declared.choices else _earlier_list(evidence, counts)
    apart = {name for name, choice in sources.items() if choice.apart or choice.code in evidence.column.unscored}
    apart.update(map(label, declared.apart), earlier.unscored if earlier and earlier.is_known else ())
    unscored = [answer for answer in counts if answer in apart or is_aside(answer)]
    points = [answer for answer in counts if answer not in unscored]
    codes = {name: choice.code for name, choice in sources.items()}
    return GivenAnswers(evidence, listed, codes, counts, points, unscored, earlier)


def _earlier_list(evidence: Evidence, answers: Collection[str]) -> AnswerList | None:
    """The earlier list, without the answers that `relabel` has since taken away. None if it has none of these."""
    if not (evidence.earlier and (earlier := evidence.earlier.answer_list)):
        return None
    relabelled = set(map(fold, evidence.declared.relabel))
    earlier = earlier.among(
        [answer for answer in earlier.answers if answer in answers or fold(answer) not in relabelled]
    )
    return earlier if not answers or any(answer in answers for answer in earlier.answers) else None
