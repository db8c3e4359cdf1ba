import dense_exposure as dense
import numpy as np
import pytest
from scipy import sparse

from altruism.data import InputError
from altruism.experiment.exposure.learners.from_implicit import Als, Bpr, Knn
from altruism.experiment.exposure.lists import best_unseen

implicit = pytest.importorskip("implicit")

SEEN, EVERYONE = sparse.csr_matrix(dense.tastes(80, 60, threshold=1.5)), np.arange(80)


@pytest.mark.filterwarnings("ignore:Method expects CSR")
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (Als(factors=4), lambda: implicit.cpu.als.AlternatingLeastSquares(4, random_state=7, num_threads=1)),
        (Bpr(factors=4), lambda: implicit.cpu.bpr.BayesianPersonalizedRanking(4, random_state=7, num_threads=1)),
        (Knn(), lambda: implicit.nearest_neighbours.CosineRecommender(num_threads=1)),
    ],
)
def test_lists_are_those_of_implicits_own_recommend_but_for_the_order_of_ties(ours, theirs):
    (model := theirs()).fit(SEEN, show_progress=False)
    items, scores = model.recommend(EVERYONE, SEEN, N=3)
    seen = sparse.csr_array(SEEN)
    our_items, our_scores = best_unseen(ours.fit(seen, 7)(EVERYONE), seen, 3)
    assert our_scores == pytest.approx(scores, abs=1e-5)
    twins = 58
    assert (np.minimum(our_items, twins) == np.minimum(items, twins)).all()


def test_a_fit_that_diverges_is_refused():
    with pytest.raises(InputError, match="diverged"):
        Bpr(learning_rate=1e6).fit(sparse.csr_array(SEEN), 0)
