"""Finding the header among a table's first rows, and columns in it by name."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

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
    """The first row that reaches across the table, which a title or a `key, value` note does not."""
    filled = np.array([list(map(bool, row)) for row in islice(top.values(), HEADER_WITHIN)])
    reaches = np.array(list(map(reach, filled[:, filled.any(axis=0)].tolist())))
    return list(top)[np.argmax(reaches >= min(reaches.max(), max(3, reaches.max() / 2)))]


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
