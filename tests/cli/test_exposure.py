import io

import dense_exposure as dense
import pandas as pd
import pytest

from altruism.experiment.exposure import Rival, measure_exposure

COMMAND = ("exposure", "ratings.csv", "--to", "target.txt", "--learner", "ease", "--user-column", "who")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ratings = pd.DataFrame(dense.tastes(60, 40)).rename_axis(index="who", columns="item").stack().rename("rating")
    ratings.to_csv("ratings.csv")
    (tmp_path / "target.txt").write_text("3\n11\n20\n")
    (tmp_path / "members.txt").write_text("1\n2\n3\n4\n")


def table(run):
    assert run.status == 0, run.err
    return pd.read_csv(io.StringIO(run.out))


def test_listed_members_without_a_holdout_give_one_row_of_the_fixed_columns(altruism):
    rows = table(altruism(*COMMAND, "--members", "members.txt", "--holdout", "0", "--csv"))
    assert list(rows)[:7] == ["learner", "action", "fraction", "draw", "members", "reach_before", "reach_after"]
    assert rows.iloc[:, :5].to_numpy().tolist() == [["ease", "add", 1, 1, 4]]


@pytest.mark.parametrize(("flag", "frame"), [("--csv", "draws"), ("--effects", "effects"), ("--by-item", "items")])
def test_every_option_reaches_the_function(altruism, flag, frame):
    typed = (
        "--set penalty=5 --fraction 1/4 --action avoid --per-member 1 --recruit nearest --top 4 --holdout 10% "
        "--control --draws 2 --seed 3 --rival-to 7 --rival-action avoid --rival-fraction 0.2 --rival-recruit farthest"
    )
    options = {"fraction": 0.25, "action": "avoid", "per_member": 1, "recruit": "nearest", "top": 4, "holdout": 0.1}
    options |= {"control": True, "draws": 2, "seed": 3, "rival": Rival("7", "avoid", fraction=0.2, recruit="farthest")}
    result = measure_exposure(
        "ratings.csv", "target.txt", "ease", settings={"penalty": 5}, user_column="who", **options
    )
    expected = pd.read_csv(io.StringIO(getattr(result, frame).to_csv(index=False)))
    pd.testing.assert_frame_equal(table(altruism(*COMMAND, *typed.split(), flag)), expected)


def test_people_get_a_table_with_verdicts_and_nulls(altruism):
    run = altruism(*COMMAND, "--fraction", "0.2", "--fraction", "0", "--control", "--rival-members", "members.txt")
    for words in ("Members: 12.", "no detectable effect", "control", "by retraining alone", "The rival has 4 members"):
        assert words in run.out
    assert "changed nothing" in run.err


@pytest.mark.parametrize("options", [("--set", "penalty"), ("--set", "penalty=x"), ("--effects", "--by-item")])
def test_a_wrong_option_is_refused(altruism, options):
    run = altruism(*COMMAND, *options)
    assert (run.status, run.out) == (2, "") and options[1].split("=")[0] in run.err


def test_labels_name_the_target_the_rivals_target_and_the_items(altruism, tmp_path):
    (tmp_path / "titles.csv").write_text("id,title\n" + "".join(f"{item},Book {item}\n" for item in range(40)))
    command = ("exposure", "ratings.csv", "--user-column", "who", "--learner", "ease", "--draws", "2", "--by-item")
    by_id = table(altruism(*command, "--to", "3", "--rival-to", "7"))
    by_title = table(altruism(*command, "--to", "Book 3", "--rival-to", "Book 7", "--labels", "titles.csv"))
    assert len(by_id) > 0
    pd.testing.assert_frame_equal(by_title, by_id.assign(to="Book 3", item=by_id["item"].map("Book {}".format)))
