"""Lists of users and of items, from a file or from Python, as positions in a ratings matrix."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from ..data.errors import InputError, listing, name_key, unknown
from ..data.files import StrPath, read_text
from ..data.ratings import Ratings
from ..data.ratings.labels import clean_labels
from ..data.tables import HEADER_WITHIN, TableFile, cell_text, open_tables

Selection = StrPath | Iterable[str | int]
"""A file with one name a line or in one column of a table, or the names themselves."""

_HEADINGS = {"user": "user|member|reader|participant|collective", "item": "item|book|movie|genre|target|title"}


def user_positions(ratings: Ratings, users: Selection) -> np.ndarray:
    """The rows of these users, in the matrix's order and each once."""
    return _positions(users, ratings.users, "user")


def item_positions(ratings: Ratings, items: Selection) -> np.ndarray:
    """The columns of these items, in the matrix's order and each once."""
    return _positions(items, ratings.items, "item")


def _positions(selection: Selection, known: pd.Index, kind: str) -> np.ndarray:
    if isinstance(selection, str | os.PathLike):
        source, listed = str(selection), _listed(Path(selection), known, kind)
    else:
        source, listed = f"the list of {kind}s", list(enumerate(map(cell_text, selection), 1))
    if not listed:
        raise InputError(f"{source}: names no {kind}. List one on each line.")

    names = pa.array([name for _, name in listed])
    return np.unique(positions_of(names, known, kind, lambda entry: f"{source}, row {listed[entry][0]}"))


def positions_of(written: pa.Array, known: pd.Index, kind: str, place: Callable[[int], str]) -> np.ndarray:
    """The position of each name, however it is cased or spaced. `place` says where an entry stands."""
    names = clean_labels(written, place).to_pylist()
    positions = known.get_indexer(pd.Index(names))
    loose = np.flatnonzero(positions < 0).tolist()
    spellings: dict[str, list[int]] = {}
    for position, name in enumerate(known.tolist() if loose else []):
        spellings.setdefault(_key(name), []).append(position)
    for entry in loose:
        alike = spellings.get(_key(name := str(names[entry])), [])
        if not alike:
            raise _not_found(kind, name, known, place(entry))
        if len(alike) > 1:
            raise InputError(f"{place(entry)}: {kind} {name!r} could be {listing(known[alike])}.")
        positions[entry] = alike[0]
    return positions


def _key(name: str) -> str:
    """A name without case, spacing and punctuation. A number loses only its leading zeros."""
    return name.lstrip("0") if re.fullmatch(r"[-+.,\d ]+", name) else name_key(name)


def _not_found(kind: str, name: str, known: pd.Index, place: str) -> InputError:
    if kind == "item" and not name.isdigit():
        return unknown(kind, name, known, place)
    return InputError(f"{place}: {kind} {name[:80]!r} is not in the ratings. Correct it or delete it.")


def _listed(path: Path, known: pd.Index, kind: str) -> list[tuple[int, str]]:
    """The names in a file, with their rows. Only a known heading is skipped, so a typo is still reported."""
    frame = _cells(path, known)
    rows, cells = frame.index.to_numpy(), frame.to_numpy()
    own_heading = re.escape(name_key(str(known.name or "id")))
    heading = re.compile(f"({_HEADINGS[kind]})s?(ids?|names?)?|ids?|names?|{own_heading}")
    for top, row in enumerate(cells[:HEADER_WITHIN]):
        if columns := [j for j, cell in enumerate(row) if heading.fullmatch(name_key(cell)) and cell not in known]:
            found = frame.iloc[top + 1 :, columns].isin(known).sum().to_numpy()
            if np.count_nonzero(found == found.max()) > 1:
                raise InputError(f"{path}, row {rows[top]}: the list could be {listing(row[columns])}. Keep one.")
            # Rows above the heading are skipped as a title, unless they hold a known name.
            kept = (np.arange(len(rows)) > top) | frame.iloc[:, columns[found.argmax()]].isin(known).to_numpy()
            rows, cells = rows[kept], cells[kept][:, [columns[found.argmax()]]]
            break
    if 1 not in cells.shape:
        raise InputError(f"{path}: has {cells.shape[1]} columns. Put the heading 'id' above the one that is the list.")
    return [(row, name) for row, names in zip(rows.tolist(), cells, strict=True) for name in names if name]


def _cells(path: Path, known: pd.Index) -> pd.DataFrame:
    # Where names hold commas ("comics, graphic"), a line that is such a name must not be cut into cells.
    with_commas = set(map(name_key, known[known.str.contains(",", regex=False)]))
    if with_commas and not re.search(r"\.(xls.?|ods|numbers)$", path.name.lower()):
        lines = {row: line.strip(' \t",;') for row, line in enumerate(read_text(path).split("\n"), 1)}
        if not with_commas.isdisjoint(map(name_key, lines.values())):
            return pd.Series({row: line for row, line in lines.items() if line}).to_frame()
    table = _sheet(path, known)
    cells = table.read({str(j): j for j in range(table.width)}, 0).frame()
    return cells.loc[:, (cells != "").any()]


def _sheet(path: Path, known: pd.Index) -> TableFile:
    """Of a workbook's sheets, the one that names anything in the ratings."""
    sheets = open_tables(path)
    lists = [sheet for sheet in sheets if any(cell in known for row in sheet.top.values() for cell in row)] or sheets
    if len(lists) > 1:
        raise InputError(f"{path}: the list could be in the sheets {listing(each.sheet for each in lists)}. Keep one.")
    return lists[0]
