import dense_exposure as dense
import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge

from altruism.data import read_ratings
from altruism.experiment.exposure.learners.explicit import BiasedMf
from altruism.experiment.exposure.splitting import split


def test_each_item_is_scikit_learns_ridge_regression_on_its_raters():
    stars = dense.stars(80, 30)
    fit = BiasedMf(factors=3, regularization=2).fit(sparse.csr_array(stars.astype(float)), 0)
    features, offsets = fit.of_users[:, :-1], fit.of_users[:, -1]
    for item in np.flatnonzero(stars.any(axis=0)):
        raters = stars[:, item] > 0
        ridge = Ridge(2, fit_intercept=False).fit(features[raters], stars[raters, item] - offsets[raters])
        assert fit(np.arange(80))[:, item] == pytest.approx(ridge.predict(features) + offsets, abs=1e-7)


def test_it_predicts_held_out_films_as_well_as_is_usual(shared):
    """Such models are published with a root mean squared error of about 0.87 on this file."""
    ratings = sparse.csr_array(read_ratings(shared / "data/ratings/movielens_ratings.csv.gz").values)
    parts = split(ratings, 0.2, np.random.default_rng(0), None)
    predicted = BiasedMf().fit(parts.seen, 0)(np.arange(ratings.shape[0]))[parts.held_out.nonzero()]
    assert np.sqrt(np.mean((predicted - parts.held_out.data) ** 2)) < 0.88
