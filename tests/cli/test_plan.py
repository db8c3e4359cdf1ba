import json

import pandas as pd
import pytest
from theory_cases import D1, D1_ALPHA, D1_MEMBERS


@pytest.fixture
def plan(altruism, tmp_path):
    pd.DataFrame(D1, columns=list("abcd")).rename(index="u{}".format).to_csv(tmp_path / "d1.csv", index_label="user")
    return lambda *options: altruism("plan", tmp_path / "d1.csv", "--alpha", D1_ALPHA, *options)


def test_json_holds_the_range_and_algorithm_1_for_a_file_of_members(plan, tmp_path):
    (tmp_path / "members.txt").write_text("".join(f"u{member}\n" for member in D1_MEMBERS))
    found = json.loads(plan("--item", "c", "--members", tmp_path / "members.txt", "--json").out)
    keys = ["algorithm_1", "eta_low", "eta_high", "members", "welfare_before", "welfare_after"]
    assert [found[key] for key in keys] == pytest.approx([0.8859417, 0.348466, 1, 100, 200, 210])


def test_without_members_it_says_who_should_join(plan):
    out = plan("--item", "c").out
    assert "6, proved the fewest" in out
    assert "It accepts a collective of 18." in out
    assert out.count("0.9295") == 7


def test_the_recruits_as_csv_are_a_file_of_members(plan, tmp_path):
    (tmp_path / "members.csv").write_text(plan("--item", "c", "--csv").out)
    found = json.loads(plan("--item", "c", "--members", tmp_path / "members.csv", "--json").out)
    assert (found["members"], found["algorithm_1"], found["welfare_after"]) == (6, 0, 210)


def test_the_target_may_be_a_file_of_items(plan, tmp_path):
    (tmp_path / "items.txt").write_text("c\nd\n")
    found = json.loads(plan("--item", tmp_path / "items.txt", "--json").out)
    assert (found["items"], found["algorithm_1"]) == (["c", "d"], None)
    assert [run["rank"] for run in found["effects"]] == [2, 3]


@pytest.mark.parametrize("options", [[], ["--general"]])
def test_having_no_plan_is_an_answer_and_not_an_error(plan, options):
    run = plan("--item", "a", *options)
    assert run.status == 0
    assert run.out.startswith("No effective plan was found. The target already adds a dimension")


@pytest.mark.parametrize(
    "options", [["--item", "z"], ["--item", "c", "--members", "none.txt"], ["--item", "c", "--json", "--csv"]]
)
def test_bad_input_exits_with_status_2_and_prints_no_result(plan, options):
    run = plan(*options)
    assert (run.status, run.out) == (2, "")
    assert "Error" in run.err


def test_the_reading_options_reach_the_reader(plan):
    assert "unknown column 'who'" in plan("--item", "c", "--user-column", "who").err
    assert "unknown encoding" in plan("--item", "c", "--encoding", "klingon").err
