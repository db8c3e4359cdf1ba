import contextlib

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from altruism.data.errors import InputError
from altruism.data.ratings import Ratings, read_ratings
from altruism.experiment.selection import item_positions, user_positions

RATINGS = Ratings(
    np.eye(4),
    pd.Index(["007", "12", "Zoë", "1-3"], name="reader"),
    pd.Index(["comics, graphic", "children", "NA", "sci-fi"]),
)


def saved(folder, text, encoding="utf-8"):
    (path := folder / "my list.txt").write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "007\n12\nZoë",
        "Zoë\r\n\r\n 12 \r\n7\r\n12.0\r\n",
        "007, 12, zoë\n",
        "Our book club\n\nUser ID\n007\n12\nZoë\n",
        'joined;reader\n12;"007"\n7;12\n7;Zoë\n',
        ",user_id\n0,007\n1,12\n2,Zoë\n",
        "007\nuser\n12\nZoë\n",
    ],
)
def test_users_are_found_however_the_list_was_saved(tmp_path, text, encoding):
    assert user_positions(RATINGS, saved(tmp_path, text, encoding)).tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    "text", ["comics, graphic\nNA", 'genre\n"comics, graphic",\nNA,\n', 'item,note\nNA,x\n"Comics, Graphic",y\n']
)
def test_an_item_may_hold_a_comma(tmp_path, text):
    assert item_positions(RATINGS, saved(tmp_path, text)).tolist() == [0, 2]


def test_a_workbook_and_a_python_list_serve_too(tmp_path):
    pd.DataFrame({"Members": [7, 12]}).to_excel(tmp_path / "club.xlsx", index=False)
    assert user_positions(RATINGS, tmp_path / "club.xlsx").tolist() == [0, 1]
    assert user_positions(RATINGS, pd.Series([12.0, 7.0])).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("008\n12\n", "row 1: user '008' is not in the ratings"),
        ("12\n13\n", "row 2: user '13'"),
        ("1.2\n", "row 1: user '1.2'"),
        ("user\n", "names no user"),
        ("12,5\n007,4\n", "Put the heading"),
        ("id,user\n12,007\n", "could be 'id', 'user'"),
        ("1.23E+11\n", "lost digits"),
    ],
)
def test_no_entry_is_guessed_at_or_dropped(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        user_positions(RATINGS, saved(tmp_path, text))


@given(st.lists(st.sampled_from(["12", "id", "user", "NA", "comics, graphic", *',;\t"\n\n \0é'])).map("".join))
def test_any_text_gives_positions_or_a_message(tmp_path_factory, text):
    path = saved(tmp_path_factory.getbasetemp(), text)
    for positions in (user_positions, item_positions):
        with contextlib.suppress(InputError):
            assert set(positions(RATINGS, path)) <= {0, 1, 2, 3}


def test_a_workbook_gives_the_one_sheet_that_names_users(tmp_path):
    ratings = read_ratings(pd.DataFrame({"a": [1, 0], "b": [0, 1]}, ["ann", "bob"]))
    for name, first in (("notes.xlsx", "Recruited in May"), ("two.xlsx", "ann")):
        with pd.ExcelWriter(tmp_path / name) as book:
            for sheet, cell in (("First", first), ("Second", "bob")):
                pd.DataFrame({"id": [cell]}).to_excel(book, sheet_name=sheet, index=False)
    assert user_positions(ratings, tmp_path / "notes.xlsx").tolist() == [1]
    with pytest.raises(InputError, match="'First', 'Second'"):
        user_positions(ratings, tmp_path / "two.xlsx")
