import io

import pandas as pd
import pytest

COLUMNS = (
    "from,to,fraction,strength,draw,members,alpha,rank_before,rank_after,welfare_before,welfare_after,"
    "gain_percent,rank_gain_percent,alpha_low,alpha_high"
)


@pytest.fixture
def simulate(altruism, tmp_path):
    matrix = tmp_path / "év ratings.csv"
    rows = ["3,0,0"] * 8 + ["0,2,0", "0,0,1", "0,0,0"]
    matrix.write_text("user,pop,jazz,folk\n" + "".join(f"{user},{row}\n" for user, row in enumerate(rows)))
    return lambda options, *more: altruism("simulate", matrix, *options.split(), *more)


def test_csv_has_a_row_for_each_scenario_and_draw(simulate):
    run = simulate("--from Pop --to jazz --to folk --fraction 1/2 --fraction 0.25 --draws 3 --csv")
    assert run.out.startswith(COLUMNS)
    assert pd.read_csv(io.StringIO(run.out))["members"].tolist() == ([4] * 3 + [2] * 3) * 2
    assert "belong to no group: 1" in run.err


def test_people_see_the_gain_beside_its_window(simulate):
    lines = simulate("--from pop --to jazz --strength 2/3 --strength 0 --control").out.splitlines()
    assert "+8.3%" in lines[3] and " 2 to " in lines[3] and "empty" in lines[4]


def test_members_and_targets_come_from_files(simulate, tmp_path):
    (members := tmp_path / "club.txt").write_text("0\n1\n2\n")
    (items := tmp_path / "authors.txt").write_text("jazz\nfolk\n")
    run = simulate("--eta 1 --csv --by-group --members", members, "--to", items)
    assert pd.read_csv(io.StringIO(run.out))[["from", "group", "users"]].to_numpy().tolist() == [
        ["club.txt", "pop", 8],
        ["club.txt", "jazz", 1],
        ["club.txt", "folk", 1],
    ]


def test_a_grid_is_drawn_along_the_axes_that_vary(simulate, tmp_path):
    simulate("--from pop --to jazz --fraction 0 --fraction 1/2 --alpha 1 --alpha 3 --figures", tmp_path / "out")
    assert sorted(path.name for path in (tmp_path / "out").glob("*.svg")) == [
        "gain-by-size-1.svg",
        "welfare-by-alpha-1.svg",
    ]


def test_sample_ratings_are_labelled_as_generated(altruism, sample_study):
    run = altruism("simulate", sample_study / "ratings.csv", "--from", "romance", "--to", "poetry", "--by-group")
    assert "Generated sample data" in run.err and "7,627" in run.out


@pytest.mark.parametrize("options", ["--from pop --to jaz", "--from pop --to jazz --fraction 2", "--to jazz"])
def test_bad_input_is_one_message_and_status_2(simulate, options):
    run = simulate(options)
    assert (run.status, run.out, len(run.err.splitlines())) == (2, "", 1)


def test_a_list_of_ratings_is_read_by_the_named_columns(altruism, tmp_path):
    (path := tmp_path / "m.csv").write_text("who,what,n\n1,pop,3\n2,pop,3\n3,jazz,2\n")
    options = "--from pop --to jazz --csv --user-column who --item-column what --rating-column n"
    assert altruism("simulate", path, *options.split()).out.startswith(COLUMNS)


def test_members_who_are_shown_the_target_are_counted_apart(simulate):
    row = pd.read_csv(io.StringIO(simulate("--from pop --to jazz --eta 9 --alpha 1.5 --draws 1 --csv").out)).iloc[0]
    assert row[["members", "members_shown_after", "target_shown_after"]].tolist() == [4, 4, 6]
    assert row[["members_shown_before", "target_shown_before"]].tolist() == [0, 1]


def test_items_are_named_by_their_titles(simulate, tmp_path):
    (titles := tmp_path / "titles.csv").write_text("id,title\npop,Pop music\njazz,Bebop\n")
    assert simulate("--from pop --to bebop --csv --labels", titles).out.splitlines()[1].startswith("Pop music,Bebop,")
