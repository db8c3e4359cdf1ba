"""A ratings matrix with the ids of its users and items."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from ..errors import find_name
from ..results import Result

GENERATED_USER_PREFIX = "generated-"


@dataclass(frozen=True, eq=False)
class Ratings(Result):
    """Finite, non-negative ratings with a row for each of `users` and a column for each of `items`.

    `dataset` names the public data set that they come from, if any, `credit` says whose they are, and `files`
    are the paths that they were read from. `notes` say which rows and columns were passed over, and why.
    `are_counts` says that the file calls its values counts or plays. `times`, if they were read, hold each rating's
    place in the order of time, from 1.
    """

    values: np.ndarray | sparse.csr_array = field(repr=False)
    users: pd.Index
    items: pd.Index
    source: str = "the ratings"
    dataset: str = ""
    credit: str = ""
    files: tuple[Path, ...] = field(default=(), repr=False)
    notes: tuple[str, ...] = ()
    are_counts: bool = field(default=False, repr=False)
    times: sparse.csr_array | None = field(default=None, repr=False)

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
