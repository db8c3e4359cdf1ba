"""Merging a coder's workbook into the study. If any cell is wrong, nothing is stored."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from ....data.errors import InputError
from ....data.files import StrPath, locked
from ....data.results import Result
from ....data.study import Study, StudySource, own_study
from ...codebook import Code, Codebook, code_key, write_codebook
from ...intake.exclusions import REVOKED
from ...intake.folders import wave_folder
from ...settings import SurveySettings
from ..store.coded import CodedWave, WaveSource, coding_of, open_coding, with_codeless_questions
from ..store.marks import ADJUDICATED, MARK, under_present_names
from ..store.notes import add_notes
from ..store.recording import changes, record


@dataclass(frozen=True, eq=False)
class Merge(Result):
    """How many marks were `added`, `revised`, or there already, and the coder's own columns of `notes`.

    `new_codes` were added to the codebook. `proposed` ones were not, for want of `add_codes`.
    """

    wave: str
    coder: str
    added: int
    revised: int
    unchanged: int
    notes: tuple[str, ...]
    generated: bool = False
    new_codes: tuple[str, ...] = ()
    proposed: tuple[str, ...] = ()


def merge_sheet(
    study: StudySource,
    workbook: StrPath,
    *,
    wave: WaveSource = None,
    coder: str | None = None,
    revise: bool = False,
    add_codes: bool = False,
) -> Merge:
    """Store the marks of a filled-in workbook in the study. A blank cell changes nothing.

    A changed answer, an unknown code, or a mark that contradicts the coder's earlier one raises an `InputError` that
    lists the cells.

    Args:
        study: See `altruism.survey`.
        workbook: The path of a workbook from `coding_sheet` or `adjudication_sheet`.
        wave, coder: Which wave it is for, and who coded it. A workbook says so itself, unless it was saved as CSV.
        revise: Let her new marks replace her earlier ones.
        add_codes: Add the codes that she proposed, or added a column for, to the codebook, with her marks.

    Returns:
        A `Merge`, with how many marks were `added`, `revised` and `unchanged`.

    Example:
        >>> study = init_study("study")
        >>> sheet = coding_sheet(study, "AB.xlsx", "AB", sample=10)
        >>> merged = merge_sheet(study, "AB.xlsx")  # here, before AB has filled anything in
        >>> merged.coder, merged.added
        ('AB', 0)
    """
    from .workbook_marks import new_code_names, workbook_contents
    from .workbook_reader import read_workbook

    study, filled = own_study(study), read_workbook(workbook)
    coder = (coder or filled.about.get("coder", "")).strip()
    if not coder:
        raise InputError(f"{workbook}: does not say who coded it, as it has no About sheet. Give --coder.")
    with locked(study.folder):
        coded = open_coding(study, wave or _present_name(study, filled.about.get("wave")), filled.questions)
        coder = coded.known_coder(coder)
        names = tuple(new_code_names(filled, coded.codebook))
        new_codes, proposed = (names, ()) if add_codes else ((), names)
        coded = _with_codes(coded, new_codes, filled.questions) if new_codes else coded
        contents = workbook_contents(filled, coded)
        # A workbook that went out before somebody withdrew must not bring her back.
        withdrawn = _withdrawn(coded)
        cells, notes = (rows[~rows["response"].isin(withdrawn)] for rows in (contents.marks, contents.notes))
        problems = contents.problems
        if coder == ADJUDICATED:
            _refuse_rulings_on_parts(filled.source, cells["code"].unique().tolist(), coded.codebook)
        cells = cells.assign(coder=coder, picked=filled.picked, fingerprint="").drop_duplicates([*MARK, "value"])
        problems += _at(cells[cells.duplicated(MARK)], "contradicts another row that holds the same answer.")
        marks = under_present_names(cells.drop_duplicates(MARK), coded.codebook).sort_values(["row", "column"])
        found = changes(coded, marks)
        new, changed = found.new, found.revised
        conflict = f"contradicts the mark that {coder} gave before. If it is a correction, add --revise."
        filled.refuse(problems + ([] if revise else _at(changed, conflict)))
        if new_codes:
            write_codebook(study, coded.codebook)
        add_notes(coded.wave.folder, {(response, q, coder): note for response, q, note in notes.to_numpy()})
        if len(new) or len(changed):
            record(coded, pd.concat([new, changed]))
    counts = len(new), len(changed), len(marks) - len(new) - len(changed)
    return Merge(coded.wave.name, coder, *counts, contents.note_headings, coded.wave.generated, new_codes, proposed)


def _withdrawn(coded: CodedWave) -> pd.Series:
    reasons = coded.wave.excluded["reasons"]
    return coded.wave.response_ids[reasons.index[reasons.str.contains(REVOKED)]]


def _present_name(study: Study, then: str | None) -> str | None:
    """The wave that a workbook names may have been renamed since. Its folder keeps the name that it was given."""
    settings = study.section("survey", SurveySettings)
    by_folder = {wave_folder(study, settings, wave.name).name: wave.name for wave in settings.wave}
    return then if then in by_folder.values() else by_folder.get(then or "", then)


def _with_codes(coded: CodedWave, names: Sequence[str], asked: Sequence[str]) -> CodedWave:
    """The coding as it would be with new codes for the questions that a workbook asked."""
    questions = tuple(name for name in coded.scheme if name in map(coded.wave.present_name, asked))
    codebook = coded.codebook.replacing([], [Code(name, name, questions=questions) for name in names])
    return with_codeless_questions(coding_of(coded.study, coded.wave, codebook))


def _refuse_rulings_on_parts(source: str, names: list[str], codebook: Codebook) -> None:
    """Refuse rulings on codes that were combined through `formerly`, as their separate marks no longer exist."""
    codes = [codebook.get(name) for name in names]
    for name, code in zip(names, codes, strict=True):
        is_former = code and not code.parts and code_key(name) != code_key(code.name)
        if code and is_former and (len(code.formerly) > 1 or codes.count(code) > 1):
            raise InputError(
                f"{source}: settles {name!r}, which has since been merged into {code.name!r}. Nothing was merged. "
                "Write the present disagreements with `altruism survey agreement --out`, and settle those."
            )


def _at(marks: pd.DataFrame, problem: str) -> list[tuple[int, int, str]]:
    return [(row, column, problem) for row, column in marks[["row", "column"]].to_numpy().tolist()]
