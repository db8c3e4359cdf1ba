"""A plan as a table, with a row for each click: `user`, `item` and `rating`."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from ...data.errors import InputError
from ...data.files import StrPath, write_bytes
from ...data.files.edits import was_written
from ...data.files.formulas import inert
from ...data.ratings import Ratings
from ...data.ratings.forms.cells import checked_ratings
from ...data.ratings.labels import ITEM_NAMES, RATING_NAMES, USER_NAMES
from ...data.study.outputs import guard_output, headed, writing_outputs
from ...data.tables import Cells, TableSource, read_table
from ..selection import positions_of
from .edits import Edit
from .feedback import Feedback

_COLUMNS = ("user", "item", "rating")


def read_plan(source: TableSource, ratings: Ratings, feedback: Feedback) -> Edit:
    """Without a column of ratings, every item is added. A rating of 0 withholds the item."""
    names = {"user": (*USER_NAMES, str(ratings.users.name)), "item": (*ITEM_NAMES, str(ratings.items.name))}
    cells = read_table(source, names, {"rating": RATING_NAMES})
    if not len(cells.rows):
        raise InputError(f"{cells.source}: has no clicks. Give a row for each user and item.")

    def positions(kind: str, known: pd.Index) -> np.ndarray:
        written = cells.columns[kind].cast(pa.string())
        return positions_of(written, known, kind, lambda entry: cells.place(cells.rows[entry])).astype(np.int32)

    users, items = positions("user", ratings.users), positions("item", ratings.items)
    if (again := pd.MultiIndex.from_arrays([users, items]).duplicated()).any():
        raise InputError(
            f"{cells.place(cells.rows[again.argmax()])}: repeats a user and an item. Keep one of the rows."
        )
    if "rating" in cells.columns:
        return Edit(users, items, _ratings_in(cells, feedback.highest))
    for header in (header for header in cells.columns if header not in names):
        if cells.series(header).str.fullmatch(r"[\d.,]+").any():
            raise InputError(
                f"{cells.source}: has no column 'rating', but numbers in {header!r}. Rename that column, or delete it."
            )
    return Edit.alike(users, items, feedback.added)


def _ratings_in(cells: Cells, highest: float) -> np.ndarray:
    given = checked_ratings(cells.numbers(["rating"]), cells, ["rating"])[:, 0]
    if given[place := given.argmax()] > highest:
        raise InputError(
            f"{cells.place(cells.rows[place], 'rating')}: {given[place]:g} is above the highest rating that anyone "
            f"gave, {highest:g}. Correct it."
        )
    return given


def plan_frame(plan: Edit, ratings: Ratings) -> pd.DataFrame:
    return pd.DataFrame({"user": ratings.users[plan.users], "item": ratings.items[plan.items], "rating": plan.ratings})


def check_plan_output(path: Path, inputs: list[StrPath]) -> None:
    """Refuse, before the work is done, a name that `write_plan` would refuse."""
    if path.suffix.lower() != ".csv":
        raise InputError(f"{path}: a plan is written as CSV. End the name in .csv.")
    guard_output(path, _is_plan, inputs)


def write_plan(plan: pd.DataFrame, path: StrPath) -> None:
    check_plan_output(path := Path(path), [])
    text = plan.assign(user=plan["user"].map(inert), item=plan["item"].map(inert))
    with writing_outputs({path: _is_plan}):
        write_bytes(path, text.to_csv(index=False, float_format="%.12g", lineterminator="\n").encode())


def _is_plan(path: Path) -> bool:
    """A file of ratings has the same header, so the header alone is not enough."""
    return was_written(path) and headed(*_COLUMNS)(path)
