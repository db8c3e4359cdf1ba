"""A plain table, which says nothing of its columns. Each platform overrides what it does differently."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal, NamedTuple

from ...data.errors import name_key
from ...data.tables import distinct_names
from .columns import ExportColumn, OwnColumn, Use, stem_of

Top = Mapping[str, Sequence[str]]
"""The first cells of each column, under its header."""
ChoicesAs = Literal["codes", "text", "unknown"]
"""What a download has in its cells for the choices that people picked."""


@dataclass(frozen=True)
class FirstRows:
    """A table's row of `names`, and the first rows `below` it, which may be more of the header."""

    names: list[str]
    below: list[list[str]]

    @cached_property
    def keys(self) -> list[str]:
        return list(map(name_key, self.names))

    def has(self, *names: str) -> bool:
        return not set(map(name_key, names)).isdisjoint(self.keys)


class Header(NamedTuple):
    """The columns, how many rows the header has, and the zone of the export's times, if it names one."""

    columns: list[ExportColumn]
    depth: int = 1
    time_zone: str = ""


class Signal(NamedTuple):
    """Which cells of a column `flag` their response. A cell that is not `known` stops the command."""

    flags: Callable[[str], object]
    is_known: Callable[[str], object] = lambda _: True


def by_key(uses: Mapping[str, Use]) -> dict[str, Use]:
    return {name_key(name): use for name, use in uses.items()}


def named_columns(names: Sequence[str]) -> list[ExportColumn]:
    distinct = distinct_names([name or f"column {position}" for position, name in enumerate(names, 1)])
    return [ExportColumn(name, position, stem=stem_of(name)) for position, name in enumerate(distinct)]


class Platform:
    """`own_names` are names that the platform uses and questions do not. `signals` are its reasons to drop a row."""

    name = "a plain table"
    own_names: ClassVar = by_key(
        {
            "StartDate": "start time",
            "Date started": "start time",
            "Timestamp": "start time",
            "EndDate": "end time",
            "Date submitted": "end time",
        }
    )
    signals: ClassVar[Mapping[Use, Signal]] = {}

    def recognises(self, rows: FirstRows) -> bool:
        return True

    def header(self, rows: FirstRows) -> Header:
        return Header(named_columns(rows.names))

    def own_column(self, column: ExportColumn, top: Top) -> OwnColumn | None:
        """What a column of the platform's own is, and None for any other."""
        key = name_key(column.name)
        if key == "ipaddress":
            return OwnColumn("its name", role="identifier")
        return OwnColumn("its name", self.own_names[key]) if key in self.own_names else None

    def joiners(self, column: ExportColumn) -> Collection[str]:
        """What may stand between the ticks in a column's cells."""
        return ",", ";", "|", ", "

    def choices_as(self, top: Top) -> ChoicesAs:
        return "unknown"

    def offers_numbers(self, column: ExportColumn, choices_as: ChoicesAs) -> bool:
        """Whether the numbers in a column are known to be what people picked, and no codes."""
        return False
