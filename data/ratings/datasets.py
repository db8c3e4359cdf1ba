"""The public data sets that can be named in place of a matrix: where they are, and on what terms."""

import re
from dataclasses import dataclass

from ..errors import find_name


@dataclass(frozen=True)
class PublicDataset:
    """`files` lie under `address`. `non_genres` are labels in its genre file that are left out of the matrix."""

    name: str
    address: str
    files: tuple[str, ...]
    terms: str
    credit: str
    non_genres: tuple[str, ...] = ()

    @property
    def user_column(self) -> str:
        """The header over its user ids, by which a saved matrix is known again wherever it is copied."""
        return f"user_id ({self.name})"


_GOODREADS = PublicDataset(
    name="goodreads",
    address="https://mcauleylab.ucsd.edu/public_datasets/gdrive/goodreads/",
    files=("goodreads_reviews_spoiler.json.gz", "goodreads_book_genres_initial.json.gz"),
    terms="The UCSD Goodreads data is for academic use only and may not be redistributed. "
    "Cite Wan and McAuley (RecSys 2018) and Wan, Misra, Nakashole and McAuley (ACL 2019).",
    credit="UCSD Goodreads data (Wan and McAuley, RecSys 2018; Wan, Misra, Nakashole and McAuley, ACL 2019)",
    non_genres=("fiction",),
)
_GOODBOOKS = PublicDataset(
    name="goodbooks",
    address="https://raw.githubusercontent.com/zygmuntz/goodbooks-10k/6dd165b555a7b47b2dd36743a425776e641ff50c/",
    files=("ratings.csv", "books.csv", "book_tags.csv", "tags.csv"),
    terms="goodbooks-10k is licensed under CC BY-SA 4.0: credit Zygmunt Zając, "
    "and share what you make from it under the same licence.",
    credit="goodbooks-10k (Zygmunt Zając, CC BY-SA 4.0)",
)
_MOVIELENS = PublicDataset(
    name="movielens",
    address="https://files.grouplens.org/datasets/movielens/",
    files=("ml-latest-small.zip",),
    terms="MovieLens is for research. Commercial use needs GroupLens's permission, what you pass on keeps these "
    "terms, and no endorsement may be implied. Cite Harper and Konstan (2015). The full terms are in its README.txt.",
    credit="MovieLens latest-small (GroupLens; Harper and Konstan, 2015)",
    non_genres=("IMAX", "(no genres listed)"),
)

DATASETS = {dataset.name: dataset for dataset in (_GOODREADS, _GOODBOOKS, _MOVIELENS)}


def find_dataset(name: str) -> PublicDataset:
    return DATASETS[find_name("data set", name, DATASETS)]


def is_address(source: object) -> bool:
    return bool(re.match("https?://", str(source), re.IGNORECASE))
