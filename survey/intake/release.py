"""Which answers may leave a study one by one: in a row of an export, or as the label of a row in a table.

An answer is picked, and may be shown, if the platform, the analyst or the catalogue lists it, if the platform calls its
question closed, or if enough people gave it. Anything else is typed, and stays in until the analyst releases it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import msgspec
import numpy as np

from ...data.errors import name_key
from ..kinds import Kind
from ..platforms.prolific import is_account_history
from ..question import OTHER_ANSWERS
from ..questionnaire.answers import Answers, read_answers
from ..questionnaire.ordering import in_order
from ..questionnaire.rarity import common_answers, tell_people_apart
from ..questionnaire.spelling import fold
from ..settings.questions import QuestionSettings
from .logic import only_where
from .merging import cell_labels
from .redaction import redacted
from .responses import Responses
from .wave import Release


class ReleaseDecision(NamedTuple):
    """How much of a question may leave, its `true` answers, and those answers with the rare ones as one."""

    release: Release
    true: Answers
    shown: Answers


@dataclass(frozen=True, eq=False)
class ReleaseRules:
    """Decides on the answers of the analysed `rows`. `coded` are being coded, and `released` were asked for.

    `made_from` has the sources of each derived question and scale.
    """

    responses: Responses
    answers: Mapping[str, Answers]
    made_from: Mapping[str, list[str]]
    rows: np.ndarray
    coded: Collection[str]
    released: Collection[str] = ()
    _verdicts: dict[str, ReleaseDecision] = field(default_factory=dict)

    def verdict(self, name: str) -> ReleaseDecision:
        if name not in self._verdicts:
            self._verdicts[name] = self._decide(name)
        return self._verdicts[name]

    def _decide(self, name: str) -> ReleaseDecision:
        answers = self.answers[name]
        if name in self.responses.settings.scale:  # with its other items, a score gives one item back
            return ReleaseDecision("yes" if self._sources_are(name, "yes") else "summaries", answers, answers)
        if (derived := self.responses.settings.derived.get(name)) and derived.inputs:
            return self._inherited(name, answers, derived)
        if name not in self.responses.sources.columns or self._is_among(name, self._kept):  # derived, or asked for
            answers = self._with_choices(answers, {choice: choice for choice in answers.question.choices})
            return ReleaseDecision("yes", answers, answers)
        if answers.question.has_choices:
            return self._picked(name, answers)
        counts, is_number = answers.counts(self.rows), answers.question.kind.is_number
        if self._is_released(name) or not (self._tells_apart(name, counts) if is_number else counts):
            release = "yes"
        elif self.is_coded(name) or self._is_among(name, self._named if is_number else self._quoted):
            release = "summaries"
        else:
            return ReleaseDecision("no", answers, answers)
        answers = answers if is_number else _redacted(answers)
        return ReleaseDecision(release, answers, answers)

    def _inherited(self, name: str, answers: Answers, derived: QuestionSettings) -> ReleaseDecision:
        """A merged or computed question is as held back as its sources. A count of ticks names no rare answer."""
        if answers.question.has_choices:
            return self._picked(name, answers)
        is_number = answers.question.kind.is_number
        is_safe = self._sources_are(name, "yes", *(["partly"] if derived.ticks_of else []))
        if self._is_released(name) or (is_safe and not (is_number and self.responses.settings.holds_back(name))):
            release = "yes"
        elif is_number and self._is_among(name, self._named):
            release = "summaries"
        else:
            return ReleaseDecision("no", answers, answers)
        answers = answers if is_number else _redacted(answers)
        return ReleaseDecision(release, answers, answers)

    def _sources_are(self, name: str, *states: str) -> bool:
        return all(self.verdict(source).release in states for source in self.made_from[name])

    def is_coded(self, name: str) -> bool:
        return name in self.responses.sources.columns and self._is_among(name, self._coded)

    def text(self, name: str, true: Answers, shown: np.ndarray) -> Answers:
        """The answers to a question that is being coded, as people wrote them."""
        answers, decision = self.answers[name], self.responses.decision(name)
        if not answers.question.kind.can_be_counted:
            return true
        if not decision.parts and not decision.by_code:
            as_text = msgspec.structs.replace(decision, kind=Kind.TEXT)
            written = read_answers(self.responses.export.cells, self.responses.sources.columns[name], as_text)
            answers = only_where(written, shown)
        answers = replace(answers, values=[", ".join(v) if isinstance(v, tuple) else v for v in answers.values])
        return answers if self._is_among(name, self._kept) else _redacted(answers)

    def _picked(self, name: str, answers: Answers) -> ReleaseDecision:
        counts = answers.counts(self.rows)
        given = [choice for choice in answers.question.choices if choice in counts and choice not in answers.offered]
        safe = self._safe(name, given)
        labels = dict(zip(answers.offered, answers.offered, strict=True))
        labels |= dict(zip(safe, redacted(safe), strict=True))
        shown = self._with_choices(answers, labels, self._unchosen(answers))
        if len(safe) == len(given):
            return ReleaseDecision("yes", shown, shown)
        true = self._with_choices(answers, {choice: choice for choice in given} | labels, self._unchosen(answers))
        if counts.keys().isdisjoint([*safe, *answers.offered]):
            return ReleaseDecision("summaries" if self.is_coded(name) else "no", true, shown)
        return ReleaseDecision("partly", true, shown)

    def _safe(self, name: str, given: list[str]) -> list[str]:
        """Those of a question's answers that may be shown. A merged one shows what any of its sources does."""
        if self._is_released(name):
            return given
        if name in self.made_from:
            verdicts = (self.verdict(source) for source in self.made_from[name])
            shown = [own.shown.question.choices if own.release != "no" else () for own in verdicts]
            labels = cell_labels(shown) if self.responses.settings.derived[name].cells_of else chain(*shown)
            known = set(map(fold, labels)) | self._named_answers(name)
            return [choice for choice, public in zip(given, redacted(given), strict=True) if fold(public) in known]
        if self._is_closed(name):
            return given
        common = self._common_in_matrix[self.answers[name].question.matrix] | self._common(name)
        named = self._named_answers(name)
        return [choice for choice in given if choice in common or fold(choice) in named]

    def _with_choices(self, answers: Answers, labels: Mapping[str, str], unchosen: Collection[str] = ()) -> Answers:
        """The answers under these labels, with all the rest as one, and without choices that only dropped rows gave."""
        if not answers.question.has_choices:
            return answers

        def shown(value: str | tuple[str, ...] | None) -> object:
            if isinstance(value, tuple):
                return tuple(dict.fromkeys(labels.get(tick, OTHER_ANSWERS) for tick in value))
            return value and labels.get(value, OTHER_ANSWERS)

        answers = replace(answers, values=list(map(shown, answers.values)))
        given = answers.counts(self.rows).keys() - {OTHER_ANSWERS}
        found = in_order((given | set(unchosen)) - set(answers.offered))
        rest = [OTHER_ANSWERS] if OTHER_ANSWERS in answers.counts(self.rows) else []
        listed, answer_list = tuple(dict.fromkeys([*answers.offered, *found])), answers.question.answer_list
        # The question's own order stands for the choices that keep their labels.
        places = {choice: place for place, choice in enumerate(answers.question.choices)}
        choices = (*(sorted(listed, key=places.__getitem__) if places.keys() >= set(listed) else listed), *rest)
        codes = {choice: code for choice, code in answers.question.codes.items() if choice in choices}
        if answer_list:  # a whole draft keeps the points that only other questions show
            whole = answer_list.answers if answer_list.is_whole else ()
            answer_list = answer_list.among({*choices, *redacted(whole)})
        question = replace(answers.question, choices=choices, codes=codes, answer_list=answer_list)
        return replace(answers, question=question)

    def _common(self, name: str) -> set[str]:
        return common_answers(self.answers[name].counts(self.rows), self.responses.decision(name).sensitive)

    @cached_property
    def _common_in_matrix(self) -> Mapping[str, set[str]]:
        """The answers that are common in a row of each matrix, where its rows have answers in common."""
        rows = defaultdict(list)
        for name, answers in self.answers.items():
            if (
                answers.question.matrix
                and answers.question.kind is Kind.SINGLE
                and not self.responses.decision(name).sensitive
            ):
                rows[answers.question.matrix].append(self._common(name))
        shared = {matrix: set().union(*common) for matrix, common in rows.items() if _overlap(common)}
        return defaultdict(set, shared)

    def _unchosen(self, answers: Answers) -> list[str]:
        """The choices of its matrix, where no scale lists them."""
        is_open = answers.question.kind is Kind.SINGLE and not answers.offered
        return redacted(list(self._common_in_matrix[answers.question.matrix])) if is_open else []

    def _tells_apart(self, name: str, counts: Mapping[float, int]) -> bool:
        """Whether typed numbers could single people out. A slider's were not typed."""
        if self.responses.settings.holds_back(name):
            return True
        if self.responses.is_slid(name):
            return False
        is_sensitive = self.responses.decision(name).sensitive or is_account_history(
            self.responses.sources.columns[name]
        )
        return tell_people_apart(np.fromiter(counts, float), np.fromiter(counts.values(), int), is_sensitive)

    def _is_closed(self, name: str) -> bool:
        column = self.responses.export.columns.get(self.responses.sources.columns[name])
        return bool(column and column.is_closed and not self.responses.decision(name).sensitive)

    def _is_released(self, name: str) -> bool:
        return self.responses.settings.releases(name) or self._is_among(name, self._released)

    def _named_answers(self, name: str) -> set[str]:
        """The answers that the study file names."""
        relabel = {} if name in self.made_from else self.responses.decision(name).declared.relabel
        named = (answer for key in self._keys(name) for answer in self._named.get(key, ()))
        return set(map(fold, [*named, *relabel.values(), *self.answers[name].question.apart]))

    def _keys(self, name: str) -> Iterable[str]:
        return map(name_key, (name, *self.answers[name].question.aliases))

    def _is_among(self, name: str, keys: Collection[str]) -> bool:
        return any(key in keys for key in self._keys(name))

    @cached_property
    def _named(self) -> dict[str, list[str]]:
        return {name_key(name): answers for name, answers in self.responses.settings.named.items()}

    @cached_property
    def _coded(self) -> set[str]:
        return set(map(name_key, self.coded))

    @cached_property
    def _released(self) -> set[str]:
        return set(map(name_key, self.released))

    @cached_property
    def _kept(self) -> set[str]:
        return set(map(name_key, self.responses.settings.keep_identifiers))

    @cached_property
    def _quoted(self) -> set[str]:
        return {name_key(quote.question) for quote in self.responses.settings.coding.quote}


def _overlap(rows: list[set[str]]) -> bool:
    """Whether rows share answers. That tells a matrix from the text fields of a form."""
    return len(rows) > 1 and sum(map(len, rows)) > 1.5 * len(set().union(*rows))


def _redacted(answers: Answers) -> Answers:
    cleaned = redacted([value or "" for value in answers.values])
    return replace(answers, values=[text or None for text in cleaned])
