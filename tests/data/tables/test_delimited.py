import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from altruism.data import limits
from altruism.data.errors import InputError
from altruism.data.grids import read_grids
from altruism.data.rectangles import read_rectangle

PIECES = ["a", "é", "NA", "", " ", '"', '""', '"b,c"', '"d\ne"', '" f "', "\t", "\0", "\xa0"]
CELLS = st.lists(st.sampled_from(PIECES), max_size=3).map("".join)
LINES = st.one_of(st.lists(CELLS, min_size=2, max_size=2).map(",".join), st.just(""))


def filled(cells):
    return {place: cell for place, cell in cells.stack().items() if cell}


@settings(max_examples=500)
@given(st.lists(LINES, min_size=1, max_size=4), st.sampled_from(["", "\n"]))
def test_a_rectangle_is_read_as_the_csv_module_reads_it_or_not_at_all(lines, end):
    text = "\n".join(["x,y", *lines]) + end
    *records, last = csv.reader([*io.StringIO(text), "closed"], skipinitialspace=True)
    expected = {(i, j): cell.strip() for i, row in enumerate(records, 1) for j, cell in enumerate(row, 1)}
    if (cells := read_rectangle(text, ",", 2)) is not None:
        assert last == ["closed"]
        assert filled(cells) == {place: cell for place, cell in expected.items() if cell}


def test_rows_and_columns_keep_their_numbers_past_empty_ones():
    cells = read_rectangle('a;;b\n\n;;\n" 007 ";;"x;\ny"\n', ";", 3)
    assert cells.to_dict("index") == {1: {1: "a", 3: "b"}, 4: {1: "007", 3: "x;\ny"}}


def test_empty_rows_count_towards_the_limit_on_cells(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CELLS", 100)
    (path := tmp_path / "long.csv").write_text("a,b\n1,2" + "\n" * 60)
    with pytest.raises(InputError, match="limit of 100 cells"):
        read_grids(path)
