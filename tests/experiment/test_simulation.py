import json
import tracemalloc

import dense_learner
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from altruism.data.errors import InputError
from altruism.data.ratings import Ratings
from altruism.experiment import item_groups, simulate
from altruism.experiment.trials import _lowest


def labelled(values):
    return Ratings(values, *(pd.RangeIndex(size).astype(str) for size in values.shape))


def books(users, items, density=0.05):
    values = sparse.random_array((users, items), density=density, rng=0, format="csr")
    values.data = np.ceil(5 * values.data)
    return labelled(values)


@pytest.mark.parametrize("case", range(6))
def test_real_ratings_give_the_reference_values(shared, case):
    expected = json.loads((shared / "golden.json").read_text())["simulate"][case]
    matrix = shared / "data/ratings" / expected.pop("matrix")
    found = simulate(matrix, expected.pop("from"), expected.pop("to"), fraction=1, strength=expected["strength"]).draws
    np.testing.assert_allclose(found[list(expected)].iloc[0], pd.Series(expected, dtype=float), rtol=1e-9)


def test_example_d1_gains_only_between_the_threshold_and_the_members_own_rating():
    ratings = labelled(np.repeat(np.eye(4), [100, 100, 10, 10], axis=0))
    members, etas = [*range(50), *range(100, 150)], [0, 0.348, 0.349, 0.999, 1, 1.2]
    found = simulate(ratings, to="2", members=members, eta=etas, alpha=15**0.5).draws
    assert found["rank_after"].tolist() == [2, 2, 3, 3, 3, 3]
    assert found["welfare_after"].tolist() == pytest.approx([200, 200, 210, 210, 110, 110])
    assert (found["engagement_after"] - found["engagement_before"]).tolist() == pytest.approx(np.multiply(100, etas))


@pytest.mark.parametrize("rank", [1, 2, 3])
@pytest.mark.parametrize("items", [[4], [3, 5]], ids=["one item", "a set"])
@pytest.mark.parametrize("wide", [False, True], ids=["dense", "sparse"])
def test_every_measure_is_that_of_the_dense_definition(readers, wide, items, rank):
    ratings = books(120, 200) if wide else readers
    values, members = ratings.values.toarray() if wide else ratings.values, np.arange(10, 100, 2)
    to = {"set": ratings.items[items]}
    result = simulate(ratings, to=to, members=ratings.users[members], strength=0.9, rank=rank)

    revealed = dense_learner.uprated(values, members, items, 0.9 * values[members].max(axis=1))
    truthful, uprated = (np.linalg.svd(matrix, compute_uv=False) for matrix in (values, revealed))
    new_rank = dense_learner.rank(revealed, truthful[rank])
    old, new, ranked = (
        dense_learner.chances(*run) for run in [(values, rank), (revealed, new_rank), (values, new_rank)]
    )
    before, after, rated = (old * values).sum(axis=1), (new * values).sum(axis=1), values.any(axis=1)
    expected = {
        "rank_after": new_rank,
        "gain_percent": 100 * (after.sum() / before.sum() - 1),
        "rank_gain_percent": 100 * ((ranked * values).sum() / before.sum() - 1),
        "alpha_low": truthful[rank],
        "alpha_high": min(uprated[rank], truthful[rank - 1] if rank > 1 else np.inf),
        "winners": (after > before).sum(),
        "losers": (after < before).sum(),
        "target_shown_before": old[rated][:, items].sum(),
        "target_shown_after": new[rated][:, items].sum(),
        "benevolent_after": after.sum(),
        "engagement_after": revealed.sum(),
    }
    assert result.draws.iloc[0][list(expected)].to_dict() == pytest.approx(expected)
    favourite = (values + 1e-9 * values.sum(axis=0) - 1e-13 * np.arange(values.shape[1])).argmax(axis=1)
    by_group = pd.Series(after[rated]).groupby(ratings.items[favourite[rated]]).sum()
    assert result.by_group.set_index("group")["welfare_after"].to_dict() == pytest.approx(by_group.to_dict())
    assert result.unrated == (~rated).sum()


def test_the_collective_is_the_floor_of_its_fraction_however_that_rounds():
    ratings = labelled(np.repeat(np.eye(2), [100, 1], axis=0))
    found = simulate(ratings, "0", "1", fraction=[0, 0.29, "1/3", "57%", 1], eta=1, draws=1).draws
    assert found["members"].tolist() == [0, 29, 33, 57, 100]
    assert (found["engagement_after"] - 101).tolist() == [0, 29, 33, 57, 100]


@pytest.mark.parametrize("draws", [1, 35])
def test_results_depend_on_the_seed_and_not_on_the_rest_of_the_grid(readers, draws):
    def run(to, fraction, seed=5):
        result = simulate(readers, "a", to, fraction=fraction, draws=draws, seed=seed, control=True)
        return [
            frame.query("to == 'e' and fraction == 0.5").to_csv(index=False)
            for frame in (result.draws, result.by_group)
        ]

    alone = run("e", 0.5)
    assert run(["f", "e"], [0.2, 0.5, 1]) == run(["e", "d"], [0.5, 0.9]) == alone
    assert run("e", 0.5, seed=6)[0] != alone[0]


