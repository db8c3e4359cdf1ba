"""The page and the styles of the Word report, which an analyst can change in one place."""

import copy
from typing import cast

from docx.document import Document
from docx.enum.section import WD_ORIENTATION
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.section import Section
from docx.shared import Length, Mm, Pt, RGBColor
from docx.styles.style import ParagraphStyle

NOTE, NOTICE, CELL, NUMBER_CELL, TABLE = "Note", "Notice", "Table Text", "Table Number", "Report Table"

_SHORT_SIDE, _LONG_SIDE, _MARGIN = Mm(210), Mm(297), Mm(25)
_INK, _SOFT, _AMBER = RGBColor(0x1B, 0x1F, 0x24), RGBColor(0x54, 0x5C, 0x66), RGBColor(0x8A, 0x4B, 0x00)
# Size, bold, colour, and space before and after.
_PARAGRAPHS = {
    "Normal": (11, False, _INK, 0, 7),
    "Title": (22, True, _INK, 0, 10),
    "Subtitle": (12, False, _SOFT, 0, 10),
    "Heading 1": (15, True, _INK, 20, 6),
    "Heading 2": (12, True, _INK, 14, 4),
    "Heading 3": (11, True, _INK, 10, 3),
    "Caption": (10, False, _INK, 8, 4),
    "Header": (8.5, False, _SOFT, 0, 0),
    NOTICE: (11, True, _AMBER, 0, 10),
    NOTE: (8.5, False, _SOFT, 4, 12),
    CELL: (9, None, _INK, 2, 2),
    NUMBER_CELL: (9, None, _INK, 2, 2),
}
_TABLE_STYLE = f"""
<w:style {nsdecls("w")} w:type="table" w:customStyle="1" w:styleId="ReportTable">
  <w:name w:val="{TABLE}"/>
  <w:tblPr>
    <w:tblBorders><w:top w:val="single" w:sz="8"/><w:bottom w:val="single" w:sz="8"/></w:tblBorders>
    <w:tblCellMar><w:left w:w="50" w:type="dxa"/><w:right w:w="50" w:type="dxa"/></w:tblCellMar>
  </w:tblPr>
  <w:tblStylePr w:type="firstRow">
    <w:rPr><w:b/></w:rPr>
    <w:tcPr><w:tcBorders><w:bottom w:val="single" w:sz="4"/></w:tcBorders><w:vAlign w:val="bottom"/></w:tcPr>
  </w:tblStylePr>
</w:style>"""


def set_up(word: Document, running_head: str) -> None:
    page = word.sections[0]
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = _MARGIN
    page.header.paragraphs[0].text = running_head
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(parse_xml(f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'))
    word.styles.element.append(parse_xml(_TABLE_STYLE))
    for name, (size, bold, colour, before, after) in _PARAGRAPHS.items():
        style = _style(word, name)
        style.element.get_or_add_rPr().clear()  # the template's theme fonts would win over ours
        style.font.name, style.font.size, style.font.bold, style.font.color.rgb = "Cambria", Pt(size), bold, colour
        style.paragraph_format.space_before, style.paragraph_format.space_after = Pt(before), Pt(after)
        style.paragraph_format.line_spacing = 1.1 if name == "Normal" else 1
    _style(word, "Caption").paragraph_format.keep_with_next = True
    _style(word, NUMBER_CELL).paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    _style(word, "Quote").paragraph_format.left_indent = Mm(10)


def page_xml(word: Document, sideways: bool, first: bool) -> str:
    """The set-up of a stretch of pages. The `first` opens with the title, and has no running head there."""
    page = Section(copy.deepcopy(word.sections[0]._sectPr), word.part)
    page.orientation = WD_ORIENTATION.LANDSCAPE if sideways else WD_ORIENTATION.PORTRAIT
    page.page_width, page.page_height = (_LONG_SIDE, _SHORT_SIDE) if sideways else (_SHORT_SIDE, _LONG_SIDE)
    page.different_first_page_header_footer = first
    return page._sectPr.xml


def text_width(sideways: bool) -> Length:
    return Length((_LONG_SIDE if sideways else _SHORT_SIDE) - 2 * _MARGIN)


def style_id(name: str) -> str:
    return name.replace(" ", "")


def _style(word: Document, name: str) -> ParagraphStyle:
    known = name in word.styles
    return cast(ParagraphStyle, word.styles[name] if known else word.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH))
