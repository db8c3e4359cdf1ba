"""ImportIds, which say where in a survey a column comes from."""

import functools
import re
from dataclasses import replace
from typing import NamedTuple

from ..columns import ExportColumn

_IMPORT_ID = re.compile(r"(?:(?P<loop>\w+?)_)?(?P<question>QID\d+)(?:#(?P<side>\d+))?(?P<rest>[-_].*)?")


class Address(NamedTuple):
    """`2_QID7_3_TEXT` is the text beside choice 3 of question QID7, in loop 2."""

    question: str
    loop: str
    side: str
    keys: tuple[str, ...]
    suffix: str

    @property
    def whole_question(self) -> str:
        return f"{self.loop}_{self.question}#{self.side}"


@functools.lru_cache(1 << 14)
def address_of(import_id: str) -> Address | None:
    """None for a column that answers no question."""
    if not (found := _IMPORT_ID.fullmatch(import_id)):
        return None
    parts = re.findall(r"[^-_]+", found["rest"] or "")
    keys = tuple(part for part in parts if re.fullmatch(r"x*\d+", part))
    suffix = "_".join(part for part in parts if part not in keys).upper()
    return Address(found["question"], found["loop"] or "", found["side"] or "", keys, suffix)


def with_import_id(column: ExportColumn, import_id: str, choice_id: str = "") -> ExportColumn:
    """The column with all that its ImportId says of it."""
    address = address_of(import_id)
    answer = address if address and not address.suffix else None
    return replace(
        column,
        import_id=import_id,
        choice_id=choice_id,
        is_asked=address is not None,
        is_closed=bool(answer and not answer.keys),
        grid=answer.whole_question if answer and answer.keys else "",
        # Only older ImportIds, such as QID7-2, leave open whether a column is a box.
        may_be_box=not import_id or "-" in import_id,
    )
