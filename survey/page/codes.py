"""The codebook, as the page shows and changes it."""

from pydantic import PositiveInt

from ...data.errors import InputError, slug
from ...data.results import SAMPLE_NOTICE
from ..codebook import Code
from ..coding.machine.proposals import propose_wave, proposed_rows
from ..coding.machine.suggestions import missing_extra
from ..coding.store import editing
from .desk import Desk

_NAME_CHARACTERS, _TYPICAL_ANSWERS = 40, 3


class CodebookEditing:
    """Each public method answers one request."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def overview(self) -> dict:
        desk, coded = self._desk, self._desk.layout
        names = dict.fromkeys(name for name in desk.names if any(name in coded.scheme[q] for q in desk.questions))
        return {
            "edition": desk.edition,
            "answers": desk.answers.digest,
            "coder": desk.coder,
            "wave": coded.wave.name,
            "notice": SAMPLE_NOTICE if coded.wave.generated else "",
            "wording": {name: coded.wave.questions[name].text or name for name in desk.questions},
            "scheme": coded.scheme,
            "codes": [_described(coded.codebook.find(name)) for name in names],
            "missing_extra": missing_extra(),
        }

    def drafts(self) -> dict:
        texts, members = self._desk.answers.texts, proposed_rows(self._desk.layout)
        drafts = []
        for draft in self._desk.layout.codebook.proposed:
            rows = list(members.get(draft.name, ()))
            typical = list({texts[row].casefold(): texts[row] for row in rows}.values())[:_TYPICAL_ANSWERS]
            drafts.append({**_described(draft), "answers": len(rows), "typical": typical})
        return {"drafts": drafts}

    def create(self, label: str, description: str = "", question: str = "") -> dict:
        """A code for all the page's questions, or for `question` alone where they have different codes."""
        desk, name = self._desk, _name_for(label)
        are_alike = len({tuple(desk.layout.scheme[each]) for each in desk.questions}) == 1
        questions = [question] if question and not are_alike else desk.questions
        editing.add_code(desk.study, name, label=label.strip(), description=description.strip(), questions=questions)
        return {"name": name}

    def edit(self, code: str, name: str, label: str, description: str) -> dict:
        if name.strip() != code:
            editing.rename_code(self._desk.study, code, name)
        editing.describe_code(self._desk.study, name, label=label.strip(), description=description.strip())
        return {}

    def merge(self, codes: list[str], label: str) -> dict:
        name = _name_for(label)
        if (owner := self._desk.layout.codebook.get(name)) and owner.name not in codes:
            raise InputError(f"The name {name!r} is taken by “{owner.label}”. Tick that code too, or use another.")
        return {"reopened": editing.merge_codes(self._desk.study, codes, name, label=label.strip()).reopened}

    def unmerge(self, code: str) -> dict:
        return {"reopened": editing.unmerge_code(self._desk.study, code).reopened}

    def propose(self, themes: PositiveInt) -> dict:
        propose_wave(self._desk.study, wave=self._desk.layout.wave, questions=self._desk.questions, themes=themes)
        return {}

    def accept(self, themes: list[str]) -> dict:
        editing.accept_themes(self._desk.study, themes)
        return {}

    def discard(self, themes: list[str]) -> dict:
        editing.discard_themes(self._desk.study, themes)
        return {}


def _name_for(label: str) -> str:
    if not label.strip():
        raise InputError("Give the code a label.")
    return slug(label)[:_NAME_CHARACTERS].strip("_") or label.strip()


def _described(code: Code) -> dict:
    parts = [part.label for part in code.parts]
    return {"name": code.name, "label": code.label, "description": code.description, "parts": parts}
