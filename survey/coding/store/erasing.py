"""Taking responses out of everything that coding keeps."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from ....data.errors import InputError
from ....data.study import Study
from ...codebook import CODING_FILES, JOURNAL_FILE, read_codebook
from ...csv_files import read_csv, write_csv
from .marks import read_marks, write_marks


def erase_coding(study: Study, folder: Path, responses: Collection[str]) -> list[Path]:
    """Delete the rows of these responses from a wave's files, and return those that had any. Needs the lock."""
    if (folder / JOURNAL_FILE).exists():
        write_marks(folder, read_marks(folder, read_codebook(study)))
    changed = []
    for file in filter(Path.exists, map(folder.joinpath, CODING_FILES)):
        rows = read_csv(file, {"response": ()}).frame()
        if (hers := rows["response"].isin(responses)).any():
            write_csv(file, rows[~hers])
            changed.append(file)
    return changed


def copies_holding(folder: Path, responses: Collection[str]) -> Iterator[tuple[Path, list[int]]]:
    """The analyst's own copies of a wave's coding files, each with the rows of these responses."""
    for name in map(Path, CODING_FILES):
        for copy in sorted({*folder.glob(f"*{name.stem}*{name.suffix}*")} - {folder / name}):
            with suppress(InputError):  # it is no such copy
                ids = read_csv(copy, {"response": ()}).series("response")
                if rows := ids.index[ids.isin(responses)].tolist():
                    yield copy, rows
