"""Where the cells and records of delimited text end."""

# pyarrow.compute makes its functions at run time.
# pyright: reportAttributeAccessIssue=false

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
import pyarrow.compute as pc

from .. import limits
from ..files.text import unix_lines

_SEPARATORS = "\t;,|"
_SAMPLED_RECORDS = 50

csv.field_size_limit(limits.CELL_CHARACTERS)


def records(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)


def find_separator(start: bytes) -> tuple[str, int]:
    """The separator of the text that starts so, and the length of the `sep=` line that may declare it."""
    if declared := re.match(rb'"?sep=([\t -!#-~])"?(\r\n?|\n)', start, re.IGNORECASE):
        return declared[1].decode(), declared.end()
    text = start[: limits.CELL_CHARACTERS].decode(errors="ignore")
    return max(_SEPARATORS, key=lambda candidate: _fit(text, candidate)), 0


def _fit(text: str, separator: str) -> tuple[float, int, bool]:
    """How well a separator cuts the first records into rows of one width."""
    widths = [len(record) for record in islice(records(text, separator), _SAMPLED_RECORDS) if "".join(record).strip()]
    # csv.Sniffer is no help here: it is thrown by titles, decimal commas and line breaks in cells.
    rows, width = max(((n, w) for w, n in Counter(widths).items() if w > 1), default=(0, 1))
    if 3 * rows < len(widths) or not rows:
        return 0, 1, separator == ","
    return rows / len(widths), width, separator != ","


def whole_records(blocks: Iterable[bytes], separator: str) -> Iterator[tuple[memoryview, bool]]:
    """Blocks cut again so that none ends inside quotation marks, and whether Arrow reads each one's quoting."""
    rest = b""
    for block in blocks:
        text, regular = rest + block, True
        if (end := _standard_end(text, separator)) is None:
            text = unix_lines(text)
            end = _loose_end(text, separator)
            # Arrow takes a quotation mark for text if a space comes before it.
            regular = not re.search(rb'(?:\A|[\n%b]) +"' % re.escape(separator.encode()), text)
        if end:
            yield memoryview(text)[:end], regular
        if len(rest := text[end:]) > limits.LINE_BYTES:
            break
    if rest:
        raise csv.Error("a quotation mark is never closed")


def _standard_end(text: bytes, separator: str) -> int | None:
    """Where the last whole record ends, found by counting quotation marks. This needs standard CSV quoting."""
    if b'"' not in text:
        return len(text)
    codes = np.frombuffer(text, np.uint8)
    marks = np.flatnonzero(codes == ord('"'))
    before, after = codes.take(marks[::2] - 1, mode="clip"), codes.take(marks[1::2] + 1, mode="clip")
    if (before.tobytes() + after.tobytes()).translate(None, f'{separator}"\r\n'.encode()):
        return None
    end = len(text)
    while (passed := marks.searchsorted(end)) % 2:
        opening = int(marks[passed - 1])
        line = text.rfind(b"\n", 0, opening) + 1
        end = max(line, text.rfind(b"\r", line, opening) + 1)
    return end


def _loose_end(text: bytes, separator: str) -> int:
    """The same for any quoting, such as an inch mark in a bare cell."""
    mark = re.escape(separator)
    bare, quoted = rf"[^{mark}\n]*", r' *"(?:[^"\n]|"")*'
    # A cell that spans lines must end at its closing mark, or a stray mark would swallow the rows up to the next.
    cell = rf'(?: *(?:[^ "{mark}\n]{bare})?|{quoted}"(?:[^"{mark}\n]{bare})?|{quoted}\n(?:[^"]|"")*" *)'
    # Arrow's regular expressions are many times faster here than Python's.
    rest = pc.replace_substring_regex(text, rf"\A(?:{cell}(?:{mark}{cell})*(?:\n|\z))*", "")
    return len(text) - len(rest.as_py())