def test_the_summary_gives_the_mean_and_spread_of_the_draws(readers):
    result = simulate(readers, "a", "e", fraction=[0.5, 1], draws=40)
    gains = result.draws.groupby("fraction")["gain_percent"]
    expected = np.column_stack([gains.mean(), gains.quantile(0.025), gains.quantile(0.975)])
    np.testing.assert_allclose(result.summary[["gain_percent", "gain_low", "gain_high"]], expected)
    np.testing.assert_allclose(
        result.by_group.groupby("fraction")["welfare_after"].sum(), result.summary["welfare_after"]
    )
    assert gains.nunique()[0.5] > 1 and gains.nunique()[1.0] == 1


def test_the_control_is_the_same_draw_with_another_target(readers):
    found = simulate(readers, "a", "e", draws=30, control=True).draws
    others = simulate(readers, "a", list("bcdf"), draws=30).draws.set_index(["to", "draw"])["gain_percent"]
    assert set(found["control_to"]) == set("bcdf")
    assert found["control_gain_percent"].tolist() == [
        others[key] for key in zip(found["control_to"], found["draw"], strict=True)
    ]


def test_an_empty_window_has_no_ends(readers):
    found = simulate(readers, "a", "e", strength=0).summary.iloc[0]
    assert found[["alpha_low", "alpha_high"]].isna().all() and found["gain_percent"] == found["rank_rises"] == 0


def test_a_sparse_matrix_is_never_made_dense():
    ratings = books(4_000, 10_000, density=0.002)
    simulate(books(50, 50), to="1", members=[0])  # so that imports are not counted
    tracemalloc.start()
    found = simulate(ratings, to={"authors": [1, 2, 3]}, members=range(200)).draws
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found["rank_after"].item() == 2 and peak < 4_000 * 10_000 * 8 / 10


def test_an_alpha_that_would_keep_most_of_a_sparse_matrix_is_refused(monkeypatch):
    monkeypatch.setattr("altruism.theory.lanczos.MOST_DIMENSIONS", 10)
    with pytest.raises(InputError, match="higher alpha"):
        simulate(books(60, 60), to="1", members=[0], alpha=0)


def test_a_tied_favourite_goes_to_the_larger_total_and_a_user_without_ratings_to_no_group():
    values = np.array([[2.0, 2, 0], [0, 3, 3], [0, 0, 9], [0, 0, 0]])
    for matrix in (values, sparse.csr_array(values)):
        groups = item_groups(labelled(matrix), popular=1)
        assert groups.to_numpy().tolist() == [["2", 2, 12, True], ["1", 1, 5, False], ["0", 0, 2, False]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"source": None}, "Say who uprates"),
        ({"to": []}, "Say what is uprated"),
        ({"to": "ee"}, "unknown genre or item 'ee'. Choose from"),
        ({"to": "authors.txt"}, "no such file"),
        ({"fraction": "3/2"}, "between 0 and 1"),
        ({"fraction": "1/0"}, "not a number"),
        ({"strength": "nan"}, "not a number"),
        ({"strength": "1½"}, "not a number"),
        ({"eta": -1}, "out of range"),
        ({"alpha": "4,948"}, "decimals or thousands"),
        ({"eta": 1, "strength": 1}, "not both"),
        ({"alpha": 1, "rank": 1}, "not both"),
        ({"rank": 7}, "from 1 to 6"),
        ({"rank": 0}, "from 1 to 6"),
        ({"draws": 0}, "at least 1"),
        ({"draws": 10**9}, "limit"),
        ({"seed": -1}, "at least 0"),
        ({"to": {"most": list("bcde")}, "control": True}, "too few other items"),
    ],
)
def test_bad_arguments_say_what_to_change(readers, arguments, message):
    with pytest.raises(InputError, match=message):
        simulate(readers, **{"source": "a", "to": "e", **arguments})


def test_a_group_without_users_and_a_matrix_without_ratings_are_refused():
    with pytest.raises(InputError, match="nobody's favourite"):
        simulate(labelled(np.array([[2.0, 1]])), "1", "0")
    with pytest.raises(InputError, match="every rating is 0"):
        simulate(labelled(np.zeros((2, 2))), to="1", members=[0])


def test_a_rank_that_no_alpha_gives_is_refused():
    ratings = pd.DataFrame(np.repeat(np.eye(4), [9, 9, 2, 2], axis=0), columns=list("abcd"))
    with pytest.raises(InputError, match=r"No alpha gives rank 3.*Try rank 2"):
        simulate(ratings, "a", "c", rank=3)


@pytest.mark.parametrize("users", [3, 40, 1000])
def test_the_lowest_numbers_are_found_however_they_are_spread(users):
    for numbers in (np.random.default_rng(0).random(users), np.random.default_rng(0).random(users) ** 9):
        for count in range(0, users + 1, 1 + users // 50):
            assert set(np.flatnonzero(_lowest(numbers, count))) == set(numbers.argsort()[:count])
