"""The study folder and its settings."""

from .folder import (
    CODEBOOK_FILE,
    FORMAT,
    SAMPLE_FOLDER,
    STUDY_FILE,
    WAVES_FOLDER,
    WITHDRAWN_FILE,
    Study,
    StudySettings,
    StudySource,
    names_a_study,
    open_study,
    own_study,
    parsed_study,
    study_text,
)

__all__ = [
    "CODEBOOK_FILE",
    "FORMAT",
    "SAMPLE_FOLDER",
    "STUDY_FILE",
    "WAVES_FOLDER",
    "WITHDRAWN_FILE",
    "Study",
    "StudySettings",
    "StudySource",
    "names_a_study",
    "open_study",
    "own_study",
    "parsed_study",
    "study_text",
]
