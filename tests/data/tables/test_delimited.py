import csv
import io
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from altruism.data import limits
from altruism.data.errors import InputError
from altruism.data.files import unpacking
from altruism.data.tables import delimited, open_table, read_table

PIECES = ["a", "é", "NA", "", " ", '"', '""', '"b,c"', '"d\ne"', '" f "', "\t", "\xa0"]
CELLS = st.lists(st.sampled_from(PIECES), max_size=3).map("".join)
LINES = st.one_of(st.lists(CELLS, min_size=3, max_size=3).map(",".join), st.just(""))
LINE_ENDS = st.sampled_from(["\n", "\r\n", "\r"])


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Some columns of a text, by row number, read in blocks of `size` bytes."""
    path = tmp_path_factory.mktemp("delimited") / "t.csv"

    def rows(text, positions, below=1, size=1 << 18):
        path.write_bytes(text.encode())
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(unpacking, "CHUNK_BYTES", size)
            patch.setattr(delimited, "_LARGEST_BLOCK", size)
            frame = open_table(path).read({str(j): j for j in positions}, below).frame()
        return dict(zip(frame.index, frame.values.tolist(), strict=True))

    return rows


def by_csv_module(text, positions):
    records = list(csv.reader(io.StringIO(text, newline=None), skipinitialspace=True))
    rows = {number: [*map(str.strip, record), "", "", ""] for number, record in enumerate(records[1:], 2)}
    return {number: [row[j] for j in positions] for number, row in rows.items() if any(row)}


@settings(max_examples=150)
@given(st.lists(LINES, max_size=5), LINE_ENDS, st.sets(st.integers(0, 2), min_size=1), st.sampled_from([12, 999]))
def test_any_quoting_is_read_as_the_csv_module_reads_it_or_refused(read, lines, end, positions, size):
    text = "\n".join(["x,y,z", *lines, ""]).replace("\n", end)
    try:
        assert read("sep=,\n" + text, positions, size=size) == by_csv_module(text, positions)
    except InputError as error:
        assert '"' in text and ("never closed" in str(error) or "more cells" in str(error))


@settings(max_examples=150)
@given(st.lists(st.lists(st.text('a é,"\n', max_size=4), min_size=3, max_size=3)), LINE_ENDS, st.integers(10, 80))
def test_whatever_the_csv_module_writes_is_read_at_any_block_size(read, rows, end, size):
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows([["x", "y", "z"], *rows])
    text = text.getvalue().replace("\n", end)
    assert read("sep=,\n" + text, [2, 1], size=size) == by_csv_module(text, [2, 1])


def test_rows_and_columns_keep_their_numbers_past_empty_ones(read):
    assert read('a;;b\n\n;;\n" 007 ";;"x;\ny"\n', [0, 2], below=0) == {1: ["a", "b"], 4: ["007", "x;\ny"]}


def test_a_row_is_kept_if_only_columns_that_were_not_asked_for_are_filled(read):
    assert read("a,b,c\n,,z\n,,\n1,2,3\n", [0]) == {2: [""], 4: ["1"]}


@pytest.mark.parametrize("end", ["", ","], ids=["ragged", "closing commas"])
def test_a_cell_beyond_the_header_is_refused_whichever_columns_are_read(read, end):
    with pytest.raises(InputError, match="row 102: has more cells than the header"):
        read(f"a,b{end}\n" + f"1,2{end}\n" * 100 + f"1,2,3{end}\n", [0])


def test_a_header_of_several_rows_is_as_wide_as_its_widest(read):
    assert read("a,b,c,\n,,d,e\n1,2,3,4\n", [0], below=2) == {3: ["1"]}


def test_empty_rows_count_towards_the_limit_on_cells(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CELLS", 100)
    (path := tmp_path / "long.csv").write_text("a,b\n1,2" + "\n" * 60)
    with pytest.raises(InputError, match="limit of 100 cells"):
        read_table(path)


def test_a_cell_past_the_limit_is_refused_far_down_too(read):
    with pytest.raises(InputError, match="limit of 1,000,000 characters"):
        read("a,b\n" + "1,2\n" * 100 + "1," + "x" * 1_000_001 + "\n", [1])


def test_reading_columns_loads_no_heavy_library(tmp_path):
    (path := tmp_path / "t.csv").write_bytes('Title\r\na,b\r\n"é\r\nx",1\r\n\r\n y ,"2,5"\r\n'.encode())
    script = """
import sys
from altruism.data.tables import open_table, parse_numbers
cells = open_table(sys.argv[1]).read({"a": 0, "b": 1}, 2).take([1, 0])
assert sorted(parse_numbers(cells.distinct("b")[0], ",", str)) == [1, 2.5]
assert not {"pandas", "scipy", "pydantic", "rich"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script, path], check=True)
