"""The study folder and its settings."""

from .folder import (
    FORMAT,
    SAMPLE_FOLDER,
    STUDY_FILE,
    Study,
    StudySettings,
    StudySource,
    open_study,
    own_study,
    study_text,
)

__all__ = [
    "FORMAT",
    "SAMPLE_FOLDER",
    "STUDY_FILE",
    "Study",
    "StudySettings",
    "StudySource",
    "open_study",
    "own_study",
    "study_text",
]
