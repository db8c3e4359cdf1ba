import dense_exposure as dense
import pandas as pd
import pytest

from altruism.data import InputError
from altruism.experiment.exposure import measure_exposure

STARS = dense.stars(60, 40)


def followed(plan):
    return measure_exposure(dense.labelled(STARS), "3", "ease", plan=plan, holdout=0, liked=3).draws.iloc[0]


def test_a_plan_adds_lowers_and_withholds_as_a_dense_refit_does():
    users, acted = range(30), STARS.copy()
    acted[users, 3] = [5] * 24 + [1] * 3 + [0] * 3
    row = followed(pd.DataFrame({"user": users, "item": 3, "rating": acted[users, 3]}))
    lists = dense.lists(dense.ease((acted >= 3).astype(float)), acted, 10)[30:]
    assert (row["members"], row["reach_after"]) == (30, sum(3 in each for each in lists))
    assert row["changes"] == (acted != STARS).sum() < 30
    assert row["reach_after"] > row["reach_before"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("user,item\n", "has no"),
        ("user,item\n1,3\n99,3\n", "3.*'99'"),
        ("user,item\n1,3\n2,3\n1,3\n", "4.*repeats"),
        ("user,item,rating\n1,3,five\n", "five"),
        ("user,item,rating\n1,3,5\n2,3,50\n", "3, column 'rating': 50 is above"),
        ("user,item,Bewertung\n1,3,0\n", "numbers in 'Bewertung'"),
        ("user,rating\n1,5\n", "item"),
    ],
)
def test_a_wrong_row_is_named(tmp_path, text, message):
    (tmp_path / "plan.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        followed(tmp_path / "plan.csv")
