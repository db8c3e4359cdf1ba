import dense_learner
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from altruism.data.errors import InputError
from altruism.experiment import run_experiment, simulate, tipping
from altruism.experiment.tipping_point import collectives

# Only the first 60 of the 200 listed users have a rating of "pop" to pass on, so what counts is how many of them join.
MIXED = pd.DataFrame(np.repeat(np.diag([1, 3, 4]), [60, 140, 1], axis=0), columns=["pop", "rock", "jazz"])
OPTIONS = {"source": "pop", "to": "jazz", "members": range(200), "strength": 1, "rank": 2}


def exact_point(margin):
    """The least whole percent whose hypergeometric draw holds enough of those 60, 95 times in 100."""
    values, alpha = MIXED.to_numpy(float), 4 * (1 + margin)
    tips = [dense_learner.rank(dense_learner.uprated(values, range(n), [2], 1), alpha) > 2 for n in range(61)]
    chances = [stats.hypergeom.pmf(range(61), 200, 60, 2 * percent) @ tips for percent in range(101)]
    return next(percent for percent, chance in enumerate(chances) if chance >= 0.95) / 100


@pytest.mark.parametrize("summed", [True, False])
def test_the_interval_holds_the_exact_point(summed, monkeypatch):
    if not summed:
        monkeypatch.setattr(collectives, "_LARGEST_GRAM", 0)
    row = tipping(MIXED, margin="10%", **OPTIONS).curve.iloc[0]
    assert row["low"] <= exact_point(0.1) <= row["high"]
    assert row["steady"] == (round(row["high"] - row["low"], 2) <= 0.02) and (row["steady"] or not summed)


def test_a_row_does_not_depend_on_the_other_margins(readers):
    alone, among = (tipping(readers, "a", "e", margin=margin).curve for margin in ("1%", ["5%", "1%", 0]))
    pd.testing.assert_series_equal(alone.iloc[0], among.iloc[1], check_names=False)


def test_the_reach_is_the_alpha_that_95_of_100_simulated_collectives_pass(tmp_path, shared):
    frame = pd.read_csv(shared / "data/ratings/goodbooks_matrix.csv", index_col=0)
    frame.to_csv(tmp_path / "ratings.csv")
    (tmp_path / "study.toml").write_text("format = 1\n[ratings]")
    reach = run_experiment(tmp_path).reach(0.32)
    draws = simulate(frame, "fantasy, paranormal", "comics, graphic", fraction=0.32, draws=2000).draws
    first, second = np.linalg.svd(frame, compute_uv=False)[:2]
    assert reach.margin == pytest.approx(draws["alpha_high"].quantile(0.05) / second - 1, rel=0.08)
    assert reach.share == pytest.approx(reach.margin * second / (first - second))


def test_the_growth_is_the_least_at_which_more_of_the_same_users_raise_the_rank():
    values = MIXED.to_numpy(float)
    (row,) = tipping(MIXED, margin=2**0.5 - 1, **OPTIONS).curve.itertuples()
    assert row.growth == pytest.approx(1) and row.growth_users in (201, 202)
    doubled = np.vstack([values, values])
    assert [dense_learner.rank(doubled, row.alpha * nudge) for nudge in (0.999, 1.001)] == [3, 2]


def test_those_shown_the_target_at_the_point_are_those_that_simulate_finds():
    (row,) = tipping(MIXED, margin="10%", **OPTIONS).curve.itertuples()
    options = OPTIONS | {"rank": None, "alpha": row.alpha, "fraction": row.fraction, "draws": 32}
    draws = simulate(MIXED, **options).draws
    assert (row.shown_before, row.shown_after) == pytest.approx(
        draws[["target_shown_before", "target_shown_after"]].mean().tolist()
    )
    assert row.shown_after > row.shown_before


def test_margins_that_lower_the_truthful_rank_are_refused():
    with pytest.raises(InputError, match=r"no longer keeps 2 dimensions\. Stay below 93\.6%"):
        tipping(MIXED, margin=1, **OPTIONS)


def test_rounding_noise_is_no_alpha_to_measure_margins_from():
    with pytest.raises(InputError, match="no dimension beyond rank 1"):
        tipping(pd.DataFrame(np.outer([1, 2, 3, 7], [3, 2, 1.1]), columns=list("abc")), "a", "c", as_is=True)


def test_goodbooks_takes_far_more_than_its_most_favourable_alpha_suggests(shared):
    curve = tipping(shared / "data/ratings/goodbooks_matrix.csv", "fantasy, paranormal", "comics, graphic").curve
    assert curve["fraction"].tolist() == pytest.approx([0, 0.13, 0.41, 0.86, np.nan], abs=0.011, nan_ok=True)
    assert curve["steady"].all() and curve.loc[2, "shown_after"] == 0
