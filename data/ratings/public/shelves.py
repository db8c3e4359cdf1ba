"""Genres for goodbooks-10k, which has only the names of the shelves that readers put books on."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from ...errors import InputError
from ...tables import read_table

LEAST_SHARE = 0.2
"""A book has a genre if that genre's shelves hold this share of its shelvings under any genre."""

_KEYWORDS = {
    "romance": "romance romances romantic",
    "fantasy, paranormal": "fantasy paranormal supernatural",
    "young-adult": "young-adult youngadult ya teen teens",
    "mystery, thriller, crime": "mystery mysteries thriller thrillers crime suspense detective",
    "history, historical fiction, biography": "history historical biography biographies autobiography "
    "autobiographies memoir memoirs",
    "non-fiction": "non-fiction nonfiction",
    "comics, graphic": "comic comics graphic manga",
    "children": "children childrens kid kids picture-book picture-books middle-grade juvenile",
    "poetry": "poetry poem poems",
}


def shelf_genres(books: Path, book_tags: Path, tags: Path) -> pd.DataFrame:
    """A row with `book_id` and `genre` for each genre of each book."""
    shelves = _columns(tags, ["tag_id"], text=["tag_name"])
    shelves["genre"] = shelves["tag_name"].map(_genres_of_shelf)
    shelves = shelves.explode("genre").dropna()
    shelvings = _columns(book_tags, ["goodreads_book_id", "tag_id", "count"])
    # The published file has a few negative counts, and lists some books twice on one shelf.
    shelvings = shelvings[shelvings["count"] > 0].groupby(["goodreads_book_id", "tag_id"], as_index=False).max()
    votes = shelvings.merge(shelves).groupby(["goodreads_book_id", "genre"], as_index=False)[["count"]].sum()
    share = votes["count"] / votes.groupby("goodreads_book_id")["count"].transform("sum")
    genres = votes[share >= LEAST_SHARE].merge(_columns(books, ["book_id", "goodreads_book_id"]))
    if genres.empty:
        raise InputError(f"{book_tags}: puts no book of {books.name} on a genre's shelf. Download the files again.")
    return genres[["book_id", "genre"]]


def _genres_of_shelf(shelf: str) -> list[str]:
    words = f"-{shelf.lower().replace('_', '-')}-"
    return [genre for genre, keywords in _KEYWORDS.items() if any(f"-{key}-" in words for key in keywords.split())]


def _columns(path: Path, numbers: Sequence[str], text: Sequence[str] = ()) -> pd.DataFrame:
    table = read_table(path, dict.fromkeys([*numbers, *text], ()))
    for column in numbers:
        table.require_filled(column)
    return pd.DataFrame(table.numbers(numbers), table.rows, list(numbers)).join(table.frame()[list(text)])
