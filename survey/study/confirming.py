"""The analyst's decisions on her questionnaire, written into `study.toml` without disturbing the rest."""

from collections.abc import Collection

import tomlkit

from ...data.errors import InputError, name_key
from ..intake.consent import consent_line
from ..intake.reading import read_downloads
from ..intake.wave import Wave
from ..settings.answer_lists import AnswerListSettings
from ..settings.conditions import Conditions
from .answer_lists import built_waves
from .study_file import StudyFile


def set_list(file: StudyFile, name: str, wanted: AnswerListSettings, stored: AnswerListSettings) -> None:
    values = wanted.model_dump() | {"scores": [int(own) if own.is_integer() else own for own in wanted.scores] or None}
    changed = {part: value for part, value in values.items() if getattr(wanted, part) != getattr(stored, part)}
    file.update(("answers", name), changed)


def call_no_scale(file: StudyFile, name: str, questions: Collection[str]) -> None:
    """Delete a list. A question that would then be drafted again is declared to be no scale."""
    file.remove("answers", name)
    for wave in built_waves(read_downloads(file.as_study())):
        for question in map(wave.question, (own for own in wave.unconfirmed if own in questions)):
            if not question.has_choices:
                raise InputError(f"{question.name!r} is a number. Confirm which of its values are no answers.")
            file.update(("question", question.name), {"kind": "single"})


def own_label(wave: Wave, question: str) -> tuple[str, str]:
    """How `[survey.labels]` spells a question, and its label there, which is "" if it has none."""
    labels = wave.settings.labels.items()
    return next((own for own in labels if name_key(wave.present_name(own[0])) == name_key(question)), (question, ""))


def set_label(file: StudyFile, question: str, label: str) -> None:
    """Without a label, the question goes by a draft again."""
    file.update(("labels",), {question: label or None})


def set_consent(file: StudyFile, rule: Conditions) -> None:
    file.update(("exclude",), {"consent": tomlkit.parse(consent_line(rule))["consent"]})
