"""Reading coders' marks from a table or a DataFrame, outside any study."""

from collections.abc import Sequence

import pandas as pd

from ....data.errors import InputError, find_name, listing, name_key
from ....data.tables import Cells, TableSource, read_table
from ...codebook import code_key
from ...questionnaire.spelling import fold
from ..store.marks import ADJUDICATED, AIDED, mark_values, one_spelling

_KEY = ["response", "question", "code"]
_LONG_FORM = {
    "response": ["respondent", "id", "item", "answer", "unit"],
    "coder": ["rater", "annotator"],
    "value": ["mark", "label", "rating", "category"],
    "question": [],
    "code": ["theme"],
    "picked": [],
}
_MOST_CATEGORIES = 200


def read_mark_table(
    source: TableSource, coders: Sequence[str] = (), *, sheet: str | None = None, encoding: str | None = None
) -> pd.DataFrame:
    """A column for each coder, and a row for each `response, question, code`. A blank is no mark."""
    table = read_table(source, optional=None if coders else _LONG_FORM, sheet=sheet, encoding=encoding)
    marks = _from_long(table) if not coders and "coder" in table.columns else _from_wide(table, coders)
    marks = marks.apply(lambda column: column.map(fold, "ignore")).replace("", None)
    given = pd.Series(marks.to_numpy().ravel()).dropna().drop_duplicates()
    if given.empty:
        raise InputError(f"{table.source}: holds no marks.")
    if len(given) > _MOST_CATEGORIES:
        raise InputError(
            f"{table.source}: its marks take {len(given):,} values, so they are no codes. Name the coders' columns."
        )
    # One coder's "yes" is another's 1.
    ticks = mark_values(given)
    return marks.replace(dict(zip(given, ticks.map("{:.0f}".format), strict=True))) if ticks.notna().all() else marks


def _from_wide(table: Cells, coders: Sequence[str]) -> pd.DataFrame:
    """Unless the coders are named, all the columns are theirs, and each must share some mark with another."""
    cells = table.frame()
    names = list(
        dict.fromkeys(find_name("column", name, cells.columns, table.source) for name in coders or cells.columns)
    )
    marks = {name: set(map(fold, cells[name].unique())) - {""} for name in names}
    strangers = [n for n in names if all(marks[n].isdisjoint(marks[other]) for other in names if other != n)]
    is_doubtful = (
        strangers or not {"response", "question", "code"}.isdisjoint(names) or any(cells[n].is_unique for n in names)
    )
    if len(names) < 2 or (is_doubtful and not coders):
        raise InputError(
            f"{table.source}: name the columns of two coders or more, with --coder or `coders`. "
            f"It has {listing(cells.columns)}."
        )
    keys = pd.MultiIndex.from_product([cells.index, [""], [", ".join(names)]], names=_KEY)
    return cells[names].set_axis(keys)


def _from_long(table: Cells) -> pd.DataFrame:
    """Without a column `value`, each row's `code` is the one category that its coder gave."""
    cells = table.frame()
    cells = cells if "value" in cells else cells.rename(columns={"code": "value"})
    if lacking := [name for name in ("response", "value") if name not in cells]:
        raise InputError(f"{table.source}: has a column of coders, and so needs one named {lacking[0]!r} too.")
    cells = cells.reindex(columns=list(_LONG_FORM), fill_value="").replace({"code": {"": "all"}})
    cells = cells.assign(
        question=one_spelling(cells["question"], name_key),
        coder=one_spelling(cells["coder"], name_key, ADJUDICATED),
        code=one_spelling(cells["code"], code_key),
    )
    cells = cells[(cells["coder"] != ADJUDICATED) & ~cells["picked"].isin(AIDED)].drop_duplicates(
        [*_KEY, "coder", "value"]
    )
    if (twice := cells.duplicated([*_KEY, "coder"])).any():
        raise InputError(
            f"{table.place(cells.index[twice][0])}: this coder has another mark for the same response. Give each "
            "code a row of its own, with 1 or 0 under `value`."
        )
    return cells.pivot(index=_KEY, columns="coder", values="value").reindex(
        pd.MultiIndex.from_frame(cells[_KEY]).unique()
    )
