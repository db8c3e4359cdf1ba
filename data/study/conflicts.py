"""Detecting git's conflict markers, and a synced folder's conflicted copies, among a study's files."""

import filecmp
import mmap
import re
from collections.abc import Collection
from pathlib import Path

from ..errors import InputError
from ..files import read_text, write_bytes

_MARKERS = (b"<<<<<<<", b"=======", b">>>>>>>", b"|||||||")
_MARKER_LINE = re.compile(rb"^(?:\xef\xbb\xbf)?(?:[<>|]{7}(?: .*)?|={7})[,;\t]*\r?$", re.MULTILINE)
_COPY_ENDINGS = {
    "Dropbox, Nextcloud, ownCloud and Syncthing, in several languages": r"[ ._-].*(?i:[ck]onfli).*",
    "Dropbox in other languages, Google Drive and Box": r" ?\(.+\)",
    "iCloud": r" \d+",
    "OneDrive, with the computer's name": r"-(?=.*[A-Z])[A-Z0-9-]{5,}|-.*Mac.*",
}
"""What each service puts after a file's name, for the version that lost."""


def refuse_conflict_markers(path: Path) -> None:
    """Refuse a file with git's conflict markers. A line inside a quoted cell is somebody's text, not a marker."""
    content = path.read_bytes() if _has_any_marker(path) else b""
    for marker in _MARKER_LINE.finditer(content):
        if path.suffix.lower() not in (".csv", ".tsv") or content.count(b'"', 0, marker.start()) % 2 == 0:
            line = content.count(b"\n", 0, marker.start()) + 1
            raise InputError(
                f"{path}, line {line}: has git's conflict markers, as two people changed it. Keep the lines that are "
                "right, and delete those that start with <<<<<<<, ======= or >>>>>>>."
            )


def _has_any_marker(path: Path) -> bool:
    """The file is searched in place, as a download or a list of ratings may be very large."""
    if not (path.is_file() and path.stat().st_size):
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return any(content.find(marker) >= 0 for marker in _MARKERS)


def refuse_conflicted_copies(
    folder: Path, own: Collection[str], but: Collection[str] = (), any_ending: bool = False
) -> None:
    """Refuse a second version of one of the folder's `own` files, whose changes would be ignored.

    Where that could bring back someone who withdrew, a name with `any_ending` counts, if it has a line of its own.
    """
    endings = ".+" if any_ending else "|".join(_COPY_ENDINGS.values())
    for copy in sorted(folder.iterdir()) if folder.is_dir() else ():
        for file in map(folder.joinpath, own):
            is_copy = re.fullmatch(rf"{file.stem}({endings}){re.escape(file.suffix)}", copy.name)
            if is_copy and copy.name not in but and not _adds_nothing(copy, file, by_lines=any_ending):
                raise InputError(
                    f"{copy}: looks like a conflicted copy of {file.name}, from a synced folder. Add what only it "
                    f"has to {file.name}, and then delete it or move it out of the study."
                )


def _adds_nothing(copy: Path, file: Path, by_lines: bool) -> bool:
    if not (file.is_file() and by_lines):
        return file.is_file() and filecmp.cmp(copy, file, shallow=False)
    return set(copy.read_bytes().splitlines()) <= set(file.read_bytes().splitlines())


def merge_by_rows(folder: Path, names: Collection[str]) -> None:
    """Have git merge two people's changes to these files by keeping the rows of both. Her own lines stay."""
    file = folder / ".gitattributes"
    lines = read_text(file).splitlines() if file.exists() else ["# Lets git merge by keeping the rows of both sides."]
    if lacking := [name for name in names if not any(line.split()[:1] == [name] for line in lines)]:
        write_bytes(file, "\n".join([*lines, *(f"{name} merge=union" for name in lacking), ""]).encode())
