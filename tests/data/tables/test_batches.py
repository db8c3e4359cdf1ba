import bz2
import csv
import gzip
import io
import json
import lzma
import zipfile

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from altruism.data import limits
from altruism.data.errors import InputError
from altruism.data.files import unpacking
from altruism.data.ratings.labels import ids_in
from altruism.data.tables import open_table
from altruism.data.tables.batches import read_batches

WANTED = {"user": ["user_id"], "item": ["book_id"]}
PAIRS = [(f"Zoë {n % 7}" if n > 20 else f"u{n}", str(n)) for n in range(40)]
FRAME = pd.DataFrame(PAIRS, columns=["user_id", "book_id"]).assign(review='Said "no",\nthen left')
CSV = FRAME.to_csv(index=False, lineterminator="\n")
JSON = FRAME.to_json(orient="records", lines=True, force_ascii=False)


def read(path):
    batches = read_batches(open_table(path, required=WANTED), WANTED)[1]
    return [pair for b in batches for pair in zip(*(ids_in(b, role).to_pylist() for role in WANTED), strict=True)]


@pytest.fixture
def pairs_in(tmp_path):
    def pairs(content, name="é vents"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read(tmp_path / name)

    return pairs


@pytest.fixture(params=[1 << 18, 100], ids=["one block", "many blocks"])
def block_size(request, monkeypatch):
    monkeypatch.setattr(unpacking, "CHUNK_BYTES", request.param)


def zipped(content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("folder/events", content)
    return file.getvalue()


PACKERS = {
    "gzip": gzip.compress,
    "gzip in parts": lambda content: gzip.compress(content[:50]) + gzip.compress(content[50:]),
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zstd": lambda content: pa.compress(content, "zstd", asbytes=True),
    "zip": zipped,
}


@pytest.mark.parametrize("pack", [bytes, *PACKERS.values()], ids=["plain", *PACKERS])
@pytest.mark.parametrize("content", [CSV.encode(), JSON.encode(), FRAME.to_parquet()], ids=["csv", "json", "parquet"])
def test_format_and_packing_are_told_from_the_content(pairs_in, block_size, content, pack):
    assert pairs_in(pack(content)) == PAIRS


SAVED_AS = {
    "semicolons": FRAME.to_csv(index=False, sep=";"),
    "tabs in UTF-16": FRAME.to_csv(index=False, sep="\t", lineterminator="\r\n").encode("utf-16"),
    "all quoted": FRAME.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "row numbers": FRAME.to_csv(),
    "byte-order mark": CSV.encode("utf-8-sig"),
    "old Mac line ends": CSV.replace("\n", "\r"),
    "declared separator": "sep=|\n" + FRAME.to_csv(index=False, sep="|"),
    "title": "My events\n\n" + CSV,
    "empty rows": CSV.replace("u3,", "\n,,\n \nu3,") + ",,\n\n",
    "no last line end": CSV.rstrip(),
    "spaces": CSV.replace(',"Said', ', "Said').replace("u3,", " u3 , "),
    "other case": CSV.replace("user_id,book_id", "User ID,bookId"),
    "two files joined": CSV.replace("u3,", "user_id,book_id,review\nu3,"),
    "short and long rows": CSV.replace('u3,3,"Said ""no"",\nthen left"', "u3,3").replace('"\nu5', '",\nu5'),
    "inch mark": CSV.replace('u3,3,"Said ""no"",\nthen left"', 'u3,3,a 5" disk'),
    "ids as floats": FRAME.astype({"book_id": float}).to_csv(index=False),
    "JSON with blank lines": "\n" + JSON.replace("\n", "\r\n\r\n"),
    "JSON in UTF-16": JSON.encode("utf-16"),
    "JSON with mixed ids": JSON.replace('"3"', "3").replace('"4"', "4.0"),
    "JSON from Python": JSON.replace('"book_id":"3"', r'"x":NaN,"y":"\ud83d","book_id":"3"'),
}


@pytest.mark.parametrize("content", SAVED_AS.values(), ids=SAVED_AS)
def test_files_as_people_save_them_give_the_same_events(pairs_in, block_size, content):
    assert pairs_in(content) == PAIRS


def test_the_encoding_is_settled_by_the_first_text_that_is_not_ascii(pairs_in):
    names = ["José García", "Françoise Légère", "Jürgen Müller"]
    content = "user_id,book_id\n" + "a,1\n" * 100_000 + "".join(f"{name},2\n" for name in names)
    assert [user for user, _ in pairs_in(content.encode("cp1252"))[-3:]] == names


def test_text_that_looks_like_a_key_is_only_text(pairs_in):
    review = {"text": '", "book_id": "9', "reply": {"user_id": "z"}, "book_id": "1", "user_id": "a"}
    assert pairs_in(json.dumps(review)) == [("a", "1")]


def test_workbooks_and_frames_are_read(tmp_path):
    with pd.ExcelWriter(tmp_path / "events.xlsx") as workbook:
        pd.DataFrame({"About": ["Events"]}).to_excel(workbook, sheet_name="Cover")
        FRAME.astype({"book_id": int}).to_excel(workbook, sheet_name="Events", startrow=2)
    assert read(tmp_path / "events.xlsx") == PAIRS
    assert read(FRAME.astype({"book_id": float, "user_id": "category"}).set_index("user_id")) == PAIRS


FAULTS = {
    "user_id,book_id,stars\na,1,5\nb,2": "row 3: the file is cut off",
    'user_id,book_id,text\na,1,x\nb,2,"open\nc,3,x\n': "row 3: a quotation mark is never closed",
    'user_id,book_id,text\na,1,"open\nb,2,"shut"\nc,3,x\n': "row 2: a quotation mark is never closed",
    "user_id,book_id\n" + "a,1\n" * 50 + "\nb,2,3\n": "row 53: has more cells",
    "user_id,book_id\na,1\n\nb,\n": "row 4, column 'book_id': the id is blank",
    "user_id,book_id\n1.23457E+17,1\n": "row 2, column 'user_id': .* lost digits",
    "user_id,book_id\na,1\nb,\0\0\0": "line 3: is not text",
    "user_id,title\na,1\n": "no item column.*--item-column",
    "user_id,book_id,user_id\na,1,b\n": "more than one column is named 'user_id'",
    "": "is empty",
    JSON[:-9]: "line 40: is not one whole JSON object",
    JSON.replace('"book_id":"30"', '"book_id":"30'): "line 31: is not one whole JSON object",
    JSON.replace('"book_id":"30",', ""): "line 31: has no 'book_id'",
    JSON.replace('"30"', "null"): "line 31, column 'book_id': the id is blank",
    JSON.replace('"30"', "[30]"): "line 31: an id must be text or a number",
    FRAME.to_json(orient="records"): "line 1: .*an array.*JSON lines",
    FRAME.to_parquet()[:-30]: "cut off or damaged",
}


@pytest.mark.parametrize(("content", "message"), FAULTS.items(), ids=FAULTS.values())
def test_a_fault_is_reported_with_its_place(pairs_in, block_size, content, message):
    with pytest.raises(InputError, match=message):
        pairs_in(content)


@pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)
def test_a_packed_file_that_is_cut_anywhere_is_never_read_as_whole(pairs_in, pack):
    packed = pack(CSV.encode())
    for end in range(8, len(packed), 11):
        with pytest.raises(InputError, match="cut off"):
            pairs_in(packed[:end])


def test_a_cut_off_gzip_file_names_the_line_where_it_ends(pairs_in):
    content = b"user_id,book_id\n" + b"a,1\n" * 999
    stored = gzip.compress(content, compresslevel=0)
    with pytest.raises(InputError, match="line 501: the file is cut off"):
        pairs_in(stored[: stored.index(b"a,1") + 4 * 499 + 2])


def test_a_changed_byte_in_a_gzip_file_is_noticed(pairs_in):
    with pytest.raises(InputError, match="damaged"):
        pairs_in(gzip.compress(CSV.encode(), compresslevel=0).replace(b"u11", b"u12"))


def test_an_endless_line_is_refused(pairs_in, monkeypatch):
    monkeypatch.setattr(limits, "LINE_BYTES", 300_000)
    with pytest.raises(InputError, match="line 2: more than the limit"):
        pairs_in("user_id,book_id\n" + "a" * 2_000_000)


@given(st.lists(st.text('ab ,;"\n', max_size=8), min_size=1, max_size=30), st.sampled_from([0, 1]), st.integers(40, 99))
def test_whatever_the_csv_module_writes_is_read_back_at_any_block_size(tmp_path_factory, reviews, quoting, size):
    path = tmp_path_factory.mktemp("csv") / "events.csv"
    with path.open("w", newline="") as file:
        rows = [(f"u{n}", review, n) for n, review in enumerate(reviews)]
        csv.writer(file, quoting=quoting).writerows([("user_id", "review", "book_id"), ("u", "", 0), *rows])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(unpacking, "CHUNK_BYTES", size)
        assert read(path)[1:] == [(user, str(book)) for user, _, book in rows]


@given(st.sampled_from([CSV.encode(), JSON.encode(), FRAME.to_parquet()]), st.integers(0, 2000), st.binary(max_size=4))
def test_damage_gives_a_message_or_costs_at_most_the_record_that_it_hit(tmp_path_factory, content, at, noise):
    path = tmp_path_factory.mktemp("damaged") / "events"
    path.write_bytes(content[:at] + noise + content[at + len(noise) :])
    try:
        assert len(read(path)) >= len(PAIRS) - 1
    except InputError as error:
        assert str(path) in str(error)


@pytest.mark.parametrize("content", [CSV, JSON, gzip.compress(FRAME.to_parquet())], ids=["csv", "json", "parquet"])
def test_a_streamed_file_may_be_past_the_limits_of_a_whole_one(pairs_in, block_size, monkeypatch, content):
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    monkeypatch.setattr(limits, "CELLS", 10)
    assert pairs_in(content) == PAIRS
