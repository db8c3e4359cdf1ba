"""Saving a study in the present format. One of format 1 is read as it is, and upgraded when it is next changed."""

from collections.abc import Iterable

from ..intake.reading import Downloads
from ..intake.responses import Responses
from ..intake.wave import Wave
from ..intake.waves import build_wave
from ..questionnaire.record import record_file, write_record
from .study_file import StudyFile


def undrafted_waves(downloads: Downloads, but: str = "") -> list[Wave]:
    """The waves whose lists were never drafted: those of format 1, and those that were declared by hand."""
    behind = (n for n, each in enumerate(downloads.responses) if not each.is_recorded and each.wave.name != but)
    return [build_wave(downloads, position) for position in behind]


def save_study(file: StudyFile, waves: Iterable[Responses]) -> None:
    """Save the study file and then the records, since a record of the present format implies that its drafts exist."""
    file.save()
    for responses in waves:
        record = record_file(responses.folder, responses.study.path(responses.wave.export))
        if record.exists() and not responses.is_recorded:
            write_record(record, responses.record())
