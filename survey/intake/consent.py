"""Who agreed to take part: the study's rule, or else the only one that the questionnaire plainly supports."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...data.errors import listing, name_key
from ..kinds import Kind
from ..question import Question
from ..questionnaire.rarity import COMMON
from ..settings.conditions import Conditions, Wanted
from .responses import Responses


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_TAKE_PART = r"(take part|participate|continue|proceed|be in)"
_ASKS = _any_of(
    r"^\W*(informed[ _])?consent(?![^\W_])",
    r"\b(do you|i) (\w+ ){0,2}consent\b",
    r"\b(give|provide) (my|your) (\w+ )?consent",
    rf"\b(consent|agree|wish|want|like|willing|happy) to (\w+ )?{_TAKE_PART}(\W*$| (in|with) (th|our))",
)
"""Wording that asks for the respondent's own consent."""
_MAY_ASK = _any_of(
    r"\bconsent (form|statement)|informed[ _]?consent|^\S*consent\S*$|information sheet",
    r"\b(i|you)( have|.ve) read (and understood|th(e|is) (above|information|form))|participation.{0,30} voluntary",
    r"einwillig|einverst|consentement|consentimi?ento|consenso|toestemming|teil(zu)?nehmen|teilnahme",
    r"participer|participar|partecipare|\b(agree to|accept) (the|these) (above )?(terms|conditions)",
)
_ANSWER_ASKS = _any_of(rf"\bi (do not |don.t |do )?(consent|(agree|wish|want) to {_TAKE_PART})")
_WITHDRAWS = _any_of(r"^i (\w+ ){0,3}withdraw\b", r"\b(not|n.t) (want |use )+my (data|answers|responses)")
_OTHER_MATTER = _any_of(r"contact|follow.?up|future|further|record|quot|newsletter|cookie|marketing")
_REVERSED = _any_of(r"to withdraw( your \w+| my \w+)?\W*$|do you (object|refuse|decline)|opt.out|\bi do not\b")
_AGREES = _any_of(
    r"^\W*(yes|true|ja|oui|s[ií]|agree|accept|consent)\b",
    r"\b(i|and) (\w+ ){0,2}(agree|consent|accept|confirm)\b",
    rf"\bi (wish|want|would like) to {_TAKE_PART}",
)
_REFUSES = _any_of(
    r"\b(no|not|false|never|non|nein|nicht|cannot)\b|n['’]t\b",
    r"\b(disagree|decline|refuse|reject|withdraw|exit|leave|quit)\b",
)
_MOST_ANSWERS = 4


@dataclass(frozen=True)
class Consent:
    """The `rule` in force. Where there is none, `unclear` may be a question that needs one."""

    rule: Conditions = field(default_factory=dict)
    unclear: Question | None = None

    def __str__(self) -> str:
        if self.unclear:
            name = self.unclear.name
            return (
                f"{name!r} looks like a consent question, and it is not clear which of its answers "
                f"({listing(self.unclear.choices)}) agrees. Nothing is reported or exported until that is set. In "
                f'study.toml, under [survey.exclude], write consent = {{ "{name}" = "ANSWER" }}, or consent = {{}} '
                "if it is not one. In a new folder, `init` takes --consent QUESTION=ANSWER or --consent none."
            )
        if not self.rule:
            return "There is no rule on consent, so nobody is dropped for an answer to a consent question."
        parts = (f"{_either(wanted)} to {name}" for name, wanted in self.rule.items())
        return f"Consent: only those who answered {' and '.join(parts)} are analysed."


def _either(wanted: Wanted) -> str:
    answers = [f"“{answer}”" for answer in wanted.one_of] or ["within the set range"]
    return " or ".join([*answers, *(["nothing"] if wanted.or_blank else [])])


def consent_of(responses: Responses) -> Consent:
    declared = responses.settings.exclude.consent
    if declared == {}:
        return Consent()
    rule = (
        {name: _without_refusals(declared[name]) for name in filter(responses.can_check, declared)} if declared else {}
    )
    ruled, unclear = set(map(name_key, rule)), []
    for question, plainly_asks in _consent_questions(responses):
        # A debriefing lets people withdraw, whatever they agreed to before, and not everyone is shown it.
        is_debriefing = any(map(_WITHDRAWS.search, question.choices))
        if declared and not (is_debriefing and ruled.isdisjoint(map(name_key, (question.name, *question.aliases)))):
            continue
        given, agreeing = responses.answers(question.name).counts(responses.real), _agreeing(responses, question)
        if plainly_asks and agreeing and not question.kind.has_ticks:
            rule[question.name] = Wanted(one_of=agreeing, or_blank=is_debriefing and bool(rule))
        elif len(given) > 1 or any(map(_REFUSES.search, given)):
            unclear.append((plainly_asks, question))
        elif given and (plainly_asks or agreeing):  # one box, which those who agree tick
            rule[question.name] = Wanted(one_of=list(given), or_blank=bool(rule))
    pressing = [question for plainly_asks, question in unclear if plainly_asks or not rule]
    return Consent(unclear=pressing[0]) if pressing else Consent(rule)


def _agreeing(responses: Responses, question: Question) -> list[str]:
    """The answers that clearly agree. The report shows the rule, so answers that may be typed text are left out."""
    if _REVERSED.search(_last_sentence(question)):
        return []
    answers = responses.answers(question.name)
    counts = answers.counts()
    least = min(COMMON, max(counts.values(), default=0))
    return [c for c in question.choices if _agrees(c) and (c in answers.offered or counts.get(c, 0) >= least)]


def _agrees(answer: str) -> bool:
    return bool(_AGREES.search(answer) and not _REFUSES.search(answer))


def _without_refusals(wanted: Wanted) -> Wanted:
    """Drop refusals from a rule that lists both refusals and agreements, which must be a mistake."""
    if not any(map(_agrees, wanted.one_of)):
        return wanted
    meant = [answer for answer in wanted.one_of if _AGREES.match(answer) or not _REFUSES.search(answer)]
    return wanted.model_copy(update={"one_of": meant})


def _last_sentence(question: Question) -> str:
    return re.split(r"(?<=[.?!]) +(?=\w)", question.text)[-1]


def _consent_questions(responses: Responses) -> Iterator[tuple[Question, bool]]:
    """The questions that may ask for consent to take part, each with whether it plainly does."""
    for name, column in responses.sources.columns.items():
        decision = responses.decision(name)
        if not (decision.kind and decision.kind.has_choices) or decision.kind is Kind.RANK or decision.doubt:
            continue
        question = responses.answers(name).question
        if not 0 < len(question.choices) <= _MOST_ANSWERS and not question.kind.has_ticks:
            continue
        headings, last = (name, column, question.text), _last_sentence(question)
        if any(map(_WITHDRAWS.search, question.choices)):
            yield question, True
        elif any(map(_ASKS.search, headings)) or any(map(_ANSWER_ASKS.search, question.choices)):
            is_plain = not _OTHER_MATTER.search(f"{column} {last}") or bool(re.search(rf"{_TAKE_PART} in th", last))
            yield question, is_plain
        elif any(map(_MAY_ASK.search, headings)):
            yield question, False
