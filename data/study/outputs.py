"""Protecting existing files: a command may replace its own earlier output, and nothing else."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from ..errors import InputError
from ..files import StrPath
from ..files.edits import keeping_edits, was_written
from ..tables import open_tables
from .folder import CODEBOOK_FILE, STUDY_FILE, WAVES_FOLDER, WITHDRAWN_FILE, open_study

IsOwn = Callable[[Path], bool]
"""Whether a file is an earlier output of the command that is about to write."""
_STUDY_FILES = (STUDY_FILE, CODEBOOK_FILE, WITHDRAWN_FILE, WAVES_FOLDER)


def writing_outputs(files: Mapping[Path, IsOwn], inputs: Iterable[StrPath] = ()) -> AbstractContextManager[None]:
    """Let the block replace these files of one folder, if they pass the guard. Any that was edited is kept too."""
    for path, is_own in files.items():
        guard_output(path, is_own, inputs)
    return keeping_edits(*files)


def guard_output(path: StrPath, is_own: IsOwn | None = None, inputs: Iterable[StrPath] = ()) -> None:
    """Stop unless `path` is free or holds the command's own earlier output, however the path is spelt."""
    path = Path(path)
    if study := _study_that_keeps(path.resolve()):
        raise InputError(f"{path}: belongs to the study in {study}. Name another place to write to.")
    if not path.is_file():
        return
    if any(Path(file).exists() and path.samefile(file) for file in inputs):
        raise InputError(f"{path}: is one of the inputs. Name another file to write.")
    try:
        if not path.stat().st_size or (is_own and is_own(path)):
            return
    except InputError:  # an output that an edit made unreadable is kept like any that was edited
        if was_written(path):
            return
    raise InputError(f"{path}: exists, and may hold someone's work. Name another file, or delete this one first.")


def headed(*names: str) -> IsOwn:
    """A test for a command's own earlier table, by the names that its first row starts with."""
    return lambda path: first_row(path)[: len(names)] == list(names)


def first_row(path: Path) -> list[str]:
    return next(iter(open_tables(path)[0].top.values()))


def _study_that_keeps(path: Path) -> Path | None:
    for folder in path.parents:
        if (folder / STUDY_FILE).is_file():
            is_reserved = path.relative_to(folder).parts[0].casefold() in _STUDY_FILES
            if is_reserved or (path.is_file() and any(map(path.samefile, _named_files(folder)))):
                return folder
    return None


def _named_files(folder: Path) -> Iterator[Path]:
    """The files that a study's settings name, other than its ratings, which `fetch` and `matrix` write."""
    study = open_study(folder)
    for text in _texts(study.settings.model_dump(exclude={"ratings"})):
        with suppress(OSError, ValueError, RuntimeError):  # most settings are no paths
            if (file := study.path(text)).is_file():
                yield file


def _texts(setting: object) -> Iterator[str]:
    if isinstance(setting, str):
        yield setting
    elif isinstance(setting, dict | list):
        for inner in setting.values() if isinstance(setting, dict) else setting:
            yield from _texts(inner)
