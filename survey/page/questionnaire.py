"""The analyst's page: answer lists to confirm, labels, the rule on consent, and what is held back."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import NonNegativeInt

from ...data.errors import InputError, find_name
from ...data.files import locked
from ...data.results import SAMPLE_NOTICE
from ...data.study import Study, open_study, study_text
from ...data.study.settings import validated
from ..answer_list import usual_scores
from ..intake.consent import consent_of
from ..intake.reading import Downloads, read_downloads
from ..intake.responses import Responses
from ..intake.wave import HOW_TO_RELEASE, Wave
from ..settings.answer_lists import AnswerListSettings
from ..settings.conditions import Conditions
from ..study.answer_lists import answer_lists, built_waves
from ..study.confirming import call_no_scale, own_label, set_consent, set_label, set_list
from ..study.listing import questions_of
from ..study.study_file import StudyFile
from .cards import consent_cards, list_card, lists_questions, typed_answers, why_held_back
from .desk import stamp
from .errors import OutOfDate


class Questionnaire:
    """Each public method answers one request. A change is saved only if the study can still be read with it."""

    def __init__(self, study: Study, wave: str | None) -> None:
        answer_lists(study)  # drafts the lists that the study lacks
        self._folder, self._file = study.folder, study.file
        self._read_at, self._read = None, None
        self._steps: list[tuple[str, str]] = []
        names = [each.name for each in self._reading()[1]]
        self._place = names.index(find_name("wave", wave, names, str(study.file))) if wave else -1

    def overview(self) -> dict:
        responses, wave = self._latest()
        notice = SAMPLE_NOTICE if wave.generated else ""
        return {"wave": wave.name, "notice": notice, "is_consent_unclear": bool(consent_of(responses).unclear)}

    def lists(self) -> dict:
        downloads, waves = self._reading()
        asked = lists_questions(waves)
        return {"lists": [list_card(name, each, asked[name]) for name, each in downloads.settings.answers.items()]}

    def rare_answers(self, name: str) -> dict:
        """The answers that a list lacks and that may be typed. They are sent only when she asks for them."""
        downloads, waves = self._reading()
        name = find_name("answer list", name, downloads.settings.answers)
        return {"answers": typed_answers(downloads.settings.answers[name], lists_questions(waves)[name])}

    def confirm(self, name: str, points: list[str], scores: list[float], unscored: list[str], before: dict) -> dict:
        with self._changing() as file:
            waves = self._reading()[1]
            stored = self._stored_list(name, before)
            scores = [] if tuple(scores) == usual_scores(points) and scores != stored.scores else scores
            values = {"points": points, "scores": scores, "unscored": unscored, "confirmed": True}
            if stored.points and len(points) < 2:
                raise InputError("A scale needs two points or more. If this is none, say so with “No scale”.")
            wanted = validated(AnswerListSettings, stored.model_dump() | values, "The list")
            # The study's own refusal would quote the answers, which may be typed.
            if (card := list_card(name, wanted, lists_questions(waves)[name]))["unlisted"] or card["rare"]:
                raise InputError("People gave answers that this list lacks. Make each a point, or set it aside.")
            set_list(file, name, wanted, stored)
        return self._step()

    def no_scale(self, name: str, before: dict) -> dict:
        with self._changing() as file:
            self._stored_list(name, before)
            call_no_scale(file, name, list(lists_questions(self._reading()[1])[name]))
        return self._step()

    def columns(self) -> dict:
        """Each question's label, the columns that are held back, and whatever else she should check."""
        downloads, wave = self._reading()[0], self._latest()[1]
        found = questions_of(downloads, wave, is_latest=False)
        rows = found.table.to_dict("records")
        labels = [
            {**row, "own": own_label(wave, row["question"])[1]}
            for row in found.table.query("label != ''")[["question", "wording", "label", "scores"]].to_dict("records")
        ]
        held = [
            {"column": row["column"], "wording": row["wording"], "held": why, "why": row["why"]}
            for row in rows
            if (why := why_held_back(row["role"], row["released"]))
        ]
        notes = [note for note in found.notes if note != wave.consent]
        return {"labels": labels, "held": held, "advice": HOW_TO_RELEASE, "notes": notes}

    def label(self, question: str, text: str, before: str) -> dict:
        with self._changing() as file:
            wave, text = self._latest()[1], " ".join(text.split())
            spelt, stored = own_label(wave, find_name("question", question, wave.questions))
            if stored not in (before, text):
                raise OutOfDate(f"The label of {question} was changed elsewhere meanwhile, to “{stored}”.")
            set_label(file, spelt, text)
        return {**self._step(), "own": text}

    def consent(self) -> dict:
        responses, wave = self._latest()
        found = consent_of(responses)
        return {
            "rule": self._rule(),
            "unclear": list(found.unclear),
            "stated": "" if found.unclear else str(found),
            "questions": consent_cards(responses, {**found.unclear, **found.rule}),
            "analysed": len(wave.respondents),
            "downloaded": len(responses.ids),
        }

    def rule_consent(self, rule: Conditions, before: dict) -> dict:
        with self._changing() as file:
            if before != self._rule():
                raise OutOfDate("The rule on consent was changed elsewhere meanwhile. Check it and save again.")
            for name, wanted in rule.items():
                if not wanted.model_dump(exclude_defaults=True):
                    raise InputError(f"Tick the answers to {name} that agree, or take it out of the rule.")
            set_consent(file, rule)
        return self._step()

    def undo(self, step: NonNegativeInt) -> dict:
        before, after = self._steps[step]
        with self._changing() as file:
            if file.text not in (before, after):
                raise InputError(f"That step cannot be undone, as {self._file.name} has changed since.")
            file.text = before
        return {}

    def _step(self) -> dict:
        return {"step": len(self._steps) - 1}

    def _rule(self) -> dict:
        """The rule in force, with what the study says of questions that this wave lacks."""
        responses = self._latest()[0]
        rule = {**(self._reading()[0].settings.exclude.consent or {}), **consent_of(responses).rule}
        return {name: wanted.model_dump(mode="json", exclude_unset=True) for name, wanted in rule.items()}

    def _stored_list(self, name: str, before: dict) -> AnswerListSettings:
        stored = self._reading()[0].settings.answers.get(name)
        if stored is None or stored.model_dump() != before:
            raise OutOfDate("This list was changed elsewhere meanwhile. Check it and go on.")
        return stored

    @contextmanager
    def _changing(self) -> Iterator[StudyFile]:
        with locked(self._folder):
            file = StudyFile.of(open_study(self._folder))
            before = file.text
            yield file
            read = _read(file.as_study())
            file.save()
            self._read_at, self._read = self._stamps(), read
            self._steps.append((before, file.text))

    def _latest(self) -> tuple[Responses, Wave]:
        downloads, waves = self._reading()
        return downloads.responses[self._place], waves[self._place]

    def _reading(self) -> tuple[Downloads, list[Wave]]:
        if (stamps := self._stamps()) != self._read_at or self._read is None:
            self._read, self._read_at = _read(open_study(self._folder)), stamps
        return self._read

    def _stamps(self) -> tuple[str, dict[Path, object]]:
        files = (*self._folder.glob("*.csv"), *self._folder.glob("waves/*/*"))
        return study_text(self._file), {file: stamp(file) for file in files}


def _read(study: Study) -> tuple[Downloads, list[Wave]]:
    downloads = read_downloads(study)
    return downloads, built_waves(downloads)
