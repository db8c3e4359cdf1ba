import itertools
import json
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from theory_cases import D1, D1_ALPHA, D1_MEMBERS, rank, star_ratings, utilities

from altruism import theory
from altruism.data.errors import InputError
from altruism.data.ratings import Ratings
from altruism.experiment.planning import plan


def labelled(values):
    users, items = (
        pd.Index([f"{kind}{i}" for i in range(size)]) for kind, size in zip("ui", values.shape, strict=True)
    )
    return Ratings(values, users, items)


def ids(positions):
    return [f"u{position}" for position in positions]


def test_a_collective_gets_the_exact_range_beside_algorithm_1():
    found = plan(labelled(D1), "i2", D1_ALPHA, ids(D1_MEMBERS))
    assert (found.algorithm_1, found.eta_low, found.eta_high) == pytest.approx((0.8859417, 0.348466, 1))
    assert (found.members, found.welfare_before, found.welfare_after) == (100, 200, 210)
    assert found.verdict == "The plan raises welfare by 5%: it helps 10 users and hurts nobody."


def test_an_uprating_that_costs_members_their_favourites_is_shown_but_is_no_plan():
    found = plan(labelled(D1), "i2", D1_ALPHA, ids(range(98, 103)))
    assert (found.eta, found.eta_low, found.eta_high, found.algorithm_1, found.welfare_after) == (
        None,
        None,
        None,
        0,
        200,
    )
    tried = found.effects.iloc[-1]
    assert tried[["welfare", "losers", "worst_hit", "worst_change"]].tolist() == [205, 5, "u98", -1]


def test_the_effects_are_those_of_the_plain_learner():
    ratings, alpha = star_ratings(2)
    found = plan(labelled(ratings), "i40", alpha, ids(range(40)))
    before, after = utilities(ratings, alpha), utilities(ratings, alpha, range(40), 40, found.eta)
    fans, effects = (ratings[:, 40] == ratings.max(axis=1)), found.effects.set_index("ratings").loc["plan"]
    assert (found.algorithm_1, found.eta_high) == (None, None)
    assert (found.welfare_before, found.welfare_after) == (before.sum(), after.sum())
    assert (effects["winners"], effects["losers"]) == ((after > before).sum(), (after < before).sum())
    assert (effects["fans"], effects["fans_welfare"]) == (fans.sum(), after[fans].sum())
    assert (effects["worst_hit"], effects["worst_change"]) == (f"u{(after - before).argmin()}", (after - before).min())
    assert effects["total_uprating"] == pytest.approx(np.maximum(found.eta - ratings[:40, 40], 0).sum())


def test_a_plan_that_helps_nobody_says_so():
    found = plan(labelled(np.pad(D1, ((0, 0), (0, 1)))), "i4", D1_ALPHA, ids(D1_MEMBERS))
    assert found.effects["rank"].tolist() == [2, 3]
    assert "leaves welfare as it was: it helps nobody" in found.verdict


def test_a_plan_that_does_harm_says_so():
    found = plan(labelled(np.pad(D1, ((0, 0), (0, 1)))), "i4", D1_ALPHA, ids([0, 100]))
    assert "lowers welfare by 1%: it helps nobody and hurts 2 users" in found.verdict
    assert "asks 2 of the 2 members for more than their own top rating" in found.verdict


def test_a_general_strategy_is_checked_against_proposition_f_4():
    ratings = theory.random_popularity_gap(0)
    found = plan(labelled(ratings), "i3", np.mean(theory.popularity_gap(ratings).alpha_range), general=True)
    assert found.welfare_after > found.welfare_before
    assert found.collective["eta"].nunique() > 1
    assert found.proposition_f4.startswith("gives no guarantee")


