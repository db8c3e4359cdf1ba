"""The analyst's Markdown as blocks, with the values that it quotes filled in."""

import dataclasses
import re
from collections.abc import Iterator, Mapping, Sequence

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from ...data.document import Block, Bullets, Number, Paragraph, Quote, Reference, Section, Span
from ...data.document.prose import Inline
from ...data.errors import find_name

Quotable = Mapping[str, Number | Reference]


def own_blocks(markdown: str, quotable: Quotable, place: str) -> list[Block]:
    """Paragraphs, headings, lists and quotations, with emphasis, code and links. HTML stays text."""
    tree = SyntaxTreeNode(MarkdownIt("commonmark", {"html": False}).disable("image").parse(markdown))

    def paragraph(node: SyntaxTreeNode) -> Paragraph:
        return Paragraph(tuple(_inlines(node.children, Span(""), quotable, place)))

    blocks: list[Block] = []
    current = blocks
    for node in tree.children:
        match node.type:
            case "heading":
                blocks.append(Section(str(paragraph(node)), current := []))
            case "bullet_list" | "ordered_list":
                current.append(Bullets(tuple(map(paragraph, node.children)), node.type == "ordered_list"))
            case "blockquote":
                current.append(Quote(str(paragraph(node))))
            case "fence" | "code_block":
                current.append(Paragraph((Span(node.content.strip(), code=True),)))
            case "paragraph":
                current.append(paragraph(node))
    return blocks


def _inlines(nodes: Sequence[SyntaxTreeNode], style: Span, quotable: Quotable, place: str) -> Iterator[Inline]:
    for node in nodes:
        match node.type:
            case "text":
                for position, piece in enumerate(re.split(r"\{(\w+\.[\w-]+)\}", node.content)):
                    content = quotable[find_name("value", piece, quotable, place)] if position % 2 else piece
                    plain = isinstance(content, Reference) or style == Span("")
                    yield from [content if plain else dataclasses.replace(style, content=content)] if piece else []
            case "code_inline":
                yield dataclasses.replace(style, content=node.content, code=True)
            case "softbreak" | "hardbreak":
                yield " "
            case _:
                yield from [" "] if node.block and node.previous_sibling else []
                yield from _inlines(node.children, _styled(style, node), quotable, place)


def _styled(style: Span, node: SyntaxTreeNode) -> Span:
    address = str(node.attrs.get("href", "")) if node.type == "link" else ""
    return dataclasses.replace(
        style,
        bold=style.bold or node.type == "strong",
        italic=style.italic or node.type == "em",
        link=address if re.match(r"https?://|mailto:", address) else style.link,
    )
