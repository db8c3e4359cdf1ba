"""A public data set, from its address or from disk, as a matrix of users and genres."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from ...errors import InputError
from ...files import StrPath, sha256
from ...results import Progress, no_progress
from ...tables import open_table
from ..datasets import PublicDataset, find_dataset, is_address
from ..events.counting import EventCounts, count_events
from ..events.genres import GenreFile
from ..labels import ITEM_NAMES, USER_NAMES
from .downloads import cache_folder, cached_download, distrust
from .shelves import shelf_genres

_MOVIELENS_FILES = ("ratings.csv", "movies.csv")


@dataclass(frozen=True, eq=False)
class FetchedCounts(EventCounts):
    """The counts of a data set, its `terms` of use, and the `file` and `sha256` of all that they were made from."""

    terms: str
    hashes: pd.DataFrame


def fetch_ratings(dataset: str, source: StrPath | None = None, progress: Progress = no_progress) -> FetchedCounts:
    """Download a public data set, and count each user's ratings per genre.

    The files are downloaded once, into the user's cache folder or the one that `ALTRUISM_CACHE` names.

    Args:
        dataset: "goodreads", "goodbooks" or "movielens".
        source: Another address for the files, or a folder that already has them.
        progress: See `altruism.data`.

    Returns:
        A `FetchedCounts`, with the `ratings` and the data set's `terms` of use.

    Example:
        >>> write_ratings(fetch_ratings("movielens").ratings, "movielens.csv")  # doctest: +SKIP
    """
    known = find_dataset(dataset)
    source = source or known.address
    if downloaded := is_address(source):
        hashes = _downloaded(known, str(source), progress)
    else:
        hashes = {path: sha256(path) for path in _on_disk(known, Path(source).expanduser())}
    try:
        counts = _counted(known, list(hashes), progress)
    except InputError as error:
        if not downloaded:
            raise
        for path in hashes:
            distrust(path)
        raise InputError(f"{error} The next run will download the data set afresh.") from None
    users = counts.ratings.users.rename(known.user_column)
    ratings = replace(counts.ratings, users=users, dataset=known.name, credit=known.credit, files=tuple(hashes))
    table = pd.DataFrame({"file": map(str, hashes), "sha256": list(hashes.values())})
    return FetchedCounts(ratings, counts.events, counts.columns, counts.without_genre, known.terms, table)


def _downloaded(dataset: PublicDataset, address: str, progress: Progress) -> dict[Path, str]:
    above, _, last = address.rpartition("/")
    address = above if last in ("", *dataset.files) else address
    folder = cache_folder(dataset.name, address)
    return {folder / name: cached_download(f"{address}/{name}", folder / name, progress) for name in dataset.files}


def _on_disk(dataset: PublicDataset, source: Path) -> list[Path]:
    """The files in a folder, or beside a file, also where they have since been packed or unpacked."""
    if not source.exists():
        raise InputError(f"{source}: no such folder. Give a folder, or an address that starts with https://.")
    folder = source if source.is_dir() else source.parent
    if dataset.name != "movielens":
        return [_file(folder, name) for name in dataset.files]
    archive = source if source.suffix.lower() == ".zip" else folder / dataset.files[0]
    return [archive] if archive.is_file() else [_file(folder, name) for name in _MOVIELENS_FILES]


def _file(folder: Path, name: str) -> Path:
    for spelling in (name, name.removesuffix(".gz"), f"{name}.gz", f"{name}.zip"):
        if (folder / spelling).is_file():
            return folder / spelling
    raise InputError(f"{folder}: has no {name}. Put the data set's files there under their own names.")


def _counted(dataset: PublicDataset, files: list[Path], progress: Progress) -> EventCounts:
    if len(files) == 1:
        files = [files[0] / member for member in _MOVIELENS_FILES]
    events, *rest = files
    genres = shelf_genres(*rest) if dataset.name == "goodbooks" else rest[0]
    genre_file = GenreFile(genres, ITEM_NAMES, separator="|", non_genres=dataset.non_genres)
    return count_events(open_table(events), {"user": USER_NAMES, "item": ITEM_NAMES}, genre_file, progress)
