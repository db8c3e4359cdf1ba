import functools
import zlib

import dense_exposure as dense
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from altruism.data import InputError, read_ratings
from altruism.experiment import workers
from altruism.experiment.exposure import Rival, measure_exposure

VALUES = dense.tastes(120, 70)
STARS = dense.stars(120, 70)
RATINGS = dense.labelled(STARS)
ITEMS = [3, 11, 20, 68]
TARGET = {"four": ITEMS}


@pytest.mark.parametrize("holdout", [0, 0.3])
@pytest.mark.parametrize(
    ("learner", "settings", "action", "items", "liked"),
    [
        ("ease", {"penalty": 20}, "add", ITEMS, None),
        ("ease", {}, "avoid", ITEMS, None),
        ("ease", {}, "add", list(range(30)), None),
        ("ease", {}, "add", ITEMS, 3),
        ("ease", {}, "rate", ITEMS, 3),
        ("svd", {"rank": 4}, "add", ITEMS, None),
        ("svd", {"alpha": 8}, "avoid", ITEMS, None),
        ("popular", {}, "add", ITEMS, None),
    ],
)
def test_every_number_is_that_of_a_dense_refit(learner, settings, action, items, liked, holdout):
    options = {"action": action, "fraction": 0.25, "top": 5, "holdout": holdout, "seed": 4}
    rating = 1 if action == "rate" else None
    result = measure_exposure(
        RATINGS, {"t": items}, learner, settings=settings, draws=2, liked=liked, rating=rating, **options
    )
    options |= {"liked": liked, "learnt": liked} if liked else {}
    score = functools.partial(getattr(dense, learner), **settings)
    frames, places = zip(*(dense.draw_of(STARS, score, items, draw=n, **options) for n in (1, 2)), strict=True)
    values = pd.concat(frames).pivot(index=["measure", "group", "draw", "user"], columns="when", values="value")

    reach = values.loc["reach", "all"].groupby("draw").sum()[["before", "after"]]
    assert result.draws[["reach_before", "reach_after"]].to_numpy().tolist() == reach.to_numpy().tolist()
    effects = result.effects.set_index(["measure", "group"]).sort_index()
    means = values.groupby(["measure", "group"]).mean()
    assert effects[["after", "before"]].to_numpy() == pytest.approx(means.to_numpy())
    winners = (values["after"] > values["before"] + 1e-12).groupby(["measure", "group"]).sum() / 2
    assert effects["winners"].tolist() == winners.tolist()
    moved = pd.Series(sum(each["after"] - each["before"] for each in places) / 2, RATINGS.items)
    assert dict(zip(result.items["item"], result.items["change"], strict=True)) == moved[moved != 0].to_dict()


def test_on_real_ratings_ease_reaches_whom_a_dense_refit_does(shared):
    ratings = read_ratings(shared / "data/ratings/movielens_ratings.csv.gz")
    seen, items = (ratings.values[:, :1200].toarray() > 0).astype(float), np.arange(300, 330)
    result = measure_exposure(dense.labelled(seen), {"t": items}, "ease", members=range(30), holdout=0)
    acted = seen.copy()
    acted[:30, items] = 1
    lists = (dense.lists(dense.ease(each), seen, 10)[30:] for each in (seen, acted))
    expected = [sum(np.isin(listed, items).any() for listed in each) for each in lists]
    assert result.draws[["reach_before", "reach_after"]].to_numpy().tolist() == [expected]
    assert expected[0] != expected[1]


def test_lists_that_hold_every_item_are_warned_of(caplog):
    assert (
        measure_exposure(RATINGS, TARGET, "ease", top=999, draws=2).effects.query("measure == 'reach'")["change"] == 0
    ).all()
    assert "room for every item" in caplog.text


def reach_of(result):
    return result.effects.iloc[0]


