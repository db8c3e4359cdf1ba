"""Merging the copies of a question that each arm was asked in its own block, and telling each row's arm."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from ...data.errors import InputError, listing
from ..answer_list import AnswerList, NoScoresError, is_numeral, shared_list
from ..kinds import Kind
from ..question import Question
from ..questionnaire.answers import Answers
from ..questionnaire.ordering import in_order, in_order_of
from ..questionnaire.spelling import fold
from .derived import as_answers, numbers_of
from .pseudonyms import pseudonyms
from .responses import Responses

_MOST_CELLS = 200


def refuse_two_answers(responses: Responses, rows: np.ndarray, answered: Mapping[str, np.ndarray], place: str) -> None:
    """Refuse any of these rows that `answered` more than one alternative, as taking either would be a guess."""
    twice = rows[np.sum(list(answered.values()), axis=0)[rows] > 1]
    if not len(twice):
        return
    cells, (first, second, *_) = responses.export.cells, (name for name, own in answered.items() if own[twice[0]])
    others = f", and {len(twice) - 1:,} more {'row does' if len(twice) == 2 else 'rows do'}" if len(twice) > 1 else ""
    ids = ", ".join(f'"{name}"' for name in pseudonyms(responses).iloc[twice[:20]])
    raise InputError(
        f"{place}: {cells.place(cells.rows[twice[0]])} answers both {first!r} and {second!r}{others}. If these are no "
        "alternatives, list others. To drop such responses, put this before any other rule in study.toml:\n\n"
        f'[[survey.exclude.rule]]\nname = "Answered in two arms"\nids = [{ids}]'
    )


def arm_answered(question: Question, answered: Mapping[str, np.ndarray]) -> Answers:
    """Each row's arm. A row that answered in none, or in several, has none."""
    return as_answers(replace(question, choices=tuple(answered)), _the_one(list(answered.values())))


def cell_labels(choices: Iterable[Iterable[str]]) -> list[str]:
    """A label for each combination of several questions' choices."""
    return list(map(", ".join, itertools.product(*choices)))


def crossed(question: Question, sources: Sequence[Answers], place: str) -> Answers:
    """Each row's cell of a design, if it answered all the sources."""
    sizes = [len(source.question.choices) for source in sources]
    if not all(source.question.kind.has_one_choice for source in sources) or not 0 < math.prod(sizes) <= _MOST_CELLS:
        raise InputError(f"{place}: `cells_of` takes single choices, with at most {_MOST_CELLS} combinations.")
    places = [pd.Index(own.question.choices).get_indexer(pd.Index(own.values))[own.positions] for own in sources]
    cells = np.where(np.min(places, axis=0) >= 0, np.ravel_multi_index(places, sizes, mode="clip"), -1)
    labels = cell_labels(source.question.choices for source in sources)
    return replace(as_answers(replace(question, choices=tuple(labels)), cells), offered=())


def _the_one(answered: Sequence[np.ndarray]) -> np.ndarray:
    return np.where(np.sum(answered, axis=0) == 1, np.argmax(answered, axis=0), -1)


def merged(question: Question, sources: Sequence[Answers], place: str) -> Answers:
    """Each row's answer to the one source that it answered. Without a wording of its own, it takes the shared one."""
    # Nothing shows the kind of a question that nobody answered.
    sources = [source for source in sources if source.answered.any()] or sources[:1]
    question = _worded(replace(question, kind=(kind := _kind(sources, place))), [own.question for own in sources])
    if kind.is_number:
        return _one_of(_as_number(question, sources), [_in_numbers(source, place) for source in sources])
    if not kind.has_choices:
        return _one_of(question, sources)
    spellings = {fold(choice): choice for source in reversed(sources) for choice in _every_answer(source.question)}
    sources = [_respelt(source, spellings, kind) for source in sources]
    offered = tuple(dict.fromkeys(choice for source in sources for choice in source.offered))
    return replace(_one_of(_with_choices(question, sources, place), sources), offered=offered)


def _worded(question: Question, sources: Sequence[Question]) -> Question:
    """The merged question with its sources' wording, if they all share one."""
    first = sources[0]
    if first.text == first.name or any(fold(other.text) != fold(first.text) for other in sources):
        return question
    return replace(
        question, text=first.text if question.text == question.name else question.text, as_asked=first.as_asked
    )


def _one_of(question: Question, sources: Sequence[Answers]) -> Answers:
    distinct = list(dict.fromkeys([None, *(value for source in sources for value in source.values)]))
    places = {value: place for place, value in enumerate(distinct)}
    given = np.array([np.array([places[value] for value in own.values], int)[own.positions] for own in sources])
    positions = np.where(np.count_nonzero(given, axis=0) == 1, given.max(axis=0), 0)
    is_passed = np.any([source.passed[source.positions] for source in sources], axis=0) & ~given.any(axis=0)
    passed = np.arange(len(distinct) + 1) == len(distinct)
    return Answers(question, [*distinct, None], np.where(is_passed, len(distinct), positions), passed)


