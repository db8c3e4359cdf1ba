import pytest


@pytest.fixture
def tipping(altruism, tmp_path):
    rows = ["3,0"] * 100 + ["0,9"]
    (matrix := tmp_path / "m.csv").write_text("user,pop,jazz\n" + "".join(f"{n},{row}\n" for n, row in enumerate(rows)))
    return lambda options: altruism("tipping", matrix, *options.split())


def test_csv_has_a_row_for_each_margin_and_blanks_where_nothing_tips(tipping):
    lines = tipping("--from pop --to jazz --margin 5% --margin 50% --csv").out.splitlines()
    assert lines[0].startswith("margin,alpha,fraction,low,high,")
    assert lines[1].split(",")[2:6] == ["0.03", "0.03", "0.03", "3"] and lines[2].startswith("0.5,13.5,,,,")


def test_people_see_whole_percents(tipping):
    assert "3%       3% to 3%" in tipping("--from pop --to jazz --margin 5% --margin 50%").out


@pytest.mark.parametrize("options", ["--to jazz", "--from pop --to jazz --margin -1", "--from pop --to jazz --rank 2"])
def test_bad_input_is_one_message_and_status_2(tipping, options):
    run = tipping(options)
    assert (run.status, run.out, len(run.err.splitlines())) == (2, "", 1)
