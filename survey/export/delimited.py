"""A frame as a CSV file for spreadsheets."""

import pandas as pd

from ...data.files.formulas import inert


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel needs for accents, and no text that it would run as a formula."""
    defused = frame.apply(lambda column: column if pd.api.types.is_numeric_dtype(column) else _defused(column))
    return defused.to_csv(index=False, header=list(map(inert, frame.columns)), lineterminator="\n").encode("utf-8-sig")


def _defused(cells: pd.Series) -> pd.Series:
    return cells.astype("str").astype("category").map(inert, na_action="ignore")
