"""Who agreed to take part: the study's rule, or else the one that the export settles.

The evidence is where a question stands, whether those who gave each answer went on to answer anything, and its words.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...data.errors import listing, name_key
from ..kinds import Kind
from ..platforms.prolific import is_demographic
from ..question import Question
from ..questionnaire.answers import Answers
from ..questionnaire.rarity import COMMON
from ..settings.conditions import Conditions, Wanted
from .consent_wording import Asks, agrees, asks_consent, is_reversed, refuses
from .responses import Responses

_MOST_ANSWERS = 4
_OPENING = 3
"""Consent is asked among a survey's first few questions, not counting other questions on consent."""
_SURVEY_LENGTH = 3
"""With fewer questions behind it, a question that ends the survey for some may simply have a follow-up."""


@dataclass(frozen=True)
class Consent:
    """The `rule` in force. Where there is none, `unclear` may be a question that needs one."""

    rule: Conditions = field(default_factory=dict)
    unclear: Question | None = None

    def __str__(self) -> str:
        if self.unclear:
            name, others = self.unclear.name, [f'"{q}" = {_as_toml(wanted)}' for q, wanted in self.rule.items()]
            with_it = ", ".join([*others, f'"{name}" = "ANSWER"'])
            return (
                f"{name!r} looks like a consent question, and the export does not settle who must be left out for "
                f"her answer ({listing(self.unclear.choices)}). Nothing is reported or exported until you say. In "
                f"study.toml, under [survey.exclude], write consent = {{ {with_it} }} with the answer that agrees, or "
                f"consent = {{ {', '.join(others)} }} if it is no consent question. In a new folder, `init` takes "
                "--consent QUESTION=ANSWER or --consent none."
            ).replace("{  }", "{}")
        if not self.rule:
            return "There is no rule on consent, so nobody is dropped for an answer to a consent question."
        parts = (f"{_either(wanted)} to {name}" for name, wanted in self.rule.items())
        return f"Consent: only those who answered {' and '.join(parts)} are analysed."


def _either(wanted: Wanted) -> str:
    answers = [f"“{answer}”" for answer in wanted.one_of] or ["within the set range"]
    return " or ".join([*answers, *(["nothing"] if wanted.or_blank else [])])


def _as_toml(wanted: Wanted) -> str:
    answers = json.dumps(wanted.one_of, ensure_ascii=False)
    return f"{{ one_of = {answers}, or_blank = true }}" if wanted.or_blank else answers


@dataclass(frozen=True, eq=False)
class _Candidate:
    """A question that may ask for consent, as those in `rows` answered it, and the survey's `later` questions."""

    answers: Answers
    asks: Asks
    is_opening: bool
    rows: np.ndarray
    later: Sequence[Answers]

    @cached_property
    def given(self) -> list[str]:
        return list(self.answers.counts(self.rows))

    @cached_property
    def going_on(self) -> list[str]:
        """The answers after which somebody answered a later question."""
        went_on = np.zeros(len(self.rows), bool)
        for answers in self.later:
            went_on |= answers.answered & self.rows
            if len(self.answers.counts(went_on)) == len(self.given):
                break
        return list(self.answers.counts(went_on))

    @property
    def is_gate(self) -> bool:
        """Whether it opens the survey, and ends it for all but those who gave one answer."""
        return self.is_opening and len(self.given) > len(self.going_on) == 1

    @cached_property
    def agreeing(self) -> list[str]:
        """The answers that plainly agree. The report shows the rule, so those that may be typed text are left out."""
        counts, question = self.answers.counts(), self.answers.question
        least = min(COMMON, max(counts.values(), default=0))
        picked = (c for c in question.choices if c in self.answers.offered or counts.get(c, 0) >= least)
        return [] if is_reversed(question) else list(filter(agrees, picked))

    def accepted(self, is_first: bool) -> list[str]:
        """The answers that give consent, if that is settled. It `is_first` unless consent was asked before it."""
        is_plain = self.asks in ("plainly", "withdrawal")
        agreeing = [] if self.answers.question.kind.has_ticks else self.agreeing
        if self.asks == "withdrawal" and agreeing:
            return agreeing
        if not (self.asks and self.is_opening and (is_plain or is_first)):
            return []
        if self.is_gate and (set(self.going_on) <= set(agreeing) or not agreeing):
            return agreeing or self.going_on
        if is_plain and agreeing and (is_first or set(self.given) <= set(agreeing)):
            return agreeing
        is_one_box = len(self.given) == 1 and not refuses(self.given[0])
        return self.given if is_one_box and (is_plain or self.agreeing) else []

    def needs_asking(self, is_first: bool) -> bool:
        """Whether it may be a consent question that somebody refused."""
        is_skipped = is_first and not self.answers.answered[self.rows].all()
        if self.asks in ("plainly", "withdrawal"):
            return len(self.given) > 1 or any(map(refuses, self.given)) or (is_skipped and bool(self.given))
        if not self.asks:
            return is_first and len(self.later) >= _SURVEY_LENGTH and self.is_gate
        is_refused = len(self.given) > 1 or any(map(refuses, self.given))
        return is_first and is_refused and (self.is_opening or len(self.going_on) < len(self.given))


