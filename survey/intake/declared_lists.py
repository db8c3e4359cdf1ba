"""Applying the answer lists and ranges in `study.toml` to each question's recorded reading."""

from collections.abc import Sequence
from itertools import filterfalse

from msgspec.structs import replace

from ...data.errors import InputError, listing
from ..answer_list import AnswerList, Basis, is_numeral
from ..kinds import Kind
from ..questionnaire.decision import Decision
from ..questionnaire.numbers import further_slips
from ..questionnaire.spelling import fold
from ..settings import SurveySettings
from ..settings.answer_lists import AnswerListSettings
from ..settings.questions import QuestionSettings

_MOST_STEPS = 12
_NPS_RANGE = 0.0, 10.0


def as_declared(decision: Decision, names: Sequence[str], settings: SurveySettings, was_drafted: bool) -> Decision:
    """The decision on a question that goes by these `names`, the study's first, as its list and its range change it.

    If it `was_drafted` and no list names it now, the analyst has deleted its draft, and so said that it is no scale.
    """
    kind, found = decision.kind or Kind.TEXT, decision.answer_list
    merged = settings.merged_from(names) if kind.may_be_scored else []  # a merged question's list is its sources'
    lists = settings.answer_lists.naming([*names, *merged], with_patterns=kind.may_be_scored)
    if lists and not settings.answers[lists[0]].confirmed:
        decision = next(filter(None, (_drafted(decision, name, settings.answers[name]) for name in lists)), decision)
    elif len(lists) > 1:
        raise InputError(f"the answer lists {listing(lists)} both name {names[0]!r}. Keep it in one.")
    elif lists:
        decision = _listed(decision, lists[0], settings.answers[lists[0]], f"survey.answers.{lists[0]}: {names[0]!r}")
    elif was_drafted and found and found.is_draft and kind is Kind.SINGLE:
        decision = replace(decision, answer_list=None)
    own = settings.question.get(names[0])
    bounds = own and declared_range(own)
    return replace(decision, answer_list=within(decision.answer_list, bounds)) if bounds else decision


def declared_range(question: QuestionSettings) -> tuple[float, float] | None:
    return question.range or (_NPS_RANGE if question.nps else None)


def _listed(decision: Decision, name: str, settings: AnswerListSettings, place: str) -> Decision:
    """A confirmed list with no points says that the question's numbers count as they are."""
    found = decision.answer_list
    if decision.parts or (decision.kind is Kind.MULTIPLE and not decision.doubt):
        raise InputError(f'{place} takes several answers, so it has no mean. If it takes one, set kind = "single".')
    if settings.points:
        return _confirmed(decision, name, settings, place)
    if decision.kind is Kind.NUMBER:
        if slips := further_slips(found.unscored if found else (), settings.unscored):
            raise InputError(
                f"{place} also has {listing(slips, 5)}, far from its other numbers. Add each to `unscored`, or take "
                "the question out of this list and give it a `range`, which holds for every wave."
            )
        return replace(decision, answer_list=AnswerList(Basis.DECLARED, unscored=tuple(settings.unscored), name=name))
    if not (found and found.is_numeric):
        raise InputError(f"{place} has words for answers, so the list needs its `points`, from low to high.")
    points = sorted(set(filter(is_numeral, found.answers)) - set(map(fold, settings.unscored)), key=float)
    numbers = _confirmed(decision, name, settings.model_copy(update={"points": points}), place)
    return replace(numbers, answer_list=numbers.answer_list and replace(numbers.answer_list, steps=()))


def _confirmed(decision: Decision, name: str, settings: AnswerListSettings, place: str) -> Decision:
    declared = decision.declared
    # A list that was confirmed for a numeric download still holds once a definition gives its codes their text.
    labels = {fold(choice.label) for choice in decision.choices}
    by_code = {
        c.code: c.label for c in decision.choices if decision.by_code and labels.isdisjoint(map(fold, settings.points))
    }
    spellings = by_code | {fold(choice): choice for choice in declared.choices}
    points, unscored = ([spellings.get(fold(a), a) for a in part] for part in (settings.points, settings.unscored))
    # What the source or the catalogue keeps out of means need not be listed again.
    recorded = decision.answer_list.unscored if decision.answer_list else ()
    listed = set(map(fold, (*points, *unscored)))
    asides = (
        *declared.apart,
        *filterfalse(is_numeral, recorded),
        *(choice.label for choice in decision.choices if choice.apart),
    )
    unscored += {fold(aside): aside for aside in asides if fold(aside) not in listed}.values()
    if lacking := [choice for choice in declared.choices if fold(choice) not in set(map(fold, (*points, *unscored)))]:
        raise InputError(f"{place} has the choice {lacking[0]!r}. Add it to the list's `points`, or as `unscored`.")
    scoring = dict(sorted(zip(points, settings.scoring.values(), strict=True), key=lambda point: point[1]))
    steps = tuple(dict.fromkeys(scoring.values()))
    return replace(
        decision,
        kind=Kind.RANK if decision.kind is Kind.RANK else Kind.ORDINAL,
        answer_list=AnswerList(Basis.DECLARED, tuple(scoring), tuple(scoring.values()), tuple(unscored), steps, name),
        declared=replace(declared, choices=declared.choices or (*points, *unscored)),
        unanswered=tuple(cell for cell in decision.unanswered if fold(cell) not in listed),
        bare_codes=False,
        joiner="",
        note="" if decision.stray else decision.note,
        doubt=None,
    )


def _drafted(decision: Decision, name: str, settings: AnswerListSettings) -> Decision | None:
    """A draft orders the rows and holds back the mean. None if it describes other answers or the analyst said more."""
    found, declared = decision.answer_list, decision.declared
    places = {fold(answer): place for place, answer in enumerate((*settings.points, *settings.unscored))}
    if found is None or places.keys().isdisjoint(map(fold, found.answers)):
        return None
    if not found.is_draft and (declared.choices or declared.kind):
        return None
    if found.basis is Basis.BARE and not settings.unscored:
        return replace(decision, answer_list=replace(found, name=name))
    answers = sorted(found.answers, key=lambda answer: places.get(fold(answer), len(settings.points) - 0.5))
    left_out = {*map(fold, settings.unscored), *(fold(a) for a in found.unscored if fold(a) not in places)}
    points, unscored = (tuple(a for a in answers if (fold(a) in left_out) == is_out) for is_out in (False, True))
    scores = tuple(found.scoring[point] for point in points) if found.scoring.keys() >= set(points) else ()
    draft = AnswerList(Basis.CODES if found.is_numeric else Basis.UNKNOWN, points, scores, unscored, name=name)
    doubt = None if decision.doubt and decision.doubt.between == "point or aside" else decision.doubt
    return replace(decision, answer_list=draft, doubt=doubt)


def within(found: AnswerList | None, bounds: tuple[float, float]) -> AnswerList | None:
    """The list of a question whose numbers are declared to run between these bounds. That settles any codes."""
    if not (found and found.is_numeric) or (found.basis is Basis.DECLARED and found.name):
        return found
    if not found.points:
        return None
    points = sorted(filter(is_numeral, found.answers), key=float)
    is_short = all(end.is_integer() for end in bounds) and bounds[1] - bounds[0] < _MOST_STEPS
    steps = tuple(map(float, range(int(bounds[0]), int(bounds[1]) + 1))) if is_short else ()
    unscored = tuple(answer for answer in found.unscored if not is_numeral(answer))
    return AnswerList(Basis.DECLARED, tuple(points), tuple(map(float, points)), unscored, steps)
