import datetime
import re
import zipfile

import openpyxl
import pytest
import xlsxwriter
import xlwt
from odf import opendocument, table, text
from openpyxl.utils import range_boundaries
from openpyxl.worksheet.formula import ArrayFormula

from altruism.data.errors import InputError
from altruism.data.tables import open_table, read_table, sheet_xml
from altruism.data.tables.batches import read_batches


def xlsx(folder, rows, *merged):
    book = openpyxl.Workbook()
    book.active["A1"] = "=1+1"
    book.active.merge_cells("A2:A9")
    sheet = book.create_sheet("Data & more")
    for row in rows:
        sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    book.save(folder / "t.xlsx")
    return folder / "t.xlsx"


def xls(folder, rows, *merged):
    sheet = (book := xlwt.Workbook()).add_sheet("Data", cell_overwrite_ok=True)
    for left, top, right, bottom in map(range_boundaries, merged):
        sheet.merge(top - 1, bottom - 1, left - 1, right - 1)
    for i, row in enumerate(rows):
        for j, cell in enumerate(row):
            sheet.write(i, j, cell)
    book.save(folder / "t.xls")
    return folder / "t.xls"


def ods_cell(value):
    if isinstance(value, table.Element):
        return value
    if str(value).startswith("="):
        return table.TableCell(formula=f"of:{value}")
    return table.TableCell() if value is None else table.TableCell(valuetype="string", stringvalue=str(value))


def ods(folder, rows, *merged):
    book, cells = opendocument.OpenDocumentSpreadsheet(), [list(map(ods_cell, row)) for row in rows]
    for left, top, right, bottom in map(range_boundaries, merged):
        cells[top - 1][left - 1].setAttribute("numberrowsspanned", bottom - top + 1)
        cells[top - 1][left - 1].setAttribute("numbercolumnsspanned", right - left + 1)
    for name, content in {"Sheet": [[ods_cell("=1+1")]], "Data & more": cells}.items():
        book.spreadsheet.addElement(sheet := table.Table(name=name))
        for row in content:
            sheet.addElement(line := table.TableRow(**({} if row else {"numberrowsrepeated": 1})))
            for cell in row or [table.TableCell()]:
                line.addElement(cell)
    book.save(folder / "t.ods")
    return folder / "t.ods"


def rewritten(path, pattern, replacement):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, re.sub(pattern, replacement, part) if re.search("sheet2|content", name) else part)
    return path


def filled(cells):
    return {name: rows.tolist() for name, rows in cells.filled.items()}


ARMS = [["id", "arm", "q"], [1, "Control", "a"], [2, None, None], [], [3, None, "b"], [4, "Treated", None], [5]]
any_format = pytest.mark.parametrize("save", [xlsx, xls, ods])
xml_format = pytest.mark.parametrize("save", [xlsx, ods])


@any_format
def test_a_merged_cell_holds_down_its_first_column_in_rows_that_hold_anything(tmp_path, save):
    cells = read_table(save(tmp_path, ARMS, "B2:B5", "B6:C9"), {"group": ["arm"]})
    assert cells.series("group").to_dict() == {2: "Control", 3: "Control", 5: "Control", 6: "Treated", 7: "Treated"}
    assert cells.series("q").tolist() == ["a", "", "b", "", ""]
    assert filled(cells) == {"group": [3, 5, 7]}
    assert filled(cells.take([4, 0, 1])) == {"group": [3, 7]}
    assert filled(cells.take([0])) == {}


@any_format
def test_titles_headers_and_empty_ranges_stay_as_saved(tmp_path, save):
    rows = [["Title"], [], ["id", "Tea", "q"], [None, None, "part"], [1, None, "a"], [2, None, "b"], [3, None, None]]
    sheet = open_table(save(tmp_path, rows, "A1:C2", "A3:A4", "B3:B5", "B6:B7", "C6:C7"))
    cells = sheet.read({"id": 0, "Tea": 1, "q": 2}, 4)
    assert cells.frame().values.tolist() == [["1", "", "a"], ["2", "", "b"], ["3", "", "b"]]
    assert filled(cells) == {"q": [7]}
    assert (sheet.top[4], sheet.top[7]) == (["", "", "part"], ["3", "", ""])


def test_a_merged_date_is_filled_in_batches_too(tmp_path):
    path = xlsx(tmp_path, [["user", "item"], [datetime.date(2026, 3, 4), "a"], [None, "b"]], "A2:A3")
    _, batches = read_batches(open_table(path), {"user": ["user"], "item": ["item"]})
    assert next(batches).values("user") == [datetime.datetime(2026, 3, 4)] * 2


