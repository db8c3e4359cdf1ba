"""Changing the codebook without losing the coding.

A change takes effect in the one write of `codebook.csv`, which remembers a code's former names and a merged code's
parts. So no mark depends on it, and workbooks that are still out are read correctly.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ....data.errors import InputError, find_name
from ....data.files import locked
from ....data.results import Result
from ....data.study import Study, StudySource, own_study
from ...codebook import Code, Codebook, code_key, read_codebook, write_codebook
from ...intake.waves import load_waves
from .coded import all_questions, coding_of
from .marks import read_marks, write_marks


@dataclass(frozen=True, eq=False)
class CodebookChange(Result):
    """The new codebook. `reopened` counts the marks that the change left blank, to be coded again."""

    codebook: Codebook
    reopened: int = 0


def add_code(
    study: StudySource, code: str, *, label: str = "", description: str = "", questions: Sequence[str] = ()
) -> CodebookChange:
    """Add a code for `questions`, or for every question that is coded. Answers coded so far are blank for it, not 0."""
    questions = [questions] if isinstance(questions, str) else questions
    study = own_study(study)
    with locked(study.folder):
        asked = all_questions(study) if questions else ()
        added = Code(
            code.strip(), label or code, description, tuple(find_name("question", q, asked) for q in questions)
        )
        return CodebookChange(write_codebook(study, read_codebook(study).replacing([], [added])))


def rename_code(study: StudySource, old: str, new: str, *, label: str = "") -> CodebookChange:
    """Give a code another name, and another `label` if one is given, in the codebook and in every wave."""
    study = own_study(study)
    with locked(study.folder):
        before = read_codebook(study)
        code, name = before.find(old), new.strip()
        formerly = tuple(former for former in (*code.formerly, code.name) if code_key(former) != code_key(name))
        renamed = replace(code, name=name, label=label or _label_as(code, name), formerly=formerly)
        after = write_codebook(study, before.replacing([code], [renamed]))
        _respell_marks(study, after)
        return CodebookChange(after)


def describe_code(study: StudySource, code: str, *, label: str = "", description: str | None = None) -> CodebookChange:
    """Change what the report calls a code, or what coders are told of it."""
    study = own_study(study)
    with locked(study.folder):
        codebook = read_codebook(study)
        old = codebook.find(code)
        new = replace(
            old, label=label or old.label, description=old.description if description is None else description
        )
        return CodebookChange(write_codebook(study, codebook.replacing([old], [new])))


def accept_themes(study: StudySource, themes: Sequence[str]) -> CodebookChange:
    """Make codes of these proposed themes. No answer is marked by that."""
    study = own_study(study)
    with locked(study.folder):
        codebook = read_codebook(study)
        accepted = [replace(draft, proposed="") for draft in _drafts(codebook, themes)]
        return CodebookChange(write_codebook(study, codebook.replacing([], accepted)))


def discard_themes(study: StudySource, themes: Sequence[str]) -> CodebookChange:
    """Take these proposed themes out of the codebook."""
    study = own_study(study)
    with locked(study.folder):
        codebook = read_codebook(study)
        unwanted = _drafts(codebook, themes)
        kept = tuple(draft for draft in codebook.proposed if draft not in unwanted)
        return CodebookChange(write_codebook(study, replace(codebook, proposed=kept)))


def _drafts(codebook: Codebook, names: Sequence[str]) -> list[Code]:
    drafts = {draft.name: draft for draft in codebook.proposed}
    names = [names] if isinstance(names, str) else names
    return list(dict.fromkeys(drafts[find_name("proposed theme", name, drafts, codebook.source)] for name in names))


def merge_codes(study: StudySource, codes: Sequence[str], into: str, *, label: str = "") -> CodebookChange:
    """Make one code of several, named `into`: a new name, or a code that takes them in. `unmerge_code` undoes it.

    A coder's mark is 1 where she gave any of them 1, and 0 where she gave all of them 0. Their own marks are kept.
    """
    study = own_study(study)
    with locked(study.folder):
        before = read_codebook(study)
        parts = list(dict.fromkeys(map(before.find, [into, *codes] if before.get(into) else codes)))
        if len(parts) < 2:
            raise InputError("Name at least two codes to merge. To change one code's name, rename it.")
        questions = dict.fromkeys(question for part in parts for question in part.questions)
        merged = Code(
            name=into.strip(),
            label=label or " / ".join(dict.fromkeys(_label_as(part, into) for part in parts)),
            description=" ".join(part.description for part in parts).strip(),
            questions=tuple(questions) if all(part.questions for part in parts) else (),
            parts=tuple(parts),
        )
        return _regrouped(study, before, parts, [merged])


def unmerge_code(study: StudySource, code: str) -> CodebookChange:
    """Undo the merge that made a code. Marks made on it since stay stored, and count again if the merge is redone."""
    study = own_study(study)
    with locked(study.folder):
        before = read_codebook(study)
        if not (merged := before.find(code)).parts:
            raise InputError(f"{before.source}: lists no codes as merged into {merged.name!r}.")
        _respell_marks(study, before)  # store the merged code's marks under its parts' names before it is removed
        return _regrouped(study, before, [merged], merged.parts)


def _label_as(code: Code, name: str) -> str:
    return name if code.label == code.name else code.label


def _regrouped(study: Study, before: Codebook, old: Sequence[Code], new: Sequence[Code]) -> CodebookChange:
    after, waves = before.replacing(old, new), load_waves(study)

    def readings(codebook: Codebook, codes: Sequence[Code]) -> int:
        marks = (coding_of(study, wave, codebook).marks for wave in waves)
        theirs = (each[each["code"].isin([code.name for code in codes])] for each in marks)
        return sum(len(each.drop_duplicates(["row", "coder"])) for each in theirs)

    reopened = max(readings(before, old) - readings(after, new), 0)
    return CodebookChange(write_codebook(study, after), reopened)


def _respell_marks(study: Study, codebook: Codebook) -> None:
    for wave in load_waves(study):
        if len(marks := read_marks(wave.folder, codebook)):
            write_marks(wave.folder, marks)
