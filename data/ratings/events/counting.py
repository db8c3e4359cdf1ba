"""Events (reviews, ratings, plays) counted into a ratings matrix."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from .errors import InputError, listing
from .genres import GENRE_NAMES, GenreFile
from .labels import ITEM_NAMES, USER_NAMES
from .ratings import Ratings
from .results import Progress, Result, no_progress
from .streaming import read_batches, source_name
from .streaming.batches import Wanted
from .streaming.blocks import file_on_disk
from .tables import TableSource
from .tally import Tally


@dataclass(frozen=True, eq=False)
class EventCounts(Result):
    """A matrix of counts, the number of `events` read, and the `columns` that users and items were taken from.

    `without_genre` has the `item` and number of `events` of each item that has no genre, or only dropped ones.
    """

    ratings: Ratings
    events: int
    columns: dict[str, str]
    without_genre: pd.DataFrame


def build_matrix(
    events: TableSource,
    genres: TableSource | None = None,
    drop: Sequence[str] = (),
    *,
    user_column: str | None = None,
    item_column: str | None = None,
    genre_column: str | None = None,
    genre_item_column: str | None = None,
    genre_separator: str | None = None,
    progress: Progress = no_progress,
) -> EventCounts:
    """Count each user's events per genre, or, without `genres`, per item in a sparse matrix.

    Both sources may be JSON lines, CSV, Parquet or xlsx, packed or not, or DataFrames. Columns with usual names
    are found. An event counts once for each genre of its item that is not in `drop`.

    >>> events = pd.DataFrame({"user": ["a", "a", "b"], "book": [1, 2, 2]})
    >>> genres = pd.DataFrame({"book": [1, 2], "genres": ["poetry", "romance|poetry"]})
    >>> build_matrix(events, genres).ratings.to_frame().to_dict()
    {'poetry': {'a': 2.0, 'b': 1.0}, 'romance': {'a': 1.0, 'b': 1.0}}
    """
    drop = [drop] if isinstance(drop, str) else drop
    if genres is None and drop:
        raise InputError(f"cannot drop {listing(drop)} with no genres. Give a genre file with --genres.")
    genre_file = None
    if genres is not None:
        if not isinstance(genres, pd.DataFrame):
            file_on_disk(Path(genres))  # before the events, which may take minutes
        item_names = _given(genre_item_column, [*filter(None, [item_column]), *ITEM_NAMES, "id"])
        genre_file = GenreFile(genres, item_names, _given(genre_column, GENRE_NAMES), genre_separator, drop)
    wanted = {"user": _given(user_column, USER_NAMES), "item": _given(item_column, ITEM_NAMES)}
    return count_events(events, wanted, genre_file, progress)


def _given(name: str | None, usual: Sequence[str]) -> Sequence[str]:
    return [name] if name else usual


def count_events(events: TableSource, wanted: Wanted, genre_file: GenreFile | None, progress: Progress) -> EventCounts:
    """What `build_matrix` does once the names of the columns are settled."""
    header, batches = read_batches(events, wanted, progress)
    tally = Tally(genre_file)
    tally.count((batch.labels("user"), batch.labels("item")) for batch in batches)
    columns, without_genre = header.names, tally.without_genre()
    if genre_file and len(without_genre) == len(tally.items):
        raise InputError(
            f"{source_name(genre_file.source)}: gives no genre for any item in {source_name(events)}, such as "
            f"{listing(without_genre['item'].head(3))}. Check that both use the same ids, and that a genre is left."
        )
    values, users, items = tally.matrix()
    sources = [events, genre_file.source] if genre_file else [events]
    files = dict.fromkeys(file_on_disk(Path(source)) for source in sources if not isinstance(source, pd.DataFrame))
    items = items.rename(None if genre_file else columns["item"])
    ratings = Ratings(values, users.rename(columns["user"]), items, source_name(events), files=tuple(files))
    return EventCounts(ratings, int(tally.item_events.sum()), columns, without_genre)
