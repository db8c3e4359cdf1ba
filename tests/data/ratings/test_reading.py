import tracemalloc
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import sparse

from altruism.data.errors import InputError
from altruism.data.ratings import Ratings, read_ratings
from altruism.data.ratings.forms.writing import write_ratings
from altruism.data.ratings.source import study_ratings

FRAME = pd.DataFrame({"romance": [5, 0.5, 3], "poetry": [0.0, 2, 1]}, pd.Index(["13", "30", "58"], name="user_id"))
SUFFIXES = [".csv", ".tsv", ".txt", ".csv.gz", ".parquet", ".xlsx", ".NPZ"]


@pytest.fixture
def read(tmp_path):
    def ratings(text):
        (tmp_path / "m.csv").write_text(text, "utf-8")
        return read_ratings(tmp_path / "m.csv")

    return ratings


@pytest.mark.parametrize(
    "text",
    [
        "reader no,romance,poetry\n13,5,0\n30,0.5,2\n58,3,1\n",
        "romance,poetry,User ID\n5,0,13\n0.5,2,30\n3,1,58\n",
        ",user_id,romance,poetry\n0,13.0,5,0\n1,30.0,0.5,2\n2,58.0,3,1\n",
        "user_id,romance,Bemerkung,poetry,notes\n13,5,,0,\n30,0.5,asked on 3 May,2,\n58,3,,1,\n",
        "Ratings\n\nuser_id;romance;poetry\n13;5;0\n30;0,5;2\n58;3;1\n",
        "user_id,romance,poetry,Total\n13,5,0,5\n30,0.5,2,2.5\n58,3,1,4\nTotal,8.5,3,11.5\n",
    ],
)
def test_a_matrix_as_people_save_it_gives_the_same_ratings(read, text):
    assert read(text).to_frame().to_dict() == FRAME.to_dict()


@pytest.mark.parametrize(
    "frame",
    [
        FRAME,
        FRAME.reset_index(),
        FRAME.rename_axis(None).rename(int),
        FRAME.rename_axis("who"),
        FRAME.astype(str),
        FRAME.reset_index().astype({"user_id": float}),
    ],
)
def test_a_frame_has_its_ids_in_the_index_or_in_a_column(frame):
    before = frame.copy()
    assert read_ratings(frame).to_frame().to_dict() == FRAME.to_dict()
    pd.testing.assert_frame_equal(frame, before)


def test_a_table_of_user_item_and_rating_is_sparse(read, tmp_path):
    ratings = read("userId;movieId;rating;timestamp\n58;b;1;9\n13;a;4,5;9\n58;a;2;9\n")
    assert isinstance(ratings.values, sparse.csr_array)
    assert (list(ratings.users), list(ratings.items)) == (["13", "58"], ["a", "b"])
    assert ratings.values.toarray().tolist() == [[4.5, 0], [2, 1]]
    assert (read_ratings(ratings.to_frame()).values != ratings.values).nnz == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("user,a,b\nx,1,-2\n", "row 2, column 'b': the rating is negative"),
        ("user,a,b\nx,1,2\ny,,2\n", "row 3, column 'a': the rating is blank"),
        ("user,a,b\nx,1,2\ny,lots,2\n", "row 3, column 'a': 'lots' is not a number"),
        ("user,a,b,c\nx,1,2,NA\ny,1,2,NA\n", "row 2, column 'c': 'NA' is not a number"),
        ("user,a,b\nx,1,1e200\n", "too large"),
        ("user,a,b\n13,1,2\n13.0,1,2\n", "row 3, column 'user': '13' repeats row 2"),
        ("user,a\nx,1\n", "two items"),
        ("user,a,b\n", "a row for each user"),
        ("user,book\nx,1\nx,2\n", "altruism matrix"),
        ("user,book,rating\nx,1,5\nx,2,5\ny,1,-1\n", "row 4, column 'rating': the rating is negative"),
        ("user,book,rating\nx,1,5\nx,2,4\nx,1,3\n", "row 4: user 'x' has rated '1' already"),
    ],
)
def test_a_fault_is_reported_with_its_place(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("kind", [np.array, sparse.csr_array])
def test_what_is_written_is_read_back_the_same(tmp_path, suffix, kind):
    values = np.array([[0, 0, 0], [7, 0.125, 0], [2**40, 0, 0], [1, 1 / 4, 0]])
    users, items = pd.Index(["-5", "007", "=1+1", 'Zoë; "Z"']), pd.Index(["comics, graphic", "@home", "NA"])
    write_ratings(Ratings(kind(values), users, items, dataset="goodreads"), path := tmp_path / f"é m{suffix}")
    back = read_ratings(path)
    assert type(back.values) is type(kind(values))
    assert sparse.csr_array(back.values).toarray().tolist() == values.tolist()
    assert (list(back.users), list(back.items)) == (list(users), list(items))
    assert (back.dataset, back.files) == ("goodreads", (path,))
    assert "UCSD" in back.credit


def test_ids_are_not_written_as_formulas(tmp_path):
    ratings = replace(read_ratings(FRAME), users=pd.Index(["=1+1", "+SUM(A1)", "-7"]))
    write_ratings(ratings, tmp_path / "m.csv")
    write_ratings(ratings, tmp_path / "m.xlsx")
    assert list(pd.read_csv(tmp_path / "m.csv")["user_id"]) == ["'=1+1", "'+SUM(A1)", "-7"]
    assert openpyxl.load_workbook(tmp_path / "m.xlsx").active["A2"].data_type == "s"


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".npz"])
def test_a_sparse_matrix_is_never_made_dense(tmp_path, suffix):
    ids = pd.Index(np.arange(20_000)).astype(str)
    tracemalloc.start()
    write_ratings(Ratings(sparse.eye_array(len(ids), format="csr"), ids, ids), tmp_path / f"m{suffix}")
    assert read_ratings(tmp_path / f"m{suffix}").values.nnz == len(ids)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(ids) ** 2 / 10


