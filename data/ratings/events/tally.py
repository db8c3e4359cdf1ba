"""Running counts of events, in memory that grows with the matrix and not with the number of events."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from ... import limits
from ..labels import Labelled, Vocabulary, compact, in_order
from .genres import GenreFile, Genres

GROUP_EVENTS = 1 << 21
_FEW_ITEMS = 200_000
"""Picking out more items than this costs more than reading the whole genre file."""

_Group = list[tuple[pa.Array, pa.Array]]


class EventTally:
    """Counts by user and genre, or by user and item. Events wait in a group, and are counted together."""

    def __init__(self, genre_file: GenreFile | None) -> None:
        self.users, self.items = Vocabulary(), Vocabulary()
        self.item_events = np.zeros(0, int)
        self._genre_file = genre_file
        self._genres: Genres | None = None
        self._item_genres: sparse.csr_array | None = None
        self._counts = sparse.csr_array((0, 0))

    def count(self, events: Iterable[tuple[pa.Array, pa.Array]]) -> None:
        """Take in runs of users and items. One group is counted on a second core while the next is read."""
        group: _Group = []
        waiting, counting = 0, None
        with ThreadPoolExecutor(1) as counter:
            for users, items in events:
                # Counting a group passes over all that is known so far, so groups grow with it and time stays linear.
                if waiting >= max(GROUP_EVENTS, len(self._counts.data) // 2, len(self.items)):
                    if counting:
                        counting.result()
                    counting, group, waiting = counter.submit(self._add, group, last=False), [], 0
                group.append((compact(users), compact(items)))
                waiting += len(users)
        if counting:
            counting.result()
        self._add(group, last=True)

    def _add(self, group: _Group, last: bool) -> None:
        counts = self._by_item(group)
        if self._genre_file:
            # Where one group holds every event, no other item's genres will be needed.
            only = self.items.labels if last and len(self.items) <= _FEW_ITEMS else None
            self._genres = self._genres or self._genre_file.read(only)
            self._item_genres = self._genres.of(self.items.labels)
            counts = counts @ self._item_genres
        self._counts.resize(counts.shape)  # pyright: ignore[reportArgumentType]
        self._counts += counts

    def _by_item(self, group: _Group) -> sparse.csr_array:
        rows = self.users.positions([users for users, _ in group])
        columns = self.items.positions([items for _, items in group])
        group.clear()
        earlier, self.item_events = self.item_events, np.bincount(columns, minlength=len(self.items))
        self.item_events[: len(earlier)] += earlier
        return sparse.csr_array((np.ones(len(rows), np.int32), (rows, columns)), (len(self.users), len(self.items)))

    def matrix(self) -> Labelled:
        """Sparse by item, or dense by those genres that have any events."""
        if self._genres is None:
            return in_order(self._counts, self.users.labels, self.items.labels)
        used = np.flatnonzero(self._counts.sum(axis=0))
        limits.check_limit(len(self.users) * len(used), limits.CELLS, "cells", "the matrix of users and genres")
        names = pa.array(self._genres.names).take(used)
        values, users, genres = in_order(self._counts[:, used], self.users.labels, names)
        return values.toarray(), users, genres

    def without_genre(self) -> pd.DataFrame:
        """Items that have no genre, the one with most events first."""
        lacking = np.flatnonzero([] if self._item_genres is None else self._item_genres.sum(axis=1) == 0)
        frame = pd.DataFrame({"item": self.items.labels.take(lacking).to_pandas(), "events": self.item_events[lacking]})
        return frame.sort_values(["events", "item"], ascending=[False, True], ignore_index=True)
