import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from scipy import sparse
from theory_cases import D1, D1_ALPHA, block_case, rank, seeds, star_ratings, utilities

from altruism import theory


def raises_the_rank(campaign, members):
    found = theory.eta_range(campaign, members)
    return found.low and found.promise == "effective"


@pytest.mark.parametrize("minimise", ["members", "uprating"])
def test_example_d1_needs_6_members_where_algorithm_1_needs_18(minimise):
    campaign = theory.Campaign(D1, 2, D1_ALPHA)
    ours, theirs = theory.recruit(campaign, minimise), theory.recruit_for_algorithm_1(campaign)
    assert (ours.size, theory.fewest_possible(campaign), theirs.size) == (6, 6, 18)
    assert 6 * theory.eta_range(campaign, ours).low == pytest.approx(5.6, abs=0.05)
    assert theory.algorithm_1_answer(campaign, theirs)[0] > 0


@settings(max_examples=15)
@given(seeds)
def test_a_recruited_collective_is_effective_and_no_smaller_than_is_possible(seed):
    case = block_case(seed)
    campaign = case.campaign
    members = theory.recruit(campaign)
    if members.size:
        assert members.size >= theory.fewest_possible(campaign)
        assert case.is_effective(members, theory.eta_range(campaign, members).eta)
    if raises_the_rank(campaign, case.members):
        assert 0 < members.size <= case.members.size


def test_against_every_possible_collective_the_bound_holds_and_the_search_comes_close():
    excesses = []
    for seed in range(12):
        case = block_case(seed, users=13)
        campaign = case.campaign
        collectives = (each for size in range(1, 5) for each in itertools.combinations(case.majority, size))
        if best := next((each for each in collectives if raises_the_rank(campaign, each)), None):
            assert theory.fewest_possible(campaign) <= len(best)
            excesses.append(theory.recruit(campaign).size - len(best))
    assert len(excesses) >= 5
    assert set(excesses) <= {0, 1}


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("minimise", ["members", "uprating"])
@pytest.mark.parametrize("items", [[59], [50, 55, 59]])
def test_on_star_ratings_recruits_raise_the_rank_within_their_own_top_ratings(form, minimise, items):
    ratings, alpha = star_ratings(3)
    campaign = theory.Campaign(form(ratings), items, alpha)
    members = theory.recruit(campaign, minimise)
    eta = theory.eta_range(campaign, members).eta
    assert eta <= ratings[members].max(axis=1).min()
    assert rank(ratings, alpha, members, items, eta) == rank(ratings, alpha) + 1


def test_nobody_is_recruited_where_nobody_can_help():
    for item, alpha in [(0, D1_ALPHA), (2, 9.9), (2, 50)]:
        campaign = theory.Campaign(D1, item, alpha)
        assert theory.recruit(campaign).size == 0
        assert theory.search_strategy(campaign) is None


@settings(max_examples=4)
@given(seeds)
def test_a_general_strategy_serves_the_fans_in_the_popularity_gap_class(seed):
    ratings = theory.random_popularity_gap(seed, popular=2, fans=2)
    pair = theory.popularity_gap(ratings)
    alpha = np.mean(pair.alpha_range)
    strategy = theory.search_strategy(theory.Campaign(ratings, 2, alpha))
    after, fans = utilities(ratings, alpha, strategy.members, 2, strategy.reports), pair.top_items[:, 2]
    assert pair.majority[strategy.members].all()
    assert strategy.reports.max() <= 1
    assert strategy.outcome.utilities == pytest.approx(after)
    assert after[fans] == pytest.approx(ratings[fans, 2])
    assert after.sum() > utilities(ratings, alpha).sum()
