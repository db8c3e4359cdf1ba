import numpy as np
import pytest
from scipy import stats

from altruism.experiment.exposure.intervals import Crossed


def crossed(table):
    present = ~np.isnan(table)
    return Crossed(np.nansum(table, axis=1), present.sum(axis=1), np.nansum(table, axis=0), present.sum(axis=0))


def test_with_nothing_left_to_chance_the_interval_is_students_over_users():
    values = np.random.default_rng(0).normal(0.1, 0.1, size=(30, 1))
    expected, found = stats.ttest_1samp(values[:, 0], 0), crossed(values).estimate(draws_vary=False)
    assert found.interval() == pytest.approx(tuple(expected.confidence_interval()))
    assert (found.se, found.df, found.p) == pytest.approx((stats.sem(values[:, 0]), expected.df, expected.pvalue))


@pytest.mark.parametrize("draws", [2, 10])
@pytest.mark.parametrize(("of_users", "of_draws", "residual"), [(1, 0, 0.3), (0, 1, 0.3), (0, 0, 1), (1, 0.2, 1)])
def test_the_interval_covers_whether_users_or_draws_make_the_noise(of_users, of_draws, residual, draws):
    random, missed, studies = np.random.default_rng(0), 0, 500
    for _ in range(studies):
        table = random.normal(0, of_users, (60, 1)) + random.normal(0, of_draws, draws)
        table += random.normal(0, residual, table.shape)
        table[random.random(table.shape) < 0.1] = np.nan
        missed += crossed(table / 100).estimate(draws_vary=True).side() != 0
    assert stats.binomtest(missed, studies, 0.05, "greater").pvalue > 0.05


def test_the_same_few_hits_in_every_draw_still_have_a_wide_interval():
    table = np.tile(np.arange(103)[:, None] < 14, 10).astype(float)
    found = crossed(table).estimate(draws_vary=True)
    low, high = found.interval()
    assert found.mean == pytest.approx(0.136, abs=0.001) and low < 0.08 and high > 0.2


@pytest.mark.parametrize(("changed", "side"), [(0, 0), (1, 0), (5, 0), (12, 1)])
def test_a_handful_of_users_is_no_effect(changed, side):
    found = crossed((np.arange(1000)[:, None] < changed).astype(float)).estimate(draws_vary=False)
    assert found.side() == side and found.interval()[1] > found.mean


def test_one_draw_of_many_possible_gives_no_interval():
    assert np.isnan(crossed(np.ones((50, 1))).estimate(draws_vary=True).interval()).all()
