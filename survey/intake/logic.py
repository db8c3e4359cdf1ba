"""Skip logic, derived questions and scales: who was shown what, and answers that follow from others."""

from dataclasses import dataclass, field, replace

import numpy as np

from ...data.errors import InputError, find_name
from ..answer_list import NoScoresError
from ..kinds import Kind
from ..question import Question
from ..questionnaire.answers import Answers
from ..settings.conditions import Conditions
from ..settings.questions import QuestionSettings, ScaleSettings
from .conditions import meets, require_choices
from .derived import from_one, require_fit, within_range, yes_or_no_answers
from .responses import Responses
from .scale_scores import in_range, keyed_items, scores


@dataclass(eq=False)
class Logic:
    """Every question's `answers`, whether each row was `shown` it, and each scale's `keyed` items.

    `invalid` counts the analysed `rows` whose answer lay outside a question's range. `blocked` has the questions
    and scales whose settings need scores that are not known yet, each with the message that says so.
    """

    responses: Responses
    rows: np.ndarray
    answers: dict[str, Answers]
    shown: dict[str, np.ndarray]
    keyed: dict[str, np.ndarray] = field(default_factory=dict)
    invalid: dict[str, int] = field(default_factory=dict)
    blocked: dict[str, str] = field(default_factory=dict)
    _begun: set[str] = field(default_factory=set)
    _done: set[str] = field(default_factory=set)

    def apply(self, name: str) -> None:
        """Apply what the study says of a question, after doing so for those that it depends on."""
        settings, file = self.responses.settings, self.responses.study.file
        if name in self._done:
            return
        if name in self._begun:
            raise InputError(f"{file}: {name!r} depends on itself, through its sources or its `shown_if`.")
        self._begun.add(name)
        if name in self.answers and (name in settings.scale or name in settings.derived):
            raise InputError(f"{file}: the export has a question {name!r} already. Give the derived one another name.")
        try:
            if name in settings.scale:
                self._score(name, settings.scale[name], f"{file}, survey.scale.{name}")
            elif name in settings.declared:
                self._settle(name, settings.declared[name], f"{file}, survey.question.{name}")
        except NoScoresError as error:
            self.blocked[name] = str(error)
        self._done.add(name)

    def _find(self, spelt: str, place: str) -> Answers | None:
        """A question's final answers, or None if this wave lacks it."""
        settings = self.responses.settings
        known = {
            *self.answers,
            *self.responses.sources.absent,
            *self.responses.history,
            *settings.declared,
            *settings.scale,
        }
        self.apply(name := find_name("question", spelt, known, place))
        if name in self.blocked:
            raise NoScoresError(self.blocked[name])
        return self.answers.get(name)

    def _sources(self, name: str, sources: list[str], place: str) -> list[Answers]:
        """A derived question's sources, or none if any is missing: with fewer, it would measure something else."""
        found = [answers for spelt in sources if (answers := self._find(spelt, place))]
        if len(found) < len(sources):
            return []
        self.shown[name] = np.any([self.shown[answers.question.name] for answers in found], axis=0)
        return found

    def _score(self, name: str, scale: ScaleSettings, place: str) -> None:
        if items := self._sources(name, scale.items, place):
            items = in_range(items, scale)
            self.keyed[name] = keyed_items(items, scale, self.rows, place)
            self.answers[name] = scores(name, scale, items, self.keyed[name])

    def _settle(self, name: str, declared: QuestionSettings, place: str) -> None:
        if declared.sources and (sources := self._sources(name, declared.sources, place)):
            self.answers[name] = self._derived(name, declared, sources, place)
        if name not in self.answers:
            return
        require_fit(self.answers[name].question, declared, place)
        if gates := self._meeting(declared.shown_if, place):
            self.shown[name] = np.all(gates, axis=0)
            self.answers[name] = only_where(self.answers[name], self.shown[name])
        if declared.range:
            valid = within_range(self.answers[name], declared.range, place)
            self.invalid[name] = int(np.sum((self.answers[name].answered & ~valid.answered)[self.rows]))
            self.answers[name] = valid

    def _derived(self, name: str, declared: QuestionSettings, sources: list[Answers], place: str) -> Answers:
        question = Question(name, declared.text or name, declared.kind or Kind.SINGLE, apart=tuple(declared.apart))
        if declared.of:
            return from_one(question, sources[0], declared, place)
        met = np.array(self._meeting(declared.any_of or declared.all_of, place))
        answered = np.array([source.answered for source in sources])
        if declared.any_of:
            return yes_or_no_answers(question, met.max(axis=0), answered.max(axis=0))
        return yes_or_no_answers(question, met.min(axis=0), (answered & ~met).max(axis=0))

    def _meeting(self, conditions: Conditions, place: str) -> list[np.ndarray]:
        met = []
        for spelt, wanted in conditions.items():
            if answers := self._find(spelt, place):
                name = answers.question.name
                if name not in self.responses.sources.columns or self.responses.decision(name).declared.choices:
                    require_choices(answers.question, wanted.one_of, place)
                met.append(meets(answers, wanted))
        return met


def with_logic(responses: Responses, rows: np.ndarray) -> Logic:
    settled = (name for name in responses.sources.columns if not responses.decision(name).doubt)
    read = {name: responses.answers(name) for name in settled}
    everyone = np.ones(len(responses.ids), bool)
    # Where the export marks questions that were seen and passed over, a blank was never shown.
    marks_passed = any(answers.passed.any() for answers in read.values() if not answers.question.kind.has_ticks)
    shown = {name: a.answered | a.passed[a.positions] if marks_passed else everyone for name, a in read.items()}
    logic = Logic(responses, rows, read, shown)
    for name in (*responses.settings.declared, *responses.settings.scale):
        logic.apply(name)
    return logic


def only_where(answers: Answers, shown: np.ndarray) -> Answers:
    """The answers, with none from those who were not shown the question."""
    positions = np.where(shown, answers.positions, len(answers.values))
    return replace(
        answers, values=[*answers.values, None], positions=positions, passed=np.append(answers.passed, False)
    )
