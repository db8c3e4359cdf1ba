"""Adding a download to a study: planned and checked first, and only then applied."""

import os
from dataclasses import dataclass

from ...data.errors import InputError, listing
from ...data.files import StrPath, locked
from ...data.results import Result
from ...data.study import Study, open_study, own_study
from ..codebook import read_codebook
from ..coding.store.marks import read_marks
from ..coding.store.originals import outdated_by
from ..intake.responses import Responses
from ..intake.wave import Wave, held_back, with_advice
from ..intake.waves import settled_wave
from .addition import Addition, plan_addition
from .continuity import refuse_other_survey, reworded_questions
from .list_drafts import waiting_note
from .listing import column_notes
from .storing import store


@dataclass(frozen=True, eq=False)
class AddedWave(Result):
    """`outcome` is "added", "updated" or "unchanged". `notes` are things that the analyst should check."""

    outcome: str
    wave: Wave
    notes: tuple[str, ...]


def add_wave(
    study: Study | StrPath,
    export: StrPath,
    prolific: StrPath | None = None,
    wave: str | None = None,
    definition: StrPath | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
) -> AddedWave:
    """Add a survey export to a study.

    A download that holds the responses of an existing wave updates that wave and keeps its coding. Any other becomes a
    new wave. On any error, nothing is changed.

    Args:
        study: A study folder, or what `init_study` returns.
        export: The path of the survey platform's export.
        prolific, definition, sheet, encoding: See `altruism.survey`.
        wave: The wave's name. By default, the month in which it began.

    Returns:
        An `AddedWave`, with the `outcome`, the `wave` and `notes` on what to check.

    Example:
        >>> pd.DataFrame({"agrees": ["Yes", "No"] * 10}).to_csv("spring.csv", index=False)
        >>> pd.DataFrame({"agrees": ["Yes", "Yes", "No"] * 10}).to_csv("autumn.csv", index=False)
        >>> added = add_wave(init_study("study", "spring.csv"), "autumn.csv", wave="autumn")
        >>> added.outcome, len(added.wave.answers)
        ('added', 30)
    """
    folder = own_study(study).folder
    if not isinstance(export, str | os.PathLike):
        raise InputError("A study keeps each export as a file. Save this one first, and give its path.")
    with locked(folder):
        addition = plan_addition(open_study(folder), export, prolific, definition, wave, sheet, encoding)
        reworded = []
        if addition.last and not addition.before:
            refuse_other_survey(addition.last, addition.responses)
            reworded = reworded_questions(addition.last, addition.responses)
        added = settled_wave(addition.downloads, addition.position)
        outdated = _outdated_marks(addition, added)
        store(addition, added)
    outcome = "unchanged" if not addition.files else "updated" if addition.before else "added"
    return AddedWave(outcome, added, (*wave_notes(addition, added), *reworded, *outdated))


def _outdated_marks(addition: Addition, wave: Wave) -> list[str]:
    """A note, if the download changes answers that coders have marked."""
    if not (addition.before and "export" in addition.files):
        return []
    marks = read_marks(wave.folder, read_codebook(addition.downloads.study))
    marks = marks[marks["response"].isin(wave.response_ids)]
    outdated = marks[outdated_by(marks, addition.before, addition.responses)]
    if outdated.empty:
        return []
    answers = len(outdated.drop_duplicates(["response", "question"]))
    return [
        f"Coded answers whose text this download changes: {answers:,}. Their marks ({len(outdated):,}) are kept but "
        "no longer counted. Code them again on the coding page, or with `altruism survey sheet --uncoded`."
    ]


def _may_be_a_panel(last: Responses, now: Responses) -> bool:
    """Whether ids recur from the last wave. Only the analyst knows if 1, 2, 3 are people or row numbers."""
    has_plain_ids = now.identities.id_column and not now.identities.are_opaque and now.participants.isna().all()
    return bool(now.settings.panel is None and has_plain_ids and now.ids.isin(last.ids).mean() > 0.5)


def wave_notes(addition: Addition, wave: Wave) -> list[str]:
    """What the analyst should know of how a download was read."""
    notes = [*column_notes(addition.responses), with_advice(held_back(wave.released, wave.withheld))]
    notes.append(waiting_note(addition.downloads.study))
    if addition.last and (gone := addition.last.sources.columns.keys() - addition.responses.sources.columns.keys()):
        named = sorted(gone & addition.responses.settings.named.keys())
    else:
        named = []
    if lacking := list(dict.fromkeys([*wave.not_asked, *named])):
        notes.append(
            f"This wave lacks {listing(lacking)}, so the tables and rules that need them leave it out. "
            "If one was renamed, list its names as the question's `column` in study.toml."
        )
    if wave.unchecked:
        notes.append(f"Nobody could be checked against the exclusion rules on {listing(wave.unchecked)}.")
    if addition.last and _may_be_a_panel(addition.last, addition.responses):
        notes.append(
            "Its ids are mostly the last wave's. If they are the same people, set `panel = true` under [survey]."
        )
    samples = [each.wave.name for each in addition.downloads.responses[: addition.position] if each.export.is_generated]
    if samples and not wave.generated:
        notes.append(f"Wave {samples[0]} is generated. Delete its [[survey.wave]], or the report will compare with it.")
    return list(filter(None, notes))
