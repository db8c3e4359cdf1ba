import dense_exposure as dense
import numpy as np
import pytest
from scipy import sparse

from altruism.data import read_ratings
from altruism.experiment.exposure.learners.catalogue import learners_of
from altruism.experiment.exposure.planner.levers import levers_of

ITEM = 3


def foreseen_and_found(name, settings, seen=None, members=6):
    """The change in the item's scores, for the users who could be shown it."""
    if name in ("als", "bpr", "knn"):
        pytest.importorskip("implicit")
    learner = learners_of(name, settings)[name]
    if seen is None:
        seen = dense.stars(150, 60) if name == "mf" else dense.tastes(150, 60)
    seen, rating = seen.astype(float), float(seen.max())
    joining, others = np.split(np.flatnonzero(seen[:, ITEM] == 0), [members])
    acted = seen.copy()
    acted[joining, ITEM] = rating
    before, after = (learner.fit(sparse.csr_array(each), 0) for each in (seen, acted))
    lever = levers_of(learner, before, sparse.csr_array(seen), rating)(ITEM)
    found = sparse.csr_array(after(others) - before(others)).toarray()[:, ITEM]
    return lever, joining, others, found


@pytest.mark.parametrize(
    ("name", "settings", "shape"),
    [
        ("ease", {"penalty": 20}, (150, 60)),
        ("ease", {}, (60, 150)),
        ("popular", {}, (150, 60)),
        ("knn", {"neighbours": 60}, (150, 60)),
    ],
)
def test_an_exact_lever_gives_the_scores_of_a_refit(name, settings, shape):
    lever, members, others, found = foreseen_and_found(name, settings, dense.tastes(*shape))
    assert lever.shift(members)[others] == pytest.approx(found, abs=1e-7)


@pytest.mark.parametrize(("name", "settings"), [("svd", {"rank": 3}), ("als", {"factors": 3}), ("mf", {"factors": 2})])
def test_a_lever_on_factors_comes_near_a_refit(name, settings):
    lever, members, others, found = foreseen_and_found(name, settings)
    assert np.linalg.norm(lever.shift(members)[others] - found) < 0.35 * np.linalg.norm(found)


def test_the_lever_of_bpr_tells_whose_scores_rise(shared):
    films = read_ratings(shared / "data/ratings/movielens_ratings.csv.gz").values[:, 800:].toarray() > 0
    lever, members, others, found = foreseen_and_found("bpr", {}, films, 25)
    assert np.corrcoef(lever.shift(members)[others], found)[0, 1] > 0.6


@pytest.mark.parametrize("name", ["ease", "popular", "knn", "svd", "als", "bpr", "mf"])
def test_a_step_is_the_shift_that_one_more_member_makes(name):
    settings = {"als": {"factors": 3, "alpha": 4}}.get(name, {})
    lever, members, others, _ = foreseen_and_found(name, settings)
    recruits, audience = np.split(others, [4])
    expected = [(lever.shift(np.append(members, each)) - lever.shift(members))[audience] for each in recruits]
    assert lever.steps(members, recruits, audience) == pytest.approx(np.array(expected), abs=1e-7)
