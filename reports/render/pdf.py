"""PDF through typst. All text goes in as string literals, where no character is markup."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ...data.document import Block, Bullets, Column, Document, Figure, Paragraph, Quote, Section, Span, Table, walk
from ...data.document.prose import Inline
from .canvas import Pictures
from .layout import in_pieces, narrowed, widths_of
from .typesetting import typeset

_LONGEST_LINE = 124
"""The characters across a table in 8-point type."""
_LINE_EMS = 46
_MANY_CELLS = 10_000
_ROWS_KEPT_TOGETHER = 18


def render_pdf(document: Document, pictures: Pictures) -> bytes:
    style = (Path(__file__).with_name("templates") / "report.typ").read_text(encoding="utf-8")
    authors = "".join(f"{_string(author)}," for author in document.authors)
    opening = f"#show: report.with({_string(document.title)}, ({authors}), {_string(document.notice)})"
    tables = [block for block in walk(document.body) if isinstance(block, Table)]
    is_long = sum(len(column.cells) for table in tables for column in table.columns) > _MANY_CELLS
    body = _blocks(document.body, 1, is_long)
    source = "\n\n".join([style, opening, *body])
    drawings = {name: svg for name, svg in pictures.items() if name.endswith(".svg")}
    # Tags would have a screen reader go through a long report's tables column by column.
    return typeset(source, drawings, tagged=not is_long)


def _blocks(blocks: Sequence[Block], level: int, is_long: bool) -> Iterator[str]:
    for block in blocks:
        match block:
            case Section():
                yield f"#heading(level: {level}, {_string(block.title)})"
                yield from _blocks(block.blocks, level + 1, is_long)
            case Paragraph():
                yield f"#par({_content(block)})"
            case Bullets():
                yield f"#{'enum' if block.ordered else 'list'}({', '.join(map(_content, block.items))})"
            case Quote():
                yield f"#quotation({_string(block.text)}, {_string(block.attribution)})"
            case Table():
                yield from (
                    _table(piece, is_long) for piece in in_pieces(narrowed(block, _LONGEST_LINE), _LONGEST_LINE)
                )
            case Figure():
                yield f"#picture({_titles(block)}, {_string(f'{block.stem}.svg')}, {_string(block.alt)})"


def _titles(exhibit: Table | Figure) -> str:
    return f"{_string(exhibit.label)}, {_string(exhibit.caption)}, {_content(exhibit.note)}"


def _table(table: Table, is_long: bool) -> str:
    """Typst's time grows with the cells, so a long report sets a column that needs no wrapping as one cell."""
    sides = "".join("right," if column.numeric else "left," for column in table.columns)
    headers = _array(column.header for column in table.columns)
    breakable = str(len(table.rows) > _ROWS_KEPT_TOGETHER).lower()
    if is_long and sum(map(_most_ems, table.columns)) < _LINE_EMS:
        columns = _array("\n".join(str(cell) or "\xa0" for cell in column.cells) for column in table.columns)
        return f"#listing({_titles(table)}, {breakable}, ({sides}), {headers}, {columns})"
    widths = "".join(f"{width:.1f}," for width in widths_of(table.columns, _LONGEST_LINE))
    cells = _array(str(cell) for row in table.rows for cell in row)
    return f"#tabulation({_titles(table)}, {breakable}, ({widths}), ({sides}), {headers}, {cells})"


def _most_ems(column: Column) -> float:
    """A bound on the width of a column whose cells are each one line, with its margins."""
    texts = [column.header, *map(str, column.cells)]
    joined = "".join(texts)
    if "\n" in joined:
        return math.inf
    is_ordinary = joined.isascii() and 4 * sum(map(str.isupper, joined)) < len(joined)  # capitals are wider
    character = 0.55 if column.numeric or is_ordinary else 1
    return character * max(map(len, texts)) + 0.7


def _array(texts: Iterable[str]) -> str:
    return "(" + "".join(f"{_string(text)}," for text in texts) + ")"


def _content(paragraph: Paragraph) -> str:
    pieces = []
    for is_span, group in itertools.groupby(paragraph.inlines, lambda inline: isinstance(inline, Span)):
        inlines = list(group)
        pieces += map(_inline, inlines) if is_span else [_string("".join(map(str, inlines)))]
    return "[" + "".join(f"#{piece};" for piece in pieces) + "]"


def _inline(inline: Inline) -> str:
    text = _string(str(inline))
    if isinstance(inline, Span):
        for function, wanted in (("raw", inline.code), ("emph", inline.italic), ("strong", inline.bold)):
            text = f"{function}({text})" if wanted else text
        text = f"link({_string(inline.link)}, {text})" if inline.link else text
    return text


def _string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("\t", " ") + '"'
