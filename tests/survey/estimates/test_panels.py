"""The same people in several waves."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats import multivariate
from surveys import pid, write_export, write_study

from altruism.data.errors import InputError
from altruism.survey import analyse, banner_book, compare, load_waves, respondent_data

PANEL = "[survey]\npanel = true"


def returning(folder, settings):
    """Of 40 people, 36 come back in another order, 10 of them turning from No to Yes, and 2 are new."""
    again = [{"PROLIFIC_PID": pid(n), "Q1": "Yes" if n <= 20 else "No"} for n in (*range(36, 0, -1), 90, 91)]
    write_export(folder / "two.csv", again, first=100, day="2025-07-01")
    first = [{"Q1": "Yes" if n <= 10 else "No"} for n in range(1, 41)]
    return write_study(folder, first, f'[[survey.wave]]\nname = "two"\nexport = "two.csv"\n{settings}')


def test_a_wave_of_earlier_participants_stops_and_names_the_setting(tmp_path):
    with pytest.raises(InputError, match=r"36 of its 38 responses .* `panel = true`"):
        load_waves(returning(tmp_path, ""))
    assert len(load_waves(returning(tmp_path, "[survey]\npanel = false"))[1].answers) == 2


def test_a_change_is_paired_and_yes_or_no_is_one_test(tmp_path):
    survey = analyse(returning(tmp_path, PANEL))
    change = survey.changes.set_index("answer").loc["Yes"]
    assert [change["first_base"], change["p"], change["p_holm"]] == pytest.approx([36, 2 / 1024, 2 / 1024])
    assert survey.retention.iloc[1][["new", "lost", "retained"]].tolist() == [2, 4, 0.9]


def test_long_and_wide_exports_have_one_key_for_each_person_and_no_id(tmp_path):
    study = returning(tmp_path, PANEL)
    long, wide = respondent_data(study).data, respondent_data(study, wide=True).data
    assert (len(long), long["person"].nunique(), len(wide)) == (78, 42, 42)
    assert ((wide["Q1_one"] == "No") & (wide["Q1_two"] == "Yes")).sum() == 10
    assert "abcdefabcdef" not in long.to_csv() + wide.to_csv()


def test_plain_ids_are_people_even_where_few_answers_change(study_of):
    first = [1, 2, 3, 4, 5] * 6
    second = [2, 3, *first[2:]]
    study = study_of(
        PANEL + "\n[survey.question.q]\nrange = [1, 5]",
        {"id": range(1, 31), "q": first},
        {"id": range(1, 31), "q": second},
    )
    expected = pytest.approx(stats.ttest_rel(first, second).pvalue)
    assert analyse(study).trends.mean_changes["p"].tolist() == [expected]
    assert compare(study, "q", "wave").test.p == expected


def test_a_panel_needs_ids(study_of):
    with pytest.raises(InputError, match="name it as `participant`"):
        load_waves(study_of(PANEL, {"q": ["a", "b"] * 5}))


def test_a_panel_has_one_change_wherever_it_is_asked_for(study_of):
    """Those who score highest leave, so the waves' own means fall while everyone who stays rises."""
    random = np.random.default_rng(0)
    before = np.sort(random.integers(20, 80, 90))
    after = before[:60] + random.integers(-2, 6, 60)
    waves = [{"id": range(len(x)), "q": x, "high": np.where(x > 45, "Yes", "No")} for x in (before, after)]
    study, expected = study_of(PANEL, *waves), stats.ttest_rel(after, before[:60])
    long = pd.concat([pd.DataFrame(wave).assign(time=n) for n, wave in enumerate(waves)])
    survey, change = analyse(study), pytest.approx([np.mean(after - before[:60]), expected.pvalue])
    assert survey.trends.mean_changes.iloc[0][["difference", "p"]].tolist() == change
    for found in (compare(study, "q", "wave"), compare(long, "q", "time", person="id")):
        assert (found.groups.iloc[1][["difference", "p"]].tolist(), found.test.test) == (change, "paired t")
    parts = ["difference", "low", "high", "p"]
    shares = survey.changes.query("answer == 'Yes'").iloc[0][parts].tolist()
    assert compare(study, "high", "wave").contrasts.iloc[0][parts].tolist() == pytest.approx(shares)
    assert set(banner_book(study, "wave").cells.query("question == 'q'")["letters"]) == {""}


def test_three_waves_get_hotellings_test():
    scores = np.random.default_rng(0).normal(size=(25, 3)) + np.array([0, 0.3, 0.5])
    long = pd.DataFrame(scores).rename_axis("id").melt(var_name="time", ignore_index=False)
    expected = multivariate.test_mvmean(np.diff(scores))
    assert compare(long, "value", "time", person="id").test.p == pytest.approx(expected.pvalue)
