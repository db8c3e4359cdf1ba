"""What the cells of a machine's table say: the names of codes, or how likely a code is."""

import re
from collections import defaultdict

import numpy as np

from ....data.errors import InputError, caseless, listing, unknown
from ....data.tables import Cells, parse_numbers
from ...codebook import Codebook, code_key

NONE = "none"

_NO_CODE = {NONE, "nocode", "nocodes", "notheme", "[]"}
_NOT_CODED = {"", "na", "n/a", "#n/a", "nan", "null"}
_WORDS = {"true": "1", "yes": "1", "y": "1", "x": "1", "false": "0", "no": "0", "n": "0"}
_SEPARATOR = re.compile(r"([|;,\n])")
_LIST_MARKS = " \t\r\n[]\"'`*."
"""What stands around a name in a list that JSON, Python or a chatting model wrote."""


class CodeNames:
    """Finds a code by its name, a former name or its label, as a machine may have been given any of them."""

    def __init__(self, codebook: Codebook) -> None:
        self._codebook, self._labelled = codebook, defaultdict(set)
        for code in (*codebook, *codebook.deleted):
            for member in code.family:
                self._labelled[code_key(member.label)].add(code.name)

    def get(self, name: str, place: str) -> str | None:
        if code := self._codebook.get(name):
            return code.name
        if len(meant := self._labelled.get(code_key(name), ())) > 1:
            raise InputError(f"{place}: {name!r} is the label of {listing(sorted(meant))}. Use the code's name.")
        return next(iter(meant), None)

    def listed_in(self, cell: str, place: str) -> set[str] | None:
        """The codes that a cell lists, or None if it is blank."""
        if whole := self.get(cell, place):
            return {whole}
        if caseless(cell) in _NOT_CODED:
            return None
        pieces, found, says_none = _SEPARATOR.split(cell), set(), False
        while pieces:
            code, length = self._first(pieces, place)
            name = pieces[0].strip(_LIST_MARKS)
            if code:
                found.add(code)
            elif code_key(name) in _NO_CODE:
                says_none = True
            elif name:
                error = unknown("code", name, self._codebook.names, place)
                raise InputError(f"{error} Correct the cell, or add the code with `altruism survey code add`.")
            pieces = pieces[length + 1 :]
        if found and says_none:
            raise InputError(f"{place}: has both {NONE!r} and a code. Keep one or the other.")
        return found

    def _first(self, pieces: list[str], place: str) -> tuple[str | None, int]:
        """The code that the longest run of first pieces names, as a label may hold a comma, and that run's length."""
        for length in reversed(range(1, len(pieces) + 1, 2)):
            run = "".join(pieces[:length])
            if code := self.get(run, place) or self.get(run.strip(_LIST_MARKS), place):
                return code, length
        return None, 1


def chances_in(table: Cells, column: str) -> np.ndarray:
    """A column of 1 and 0, yes and no, probabilities or percentages, as numbers from 0 to 1. A blank is NaN."""
    cells, positions = table.distinct(column)

    def place(position: int) -> str:
        return table.place(table.rows[np.argmax(positions == position)], column)

    words = ["" if caseless(cell) in _NOT_CODED else _WORDS.get(caseless(cell), cell) for cell in cells]
    # No chance reaches a thousand, so a comma can only be a decimal one.
    digits = [word.removesuffix("%").strip().replace(",", ".") for word in words]
    chances = parse_numbers(digits, ",", place) / [100 if word.endswith("%") else 1 for word in words]
    if (is_outside := (chances < 0) | (chances > 1)).any():
        first = int(is_outside.argmax())
        raise InputError(
            f"{place(first)}: {cells[first]!r} is not between 0 and 1. Give 1 or 0, a probability, or a percentage "
            "with its % sign."
        )
    return chances[positions]
