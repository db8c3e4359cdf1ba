"""Refusing tables that only look like a wide matrix: those with no header, and lists of ratings under unknown names."""

import re
from collections.abc import Sequence

import numpy as np

from ...errors import InputError, listing, name_key
from ...tables import TableFile
from ...tables.batches import without_type
from ..labels import ITEM_NAMES, RATING_NAMES

NUMBER = re.compile(r"[-+.,\d ]*\d[eE]?[-+\d]*")
IF_LONG = (
    "If each row is one rating, name its columns with --user-column, --item-column and --rating-column, or the same "
    "settings in study.toml. If each row is an event, count them first with `altruism matrix`."
)
_AS_IS = "give --as-is, or `as_is` in study.toml"
_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|nr|key|code|sku)|^(asin|isbn\d*))$|[a-z]I[dD]$")
_TIME_NAMES = {"timestamp", "ts", "datetime", "unixtime"}
_LONG_FORM_COLUMNS = 12
"""A list of ratings has few columns, so among more than these an odd name is only an item's."""
_LEAST_ID, _LEAST_TIMESTAMP = 100, 1e8


def refuse_headless(table: TableFile, row: int) -> None:
    """Stop if the header row looks like data: every numeric column is headed by a number."""
    corner, *names = table.top[row]
    body = [cells for number, cells in table.top.items() if number > row]
    numeric = [
        all(NUMBER.fullmatch(cell) for cell in column if cell) and any(column) for column in zip(*body, strict=True)
    ]
    over_numbers = [name for name, is_numeric in zip(names, numeric[1:], strict=False) if is_numeric and name]
    heads_ids = not corner or (any(numeric[:1]) and not NUMBER.fullmatch(corner))
    if over_numbers and all(map(NUMBER.fullmatch, over_numbers)) and not heads_ids:
        raise InputError(
            f"{table.source}, row {row}: holds data ({listing(table.top[row], 4)}) where the header should be. "
            "Add a header row: `user_id` and the items, or `user_id`, `item_id` and `rating` for a list of ratings. "
            "If these numbers name the items, head the first column `user_id`."
        )


def refuse_long_names(names: Sequence[str], source: str) -> None:
    """Stop if the columns beside the users are named like those of a list of ratings."""
    if len(names) > _LONG_FORM_COLUMNS:
        return
    keys = {name: name_key(without_type(name)) for name in names}
    items, ratings = set(map(name_key, ITEM_NAMES)), set(map(name_key, RATING_NAMES))
    telling = [
        name
        for name, key in keys.items()
        if _ID_NAME.search(without_type(name)) or key in {*_TIME_NAMES, "rating", "ratings", "stars"}
    ]
    # `book` or `plays` can be a genre, so such a name counts only among two columns or fewer.
    usual = [name for name, key in keys.items() if key in items | ratings]
    telling += [name for name in names if keys[name] in items and keys[name].endswith("id")]
    if telling := telling or (usual if len(names) <= 2 and len(usual) == 1 else []):
        raise _not_wide(source, telling[0], names, "is not named like a genre or an item")


def refuse_long_values(values: np.ndarray, names: Sequence[str], source: str) -> None:
    """Stop if a column of whole numbers lies so far above another that it must hold ids or times."""
    if not 1 < len(names) <= _LONG_FORM_COLUMNS:
        return
    lows, highs = values.min(axis=0), values.max(axis=0)
    for j in np.flatnonzero((values == values.round()).all(axis=0)).tolist():
        ceiling = np.delete(highs, j).max()
        if lows[j] >= max(_LEAST_ID, 10 * ceiling) or lows[j] >= _LEAST_TIMESTAMP > 1e4 * highs.min():
            raise _not_wide(source, names[j], names, "seems to hold ids or times, not ratings")


def _not_wide(source: str, column: str, names: Sequence[str], why: str) -> InputError:
    return InputError(
        f"{source}: the column {column!r} {why}. Beside the users are {listing(names)}. {IF_LONG} "
        f"If each row is a user, delete the column, or {_AS_IS} to keep it."
    )
