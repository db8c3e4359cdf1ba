"""The files that a command reads."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from ..errors import InputError

StrPath = str | os.PathLike[str]

_inputs: ContextVar[set[Path] | None] = ContextVar("inputs", default=None)


def existing_file(path: StrPath) -> Path:
    path = Path(path)
    if not path.is_file():
        raise InputError(f"{path}: {'this is a folder, not a file' if path.is_dir() else 'no such file'}.")
    if (files := _inputs.get()) is not None:
        files.add(path)
    return path


@contextmanager
def recording_inputs() -> Iterator[set[Path]]:
    """Yield a set that gathers every file read inside the block, so that no input can go unlisted."""
    token = _inputs.set(files := set())
    try:
        yield files
    finally:
        _inputs.reset(token)


def file_on_disk(path: Path) -> Path:
    """The file itself, or the archive if the path names a member of one, as in `data.zip/ratings.csv`."""
    return existing_file(path.parent if path.parent.suffix.lower() == ".zip" and path.parent.is_file() else path)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
