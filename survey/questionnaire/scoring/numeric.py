"""Numbers count as themselves if they are known to be numbers, and not codes."""

from ...answer_list import LEAST_POINTS, AnswerList, Basis
from ...kinds import Kind
from ..evidence import Evidence
from ..numbers import possible_codes, rough_value, whole_number
from .given import GivenAnswers


def number_list(evidence: Evidence) -> AnswerList | None:
    """A typed or slid number needs a list only for its values that may stand for no answer."""
    apart = {choice.code for choice in evidence.listed_apart}
    labelled = [code for code, label in evidence.column.labels if code not in apart and code not in label]
    codes = [code for code in evidence.possible_codes if code not in apart]
    if labelled and (codes or not _are_anchors(labelled, evidence)):
        codes = list(dict.fromkeys([*labelled, *codes]))
    given = {str(whole_number(cell)) for cell in evidence.answers} if codes else set()
    unscored = tuple(code for code in codes if code in given)
    return AnswerList(Basis.CODES, unscored=unscored) if unscored else None


def _are_anchors(labelled: list[str], evidence: Evidence) -> bool:
    """Whether these labelled values are the two ends of a long scale, with or without others between them."""
    ends = [number for code in labelled if (number := whole_number(code)) is not None]
    others = evidence.answers.keys() - {code for code, _ in evidence.column.labels}
    return len(ends) > 1 and all(min(ends) < rough_value(cell) < max(ends) for cell in others if cell[-1].isdigit())


def numeral_list(given: GivenAnswers, kind: Kind) -> AnswerList:
    """Choices that are bare numbers: known if people picked them, or if the study or the platform rates by them."""
    evidence = given.evidence
    scores = {point: float(point) for point in sorted(given.points, key=float)}
    labelled = [scores[label] for _, label in evidence.column.labels if label in scores]
    are_labels = bool(evidence.declared.choices) or len(labelled) >= len(scores)
    codes = [] if are_labels else possible_codes(scores) if given.listed else evidence.possible_codes
    if len(labelled) > 1 and not are_labels:
        codes = [*codes, *(point for point, score in scores.items() if not min(labelled) <= score <= max(labelled))]
    if not scores.keys().isdisjoint(codes):
        return given.as_list(Basis.CODES, {point: score for point, score in scores.items() if point not in codes})
    is_rating = kind is not Kind.SINGLE or given.scored_before is not None
    were_picked = (are_labels or evidence.offers_numbers) and len(scores) >= LEAST_POINTS and not given.is_no_scale
    if is_rating or were_picked:
        return given.as_list(Basis.NUMBERS, scores, scores.values() if are_labels else ())
    return given.as_list(Basis.BARE, scores)