def test_npz_files_pass_to_and_from_scipy(tmp_path):
    sparse.save_npz(tmp_path / "theirs.npz", sparse.coo_matrix(FRAME.to_numpy()))
    ratings = read_ratings(tmp_path / "theirs.npz")
    write_ratings(ratings, tmp_path / "ours.npz")
    assert list(ratings.users) == ["0", "1", "2"]
    assert sparse.load_npz(tmp_path / "ours.npz").toarray().tolist() == FRAME.to_numpy().tolist()


def test_a_bad_npz_file_is_refused(tmp_path):
    sparse.save_npz(path := tmp_path / "m.npz", sparse.csr_array(-FRAME.to_numpy()))
    with pytest.raises(InputError, match="negative"):
        read_ratings(path)
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(InputError, match="not a whole sparse matrix"):
        read_ratings(path)


def test_ratings_in_the_place_of_user_ids_are_refused(tmp_path):
    (tmp_path / "m.csv").write_text("a,b,c\n0.25,1,2\n0.5,2,1\n")
    with pytest.raises(InputError, match="'a', holds ratings where the user ids should be"):
        read_ratings(tmp_path / "m.csv")


def test_genres_that_would_read_back_as_a_list_of_ratings_are_refused(tmp_path):
    ratings = Ratings(np.ones((1, 2)), pd.Index(["u"]), pd.Index(["item", "count"]))
    with pytest.raises(InputError, match="npz"):
        write_ratings(ratings, tmp_path / "m.csv")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("u1,1,3\nu2,2,4\n", "row 1: holds data .* header"),
        ("u1,1,1\nu2,2,4\n", "row 1: holds data .* header"),
        ("7\t10\t4\t900000001\n7\t11\t3\t900000002\n", "row 1: holds data .* header"),
        ("ann,Dune,5,2020\nbob,Emma,4,2021\n", "row 1: holds data .* header"),
        ("1::10::4\n2::11::2\n", "'::'"),
        ("user_id,book_id,n_reads\n1,3,1\n2,4,4\n", "'book_id' is not named like a genre.*--rating-column"),
        ("who,filmId,n\n1,3,1\n2,4,4\n", "'filmId' is not named like a genre"),
        ("user,film,rating\n1,3,1\n2,4,4\n", "'rating' is not named like a genre.*--item-column"),
        ("who,what,n\n1,101,1\n2,102,4\n", "'what' seems to hold ids"),
        ("who,what,n,at\n1,3,1,900000001\n2,4,4,900000002\n", "'at' seems to hold ids or times"),
        ("who,what,n\n1,3,1\n1,4,4\n", "repeats row 2.*--item-column"),
        ("who,what,n\n1,Dune,1\n2,Emma,4\n", "--item-column"),
    ],
)
def test_a_table_that_is_no_wide_matrix_is_refused_with_the_true_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    "header", ["user_id,10,11", ",10,11", "person,10,11", "user_id,books,films", "user,book,movie"]
)
def test_items_may_be_numbered_or_named_after_media(read, header):
    assert read(f"{header}\n1,5,0\n2,1,3\n").values.tolist() == [[5, 0], [1, 3]]


def test_headers_may_carry_types(read):
    assert read("user_id:token\titem_id:token\trating:float\n1\t10\t4\n2\t11\t2\n").values.sum() == 6


def test_columns_sheet_and_encoding_can_be_given(tmp_path):
    long = pd.DataFrame({"n": [4, 2], "what": ["Łódź", "b"], "who": ["x", "x"]})
    names = {"user_column": "Who", "item_column": "what", "rating_column": "n"}
    long.to_csv(tmp_path / "m.csv", encoding="cp1250")
    assert list(read_ratings(tmp_path / "m.csv", encoding="cp1250", **names).items) == ["Łódź", "b"]
    with pd.ExcelWriter(path := tmp_path / "m.xlsx") as book:
        FRAME.reset_index(names="who").iloc[:, ::-1].to_excel(book, sheet_name="Wide", index=False)
        long.to_excel(book, sheet_name="Long")
    assert read_ratings(path, **names).values.sum() == 6
    assert list(read_ratings(path, sheet="Wide", user_column="who").users) == list(FRAME.index)
    with pytest.raises(InputError, match="no rating column, such as 'm'"):
        read_ratings(long, **names | {"rating_column": "m"})


def test_a_study_takes_the_reading_options(tmp_path):
    (tmp_path / "ratings.csv").write_text("who,what,n\nx,a,4\nx,b,2\n")
    settings = 'format = 1\n[ratings]\nuser_column = "who"\nitem_column = "what"\nrating_column = "n"\n'
    (tmp_path / "study.toml").write_text(settings)
    assert study_ratings(tmp_path).values.sum() == 6
