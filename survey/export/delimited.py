"""A frame as a CSV file for spreadsheets."""

import pandas as pd

from ...data.files.formulas import inert
from ..csv_files import inert_column


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel needs for accents, and no text that it would run as a formula."""
    defused = frame.apply(lambda column: column if pd.api.types.is_numeric_dtype(column) else inert_column(column))
    return defused.to_csv(index=False, header=list(map(inert, frame.columns)), lineterminator="\n").encode("utf-8-sig")
