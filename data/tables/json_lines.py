"""JSON lines: one object a line, of which only the asked keys are ever built. The first object names the columns."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from operator import attrgetter
from typing import Any

import msgspec
import numpy as np

from ..errors import InputError
from ..files.text import TextFile, unix_lines
from ..files.unpacking import CHUNK_BYTES
from ..results import Progress
from .header import TOP_ROWS, top_of
from .table_file import Part, TableFile

_Scalar = str | int | float | None


def open_json_lines(text: TextFile) -> TableFile:
    lines = (line for numbers, block in _numbered_blocks(text.blocks()) for line in _filled_lines(numbers, block))
    objects = {number: _parsed(line, f"{text.path}, line {number}") for number, line in islice(lines, TOP_ROWS)}
    keys = list(objects[min(objects)])
    top = top_of([(0, keys), *((number, map(found.get, keys)) for number, found in objects.items())])
    return _JsonLines(text, keys, source=str(text.path), top=top, unit="line")


@dataclass(frozen=True, eq=False)
class _JsonLines(TableFile):
    text: TextFile
    keys: list[str]

    def parts(self, columns: Mapping[str, int], below: int, streamed: Progress | None = None) -> Iterator[Part]:
        # Most items in a genre file have no events, so their genres are left unparsed until asked for.
        types = {j: (msgspec.Raw if name == "genre" else _Scalar) if streamed else Any for name, j in columns.items()}
        keys = {f"at_{j}": self.keys[j] for j in types}
        fields = list(zip(keys, types.values(), strict=True))
        decoder = msgspec.json.Decoder(msgspec.defstruct("Record", fields, rename=keys, gc=False))
        for lines, block in _numbered_blocks(self.text.blocks(0 if streamed else CHUNK_BYTES, streamed)):
            rows = np.arange(lines.start, lines.stop)
            try:
                records = decoder.decode_lines(block)
            except (ValueError, RecursionError):
                records = []
            if len(records) != len(rows) or lines.start <= below:
                filled = {number: line for number, line in _filled_lines(lines, block) if number > below}
                rows = np.array(list(filled), int)
                records = [self._record(decoder, list(keys.values()), *line) for line in filled.items()]
            yield rows, {name: list(map(attrgetter(f"at_{j}"), records)) for name, j in columns.items()}

    def _record(self, decoder: msgspec.json.Decoder[Any], keys: list[str], number: int, line: bytes) -> Any:
        """One line by Python's parser, which also takes the NaN and half emoji that Python's writer leaves."""
        place = f"{self.source}, line {number}"
        record = _parsed(line, place)
        try:
            return decoder.decode(msgspec.json.encode({key: record[key] for key in keys}))
        except KeyError as key:
            raise InputError(f"{place}: has no {key}. Add it or delete the line.") from None
        except ValueError as error:
            raise InputError(f"{place}: an id must be text or a number ({error}). Correct it.") from None


def _numbered_blocks(blocks: Iterator[bytes]) -> Iterator[tuple[range, bytes]]:
    lines = range(1, 1)
    for block in map(unix_lines, blocks):
        ends = np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n"))  # several times faster than bytes.count
        yield (lines := range(lines.stop, lines.stop + int(ends) + (not block.endswith(b"\n")))), block


def _filled_lines(lines: range, block: bytes) -> Iterator[tuple[int, bytes]]:
    return ((number, text) for number, text in enumerate(block.split(b"\n"), lines.start) if text.strip())


def _parsed(text: bytes, place: str) -> dict[str, Any]:
    try:
        record = json.loads(text.decode(), strict=False)
    except (ValueError, RecursionError) as error:
        problem = error.msg if isinstance(error, json.JSONDecodeError) else "too deep or too long"
    else:
        if isinstance(record, dict):
            return record
        problem = "an array or a single value"
    raise InputError(
        f"{place}: is not one whole JSON object ({problem}). "
        "If the file is cut off or damaged, download it again; else save it as JSON lines, with one object a line."
    )
