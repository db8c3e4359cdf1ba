import numpy as np
import pandas as pd
import pytest

from altruism.data.errors import InputError
from altruism.data.ratings import Ratings
from altruism.experiment.titles import titled

RATINGS = Ratings(np.eye(4), pd.Index(list("abcd")), pd.Index(["1", "2", "3", "4"]))


def test_a_shared_title_gains_the_id_and_an_item_without_one_keeps_it():
    assert titled(RATINGS, {1: "Emma", 2: "Emma", 3: "Dune", 4: ""}).items.tolist() == [
        "Emma (1)",
        "Emma (2)",
        "Dune",
        "4",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,title\n1,Emma\n1.0,Dune\n", "row 3: gives item '1' a second title"),
        ("id,title\n9,Emma\n", "a title for no item"),
        ("id,year\n1,1815\n", "no column is named 'title'"),
    ],
)
def test_a_file_that_cannot_be_right_is_refused(tmp_path, text, message):
    (tmp_path / "titles.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        titled(RATINGS, tmp_path / "titles.csv")
