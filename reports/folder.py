"""Replacing a report folder's files: all of them or none, and without losing a file that someone edited."""

import contextlib
import shutil
from collections.abc import Mapping
from pathlib import Path

from ..data.errors import InputError
from ..data.files import drafts, refuse_open_document, take_permissions, write_bytes
from ..data.files.edits import file_digest, keep_copy
from ..data.study.outputs import guard_output
from .provenance import PROVENANCE_FILE, digest

_STAGE_PREFIX = ".report-draft-"


def replace_files(folder: Path, files: Mapping[str, bytes], made: Mapping[str, str], obsolete: list[str]) -> list[Path]:
    """Put `files` in the folder and remove the `obsolete` ones. `made` has the digests of the last run's files.

    Any of them that is not as the last run left it is kept under another name. Returns those.
    """
    if folder.is_file():
        raise InputError(f"{folder}: this is a file. Name a folder for the report.")
    present = {name: file_digest(folder / name) for name in (*files, *obsolete)}
    changed = [name for name, content in files.items() if present[name] != digest(content)]
    removed = [name for name in obsolete if present[name]]
    for name in (*changed, *removed):
        refuse_open_document(folder / name)
        guard_output(folder / name, lambda _: True)  # a file that we did not write is kept under another name, below
    folder.mkdir(parents=True, exist_ok=True)
    for abandoned in folder.glob(f"{_STAGE_PREFIX}*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    with drafts(folder, _STAGE_PREFIX, of=folder) as stage:
        new, old = stage / "new", stage / "old"
        for name in changed:
            write_bytes(new / name, files[name])
            take_permissions(new / name, of=folder / name)
        for name in (name for name in (*changed, *removed) if present[name]):
            (old / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(folder / name, old / name)
        ours = {PROVENANCE_FILE: present[PROVENANCE_FILE]} if made else {}
        edited = (name for name in (*changed, *removed) if present[name] not in ("", {**made, **ours}.get(name)))
        kept = [keep_copy(folder / name) for name in edited]
        _swap(folder, new, old, [*removed, *changed])
    return kept


def _swap(folder: Path, new: Path, old: Path, names: list[str]) -> None:
    """Only renames are left to do, and any that were done are undone if one fails or the user interrupts."""
    done = []
    try:
        for name in names:
            done.append(name)
            _take(new / name, folder / name)
    except BaseException as error:
        for name in done:
            with contextlib.suppress(OSError):
                _take(old / name, folder / name)
        if isinstance(error, PermissionError):
            raise InputError(
                f"{folder / done[-1]}: cannot be replaced. If it is open in Excel or elsewhere, close it."
            ) from None
        raise


def _take(source: Path, target: Path) -> None:
    """Make the target the same file as the source, or remove it if the source does not exist."""
    if source.exists():
        target.parent.mkdir(exist_ok=True)
        source.replace(target)
    else:
        target.unlink(missing_ok=True)
