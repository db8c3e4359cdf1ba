import itertools

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from statsmodels.stats import inter_rater

from altruism.survey.coding.results.reliability import reliability

_ = np.nan


def two_coders(both, first, second, neither):
    return np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], [both, first, second, neither], axis=0).astype(float)


def test_krippendorffs_binary_example():
    """Example A of "Computing Krippendorff's Alpha-Reliability" (2011)."""
    marks = np.array([[0, 1, 0, 0, 0, 0, 0, 0, 1, 0], [1, 1, 1, 0, 0, 1, 0, 0, 0, 0]]).T
    assert reliability(marks).alpha == pytest.approx(0.095, abs=5e-4)


def test_krippendorffs_example_with_missing_marks():
    """Example C of the same paper."""
    marks = [
        [1, 2, 3, 3, 2, 1, 4, 1, 2, _, _, _],
        [1, 2, 3, 3, 2, 2, 4, 1, 2, 5, _, 3],
        [_, 3, 3, 3, 2, 3, 4, 2, 2, 5, 1, _],
        [1, 2, 3, 3, 2, 4, 4, 1, 2, 5, 1, _],
    ]
    found = reliability(np.array(marks).T)
    assert (found.answers, found.alpha) == (11, pytest.approx(0.743, abs=5e-4))


def test_wikipedias_example_of_fleiss_kappa():
    votes = [[0, 0, 0, 0, 14], [0, 2, 6, 4, 2], [0, 0, 3, 5, 6], [0, 3, 9, 2, 0], [2, 2, 8, 1, 1]]
    votes += [[7, 7, 0, 0, 0], [3, 2, 6, 3, 0], [2, 5, 3, 2, 2], [6, 5, 2, 1, 0], [0, 2, 2, 3, 7]]
    found = reliability(np.array([np.repeat(range(5), row) for row in votes]))
    assert (found.kappa_kind, round(found.agreement, 3), round(found.kappa, 3)) == ("Fleiss", 0.378, 0.210)


@pytest.mark.parametrize(
    ("table", "kappa"), [((20, 5, 10, 15), 0.4), ((45, 15, 25, 15), 0.1304), ((25, 35, 5, 35), 0.2593)]
)
def test_wikipedias_examples_of_cohens_kappa(table, kappa):
    found = reliability(two_coders(*table))
    assert (found.kappa_kind, round(found.kappa, 4)) == ("Cohen", kappa)


@given(arrays(float, st.tuples(st.integers(2, 20), st.integers(2, 5)), elements=st.sampled_from([0.0, 1.0])))
def test_kappas_equal_statsmodels(marks):
    assume(marks.min() < marks.max())
    whole = marks.astype(int)
    if marks.shape[1] == 2:
        expected = inter_rater.cohens_kappa(inter_rater.to_table(whole, bins=2)[0], return_results=False)
    else:
        expected = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(whole)[0])
    assert reliability(marks).kappa == pytest.approx(expected, abs=1e-9)


@given(arrays(float, (12, 4), elements=st.sampled_from([0.0, 1.0, _]), fill=st.nothing()))
def test_alpha_equals_its_definition_by_pairs(marks):
    units = [unit for row in marks if len(unit := row[~np.isnan(row)]) > 1]
    values = [value for unit in units for value in unit]
    assume(len(set(values)) > 1)

    def differing(group):
        return sum(a != b for a, b in itertools.permutations(group, 2)) / (len(group) - 1)

    assert reliability(marks).alpha == pytest.approx(1 - sum(map(differing, units)) / differing(values))


def test_a_large_samples_interval_is_the_asymptotic_one():
    found, expected = reliability(two_coders(400, 60, 90, 900)), inter_rater.cohens_kappa([[400, 60], [90, 900]])
    assert (found.kappa_low, found.kappa_high) == pytest.approx((expected.kappa_low, expected.kappa_upp), abs=0.004)


def test_perfect_agreement_on_few_answers_leaves_doubt():
    found = reliability(two_coders(4, 0, 0, 6))
    assert found.kappa == found.kappa_high == 1
    assert found.kappa_low < 0.6


def test_a_code_that_was_never_used_has_agreement_but_no_coefficient():
    found = reliability(two_coders(0, 0, 0, 30))
    assert found.agreement == 1
    assert np.isnan([found.kappa, found.kappa_low, found.alpha, found.alpha_high]).all()


def test_one_mark_an_answer_gives_nothing_to_compare():
    assert reliability(np.array([[1, _], [_, 0]])).answers == 0
