import numpy as np
import pandas as pd
import pytest


@pytest.mark.parametrize(
    ("name", "genres", "drop"),
    [("goodbooks", "genres", []), ("movielens", "movies", ["--drop", "IMAX", "--drop", "(no genres listed)"])],
)
def test_real_files_give_the_stored_matrices(altruism, shared, tmp_path, name, genres, drop):
    folder, out = shared / "data" / "ratings", tmp_path / "m.csv"
    events = folder / f"{name}_ratings.csv.gz"
    assert altruism("matrix", events, "--genres", folder / f"{name}_{genres}.csv.gz", *drop, "--out", out).status == 0
    assert out.read_bytes() == (folder / f"{name}_matrix.csv").read_bytes()


@pytest.fixture
def events(tmp_path):
    (tmp_path / "events.csv").write_text("user,book\nb,1\na,2\na,2\na,3\n")
    return tmp_path / "events.csv"


def test_events_without_a_genre_are_reported(altruism, events, tmp_path):
    (tmp_path / "genres.csv").write_text("book,genre\n1,poetry\n2,romance\n")
    run = altruism("matrix", events, "--genres", tmp_path / "genres.csv", "--out", tmp_path / "m.csv")
    assert "1 of 4 events (25.0%)" in run.err
    assert (tmp_path / "m.csv").read_text() == "user,romance,poetry\na,2,0\nb,0,1\n"


def test_a_matrix_of_items_has_a_row_for_each_rating(altruism, events, tmp_path):
    assert "a 2 x 3 matrix" in altruism("matrix", events, "--out", tmp_path / "m.csv").out
    assert (tmp_path / "m.csv").read_text() == "user,book,rating\na,2,2\na,3,1\nb,1,1\n"


def test_bad_input_leaves_earlier_output_as_it_was(altruism, events, tmp_path):
    (tmp_path / "m.csv").write_text(earlier := "user,poetry\na,1\n")
    events.write_text("user,book\na,1\nb")
    run = altruism("matrix", events, "--out", tmp_path / "m.csv")
    assert (run.status, run.out) == (2, "")
    assert "row 3" in run.err
    assert (tmp_path / "m.csv").read_text() == earlier


@pytest.mark.parametrize(("name", "message"), [("events.csv", "may hold someone"), ("m.docx", "'.csv'")])
def test_an_output_name_that_will_not_do_is_refused(altruism, events, tmp_path, name, message):
    before = events.read_bytes()
    run = altruism("matrix", events, "--out", tmp_path / name)
    assert run.status == 2
    assert message in run.err
    assert events.read_bytes() == before


def test_a_matrix_of_items_gives_the_same_simulation_in_every_format(altruism, tmp_path):
    pairs = np.random.default_rng(0).integers([60, 12], size=(500, 2))
    pd.DataFrame(pairs, columns=["user", "book"]).to_csv(tmp_path / "events.csv", index=False)
    outs = [tmp_path / f"m.{suffix}" for suffix in ("csv", "tsv.gz", "parquet", "xlsx", "npz")]
    for out in outs:
        altruism("matrix", tmp_path / "events.csv", "--out", out)
    runs = [altruism("simulate", out, "--from", "3", "--to", "7", "--draws", "2", "--csv") for out in outs]
    assert [run.status for run in runs] == [0] * len(outs)
    assert len({run.out for run in runs}) == 1


def test_one_of_several_sheets_of_events_must_be_named(altruism, events, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "events.xlsx") as book:
        for sheet, rows in (("All", 4), ("May", 3)):
            pd.read_csv(events).head(rows).to_excel(book, sheet_name=sheet)
    assert "--sheet" in altruism("matrix", path, "--out", tmp_path / "m.csv").err
    assert "from 3 events" in altruism("matrix", path, "--sheet", "May", "--out", tmp_path / "m.csv").out
