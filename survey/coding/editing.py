"""Changing the codebook without losing the coding.

A change takes effect in the one write of `codebook.csv`, which remembers a code's former names. So marks
that a killed command left under an old name, and workbooks that are still out, are read correctly.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from ...data.errors import InputError, find_name
from ...data.files import locked
from ...data.results import Result
from ...data.study import Study, StudySource, own_study
from ..codebook import CODEBOOK_FILE, Code, Codebook, code_key, read_codebook
from ..intake.waves import load_waves
from ..settings import SurveySettings
from .coded import all_questions
from .marks import read_marks, under_present_names, write_csv, write_marks


@dataclass(frozen=True, eq=False)
class CodebookChange(Result):
    """The new codebook. `reopened` counts the marks that a merge left blank, to be coded again."""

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
        return _change(study, read_codebook(study), [], added)


def rename_code(study: StudySource, old: str, new: str, *, label: str = "") -> CodebookChange:
    """Give a code another name, and another `label` if one is given, in the codebook and in every wave."""
    return _combine(study, lambda codebook: [codebook.find(old)], new, label)


def merge_codes(study: StudySource, codes: Sequence[str], into: str, *, label: str = "") -> CodebookChange:
    """Make one code of several, named `into`: a new name, or a code that takes them in.

    A coder's mark is 1 where she gave any of them 1, and 0 where she gave all of them 0.
    """

    def parts(codebook: Codebook) -> list[Code]:
        found = list(dict.fromkeys(map(codebook.find, [into, *codes] if codebook.get(into) else codes)))
        if len(found) < 2:
            raise InputError("Name at least two codes to merge. To change one code's name, rename it.")
        return found

    return _combine(study, parts, into, label)


def _combine(source: StudySource, choose: Callable[[Codebook], list[Code]], into: str, label: str) -> CodebookChange:
    study = own_study(source)
    with locked(study.folder):
        codebook = read_codebook(study)
        parts = choose(codebook)
        names = (name for part in parts for name in (*part.formerly, part.name))
        labels = [into if part.label == part.name else part.label for part in parts]
        questions = dict.fromkeys(question for part in parts for question in part.questions)
        merged = Code(
            name=into.strip(),
            label=label or " / ".join(dict.fromkeys(labels)),
            description=" ".join(part.description for part in parts).strip(),
            questions=tuple(questions) if all(part.questions for part in parts) else (),
            formerly=tuple(name for name in names if code_key(name) != code_key(into)),
            extras=parts[0].extras,
        )
        return _change(study, codebook, parts, merged)


def _change(study: Study, before: Codebook, parts: list[Code], code: Code) -> CodebookChange:
    """Put `code` in the place of `parts`."""
    others = [other for other in before if other not in parts]
    replace(before, codes=(*others, code))  # refuses a name that another code has
    place = min(map(before.codes.index, parts), default=len(others))
    after = replace(before, codes=(*others[:place], code, *others[place:]))
    rule = study.section("survey", SurveySettings).coding.rule
    marks = {wave.folder: read_marks(wave.folder, before, rule) for wave in (load_waves(study) if parts else ())}
    write_csv(study.folder / CODEBOOK_FILE, after.tidy())
    reopened = 0
    for folder, old in marks.items():
        if (affected := old["code"].isin([part.name for part in parts])).any():
            new = under_present_names(old, after, rule)
            write_marks(folder, new)
            reopened += _answers_marked(old[affected]) - _answers_marked(new[new["code"] == code.name])
    return CodebookChange(after, reopened)


def _answers_marked(marks: pd.DataFrame) -> int:
    return len(marks.drop_duplicates(["response", "question", "coder"]))
