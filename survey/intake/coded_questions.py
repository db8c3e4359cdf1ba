"""Which of a study's questions are being coded, and which responses have marks."""

from dataclasses import dataclass
from pathlib import Path

from ...data.study import Study
from ...data.study.conflicts import refuse_conflict_markers, refuse_conflicted_copies
from ..codebook import CODES_FILE, CODING_FILES, read_codebook
from ..csv_files import read_csv
from ..settings import SurveySettings
from .folders import wave_folder
from .journal import read_journal


@dataclass(frozen=True)
class CodingSoFar:
    """The `questions` that the codebook or any mark names, and the `responses` that have marks in each wave."""

    questions: frozenset[str]
    responses: dict[str, frozenset[str]]


def coding_so_far(study: Study, settings: SurveySettings) -> CodingSoFar:
    codebook = read_codebook(study)
    questions = {question for code in (*codebook, *codebook.proposed) for question in code.questions}
    responses = {}
    for wave in settings.wave:
        folder = wave_folder(study, settings, wave.name)
        downloads = {Path(file).name for file in (wave.export, wave.prolific)}
        refuse_conflicted_copies(folder, CODING_FILES, but=downloads)
        for name in CODING_FILES:
            refuse_conflict_markers(folder / name)
        questions.update(entry.question for entry in read_journal(folder)[0])
        if (file := folder / CODES_FILE).exists():
            marks = read_csv(file, {"response": (), "question": ()})
            questions.update(marks.distinct("question")[0])
            responses[wave.name] = frozenset(marks.distinct("response")[0])
    return CodingSoFar(frozenset(questions), responses)
