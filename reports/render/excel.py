"""One workbook: a linked contents sheet, a sheet for each table, and each figure as a chart beside its data."""

import functools
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name

from ...data.document import Cell, Chart, Column, Document, Figure, Number, Range, Table, decimals, texts
from ...data.files.workbooks import (
    HEADER,
    LINK,
    NO_CELL,
    SOFT,
    WARNING,
    RowSheet,
    add_sheet,
    fitted_width,
    height_for,
    link_to,
    styles_of,
    tab_name,
    workbook_in,
)
from .excel_charts import add_chart, columns_of, for_excel
from .excel_numbers import number_pattern, stored_value
from .layout import evened, places_of

_HEADER_ROW = 3
_LEAST_TABLE_WIDTH, _LEAST_WIDTH_BESIDE_A_CHART = 84, 56
"""Room for the title above it."""
_CONTENTS_WIDTHS = (14, 34, 90)


@dataclass(frozen=True)
class _Tab:
    """What a sheet holds."""

    label: str
    caption: str
    columns: Sequence[Column]
    note: str
    chart: Chart | None = None

    @property
    def name(self) -> str:
        number = self.label.replace("Table ", "").replace("Figure", "Fig")
        return tab_name(number, (self.chart and self.chart.title) or self.caption) if number else "Values"


def render_excel(document: Document) -> bytes:
    with workbook_in(content := io.BytesIO()) as book:
        _WorkbookWriter(book, document).write()
    return content.getvalue()


def _tabs(document: Document) -> Iterator[_Tab]:
    """In reading order, and then the tables that only the workbook holds."""
    for exhibit in sorted(document.exhibits, key=lambda exhibit: isinstance(exhibit, Table) and exhibit.workbook_only):
        if isinstance(exhibit, Figure):
            note = f"{exhibit.note} {exhibit.stamp}".strip()
            for place, chart in enumerate(map(for_excel, exhibit.panels)):
                label = exhibit.label + (xl_col_to_name(place).lower() if len(exhibit.panels) > 1 else "")
                caption = ": ".join(filter(None, [exhibit.caption, chart.title]))
                yield _Tab(label, caption, evened(columns_of(chart)), note, chart)
        else:
            yield _Tab(exhibit.label, exhibit.caption, evened(exhibit.columns), str(exhibit.note))
    columns = (texts("Name", document.values), Column("Value", tuple(document.values.values())))
    yield _Tab("", "Every number in the text", columns, "Quote one in your own paragraphs as {name}.")


class _WorkbookWriter:
    def __init__(self, book: Workbook, document: Document) -> None:
        self.book, self.document = book, document
        self.style = styles_of(book, valign="top")
        self.text_styles = [self.style(text_wrap=True, align="left", indent=indent) for indent in (0, 1)]
        self.number_style = functools.cache(lambda shown: self.style(num_format=number_pattern(shown)))

    def write(self) -> None:
        contents = self.sheet("Contents", self.document.title, _CONTENTS_WIDTHS)
        headers = [texts(header, []) for header in ("Number", "Sheet", "What it holds")]
        self.add_header(contents, headers, _CONTENTS_WIDTHS)
        for tab in _tabs(self.document):
            sheet = self.table(tab)
            contents.write_url(contents.next_row, 1, link_to(sheet), string=str(sheet.name))
            link = contents.text(str(sheet.name), self.style(indent=1, **LINK))
            label, caption = map(contents.text, (tab.label, tab.caption), self.text_styles)
            contents.add_row([label, link, caption], height_for([tab.caption], _CONTENTS_WIDTHS[-1:]))

    def sheet(self, name: str, title: str, widths: Sequence[float]) -> RowSheet:
        sheet = add_sheet(self.book, name)
        sheet.set_up(widths)
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(_HEADER_ROW)
        sheet.freeze_panes(_HEADER_ROW + 1, 0)
        sheet.add_paragraph(title, widths, self.style(text_wrap=True, bold=True))
        sheet.add_paragraph(self.document.notice, widths, self.style(text_wrap=True, **WARNING))
        sheet.add_row(points=6)
        return sheet

    def add_header(self, sheet: RowSheet, columns: Sequence[Column], widths: Sequence[float]) -> None:
        cells = []
        for place, column in enumerate(columns):
            side = {"align": "right"} if column.numeric else {"align": "left", "indent": min(place, 1)}
            cells.append(sheet.text(column.header, self.style(**HEADER, **side)))
        sheet.add_row(cells, height_for([column.header for column in columns], [width - 1 for width in widths]))

    def table(self, tab: _Tab) -> RowSheet:
        columns = [piece for column in tab.columns for piece in _split(column)]
        widths = list(map(_width, columns))
        stretch = max(1, (_LEAST_WIDTH_BESIDE_A_CHART if tab.chart else _LEAST_TABLE_WIDTH) / sum(widths))
        widths = [width * stretch for width in widths]
        sheet = self.sheet(tab.name, ". ".join(filter(None, [tab.label, tab.caption])), widths)
        self.add_header(sheet, columns, widths)
        if tab.chart:
            columns += add_chart(self.book, sheet, tab.chart, columns, sheet.next_row)
        cells = [self.cells(sheet, column.cells, place) for place, column in enumerate(columns)]
        for row in zip(*cells, strict=True):
            sheet.add_row(row)
        sheet.add_row()
        sheet.add_paragraph(tab.note, widths, self.style(text_wrap=True, **SOFT))
        return sheet

    def cells(self, sheet: RowSheet, cells: Iterable[Cell], column: int) -> Iterator[str]:
        shown, style = None, 0
        for cell in cells:
            if not isinstance(cell, Number):
                yield sheet.text(str(cell), self.text_styles[column > 0])
                continue
            if cell.format is not shown or cell.format.kind == "general":  # else the last cell's style holds
                shown = cell.format
                style = self.number_style(decimals(places_of(cell)) if shown.kind == "general" else shown)
            yield NO_CELL if cell.value is None else sheet.number(stored_value(cell.value, cell.format), style)


def _width(column: Column) -> float:
    """Of the numbers, only the least and the greatest can be the longest."""
    numbers = [cell for cell in column.cells if isinstance(cell, Number) and cell.value is not None]
    ends = [end(numbers, key=attrgetter("value")) for end in (min, max) if numbers]
    return fitted_width(column.header, [*map(str, ends), *(cell for cell in column.cells if isinstance(cell, str))])


def _split(column: Column) -> list[Column]:
    """A column of intervals as two columns of numbers."""
    if Range not in map(type, column.cells):
        return [column]
    lows = tuple(cell.low if isinstance(cell, Range) else cell for cell in column.cells)
    highs = tuple(cell.high if isinstance(cell, Range) else "" for cell in column.cells)
    return [Column(f"{column.header}: low", lows), Column(f"{column.header}: high", highs)]
