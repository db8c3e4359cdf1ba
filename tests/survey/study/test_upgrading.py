"""A study that the release of format 1 wrote, with its record, its marks and a withdrawal."""

import shutil
import tomllib
from pathlib import Path

import pytest
from surveys import snapshot, write_table

from altruism.data.errors import InputError
from altruism.survey import add_wave, analyse, answer_lists, final_codes, forget, load_wave, respondent_data

FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "scores-format-1" / "study"
MEANS = {"agree": 235 / 59, "warmth": 102 / 59}


@pytest.fixture
def study(tmp_path):
    return Path(shutil.copytree(FORMAT_1, tmp_path / "study"))


def settings_of(study):
    return tomllib.loads((study / "study.toml").read_text(encoding="utf-8"))


def means_of(study):
    return analyse(study, "2026-03").numbers.set_index("question")["mean"].to_dict()


def test_it_opens_whole_and_unchanged_with_known_scores_alone(study):
    before, data = snapshot(study), respondent_data(study).data
    assert (len(data), data["why_price"].sum(), data["rating"].count()) == (59, 20, 59)
    assert means_of(study) == pytest.approx(MEANS)
    assert set(load_wave(study).questions["bitter"].choices) == {"Somewhat bitter", "Somewhat sweet", "Very bitter"}
    assert snapshot(study) == before


def test_upgrading_keeps_declared_orders_and_drafts_the_guesses(study):
    before = respondent_data(study).data
    drafts = answer_lists(study).table
    assert drafts["questions"].tolist() == ["bitter", "often", "rating"] and not drafts["confirmed"].any()
    assert settings_of(study)["format"] == 2 and means_of(study) == pytest.approx(MEANS)
    assert respondent_data(study).data.equals(before)
    upgraded = snapshot(study)
    answer_lists(study)
    assert snapshot(study) == upgraded


def test_adding_a_wave_upgrades_the_earlier_ones(study):
    columns = {
        "group": "AB" * 9,
        "agree": ["Agree", "Disagree"] * 9,
        "warmth": ["Hot"] * 18,
        "why": map(str, range(18)),
    }
    add_wave(study, write_table(study.parent / "later.csv", columns), wave="later")
    assert (settings_of(study)["format"], len(settings_of(study)["survey"]["answers"])) == (2, 3)
    assert analyse(study).trends.means.query("question == 'agree'")["mean"].tolist() == [pytest.approx(235 / 59), 3]


def test_a_withdrawal_shuts_out_the_releases_that_would_ignore_it(study):
    forget(study, load_wave(study).answers.index[0])
    assert settings_of(study)["format"] == 2 and len(answer_lists(study).table) == 3


def test_a_scale_on_guessed_scores_waits_for_its_lists_and_lets_coding_go_on(study):
    with (study / "study.toml").open("a", encoding="utf-8") as file:
        file.write('[survey.scale.habit]\nitems = ["often", "warmth"]\n')
    assert final_codes(study).sum().tolist() == [20]
    with pytest.raises(InputError, match="`altruism survey lists STUDY` drafts it"):
        analyse(study)
    answer_lists(study, confirm="rarely_to_always")
    assert means_of(study)["habit"] == pytest.approx((146 + 102) / 59 / 2)
