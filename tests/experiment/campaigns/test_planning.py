import functools
import itertools

import dense_exposure as dense
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from altruism.data import InputError, read_ratings
from altruism.experiment import measure_exposure, plan_campaign

STARS, ITEMS = dense.stars(150, 80), [3, 11, 20, 68]
RATINGS, TARGET = dense.labelled(STARS), {"four": ITEMS}
EASE = functools.partial(dense.ease, penalty=20)


def planned(clicks=8, ratings=RATINGS, **options):
    return plan_campaign(ratings, **{"to": TARGET, "clicks": clicks, "settings": {"penalty": 20}} | options)


def reach_after(stars, clicks, target, top, audience):
    acted = stars.copy()
    for user, item in clicks:
        acted[user, item] = 5
    return dense.reach(acted, EASE, target, top, np.setdiff1d(audience, [user for user, _ in clicks]))


@settings(max_examples=10)
@given(st.integers(0, 999), st.integers(1, 8), st.sampled_from(["all", "fans"]), st.integers(2, 60))
def test_a_plan_keeps_its_terms_and_its_reach_is_that_of_a_dense_refit(seed, clicks, audience, volunteers):
    stars = dense.stars(60, 50, seed)
    stars[0, 3] = 5
    campaign = planned(
        clicks, dense.labelled(stars), to={"t": range(6)}, audience=audience, volunteers=range(volunteers), top=5
    )
    users, items = (campaign.plan[name].to_numpy(int) for name in ("user", "item"))
    assert len(users) <= clicks and (users < volunteers).all() and (items < 6).all()
    assert not stars[users, items].any() and not campaign.plan.duplicated().any()
    counted = np.flatnonzero((stars[:, :6] >= 4).any(axis=1) | (audience == "all"))
    assert campaign.reach_after == reach_after(stars, list(zip(users, items, strict=True)), range(6), 5, counted)
    assert campaign.reach_before == dense.reach(stars, EASE, range(6), 5, np.setdiff1d(counted, users))
    assert campaign.plan.empty or campaign.reach_after > dense.reach(stars, EASE, range(6), 5, counted)


def test_two_clicks_win_nearly_all_that_the_best_two_do():
    found = best = 0
    for seed in range(6):
        stars, everyone = dense.stars(24, 14, seed), np.arange(24)
        pairs = itertools.combinations(np.argwhere(stars[:, :2] == 0).tolist(), 2)
        idle = reach_after(stars, [], [0, 1], 3, everyone)
        best += max(idle, *(reach_after(stars, pair, [0, 1], 3, everyone) for pair in pairs)) - idle
        found += planned(2, dense.labelled(stars), to={"t": [0, 1]}, top=3).reach_after - idle
    assert found >= 0.8 * best > 0


@pytest.mark.parametrize("learner", ["ease", "svd", "knn", "als", "mf", "bpr"])
def test_a_plan_beats_random_members_and_exposure_confirms_it(learner):
    if learner in ("als", "bpr", "knn"):
        pytest.importorskip("implicit")
    options = {"learner": learner, "settings": {"factors": 4} if learner in ("als", "bpr") else {}}
    campaign = planned(**options)
    (row,) = measure_exposure(RATINGS, TARGET, plan=campaign.plan, holdout=0, draws=1, **options).draws.itertuples()
    assert (row.reach_before, row.reach_after) == (campaign.reach_before, campaign.reach_after)
    assert row.reach_after - row.reach_before > np.mean(campaign.random_gains) and campaign.planned_on == learner


def test_26_clicks_bring_comics_to_40_more_readers(shared):
    genres = pd.read_csv(shared / "data/ratings/goodbooks_genres.csv.gz")
    ratings = read_ratings(shared / "data/ratings/goodbooks_ratings.csv.gz")
    comics = ratings.items.intersection(genres.loc[genres["genre"] == "comics, graphic", "book_id"].astype(str))
    campaign = plan_campaign(ratings, {"comics": comics}, 26)
    assert len(comics) == 419 and campaign.reach_after >= 55 + 40 and campaign.auc < 0.65


def test_the_least_budget_reaches_the_wanted_users_and_one_click_less_does_not():
    wanted = planned(8).reach_after
    least = planned(None, reach=wanted)
    assert least.reach_after >= wanted > planned(len(least.plan) - 1).reach_after
    assert planned(None, reach=1).plan.empty
    assert planned(2, reach=wanted).reach_after == planned(2).reach_after < wanted


def test_what_survives_is_measured_on_the_same_plan():
    campaign = planned()
    table = campaign.survival().set_index(["condition", "learner"])
    users, items = (campaign.plan[name].to_numpy(int) for name in ("user", "item"))
    acted, others = STARS.copy(), np.setdiff1d(range(150), users)
    acted[users, items] = 5
    before, after = (dense.reach(each, dense.svd, ITEMS, 10, others) for each in (STARS, acted))
    assert table.loc[("other learner", "svd"), "kept"] == (after - before) / (
        campaign.reach_after - campaign.reach_before
    )
    assert (
        0 < table.loc[("planner sees half", "ease"), "kept"] < 1 and table.loc[("other splits", "ease"), "draws"] == 5
    )


def test_a_saved_plan_is_no_formula_and_is_read_back(tmp_path):
    frame = pd.DataFrame(STARS).rename(index="=user{}".format, columns="@item{}".format)
    campaign = planned(ratings=frame, to="@item3")
    campaign.save(tmp_path / "plan.csv")
    assert not any(cell[0] in "=@" for cell in (tmp_path / "plan.csv").read_text().replace(",", " ").split())
    options = {"settings": {"penalty": 20}, "plan": tmp_path / "plan.csv", "holdout": 0}
    assert measure_exposure(frame, "@item3", "ease", **options).draws["reach_after"].tolist() == [campaign.reach_after]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"clicks": None}, "Give a budget"),
        ({"reach": 151}, "more than the 150 users"),
        ({"clicks": 0}, "clicks must be"),
        ({"clicks": 10**9}, "limit"),
        ({"to": ["1", "2"]}, "one target"),
        ({"audience": "fan"}, "'fans'"),
        ({"volunteers": ["nobody"]}, "nobody"),
        ({"ratings": dense.labelled(STARS * (np.arange(80) > 0)), "to": "0", "audience": "fans"}, "no fans"),
    ],
)
def test_bad_input_is_refused_with_the_fix(options, message):
    with pytest.raises(InputError, match=message):
        planned(**options)
