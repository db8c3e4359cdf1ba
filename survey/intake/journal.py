"""Marks from the coding page that are not in `codes.csv` yet. Each line is one step, and counts whole or not at all."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from ...data.errors import InputError
from ...data.files import existing_file
from ...data.study.conflicts import refuse_conflict_markers
from ..codebook import JOURNAL_FILE


class Entry(NamedTuple):
    """A row of `codes.csv`. One with no `value` takes a mark back."""

    response: str
    question: str
    coder: str
    code: str
    value: Literal[0, 1] | None
    picked: str
    fingerprint: str
    settles: str = ""


def read_journal(folder: Path, start: int = 0) -> tuple[list[Entry], int]:
    """The entries from byte `start` on, and where the last whole line ends."""
    path = folder / JOURNAL_FILE
    try:
        with path.open("rb") as file:
            existing_file(path)  # lists it among a report's inputs
            file.seek(start)
            content = file.read()
    except FileNotFoundError:
        return [], 0
    whole = content[: content.rfind(b"\n") + 1]
    try:
        steps = msgspec.json.Decoder(list[Entry]).decode_lines(whole)
    except (msgspec.DecodeError, UnicodeError) as error:
        refuse_conflict_markers(path)
        raise InputError(f"{path}: is damaged ({error}). Restore it, or delete the damaged line.") from None
    return [entry for step in steps for entry in step], start + len(whole)


def append_to_journal(folder: Path, entries: Sequence[Entry], end: int) -> None:
    """Put a step on disk after the last whole line, which stops at `end`. The caller holds the study's lock."""
    with (folder / JOURNAL_FILE).open("ab") as file:
        file.truncate(end)
        file.write(msgspec.json.encode(entries) + b"\n")
        file.flush()
        os.fsync(file.fileno())
