"""Finding the header among a table's first rows, and columns in it by name."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress, islice

import numpy as np

from ..errors import name_key
from .columns import tidy

Aliases = Mapping[str, Sequence[str]]
"""Each column's name in our code, with the other names that it goes by in files."""
Top = dict[int, list[str]]
"""The first rows that hold anything, by their numbers, as tidy text of one width."""

HEADER_WITHIN = 30
TOP_ROWS = 40


def top_of(rows: Iterable[tuple[int, Iterable[object]]]) -> Top:
    texts = ((number, list(map(tidy, row))) for number, row in rows)
    top = dict(islice(((number, row) for number, row in texts if any(row)), TOP_ROWS))
    width = max(map(len, top.values()), default=0)
    return {number: row + [""] * (width - len(row)) for number, row in top.items()}


def reach(row: Sequence[object]) -> int:
    """The width of a row up to its last filled cell."""
    return next((j for j in range(len(row), 0, -1) if row[j - 1]), 0)


def header_row(top: Top) -> int:
    """The first row that reaches across the table, which a title or a `key, value` note does not.

    Nor does a header whose last columns are untitled. The first row that does is then data, and the header is the
    nearest row above it that is not.
    """
    rows = list(islice(top.values(), HEADER_WITHIN))
    used = list(map(any, zip(*rows, strict=True)))
    rows = [list(compress(row, used)) for row in rows]
    reaches = np.array(list(map(reach, rows)))
    across = int(np.argmax(reaches >= min(reaches.max(), max(3, reaches.max() / 2))))
    upwards = range(across, -1, -1) if across else ()
    # Over a row of bare numbers, which may be a header of items, a lone cell is a title.
    least = 2 if all(cell.isdecimal() for cell in rows[across]) else 1
    named = (i for i in upwards if sum(map(bool, rows[i])) >= least)
    headers = (i for i in named if not _is_data(rows[i], rows[i + 1 :] or rows[i - 1 : i]))
    return list(top)[next(headers, across)]


def _is_data(row: list[str], others: list[list[str]]) -> bool:
    """Whether a row starts with an id or a time as most others do or, where they have none, shares an answer."""
    form, count = Counter(_number_form(other[0]) for other in others).most_common(1)[0]
    if form and 2 * count > len(others):
        return _number_form(row[0]) == form
    # Where files were joined end to end, the header comes again.
    columns = zip(*(other for other in others if other != row), strict=True)
    return any(map(_is_answer, row, columns))


def _number_form(cell: str) -> str:
    """What the ids or times of a column share: `R_0` for `R_12`, `0/0/0 ` for `3/4/26 9:05 AM`, "" with no digit."""
    form, numbers = re.subn(r"\d+", "0", cell)
    return "".join(form.partition(" ")[:2]) if numbers else ""


def _is_answer(cell: str, column: Sequence[str]) -> bool:
    """Whether a cell is one of several words that a column repeats.

    A header may come again too: as an item's number, once in a second header row, or as all that a tick box holds.
    """
    return any(map(str.isalpha, cell)) and column.count(cell) > 1 and not set(column) <= {cell, ""}


def distinct_names(names: Sequence[str]) -> list[str]:
    """Column names with repeats told apart: `Q1`, `Q1 (2)`."""
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return distinct


def matching_columns(names: Sequence[str], aliases: Aliases) -> dict[int, str]:
    """The position of each wanted column among `names`; earlier aliases win."""
    keys = [name_key(name) for name in names]
    found: dict[int, str] = {}
    for ours, others in aliases.items():
        spellings = [key for key in map(name_key, (ours, *others)) if key in keys]
        if spellings:
            found.setdefault(keys.index(spellings[0]), ours)
    return found
