"""The record of a download: each decision about its columns, kept in the study beside it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from ...data.errors import InputError
from ...data.files import existing_file, write_bytes
from ...data.study.conflicts import refuse_conflict_markers
from .decision import Decision

FORMAT = 2


class Record(msgspec.Struct, frozen=True):
    """`columns` hold for as long as the wave is `read_with` the same definition, sheet and encoding.

    `time_zone` is that of the wave's first download. `earlier_ids` gives a response the id that it had there, where
    this download alone would give it another. A record of `format` 1 has no answer lists.
    """

    read_with: tuple[str, ...]
    time_zone: str
    earlier_ids: dict[str, str]
    columns: dict[str, Decision]
    format: int = FORMAT


def record_file(wave_folder: Path, export: Path) -> Path:
    return wave_folder / f"{export.name}.columns.json"


def read_record(path: Path) -> Record | None:
    if not path.exists():
        return None
    try:
        stored = msgspec.json.decode(existing_file(path).read_bytes(), type=dict)
        return msgspec.convert(stored if "format" in stored else _from_format_1(stored), Record)
    except (msgspec.DecodeError, UnicodeError) as error:
        refuse_conflict_markers(path)
        raise InputError(
            f"{path}: is damaged ({error}). Restore it from a copy of the study. To change how a column is read, "
            "edit study.toml and not this file."
        ) from None


def _from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Its doubts were sentences. A column that had one was never read, so it is simply decided again."""
    columns = msgspec.convert(stored.get("columns"), dict[str, dict[str, Any]])
    return stored | {
        "format": 1,
        "columns": {name: column for name, column in columns.items() if "doubt" not in column},
    }


def write_record(path: Path, record: Record) -> None:
    """JSON with a line for each column, so that a diff shows which decision changed."""
    entries = (b"%b: %b" % (_json(name), _json(value)) for name, value in msgspec.structs.asdict(record).items())
    write_bytes(path, b"{\n%b\n}\n" % b",\n".join(entries))


def _json(value: object) -> bytes:
    if not (isinstance(value, Mapping) and value):
        return msgspec.json.format(msgspec.json.encode(value), indent=0)
    return b"{\n%b\n}" % b",\n".join(b"  %b: %b" % (_json(key), _json(entry)) for key, entry in value.items())
