import numpy as np
import pytest
from hypothesis import assume, given, settings
from theory_cases import D1, seeds

from altruism import theory

few = settings(max_examples=12)


def case(seed, popular=None):
    random = np.random.default_rng(seed)
    popular = popular or int(random.integers(1, 4))
    ratings = theory.random_popularity_gap(random, popular=popular, unpopular=int(random.integers(1, 3)), fans=2)
    return theory.popularity_gap(ratings, range(popular)), random


@few
@given(seeds)
def test_generated_matrices_are_recognised_in_any_column_order(seed):
    pair, random = case(seed)
    order = random.permutation(pair.popular.size)
    found = theory.popularity_gap(pair.ratings[:, order])
    assert found.membership
    assert found.distinct_groups
    assert found.popular.tolist() == pair.popular[order].tolist()


@few
@given(seeds)
def test_propositions_f_1_to_f_3_bound_the_singular_values_and_the_projection(seed):
    pair, random = case(seed)
    count, (low, high) = pair.popular.sum(), pair.alpha_range
    _, values, directions = np.linalg.svd(pair.ratings, full_matrices=False)
    assert values[count] <= low < high <= values[count - 1]
    assert theory.recommend(pair.ratings, random.uniform(low, high)).rank == count
    error = np.linalg.norm(directions[:count].T @ directions[:count] - np.diag(pair.popular))
    assert error <= pair.ratings_gap / (2 * pair.popular.size**0.5)


@few
@given(seeds)
def test_theorem_f_4_and_its_welfare_bound(seed):
    pair, random = case(seed)
    recommendation = theory.recommend(pair.ratings, random.uniform(*pair.alpha_range))
    best = pair.ratings.max(axis=1)
    assert recommendation.utilities(pair.ratings)[pair.majority] == pytest.approx(best[pair.majority])
    assert recommendation.chances[:, ~pair.popular].sum() == 0
    assert recommendation.welfare(pair.ratings) <= pair.welfare_bound + 1e-9 < best.sum()


@few
@given(seeds)
def test_proposition_f_4_a_strategy_that_meets_the_conditions_raises_welfare(seed):
    pair, random = case(seed, popular=3)
    low, high = pair.alpha_range
    alpha, reported = random.uniform(low, (low + high) / 2), pair.ratings[:, 3].copy()
    members = np.flatnonzero(pair.majority)[: pair.majority.sum() // 2]
    reported[members] = pair.ratings[members].max(axis=1) * random.uniform(0.72, 0.8, members.size)
    assume(theory.general_conditions(pair, 3, reported, alpha))
    revealed = pair.ratings.copy()
    revealed[:, 3] = reported
    before, after = (theory.recommend(reports, alpha) for reports in (pair.ratings, revealed))
    assert after.rank == 4
    assert after.welfare(pair.ratings) > before.welfare(pair.ratings)


@few
@given(seeds)
def test_proposition_f_5_no_further_item_can_count_as_popular(seed):
    ratings = theory.random_popularity_gap(seed, popular=2, unpopular=3, fans=1)
    assert theory.popularity_gap(ratings, [0, 1]).rules_out_more_popular_items
    assert not any(theory.popularity_gap(ratings, range(count)).membership for count in (3, 4))


def test_delta_and_the_alpha_range_follow_their_definitions():
    pair = theory.popularity_gap(D1, [0, 1])
    assert pair.ratings_gap == pytest.approx(2**2.5 * 10 * 8 / 100)
    assert pair.alpha_range == pytest.approx((20**0.5, 2**1.25 * 4**0.75 * 10**0.5))
    assert [failure.shortfall for failure in pair.membership.failures] == pytest.approx([3.525483, 4.525483])


def test_the_condition_of_proposition_f_4_that_fails_is_named():
    pair = theory.popularity_gap(theory.random_popularity_gap(0))
    reported = np.where(pair.minority, 1, pair.ratings[:, 3])
    failures = " ".join(map(str, theory.general_conditions(pair, 3, reported, np.mean(pair.alpha_range)).failures))
    assert "only the majority misreports" in failures
    assert "1. alpha is below" in failures


def test_ratings_above_1_are_refused():
    with pytest.raises(ValueError, match="Divide by the largest"):
        theory.popularity_gap(2 * D1)
