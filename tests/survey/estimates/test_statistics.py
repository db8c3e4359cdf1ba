"""Each estimate against an answer that does not share its code."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats import proportion
from surveys import write_study

from altruism.data.errors import InputError
from altruism.survey import analyse
from altruism.survey.estimates.analyses.next_wave import sample_sizes
from altruism.survey.estimates.estimators.independence import independence_test
from altruism.survey.intervals import wilson
from altruism.survey.settings.estimates import NextWaveSettings


def survey_of(folder, cells, settings):
    """`cells` maps each combination of answers to Q1, Q2, ... to how many gave it."""
    people = [{f"Q{n}": a for n, a in enumerate(answers, 1)} for answers, times in cells.items() for _ in range(times)]
    return analyse(write_study(folder, people, settings))


@given(st.integers(1, 500).flatmap(lambda base: st.tuples(st.integers(0, base), st.just(base))))
def test_wilson_agrees_with_scipy(sample):
    expected = stats.binomtest(*sample).proportion_ci(method="wilson")
    assert [float(end) for end in wilson(*sample)] == pytest.approx([expected.low, expected.high], abs=1e-12)


def test_the_test_fits_the_cell_sizes():
    tea_tasting = independence_test(np.array([[3, 1], [1, 3]]))
    assert (tea_tasting.test, tea_tasting.p) == ("Fisher's exact", pytest.approx(34 / 70))
    # Pearson's statistic is 60 (20 x 20 - 10 x 10)^2 / 30^4.
    large = independence_test(np.array([[20, 10], [10, 20], [0, 0]]))
    assert (large.test, large.df) == ("chi-squared", 1)
    assert [large.statistic, large.effect, large.p] == pytest.approx([20 / 3, 1 / 3, math.erfc(math.sqrt(10 / 3))])
    assert math.isnan(independence_test(np.array([[3, 0], [2, 0]])).p)


@pytest.mark.parametrize(
    "counts", [[[4, 1, 0], [1, 2, 4]], [[1, 1, 3, 0, 0], [0, 0, 0, 1, 1]], [[4, 1, 0], [9000] * 3]]
)
def test_the_simulated_test_agrees_with_enumeration(counts):
    table = np.array(counts)
    totals = table.sum(axis=0)
    rows = [row for row in itertools.product(range(6), repeat=len(totals)) if sum(row) == 5]
    chances = stats.multivariate_hypergeom(totals, 5).pmf(rows)
    exact = chances[chances <= stats.multivariate_hypergeom(totals, 5).pmf(table[0]) * (1 + 1e-9)].sum()
    found = independence_test(table)
    assert (found.test, found.p) == ("Fisher's, simulated", pytest.approx(exact, abs=0.01))


def test_crosstabs_are_corrected_together_and_boxes_are_tested_one_by_one(tmp_path):
    cells = {("A,B", "x"): 20, ("B", "x"): 10, ("A,B", "y"): 10, ("B,C", "y"): 20, ("", "y"): 3}
    survey = survey_of(tmp_path, cells, '[[survey.crosstab]]\nquestions = "Q1"\nby = "Q2"')
    tests = survey.crosstab_tests.set_index("answer")
    assert tests.loc["A", "p_holm"] == tests.loc["A", "p"] == pytest.approx(math.erfc(math.sqrt(10 / 3)))
    assert tests.loc["C", "p_holm"] == pytest.approx(2 * tests.loc["C", "p"])
    assert survey.crosstabs.query("answer == 'A'")[["count", "base"]].values.tolist() == [[20, 30], [10, 30]]


def test_mcnemar_is_the_binomial_test_of_those_who_differ(tmp_path):
    cells = {("Yes", "Yes"): 30, ("Yes", "Unsure"): 9, ("No", "Yes"): 1, ("Yes", ""): 4}
    pair = survey_of(tmp_path, cells, '[[survey.paired]]\nfirst = "Q1"\nsecond = "Q2"').paired.iloc[0]
    assert (pair["base"], pair["p"]) == (40, pytest.approx(2 * 11 / 1024))


@pytest.mark.parametrize(
    "orders",
    [[{"FL_5_DO": "A|B"}, {"FL_5_DO": "B|A"}], [{"FL_5_DO_A": 1, "FL_5_DO_B": 2}, {"FL_5_DO_A": 2, "FL_5_DO_B": 1}]],
)
def test_block_order_joined_or_split(tmp_path, orders):
    people = [
        {"Q1": "Yes" if n < yes else "No", **order}
        for order, yes in zip(orders, (3, 9), strict=True)
        for n in range(10)
    ]
    settings = '[survey.question.order]\ncolumn = "FL_5_DO"\n[survey.order]\nby = "order"\nquestions = "Q1"'
    effect = analyse(write_study(tmp_path, people, settings)).order_effects.iloc[0]
    # Newcombe (1998), Table II, example (b): 9/10 - 3/10 is 0.1705 to 0.8090.
    assert effect[["second", "low", "high"]].tolist() == [
        "B|A",
        pytest.approx(0.1705, abs=5e-5),
        pytest.approx(0.8090, abs=5e-5),
    ]


REGRESSION = '[[survey.regression]]\noutcome = "Q1"\npredictors = {}'


def test_regression_on_one_factor_gives_the_cross_ratio_and_woolfs_interval(tmp_path):
    cells = {("Yes", "a"): 10, ("No", "a"): 40, ("Yes", "b"): 15, ("No", "b"): 20}
    term = survey_of(tmp_path, cells, REGRESSION.format('"Q2"')).regressions[0].terms.iloc[0]
    error = 1.959964 * math.sqrt(sum(1 / n for n in cells.values()))
    assert term[["odds_ratio", "odds_low", "odds_high"]].tolist() == pytest.approx(
        [3, 3 / math.exp(error), 3 * math.exp(error)]
    )


@pytest.mark.parametrize(
    ("cells", "predictors", "problem"),
    [
        ({("Yes", "a"): 5, ("No", "a"): 5, ("No", "b"): 5}, '"Q2"', "all at the level “b”"),
        (
            {("Yes" if n > 7 else "No", n + 0.5): 2 for n in range(16)},
            '"Q2"\n[survey.question.Q2]\nkind = "number"',
            "separation",
        ),
        ({(y, x, x): 3 for y in ("Yes", "No") for x in "ab"}, '["Q2", "Q3"]', "follows from the others"),
        ({("Yes", "a"): 5, ("Yes", "b"): 5}, '"Q2"', "does not vary"),
    ],
)
def test_a_model_that_cannot_be_fitted_says_why(tmp_path, cells, predictors, problem):
    (fit,) = survey_of(tmp_path, cells, REGRESSION.format(predictors)).regressions
    assert problem in fit.problem and fit.terms.empty


def test_raking_is_the_log_linear_fit_to_the_margins(tmp_path):
    cells = {("a", "x"): 30, ("a", "y"): 10, ("b", "x"): 15, ("b", "y"): 25}
    survey = survey_of(tmp_path, cells, "[survey.weights.margins]\nQ1 = { a = 30, b = 70 }\nQ2 = { x = 0.5, y = 0.5 }")
    sample, design = np.array(list(cells.values())), [[1, 0, 0], [1, 0, 1], [1, 1, 0], [1, 1, 1]]
    fit = sm.GLM(
        80 * np.outer([0.3, 0.7], [0.5, 0.5]).ravel(), design, sm.families.Poisson(), offset=np.log(sample)
    ).fit()
    weights = np.repeat(fit.mu / sample, sample)
    assert survey.raking.weights.to_numpy() == pytest.approx(weights)
    assert survey.raking.design_effect == pytest.approx(1 + stats.variation(weights) ** 2)
    share, size, z = survey.shares.iloc[0], 80 / survey.raking.design_effect, stats.norm.isf(0.025)
    assert share[["share", "unweighted_share"]].tolist() == pytest.approx([0.3, 0.5])
    for end in share[["low", "high"]]:  # Wilson's ends are where the score test just rejects
        assert abs(end - 0.3) / math.sqrt(end * (1 - end) / size) == pytest.approx(z)


def test_margins_that_cannot_be_met_give_no_weights_and_the_reason(tmp_path):
    def raked(margins):
        return survey_of(tmp_path, {("a", "x"): 3, ("b", "y"): 3}, f"[survey.weights.margins]\n{margins}")

    survey = raked("Q1 = { a = 1, b = 1 }\nQ2 = { x = 1, y = 9 }")
    assert survey.raking is None and "no weights meet" in survey.variables.unweighted_because
    empty = raked('Q1 = { a = 1, b = 1, c = 1 }\n[survey.question.Q1]\nchoices = ["a", "b", "c"]')
    assert "nobody answered “c”" in empty.variables.unweighted_because
    with pytest.raises(InputError, match="no share for 'b'"):
        raked("Q1 = { a = 1 }")


def test_answers_without_a_margin_keep_their_weight(tmp_path):
    settings = '[survey.weights]\nunweighted = "c"\nmargins = { Q1 = { a = 1, b = 1 } }'
    weights = survey_of(tmp_path, {("a",): 3, ("b",): 1, ("c",): 1, ("",): 1}, settings).raking.weights
    pd.testing.assert_series_equal(weights, pd.Series([2 / 3] * 3 + [2.0, 1, 1], weights.index, name="weight"))


def test_sample_sizes_are_the_textbooks():
    # R's power.prop.test(p1 = 0.5, p2 = 0.75, power = 0.9) gives 76.7.
    assert sample_sizes(0.5, NextWaveSettings(change=0.25, power=0.9), 1, 1) == {"for_margin": 385, "for_change": 77}
    assert sample_sizes(0.5, NextWaveSettings(), 1.5, 0.5)["for_margin"] == 1153


@pytest.mark.parametrize(("share", "change"), [(0.1, 0.1), (0.5, 0.05), (0.8, -0.2)])
def test_sample_sizes_agree_with_statsmodels(share, change):
    goal = NextWaveSettings(change=abs(change))
    assert sample_sizes(share, goal, 1, 1) == {
        "for_margin": np.ceil(proportion.samplesize_confint_proportion(share, goal.margin)),
        "for_change": np.ceil(proportion.samplesize_proportions_2indep_onetail(change, share, goal.power)),
    }


def test_questions_that_nobody_answered_leave_nothing_to_test(tmp_path):
    survey = survey_of(tmp_path, {("", ""): 3}, '[[survey.crosstab]]\nquestions = "Q1"\nby = "Q2"')
    assert survey.crosstab_tests["test"].tolist() == ["nothing to test"]
