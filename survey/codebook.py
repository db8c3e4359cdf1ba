"""The codebook: what each code means, where it applies, and what it used to be called."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import pandas as pd

from ..data.errors import InputError, unknown
from ..data.files import StrPath
from ..data.study import STUDY_FILE, Study, StudySource, open_study
from ..data.tables import read_table

CODEBOOK_FILE, CODES_FILE, SUGGESTIONS_FILE = "codebook.csv", "codes.csv", "suggestions.csv"

_OPTIONAL = {"label": ("theme",), "description": ("definition",), "questions": ("question",), "formerly": ()}
_COLUMNS = ["code", *_OPTIONAL]


@dataclass(frozen=True)
class Code:
    """A theme. With no `questions`, it applies to every question that is being coded."""

    name: str
    label: str
    description: str = ""
    questions: tuple[str, ...] = ()
    formerly: tuple[str, ...] = ()
    extras: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """The analyst's own columns, which a rewritten codebook keeps."""


@dataclass(frozen=True)
class Codebook:
    """Codes in the analyst's order. No two share a name, present or former, however it is cased or spaced."""

    source: str
    codes: tuple[Code, ...] = ()

    def __post_init__(self) -> None:
        for code in self:
            if not code.name.strip() or "|" in code.name:
                raise InputError(f"{self.source}: {code.name!r} cannot name a code. Use some text without '|'.")
            for name in (code.name, *code.formerly):
                if (owner := self._by_key[code_key(name)]) is not code:
                    raise InputError(f"{self.source}: the name {name!r} is taken by {owner.name!r}. Use another.")

    def __iter__(self) -> Iterator[Code]:
        return iter(self.codes)

    @cached_property
    def _by_key(self) -> Mapping[str, Code]:
        return {code_key(name): code for code in reversed(self.codes) for name in (code.name, *code.formerly)}

    @property
    def names(self) -> list[str]:
        return [code.name for code in self]

    def get(self, name: str) -> Code | None:
        """The code that has or had this name."""
        return self._by_key.get(code_key(name))

    def find(self, name: str, place: str = "") -> Code:
        if code := self.get(name):
            return code
        raise unknown("code", name, self.names, place or self.source)

    def tidy(self) -> pd.DataFrame:
        rows = [(c.name, c.label, c.description, "|".join(c.questions), "|".join(c.formerly)) for c in self]
        extras = pd.DataFrame([dict(code.extras) for code in self], dtype="str").fillna("")
        return pd.DataFrame(rows, columns=_COLUMNS, dtype="str").join(extras)

    def _repr_html_(self) -> str:
        return self.tidy().to_html(index=False, border=0)


def read_codebook(source: StudySource | pd.DataFrame = None) -> Codebook:
    """Read a study's codebook, which is empty until it has one, or any table of `code, label, description`."""
    if not isinstance(source, pd.DataFrame) and (source is None or isinstance(source, Study) or names_study(source)):
        source = open_study(source).folder / CODEBOOK_FILE
        if not source.exists():
            return Codebook(str(source))
    table = read_table(source, {"code": ()}, _OPTIONAL)
    table.require_filled("code")
    table.require_unique("code")
    extras = [name for name in table.columns if name not in _COLUMNS]
    rows = table.frame().reindex(columns=_COLUMNS + extras, fill_value="").to_numpy()
    codes = (
        Code(
            name, label or name, meaning, split_names(asked), split_names(former), tuple(zip(extras, rest, strict=True))
        )
        for name, label, meaning, asked, former, *rest in rows
    )
    return Codebook(table.source, tuple(codes))


def code_key(name: str) -> str:
    """A name without its case and word breaks. Other punctuation tells `1.1` from `11`, and `price+` from `price-`."""
    return re.sub(r"[\s_]|(?<=[^\W\d])-(?=[^\W\d])", "", unicodedata.normalize("NFKC", name).casefold())


def split_names(cell: str) -> tuple[str, ...]:
    """The names that a cell joins with `|`."""
    return tuple(filter(None, map(str.strip, cell.split("|"))))


def names_study(path: StrPath) -> bool:
    return Path(path).is_dir() or Path(path).name.lower() == STUDY_FILE
