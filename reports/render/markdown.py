"""Markdown with pipe tables, which links to the PNG files in `figures/`."""

import re
from collections.abc import Iterator, Sequence

from ...data.document import Block, Bullets, Document, Figure, Paragraph, Quote, Section, Span, Table
from ...data.document.prose import Inline

_SPACES = re.compile(r"\s+")
_ESCAPES = str.maketrans({mark: f"\\{mark}" for mark in "\\`*_[]|#$~"} | {"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def render_markdown(document: Document) -> bytes:
    front = [f"# {_text(document.title)}", _text(", ".join(document.authors))]
    notice = [f"> **{_text(document.notice)}**"] if document.notice else []
    body = _blocks(document.body, 2)
    return ("\n\n".join(filter(None, [*front, *notice, *body])) + "\n").encode()


def _blocks(blocks: Sequence[Block], level: int) -> Iterator[str]:
    for block in blocks:
        match block:
            case Section():
                yield f"{'#' * level} {_text(block.title)}"
                yield from _blocks(block.blocks, level + 1)
            case Paragraph():
                yield _paragraph(block)
            case Bullets():
                yield "\n".join(f"{'1.' if block.ordered else '-'} {_paragraph(item)}" for item in block.items)
            case Quote():
                yield "\n>\n".join(f"> {_opening(_text(line))}" for line in (block.text, block.attribution) if line)
            case Table():
                yield from (_caption(block), _table(block), _paragraph(block.note))
            case Figure():
                yield from (f"![{_text(block.alt)}]({block.stem}.png)", _caption(block), _paragraph(block.note))


def _caption(exhibit: Table | Figure) -> str:
    return f"**{_text(exhibit.label)}.** {_text(exhibit.caption)}"


def _table(table: Table) -> str:
    header = [_text(column.header) for column in table.columns]
    rule = ["---:" if column.numeric else ":---" for column in table.columns]
    rows = ([_text(str(cell)) for cell in row] for row in table.rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def _paragraph(paragraph: Paragraph) -> str:
    return _opening("".join(map(_inline, paragraph.inlines)))


def _inline(inline: Inline) -> str:
    if not isinstance(inline, Span):
        return _text(str(inline))
    # Tags, because asterisks lose their meaning beside punctuation and spaces.
    text = _text(str(inline))
    for tag, wanted in (("code", inline.code), ("em", inline.italic), ("strong", inline.bold)):
        text = f"<{tag}>{text}</{tag}>" if wanted else text
    return f"[{text}](<{inline.link}>)" if inline.link else text


def _text(text: str) -> str:
    return _SPACES.sub(" ", text).translate(_ESCAPES)


def _opening(line: str) -> str:
    """A line that would start a list or underline a heading stays a line of text."""
    return re.sub(r"^(\d+(?=[.)]( |$))|(?=[-+=]))", r"\1\\", line.lstrip())
