"""Who agreed to take part: the study's rule, or else the one that the export settles.

The evidence is where a question stands, whether those who gave each answer went on to answer anything, and its words.
"""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import tomlkit

from ...data.errors import listing, meant_by, name_key
from ..kinds import Kind
from ..platforms.prolific import is_demographic
from ..question import Question
from ..questionnaire.answers import Answers
from ..questionnaire.rarity import COMMON
from ..settings.conditions import Conditions, Wanted
from .consent_wording import Asks, agrees, asks_consent, is_mixed, is_reversed, refuses
from .responses import Responses

_MOST_ANSWERS, _LONGEST_NAME, _LONGEST_REFUSAL = 4, 120, 120
_OPENING = 3
"""Consent is among a survey's first few questions, not counting others on consent, and a debriefing among its last."""
_ANYTHING = Wanted(or_blank=True)
_FEW_COLUMNS = 0.25
"""Columns that every row has are taken as unasked while they are under this share of the most that anyone answered."""
_SURVEY_LENGTH = 3
"""With fewer questions behind it, a question that ends the survey for some may simply have a follow-up."""


@dataclass(frozen=True)
class Consent:
    """The `rule` in force. The `unclear` questions may need one, and have these answers `given`."""

    rule: Conditions = field(default_factory=dict)
    unclear: Conditions = field(default_factory=dict)
    given: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def settled_by(self, answers: Mapping[str, Sequence[str]]) -> Conditions:
        """The rule in which these answers agree. If they only settle what is open, the rest of this one stays."""
        known = {**self.rule, **self.unclear}
        names = {spelt: next(iter(meant_by(spelt, known)), spelt) for spelt in answers}
        rule = dict(self.rule) if answers and known.keys() >= set(names.values()) else {}
        for spelt, name in names.items():
            rule[name] = Wanted(one_of=list(answers[spelt]), or_blank=known.get(name, Wanted()).or_blank)
        return rule

    def __str__(self) -> str:
        if self.unclear:
            answers = "".join(f"{name!r} has the answers {listing(own)}. " for name, own in self.given.items() if own)
            without = {name: _as_answered(self.given[name]) for name in self.unclear if self.rule}
            return (
                f"{listing(self.unclear)} looks like a consent question, and the export does not settle who must be "
                f"left out. {answers}Nothing is reported or exported until you say. In study.toml, under "
                "[survey.exclude], set "
                f"{consent_line({**self.rule, **self.unclear})} with the answers that agree ([] if only a blank does). "
                f"If nobody is to be left out for it, set {consent_line({**self.rule, **without})}. In a new folder, "
                f"`init` takes --consent QUESTION=ANSWER{'' if self.rule else ' or --consent none'}."
            )
        if not self.rule:
            return "There is no rule on consent, so nobody is dropped for an answer to a consent question."
        parts = (
            f"{_either(wanted)} to {textwrap.shorten(name, _LONGEST_NAME, placeholder='…')}"
            for name, wanted in self.rule.items()
        )
        return f"Consent: only those who answered {' and '.join(parts)} are analysed."


def _as_answered(given: Sequence[str]) -> Wanted:
    """A rule that accepts the answers so far. If all are the same, a new one in a later download may be a refusal."""
    return Wanted(one_of=list(given), or_blank=True) if len(given) == 1 else _ANYTHING


def _either(wanted: Wanted) -> str:
    answers = [f"“{answer}”" for answer in wanted.one_of] or ([] if wanted.is_only_blank else ["within the set range"])
    return " or ".join([*answers, *(["nothing"] if wanted.or_blank else [])])


def consent_line(rule: Conditions) -> str:
    """The setting that gives this rule."""
    table = tomlkit.inline_table()
    for name, wanted in rule.items():
        (condition := tomlkit.inline_table()).update(wanted.model_dump(exclude_defaults=True))
        condition.update({"one_of": []} if wanted.is_only_blank else {})
        table[name] = wanted.one_of if list(condition) == ["one_of"] else condition
    return tomlkit.dumps({"consent": table}).strip()


@dataclass(frozen=True, eq=False)
class _Candidate:
    """A question that may ask for consent, as those in `rows` answered it, and the survey's `later` questions.

    It `is_told_apart` from embedded data where the platform says which columns were asked.
    """

    answers: Answers
    asks: Asks
    is_opening: bool
    rows: np.ndarray
    later: Sequence[Answers]
    is_told_apart: bool

    @cached_property
    def given(self) -> list[str]:
        return list(self.answers.counts(self.rows))

    @cached_property
    def going_on(self) -> list[str]:
        """The answers after which somebody answered a later question."""
        answered = np.array([answers.answered for answers in self.later], bool).reshape(-1, len(self.rows))
        counts = answered.sum(axis=0) * self.rows
        # Unless the platform tells, a few columns that all rows have may be scores or embedded data.
        unasked = 0 if self.is_told_apart else np.count_nonzero(answered[:, self.rows].all(axis=1))
        is_few = unasked < _FEW_COLUMNS * counts.max(initial=0)
        return list(self.answers.counts(counts > unasked * is_few))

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
        if any(map(is_mixed, self.given)):
            return []
        if self.asks == "withdrawal" and agreeing:
            return agreeing
        if not (self.asks and self.is_opening) or (self.asks == "invitation" and not is_first):
            return []
        others_go_on = not set(self.going_on) <= set(agreeing)
        if self.is_gate and not (agreeing and others_go_on):
            return agreeing or self.going_on
        # Where the survey turned some away, those whom it let in have not plainly refused.
        is_contradicted = others_go_on and len(self.going_on) < len(self.given)
        if is_plain and agreeing and not is_contradicted and (is_first or set(self.given) <= set(agreeing)):
            return agreeing
        is_one_box = len(self.given) == 1 and not refuses(self.given[0])
        return self.given if is_one_box and (is_plain or self.agreeing) else []

    def needs_asking(self, is_first: bool) -> bool:
        """Whether it may be a consent question that somebody refused."""
        is_skipped = bool(self.given) and not self.answers.answered[self.rows].all()
        # A statement that everyone ticked may hold a "not" and refuse nothing.
        is_refused = len(self.given) > 1 or any(
            refuses(own) and (is_skipped or len(own) < _LONGEST_REFUSAL) for own in self.given
        )
        match self.asks:
            case "":
                return is_first and len(self.later) >= _SURVEY_LENGTH and self.is_gate
            case "invitation":
                return is_first and is_refused and (self.is_opening or 0 < len(self.going_on) < len(self.given))
            case "perhaps":
                return is_refused and (self.is_opening or (is_first and len(self.going_on) < len(self.given)))
            case "plainly":
                return is_refused or (is_first and is_skipped)
            case _:  # a lone box at the debriefing may be ticked to stay, or to leave
                return is_refused or is_skipped


