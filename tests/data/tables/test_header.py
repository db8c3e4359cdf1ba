import openpyxl
import pytest
from surveys import write_rows

from altruism.data.errors import InputError
from altruism.data.tables import open_table, read_table

ABOVE = {"nothing": [], "title": [["Tea survey"]], "notes": [["Tea survey"], ["Exported", "today"], ["Wave", "2"]]}


def saved(folder, rows, form):
    if form == "sheet":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([cell or None for cell in row])
        book.save(folder / "t.xlsx")
        return folder / "t.xlsx"
    width = max(map(len, rows)) if form == "padded" else 0
    return write_rows(folder / "t.csv", [row + [""] * (width - len(row)) for row in rows])


@pytest.mark.parametrize("form", ["text", "padded", "sheet"])
@pytest.mark.parametrize("above", ABOVE.values(), ids=ABOVE)
@pytest.mark.parametrize(("named", "untitled"), [(0, 1), (0, 2), (1, 1), (1, 3), (2, 5), (6, 1)])
@pytest.mark.parametrize("answering", [range(5), [7], [11], range(12)], ids=["first", "one", "last", "all"])
def test_untitled_last_columns_lose_nobody(tmp_path, form, above, named, untitled, answering):
    header = ["Timestamp", *(f"Tea {j}?" for j in range(named)), *[""] * untitled]
    times = [f"3/4/2026 9:{n:02}:00 {'PM' if n else 'AM'}" for n in range(12)]
    rows = [[time, *["Yes"] * named, *["No" if n in answering else ""] * untitled] for n, time in enumerate(times)]
    table = open_table(saved(tmp_path, [*above, header, *rows], form))
    if above == ABOVE["notes"] and len(header) == 2:  # a note is as wide as this table
        assert table.row_naming({"Timestamp": []}) == 4
        return
    assert table.header_row == len(above) + 1
    assert table.header_width(table.header_row) == len(header)
    cells = table.read({str(j): j for j in range(len(header))}, table.header_row)
    assert cells.frame().values.tolist() == rows


def test_without_ids_the_answers_tell_data_from_the_header(tmp_path):
    (path := tmp_path / "t.csv").write_text("Name,Tea?,\nAnn,Yes,\nBo,No,Milk\nCy,Yes,\nDi,No,\nEd,No,\nFay,Yes,\n")
    cells = read_table(path).frame()
    assert cells["Name"].tolist() == ["Ann", "Bo", "Cy", "Di", "Ed", "Fay"]
    assert cells[""].tolist() == ["", "Milk", "", "", "", ""]


LIKE_DATA = {
    "item numbers": "user,1,2,3 ann,1,2,3 bo,1,2,4 cy,2,1,3",
    "empty corner": ",1,2,3 1,1,2,3 2,1,2,4 3,2,1,3",
    "numbered names": "Q1,Q2,Q3 1,2,3 2,2,1 3,1,1",
    "tick boxes": "name,Tea,Milk Ann,Tea, Bo,Tea,Milk Cy,,Milk",
    "two header rows": "Date,Finished,Q Day,Finished,Why? May,True,a June,False,b",
    "joined files": "name,a,b Ann,x,y name,a,b Bo,x,z name,a,b Cy,w,y",
    "no rows": "a,b,c",
}


@pytest.mark.parametrize("above", ABOVE.values(), ids=ABOVE)
@pytest.mark.parametrize("text", LIKE_DATA.values(), ids=LIKE_DATA)
def test_a_header_that_resembles_its_data_is_still_found_under_titles(tmp_path, above, text):
    rows = [line.split(",") for line in text.split()]
    assert open_table(saved(tmp_path, above + rows, "padded")).header_row == len(above) + 1


def test_an_untitled_column_of_text_need_not_be_read(tmp_path):
    (path := tmp_path / "t.csv").write_text("id,a,\n1,x,y\n2,z,\n")
    assert open_table(path).read({"a": 1}, 1).series("a").to_dict() == {2: "x", 3: "z"}


@pytest.mark.parametrize("text", ["id,a\n1,x\n2,y,z\n3,x\n", "id,a,\n1,x,\n2,y,z,\n3,x,\n", "id,a,\n1,x,,\n2,y,z,\n"])
def test_a_row_that_is_longer_than_a_short_header_is_refused(tmp_path, text):
    (path := tmp_path / "t.csv").write_text(text)
    assert open_table(path).header_width(1) == text.split()[0].count(",") + 1
    with pytest.raises(InputError, match="row 3: has more cells than the header"):
        read_table(path)


def test_a_sheets_table_ends_at_the_first_empty_column(tmp_path):
    rows = [["id", "a"], *[["1", "x"]] * 50, ["2", "y", "late", "", "note"]]
    table = open_table(saved(tmp_path, rows, "sheet"))
    assert table.header_width(1) == 3
    with pytest.raises(InputError, match="row 52: has more cells than the header"):
        table.read({"untitled": 2}, 1)
