"""The wide form: a row for each user, with her id and a column for each genre or item."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np
import pandas as pd
import pyarrow as pa

from ...errors import InputError, find_name, listing, name_key
from ...tables import Cells, TableFile, matching_columns, open_table
from ...tables.batches import without_type
from ...tables.columns import encoded
from ...tables.opening import under_header
from ...tables.parquet import ParquetTable
from ..labels import USER_NAMES, Labelled, clean_labels
from .cells import checked_ratings
from .mistaken import IF_LONG, NUMBER, refuse_headless, refuse_long_names, refuse_long_values
from .totals import without_totals

_ROW_NUMBERS = ("", "#", "unnamed0", "index", "row", "id", "no", "nr")
_REMARKS = ("note", "notes", "remark", "remarks", "comment", "comments")
_FRACTION = r"\d*[.,]\d*[1-9]\d*([eE]-\d+)?"
_WORDS = re.compile(r"(?is)(?![-+]?\d|(#?n/?a|nan|null|none|-?inf|true|false|yes|no|x|#.*[!?])$).*?[^\d\s]{2}")


def read_wide(
    table: TableFile, frame: pd.DataFrame | None, user: str | None, as_is: bool
) -> tuple[Labelled, list[str]]:
    """The matrix, and a note on all that was passed over: remarks, row numbers, and totals that a spreadsheet added."""
    frame = table.frame() if isinstance(table, ParquetTable) else frame
    names, cells, typed = _file_cells(table, user, as_is) if frame is None else _frame_cells(frame, table.source, user)
    named = _user_column(names, user, table.source)
    user = names[0] if named is None else named
    others = [name for name in names if name != user]
    notes = []
    if names[0] != user and name_key(names[0]) in _ROW_NUMBERS:
        notes.append(f"column {others.pop(0)!r} numbers the rows, and was passed over.")
    if not as_is:
        refuse_long_names(others, table.source)
    remarks = {name: None for name in others if name in cells.columns and _is_remarks(name, cells.distinct(name)[0])}
    notes += [f"column {name!r} holds no numbers, and was passed over." for name in remarks]
    items = [name for name in others if name not in remarks]
    if len(items) < 2 or not len(cells.rows):
        advice = f" {IF_LONG}" if remarks else ""
        raise InputError(f"{table.source}: needs a row for each user, with her id and two items or genres.{advice}")
    _require_unique(cells, user)
    values = checked_ratings(_numbers(cells, typed, items), cells, items)
    if not as_is:
        refuse_long_values(values, items, table.source)
        ids = cast("Sequence[str]", cells.series(user).array)

        def place(axis: str, i: int) -> str:
            return f"row {cells.rows[i]} ({ids[i]!r})" if axis == "row" else f"column {items[i]!r}"

        rows, columns, totals = without_totals(values, ids, items, place, table.source)
        cells = replace(cells, columns={user: cells.columns[user]}).take(rows)
        values, items, notes = values[np.ix_(rows, columns)], [items[j] for j in columns], notes + totals
    labels = pd.Index(clean_labels(pa.array(items), lambda _: f"{table.source}, header"), dtype="str")
    return (values, _users(cells, user, named is not None), labels if labels.is_unique else pd.Index(items)), notes


def _file_cells(table: TableFile, user: str | None, as_is: bool) -> tuple[list[str], Cells, pd.DataFrame]:
    row = table.row_naming({user: ()}) if user else None
    row = table.header_row if row is None else row
    if row and not as_is and _user_column(table.top[row], user, table.source) is None:
        refuse_headless(table, row)
    cells = under_header(table, row, {})
    return list(cells.columns), cells, pd.DataFrame()


def _frame_cells(frame: pd.DataFrame, source: str, user: str | None) -> tuple[list[str], Cells, pd.DataFrame]:
    """The names, the ids and other text as cells, and the columns that are numbers already."""
    unnamed_index = frame.index.names == [None]
    frame = frame.reset_index([name for name in frame.index.names if name is not None and name not in frame])
    frame = frame.rename(columns=str)
    if unnamed_index and _user_column(list(frame.columns), user, source) is None and not _starts_with_ids(frame):
        frame = frame.reset_index(names="user_id")
    if repeated := list(frame.columns[frame.columns.duplicated()]):
        raise InputError(f"{source}: more than one column is named {listing(repeated)}.")
    names = list(frame.columns)
    typed = frame.drop(columns=_user_column(names, user, source) or names[0]).select_dtypes(["number", "bool"])
    text = {name: j for j, name in enumerate(names) if name not in typed}
    cells = replace(open_table(frame.reset_index(drop=True)).read(text, 0), source=source)
    return names, cells, typed.iloc[cells.rows - 1]


def _starts_with_ids(frame: pd.DataFrame) -> bool:
    """Whether a first column of text beside a default index must be the ids."""
    if not isinstance(frame.index, pd.RangeIndex) or frame.empty or not pd.api.types.is_string_dtype(frame.iloc[:, 0]):
        return False
    return _is_remarks(frame.columns[0], frame.iloc[:, 0].dropna().tolist())


def _user_column(names: list[str], given: str | None, source: str) -> str | None:
    if given:
        return find_name("column", given, filter(None, names), source)
    return next(
        (names[j] for j in matching_columns(list(map(without_type, names)), {"user_id": (*USER_NAMES, "id")})), None
    )


def _is_remarks(name: str, values: list[str]) -> bool:
    """Words without a single number. A column of blanks or of NA is a genre that lacks its ratings."""
    return not any(map(NUMBER.fullmatch, values)) and (any(map(_WORDS.match, values)) or name_key(name) in _REMARKS)


def _numbers(cells: Cells, typed: pd.DataFrame, items: list[str]) -> np.ndarray:
    if (is_text := np.array([name in cells.columns for name in items])).all():
        return cells.numbers(items)
    values = np.empty((len(cells.rows), len(items)))
    if is_text.any():
        values[:, is_text] = cells.numbers([name for name in items if name in cells.columns])
    values[:, ~is_text] = typed[[name for name in items if name not in cells.columns]].to_numpy(float, na_value=np.nan)
    return values


def _require_unique(cells: Cells, column: str) -> None:
    """Blank ids are left out here, as a row of totals may have none."""
    filled = replace(cells, columns={column: cells.columns[column]}).take((cells.series(column) != "").to_numpy())
    try:
        filled.require_unique(column)
    except InputError as error:
        raise InputError(f"{error} {IF_LONG}") from None


def _users(cells: Cells, column: str, is_named: bool) -> pd.Index:
    spelt = cells.columns[column].cast(pa.string())
    ids = clean_labels(spelt, lambda i: cells.place(cells.rows[i], column))
    if not ids.equals(spelt):  # 13 and 13.0 are now the same user
        _require_unique(replace(cells, columns={column: encoded(ids)}), column)
    users = pd.Index(ids, dtype="str", name=column)
    if not is_named and users.str.fullmatch(_FRACTION).any():
        raise InputError(
            f"{cells.source}: the first column, {column!r}, holds ratings where the user ids should be. "
            "Add a column of ids, under a header row that names the items; if these are ids, head them `user_id`."
        )
    return users
