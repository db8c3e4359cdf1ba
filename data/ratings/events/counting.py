"""Events (reviews, ratings, plays) counted into a ratings matrix."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from ...errors import InputError, listing
from ...files import file_on_disk
from ...results import Progress, Result, no_progress
from ...tables import TableFile, TableSource, open_table
from ...tables.batches import Wanted, read_batches
from ...tables.opening import source_name
from ..labels import ITEM_NAMES, USER_NAMES, given_or, ids_in
from ..matrix import Ratings
from .genres import GENRE_NAMES, GenreFile
from .tally import EventTally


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
    sheet: str | None = None,
    encoding: str | None = None,
    progress: Progress = no_progress,
) -> EventCounts:
    """Count each user's events, such as reviews or plays, per genre or per item.

    Both tables may be JSON lines, CSV, Parquet or workbooks, packed or not, or DataFrames. `encoding` holds for both,
    and `sheet` for the first that is a workbook.

    Args:
        events: A table with a row for each event.
        genres: A table of each item's genres. An event counts once for each genre of its item. Without it, events are
            counted per item, in a sparse matrix.
        drop: Genres to leave out.
        user_column, item_column: The columns of ids in `events`, if they are not found by their names.
        genre_column, genre_item_column: The columns of genres and of item ids in `genres`, likewise.
        genre_separator: What joins an item's genres, if not `|` or `;`.
        sheet, encoding, progress: See `altruism.data`.

    Returns:
        An `EventCounts`, whose `ratings` are the counts.

    Example:
        >>> events = pd.DataFrame({"user": ["a", "a", "b"], "book": [1, 2, 2]})
        >>> genres = pd.DataFrame({"book": [1, 2], "genres": ["poetry", "romance|poetry"]})
        >>> build_matrix(events, genres).ratings.to_frame().to_dict()
        {'poetry': {'a': 2.0, 'b': 1.0}, 'romance': {'a': 1.0, 'b': 1.0}}
    """
    drop = [drop] if isinstance(drop, str) else drop
    if genres is None and drop:
        raise InputError(f"cannot drop {listing(drop)} with no genres. Give a genre file with --genres.")
    if genres is not None and not isinstance(genres, pd.DataFrame):
        file_on_disk(Path(genres))  # before the events, which may take minutes
    wanted = {"user": given_or(user_column, USER_NAMES), "item": given_or(item_column, ITEM_NAMES)}
    table = open_table(events, sheet=sheet, encoding=encoding, required={names[0]: names for names in wanted.values()})
    genre_file = None
    if genres is not None:
        item_names = given_or(genre_item_column, [*filter(None, [item_column]), *ITEM_NAMES, "id"])
        genre_names, genre_sheet = given_or(genre_column, GENRE_NAMES), None if table.sheet else sheet
        genre_file = GenreFile(genres, item_names, genre_names, genre_separator, drop, (), genre_sheet, encoding)
    counts = count_events(table, wanted, genre_file, progress)
    files = dict.fromkeys(file_on_disk(Path(file)) for file in (events, genres) if isinstance(file, str | os.PathLike))
    return replace(counts, ratings=replace(counts.ratings, files=tuple(files)))


def count_events(events: TableFile, wanted: Wanted, genre_file: GenreFile | None, progress: Progress) -> EventCounts:
    """What `build_matrix` does once the names of the columns are settled."""
    columns, batches = read_batches(events, wanted, progress)
    tally = EventTally(genre_file)
    tally.count((ids_in(batch, "user"), ids_in(batch, "item")) for batch in batches)
    without_genre = tally.without_genre()
    if genre_file and len(without_genre) == len(tally.items):
        raise InputError(
            f"{source_name(genre_file.source)}: gives no genre for any item in {events.source}, such as "
            f"{listing(without_genre['item'].head(3))}. Check that both use the same ids, and that a genre is left."
        )
    values, users, items = tally.matrix()
    items = items.rename(None if genre_file else columns["item"])
    ratings = Ratings(values, users.rename(columns["user"]), items, events.source)
    return EventCounts(ratings, int(tally.item_events.sum()), columns, without_genre)
