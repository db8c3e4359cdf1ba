import datetime
import gzip
import io
import zipfile

import docx
import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlwt

from altruism.data.errors import InputError
from altruism.data.tables import ColumnLabels, open_table, open_tables, read_table

FRAME = pd.DataFrame({"id": ["007", "Zoë", "NA"], "n": [3.0, np.nan, 0.25]})
CELLS = {"id": ["007", "Zoë", "NA"], "n": ["3", "", "0.25"]}


def write_xls(path):
    sheet = (book := xlwt.Workbook()).add_sheet("Data")
    for i, row in enumerate([list(FRAME), *FRAME.fillna({"n": -1}).values.tolist()]):
        for j, cell in enumerate(row):
            sheet.write(i, j, None if cell == -1 else cell)
    book.save(path)


WRITERS = {
    "json": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "parquet": FRAME.to_parquet,
    "xlsx": lambda path: FRAME.to_excel(path, index=False, startrow=2, startcol=1),
    "ods": lambda path: FRAME.to_excel(path, index=False),
    "xls": write_xls,
    "sav": lambda path: pyreadstat.write_sav(FRAME, path),
    "dta": lambda path: FRAME.to_stata(path, write_index=False, version=118),
}


def zipped(content):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("table", content)
    return file.getvalue()


def workbook(path, **sheets):
    (book := openpyxl.Workbook()).remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "Hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path / "t.xlsx")
    return path / "t.xlsx"


@pytest.mark.parametrize("pack", [bytes, gzip.compress, zipped])
@pytest.mark.parametrize("suffix", WRITERS)
def test_every_format_is_known_by_its_content_and_gives_the_same_cells(tmp_path, suffix, pack):
    WRITERS[suffix](path := tmp_path / f"t.{suffix}")
    (tmp_path / "download").write_bytes(pack(path.read_bytes()))
    assert read_table(tmp_path / "download").frame().to_dict("list") == CELLS


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_file_that_is_cut_off_is_a_clear_error(tmp_path, suffix):
    WRITERS[suffix](path := tmp_path / f"t.{suffix}")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 5])
    with pytest.raises(InputError, match=path.name):
        read_table(path)


def test_typed_cells_of_a_sheet_are_spelt_as_typed(tmp_path):
    cells = {
        "3": 3.0,
        "True": True,
        "2025-01-02 03:04:05": datetime.datetime(2025, 1, 2, 3, 4, 5),
        "2025-01-02 00:00:00": datetime.date(2025, 1, 2),
        "03:04:05": datetime.time(3, 4, 5),
        "#N/A": "#N/A",
    }
    path = workbook(tmp_path, Data=[["x"], *([cell] for cell in cells.values())])
    assert read_table(path).series("x").tolist() == list(cells)


def test_one_of_several_tables_must_be_named_or_singled_out(tmp_path):
    table = [["id", "x"], [1, 2]]
    path = workbook(
        tmp_path, Cover=[["Read me"], ["May"]], Raw=table, Codes=[["code", "x"], [3, 4]], Hidden=table, No=[]
    )
    with pytest.raises(InputError, match=r"sheets 'Raw', 'Codes'\. .*--sheet"):
        open_table(path)
    with pytest.raises(InputError, match="Did you mean 'Codes'"):
        open_table(path, sheet="Code")
    assert open_table(path, sheet="raw").sheet == "Raw"
    assert open_table(path, required={"code": []}).sheet == "Codes"
    assert [table.sheet for table in open_tables(path)] == ["Cover", "Raw", "Codes"]


def test_a_cover_is_no_table(tmp_path):
    assert open_table(workbook(tmp_path, Cover=[["Read me"]], Data=[["id"], [1]])).sheet == "Data"


def test_a_cell_beyond_the_header_of_a_sheet_is_refused_unless_its_column_is_asked_for(tmp_path):
    table = open_table(workbook(tmp_path, Data=[["a", "b"], *[[1, 2]] * 50, [1, 2, "note"]]))
    with pytest.raises(InputError, match="row 52: has more cells"):
        table.read({"a": 0}, 1)
    assert table.read({"note": 2}, 1).series("note")[52] == "note"


def test_spss_labels_and_missing_values_are_keyed_as_the_cells_spell_them(tmp_path):
    pyreadstat.write_sav(
        pd.DataFrame({"q": [1, 99, 2.5]}),
        path := tmp_path / "t.sav",
        column_labels=["Why?"],
        variable_value_labels={"q": {1: "Yes", 98: "Unsure"}},
        missing_ranges={"q": [{"lo": 90, "hi": 100}]},
        variable_measure={"q": "ordinal"},
    )
    table = open_table(path)
    assert (table.header_row, table.top) == (0, {0: ["q"], 1: ["1"], 2: ["99"], 3: ["2.5"]})
    assert table.labels == {0: ColumnLabels("Why?", {"1": "Yes", "98": "Unsure"}, frozenset({"98", "99"}), "ordinal")}


def test_statas_missing_values_stay_in_the_cells(tmp_path):
    labels, missing = {"q": {1: "Yes", "b": "Refused"}}, {"q": ["a", "b"]}
    frame, path = pd.DataFrame({"q": [1, "a"]}), tmp_path / "t.dta"
    pyreadstat.write_dta(frame, path, variable_value_labels=labels, missing_user_values=missing)
    found = open_table(path).labels[0]
    assert read_table(path).series("q").tolist() == ["1", ".a"]
    assert (found.values, found.missing) == ({"1": "Yes", ".b": "Refused"}, {".a", ".b"})


def test_a_frame_of_any_types_becomes_text():
    frame = pd.DataFrame(
        {
            "whole": pd.array([2**60, None], "Int64"),
            "when": pd.to_datetime(["2025-01-02 03:04:05", None]),
            "band": pd.cut([1, 3], [0, 2, 4]),
            "mixed": [True, 1],
            "text": pd.Categorical([" e\u0301 ", "a\r\nb"]),
        }
    )
    rows = [[str(2**60), "2025-01-02 03:04:05", "(0, 2]", "True", "é"], ["", "", "(2, 4]", "1", "a\nb"]]
    assert read_table(frame).frame().values.tolist() == rows == list(open_table(frame).top.values())[1:]


def word_document():
    docx.Document().save(file := io.BytesIO())
    return file.getvalue()


NO_TABLES = {
    "PDF": b"%PDF-1.7\n1 0 obj",
    "Word": word_document(),
    "R data": gzip.compress(b"X\n\0\0\0\3\0\4"),
    "picture": b"\x89PNG\r\n\x1a\n",
    "web page": b"<!DOCTYPE html>\n<html>",
    "not text": bytes(range(1, 256)) + b"\0",
}


@pytest.mark.parametrize(("what", "content"), NO_TABLES.items(), ids=NO_TABLES)
def test_another_kind_of_file_is_refused_by_name(tmp_path, what, content):
    (tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(InputError, match=what):
        open_table(tmp_path / "t.csv")
