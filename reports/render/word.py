"""Word, with native tables, captions and heading styles."""

import io
import itertools
import re
import zipfile
from collections.abc import Iterator, Sequence

import docx
from docx.document import Document as WordDocument
from docx.shared import Emu, Inches

from ...data.document import Block, Bullets, Document, Figure, Paragraph, Quote, Section, Span, Table
from ...data.files.workbooks import EPOCH
from . import word_xml
from .canvas import PAGE, Pictures
from .layout import fits, in_pieces, narrowed
from .word_styles import NOTE, NOTICE, page_xml, set_up

_TALLEST = Inches(8)
_BESIDE_A_SIGN = re.compile(r" (?=[=<>≥] )|(?<=[=<>≥]) |(?<=\(\d,) |(?<=\(\d\d,) ")
"""No line ends at these spaces, inside a statistic such as F(1, 98) = 5.6."""


def render_word(document: Document, pictures: Pictures) -> bytes:
    word = docx.Document()
    set_up(word, document.notice or document.title)
    about = word.core_properties
    about.title, about.author, about.comments = document.title[:255], ", ".join(document.authors)[:255], ""
    about.created = about.modified = EPOCH
    front = ((document.title, "Title"), (", ".join(document.authors), "Subtitle"), (document.notice, NOTICE))
    opening = "".join(word_xml.paragraph(word_xml.run(text), style) for text, style in front if text)
    body = opening + _WordWriter(word, pictures).body(document.body)
    word.save(content := io.BytesIO())
    return _with_body(content, body)


class _WordWriter:
    def __init__(self, word: WordDocument, pictures: Pictures) -> None:
        self.word, self.pictures = word, pictures
        self.picture_numbers = itertools.count(1)

    def body(self, sections: Sequence[Section]) -> str:
        """Word sets up the pages of a stretch of text at its end, so a stretch closes wherever the page turns."""
        blocks = list(_in_order(sections, 1))
        turned = _turned([block for block, _ in blocks])
        xml, sideways, first = [], False, True
        for (block, level), wanted in zip(blocks, turned, strict=True):
            if wanted != sideways:
                xml.append(f"<w:p><w:pPr>{page_xml(self.word, sideways, first)}</w:pPr></w:p>")
                sideways, first = wanted, False
            xml += self.block(block, level, sideways)
        return "".join(xml) + page_xml(self.word, sideways, first)

    def block(self, block: Block, level: int, sideways: bool) -> Iterator[str]:
        match block:
            case Section():
                yield word_xml.paragraph(word_xml.run(block.title), f"Heading {level}")
            case Paragraph():  # on a sideways page, it introduces the table below
                yield word_xml.paragraph(_runs(block), properties="<w:keepNext/>" if sideways else "")
            case Bullets():
                style = "List Number" if block.ordered else "List Bullet"
                yield from (word_xml.paragraph(_runs(item), style) for item in block.items)
            case Quote():
                lines = "\n".join(filter(None, [block.text, block.attribution]))
                yield word_xml.paragraph(word_xml.run(lines), "Quote")
            case Table():
                for piece in in_pieces(block, word_xml.longest_line(sideways)):
                    yield from (_caption(piece), word_xml.table(piece, sideways), _note(piece))
            case Figure():
                yield from (self.picture(block), _caption(block), _note(block))

    def picture(self, figure: Figure) -> str:
        png = io.BytesIO(self.pictures[f"{figure.stem}.png"])
        _, image = self.word.part.get_or_add_image(png)
        width = Emu(min(Inches(PAGE.inches), _TALLEST * image.px_width // image.px_height))
        inline = self.word.part.new_pic_inline(png, width, None)
        inline.docPr.id = next(self.picture_numbers)
        inline.docPr.set("descr", figure.alt)
        drawing = f"<w:r><w:drawing>{inline.xml}</w:drawing></w:r>"
        return word_xml.paragraph(drawing, properties='<w:keepNext/><w:jc w:val="center"/>')


def _in_order(blocks: Sequence[Block], level: int) -> Iterator[tuple[Block, int]]:
    for block in blocks:
        yield narrowed(block, word_xml.longest_line(False)) if isinstance(block, Table) else block, level
        if isinstance(block, Section):
            yield from _in_order(block.blocks, level + 1)


def _turned(blocks: Sequence[Block]) -> list[bool]:
    """Whether each block is on a sideways page: a table that fits only there, and what introduces it.

    That is the paragraph and the headings right above it, which could otherwise be left alone on an upright page.
    """
    turned = [False] * (len(blocks) + 1)
    for place, (block, below) in reversed(list(enumerate(itertools.zip_longest(blocks, blocks[1:])))):
        if isinstance(block, Table):
            turned[place] = not fits(block, word_xml.longest_line(False)) and fits(block, word_xml.longest_line(True))
        elif isinstance(block, Section) or (isinstance(block, Paragraph) and isinstance(below, Table)):
            turned[place] = turned[place + 1]
    return turned[:-1]


def _runs(paragraph: Paragraph) -> str:
    runs = []
    for is_span, own in itertools.groupby(paragraph.inlines, lambda each: isinstance(each, Span)):
        if is_span:
            runs += (_span(each) for each in own if isinstance(each, Span))
        else:
            runs.append(word_xml.run(_BESIDE_A_SIGN.sub("\xa0", "".join(map(str, own)))))
    return "".join(runs)


def _span(span: Span) -> str:
    address = f" ({span.link})" if span.link not in ("", str(span)) else ""
    looks = {word_xml.CODE: span.code, "<w:b/>": span.bold, "<w:i/>": span.italic}
    return word_xml.run(f"{span}{address}", "".join(look for look, wanted in looks.items() if wanted))


def _caption(exhibit: Table | Figure) -> str:
    return word_xml.paragraph(word_xml.run(f"{exhibit.label}. ", "<w:b/>") + word_xml.run(exhibit.caption), "Caption")


def _note(exhibit: Table | Figure) -> str:
    return word_xml.paragraph(_runs(exhibit.note), NOTE)


def _with_body(content: io.BytesIO, body: str) -> bytes:
    """The same archive with this body, and without the time of writing on each member."""
    with zipfile.ZipFile(content) as empty, zipfile.ZipFile(result := io.BytesIO(), "w") as filled:
        for name in empty.namelist():
            member = empty.read(name)
            if name == "word/document.xml":
                member = member.partition(b"<w:body>")[0] + f"<w:body>{body}</w:body></w:document>".encode()
            packing = zipfile.ZIP_STORED if name.endswith(".png") else zipfile.ZIP_DEFLATED
            filled.writestr(zipfile.ZipInfo(name), member, packing)
    return result.getvalue()
