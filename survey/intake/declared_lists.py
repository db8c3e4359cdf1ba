"""The study's own answer lists and ranges, laid over what was recorded of each question."""

import re
from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import replace

from ...data.errors import InputError, listing, name_key
from ..answer_list import AnswerList, is_numeral
from ..kinds import Kind
from ..questionnaire.decision import Decision
from ..questionnaire.scoring import BARE, CODES
from ..questionnaire.spelling import fold
from ..settings.answer_lists import AnswerListSettings

BY_STUDY = "study.toml"
_MOST_STEPS = 12


def names_question(spelt: str, names: Collection[str], with_patterns: bool = True) -> bool:
    """Whether an entry of a list's `questions` means a question that has any of these names."""
    if name_key(spelt) in map(name_key, names) and ("*" not in spelt or spelt in names):
        return True
    pattern = ".*".join(map(re.escape, spelt.split("*")))
    return with_patterns and "*" in spelt and any(re.fullmatch(pattern, name, re.IGNORECASE) for name in names)


def list_for(lists: Mapping[str, AnswerListSettings], names: Sequence[str], kind: Kind, file: object) -> str | None:
    """The list that names a question. A confirmed one wins over a draft, and an exact name over a pattern."""
    for confirmed in (True, False):
        for with_patterns in (False, True) if kind.may_be_scored else (False,):
            found = [
                name
                for name, each in lists.items()
                if each.confirmed == confirmed and any(names_question(q, names, with_patterns) for q in each.questions)
            ]
            if confirmed and len(found) > 1:
                raise InputError(f"{file}: the answer lists {listing(found)} both name {names[0]!r}. Keep it in one.")
            if found:
                return found[0]
    return None


def with_list(decision: Decision, name: str, settings: AnswerListSettings, place: str) -> Decision:
    """The decision as a list of the study changes it."""
    if not settings.confirmed:
        return _drafted(decision, name, settings)
    if decision.parts or (decision.kind is Kind.MULTIPLE and not decision.doubt):
        raise InputError(f'{place} takes several answers, so it has no mean. If it takes one, set kind = "single".')
    if settings.points:
        return _confirmed(decision, name, settings, place)
    if decision.kind is Kind.NUMBER:
        return replace(
            decision, answer_list=AnswerList("known", BY_STUDY, unscored=tuple(settings.unscored), name=name)
        )
    left_out, recorded = set(map(fold, settings.unscored)), decision.answer_list
    points = [
        answer for answer in (recorded.answers if recorded else ()) if is_numeral(answer) and answer not in left_out
    ]
    if not (recorded and recorded.is_numeric):
        raise InputError(f"{place} has words for answers, so the list needs its `points`, from low to high.")
    numbers = _confirmed(decision, name, settings.model_copy(update={"points": sorted(points, key=float)}), place)
    return replace(numbers, answer_list=numbers.answer_list and replace(numbers.answer_list, steps=()))


def _confirmed(decision: Decision, name: str, settings: AnswerListSettings, place: str) -> Decision:
    declared = decision.declared
    spellings = {fold(choice): choice for choice in declared.choices}
    points, unscored = ([spellings.get(fold(a), a) for a in part] for part in (settings.points, settings.unscored))
    # What the source or the catalogue keeps out of means need not be listed again.
    recorded = decision.answer_list.unscored if decision.answer_list and decision.answer_list.why != CODES else ()
    listed = set(map(fold, (*points, *unscored)))
    asides = (*declared.apart, *recorded, *(choice.label for choice in decision.choices if choice.apart))
    unscored += {fold(aside): aside for aside in asides if fold(aside) not in listed}.values()
    if lacking := [choice for choice in declared.choices if fold(choice) not in set(map(fold, (*points, *unscored)))]:
        raise InputError(f"{place} has the choice {lacking[0]!r}. Add it to the list's `points`, or as `unscored`.")
    scoring = dict(sorted(zip(points, settings.scoring.values(), strict=True), key=lambda point: point[1]))
    steps = tuple(dict.fromkeys(scoring.values()))
    return replace(
        decision,
        kind=Kind.RANK if decision.kind is Kind.RANK else Kind.ORDINAL,
        answer_list=AnswerList(
            "known", BY_STUDY, tuple(scoring), tuple(scoring.values()), tuple(unscored), steps, name
        ),
        declared=replace(declared, choices=declared.choices or (*points, *unscored)),
        unanswered=tuple(cell for cell in decision.unanswered if fold(cell) not in listed),
        bare_codes=False,
        joiner="",
        note="" if decision.stray else decision.note,
        doubt=None,
    )


def _drafted(decision: Decision, name: str, settings: AnswerListSettings) -> Decision:
    """A draft orders the rows and holds back the mean, unless it describes other answers or the analyst said more."""
    found, declared = decision.answer_list, decision.declared
    places = {fold(answer): place for place, answer in enumerate((*settings.points, *settings.unscored))}
    if found is None or places.keys().isdisjoint(map(fold, found.answers)):
        return decision
    if found.standing != "draft" and (declared.choices or declared.kind):
        return decision
    if found.why == BARE and not settings.unscored:
        return replace(decision, answer_list=replace(found, name=name))
    answers = sorted(found.answers, key=lambda answer: places.get(fold(answer), len(settings.points) - 0.5))
    left_out = {*map(fold, settings.unscored), *(fold(a) for a in found.unscored if fold(a) not in places)}
    points, unscored = (tuple(a for a in answers if (fold(a) in left_out) == is_out) for is_out in (False, True))
    scores = tuple(found.scoring[point] for point in points) if found.scoring.keys() >= set(points) else ()
    draft = AnswerList("draft", found.why, points, scores, unscored, name=name)
    doubt = None if decision.doubt and decision.doubt.between == "point or aside" else decision.doubt
    return replace(decision, answer_list=draft, doubt=doubt)


def within(found: AnswerList | None, bounds: tuple[float, float]) -> AnswerList | None:
    """The list of a question whose numbers are declared to run between these bounds. That settles any codes."""
    if not (found and found.is_numeric) or (found.standing == "known" and found.why == BY_STUDY):
        return found
    if not found.points:
        return None
    points = sorted(filter(is_numeral, found.answers), key=float)
    is_short = all(end.is_integer() for end in bounds) and bounds[1] - bounds[0] < _MOST_STEPS
    steps = tuple(map(float, range(int(bounds[0]), int(bounds[1]) + 1))) if is_short else ()
    unscored = tuple(answer for answer in found.unscored if not is_numeral(answer))
    return AnswerList("known", "its declared range", tuple(points), tuple(map(float, points)), unscored, steps)