def test_a_real_effect_beats_its_nulls_and_no_action_is_none():
    options = {"fraction": [0.6, 0], "action": ["add", "avoid"], "control": True, "draws": 4}
    effects = measure_exposure(RATINGS, TARGET, "popular", top=3, **options).effects
    reach = effects.query("measure == 'reach' and group == 'all'")
    assert reach["verdict"].tolist()[:2] == ["rises", "no detectable effect"]
    assert (effects.query("fraction == 0")["change"] == 0).all()


class Restless:
    """Any change to the interactions reshuffles its scores, to nobody's favour."""

    def fit(self, interactions, seed):
        random = np.random.default_rng([seed, zlib.crc32(interactions.indices.tobytes())])
        return (random.random(interactions.shape) + random.random(interactions.shape[1])).__getitem__


def test_a_null_action_is_called_an_effect_at_most_one_time_in_twenty():
    results = [measure_exposure(RATINGS, TARGET, Restless(), draws=3, seed=seed) for seed in range(40)]
    effects = pd.concat(result.effects for result in results)
    called = (effects["verdict"] != "no detectable effect").groupby(effects.index).sum()
    assert stats.binomtest(called.max(), 40, 0.05, "greater").pvalue > 0.05 and called.mean() / 40 <= 0.05
    assert reach_of(results[0])["noise"] > 0 and results[0].draws["replaced_retrained"].min() > 0.3


class Touchy:
    """Shows the target once anyone adds anything."""

    seeded = False

    def fit(self, interactions, seed):
        scores = np.isin(np.arange(70), ITEMS) * (1 if interactions.nnz > VALUES.sum() else -1)
        return lambda users: np.tile(scores, (len(users), 1))


def test_what_the_control_does_too_is_still_an_effect():
    alone, controlled = (measure_exposure(RATINGS, TARGET, Touchy(), holdout=0, control=on) for on in (False, True))
    assert reach_of(alone)["verdict"] == "rises"
    assert reach_of(controlled)[["verdict", "control_same", "unbeaten"]].tolist() == ["rises", "yes", "the control"]


def test_a_harm_that_the_control_does_too_is_reported(shared):
    folder = shared / "data/ratings"
    movies, ratings = pd.read_csv(folder / "movielens_movies.csv.gz"), read_ratings(folder / "movielens_ratings.csv.gz")
    documentaries = ratings.items.intersection(
        movies.loc[movies["genres"].str.contains("Documentary"), "movieId"].astype(str)
    )
    result = measure_exposure(ratings, {"documentaries": documentaries}, "svd", fraction=0.02, control=True, liked=0)
    (recall,) = result.effects.query("measure == 'recall' and group == 'all'").itertuples()
    assert (recall.before, recall.after) == pytest.approx((0.1325, 0.1287), abs=1e-4)
    assert (recall.verdict, recall.control_same) == ("falls", "yes")


def test_corrected_verdicts_follow_benjamini_and_hochberg_and_agree_with_their_intervals():
    effects = measure_exposure(RATINGS, TARGET, ["ease", "popular"], fraction=[0.02, 0.1], correct=True).effects
    called, adjusted, *_ = multipletests(effects["p"], method="fdr_bh")
    assert effects["p_adjusted"].to_numpy() == pytest.approx(adjusted)
    assert (effects["verdict"].isin(["rises", "falls"]) == called).all()
    assert (((effects["low_adjusted"] > 0) | (effects["high_adjusted"] < 0)) == called).all()
    assert 0 < called.sum() < (effects["p"] <= 0.05).sum()


@pytest.mark.parametrize("options", [{"one_population": True}, {"rival": Rival(fraction=0.1)}, {"clicks": 6}])
def test_scenarios_that_are_compared_measure_the_same_users(options):
    result = measure_exposure(RATINGS, TARGET, ["ease", "popular"], fraction=[0.05, 0.3], draws=2, **options)
    assert (result.draws.groupby("draw")["non_members"].nunique() == 1).all()
    assert (result.effects.groupby(["learner", "measure", "group"])["before"].nunique() == 1).all()


