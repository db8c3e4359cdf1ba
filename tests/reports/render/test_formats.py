import datetime
import html
import io
import re
import subprocess

import docx
import openpyxl
import pypdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from altruism.data.document import (
    DURATION,
    GENERAL,
    P_VALUE,
    PERCENT,
    POINTS,
    Bars,
    Document,
    Figure,
    Part,
    Quote,
    Table,
    prose,
    texts,
)
from altruism.data.document.resolving import printable, rewritten, with_labels
from altruism.reports.formats import FORMATS
from altruism.reports.render.markdown import render_markdown
from altruism.reports.rendering import render

HOSTILE = ["=1+1", "<script>alert(1)</script>", "50% & $5_a$", '#let x = "\\', "<r>x</r>", "[a](b) *c* | \\input{d}"]
OTHER_SCRIPTS = ["bell\x07", "🙂", "مرحبا", "你好"]


def document_of(words):
    blocks = [
        *(prose("{word}", word=word) for word in words),
        *(Quote(word, word) for word in words),
        Table("t", words[0], (texts(words[-1], words),)),
        Figure("f", words[0], words[-1], (Bars(words, {"n": [1] * len(words)}, "x", "y"),)),
    ]
    return rewritten(Document(words[1], (words[0],), with_labels([Part("part", words[0], blocks)])), printable)


@pytest.fixture(scope="module")
def hostile():
    return render(document_of(HOSTILE + OTHER_SCRIPTS), FORMATS)


def text_in_html(page):
    return html.unescape(re.sub("<[^>]*>", "", page))


def test_text_stays_text_in_every_format(hostile):
    sheet = openpyxl.load_workbook(io.BytesIO(hostile["report.xlsx"])).worksheets[1]
    assert {cell.data_type for cell in sheet["A"] if cell.value} == {"s"}
    read_back = {
        "xlsx": [cell.value for cell in sheet["A"]],
        "docx": [cell.text for cell in docx.Document(io.BytesIO(hostile["report.docx"])).tables[0].columns[0].cells],
        "html": text_in_html(hostile["report.html"].decode()),
        "md": text_in_html(MarkdownIt().enable("table").render(hostile["report.md"].decode())),
    }
    words = [*HOSTILE, "bell\ufffd", *OTHER_SCRIPTS[1:]]
    assert [(name, word) for name, text in read_back.items() for word in words if word not in text] == []
    printed = "".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(hostile["report.pdf"])).pages)
    assert [word for word in HOSTILE if word not in printed] == []
    assert b"<script" not in hostile["report.html"] + hostile["report.md"]


@given(st.text("a1.)-+=#>*_`[]()<&|\\!~ ", min_size=1, max_size=12).map(str.strip).filter(bool))
def test_any_paragraph_survives_markdown(text):
    page = MarkdownIt().render(render_markdown(Document("", (), (Part("p", "", [prose("{x}", x=text)]),))).decode())
    assert html.unescape(re.search("<p>([^<]*)</p>", page)[1]) == " ".join(text.split())


def compile_latex(engine, folder):
    main = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}\input{report}\end{document}"
    (folder / "main.tex").write_text(main)
    run = subprocess.run(
        [engine, "-halt-on-error", "-interaction=nonstopmode", "main"], cwd=folder, capture_output=True
    )
    assert run.returncode == 0, run.stdout.decode(errors="replace")[-1500:]
    return "".join(page.extract_text() for page in pypdf.PdfReader(folder / "main.pdf").pages)


def test_latex_compiles_with_a_macro_for_each_number(sample_report, program):
    folder, document = sample_report
    source = (folder / "report.tex").read_text(encoding="utf-8")
    assert source.count(r"\def" + "\\") == len(document.values)
    assert r"\def\SurveyHeadlineCount{32}" in source and r"\SurveyHeadlineCount{} of" in source
    assert "8:33" in compile_latex(program("pdflatex"), folder)


def test_latex_compiles_whatever_respondents_typed(hostile, tmp_path, program):
    for name, content in hostile.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    assert "<script>alert(1)</script>" in compile_latex(program("pdflatex"), tmp_path)


def test_the_workbook_has_real_numbers_links_and_frozen_headers(sample_report):
    folder, document = sample_report
    book = openpyxl.load_workbook(folder / "report.xlsx")
    links = [cell.hyperlink.location for cell in book["Contents"]["B"] if cell.hyperlink]
    assert [link.replace("''", "'") for link in links] == [f"'{name}'!A1" for name in book.sheetnames[1:]]
    assert all(any(sheet["A1"].value.startswith(exhibit.label) for sheet in book) for exhibit in document.exhibits)
    assert all("Generated sample data" in sheet["A2"].value and sheet.freeze_panes == "A5" for sheet in book)
    beliefs = book["3 What respondents believe…"]
    row = beliefs[5]
    assert [cell.value for cell in row[1:6]] == [92, 6, 2, 100, 0.92] and row[5].number_format.endswith("%")
    assert beliefs["A8"].value.startswith("Base:")
    values = dict(book["Values"].iter_rows(min_row=5, max_col=2, values_only=True))
    assert values["survey.mean_time"] == datetime.timedelta(minutes=8, seconds=33)
    assert values["survey.first_day"] == datetime.datetime(2025, 5, 7)


def test_word_has_native_tables_captions_and_headings(sample_report):
    folder, document = sample_report
    word = docx.Document(folder / "report.docx")
    styled = {name: [p.text for p in word.paragraphs if p.style.name == name] for name in ("Heading 1", "Caption")}
    assert styled["Heading 1"] == [part.title for part in document.parts]
    assert len(styled["Caption"]) == len(word.tables) + len(word.inline_shapes)
    assert any([cell.text for cell in table.rows[1].cells][1:4] == ["92", "6", "2"] for table in word.tables)


@pytest.mark.parametrize("name", ["report.html", "report.md", "report.tex", "provenance.json", "figures/figure-1.svg"])
def test_every_output_is_labelled_as_sample_data(sample_report, name):
    assert "Generated sample data" in (sample_report[0] / name).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("number", "text"),
    [
        *[
            (PERCENT(0.3125), "31.3%"),
            (PERCENT(-0.0001), "0.0%"),
            (PERCENT(float("nan")), "–"),
            (POINTS(-0.05), "−5.0"),
        ],
        *[
            (DURATION(599.6), "10:00"),
            (DURATION(3725), "1:02:05"),
            (P_VALUE(1e-9), "< .001"),
            (GENERAL(12345.6), "12,346"),
        ],
    ],
)
def test_numbers_read_as_the_workbook_shows_them(number, text):
    assert str(number) == text