def test_a_sparse_matrix_is_never_made_dense():
    random = np.random.default_rng(0)
    cells = random.integers(0, 8000, 40_000), (8000 * random.random(40_000) ** 4).astype(int)
    values = sparse.csr_array((np.ones(40_000), cells), shape=(8000, 8000))
    alpha = 1.05 * theory.recommend(values, 1e9).singular_values[1]
    tracemalloc.start()
    plans = [
        plan(labelled(values), item, alpha, members)
        for item, members in [("i7000", None), (["i5", "i6"], ids(range(900)))]
    ]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [found.effects["rank"].tolist() for found in plans] == [[1, 2], [1, 2]]
    assert peak < 8000 * 8000 * 8 / 15


@pytest.mark.parametrize("values", [np.zeros((3, 2)), np.ones((1, 2)), np.ones((3, 3)), np.eye(2), np.eye(40)])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("options", [{}, {"general": True}, {"members": ["u0"]}])
@pytest.mark.parametrize("item", ["i1", ["i0", "i1"]])
def test_degenerate_matrices_get_an_answer(values, form, options, item):
    found = plan(labelled(form(values)), item, 1.2, **options)
    assert found.welfare_before == pytest.approx(theory.recommend(form(values), 1.2).welfare(values))
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["verdict"]


def test_real_ratings_get_the_least_uprating_that_raises_the_rank(shared):
    frame = pd.read_csv(shared / "data/ratings/goodbooks_matrix.csv", index_col=0)
    members, values = np.flatnonzero(frame.idxmax(axis=1) == "romance"), frame.to_numpy(float)
    found = plan(frame, "Poetry", 1700, frame.index[members])
    item = frame.columns.get_loc("poetry")
    assert [rank(values, 1700, members, item, found.eta_low * (1 + step)) for step in (-1e-7, 1e-7)] == [1, 2]
    assert found.welfare_after == utilities(values, 1700, members, item, found.eta).sum()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"alpha": 0}, "Raise alpha"),
        ({"alpha": -1}, "out of range"),
        ({"alpha": float("nan")}, "not a number"),
        ({"to": "j2"}, "unknown genre or item"),
        ({"members": ["nobody"]}, "user 'nobody'"),
        ({"members": []}, "names no user"),
        ({"minimise": "effort"}, "'members', 'uprating'"),
        ({"members": ["u1"], "general": True}, "chooses its own members"),
    ],
)
def test_bad_input_is_refused_with_advice(change, message):
    with pytest.raises(InputError, match=message):
        plan(labelled(D1), **{"to": "i2", "alpha": D1_ALPHA} | change)


@pytest.mark.parametrize("options", [{}, {"minimise": "uprating"}, {"general": True}])
def test_users_with_nothing_to_lose_are_recruited_too(options):
    ratings = theory.one_item_each([27, 20, 4])
    found = plan(labelled(ratings), "i2", 4.55, **options)
    after = utilities(ratings, 4.55, found.collective["user"].str[1:].astype(int), 2, found.eta)
    assert found.promise == "effective, by search" and found.welfare_after == after.sum() >= 31
    assert after[:27].all() and after[-4:].all()


def test_too_many_collectives_to_try_are_sampled_by_group():
    ratings = theory.one_item_each([270, 200, 40])
    found = plan(labelled(ratings), "i2", 4.55 * 10**0.5)
    assert found.effects.iloc[-1][["fans_shown_target", "losers"]].tolist() == [40, 0]


def test_where_no_plan_is_found_an_exhaustive_search_finds_none():
    checked = 0
    for seed in range(40):
        random = np.random.default_rng(seed)
        ratings = random.integers(0, 4, (5, 3)) * (random.random((5, 3)) < 0.6) * 1.0
        values = np.linalg.svd(ratings, compute_uv=False)
        alpha = random.uniform(values[2], 1.1 * values[0])
        if "Every collective was tried" in plan(labelled(ratings), "i2", alpha).reason:
            tops, checked = ratings.max(axis=1), checked + 1
            needs = np.where(ratings[:, 2] == tops, tops, utilities(ratings, alpha))
            for joins, step in itertools.product(itertools.product([0, 1], repeat=5), range(1, 11)):
                assert (utilities(ratings, alpha, np.flatnonzero(joins), 2, tops.max() * step / 10) < needs).any()
    assert checked >= 5
