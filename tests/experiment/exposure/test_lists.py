import dense_exposure as dense
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from altruism.data import InputError
from altruism.experiment.exposure.lists import best_unseen, top_lists


@given(st.integers(0, 999), st.integers(2, 400), st.integers(1, 12), st.sampled_from([1, 3, 1000]), st.floats(0, 1))
def test_lists_are_a_stable_sort_of_the_unseen_items(seed, items, top, levels, density):
    random = np.random.default_rng(seed)
    scores, seen = random.integers(levels, size=(7, items)) - 1, random.random((7, items)) < density
    unscored = random.random((7, items)) < density / 2
    found = top_lists(np.where(unscored, np.nan, scores).__getitem__, sparse.csr_array(seen), np.arange(7), top)
    assert dense.unpadded(found) == dense.lists(scores, seen | unscored, top)


def test_nan_minus_infinity_and_gaps_in_a_sparse_block_are_never_shown():
    nothing = sparse.csr_array((1, 4))
    for scores in (np.array([[np.nan, 1, 2, -np.inf]]), sparse.csr_array(np.array([[0, 1, 2, 0]]))):
        assert best_unseen(scores, nothing, 3)[0].tolist() == [[2, 1, -1]]


def test_a_learners_own_scores_are_left_alone():
    scores = np.ones((2, 3))
    best_unseen(scores, sparse.csr_array(np.eye(2, 3)), 1)
    assert (scores == 1).all()


def test_scores_of_another_shape_are_refused():
    with pytest.raises(InputError, match="shape"):
        best_unseen(np.ones(3), sparse.csr_array((2, 3)), 1)
