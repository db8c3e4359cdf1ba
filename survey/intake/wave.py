"""A wave: the responses that are analysed, what may leave the study of them, and an account of the rest."""

import datetime
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

import pandas as pd

from ...data.errors import InputError, find_name, listing, name_key
from ...data.results import Result
from ..question import OTHER_ANSWERS, Question
from ..questionnaire.answers import Answers
from ..settings import SurveySettings

Release = Literal["yes", "partly", "summaries", "no"]
"""What may leave the study: all of a question's answers, the picked ones, figures made from them, or nothing."""
HOW_TO_RELEASE = "To release answers, give their question `release = true` in study.toml."


class Gap(NamedTuple):
    """So many `respondents` have no value for a derived question, for a `reason`. The `advice` is for the analyst."""

    respondents: int
    reason: str
    advice: str = ""

    def note(self, name: str) -> str:
        return f"Respondents who have no {name!r}, as {self.reason}: {self.respondents:,}. {self.advice}".strip()


@dataclass(frozen=True, eq=False)
class Wave(Result):
    """One wave of a study after its exclusions.

    `answers` has a row for each respondent, indexed by pseudonym, and a column for each question that is not held
    back. A cell holds a choice's label, a tuple of labels, a float or a text, by the question's kind, and is missing
    where there is no answer; `shown` tells a skipped question (True) from one that was never shown. `released` says
    of every question what may leave the study, and `texts` has the answers to those that are being coded.
    Estimates are made from `true_answers` and `scale_items`, which like `texts` hold what may not leave.

    `flow` counts the rows at each step from download to analysis, `excluded` gives each dropped row's reasons, and
    `unmatched` lists the rows that are in only one of the export and the Prolific file. `consent` states the rule
    on consent. `not_asked` are the study's questions that this wave lacks, `unchecked` those that an exclusion rule
    needs, and `withheld` the identifying columns. `response_ids` maps every pseudonym to the export's own id, which
    never leaves the study folder.

    In a panel, `persons` has each respondent's key, which is the same in every wave. `scale_items` has each scale's
    items, all running one way; `invalid` counts the answers outside a question's range; and `assigned` counts the
    participants in each arm of a randomised question, those who were dropped included. `unconfirmed` are the
    questions that have no mean until the analyst confirms their answer lists, and `blocked` has the scales and
    derived questions that wait for those, each with a message. Nothing is estimated or exported while there are any.
    `gaps` counts those for whom a derived question could not be worked out. `settings` are the study's, with each
    pattern replaced by the questions that it stands for here.
    """

    name: str
    folder: Path
    flow: pd.DataFrame
    excluded: pd.DataFrame
    questions: Mapping[str, Question] = field(repr=False)
    shown: pd.DataFrame = field(repr=False)
    _leaving: Mapping[str, Answers] = field(repr=False)
    seconds: pd.Series = field(repr=False)
    response_ids: pd.Series = field(repr=False)
    settings: SurveySettings = field(repr=False)
    generated: bool = False
    not_asked: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()
    withheld: tuple[str, ...] = ()
    fieldwork: tuple[datetime.date, datetime.date] | None = None
    unmatched: pd.DataFrame = field(default_factory=pd.DataFrame)
    consent: str = ""
    consent_questions: tuple[str, ...] = field(default=(), repr=False)
    released: Mapping[str, Release] = field(default_factory=dict, repr=False)
    true_answers: Mapping[str, Answers] = field(default_factory=dict, repr=False)
    texts: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)
    persons: pd.Series | None = field(default=None, repr=False)
    scale_items: Mapping[str, pd.DataFrame] = field(default_factory=dict, repr=False)
    invalid: Mapping[str, int] = field(default_factory=dict, repr=False)
    gaps: Mapping[str, Gap] = field(default_factory=dict, repr=False)
    assigned: Mapping[str, Mapping[str, int]] = field(default_factory=dict, repr=False)
    unconfirmed: tuple[str, ...] = ()
    blocked: Mapping[str, str] = field(default_factory=dict, repr=False)

    @cached_property
    def answers(self) -> pd.DataFrame:
        return answer_frame(self._leaving, self.respondents)

    @property
    def respondents(self) -> pd.Index:
        """Their pseudonyms."""
        return self.shown.index

    def lets_out(self, name: str) -> bool:
        """Whether each respondent's answer to this question may leave the study."""
        return name in self._leaving

    def _repr_html_(self) -> str:
        return super()._repr_html_() + self.answers.to_html(max_rows=20, max_cols=20, border=0)

    @property
    def unavailable(self) -> tuple[str, ...]:
        """The study's questions that have no answers here: they were not asked, or are held back."""
        return *self.not_asked, *(name for name in self.released if name not in self.questions)

    def present_name(self, name: str) -> str:
        """What the wave now calls a question that was named so when it was coded. Any other name stays as it is."""
        key, questions = name_key(name), self.questions.values()
        named = [q.name for q in questions if name_key(q.name) == key]
        formerly = [q.name for q in questions if key in map(name_key, q.aliases)]
        return name if name in self.questions else next(iter(named + formerly), name)

    def question(self, name: str) -> Question:
        if name in self.blocked:
            raise InputError(self.blocked[name])
        if name not in self.questions:
            name = find_name("question", name, {*self.questions, *self.released}, f"wave {self.name!r}")
        if name not in self.questions:
            raise InputError(f"Wave {self.name!r} holds back the typed answers to {name!r}. {HOW_TO_RELEASE}")
        return self.questions[name]


def answer_frame(answers: Mapping[str, Answers], index: pd.Index, dtype: str = "") -> pd.DataFrame:
    def column(given: Answers) -> object:
        return pd.Series(given.values, dtype=dtype or given.question.kind.dtype).array.take(given.positions)

    with ThreadPoolExecutor() as threads:
        return pd.DataFrame(dict(zip(answers, threads.map(column, answers.values()), strict=True)), index, copy=False)


def held_back(released: Mapping[str, Release], withheld: tuple[str, ...] = ()) -> str:
    """A sentence that says which columns and answers are held back, or "" if none are."""

    def those(*states: Release) -> list[str]:
        return [name for name, state in released.items() if state in states]

    parts = {
        "identifying columns ({})": list(withheld),
        "typed answers to {}": those("no", "summaries"),
        f"answers to {{}} that few people gave, which count as “{OTHER_ANSWERS}”": those("partly"),
    }
    said = [part.format(listing(names, 6)) for part, names in parts.items() if names]
    return f"Held back: {'; '.join(said)}." if said else ""


def with_advice(lacking: str) -> str:
    """The sentence from `held_back` as the analyst gets it. Readers of her outputs could not act on the advice."""
    return lacking and f"{lacking} {HOW_TO_RELEASE}"