@xml_format
@pytest.mark.parametrize(
    ("rows", "cell"),
    [
        ([["id", "a", "b"], [1, 2, 3], [], [2, None, "=A4>1"], [3, "=A5", 1]], "C4"),
        ([["id", "a"], ["=1", "=2"]], "A2"),
        ([["id", "=1", "b"], [1, 2, 3]], "B1"),
        ([["id", "a", "=1"], [1, 2, "=A2"]], "C1"),
        ([["=1", "=2", "=3"], [1, 2, 3], [4, 5, 6]], "A1"),
        ([["=1"], ["=2"]], "A1"),
    ],
    ids=["among values", "whole row", "in the header", "whole last column", "whole header", "whole sheet"],
)
def test_a_formula_with_no_result_is_refused(tmp_path, save, rows, cell):
    with pytest.raises(InputError, match=rf"t\.\w+, sheet 'Data & more', cell {cell}: has a formula .* save it again"):
        read_table(save(tmp_path, rows), sheet="Data & more")


@xml_format
def test_a_formula_in_a_title_or_in_another_column_or_sheet_does_no_harm(tmp_path, save):
    sheet = open_table(save(tmp_path, [["=TODAY()"], ["id", "twice", "q"], [1, "=2*A3", "a", None, "=1"]]))
    assert sheet.read({"id": 0, "q": 2}, 2).frame().values.tolist() == [["1", "a"]]
    with pytest.raises(InputError, match="cell E3"):
        sheet.read({"beside": 4}, 2)


def test_an_array_formula_with_no_result_is_refused_in_each_of_its_columns(tmp_path):
    sheet = open_table(xlsx(tmp_path, [["id", "a", "b"], [1, ArrayFormula("B2:C2", "={1,2}")]]))
    with pytest.raises(InputError, match="cell C2"):
        sheet.read({"b": 2}, 1)


def with_cell(folder, xml):
    return rewritten(xlsx(folder, [["id", "a"], [1, "=A2"]]), rb'<c r="B2".*?</c>', xml)


@pytest.mark.parametrize(
    "xml",
    [
        b'<c r="B2"><f>A2</f></c>',
        b'<c r="B2"><f>A2</f><v /></c>',
        b'<c r="B2" t="str"><f>A2</f></c>',
        b'<c r="B2">\n <f t="shared" si="0"/>\n</c>',
        b"<c><f>A2</f></c>",
    ],
)
@pytest.mark.parametrize("prefixed", [False, True])
def test_any_librarys_formula_with_no_result_is_refused(tmp_path, xml, prefixed):
    path = with_cell(tmp_path, xml)
    if prefixed:
        rewritten(rewritten(path, rb"(</?)(\w)", rb"\1x:\2"), b"xmlns=", b"xmlns:x=")
    with pytest.raises(InputError, match="cell B2"):
        read_table(path)


@pytest.mark.parametrize(
    ("xml", "value"),
    [
        (b'<c r="B2"><f>A2</f><v>1</v></c>', "1"),
        (b'<c r="B2"><f t="shared" si="0"/><v>0</v></c>', "0"),
        (b'<c r="B2" t="str"><f>""</f><v></v></c>', ""),
        (b'<c r="B2" t="str"><f aca="false">""</f><v/></c>', ""),
        (b'<c r="B2" t="e"><f>1/0</f><v>#DIV/0!</v></c>', "#DIV/0!"),
    ],
)
def test_a_stored_result_is_read_without_parsing_the_sheet_again(tmp_path, monkeypatch, xml, value):
    monkeypatch.delattr(sheet_xml, "iterparse")
    assert read_table(with_cell(tmp_path, xml)).series("a").tolist() == [value]


def test_an_ods_result_of_empty_text_is_a_blank_and_repeats_are_counted(tmp_path):
    (empty := table.TableCell(formula='of:=""')).addElement(text.P())
    rows = [["id", "a", "b", "c", "d"], [], [1, empty, table.TableCell(numbercolumnsrepeated=2), "=1"]]
    sheet = open_table(rewritten(ods(tmp_path, rows), b'rows-repeated="1"', b'rows-repeated="3"'))
    assert sheet.read({"a": 1, "c": 3}, 1).series("a").to_dict() == {5: ""}
    with pytest.raises(InputError, match="cell E5"):
        sheet.read({"d": 4}, 1)


def test_xlsxwriters_stand_in_for_a_result_is_no_zero(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["sum", 3, "=1+1"])
    with pytest.raises(InputError, match="cell A3: has a formula with no stored result"):
        read_table(tmp_path / "t.xlsx", {"sum": ()})


def test_what_xlsxwriter_stores_is_read(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        (sheet := book.add_worksheet()).write_column(0, 0, ["a", "=1+1"])
        sheet.write_formula(2, 0, "=1+1", value=2)
    assert read_table(tmp_path / "t.xlsx").series("a").tolist() == ["0", "2"]