class Unsure:
    """Ranks by the mean rating, and cannot score some items."""

    seeded = False

    def __init__(self, unscored):
        self.unscored = list(unscored)

    def fit(self, ratings, seed):
        means = ratings.sum(axis=0) / np.maximum((ratings > 0).sum(axis=0), 1)
        means[self.unscored] = np.nan
        return lambda users: np.tile(means, (len(users), 1))


def test_a_learner_of_ones_own_gets_the_values_and_may_leave_items_unscored():
    options = {"members": range(60), "action": "rate", "holdout": 0}
    up, down = (measure_exposure(RATINGS, "3", Unsure([]), rating=each, **options).draws.iloc[0] for each in (5, 1))
    assert up["reach_after"] == (STARS[60:, 3] == 0).sum() and down["reach_after"] == 0
    assert measure_exposure(RATINGS, "3", Unsure([3]), rating=5, **options).draws["reach_after"].tolist() == [0]


def test_by_default_a_low_rating_never_promotes_an_item():
    def gain(**options):
        return reach_of(measure_exposure(RATINGS, TARGET, "popular", action="rate", fraction=0.5, **options))["change"]

    assert gain(rating=1) == gain(rating=1, liked=4) < 0 < gain(rating=5) == gain(rating=1, learn_from="all")


def test_mf_on_counts_is_warned_of(caplog):
    measure_exposure(dense.labelled(40 * STARS), TARGET, "mf", draws=1)
    assert "mf is made for grades" in caplog.text


def test_a_planned_collective_knows_nothing_that_is_held_out():
    def planned(stars):
        options = {"clicks": 8, "holdout": 0.3, "draws": 1, "settings": {"penalty": 20}}
        return measure_exposure(dense.labelled(stars), TARGET, "ease", learn_from="liked", **options).draws.iloc[0]

    seen, held_out = dense.split(STARS, 0.3, 0, 1)
    found, otherwise = planned(STARS), planned(seen + np.where(held_out > 0, 6 - held_out, 0))
    assert found["reach_after"] == otherwise["reach_after"] > found["reach_before"]


def test_scenarios_share_a_truthful_fit_and_its_seed():
    seeds = []

    class Recording(Restless):
        def fit(self, interactions, seed):
            seeds.append(seed)
            interactions.data *= 40  # as a learner that weights its input in place
            return super().fit(interactions, seed)

    result = measure_exposure(RATINGS, TARGET, Recording(), fraction=[0.1, 0.2, 0.3], draws=1, seed=9)
    assert seeds == [9, 9 + 2**31, 9, 9, 9]
    assert set(result.effects["verdict"]) == {"not tested"}


@pytest.mark.parametrize(("rival", "items", "value"), [({}, ITEMS, 0), ({"to": {"two": [5, 6]}}, [5, 6], 1)])
def test_two_collectives_act_at_once_and_neither_is_measured(rival, items, value):
    rival = Rival(members=range(20, 50), **rival)
    (row,) = measure_exposure(RATINGS, TARGET, "ease", members=range(20), rival=rival, holdout=0).draws.itertuples()
    acted = VALUES.copy()
    acted[:20, ITEMS], acted[20:50, items] = 1, value
    lists = dense.lists(dense.ease(acted), VALUES, 10)[50:]
    expected = [sum(np.isin(listed, each).any() for listed in lists) for each in (ITEMS, items)]
    assert [row.reach_after, row.rival_reach_after, row.non_members] == [*expected, 70]


@pytest.mark.parametrize("members", [None, range(80)])
def test_nobody_is_drawn_for_both_sides(members):
    rival = Rival(fraction=0.3)
    draws = measure_exposure(RATINGS, TARGET, "popular", members=members, fraction=0.5, rival=rival, draws=3).draws
    assert (draws["members"] + draws["rival_members"] + draws["non_members"] == 120).all()


