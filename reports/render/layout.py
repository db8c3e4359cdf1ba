"""What the formats share in setting a table: even decimals, cells turned into text once, and wide tables in pieces."""

import dataclasses
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...data.document import (
    Block,
    Cell,
    Column,
    Document,
    Figure,
    Format,
    Number,
    Paragraph,
    Range,
    Section,
    Table,
    decimals,
    prose,
)

_GAP = 2
"""Between two columns, in characters."""
_NARROWEST, _SPARE = 20, 0.1
_WIDE_SIGN = 0.6
"""A percent sign takes more room than a digit."""
_MOST_PLACES = 6


@dataclass(frozen=True)
class PrintedColumn(Column):
    """A column whose numbers have become text."""

    was_numeric: bool
    characters: float

    @property
    def numeric(self) -> bool:
        return self.was_numeric

    @property
    def width(self) -> float:
        return self.characters


def printed(document: Document) -> Document:
    """The document for a page, with each cell formatted once for all formats."""
    parts = (dataclasses.replace(part, blocks=list(map(_printed, part.blocks))) for part in document.parts)
    return dataclasses.replace(document, parts=tuple(parts))


def _printed(block: Block) -> Block:
    if isinstance(block, Section):
        return Section(block.title, list(map(_printed, block.blocks)))
    if isinstance(block, Figure) and block.picture_note:
        return dataclasses.replace(block, note=block.note + Paragraph((block.picture_note,)))
    if isinstance(block, Table) and not block.workbook_only:
        return dataclasses.replace(block, columns=tuple(map(_printed_column, evened(block.columns))))
    return block


def _printed_column(column: Column) -> PrintedColumn:
    return PrintedColumn(column.header, column.texts, column.numeric, column.width)


def evened(columns: Iterable[Column]) -> list[Column]:
    """Numbers that choose their own decimals, such as 0.5 and 1.25, get the same number of them down a column."""
    return list(map(_evened, columns))


def _evened(column: Column) -> Column:
    general = [number for number in _numbers(column.cells) if number.format.kind == "general"]
    if not general:
        return column
    places = max(map(places_of, general))
    if places > _MOST_PLACES:
        return column
    return Column(column.header, tuple(_with_format(cell, decimals(places)) for cell in column.cells))


def places_of(number: Number) -> int:
    """The decimals that it shows, or would show without an exponent."""
    digits, _, exponent = str(number).replace("−", "-").partition("e")
    return max(0, len(digits.partition(".")[2]) - int(exponent or 0))


def _numbers(cells: Sequence[Cell]) -> list[Number]:
    ends = [end for cell in cells if isinstance(cell, Range) for end in (cell.low, cell.high)]
    return ends + [cell for cell in cells if isinstance(cell, Number)]


def _with_format(cell: Cell, shown: Format) -> Cell:
    if isinstance(cell, Range):
        return Range(shown(cell.low.value), shown(cell.high.value))
    return shown(cell.value) if isinstance(cell, Number) and cell.format.kind == "general" else cell


def widths_of(columns: Sequence[Column], line: float = math.inf) -> list[float]:
    """In characters. Columns of words are narrowed, and so wrap more, if that lets the table fit the `line`."""
    widths = [column.width + _GAP for column in columns]
    slack = [0 if column.numeric else max(0, width - _NARROWEST) for column, width in zip(columns, widths, strict=True)]
    excess = sum(widths) - line + _SPARE
    if not _SPARE < excess <= sum(slack):
        return widths
    return [width - own * excess / sum(slack) for width, own in zip(widths, slack, strict=True)]


def fits(table: Table, line: float) -> bool:
    return sum(widths_of(table.columns, line)) <= line


def narrowed(table: Table, line: float) -> Table:
    """With its short headers, and a key to them in its note, if it is too wide for the `line` without."""
    short = {c.header: own for c in table.columns if (own := table.short_headers.get(c.header, c.header)) != c.header}
    if not short or fits(table, line):
        return table
    columns = tuple(
        PrintedColumn(short[c.header], c.cells, c.numeric, max(map(len, [short[c.header], *c.texts])) + _WIDE_SIGN)
        if c.header in short
        else c
        for c in table.columns
    )
    key = prose("{key}.", key="; ".join(f"{own} = {header}" for header, own in short.items()))
    return dataclasses.replace(table, columns=columns, note=key + table.note)


def in_pieces(table: Table, line: float) -> list[Table]:
    """The table, or pieces of it that each fit a `line` of so many characters and repeat the labels of its rows."""
    widths = widths_of(table.columns)
    if fits(table, line) or len(widths) < 3:
        return [table]
    two_labels = not table.columns[1].numeric and sum(widths[:2]) < 0.6 * line
    labels = 2 if two_labels else 1
    room, rest = line - sum(widths[:labels]), widths[labels:]
    count = len(_filled(rest, room))
    # The least room that needs no more pieces, so that the last piece is not one column alone.
    rooms = (less for less in range(1, int(room)) if len(_filled(rest, less)) == count)
    pieces = _filled(rest, next(rooms, room))
    return [
        dataclasses.replace(
            table,
            caption=f"{table.caption} (part {number} of {count})" if count > 1 else table.caption,
            columns=(*table.columns[:labels], *(table.columns[labels + place] for place in places)),
            note=table.note if number == count else Paragraph(),
        )
        for number, places in enumerate(pieces, 1)
    ]


def _filled(widths: Sequence[float], room: float) -> list[list[int]]:
    """The places of the columns in each piece, when each takes as many as it has room for."""
    pieces: list[list[int]] = []
    for place, width in enumerate(widths):
        if not pieces or sum(widths[earlier] for earlier in pieces[-1]) + width > room:
            pieces.append([])
        pieces[-1].append(place)
    return pieces
