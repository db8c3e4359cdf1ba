"""What SPSS and Stata files share: strict names, short labels, and the library that writes them."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from ...data.errors import InputError
from ...data.files import replacing


def legal_names(names: Sequence[str], length: int, reserved: Collection[str]) -> list[str]:
    """Names that start with a letter, fit the length, are not reserved, and differ in more than case."""
    taken, legal = set(reserved), []
    for name in names:
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
        stem = re.sub(r"\W+", "_", plain).strip("_")
        stem = (stem if stem[:1].isalpha() else f"v{stem}")[:length].rstrip("_")
        candidate, repeat = stem, 1
        while candidate.lower() in taken:
            repeat += 1
            candidate = f"{stem[: length - 6]}_{repeat}"
        taken.add(candidate.lower())
        legal.append(candidate)
    return legal


def cut(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")


def label_within(text: str, size: int) -> str:
    """A label of at most `size` bytes. A long one loses its middle, as its end tells the rows of a matrix apart."""
    if len(text.encode()) <= size:
        return text
    end = text.encode()[-size // 2 :].decode(errors="ignore")
    return f"{cut(text, size - len(end.encode()) - 3)}...{end}"


def plain_texts(values: pd.Series) -> pd.Series:
    return values.astype("str").fillna("").astype(object)


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """As `replacing`, with pyreadstat's errors in plain words."""
    import pyreadstat

    with replacing(path) as draft:
        try:
            yield draft
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
            raise InputError(f"{path}: could not be written ({error}). Is the disk full?") from None


def undate(file: Path, position: int, fixed_time: bytes) -> None:
    """Overwrite the time of writing, so that the same data gives the same bytes."""
    with file.open("r+b") as written:
        written.seek(position)
        written.write(fixed_time)
