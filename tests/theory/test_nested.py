import dense_learner
import numpy as np
import pytest
from hypothesis import given, settings
from scipy import sparse
from theory_cases import seeds, star_ratings

from altruism.theory.nested import NestedCollectives


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("shape", [(40, 8), (14, 30)])
@pytest.mark.parametrize("items", [[5], [2, 6, 7]])
@settings(max_examples=5)
@given(seed=seeds)
def test_the_ranks_are_those_of_a_plain_svd(form, shape, items, seed):
    random, (ratings, alpha) = np.random.default_rng(seed), star_ratings(seed, *shape, density=0.4)
    floors, sizes = random.uniform(0, 9, 12), np.array([0, 1, 5, 12])
    queues = np.array([random.permutation(12) for _ in range(3)])
    alphas = np.array([np.linalg.svd(ratings, compute_uv=False)[1], alpha, 0.6 * alpha])
    found = NestedCollectives(form(ratings), np.array(items), floors).ranks(queues, sizes, alphas)
    for (queue, size, level), rank in np.ndenumerate(found):
        members = queues[queue, : sizes[size]]
        assert rank == dense_learner.rank(
            dense_learner.uprated(ratings, members, items, floors[members]), alphas[level]
        )
