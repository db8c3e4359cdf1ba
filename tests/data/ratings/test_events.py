import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from altruism.data.errors import InputError
from altruism.data.ratings.events import tally
from altruism.data.ratings.events.counting import build_matrix
from altruism.data.tables import batches, grids

EVENTS = pd.DataFrame({"user_id": [10, 10, 10, 9, 9, 200], "book_id": [1, 1, 2, 2, 3, 4]})
GENRES = {1: ["romance", "comics, graphic"], 2: ["romance", "fiction"], 3: ["fiction"], 5: ["poetry"]}
EXPECTED = {"index": ["9", "10", "200"], "columns": ["romance", "comics, graphic"], "data": [[1, 0], [3, 2], [0, 0]]}


def genre_frame(spell=list):
    return pd.DataFrame({"book_id": list(GENRES), "genres": [spell(genres) for genres in GENRES.values()]})


def shelves(genres):
    return dict.fromkeys(genres, 0)


WRITERS = {
    "joined by bars": lambda path: genre_frame("|".join).to_csv(path),
    "joined by semicolons": lambda path: genre_frame("; ".join).to_csv(path),
    "a row for each, repeated": lambda path: pd.concat([genre_frame().explode("genres")] * 2).to_csv(path),
    "Python lists in CSV": lambda path: genre_frame().to_csv(path),
    "JSON in CSV": lambda path: genre_frame(json.dumps).to_csv(path),
    "JSON lists": lambda path: genre_frame().to_json(path, orient="records", lines=True),
    "JSON objects": lambda path: genre_frame(shelves).to_json(path, orient="records", lines=True),
    "Parquet lists": lambda path: genre_frame().to_parquet(path),
    "Parquet structs": lambda path: genre_frame(shelves).to_parquet(path),
}


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_an_event_counts_once_for_each_genre_however_genres_are_listed(tmp_path, write):
    write(tmp_path / "genres")
    counts = build_matrix(EVENTS, tmp_path / "genres", ["Fiction"])
    assert counts.ratings.to_frame().to_dict("split") == EXPECTED
    assert counts.ratings.files == (tmp_path / "genres",)


def test_events_whose_item_has_no_genre_are_reported():
    counts = build_matrix(EVENTS, genre_frame(), "fiction")
    assert counts.events == 6
    assert counts.without_genre.to_dict("list") == {"item": ["3", "4"], "events": [1, 1]}


def test_without_genres_the_matrix_is_sparse_by_item():
    ratings = build_matrix(EVENTS).ratings
    assert isinstance(ratings.values, sparse.csr_array)
    assert list(ratings.items) == ["1", "2", "3", "4"]
    assert ratings.values.toarray().tolist() == [[0, 1, 1, 0], [2, 1, 0, 0], [0, 0, 0, 1]]


def test_genres_that_differ_in_case_are_one():
    genres = pd.DataFrame({"book_id": [1, 2], "genre": ["Poetry", " poetry|POETRY"]})
    assert build_matrix(EVENTS, genres).ratings.to_frame().to_dict("list") == {"Poetry": [1, 3, 0]}


def test_commas_that_may_join_genres_are_not_guessed_at():
    genres = pd.DataFrame({"book_id": [1, 2], "genre": ["Action, Comedy", "Comedy"]})
    with pytest.raises(InputError, match="--genre-separator"):
        build_matrix(EVENTS, genres)
    assert list(build_matrix(EVENTS, genres, genre_separator=",").ratings.items) == ["Comedy", "Action"]
    assert list(build_matrix(EVENTS, genres, genre_separator="|").ratings.items) == ["Action, Comedy", "Comedy"]


def test_columns_with_unusual_names_can_be_given():
    events, genres = EVENTS.set_axis(["who", "what"], axis=1), genre_frame().set_axis(["nr", "kind"], axis=1)
    names = {"user_column": "Who", "item_column": "what", "genre_item_column": "nr", "genre_column": "kind"}
    assert build_matrix(events, genres, ["fiction"], **names).ratings.to_frame().to_dict("split") == EXPECTED


def test_a_genre_that_only_unrated_items_have_can_be_dropped():
    assert build_matrix(EVENTS, genre_frame(), ["fiction", "poetry"]).ratings.to_frame().to_dict("split") == EXPECTED


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((EVENTS, genre_frame(), ["ficton"]), "Did you mean 'fiction'"),
        ((EVENTS, None, ["fiction"]), "--genres"),
        ((EVENTS, "absent.csv"), "absent.csv: no such file"),
        ((EVENTS.head(0),), "no rows"),
        ((EVENTS + 50, genre_frame()), "same ids"),
        ((EVENTS, genre_frame(lambda genres: [{"name": genres[0]}])), "row 1, column 'genres'.*not a list of genres"),
    ],
)
def test_bad_input_is_refused_with_the_cause(arguments, message):
    with pytest.raises(InputError, match=message):
        build_matrix(*arguments)


@given(st.integers(0, 2**32), st.sampled_from([5, 1000]))
def test_counts_equal_a_cross_table_however_events_are_grouped(seed, group):
    random = np.random.default_rng(seed)
    events = pd.DataFrame(random.integers(12, size=(90, 2)), columns=["user", "item"])
    genres = pd.DataFrame({"item": random.integers(15, size=20), "genre": random.choice(list("abcd"), 20)})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tally, "GROUP_EVENTS", group)
        patch.setattr(grids, "BATCH_ROWS", 13)
        patch.setattr(batches, "BATCH_ROWS", 20)
        by_genre, by_item = build_matrix(events, genres), build_matrix(events).ratings
    joined = events.merge(genres.drop_duplicates())
    expected = joined.value_counts(["user", "genre"]).rename(str).to_dict()
    assert by_genre.ratings.to_frame().stack().loc[lambda n: n > 0].to_dict() == expected
    assert by_genre.without_genre["events"].sum() == (~events["item"].isin(genres["item"])).sum()
    assert (
        by_item.to_frame().set_index(["user", "item"])["rating"].to_dict()
        == events.value_counts().rename(str).to_dict()
    )


def test_a_genre_is_one_genre_however_its_letters_are_encoded():
    genres = pd.DataFrame({"book_id": [1, 2, 3], "genres": ["poésie", "poe\u0301sie", "\uff50oésie"]})
    assert build_matrix(EVENTS, genres).ratings.to_frame().sum().to_dict() == {"poésie": 5}
