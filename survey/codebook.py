"""The codebook: what each code means, where it applies, and what it used to be called."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from ..data.errors import InputError, caseless, slug, unknown
from ..data.files import StrPath
from ..data.study import CODEBOOK_FILE, STUDY_FILE, Study, StudySource, open_study
from ..data.study.conflicts import refuse_conflicted_copies
from .csv_files import read_csv, write_csv

CODES_FILE, SUGGESTIONS_FILE = "codes.csv", "suggestions.csv"
JOURNAL_FILE, NOTES_FILE, PROPOSALS_FILE, UNBLINDED_FILE = "codes.jsonl", "notes.csv", "proposals.csv", "unblinded.csv"
CODING_FILES = (CODES_FILE, SUGGESTIONS_FILE, JOURNAL_FILE, NOTES_FILE, PROPOSALS_FILE, UNBLINDED_FILE)
"""What coding keeps in a wave's folder."""

MACHINE_MADE = "machine-made"
"""How the cell under `proposed` begins for a draft."""

_OPTIONAL = {"label": ("theme",), "description": ("definition",), "questions": ("question",), "formerly": ()}
_SELDOM = {"group": (), "merged_into": (), "proposed": ()}
_DELETED = "(deleted)"
"""What a deleted code is `merged_into`. A release that cannot delete codes refuses that, and so does not count it."""
_COLUMNS = ["code", *_OPTIONAL, *_SELDOM]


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
    parts: tuple["Code", ...] = ()
    """The codes that were merged into this one, as they were then."""
    proposed: str = ""
    """For a draft, a note that it is machine-made. Empty once a person has accepted it."""
    group: str = ""
    """The codes of one group are shown together, and have a net."""
    place: float = field(default=math.inf, repr=False, compare=False)
    """Its row in the file. A part keeps its row, so that unmerging gives every code its key back."""

    @property
    def keys(self) -> set[str]:
        return set(map(code_key, (self.name, *self.formerly)))

    @property
    def family(self) -> list["Code"]:
        """Its parts, innermost first, and then itself."""
        return [*(member for part in self.parts for member in part.family), self]

    @property
    def stored_as(self) -> str:
        """Its name in `codes.csv`. A merged code is stored as its parts' names, which later merges cannot change."""
        return "|".join(sorted(member.name for member in self.family if not member.parts))


@dataclass(frozen=True)
class Codebook:
    """Codes in the analyst's order. No two share a name, present or former, however it is cased or spaced.

    The `proposed` themes are drafts. They are not among the codes until a person accepts them. Nor are the
    `deleted` codes, which keep their names so that their marks can be read and restored.
    """

    source: str
    codes: tuple[Code, ...] = ()
    proposed: tuple[Code, ...] = ()
    deleted: tuple[Code, ...] = ()

    def __post_init__(self) -> None:
        for code in (*self, *self.deleted):
            if not code.name.strip() or "|" in code.name:
                raise InputError(f"{self.source}: {code.name!r} cannot name a code. Use some text without '|'.")
            for name in (name for member in code.family for name in (member.name, *member.formerly)):
                if (owner := self._by_key[code_key(name)]) is not code:
                    advice = ", which was deleted. Restore it, or use" if owner in self.deleted else ". Use"
                    raise InputError(f"{self.source}: the name {name!r} is taken by {owner.name!r}{advice} another.")

    def __iter__(self) -> Iterator[Code]:
        return iter(self.codes)

    @cached_property
    def _by_key(self) -> Mapping[str, Code]:
        codes = reversed((*self.deleted, *self.codes))
        return {key: code for code in codes for member in code.family for key in member.keys}

    @property
    def names(self) -> list[str]:
        return [code.name for code in self]

    def nets(self, names: Sequence[str]) -> list[Code]:
        """A net for each group that has several of these codes, which are its `parts`."""
        groups, nets = defaultdict(list), []
        for code in map(self.find, names):
            groups[code_key(code.group)].append(code)
        for first, *others in (codes for key, codes in groups.items() if key and len(codes) > 1):
            name = f"net_{slug(first.group)}"
            while self.get(name) or any(name == net.name for net in nets):
                name += "_net"
            nets.append(Code(name, f"{first.group} (net)", parts=(first, *others)))
        return nets

    def get(self, name: str) -> Code | None:
        """The code that has or had this name, or that took in the one that had."""
        return self._by_key.get(code_key(name))

    def find(self, name: str, place: str = "") -> Code:
        if code := self.get(name):
            return code
        raise unknown("code", name, self.names, place or self.source)

    def replacing(self, old: Sequence[Code], new: Sequence[Code]) -> "Codebook":
        """Without the `old` codes, with the `new` ones at their `place`, and without drafts of their names."""
        codes = [*(other for other in self if other not in old), *new]
        with_new = replace(self, codes=tuple(codes))  # refuses a name that another code has
        drafts = tuple(draft for draft in self.proposed if not with_new.get(draft.name))
        return replace(self, codes=tuple(sorted(codes, key=lambda code: code.place)), proposed=drafts)

    def stored_as(self, name: str, place: str = "") -> str:
        """The present spelling of what a mark names: a code, a part of one, or parts joined by `|`."""
        parts = set()
        for each in split_names(name) or [name]:
            meant = next(member for member in self.find(each, place).family if code_key(each) in member.keys)
            parts.update(split_names(meant.stored_as))
        return "|".join(sorted(parts))

    def tidy(self) -> pd.DataFrame:
        placed = sorted([*_rows(self.codes), *_rows(self.deleted, (_DELETED,))], key=lambda pair: pair[0])
        rows = pd.DataFrame([row for _, row in (*placed, *_rows(self.proposed))], dtype="str")
        rows = rows.reindex(columns=list(dict.fromkeys([*_COLUMNS, *rows]))).fillna("")
        return rows.drop(columns=[name for name in _SELDOM if (rows[name] == "").all()])

    def _repr_html_(self) -> str:
        return self.tidy().to_html(index=False, border=0)


