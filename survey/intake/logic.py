"""Skip logic and derived questions: who was shown what, and answers that follow from others."""

from dataclasses import replace

import numpy as np

from ...data.errors import find_name
from ..question import Question
from ..questionnaire.answers import Answers
from ..settings.conditions import Conditions
from .conditions import meets, require_choices
from .responses import Responses


def with_logic(responses: Responses) -> tuple[dict[str, Answers], dict[str, np.ndarray]]:
    """Every question's answers, and whether each row was shown it."""
    settled = (name for name in responses.sources.columns if not responses.decision(name).doubt)
    read = {name: responses.answers(name) for name in settled}
    everyone = np.ones(len(responses.ids), bool)
    # Where the export marks questions that were seen and passed over, a blank was never shown.
    marks_passed = any(answers.passed.any() for answers in read.values() if answers.question.kind != "multiple")
    shown = {name: a.answered | a.passed[a.positions] if marks_passed else everyone for name, a in read.items()}
    lacking = set(responses.sources.absent)

    def meeting(conditions: Conditions, place: str) -> dict[str, np.ndarray]:
        asked = {find_name("question", n, read, place): w for n, w in conditions.items() if n not in lacking}
        for name, wanted in asked.items():
            if name not in responses.sources.columns or responses.decision(name).declared.choices:
                require_choices(read[name].question, wanted.one_of, place)
        return {name: meets(read[name], wanted) for name, wanted in asked.items()}

    for name, declared in responses.settings.question.items():
        place = f"{responses.study.file}, survey.question.{name}"
        if lacking & set(declared.any_of):  # from only some of its parts, it would be another question
            lacking.add(name)
        elif parts := meeting(declared.any_of, place):
            answered = np.any([read[part].answered for part in parts], axis=0)
            read[name], shown[name] = (
                _yes_or_no(name, declared.text, np.any(list(parts.values()), axis=0), answered),
                everyone,
            )
        if name in read and (parts := meeting(declared.shown_if, place)):
            shown[name] = np.all(list(parts.values()), axis=0)
            read[name] = only_where(read[name], shown[name])
    return read, shown


def _yes_or_no(name: str, text: str, yes: np.ndarray, answered: np.ndarray) -> Answers:
    question = Question(name, text or name, "single", ("Yes", "No"))
    return Answers(question, [None, "No", "Yes"], answered.astype(int) + yes, np.zeros(3, bool), question.choices)


def only_where(answers: Answers, shown: np.ndarray) -> Answers:
    """The answers, with none from those who were not shown the question."""
    positions = np.where(shown, answers.positions, len(answers.values))
    return replace(
        answers, values=[*answers.values, None], positions=positions, passed=np.append(answers.passed, False)
    )
