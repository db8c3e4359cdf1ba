import numpy as np
import pytest
from hypothesis import given
from scipy import sparse
from theory_cases import D1, block_case, seeds

from altruism import theory


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@given(seed=seeds)
def test_blocks_are_found_in_any_order(form, seed):
    case = block_case(seed)
    blocks = theory.majority_minority(form(case.ratings))
    weakest = np.linalg.norm(case.ratings[:, blocks.popular], -2)
    assert blocks.membership
    assert blocks.singular_value_gap == pytest.approx((np.linalg.norm(case.ratings[:, ~blocks.popular], 2), weakest))
    assert not case.ratings[blocks.majority][:, ~blocks.popular].any()
    assert not case.ratings[~blocks.majority][:, blocks.popular].any()
    assert np.diff(blocks.singular_value_gap) >= np.diff(case.blocks.singular_value_gap) - 1e-9
    assert case.item in case.blocks.picky_items


def test_a_picky_item_has_fans_who_rate_nothing_else():
    ratings = np.pad(theory.one_item_each([50, 3, 3, 3]), ((0, 0), (0, 1)))
    ratings[-1, 2] = 0.5
    assert theory.majority_minority(ratings).picky_items.tolist() == [1]


def test_the_gap_ends_at_the_least_positive_singular_value_of_a_rank_deficient_majority():
    ratings = np.repeat([[3.0, 4.0, 0.0], [0.0, 0.0, 1.0]], 4, axis=0)
    assert theory.majority_minority(ratings).singular_value_gap == pytest.approx((2, 10))


def test_a_stray_rating_is_found_and_measured():
    ratings = np.repeat([[2.0, 1.0, 0, 0], [1.0, 2.0, 0, 0], [0, 0, 1.0, 1.0]], [50, 50, 5], axis=0)
    ratings[0, 3] = 0.25
    blocks = theory.majority_minority(ratings)
    (failure,) = blocks.membership.failures
    assert blocks.popular.tolist() == [True, True, False, False]
    assert (failure.statement, failure.shortfall) == ("each group rates only its own items", 0.25)


def test_a_missing_gap_is_measured():
    (failure,) = theory.majority_minority(theory.one_item_each([100, 4, 9]), popular=[0, 1]).membership.failures
    assert "singular value gap" in failure.statement
    assert failure.shortfall == pytest.approx(1)
    assert not theory.majority_minority(theory.one_item_each([7, 7])).membership


def test_users_without_ratings_are_counted():
    (failure,) = theory.majority_minority(np.pad(D1, ((3, 0), (0, 0)))).membership.failures
    assert (failure.statement, failure.shortfall) == ("every user rates some item", 3)


@pytest.mark.parametrize("ratings", [[[1, 0], [2, 0]], [[1, 1]], [[1, 1], [1, 1]]])
def test_a_matrix_without_a_minority_is_not_in_the_class(ratings):
    assert not theory.majority_minority(ratings).membership


@pytest.mark.parametrize("ratings", [[[1, -1]], [[1, np.nan]], [[0, 0]], [1, 2], [[1], [2]]])
def test_what_is_no_ratings_matrix_is_refused(ratings):
    with pytest.raises(ValueError, match="Ratings need"):
        theory.majority_minority(ratings)