def _kind(sources: Sequence[Answers], place: str) -> Kind:
    """The kind that fits all the sources. By chance, one arm's answers may look like a narrower kind."""
    kinds = {source.question.kind for source in sources}
    in_numbers = all(all(map(is_numeral, source.question.choices)) or _is_numeric(source) for source in sources)
    if len(kinds) == 1:
        return kinds.pop()
    if kinds == {Kind.SINGLE, Kind.MULTIPLE}:
        return Kind.MULTIPLE
    if kinds == {Kind.SINGLE, Kind.ORDINAL}:
        return Kind.ORDINAL
    if Kind.NUMBER in kinds and in_numbers and all(kind.may_be_scored for kind in kinds):
        return Kind.NUMBER
    first = sources[0].question
    other = next(source.question for source in sources if source.question.kind is not first.kind)
    raise InputError(
        f"{place}: {first.name!r} is a {first.kind} question and {other.name!r} a {other.kind} one. "
        "If they are the same question, give both the same `kind`."
    )


def _is_numeric(source: Answers) -> bool:
    return bool(source.question.answer_list and source.question.answer_list.is_numeric)


def _as_number(question: Question, sources: Sequence[Answers]) -> Question:
    """The merged number's answer list. It is a draft while any source may hold codes for no answer."""
    lists = [source.question.answer_list for source in sources if source.question.kind.is_number]
    draft = next((each for each in lists if each and each.is_draft), None)
    return replace(question, answer_list=draft or (shared_list(lists) if len(lists) == len(sources) else None))


def _in_numbers(source: Answers, place: str) -> Answers:
    if source.question.kind.is_number:
        return source
    numbers = numbers_of(replace(source, positions=np.arange(len(source.values))), place)
    return replace(source, values=[None if np.isnan(number) else number for number in numbers.tolist()])


def _every_answer(question: Question) -> list[str]:
    return [*(question.answer_list.answers if question.answer_list else ()), *question.choices]


def _respelt(source: Answers, spellings: Mapping[str, str], kind: Kind) -> Answers:
    """A source in the first one's spelling, as blocks that were typed twice differ in case or a full stop."""

    def spelt(choices: Any) -> tuple[str, ...]:
        return tuple(spellings.get(fold(choice), choice) for choice in choices)

    old, listed = source.question, source.question.answer_list
    if listed:
        listed = msgspec.structs.replace(listed, points=spelt(listed.points), unscored=spelt(listed.unscored))
    codes = dict(zip(spelt(old.codes), old.codes.values(), strict=True))
    question = replace(old, choices=spelt(old.choices), apart=spelt(old.apart), codes=codes, answer_list=listed)
    ticks = (value and spelt(value if isinstance(value, tuple) else [value]) for value in source.values)
    values = [own if kind.has_ticks or not own else own[0] for own in ticks]
    return replace(source, question=question, values=values, offered=spelt(source.offered))


def _with_choices(question: Question, sources: Sequence[Answers], place: str) -> Question:
    questions = sorted((source.question for source in sources), key=lambda own: -len(own.choices))
    _require_shared_answers(questions, place)
    answer_list = _answer_list(questions, place) if question.kind.may_be_scored else None
    choices = tuple(dict.fromkeys(choice for own in questions for choice in own.choices))
    codes = {pair for own in questions for pair in own.codes.items()}
    return replace(
        question,
        kind=Kind.SINGLE if question.kind is Kind.ORDINAL and answer_list and answer_list.is_draft else question.kind,
        choices=choices if choices == questions[0].choices else tuple(in_order_of(answer_list, choices)),
        apart=tuple(dict.fromkeys(choice for own in (question, *questions) for choice in own.apart)),
        codes=dict(codes) if len(dict(codes)) == len(codes) == len({code for _, code in codes}) else {},
        bare_codes=any(own.bare_codes for own in questions),
        answer_list=answer_list,
    )


def _require_shared_answers(questions: Sequence[Question], place: str) -> None:
    """Qualtrics often numbers a copied question's choices anew, which would look like the effect of the arm."""
    for first, second in itertools.combinations(questions, 2):
        if min(len(first.choices), len(second.choices)) > 1 and set(first.choices).isdisjoint(second.choices):
            raise NoScoresError(
                f"{place}: {first.name!r} ({listing(first.choices, 4)}) and {second.name!r} "
                f"({listing(second.choices, 4)}) have no answer in common. Map one's answers to the other's in its "
                "`relabel`, or give both the same `choices`."
            )


def _answer_list(questions: Sequence[Question], place: str) -> AnswerList | None:
    """The list that they share. It is a draft while any of theirs is."""
    lists = [question.answer_list for question in questions]
    found = [each for each in lists if each]
    if drafts := [each for each in found if each.is_draft]:
        unscored = tuple(dict.fromkeys(answer for each in found for answer in each.unscored))
        points = [answer for own in questions for answer in _every_answer(own) if answer not in unscored]
        more = in_order(set(points) - set(drafts[0].points))
        scores = () if more else drafts[0].scores
        points = (*(point for point in drafts[0].points if point not in unscored), *more)
        return msgspec.structs.replace(drafts[0], points=points, scores=scores, unscored=unscored)
    if (shared := shared_list(lists)) or not any(each.is_known for each in found):
        return shared
    raise NoScoresError(
        f"{place}: the answers to {listing(question.name for question in questions)} do not count alike. Under "
        "[survey.answers], name them all in one list and in no other, with its `points` from low to high. "
        "Map an answer that is only worded differently in its question's `relabel`."
    )
