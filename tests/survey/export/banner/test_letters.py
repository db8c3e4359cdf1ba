import itertools

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportions_ztest

from altruism.survey.answer_list import AnswerList, Basis
from altruism.survey.estimates.design import Design, unweighted
from altruism.survey.estimates.means import group_means
from altruism.survey.estimates.variates import Variate
from altruism.survey.export.banner.columns import ColumnSpan, Header
from altruism.survey.export.banner.figures import Figures
from altruism.survey.export.banner.letters import mean_pairs, share_pairs
from altruism.survey.export.banner.rows import Stub
from altruism.survey.kinds import Kind

POINTS = {"1": 1.0, "2": 2.0, "5": 5.0}


def groups(values):
    kind, count = (Kind.MULTIPLE, values.shape[1]) if values.ndim > 1 else (Kind.SINGLE, values.max() + 1)
    return Variate("by", "", kind, values, tuple("abcdef"[:count]))


def figures_of(answers, design, *banner):
    edges = itertools.pairwise(itertools.accumulate((len(by.choices) for by in banner), initial=0))
    header = Header([ColumnSpan(by, slice(*ends)) for by, ends in zip(banner, edges, strict=True)], np.empty(0))
    return Figures(
        Stub(
            Variate(
                "q",
                "",
                Kind.ORDINAL,
                answers,
                tuple(POINTS),
                AnswerList(Basis.DECLARED, tuple(POINTS), tuple(POINTS.values())),
            )
        ),
        header,
        design,
    )


def p_of_shares(figures):
    return share_pairs(figures.header, figures.shares, figures.shares.bases > 0).p


def test_means_from_cells_are_those_from_respondents():
    random = np.random.default_rng(0)
    by, design = groups(random.integers(-1, 3, 300)), Design(random.lognormal(0, 1, 300), True)
    figures = figures_of(random.integers(-1, 3, 300), design, by)
    (ours, sd), plain = figures.means(), group_means(figures.stub.variate.numbers, design, by)
    for found, wanted in [(ours.values, plain.values), (ours.covariance, plain.covariance), (sd, plain.sd)]:
        np.testing.assert_allclose(found, wanted)


def test_pairs_are_corrected_within_each_banner_variable():
    random = np.random.default_rng(1)
    banner = [random.integers(0, count, 200) for count in (4, 2, 3)]
    answers = random.binomial(2, 0.3 + 0.06 * sum(banner))
    figures = figures_of(answers, unweighted(200), *map(groups, banner))
    numbers, expected = figures.stub.variate.numbers, []
    for by in banner:
        pairs = itertools.combinations([numbers[by == group] for group in np.unique(by)], 2)
        expected += [*multipletests([stats.ttest_ind(*pair, equal_var=False)[1] for pair in pairs], method="holm")[1]]
    (found,) = mean_pairs(figures.header, *figures.means(), np.ones(9, bool)).p
    assert found == pytest.approx(expected, rel=0.2, abs=0.02) and (found >= np.array(expected) - 1e-9).all()
    assert np.sum((found > 0.001) & (found < 0.5)) > 3


@pytest.mark.parametrize(("counts", "sizes"), [((150, 220), (500, 600)), ((0, 50), (30, 1000)), ((0, 40), (40, 40))])
def test_shares_are_tested_much_as_by_the_pooled_z_test(counts, sizes):
    answers = np.concatenate([np.arange(size) >= count for count, size in zip(counts, sizes, strict=True)]).astype(int)
    figures = figures_of(answers, unweighted(len(answers)), groups(np.repeat([0, 1], sizes)))
    assert p_of_shares(figures)[0, 0] == pytest.approx(proportions_ztest(counts, sizes)[1], abs=0.001)


def test_overlap_is_neither_ignored_nor_taken_for_a_difference():
    """Two groups share 200 people, and their other 20 each differ completely."""
    members = np.repeat([[1, 1, 1], [1, 0, 1], [0, 1, 0]], [200, 20, 20], axis=0).astype(bool)
    answers = np.concatenate([np.arange(200) % 2, np.zeros(20, int), np.ones(20, int)])
    differing, same, _ = p_of_shares(figures_of(answers, unweighted(240), groups(members)))[0]
    assert differing < 0.001 < 0.05 < proportions_ztest((120, 100), (220, 220))[1] and not same < 1


@pytest.mark.parametrize("overlap", [False, True])
def test_false_letters_stay_under_one_row_in_twenty(overlap):
    random, lettered = np.random.default_rng(2), []
    by = groups(random.random((500, 3)) < [0.8, 0.6, 0.15] if overlap else np.repeat([0, 1, 2], [60, 140, 300]))
    for _ in range(400):
        design = Design(random.lognormal(0, 0.7, 500), True)
        p = p_of_shares(figures_of(random.choice(3, 500, p=[0.04, 0.36, 0.6]), design, by))
        lettered.append((p < 0.05).any(axis=1))
    assert 0.01 < np.mean(lettered) <= 0.05
