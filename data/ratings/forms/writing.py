"""Saving a matrix in the format that the file's name asks for: wide if it is dense, and long if it is sparse."""

import csv
import io
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from isal import igzip

from ...errors import InputError, listing
from ...files import StrPath, replacing
from ...study.outputs import first_row, guard_output, writing_outputs
from ...tables import matching_columns, open_tables
from ..datasets import DATASETS
from ..labels import ITEM_NAMES, USER_NAMES, Labelled, inert_labels
from ..reading import RatingsSource, read_ratings
from .long import long_columns, names_long_form
from .npz import read_npz, write_npz


def write_ratings(ratings: RatingsSource, path: StrPath) -> None:
    """Save a ratings matrix. A dense one gets a row for each user, and a sparse one a row for each rating.

    Args:
        ratings: Anything that `read_ratings` takes.
        path: The file to write: .csv, .tsv or .txt (each with or without .gz), .parquet, .xlsx or .npz.

    Example:
        >>> write_ratings(pd.DataFrame({"user": ["a", "b"], "pop": [3, 0], "jazz": [1, 2]}), "ratings.csv")
        >>> read_ratings("ratings.csv").values.tolist()
        [[3.0, 1.0], [0.0, 2.0]]
    """
    write = _writer_for(Path(path))
    ratings = read_ratings(ratings)
    users = ratings.users.rename(DATASETS[ratings.dataset].user_column) if ratings.dataset else ratings.users
    with writing_outputs({Path(path): _is_matrix}, ratings.files), replacing(path) as draft:
        write(draft, (ratings.values, users, ratings.items))


def check_matrix_output(path: Path) -> None:
    """Refuse, before the work is done, a name that `write_ratings` would refuse."""
    _writer_for(path)
    guard_output(path, _is_matrix)


def _is_matrix(path: Path) -> bool:
    """Whether a file has just the columns that `write_ratings` writes, as a list of events does not."""
    if path.suffix.lower() == ".npz":
        return read_npz(path) is not None
    user, *others = header = first_row(path)
    if not matching_columns([user], {USER_NAMES[0]: USER_NAMES}):
        return False
    if matching_columns(others, {ITEM_NAMES[0]: ITEM_NAMES}):
        return len(header) == 3 and header[2] == "rating"
    return all(
        cell.replace(".", "").isdecimal() for row in list(open_tables(path)[0].top.values())[1:2] for cell in row[1:]
    )


def _writer_for(path: Path) -> Callable[[Path, Labelled], None]:
    for suffix, write in _WRITERS.items():
        if path.name.lower().endswith(suffix):
            return write
    raise InputError(f"{path}: cannot tell which format to write. End the name in one of {listing(_WRITERS)}.")


def _table(matrix: Labelled, spell: Callable[[pa.Array], pa.Array] = lambda labels: labels) -> pa.Table:
    values, users, items = matrix
    user_ids, item_ids = (spell(pa.array(labels.astype(str).to_list(), pa.string())) for labels in (users, items))
    header = [_known_name(users, USER_NAMES)]
    if isinstance(values, np.ndarray):
        if names_long_form([*header, *items]):
            raise InputError(
                "With these genres as headings, the matrix would read as a list of ratings. Write it as .npz."
            )
        return pa.table([user_ids, *map(_plain, values.T)], [*header, *item_ids.to_pylist()])
    *ids, ratings = long_columns(values, user_ids, item_ids)
    return pa.table([*ids, _plain(ratings.to_numpy())], [*header, _known_name(items, ITEM_NAMES), "rating"])


def _known_name(labels: pd.Index, usual: Sequence[str]) -> str:
    """The header that the ids came with, if the reader will know it again."""
    return str(labels.name) if matching_columns([str(labels.name)], {usual[0]: usual}) else usual[0]


def _plain(values: np.ndarray) -> np.ndarray:
    """Counts as whole numbers."""
    return values.astype(np.int64) if ((values == values.round()) & (values < 2**53)).all() else values


def _write_delimited(path: Path, matrix: Labelled, separator: str) -> None:
    table, header = _table(matrix, inert_labels), io.StringIO()
    csv.writer(header, delimiter=separator, lineterminator="\n").writerow(table.column_names)
    _, users, items = matrix
    in_cells = users if isinstance(matrix[0], np.ndarray) else users.append(items)
    # Arrow quotes all text or none. Any separator in an id needs quotes, or a reader could take it for the real one.
    quoting = "needed" if in_cells.astype(str).str.contains('[",;|\t\r\n]').any() else "none"
    options = pyarrow.csv.WriteOptions(
        include_header=False, batch_size=1 << 14, delimiter=separator, quoting_style=quoting
    )
    with igzip.IGzipFile(path, "wb", mtime=0) if path.suffix.lower() == ".gz" else path.open("wb") as file:
        file.write(header.getvalue().encode())
        pyarrow.csv.write_csv(table, file, options)


def _write_parquet(path: Path, matrix: Labelled) -> None:
    from pyarrow import parquet

    parquet.write_table(_table(matrix), path, store_schema=False, write_page_checksum=True)


def _write_workbook(path: Path, matrix: Labelled) -> None:
    from ...files.workbooks import new_workbook, write_frame

    with new_workbook(path) as book:
        write_frame(book, "ratings", _table(matrix).to_pandas())


_WRITERS: dict[str, Callable[[Path, Labelled], None]] = {
    **{
        suffix + packed: partial(_write_delimited, separator=separator)
        for suffix, separator in {".csv": ",", ".tsv": "\t", ".txt": "\t"}.items()
        for packed in ("", ".gz")
    },
    ".parquet": _write_parquet,
    ".xlsx": _write_workbook,
    ".npz": write_npz,
}
