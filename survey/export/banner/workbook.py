"""A banner book in Excel: contents, tables and notes."""

from collections.abc import Callable, Sequence

from xlsxwriter import Workbook

from ....data.files.workbooks import (
    HEADER,
    LINK,
    WARNING,
    RowSheet,
    add_sheet,
    height_for,
    link_to,
    styles_of,
    tab_name,
)
from ....data.results import SAMPLE_NOTICE
from .contents import BookContents
from .sheet import TableSheet

_CONTENTS_WIDTHS, _NOTES_WIDTHS = (11, 110, 10), (18, 110)
_FONT = {"font_name": "Arial", "font_size": 10}


def write_banner(workbook: Workbook, book: BookContents) -> None:
    workbook.formats[0].set_font_name(_FONT["font_name"])  # column widths are measured in this one
    workbook.formats[0].set_font_size(_FONT["font_size"])
    style = styles_of(workbook, valign="top", **_FONT)
    contents = _text_sheet(workbook, style, book, "Contents", _CONTENTS_WIDTHS)
    sides = {"Table": "left", "Question": "left", "Base": "right"}
    contents.add_row([contents.text(text, style(**HEADER, align=side)) for text, side in sides.items()])
    contents.freeze_panes(contents.next_row, 0)
    contents.repeat_rows(contents.next_row - 1)
    link, wrapped, whole = style(**LINK), style(text_wrap=True), style(num_format="#,##0")
    for name, numbers in _sheets(book):
        tables = TableSheet(add_sheet(workbook, name), style, book)
        for number in numbers:
            table = book.tables[number - 1]
            label, text, base = f"Table {number}", table.stub.variate.text, table.bases[0]
            contents.write_url(contents.next_row, 0, link_to(tables.sheet, tables.add(number)), string=label)
            cells = [contents.text(label, link), contents.text(text, wrapped), contents.number(base, whole)]
            contents.add_row(cells, height_for([text], _CONTENTS_WIDTHS[1:2]))
        tables.set_up_printing()
    notes = _text_sheet(workbook, style, book, "Notes", _NOTES_WIDTHS)
    for topic, text in book.notes.items():
        cells = [notes.text(topic, style(bold=True)), notes.text(text, wrapped)]
        notes.add_row(cells, height_for([topic, text], _NOTES_WIDTHS) + 6)
    contents.write_url(contents.next_row, 0, link_to(notes), string="Notes")
    contents.add_row([contents.text("Notes", link), contents.text("The method, the filter and the weights", wrapped)])


def _sheets(book: BookContents) -> list[tuple[str, Sequence[int]]]:
    """Each sheet's name, with the numbers of its tables."""
    if book.settings.sheets == "one":
        return [("Tables", range(1, len(book.tables) + 1))]
    return [(tab_name(str(n), table.stub.variate.text), [n]) for n, table in enumerate(book.tables, 1)]


def _text_sheet(
    workbook: Workbook, style: Callable[..., int], book: BookContents, name: str, widths: Sequence[float]
) -> RowSheet:
    sheet = add_sheet(workbook, name)
    sheet.set_up(widths)
    sheet.fit_to_pages(1, 0)
    sheet.add_row([sheet.text(f"{book.settings.title}: {name.lower()}", style(bold=True, font_size=14))], 22)
    if book.generated:
        sheet.add_paragraph(SAMPLE_NOTICE, widths, style(**WARNING))
    sheet.add_row(points=6)
    return sheet
