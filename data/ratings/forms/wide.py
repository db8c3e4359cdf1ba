"""The wide form: a row for each user, with her id and a column for each genre or item."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from ..errors import InputError, listing, name_key
from ..labels import ITEM_NAMES, USER_NAMES, Labelled, clean_labels
from ..streaming.tabular import with_index_columns
from ..tables import Table, as_text, matching_columns
from . import cells

_TOTALS = ("total", "totals", "sum", "grandtotal")
_ROW_NUMBERS = ("", "#", "unnamed0", "index", "row")
_REMARKS = ("note", "notes", "remark", "remarks", "comment", "comments")
_FRACTION = r"\d*[.,]\d*[1-9]\d*([eE]-\d+)?"
_NO_VALUE = r"(?i)#?n/?a|nan|null|none|-?inf|true|false|yes|no|x|#.*[!?]"


def frame_table(frame: pd.DataFrame, source: str) -> Table:
    """A DataFrame with its user ids in a column that is named for them, or else in the index."""
    unnamed_index = frame.index.names == [None]
    frame = with_index_columns(frame).rename(columns=str)
    if unnamed_index and _user_column(list(frame.columns)) is None and not _starts_with_text(frame):
        frame = frame.reset_index(names="user_id")
    if frame.columns.has_duplicates:
        raise InputError(
            f"{source}: more than one column is named {listing(frame.columns[frame.columns.duplicated()])}."
        )
    frame = frame.set_axis(range(1, len(frame) + 1))
    user_column = _user_column(list(frame.columns)) or frame.columns[0]
    if all(map(pd.api.types.is_numeric_dtype, frame.drop(columns=user_column).dtypes)):
        frame[user_column] = as_text(frame[[user_column]])[user_column]
        return Table(source, frame, ",")
    return Table(source, as_text(frame), ",")


def _starts_with_text(frame: pd.DataFrame) -> bool:
    """Whether a first column of text beside a default index must be the ids."""
    return isinstance(frame.index, pd.RangeIndex) and not frame.empty and _is_remarks(frame.iloc[:, 0])


def _user_column(names: list[str]) -> str | None:
    return next((names[j] for j in matching_columns(names, {"user_id": (*USER_NAMES, "id")})), None)


def read_wide(table: Table) -> Labelled:
    """Columns of remarks or row numbers are passed over, and so are totals that a spreadsheet added."""
    names = list(table.cells.columns)
    user_column = _user_column(names) or names[0]
    items = [name for name in names if name != user_column and not _is_remarks(table.cells[name])]
    if names[0] in items and name_key(names[0]) in _ROW_NUMBERS:
        items.remove(names[0])
    users = _users(table, user_column)
    if not items or users.empty:
        raise InputError(f"{table.source}: needs a row for each user, with her id and at least two ratings.")
    if users.str.fullmatch(_FRACTION).any() and _user_column(names) is None:
        raise InputError(
            f"{table.source}: the first column, {user_column!r}, holds ratings where the user ids should be. "
            "Add a column of ids, under a header row that names the items; if these are ids, head them `user_id`."
        )
    values = cells.ratings(table, items)
    if _ends_in_total(values, users[-1]):
        users, values = users[:-1], values[:-1]
    if _ends_in_total(values.T, items[-1]):
        items, values = items[:-1], np.ascontiguousarray(values[:, :-1])
    labels = pd.Index(clean_labels(pa.array(items), lambda _: f"{table.source}, header"), dtype="str")
    return values, users, labels if labels.is_unique else pd.Index(items)


def _users(table: Table, column: str) -> pd.Index:
    users = pd.Index(cells.ids(table, column), dtype="str", name=column)
    try:
        replace(table, cells=users.to_frame().set_axis(table.cells.index)).require_unique(column)
    except InputError as error:
        if not matching_columns(list(table.cells.columns), {"item_id": ITEM_NAMES}):
            raise
        raise InputError(f"{error} If these are events, count them first with `altruism matrix`.") from None
    return users


def _is_remarks(column: pd.Series) -> bool:
    """Words without a single number. A column of blanks or of NA is a genre that lacks its ratings."""
    if not pd.api.types.is_string_dtype(column) or column.head(1).str.isdecimal().any():
        return False
    if column.str.fullmatch(r"[-+.,\d ]*\d[eE]?[-+\d]*").any():
        return False
    words = column.str.contains(r"[^\d\s]{2}") & ~column.str.match(r"[-+]?\d") & ~column.str.fullmatch(_NO_VALUE)
    return bool(words.any()) or name_key(str(column.name)) in _REMARKS


def _ends_in_total(values: np.ndarray, last_name: str) -> bool:
    return name_key(last_name) in _TOTALS and len(values) > 2 and np.allclose(values[-1], values[:-1].sum(axis=0))
