"""Applying a planned addition: the files are copied as they are, and the study file names them last."""

import dataclasses
import itertools
from pathlib import Path

from ...data.files import copy_as_private, replacing
from ..codebook import CODING_FILES, read_codebook
from ..coding.store.marks import read_marks, write_marks
from ..coding.store.originals import tied
from ..intake.responses import Responses
from ..intake.wave import Wave
from ..intake.withdrawals import Withdrawal, add_withdrawals
from ..questionnaire.record import record_file, write_record
from .addition import Addition, is_same
from .list_drafts import add_drafts, drop_stale_drafts
from .study_file import StudyFile
from .upgrading import save_study, undrafted_waves


def store(addition: Addition, added: Wave) -> None:
    """Write a planned addition. The study file changes last, so an interruption leaves only unused files."""
    if not addition.files:
        return
    responses, study = addition.responses, addition.downloads.study
    file, others = StudyFile.of(study), [each for each in addition.stored.responses if each is not addition.before]
    drop_stale_drafts(file, responses.settings, [*others, responses])
    add_drafts(file, responses.settings, [*undrafted_waves(addition.stored, but=added.name), added])
    if addition.before and "export" in addition.files:
        _tie_marks(addition.before)
    copies = {role: _copy_in(path, responses.folder) for role, path in addition.files.items()}
    changes = {role: copy.relative_to(study.folder).as_posix() for role, copy in copies.items()}
    wave = responses.wave.model_copy(update=changes)
    write_record(
        record_file(responses.folder, study.path(wave.export)), dataclasses.replace(responses, wave=wave).record()
    )
    add_withdrawals(study, addition.downloads.withdrawn, _deleted(addition))
    declared = addition.downloads.settings.wave
    position = next((n for n, other in enumerate(declared) if other.name == wave.name), len(declared))
    old = declared[position].model_dump() if position < len(declared) else {}
    new = wave.model_dump(include={"name", "export", "prolific", "definition", "sheet", "encoding", "key"})
    file.declare_wave(position, {setting: value for setting, value in new.items() if value != old.get(setting, "")})
    save_study(file, others)


def _deleted(addition: Addition) -> set[Withdrawal]:
    """The withdrawn responses that a later download no longer has."""
    before = addition.before
    gone = set(before.ids).difference(addition.responses.ids) if before else ()
    return {Withdrawal(name, addition.responses.folder.name) for name in gone}


def _tie_marks(before: Responses) -> None:
    """Before a download is replaced, give marks without a fingerprint that of their answer in it."""
    marks = read_marks(before.folder, read_codebook(before.study))
    if (marks["fingerprint"] == "").any():
        write_marks(before.folder, tied(marks, before))


def _copy_in(path: Path, folder: Path) -> Path:
    """Copy a file into the wave's folder under a name that overwrites nothing."""
    names = itertools.chain([path.name], (f"{number}-{path.name}" for number in itertools.count(2)))
    targets = (folder / name for name in names if name.casefold() not in CODING_FILES)
    target = next(target for target in targets if not target.exists() or is_same(path, target))
    if not target.exists():
        with replacing(target) as draft:
            copy_as_private(path, draft)
    return target
