"""Changing `study.toml` while keeping its comments and layout."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import tomlkit
from tomlkit.items import AoT, Array, Table

from ...data.errors import name_key
from ...data.files import write_bytes
from ...data.study import FORMAT, Study, parsed_study, study_text

_WIDTH = 110
_TEXT_OR_COMMENT = re.compile(r""" "(?:\\.|[^"\\])*" | '[^']*' | \#.* """, re.VERBOSE)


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

    def update(self, path: Sequence[str], values: Mapping[str, Any]) -> None:
        """Set these entries of a table under [survey], which is added if there is none. None removes an entry."""
        with self.editing(*path) as table:
            if table is not None:
                _update(table, values)
        if table is None and (given := {name: value for name, value in values.items() if value is not None}):
            self.append(f"[{tomlkit.key(['survey', *path]).as_string()}]\n{tomlkit.dumps(given)}")

    def remove(self, *path: str) -> None:
        """Remove a table. The comments at its end stay, as they are about the one that follows."""
        with self.editing(*path[:-1]) as tables:
            table, header = tables[path[-1]], ""
            if isinstance(table, Table) and (table.display_name or "").startswith("survey"):
                _update(table, dict.fromkeys(table))
                header = f"[{table.display_name}]"
            else:
                del tables[path[-1]]
        if header:
            self.text = re.sub(rf"(?m)^[ \t]*{re.escape(header)}", lambda _: f"# Removed: {header}", self.text)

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


def _update(table: Any, values: Mapping[str, Any]) -> None:
    for name, value in values.items():
        key = name if name in table else next((key for key in table if name_key(key) == name_key(name)), name)
        old = table.get(key)
        if value is None:
            table.pop(key, None)
        elif isinstance(old, Table):
            _update(old, dict.fromkeys(old) | dict(value))
        elif old != value:
            table[key] = _with_comments(value, old) if isinstance(old, Array) and isinstance(value, list) else value


def _with_comments(values: list, old: Array) -> Any:
    """The values with the comments from inside the old array, each beside the text that it followed."""
    comments, last = {}, None
    for token in _TEXT_OR_COMMENT.findall(old.as_string()):
        if token.startswith("#"):
            comments[last] = f"{comments.get(last, '')} {token[1:].strip()}".strip()
        else:
            last = tomlkit.value(token).unwrap()
    if not comments:
        return values
    array = tomlkit.array()
    for value in values:
        array.add_line(value, comment=comments.pop(value, None))
    for orphan in comments.values():
        array.add_line(comment=orphan)
    array.add_line(indent="")
    return array


def comment(text: str, lines: int) -> str:
    printable = "".join(character if character.isprintable() else " " for character in text)
    return "".join(f"# {line}\n" for line in textwrap.wrap(printable, _WIDTH, max_lines=lines, placeholder=" ..."))