def consent_of(responses: Responses) -> Consent:
    declared = responses.settings.exclude.consent
    if declared == {}:
        return Consent()
    rule = {name: _without_refusals(declared[name]) for name in filter(responses.can_check, declared or ())}
    ruled, doubtful = set(map(name_key, rule)), []
    for candidate in _candidates(responses):
        question, is_debriefing = candidate.answers.question, candidate.asks == "withdrawal"
        # A debriefing lets people withdraw, whatever they agreed to before, and not everyone is shown it.
        if declared and not (is_debriefing and ruled.isdisjoint(map(name_key, (question.name, *question.aliases)))):
            continue
        if accepted := candidate.accepted(is_first=not rule):
            may_be_blank = is_debriefing or not candidate.agreeing
            rule[question.name] = Wanted(one_of=accepted, or_blank=may_be_blank and bool(rule))
        else:
            doubtful.append(candidate)
    unclear = (each.answers.question for each in doubtful if each.needs_asking(is_first=not rule))
    return Consent(rule, next(unclear, None))


def _without_refusals(wanted: Wanted) -> Wanted:
    """Drop refusals from a rule that lists both refusals and agreements, which must be a mistake."""
    if not any(map(agrees, wanted.one_of)):
        return wanted
    return wanted.model_copy(update={"one_of": [answer for answer in wanted.one_of if not refuses(answer)]})


def _candidates(responses: Responses) -> Iterator[_Candidate]:
    """The questions whose words may ask for consent, and the opening ones that no rule of the study explains."""
    questions, rules = _put_to_people(responses), responses.settings.exclude
    asks = [asks_consent(answers.question) if _has_few_answers(answers.question) else "" for answers in questions]
    others = [answers for answers, own in zip(questions, asks, strict=True) if not own]
    explained = {name for name, *_ in responses.settings.named_in_rules()}
    rows = responses.real & ~(responses.screening.unfinished() if rules.unfinished else np.False_)
    before = 0
    for answers, own in zip(questions, asks, strict=True):
        is_opening, question = before < _OPENING, answers.question
        before += not own
        if own or (is_opening and _has_few_answers(question) and question.name not in explained):
            yield _Candidate(answers, own, is_opening, rows, others[before:])


def _put_to_people(responses: Responses) -> list[Answers]:
    """The wave's questions in their order, without embedded data where the platform tells that apart."""
    columns, places = responses.export.columns, {}
    for name, column in responses.sources.columns.items():
        if (decision := responses.decision(name)).kind and not (decision.doubt or is_demographic(name)):
            places[name] = columns[next(iter(decision.parts), column)]
    names = [name for name, column in places.items() if column.is_asked] or places
    return list(map(responses.answers, sorted(names, key=lambda name: places[name].position)))


def _has_few_answers(question: Question) -> bool:
    kind = question.kind
    return kind.has_choices and kind is not Kind.RANK and (0 < len(question.choices) <= _MOST_ANSWERS or kind.has_ticks)
