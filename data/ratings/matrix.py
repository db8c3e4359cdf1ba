"""A ratings matrix with its labels: names at the edge, positions inside."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from .datasets import DATASETS
from .errors import InputError, find_name
from .labels import Labelled
from .matrix_files.long import names_long_form, read_long
from .matrix_files.npz import read_npz
from .matrix_files.wide import frame_table, read_wide
from .results import Result
from .streaming import is_plain_parquet, is_workbook, source_name
from .streaming.batches import MissingColumnError
from .streaming.blocks import file_on_disk
from .streaming.tabular import parquet_frame
from .tables import TableSource, read_table

GENERATED_USER_PREFIX = "generated-"


@dataclass(frozen=True, eq=False)
class Ratings(Result):
    """Finite, non-negative ratings with a row for each of `users` and a column for each of `items`.

    `dataset` names the public data set that they come from, if any, `credit` says whose they are, and `files`
    are the paths that they were read from.
    """

    values: np.ndarray | sparse.csr_array = field(repr=False)
    users: pd.Index
    items: pd.Index
    source: str = "the ratings"
    dataset: str = ""
    credit: str = ""
    files: tuple[Path, ...] = field(default=(), repr=False)

    @property
    def generated(self) -> bool:
        """Whether this is the sample study's matrix, which its user ids give away wherever it is copied."""
        return bool(self.users.str.startswith(GENERATED_USER_PREFIX).any())

    def item_position(self, name: str) -> int:
        spelt = name if name in self.items else find_name("genre or item", name, self.items, self.source)
        return int(self.items.get_indexer(pd.Index([spelt]))[0])

    def to_frame(self) -> pd.DataFrame:
        """A row for each user, or, if the matrix is sparse, a row for each rating. `read_ratings` takes both."""
        if isinstance(self.values, np.ndarray):
            return pd.DataFrame(self.values, self.users, self.items)
        entries = self.values.tocoo()
        return pd.DataFrame({"user": self.users[entries.row], "item": self.items[entries.col], "rating": entries.data})


RatingsSource = Ratings | TableSource


def read_ratings(source: RatingsSource) -> Ratings:
    """Read a matrix from CSV, xlsx, Parquet or .npz, or take a DataFrame.

    A table with a user, an item and a rating column gives a sparse matrix. Any other has a row for each user: her
    id, then a column for each genre or item. A DataFrame may have the ids in its index.

    >>> read_ratings(pd.DataFrame({"user": ["a", "b"], "item": ["x", "y"], "rating": [5, 3]})).values.toarray()
    array([[5., 0.],
           [0., 3.]])
    """
    if isinstance(source, Ratings):
        return source
    values, users, items = _read(source)
    if len(items) < 2 or users.empty:
        raise InputError(f"{source_name(source)}: needs the ratings of at least one user and two items or genres.")
    files = () if isinstance(source, pd.DataFrame) else (file_on_disk(Path(source)),)
    origin = [(known.name, known.credit) for known in DATASETS.values() if known.user_column == users.name]
    dataset, credit = origin[0] if origin else ("", "")
    return Ratings(values, users, items, source_name(source), dataset, credit, files)


def _read(source: TableSource) -> Labelled:
    if isinstance(source, pd.DataFrame):
        table = frame_table(source, source_name(source))
    elif (path := Path(source)).suffix.lower() == ".npz":
        return read_npz(path)
    elif is_workbook(path):
        table = read_table(path)
    else:
        with suppress(MissingColumnError):
            return read_long(path)  # streamed, as it may be far larger than a table that is read whole
        table = frame_table(parquet_frame(path), str(path)) if is_plain_parquet(path) else read_table(path)
    return read_long(source) if names_long_form(list(table.cells.columns)) else read_wide(table)
