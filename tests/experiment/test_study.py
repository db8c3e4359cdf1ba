import dense_learner
import numpy as np
import pandas as pd
import pytest

from altruism.data.errors import InputError
from altruism.experiment import run_experiment, simulate


@pytest.fixture
def study(tmp_path, readers):
    def written(settings="", ratings=None):
        frame = pd.DataFrame(readers.values, readers.users, readers.items) if ratings is None else ratings
        frame.to_csv(tmp_path / "ratings.csv", index_label="user")
        (tmp_path / "study.toml").write_text(f"format = 1\nseed = 3\n[experiment]\n{settings}")
        return tmp_path

    return written


def test_the_sample_study_runs_the_papers_six_scenarios():
    experiment = run_experiment()
    assert experiment.generated
    assert experiment.summary["members"].tolist() == [7627 // 2, 7627 // 3] * 3
    assert experiment.groups.query("not majority")["users"].sum() == 22


def test_without_settings_the_largest_group_uprates_the_minority_as_simulate_would(study, readers):
    experiment = run_experiment(study())
    minority = experiment.groups.query("not majority")["item"].tolist()
    assert sorted(minority) == ["e", "f"]
    expected = simulate(readers, "a", minority, fraction=["1/2", "1/3"], seed=3, control=True, draws=500)
    pd.testing.assert_frame_equal(experiment.summary, expected.summary)


def test_the_tipping_point_is_the_least_collective_that_lifts_the_niche_over_alpha(study):
    values = np.repeat(np.eye(2), [100, 4], axis=0)
    least = next(
        size for size in range(101) if dense_learner.rank(dense_learner.uprated(values, range(size), [1], 0.9), 3.5) > 1
    )
    experiment = run_experiment(study("eta = 0.9\nalpha = 3.5", pd.DataFrame(values, columns=["pop", "jazz"])))
    assert experiment.tipping_point == pytest.approx(least / 100)
    assert experiment.curve["fraction"].is_monotonic_increasing
    assert experiment.curve["fraction"].iloc[[0, -1]].tolist() == [0, 1]


def test_there_is_no_tipping_point_if_the_rank_never_rises(study):
    assert run_experiment(study("alpha = 1e6")).tipping_point is None


def test_each_step_of_alpha_holds_up_to_the_next(study, readers):
    steps = run_experiment(study('to = "e"')).alpha_steps
    between = simulate(readers, "a", "e", alpha=steps["alpha"].rolling(2).mean().dropna(), draws=1, seed=3).draws
    for welfare in ("welfare_before", "welfare_after"):
        assert between[welfare].tolist() == steps[welfare].tolist()[:-1]


def test_lists_of_members_and_items_are_found_beside_the_study(study):
    folder = study('members = "club.txt"\nto = "authors.txt"\nmap_strengths = ["50%", 1]\nmap_fractions = 1')
    (folder / "club.txt").write_text("u1\nu2\nu3\n")
    (folder / "authors.txt").write_text("e\nf\n")
    experiment = run_experiment(folder)
    assert experiment.summary[["from", "to", "members"]].to_numpy().tolist() == [["club.txt", "authors.txt", 3]]
    assert experiment.effort_map["strength"].tolist() == [0.5, 1]


def test_few_draws_for_the_tables_leave_the_findings_their_own(study):
    experiment = run_experiment(study('draws = 2\nalpha = 170\nmargins = ["1%"]'))
    least = experiment.singular_values[2]
    assert (len(experiment.draws), len(experiment.headline)) == (8, 500)
    assert experiment.tipping["alpha"].tolist() == pytest.approx([170, least, 1.01 * least])


def test_a_default_target_whose_title_is_another_items_id_stays_itself(study):
    plain = run_experiment(folder := study("draws = 1\npopular = 5")).targets[0]
    (folder / "titles.csv").write_text(f"id,title\n{plain.name},b\nb,Biography\n")
    titled = run_experiment(study('labels = "titles.csv"\ndraws = 1\npopular = 5')).targets[0]
    assert (titled.name, titled.items) == ("b", plain.items)


def test_no_scenario_is_chosen_from_tied_favourites_or_for_an_item_with_a_handful_of_fans(study):
    stars = pd.DataFrame(np.random.default_rng(0).integers(0, 6, (40, 70))).add_prefix("book ")
    with pytest.raises(InputError, match=r"several items highest.*`members`.*`to`"):
        run_experiment(study(ratings=stars))
    with pytest.raises(InputError, match=r"no minority item has 30 fans.*`members`.*`to`"):
        run_experiment(study(ratings=stars + 9 * np.eye(40, 70)))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('fractions = ["3/2"]', "experiment.fractions: .*between 0 and 1"),
        ('from = "aa"', "experiment: .*unknown genre or item 'aa'. Choose from"),
        ("strenght = 1", "Did you mean 'strength'"),
        ("strength = true", "not a number"),
        ("eta = 1\nstrength = 1", "not both"),
        ("popular = 6", "leaves no minority"),
    ],
)
def test_a_bad_setting_is_named_with_its_file(study, settings, message):
    with pytest.raises(InputError, match=f"study.toml.*{message}"):
        run_experiment(study(settings))
