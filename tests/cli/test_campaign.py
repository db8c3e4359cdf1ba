import io
import sys
from pathlib import Path

import dense_exposure as dense
import pandas as pd
import pytest

from altruism.experiment import plan_campaign

COMMAND = ("campaign", "ratings.csv", "--to", "target.txt", "--out", "plan.csv")
OWN = """
import numpy as np

class Sums:
    seeded = False

    def fit(self, ratings, seed):
        return lambda users: np.tile(ratings.sum(axis=0), (len(users), 1))
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    ratings = pd.DataFrame(dense.stars(90, 40)).rename_axis(index="user", columns="item").stack().rename("rating")
    ratings.to_csv("ratings.csv")
    Path("target.txt").write_text("3\n11\n20\n")
    Path("volunteers.txt").write_text("\n".join(map(str, range(40))))
    Path("own_learner.py").write_text(OWN)


def test_every_option_reaches_the_function_and_exposure_follows_the_plan(altruism):
    shared = ("--set", "penalty=5", "--liked", "3", "--top", "4")
    run = altruism(*COMMAND, *shared, "--clicks", "6", "--volunteers", "volunteers.txt", "--for", "fans")
    options = {"settings": {"penalty": 5}, "liked": 3, "top": 4, "volunteers": "volunteers.txt", "audience": "fans"}
    expected = plan_campaign("ratings.csv", "target.txt", 6, **options)
    pd.testing.assert_frame_equal(pd.read_csv("plan.csv"), expected.plan.astype(int))
    assert f"{expected.reach_before} before and {expected.reach_after} after" in run.out and "3 or more" in run.err

    replay = altruism(
        "exposure", *COMMAND[1:4], *shared, "--learner", "ease", "--plan", "plan.csv", "--holdout", "0", "--csv"
    )
    assert pd.read_csv(io.StringIO(replay.out))["fans_reach_after"].tolist() == [expected.reach_after]


def test_a_learner_of_ones_own_is_planned_for_on_ease_and_says_so(altruism):
    run = altruism(*COMMAND, "--clicks", "9", "--learner", "own_learner.py:Sums", "--survival", "--workers", "1")
    assert "The plan is made on ease" in run.out and "How much of the gain survives" in run.out


def test_a_reach_that_no_plan_has_is_said(altruism):
    run = altruism(*COMMAND, "--reach", "90", "--clicks", "3")
    assert run.status == 1 and "No plan was found that reaches 90 users" in run.out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--learner", "own_learner.py"), "which class"),
        (("--learner", "own_learner.py:Sum"), "could not be made"),
        (("--learner", "other.py:Sums"), "no such file"),
        (("--out", "plan.xlsx"), "End the name in .csv"),
        (("--out", "ratings.csv"), "ratings.csv"),
    ],
)
def test_a_wrong_option_is_refused_and_nothing_is_lost(altruism, options, message):
    ratings = Path("ratings.csv").read_bytes()
    run = altruism(*(COMMAND[:4] if "--out" in options else COMMAND), "--clicks", "3", *options)
    assert run.status == 2 and message in run.err and Path("ratings.csv").read_bytes() == ratings
