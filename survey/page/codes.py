"""The codebook, as the page shows and changes it."""

from dataclasses import replace
from typing import Literal

from pydantic import PositiveInt

from ...data.errors import InputError, slug
from ...data.results import SAMPLE_NOTICE, Progress
from ..codebook import Code
from ..coding.machine.proposals import propose_wave
from ..coding.machine.suggestions import missing_extra
from ..coding.store import editing
from .aids import proposed_answers
from .desk import Desk
from .errors import OutOfDate

_NAME_CHARACTERS, _TYPICAL_ANSWERS = 40, 3

Fields = dict[Literal["name", "label", "description", "group"], str]


class CodebookEditing:
    """Each public method answers one request."""

    def __init__(self, desk: Desk, progress: Progress) -> None:
        self._desk, self._progress = desk, progress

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
        """The proposed themes, how many answers were proposed for each accepted one, and the deleted codes."""
        texts, codebook = self._desk.answers.texts, self._desk.layout.codebook
        members = proposed_answers(self._desk.layout, [code.name for code in (*codebook, *codebook.proposed)])
        drafts = []
        for draft in codebook.proposed:
            rows = members[draft.name]
            typical = list({texts[row].casefold(): texts[row] for row in rows}.values())[:_TYPICAL_ANSWERS]
            drafts.append({**_described(draft), "answers": len(rows), "typical": typical})
        proposed = {name: len(members[name]) for name in codebook.names}
        return {"drafts": drafts, "proposed": proposed, "deleted": list(map(_described, codebook.deleted))}

    def create(self, label: str, description: str = "", question: str = "") -> dict:
        """A code for all the page's questions, or for `question` alone where they have different codes."""
        desk, name = self._desk, _name_for(label)
        are_alike = len({tuple(desk.layout.scheme[each]) for each in desk.questions}) == 1
        questions = [question] if question and not are_alike else desk.questions
        editing.add_code(desk.study, name, label=label.strip(), description=description.strip(), questions=questions)
        return {"name": name}

    def edit(self, code: str, changes: Fields, before: Fields) -> dict:
        """Change these fields alone, if each still holds what the tab showed."""
        texts: Fields = {part: text.strip() for part, text in changes.items()}
        if texts.get("label") == "":
            raise InputError("Give the code a label.")

        def change(stored: Code) -> Code:
            if any(getattr(stored, part) not in (before.get(part), text) for part, text in texts.items()):
                raise OutOfDate(f"“{stored.label}” was changed elsewhere meanwhile. Check it and save again.")
            renamed = editing.renamed(stored, texts["name"], stored.label) if "name" in texts else stored
            return replace(renamed, **texts)

        editing.change_code(self._desk.study, code, change)
        return {}

    def merge(self, codes: list[str], label: str) -> dict:
        name = _name_for(label)
        if (owner := self._desk.layout.codebook.get(name)) and owner.name not in codes:
            raise InputError(f"The name {name!r} is taken by “{owner.label}”. Tick that code too, or use another.")
        return {"reopened": editing.merge_codes(self._desk.study, codes, name, label=label.strip()).reopened}

    def unmerge(self, code: str) -> dict:
        return {"reopened": editing.unmerge_code(self._desk.study, code).reopened}

    def delete(self, code: str) -> dict:
        editing.delete_code(self._desk.study, code)
        return {}

    def restore(self, code: str) -> dict:
        editing.restore_code(self._desk.study, code)
        return {}

    def propose(self, themes: PositiveInt) -> dict:
        desk = self._desk
        propose_wave(
            desk.study, wave=desk.layout.wave, questions=desk.questions, themes=themes, progress=self._progress
        )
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
    return {
        "name": code.name,
        "label": code.label,
        "description": code.description,
        "group": code.group,
        "parts": parts,
    }
