"""Word, with native tables, captions and heading styles."""

import io
import zipfile
from collections.abc import Sequence

import docx
from docx.document import Document as WordDocument
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.shared import Emu, Inches, Pt
from docx.text.paragraph import Paragraph as WordParagraph

from ...data.files.workbooks import EPOCH
from ..document import Block, Bullets, Document, Figure, Paragraph, Quote, Section, Span, Table
from .pictures import WIDTH_INCHES, Pictures
from .word_styles import CELL, NOTE, NOTICE, NUMBER_CELL, TABLE, set_up

_TALLEST = Inches(8)
_ROWS_KEPT_TOGETHER = 18


def render_word(document: Document, pictures: Pictures) -> bytes:
    word = docx.Document()
    set_up(word, document.notice or document.title)
    about = word.core_properties
    about.title, about.author, about.comments = document.title[:255], ", ".join(document.authors)[:255], ""
    about.created = about.modified = EPOCH
    word.add_paragraph(document.title, "Title")
    for text, style in ((", ".join(document.authors), "Subtitle"), (document.notice, NOTICE)):
        if text:
            word.add_paragraph(text, style)
    _add_blocks(word, document.body, 1, pictures)
    word.save(content := io.BytesIO())
    return _undated(content)


def _add_blocks(word: WordDocument, blocks: Sequence[Block], level: int, pictures: Pictures) -> None:
    for block in blocks:
        match block:
            case Section():
                word.add_heading(block.title, level)
                _add_blocks(word, block.blocks, level + 1, pictures)
            case Paragraph():
                _fill(word.add_paragraph(), block)
            case Bullets():
                for item in block.items:
                    _fill(word.add_paragraph(style="List Number" if block.ordered else "List Bullet"), item)
            case Quote():
                word.add_paragraph("\n".join(filter(None, [block.text, block.attribution])), "Quote")
            case Table():
                _add_caption(word, block)
                _add_table(word, block)
                _fill(word.add_paragraph(style=NOTE), block.note)
            case Figure():
                _add_picture(word, block, pictures[f"{block.stem}.png"])
                _add_caption(word, block)
                _fill(word.add_paragraph(style=NOTE), block.note)


def _fill(target: WordParagraph, paragraph: Paragraph) -> None:
    for inline in paragraph.inlines:
        run = target.add_run(str(inline))
        if isinstance(inline, Span):
            run.bold, run.italic = inline.bold or None, inline.italic or None
            run.font.name = "Consolas" if inline.code else None
            run.text += f" ({inline.link})" if inline.link not in ("", run.text) else ""


def _add_caption(word: WordDocument, exhibit: Table | Figure) -> None:
    caption = word.add_paragraph(style="Caption")
    caption.add_run(f"{exhibit.label}. ").bold = True
    caption.add_run(exhibit.caption)


def _add_picture(word: WordDocument, figure: Figure, png: bytes) -> None:
    holder = word.add_paragraph()
    holder.alignment, holder.paragraph_format.keep_with_next = WD_ALIGN_PARAGRAPH.CENTER, True
    picture = holder.add_run().add_picture(io.BytesIO(png), width=Inches(WIDTH_INCHES))
    if picture.height > _TALLEST:
        picture.width, picture.height = Emu(picture.width * _TALLEST // picture.height), _TALLEST
    picture._inline.docPr.set("descr", figure.alt)


def _add_table(word: WordDocument, table: Table) -> None:
    grid = word.add_table(0, len(table.columns), TABLE)
    grid.autofit = False
    total = sum(column.width + 2 for column in table.columns)
    for target, column in zip(grid.columns, table.columns, strict=True):
        target.width = Inches(WIDTH_INCHES * (column.width + 2) / total)
    styles = [word.styles[NUMBER_CELL if column.numeric else CELL].style_id for column in table.columns]
    size = Pt(max(5, int(18 * 92 / total) / 2)) if total > 92 else None
    rows = [[column.header for column in table.columns], *table.rows]
    for number, values in enumerate(rows):
        row = grid.add_row()
        row._tr.get_or_add_trPr().extend(
            map(OxmlElement, ["w:cantSplit"] if number else ["w:cantSplit", "w:tblHeader"])
        )
        for cell, value, style in zip(row.cells, values, styles, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = style  # by name, python-docx would search all styles for every cell
            run = paragraph.add_run(str(value))
            if size:
                run.font.size = size
            if len(rows) <= _ROWS_KEPT_TOGETHER or number in (0, len(rows) - 1):
                paragraph.paragraph_format.keep_with_next = True


def _undated(content: io.BytesIO) -> bytes:
    """The same archive without the time of writing on each member."""
    with zipfile.ZipFile(content) as dated, zipfile.ZipFile(result := io.BytesIO(), "w") as undated:
        for name in dated.namelist():
            packing = zipfile.ZIP_STORED if name.endswith(".png") else zipfile.ZIP_DEFLATED
            undated.writestr(zipfile.ZipInfo(name), dated.read(name), packing)
    return result.getvalue()
