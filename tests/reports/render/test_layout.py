import io
import re
import zipfile

import docx
import openpyxl
import pypdf
import pytest
from docx.enum.section import WD_ORIENTATION
from openpyxl.utils import range_boundaries

from altruism.data.document import (
    COUNT,
    GENERAL,
    P_VALUE,
    PERCENT,
    Curve,
    Curves,
    Document,
    Figure,
    Heatmap,
    Marker,
    Part,
    Table,
    numbers,
    prose,
    texts,
)
from altruism.data.document.resolving import with_labels
from altruism.reports.render import pdf
from altruism.reports.rendering import render


def rendered(name, *blocks):
    return io.BytesIO(render(Document("T", (), with_labels([Part("p", "P", blocks)])), [name])[f"report.{name}"])


def table_of(width, rows=("one", "two")):
    columns = (numbers(f"c{place}", [1000 + place] * len(rows), COUNT) for place in range(width))
    return Table(f"t{width}", "Counts", (texts("Row", rows), *columns), prose("A note."))


def pdf_text(content):
    return " ".join(page.extract_text(extraction_mode="layout") for page in pypdf.PdfReader(content).pages)


def test_word_turns_the_page_for_a_wide_table_and_back():
    word = docx.Document(rendered("docx", prose("Before."), table_of(16), table_of(17), table_of(2)))
    upright, sideways = WD_ORIENTATION.PORTRAIT, WD_ORIENTATION.LANDSCAPE
    assert [section.orientation for section in word.sections] == [upright, sideways, upright]
    assert word.sections[1].page_width > word.sections[1].page_height
    assert [len(table.columns) for table in word.tables] == [17, 18, 3]


def test_a_sentence_between_wide_tables_gets_no_upright_page_of_its_own():
    word = docx.Document(rendered("docx", table_of(16), prose("Next."), table_of(17)))
    assert [section.orientation for section in word.sections] == [WD_ORIENTATION.PORTRAIT, WD_ORIENTATION.LANDSCAPE]


def test_an_excel_chart_holds_its_intervals_and_draws_its_markers():
    curve = Curve("Reach", [0, 1], [0.2, 0.4], band=([0.1, 0.3], [0.3, 0.77]))
    curves = Curves([curve], "Size", "Reach", PERCENT, PERCENT, [Marker("Survey", 0.3)])
    figure = Figure("f", "Reach", "", (curves,), picture_note="Shaded.")
    sheet = openpyxl.load_workbook(rendered("xlsx", figure)).worksheets[1]
    (chart,) = sheet._charts
    assert (chart.x_axis.scaling.max, chart.y_axis.scaling.max) == (1, 0.8)
    assert chart.y_axis.number_format.formatCode == "#,##0%"
    assert [float(point.v) for point in chart.series[1].xVal.numRef.numCache.pt] == [0.3]
    assert "Shaded." not in str(list(sheet.values))
    assert "Shaded." in rendered("md", figure).read().decode()


def test_a_table_too_wide_for_any_page_is_split_and_stays_readable():
    word = docx.Document(rendered("docx", table_of(60)))
    headers = [[cell.text for cell in table.rows[0].cells] for table in word.tables]
    assert {row[0] for row in headers} == {"Row"}
    assert [header for row in headers for header in row[1:]] == [f"c{place}" for place in range(60)]
    assert min(map(int, re.findall(r'w:sz w:val="(\d+)"', word.element.xml)), default=18) >= 16  # half points
    assert [paragraph.text for paragraph in word.paragraphs].count("A note.") == 1
    assert "part 2 of" in pdf_text(rendered("pdf", table_of(60)))


def test_the_tables_of_a_long_pdf_keep_their_rows_level(monkeypatch):
    monkeypatch.setattr(pdf, "_MANY_CELLS", 0)
    rows = [f"row{number}" for number in range(120)]
    notes = texts("Note", ["x" if number % 3 else "" for number in range(120)])
    table = Table("t", "Long", (texts("Row", rows), notes, numbers("n", range(120), COUNT)))
    found = re.findall(r"row(\d+)[ \xa0]+(x?) *(\d+)", pdf_text(rendered("pdf", table)))
    assert found == [(str(number), note, str(number)) for number, note in enumerate(notes.cells)]


def test_decimals_agree_down_a_column():
    table = Table("t", "Sizes", (texts("Row", "abc"), numbers("Size", [2, 0.5, 1.25], GENERAL)))
    assert re.findall(r"\| ([\d.]+) \|", rendered("md", table).read().decode()) == ["2.00", "0.50", "1.25"]
    cells = openpyxl.load_workbook(rendered("xlsx", table)).worksheets[1]["B"][4:7]
    assert [(cell.value, cell.number_format) for cell in cells] == [(n, "#,##0.00") for n in (2, 0.5, 1.25)]


def test_tabs_follow_the_reading_order_with_the_workbooks_own_tables_last(sample_report):
    names = openpyxl.load_workbook(sample_report[0] / "report.xlsx", read_only=True).sheetnames
    numbers = [int(found[1]) for name in names if (found := re.match(r"S(\d+) \S", name))]
    assert numbers == list(range(1, len(numbers) + 1)) and len(numbers) > 10


def test_each_figure_has_a_chart_that_reads_the_cells_beside_it(sample_report):
    folder, document = sample_report
    book = openpyxl.load_workbook(folder / "report.xlsx")
    panels = [chart for figure in document.figures for chart in figure.panels]
    sheets = [sheet for sheet in book if sheet.title.startswith("Fig ")]
    for panel, sheet in zip(panels, sheets, strict=True):
        if isinstance(panel, Heatmap):
            assert sheet.conditional_formatting
            continue
        for series in sheet._charts[0].series:
            values = (series.val or series.yVal).numRef
            column, first, _, last = range_boundaries(values.f.rpartition("!")[2])
            (cells,) = sheet.iter_cols(column, column, first, last, values_only=True)
            cells = [cell for cell in cells if cell is not None]
            assert [float(point.v) for point in values.numCache.pt] == pytest.approx(cells)
    with zipfile.ZipFile(folder / "report.xlsx") as archive:
        assert any(b"errBars" in archive.read(name) for name in archive.namelist() if "charts/" in name)


def test_no_line_of_word_ends_inside_a_statistic():
    text = prose("So, *p* {small} and *p* = {large}.", small=P_VALUE(1e-9, "a"), large=P_VALUE(0.02, "b"))
    paragraphs = docx.Document(rendered("docx", text)).paragraphs
    assert paragraphs[-1].text == "So, p\xa0<\xa0.001 and p\xa0=\xa0.020."
