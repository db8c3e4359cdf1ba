import dense_exposure as dense
import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import roc_auc_score
from sklearn.metrics.pairwise import cosine_similarity

from altruism.experiment.exposure.detection import detection_auc


@pytest.mark.parametrize(("items", "added"), [(80, 0), (80, 3), (80, 40), (6, 1)])
def test_the_auc_is_scikit_learns(items, added):
    stars, is_member = dense.stars(90, items), np.arange(90) < 15
    stars[:15, :added] = 5
    cosines = cosine_similarity(stars > 0) * (1 - np.eye(90))
    expected = roc_auc_score(is_member, np.sort(cosines)[:, -5:].mean(axis=1).round(12))
    found = detection_auc(sparse.csr_array(stars), np.arange(15), np.arange(15, 90), 90, np.random.default_rng(0))
    assert found == pytest.approx(expected)
