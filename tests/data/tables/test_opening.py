import contextlib
import gzip
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from surveys import csv_text, write_rows

from altruism.data import limits
from altruism.data.errors import InputError
from altruism.data.tables import read_table

ROWS = [
    ["id", "fantasy, paranormal", "Note"],
    ["007", "1", "Très bien; “oui”"],
    ["8", "2", "two\nlines"],
    ["9", "3", "NA"],
]


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "t.csv"


def rows_of(path, **columns):
    cells = read_table(path, **columns).frame()
    return [list(cells.columns), *cells.values.tolist()]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_saved_form_gives_the_same_table(tmp_path, separator, encoding, line_end):
    untidy = [["A title, with a comma"], ["Exported", "today"], [], ROWS[0], ["", "", ""], *ROWS[1:], [" "]]
    (tmp_path / "t.CSV").write_bytes(csv_text(untidy, separator).replace("\n", line_end).encode(encoding))
    assert rows_of(tmp_path / "t.CSV") == ROWS


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("👨‍💻", "utf-8"),
        ("Laë Sönö", "utf-8"),
        ("25 °C", "cp1252"),
        ("£5", "cp1252"),
        ("Очень доволен сервисом", "cp1251"),
    ],
)
def test_short_texts_keep_their_characters(tmp_path, text, encoding):
    rows = [["id", "answer"], *([str(n), text] for n in range(6))]
    assert rows_of(write_rows(tmp_path / "t.csv", rows, encoding=encoding)) == rows


def test_packed_files_workbooks_and_frames(tmp_path):
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(("sep=;\n" + csv_text(ROWS, ";")).encode()))
    book = openpyxl.Workbook()
    book.active["A1"] = "Read me"
    sheet = book.create_sheet()
    for row in [[], *ROWS]:
        sheet.append([None, *(float(cell) if cell in "123" else cell for cell in row)])
    book.save(tmp_path / "t.xlsx")
    for source in (tmp_path / "t.csv.gz", tmp_path / "t.xlsx", pd.DataFrame(ROWS[1:], columns=ROWS[0])):
        assert rows_of(source) == ROWS


def test_columns_are_found_by_any_of_their_names(tmp_path):
    path = write_rows(tmp_path / "t.csv", [["a", "b", "c"], ["User ID", "x", "SCORE"], [1, 2, 3]])
    assert rows_of(path, required={"user": ["user_id"]}, optional={"score": []})[0] == ["user", "x", "score"]
    with pytest.raises(InputError, match="no column is named 'item'"):
        read_table(path, {"item": []})


@pytest.mark.parametrize(
    ("cells", "separator", "expected"),
    [
        (["1,5", "1.234,5", "2"], ";", [1.5, 1234.5, 2]),
        (["1,234", "2"], ",", [1234, 2]),
        (["1,234", "0.5"], "\t", [1234, 0.5]),
        (["1 234", "−1e2", "３"], ",", [1234, -100, 3]),
        (["0.125", "1.234", ""], ";", [0.125, 1.234, np.nan]),
    ],
)
def test_numbers_as_people_write_them(tmp_path, cells, separator, expected):
    path = write_rows(tmp_path / "t.csv", [["id", "x"], *enumerate(cells)], separator)
    np.testing.assert_array_equal(read_table(path).numbers(["x"])[:, 0], expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id;x\n1;1.234\n", "row 2, column 'x': '1.234' could have decimals or thousands"),
        ("id,x\n1,2\n\n2,inf\n", "row 4, column 'x': 'inf' is not a number"),
        ('id,x\n1,2\n2,"3\n3,4\n', "row 3: a quotation mark is never closed"),
        ("id,x,y\n1,2,3\n2,3", "row 3: the file is cut off"),
        ("id,x,y\n1,2,3\n2,3,4,5\n3,4,5\n", "row 3: has more cells than the header"),
        ("id,x,x\n1,2,3\n", "more than one column is named 'x'"),
        ("", "is empty"),
    ],
)
def test_what_cannot_be_read_is_named_with_its_place(tmp_path, text, message):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_table(tmp_path / "t.csv").numbers(["x"])


@pytest.mark.parametrize("name", ["t.xlsx", "t.zip", "t.csv.gz", "t.xls"])
def test_a_damaged_file_is_a_clear_error(tmp_path, name):
    (tmp_path / name).write_bytes(b"PK\x03\x04 not much else")
    with pytest.raises(InputError, match=name):
        read_table(tmp_path / name)


@pytest.mark.parametrize(
    ("limit", "most", "unit"),
    [
        ("FILE_BYTES", 1000, "bytes"),
        ("FILE_BYTES", 20_000, "bytes unpacked"),
        ("COLUMNS", 1000, "columns"),
        ("CELLS", 1000, "cells"),
    ],
)
def test_input_past_a_limit_is_refused(tmp_path, monkeypatch, limit, most, unit):
    with zipfile.ZipFile(tmp_path / "t.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("t.csv", (",".join(f"{n:b}" for n in range(2000)) + "\n") * 3)
    monkeypatch.setattr(limits, limit, most)
    with pytest.raises(InputError, match=f"limit of {most:,} {unit}\\."):
        read_table(tmp_path / "t.zip")


CELL = st.text("ab é字,;\t|\"'\n=", min_size=1, max_size=8).map(str.strip).filter(bool)


@given(st.lists(st.lists(CELL, min_size=3, max_size=3), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_any_cells_survive_the_round_trip(scratch, body, separator):
    rows = [["a", "b", "c"], *body]
    assert rows_of(write_rows(scratch, rows, separator)) == rows


@given(st.binary(max_size=60) | st.text('a1,;"\n\r\0 ', max_size=40).map(str.encode))
def test_any_bytes_give_a_table_of_text_or_a_clear_error(scratch, content):
    scratch.write_bytes(content)
    with contextlib.suppress(InputError):
        cells = read_table(scratch).frame()
        assert cells.columns.is_unique and all(isinstance(cell, str) for cell in cells.values.ravel())
