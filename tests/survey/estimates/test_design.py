"""Counts, means and their covariances against plain definitions."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.oneway import anova_oneway

from altruism.survey.answer_list import AnswerList, Basis
from altruism.survey.estimates.estimators.differences import equal_means, mean_differences
from altruism.survey.estimates.estimators.independence import rao_scott
from altruism.survey.estimates.estimators.inference import holm
from altruism.survey.estimates.estimators.means import group_means
from altruism.survey.estimates.estimators.shares import shares_of
from altruism.survey.estimates.variables.design import Design, design_of
from altruism.survey.estimates.variables.joining import joined
from altruism.survey.estimates.variables.variates import Variate
from altruism.survey.kinds import Kind


def single(values, size=3):
    return Variate("q", "q", Kind.SINGLE, np.asarray(values), tuple("abcdef"[:size]))


def drawn(random, size, kind):
    if kind == Kind.MULTIPLE:
        return Variate("m", "m", Kind.MULTIPLE, random.random((size, 3)) < 0.5, tuple("abc"))
    return single(random.integers(-1, 3, size))


PAIR = np.array([[0], [1]])
KINDS = st.sampled_from([Kind.SINGLE, Kind.MULTIPLE])


@given(st.integers(0, 999), KINDS, KINDS, st.booleans())
def test_shares_have_the_linearised_covariance(seed, kind, by_kind, is_panel):
    random, size = np.random.default_rng(seed), 80
    variate, by = drawn(random, size, kind), drawn(random, size, by_kind)
    persons = np.arange(size) // (2 if is_panel else 1)
    design = Design(random.lognormal(0, 0.5, size), True, persons)
    estimates = shares_of(variate, design, by)
    weights = design.weights[:, None] * by.ticks * variate.answered[:, None]
    for choice, ticks in enumerate(variate.ticks.T):
        shares = ticks @ weights / weights.sum(axis=0)
        influence = weights * (ticks[:, None] - shares) / weights.sum(axis=0)
        totals = np.array([influence[persons == person].sum(axis=0) for person in set(persons)])
        assert estimates.estimate.share[choice] == pytest.approx(shares)
        assert estimates.covariance[choice] == pytest.approx(np.cov(totals.T) * len(totals))


@given(st.integers(0, 999))
def test_unweighted_means_get_welchs_tests(seed):
    random = np.random.default_rng(seed)
    by = single(np.repeat([0, 1, 2], [6, 11, 20]))
    numbers = random.normal(by.values, by.values + 1)
    means, samples = group_means(numbers, design_of(37), by), [numbers[by.values == group] for group in range(3)]
    expected, found = stats.ttest_ind(samples[1], samples[0], equal_var=False), mean_differences(means, *PAIR)
    assert [found[part].item() for part in ("p", "low", "high")] == pytest.approx(
        [expected.pvalue, *expected.confidence_interval()]
    )
    assert equal_means(means).p == pytest.approx(anova_oneway(samples, use_var="unequal").pvalue)


def test_the_same_people_in_two_groups_get_the_paired_test():
    before, after = np.random.default_rng(0).normal(size=(2, 20))
    design = Design(np.ones(40), persons=np.tile(np.arange(20), 2))
    means = group_means(
        np.concatenate([before, after]), design, replace(single(np.repeat([0, 1], 20), 2), role="occasions")
    )
    assert mean_differences(means, *PAIR)["p"].item() == pytest.approx(stats.ttest_rel(after, before).pvalue)


def test_answering_twice_alike_adds_no_evidence():
    random = np.random.default_rng(0)
    variate, by, weights = drawn(random, 90, Kind.SINGLE), drawn(random, 90, Kind.SINGLE), random.lognormal(size=90)
    twice = Design(np.tile(weights, 2), True, np.tile(np.arange(90), 2))
    again = rao_scott(shares_of(joined([variate] * 2), twice, joined([by] * 2)))
    assert again.p == pytest.approx(rao_scott(shares_of(variate, Design(weights, True), by)).p)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=8))
def test_holm_agrees_with_statsmodels_and_skips_what_was_not_tested(p):
    corrected = holm([np.nan, *p])
    assert np.isnan(corrected[0]) and corrected[1:] == pytest.approx(multipletests(p, method="holm")[1])


def test_means_from_a_tables_cells_are_those_from_its_rows():
    random = np.random.default_rng(0)
    variate = replace(
        single(random.integers(-1, 4, 300), 4), answer_list=AnswerList(Basis.DECLARED, (*"abc",), (1, 2, 5))
    )
    by, design = single(random.integers(-1, 3, 300)), Design(random.lognormal(0, 1, 300), True)
    ours, plain = shares_of(variate, design, by).means(), group_means(variate.numbers, design, by)
    pd.testing.assert_frame_equal(pd.DataFrame(ours.rows()), pd.DataFrame(plain.rows()))
