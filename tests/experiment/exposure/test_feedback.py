import numpy as np
import pandas as pd
import pytest

from altruism.data import read_ratings
from altruism.experiment.exposure.feedback import feedback_of, given_ratings


def feedback(values, liked=None, learn_from=None):
    ratings = read_ratings(pd.DataFrame({"user": "a", "item": np.arange(len(values)), "rating": values}))
    return feedback_of(ratings, given_ratings(ratings), liked, learn_from)


@pytest.mark.parametrize(
    ("values", "liked", "added"),
    [([1, 2, 3, 4, 5], 4, 5), ([0.5, 3.5, 4, 5], 4, 5), (range(1, 11), 8, 10), ([1, 1], 0, 1), ([1, 3, 250], 0, 3)],
    ids=["stars", "half stars", "out of ten", "ones", "plays"],
)
def test_only_grades_have_a_threshold_by_default(values, liked, added):
    found = feedback(list(values))
    assert (found.liked, found.learnt, found.added) == (liked, 0, added)


@pytest.mark.parametrize(("liked", "learn_from", "learnt"), [(3, None, 3), (3, "all", 0), (None, "liked", 4)])
def test_a_named_threshold_is_the_learners_too(liked, learn_from, learnt):
    assert feedback([1, 2, 3, 4, 5], liked, learn_from).learnt == learnt
