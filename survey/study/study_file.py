"""Changing `study.toml` while keeping its comments and layout."""

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import tomlkit
from tomlkit.items import AoT

from ...data.errors import name_key
from ...data.files import write_bytes
from ...data.study import FORMAT, Study, parsed_study, study_text

_WIDTH = 110


@dataclass(eq=False)
class StudyFile:
    """The `text` of a study's file, with the changes that are not saved yet."""

    study: Study
    text: str

    @classmethod
    def of(cls, study: Study) -> "StudyFile":
        return cls(study, study_text(study.file))

    def append(self, block: str) -> None:
        self.text = f"{self.text.rstrip()}\n\n{block}"

    @contextmanager
    def editing(self, *path: str) -> Iterator[Any]:
        """A table under [survey], to change in place, or None if there is none."""
        document = table = tomlkit.parse(self.text)
        for name in ("survey", *path):
            table = _entry(table or {}, name)
        yield table
        self.text = tomlkit.dumps(document)

    def declare_wave(self, position: int, values: dict[str, str]) -> None:
        with self.editing("wave") as waves:
            is_new_table = waves is None or (isinstance(waves, AoT) and position >= len(waves))
            if waves is not None and position < len(waves):
                waves[position].update(values)
            elif waves is not None and not is_new_table:
                waves.append(values)
        if is_new_table:
            self.append(f"[[survey.wave]]\n{tomlkit.dumps(values)}")

    def as_study(self) -> Study:
        """The study as it would be once the changes are saved."""
        return parsed_study(self.study.folder, self.text)

    def save(self) -> None:
        """Whatever is saved has the present format, so that no older release misreads it."""
        if self.study.settings.format < FORMAT:
            document = tomlkit.parse(self.text)
            document[next(key for key in document if name_key(key) == "format")] = FORMAT
            self.text = tomlkit.dumps(document)
        if self.text != study_text(self.study.file):
            self.as_study()  # never save a file that cannot be read
            write_bytes(self.study.file, self.text.encode())


def _entry(table: Any, name: str) -> Any:
    return table[name] if name in table else next((table[key] for key in table if name_key(key) == name), None)


def comment(text: str, lines: int) -> str:
    printable = "".join(character if character.isprintable() else " " for character in text)
    return "".join(f"# {line}\n" for line in textwrap.wrap(printable, _WIDTH, max_lines=lines, placeholder=" ..."))
