"""The answer list of a question. It has scores only where they are known: a guess may order it, and no more.

The lists that the analyst declares in `study.toml` are laid over these later, as each wave is read.
"""

from msgspec.structs import replace

from ...answer_list import AnswerList, Basis
from ...kinds import Kind
from ..decision import Choice, Decision
from ..doubt import Doubt
from ..evidence import Evidence
from ..spelling import fold
from .drafts import drafted_list, picked_answers
from .given import GivenAnswers, given_answers
from .numeric import number_list, numeral_list
from .worded import anchored_list, continued_list, declared_list, standard_list

_MOST_ANSWERS = 200


def with_answer_list(evidence: Evidence, decision: Decision) -> Decision:
    """The decision with its answer list. A single choice whose scores are known is ordinal."""
    kind = decision.kind
    if not (kind and kind.may_be_scored) or decision.doubt or evidence.column.shows_order:
        return decision
    if kind.is_number:
        return replace(decision, answer_list=number_list(evidence))
    if len(evidence.answers) > _MOST_ANSWERS:
        return decision
    decision = replace(decision, spellings=_earlier_spellings(evidence, decision))
    given = given_answers(evidence, decision)
    found = _answer_list(given, kind)
    if found is None and given.scored_before and not given.is_no_scale:
        found = given.scored_before
        misfit = next(point for point in given.points if point not in found.points)
        decision = replace(decision, doubt=Doubt("point or aside", misfit))
    if found and found.is_known and kind is Kind.SINGLE and not evidence.declared.kind:
        decision = replace(decision, kind=Kind.ORDINAL)
    choices = decision.choices if given.listed else tuple(map(Choice, picked_answers(given, found)))
    return replace(decision, choices=choices, answer_list=found)


def _earlier_spellings(evidence: Evidence, decision: Decision) -> tuple[str, ...]:
    if not (earlier := evidence.earlier):
        return ()
    before = earlier.answer_list.answers if earlier.answer_list else [choice.label for choice in earlier.choices]
    own = [*evidence.pooled, *(choice.label for choice in decision.choices)]
    return tuple(label for label in before if any(fold(label) == fold(cell) and label != cell for cell in own))


def _answer_list(given: GivenAnswers, kind: Kind) -> AnswerList | None:
    """None for answers that are no scale, or that do not fit the recorded one."""
    declared, recorded = given.evidence.declared, given.scored_before
    if given.are_numerals and (recorded is None or recorded.is_numeric):
        return numeral_list(given, kind)
    if given.is_no_scale:
        return declared_list(given) if declared.choices else None
    if recorded:
        return continued_list(given, recorded)
    # A list that waits for the analyst gets no scores from a later wave's answers, or the waves would differ.
    waits = given.earlier is not None and given.earlier.basis is Basis.UNKNOWN and not given.listed
    known = None if waits else anchored_list(given, given.points) or standard_list(given)
    return known or (declared_list(given) if declared.choices else drafted_list(given, kind))
