"""What an export's header says of one column."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..question import Kind

PROLIFIC_ID = r"[0-9a-fA-F]{24}"
_IMPORT_ID = re.compile(r"(?:(?P<loop>\w+?)_)?(?P<question>QID\d+)(?:#(?P<side>\d+))?(?P<rest>[-_].*)?")


def one_line(text: str) -> str:
    return " ".join(text.split())


@dataclass(frozen=True)
class Address:
    """Where in a Qualtrics survey a column comes from. `2_QID7_3_TEXT` is the text beside choice 3, in loop 2."""

    question: str
    loop: str = ""
    side: str = ""
    keys: tuple[str, ...] = ()
    suffix: str = ""


@dataclass(frozen=True)
class ExportColumn:
    """`kind` is None where the platform does not say, and `stated_by` names what does say.

    `labels` pairs stored values with choice text, and `missing` are the values that stand for no answer. A tick box
    has its question's name in `part_of` and its own choice in `choice`. The rows of a matrix share `matrix`.
    """

    name: str
    position: int
    text: str = ""
    import_id: str = ""
    choice_id: str = ""
    kind: Kind | None = None
    stated_by: str = ""
    labels: tuple[tuple[str, str], ...] = ()
    missing: frozenset[str] = frozenset()
    part_of: str = ""
    choice: str = ""
    matrix: str = ""

    @cached_property
    def address(self) -> Address | None:
        if not (found := _IMPORT_ID.fullmatch(self.import_id)):
            return None
        parts = re.findall(r"[^-_]+", found["rest"] or "")
        keys = tuple(part for part in parts if re.fullmatch(r"x*\d+", part))
        suffix = "_".join(part for part in parts if part not in keys).upper()
        return Address(found["question"], found["loop"] or "", found["side"] or "", keys, suffix)

    @property
    def is_closed(self) -> bool:
        """Whether its ImportId is that of a Qualtrics question answered by picking from a list."""
        return self.address is not None and not self.address.keys and not self.address.suffix

    @cached_property
    def stem(self) -> str:
        """`Q7` of `Q7_2`, `FL_5_DO` of `FL_5_DO_Block`, and `Films?` of `Films? - Jaws` and `Films? [Jaws]`."""
        found = re.fullmatch(r"(.+_DO)_.+|(.+?)_[_-]?x*\d+|(.+?) - .+|(.+?) ?\[.+\]", self.name)
        return found[found.lastindex or 0] if found else ""


def shared_heading(texts: Sequence[str]) -> str:
    """The question that the headings of its columns all start with."""
    common = os.path.commonprefix(texts)  # noqa: RUF071  (these are no paths)
    # Older exports leave out the spaces around the dash.
    joint = r" - | \[" if " - " in common or " [" in common else r"-(?=[A-Z]|$)"
    ends = [found.start() for found in re.finditer(joint, common)]
    return common[: ends[-1]] if ends else ""
