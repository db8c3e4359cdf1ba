"""The study folder: plain files, found through `study.toml`."""

import os
import tomllib
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any

from pydantic import Field

from ..errors import InputError
from ..files import StrPath, read_text
from .conflicts import refuse_conflict_markers, refuse_conflicted_copies
from .settings import AnySettings, Settings, validated

FORMAT = 2
STUDY_FILE, CODEBOOK_FILE, WITHDRAWN_FILE, WAVES_FOLDER = "study.toml", "codebook.csv", "withdrawn.csv", "waves"
SAMPLE_FOLDER = Path(__file__).parents[1] / "sample" / "study"


class StudySettings(Settings):
    """What comes before the first section."""

    format: int = Field(ge=1, description="The version of the study folder's layout.")
    seed: int = Field(default=0, ge=0, description="Seeds every random draw.")
    # Each section is checked by the package that it configures.
    ratings: dict[str, Any] | None = None
    experiment: dict[str, Any] | None = None
    exposure: dict[str, Any] | None = None
    survey: dict[str, Any] | None = None
    report: dict[str, Any] | None = None


@dataclass(frozen=True)
class Study:
    """A study folder whose `study.toml` has been read. A function that is given one sees later changes to the file."""

    folder: Path
    settings: StudySettings
    _text: str = field(repr=False)

    @property
    def file(self) -> Path:
        return self.folder / STUDY_FILE

    @property
    def seed(self) -> int:
        return self.settings.seed

    def has(self, section: str) -> bool:
        return getattr(self.settings, section) is not None

    def section(self, section: str, model: type[AnySettings]) -> AnySettings:
        """One section, checked; an absent section has its defaults."""
        return validated(model, getattr(self.settings, section) or {}, str(self.file), section)

    def path(self, setting: str) -> Path:
        """A path from the study file: relative to the folder, with either kind of slash."""
        return self.folder / Path(PureWindowsPath(setting).as_posix()).expanduser()


StudySource = Study | StrPath | None


def names_a_study(source: object) -> bool:
    """Whether something that may also be a table is a study. A path with no suffix that leads nowhere is one."""
    if not isinstance(source, str | os.PathLike):
        return source is None or isinstance(source, Study)
    path = Path(source)
    return path.is_dir() or path.name.lower() == STUDY_FILE or not (path.suffix or path.exists())


def study_text(file: Path) -> str:
    """The study file's text, with plain spaces for the no-break ones that pasting brings and TOML refuses."""
    return read_text(file).replace("\xa0", " ")


def open_study(source: StudySource = None) -> Study:
    """Open a study by its folder or its `study.toml`. With no argument, open the generated sample study."""
    if isinstance(source, Study):
        unchanged = source.file.is_file() and study_text(source.file) == source._text
        return source if unchanged else open_study(source.folder)
    path = SAMPLE_FOLDER if source is None else Path(source)
    folder = path.parent if path.name.lower() == STUDY_FILE else path
    file = folder / STUDY_FILE
    if not file.is_file():
        raise InputError(f"{folder}: is not a study folder, as it has no {STUDY_FILE}. `altruism init` makes one.")
    refuse_conflicted_copies(folder, [STUDY_FILE])
    return parsed_study(folder, study_text(file))


def parsed_study(folder: Path, text: str) -> Study:
    """The study whose file has this text."""
    file = folder / STUDY_FILE
    try:
        given = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        refuse_conflict_markers(file)
        raise InputError(f"{file}: is not valid TOML: {error}.") from None
    if isinstance(version := given.get("format"), int) and version > FORMAT:
        raise InputError(f"{file}: has format {version}, and this release reads {FORMAT}. Upgrade user-altruism.")
    return Study(folder, validated(StudySettings, given, str(file)), text)


def own_study(source: StudySource) -> Study:
    """Open a study that is to be changed. The installed sample study is refused."""
    study = open_study(source)
    if study.folder == SAMPLE_FOLDER:
        raise InputError("The sample study cannot be changed. `altruism init DIR` makes a copy that can.")
    return study
