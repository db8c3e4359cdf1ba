import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportions_ztest

from altruism.survey import banner_book, compare
from altruism.survey.estimates.estimators.shares import shares_of
from altruism.survey.estimates.variables.design import Design, design_of
from altruism.survey.estimates.variables.variates import Variate
from altruism.survey.export.banner import letters
from altruism.survey.kinds import Kind


def groups(values):
    kind, count = (Kind.MULTIPLE, values.shape[1]) if values.ndim > 1 else (Kind.SINGLE, values.max() + 1)
    return Variate("by", "", kind, values, tuple("abcdef"[:count]))


def p_of_shares(answers, design, by):
    table = shares_of(Variate("q", "", Kind.SINGLE, answers, tuple("xyz")), design, by)
    return letters.tested_pairs(table, table.bases.people > 0).p


def test_a_means_letters_are_those_of_welchs_tests_and_of_a_comparison():
    random = np.random.default_rng(1)
    frame = pd.DataFrame({name: random.choice(list(own), 400) for name, own in {"one": "abcd", "two": "xy"}.items()})
    frame["score"] = random.normal(0.25 * frame["one"].map("abcd".index) + 0.3 * (frame["two"] == "y"))
    cells = banner_book(frame, ["one", "two"], questions="score").cells.query("kind == 'mean'").set_index("group")
    for by in ("one", "two"):
        samples = dict(list(frame.groupby(by)["score"]))
        pairs = list(itertools.combinations(samples, 2))
        p = multipletests(
            [stats.ttest_ind(*map(samples.get, pair), equal_var=False)[1] for pair in pairs], method="holm"
        )[1]
        lettered = [cells["letter"][lower] in cells["letters"][higher] for lower, higher in pairs]
        assert lettered == list(p < 0.05) and any(lettered)
        assert compare(frame, "score", by).contrasts["p_holm"].tolist() == pytest.approx(p)


def test_a_rare_answer_in_a_small_group_gets_fishers_test():
    answers = np.concatenate([np.arange(30) >= 2, np.arange(1000) >= 10]).astype(int)
    p = p_of_shares(answers, design_of(1030), groups(np.repeat([0, 1], [30, 1000])))
    assert p[0, 0] == pytest.approx(stats.fisher_exact([[2, 28], [10, 990]]).pvalue)


@pytest.mark.parametrize(("counts", "sizes"), [((150, 220), (500, 600)), ((0, 40), (40, 40))])
def test_shares_are_tested_by_the_pooled_z_test(counts, sizes):
    answers = np.concatenate([np.arange(size) >= count for count, size in zip(counts, sizes, strict=True)]).astype(int)
    p = p_of_shares(answers, design_of(len(answers)), groups(np.repeat([0, 1], sizes)))
    assert p[0, 0] == pytest.approx(proportions_ztest(counts, sizes)[1])


def test_overlap_is_neither_ignored_nor_taken_for_a_difference():
    """Two groups share 200 people, and their other 20 each differ completely."""
    members = np.repeat([[1, 1, 1], [1, 0, 1], [0, 1, 0]], [200, 20, 20], axis=0).astype(bool)
    answers = np.concatenate([np.arange(200) % 2, np.zeros(20, int), np.ones(20, int)])
    differing, same, _ = p_of_shares(answers, design_of(240), groups(members))[0]
    assert differing < 0.001 < 0.05 < proportions_ztest((120, 100), (220, 220))[1] and not same < 1


@pytest.mark.parametrize("overlap", [False, True])
def test_false_letters_stay_under_one_row_in_twenty(overlap):
    random, lettered = np.random.default_rng(2), []
    by = groups(random.random((500, 3)) < [0.8, 0.6, 0.15] if overlap else np.repeat([0, 1, 2], [60, 140, 300]))
    for _ in range(400):
        design = Design(random.lognormal(0, 0.7, 500), True)
        p = p_of_shares(random.choice(3, 500, p=[0.04, 0.36, 0.6]), design, by)
        lettered.append((p < 0.05).any(axis=1))
    assert 0.01 < np.mean(lettered) <= 0.05
