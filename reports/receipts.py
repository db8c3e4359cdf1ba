"""Telling, without computing anything, that a report would come out as it already is.

A receipt lies in the user's cache folder, and holds only files' names and digests. Whatever it cannot vouch for makes
the report be written again.
"""

import contextlib
import hashlib
import site
import sys
import time
from collections.abc import Collection, Iterable
from pathlib import Path

import msgspec

from ..data.files import write_bytes
from ..data.files.cache import cache_root
from ..data.files.edits import file_digest
from ..data.study import WAVES_FOLDER, Study

_PARTS = ("cli", "data", "experiment", "reports", "survey", "theory")


class Receipt(msgspec.Struct, frozen=True):
    """The `setting` in which a run began, and the `digests` of the files that it read and left, by their full paths.

    `files` are the names that it wrote in the report's folder, and `notice` says if any of its data is generated.
    """

    setting: str
    digests: dict[str, str]
    files: list[str]
    notice: str


class Receipts:
    """Made before a run reads anything, so that a change during the run is not taken for part of it."""

    def __init__(self, study: Study, out: Path, formats: Iterable[str]) -> None:
        self._out, self._began = out.absolute(), time.time_ns()
        self._file = cache_root() / "reports" / f"{_digest(self._out)}.json"
        asked = study.folder.absolute(), study.settings, list(formats)
        self._setting = _digest([asked, _stamps(_study_files(study.folder)), sys.version, _stamps(_code())])

    def standing(self) -> Receipt | None:
        """The last run's receipt, if the study, the code and the report are all as they were."""
        with contextlib.suppress(OSError, msgspec.DecodeError):
            last = msgspec.json.decode(self._file.read_bytes(), type=Receipt)
            if last.setting == self._setting and all(file_digest(Path(f)) == sha for f, sha in last.digests.items()):
                return last
        return None

    def issue(self, inputs: Collection[Path], files: Collection[str], earlier: Iterable[str], notice: str) -> None:
        """`earlier` are the report's files in the formats that this run did not write."""
        with contextlib.suppress(OSError):  # a cache that cannot be written only costs time
            paths = [*(file.absolute() for file in inputs), *map(self._out.joinpath, [*files, *earlier])]
            receipt = Receipt(self._setting, {str(path): file_digest(path) for path in paths}, list(files), notice)
            if all(file.stat().st_mtime_ns < self._began for file in inputs):
                write_bytes(self._file, msgspec.json.encode(receipt))


def _study_files(folder: Path) -> Iterable[Path]:
    """A file may change the report by being there: a list of withdrawals, new marks, a conflicted copy."""
    waves = [path for wave in folder.glob(f"{WAVES_FOLDER}/*") for path in (wave, *wave.rglob("*"))]
    return [*filter(Path.is_file, folder.iterdir()), *waves]


def _code() -> Iterable[Path]:
    """Our own files, and the folders that change whenever a library is installed or removed."""
    own = (path for part in _PARTS for path in (Path(__file__).parents[1] / part).rglob("*.*") if path.suffix != ".pyc")
    return [*own, *map(Path, [*site.getsitepackages(), site.getusersitepackages()])]


def _stamps(paths: Iterable[Path]) -> list[tuple[str, int, int]]:
    states = ((path, path.stat()) for path in paths if path.exists())
    return sorted((str(path), state.st_size, state.st_mtime_ns) for path, state in states)


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode(errors="backslashreplace")).hexdigest()