def consent_of(responses: Responses) -> Consent:
    declared = responses.settings.exclude.consent
    if declared == {}:
        return Consent()
    rule = {name: _without_refusals(own) for name, own in (declared or {}).items() if responses.can_check(name)}
    ruled, doubtful = set(map(name_key, rule)), []
    for candidate in _candidates(responses):
        question, is_debriefing = candidate.answers.question, candidate.asks in ("debriefing", "withdrawal")
        # A debriefing lets people withdraw, whatever they agreed to before, and not everyone is shown it.
        if declared and not (is_debriefing and ruled.isdisjoint(map(name_key, (question.name, *question.aliases)))):
            continue
        if accepted := candidate.accepted(is_first=not rule):
            may_be_blank = is_debriefing or not candidate.agreeing
            rule[question.name] = Wanted(one_of=accepted, or_blank=may_be_blank and bool(rule))
        else:
            doubtful.append(candidate)
    if not (asked := {each.answers.question.name: each for each in doubtful if each.needs_asking(is_first=not rule)}):
        return Consent({name: own for name, own in rule.items() if own.is_only_blank or own != _ANYTHING})
    unclear = {
        name: Wanted(one_of=["ANSWER"], or_blank=bool(rule) and not each.is_opening) for name, each in asked.items()
    }
    return Consent(rule, unclear, {name: each.given for name, each in asked.items()})


def _without_refusals(wanted: Wanted) -> Wanted:
    """Drop refusals from a rule that lists both refusals and agreements, which must be a mistake."""
    if not any(map(agrees, wanted.one_of)):
        return wanted
    return wanted.model_copy(update={"one_of": [answer for answer in wanted.one_of if not refuses(answer)]})


def _candidates(responses: Responses) -> Iterator[_Candidate]:
    """The questions whose words may ask for consent, and the opening ones that no rule of the study explains."""
    questions, rules = _put_to_people(responses), responses.settings.exclude
    closing = len(questions) - _OPENING
    asks: list[Asks] = [
        asks_consent(answers.question, is_early=2 * place < len(questions), is_closing=place >= max(closing, 1))
        if _has_few_answers(answers.question)
        else ""
        for place, answers in enumerate(questions)
    ]
    # A consent form runs from its first item to its last, whatever the words of those between.
    form = [n for n, own in enumerate(asks) if own in ("perhaps", "plainly") and asks[:n].count("") < _OPENING]
    for place in range(form[0], form[-1]) if form else ():
        is_item = _has_few_answers(question := questions[place].question) and any(map(agrees, question.choices))
        asks[place] = asks[place] or ("perhaps" if is_item else "")
    others = [answers for answers, own in zip(questions, asks, strict=True) if not own]
    explained = {name for name, *_ in responses.settings.named_in_rules()}
    rows = (responses.real | (not rules.previews)) & ~(
        responses.screening.unfinished() if rules.unfinished else np.False_
    )
    before, is_told_apart = 0, any(column.is_asked for column in responses.export.columns.values())
    for answers, own in zip(questions, asks, strict=True):
        is_opening, question = before < _OPENING and own != "debriefing", answers.question
        before += not own
        if own or (is_opening and _has_few_answers(question) and question.name not in explained):
            yield _Candidate(answers, own, is_opening, rows, others[before:], is_told_apart)


def _put_to_people(responses: Responses) -> list[Answers]:
    """The wave's questions in their order, without those that nobody answered, or embedded data where that is known."""
    columns, places = responses.export.columns, {}
    for name, column in responses.sources.columns.items():
        if (decision := responses.decision(name)).kind and not (decision.doubt or is_demographic(name)):
            places[name] = columns[next(iter(decision.parts), column)]
    names = [name for name, column in places.items() if column.is_asked] or places
    in_order = map(responses.answers, sorted(names, key=lambda name: places[name].position))
    return [answers for answers in in_order if answers.answered.any()]


def _has_few_answers(question: Question) -> bool:
    kind = question.kind
    return kind.has_choices and kind is not Kind.RANK and (0 < len(question.choices) <= _MOST_ANSWERS or kind.has_ticks)
