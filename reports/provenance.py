"""What a report was made from and what it says, so that a later run can tell what changed."""

import hashlib
import json
import platform
import re
from collections.abc import Iterable, Mapping
from importlib import metadata
from pathlib import Path, PureWindowsPath
from typing import Any

from pydantic import BaseModel, ValidationError

from ..data.document import Document, Figure, Table
from ..data.files.edits import file_digest
from ..data.study import Study
from ..survey.intake.redaction import redacted

PROVENANCE_FILE = "provenance.json"

_PACKAGES = (
    "user-altruism",
    "numpy",
    "scipy",
    "pandas",
    "statsmodels",
    "matplotlib",
    "typst",
    "python-docx",
    "xlsxwriter",
    "implicit",
)


_PRIVATE = ("key", "quote", "relabel", "ids", "drop_if")
"""The secret behind pseudonyms, and the settings that name people or repeat what they typed."""


class Provenance(BaseModel):
    """Files and exhibits are given by their SHA-256. `content` is that of the whole document."""

    notice: str = ""
    versions: dict[str, str] = {}
    settings: dict[str, object] = {}
    inputs: dict[str, str] = {}
    content: str = ""
    values: dict[str, str] = {}
    references: dict[str, str] = {}
    exhibits: dict[str, str] = {}
    outputs: dict[str, str] = {}

    def encoded(self) -> bytes:
        return self.model_dump_json(indent=2).encode() + b"\n"


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def provenance_of(study: Study, document: Document, inputs: Iterable[Path]) -> Provenance:
    return Provenance(
        notice=document.notice,
        versions={"python": platform.python_version(), **_installed()},
        settings=_public(study.settings.model_dump(mode="json", exclude_none=True)),
        inputs=dict(sorted((_name(study, path), file_digest(path)) for path in {study.file, *inputs})),
        content=digest(repr(document).encode()),
        values={name: str(value) for name, value in document.values.items()},
        references={f"ref.{exhibit.key}": exhibit.label for exhibit in document.exhibits},
        exhibits={exhibit.label: digest(_shown(exhibit).encode()) for exhibit in document.exhibits},
    )


def _installed() -> dict[str, str]:
    return {name: found.version for name in _PACKAGES for found in metadata.distributions(name=name)}


def read_provenance(folder: Path) -> Provenance | None:
    """The last run's record, without any output that it places outside the folder. None if there is none to trust."""
    try:
        record = Provenance.model_validate_json((folder / PROVENANCE_FILE).read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValidationError):
        return None
    inside = {
        name: sha for name, sha in record.outputs.items() if re.fullmatch(r"(report|figures/figure-[\w.-]+)\.\w+", name)
    }
    return record.model_copy(update={"outputs": inside})


def changes(before: Provenance, now: Provenance) -> list[str]:
    """What differs between two runs, in words."""
    changed = [f"Input {name} changed." for name in _differing(before.inputs, now.inputs)]
    for name in _differing(before.exhibits, now.exhibits):
        changed.append(
            f"{name} {'is new' if name not in before.exhibits else 'changed' if name in now.exhibits else 'is gone'}."
        )
    both = [name for name in _differing(before.values, now.values) if name in before.values and name in now.values]
    changed += [f"{name}: {before.values[name]} -> {now.values[name]}" for name in both]
    return changed or (["The text changed."] if before.content != now.content else [])


def _differing(before: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    return [name for name in {**now, **before} if before.get(name) != now.get(name)]


def _shown(exhibit: Table | Figure) -> str:
    """An exhibit's numbers as a reader sees them, so that noise in the last digit is no change."""
    tables = [exhibit.columns] if isinstance(exhibit, Table) else [chart.columns() for chart in exhibit.panels]
    return json.dumps([[column.header, *column.texts] for columns in tables for column in columns])


def _name(study: Study, path: Path) -> str:
    """A path as the report gives it. Reports get passed on, so they name no folder outside the study."""
    path, folder = path.resolve(), study.folder.resolve()
    return path.relative_to(folder).as_posix() if path.is_relative_to(folder) else f".../{path.name}"


def _public(setting: Any) -> Any:
    """Settings without the private ones, contact details, or the folders of absolute paths."""
    match setting:
        case dict():
            return {name: _public(value) for name, value in setting.items() if name.casefold() not in _PRIVATE}
        case list():
            return [_public(value) for value in setting]
        case str() if PureWindowsPath(setting).root:
            return f".../{PureWindowsPath(setting).name}"
        case str():
            return redacted([setting])[0]
        case _:
            return setting