def read_codebook(source: StudySource | pd.DataFrame = None) -> Codebook:
    """Read a codebook.

    Args:
        source: A study, or a table's path or a DataFrame with the columns `code`, `label` and `description`. `None` is
            the generated sample study.

    Returns:
        A `Codebook`, which is empty if the study has none yet.

    Example:
        >>> [code.name for code in read_codebook()]
        ['creators', 'charity', 'politics', 'harm', 'privacy']
    """
    if not isinstance(source, pd.DataFrame) and (source is None or isinstance(source, Study) or names_study(source)):
        source = open_study(source).folder / CODEBOOK_FILE
        refuse_conflicted_copies(source.parent, [CODEBOOK_FILE])
        if not source.exists():
            return Codebook(str(source))
    table = read_csv(source, {"code": ()}, _OPTIONAL | _SELDOM)
    table.require_filled("code")
    rows = table.frame().reindex(columns=list(dict.fromkeys([*_COLUMNS, *table.columns])), fill_value="")
    table.take((rows["merged_into"] == "").to_numpy()).require_unique("code")
    within = defaultdict(list)
    for number, row in rows.to_dict("index").items():
        within[tuple(map(code_key, split_names(row["merged_into"])))].append((number, row))
    codes, deleted = _codes(within, ()), _codes(within, (_DELETED,))
    for (number, row), *_ in within.values():
        raise InputError(
            f"{table.place(number, 'merged_into')}: no code is called {row['merged_into']!r}. Give that code its name "
            "back, or correct this cell. `altruism survey code` renames a merged code or undoes the merge."
        )
    drafts = tuple(code for code in codes if code.proposed.startswith(MACHINE_MADE))
    return Codebook(table.source, tuple(code for code in codes if code not in drafts), drafts, deleted)


def write_codebook(study: Study, codebook: Codebook) -> Codebook:
    """Replace the study's codebook with this one. The caller holds the study's lock."""
    write_csv(study.folder / CODEBOOK_FILE, codebook.tidy())
    return codebook


def _codes(within: dict[tuple[str, ...], list], path: tuple[str, ...]) -> tuple[Code, ...]:
    """Take out the codes that were merged into the one at `path`, with their own parts."""
    return tuple(
        Code(
            name=row["code"],
            label=row["label"] or row["code"],
            description=row["description"],
            questions=split_names(row["questions"]),
            formerly=split_names(row["formerly"]),
            extras=tuple((name, cell) for name, cell in row.items() if name not in _COLUMNS),
            parts=_codes(within, (*path, code_key(row["code"]))),
            proposed=row["proposed"],
            group=row["group"],
            place=number,
        )
        for number, row in within.pop(path, ())
    )


def _rows(codes: Sequence[Code], path: tuple[str, ...] = ()) -> Iterator[tuple[float, dict[str, str]]]:
    for code in codes:
        lists = map("|".join, (code.questions, code.formerly))
        cells = (code.name, code.label, code.description, *lists, code.group, "|".join(path), code.proposed)
        yield code.place, dict(zip(_COLUMNS, cells, strict=True)) | dict(code.extras)
        yield from _rows(code.parts, (*path, code.name))


def code_key(name: str) -> str:
    """A name without its case and word breaks. Other punctuation tells `1.1` from `11`, and `price+` from `price-`."""
    return re.sub(r"[\s_]|(?<=[^\W\d])-(?=[^\W\d])", "", caseless(name))


def split_names(cell: str) -> tuple[str, ...]:
    """The names that a cell joins with `|`."""
    return tuple(filter(None, map(str.strip, cell.split("|"))))


def names_study(path: StrPath) -> bool:
    return Path(path).is_dir() or Path(path).name.lower() == STUDY_FILE