def sweep(learners=("ease", "svd"), **options):
    result = measure_exposure(RATINGS, TARGET, learners, fraction=[0.1, 0.2], control=True, draws=3, **options)
    return result.draws.to_csv(), result.effects.to_csv(), result.items.to_csv()


def test_results_depend_on_the_seed_and_not_on_the_workers(monkeypatch):
    pytest.importorskip("implicit")
    options, steps = {"learners": ["ease", "bpr"], "settings": {"factors": 4, "iterations": 5}}, []
    alone = sweep(**options, progress=lambda *step: steps.append(step))
    assert alone != sweep(**options, seed=1)
    monkeypatch.setattr(workers, "_TRIAL_SECONDS", 0)
    monkeypatch.setattr(workers, "_STARTING_SECONDS", 0)
    assert alone == sweep(**options, workers=2)
    assert steps == [(done, 6) for done in range(7)]


def test_a_cluster_gives_the_same_digits():
    distributed = pytest.importorskip("distributed")
    loopback = {"host": "127.0.0.1", "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(1, processes=False, protocol="tcp", dashboard_address=None, **loopback) as cluster:
        assert sweep(scheduler=cluster.scheduler_address) == sweep()


@pytest.mark.parametrize("learner", ["ease", "svd", "popular", "als", "bpr", "knn", "mf"])
@pytest.mark.parametrize("users", [3, 40])
def test_a_collective_may_withhold_the_only_interactions(learner, users):
    if learner in ("als", "bpr", "knn"):
        pytest.importorskip("implicit")
    values = np.zeros((users, users))
    values[0, 0] = 1
    result = measure_exposure(dense.labelled(values), "0", learner, action="avoid", members=[0], draws=2, control=True)
    assert result.draws["changes"].tolist() == [1, 1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"holdout": 1}, "nothing to learn"),
        ({"holdout": "lots"}, "not a number"),
        ({"top": 0}, "top must be"),
        ({"per_member": 0}, "per member must be"),
        ({"action": "ad"}, "Did you mean 'add'"),
        ({"recruit": "near"}, "Choose from 'nearest'"),
        ({"fraction": 1}, "leave none"),
        ({"action": "rate"}, "needs a rating"),
        ({"rating": 2}, "no other takes one"),
        ({"action": "rate", "rating": 6}, "rating"),
        ({"liked": 6}, "The highest is 5"),
        ({"split": "latest"}, "has no times"),
        ({"time_column": "when"}, "Only the split 'latest'"),
        ({"recruit": "planned"}, "needs a budget"),
        ({"recruit": "planned", "clicks": 5, "fraction": 0.1}, "takes no fraction"),
        ({"audience": "fans"}, "a planner's options"),
        ({"learner": type("Mute", (), {"fit": lambda *_: None})()}, "Mute.fit returned NoneType"),
        ({"learner": Unsure(range(70))}, "no score but NaN"),
        ({"draws": 10**9}, "limit"),
        ({"memory": 1e-9}, "ease needs"),
        ({"members": [1, 2], "rival": Rival(members=[2, 3])}, "both list '2'"),
        ({"members": range(100), "fraction": 0.1, "rival": Rival(fraction=0.5)}, "too few users"),
        ({"rival": Rival(to=["1", "2"])}, "one target"),
        ({"to": {"most": range(40)}, "control": True}, "too few other items"),
        ({"ratings": dense.labelled(0 * VALUES)}, "no rating above zero"),
        ({"ratings": dense.labelled(VALUES * (np.arange(70) > 0)), "to": "0", "recruit": "nearest"}, "no fans"),
    ],
)
def test_bad_input_is_refused_with_the_fix(options, message):
    with pytest.raises(InputError, match=message):
        measure_exposure(**{"ratings": RATINGS, "to": TARGET, "learner": "ease"} | options)
