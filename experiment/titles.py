"""Titles for items that the ratings know only by id."""

import os
from collections.abc import Mapping
from dataclasses import replace

import pandas as pd
import pyarrow as pa

from ..data.errors import InputError
from ..data.files import StrPath
from ..data.ratings import Ratings
from ..data.ratings.labels import ITEM_NAMES, clean_labels
from ..data.tables import cell_text, read_table

Titles = StrPath | pd.DataFrame | Mapping[str, str] | Mapping[int, str]
"""A table with a column of item ids and one of titles, or a mapping from one to the other."""

_COLUMNS = {"id": (*ITEM_NAMES, "id"), "title": ("title", "name", "label")}


def titled(ratings: Ratings, labels: Titles | None) -> Ratings:
    """The ratings with titles as item names. An item with no title keeps its id, and a shared title gets the id too."""
    if labels is None:
        return ratings
    source, titles = _titles(labels)
    ids = ratings.items.to_series()
    names = ids.map(titles)
    if names.isna().all():
        raise InputError(f"{source}: has a title for no item of the ratings, whose ids look like {ids.iloc[0]!r}.")
    names = names.fillna(ids)
    names = names.mask(names.duplicated(keep=False) & (names != ids), names + " (" + ids + ")")
    return replace(ratings, items=pd.Index(names.to_numpy(), dtype="str"))


def _titles(labels: Titles) -> tuple[str, pd.Series]:
    if not isinstance(labels, str | os.PathLike | pd.DataFrame):
        labels = pd.DataFrame({"id": list(map(cell_text, labels)), "title": list(labels.values())})
    cells = read_table(labels, _COLUMNS)
    titles = cells.series("title")
    titled_rows = titles.index[titles != ""]
    ids = pa.array(cells.series("id")[titled_rows].tolist(), pa.string())
    ids = clean_labels(ids, lambda entry: cells.place(titled_rows[entry])).to_pylist()
    pairs = pd.DataFrame({"id": ids, "title": titles[titled_rows]}).drop_duplicates()
    for row, item in pairs["id"][pairs["id"].duplicated()].items():
        raise InputError(f"{cells.place(row)}: gives item {item!r} a second title. Keep one.")
    return cells.source, pairs.set_index("id")["title"]
