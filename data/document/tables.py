"""Tables as columns of typed cells."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from .numbers import Format, Number, Range
from .prose import Paragraph

Cell = str | Number | Range


@dataclass(frozen=True)
class Column:
    header: str
    cells: tuple[Cell, ...]

    @cached_property
    def texts(self) -> tuple[str, ...]:
        """The cells as a page shows them."""
        return tuple(map(str, self.cells))

    @property
    def width(self) -> float:
        longest = max(map(len, self.texts), default=0)
        words = [self.header] if self.numeric else [self.header, *self.texts]
        longest_word = min(20, max((len(word) for text in words for word in text.split()), default=0))
        return max(
            3,
            1.15 * longest_word,
            longest_word + 1.2,  # a short word in bold has no narrow letters to make up for its wide ones
            len(self.header) / 3,
            longest if self.numeric else min(longest, 12 + longest / 2.5, 45),
        )

    @property
    def numeric(self) -> bool:
        return any(not isinstance(cell, str) for cell in self.cells)


def texts(header: str, values: Iterable[object]) -> Column:
    return Column(header, tuple(map(str, values)))


def numbers(header: str, values: Iterable[float | None], shown: Format) -> Column:
    return Column(header, tuple(map(shown, values)))


def ranges(header: str, lows: Iterable[float | None], highs: Iterable[float | None], shown: Format) -> Column:
    return Column(header, tuple(Range(shown(low), shown(high)) for low, high in zip(lows, highs, strict=True)))


@dataclass(frozen=True)
class Table:
    """`note` stands under the table and gives its base. `key` is unique in the document.

    A table that answers one of the paper's has the paper's `number`; the rest are numbered within their part.
    `short_headers` stand in for the headers of some columns where a page is too narrow for those.
    """

    key: str
    caption: str
    columns: tuple[Column, ...]
    note: Paragraph = field(default_factory=Paragraph)
    number: str = ""
    workbook_only: bool = False
    short_headers: Mapping[str, str] = field(default_factory=dict, hash=False)

    @property
    def label(self) -> str:
        return f"Table {self.number}"

    @property
    def rows(self) -> list[tuple[Cell, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))
