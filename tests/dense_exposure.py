"""docs/exposure.md, written out with dense matrices, loops and a full refit."""

import math

import numpy as np
import pandas as pd

from altruism.data import Ratings


def tastes(users, items, seed=0, threshold=2.0):
    """Generated interactions with a few tastes and a long tail. The last two items are twins, which tie."""
    random = np.random.default_rng(seed)
    liking = random.normal(size=(users, 3)) @ random.normal(size=(3, items)) / 2 + random.normal(size=items)
    values = (liking + random.gumbel(size=liking.shape) > threshold).astype(float)
    values[:, -1] = values[:, -2]
    return values


def stars(users, items, seed=0):
    """The same, with generated ratings from 1 to 5."""
    return tastes(users, items, seed) * np.random.default_rng(seed).integers(1, 6, (users, items))


def labelled(values):
    return Ratings(values, *(pd.RangeIndex(count).astype(str) for count in values.shape))


def ease(seen, penalty=200):
    inverse = np.linalg.inv(seen.T @ seen + penalty * np.eye(seen.shape[1]))
    weights = -inverse / np.diag(inverse)
    np.fill_diagonal(weights, 0)
    return seen @ weights


def svd(seen, rank=10, alpha=None):
    left, values, right = np.linalg.svd(seen, full_matrices=False)
    rank = rank if alpha is None else max(1, (values > alpha).sum())
    return left[:, :rank] * values[:rank] @ right[:rank]


def popular(seen):
    return np.tile(seen.sum(axis=0), (len(seen), 1))


def lists(scores, seen, top):
    orders = np.argsort(-scores.round(9), axis=1, kind="stable")
    return [order[(row[order] == 0)][:top].tolist() for order, row in zip(orders, seen, strict=True)]


def unpadded(padded):
    return [[item for item in row if item >= 0] for row in padded.tolist()]


def split(ratings, holdout, seed, draw):
    random, seen = np.random.default_rng([seed, draw, 0]), ratings.copy()
    for row in seen:
        items = np.flatnonzero(row)
        row[items[np.argsort(random.random(len(items)))[: math.floor(holdout * len(items) + 1e-9)]]] = 0
    return seen, ratings - seen


def gain(listed, wanted):
    return sum(1 / math.log2(place + 2) for place, item in enumerate(listed) if item in wanted)


def measures(listed, held_out, target, is_fan, top):
    """One user's value of each measure that applies to her."""
    found = {}
    for group in ("all", "fans" if is_fan else "others"):
        found["reach", group] = float(bool(target & set(listed)))
        found["exposure", group] = gain(listed, target) / gain(range(top), range(top))
    for group, wanted in {"all": held_out, "fans": held_out if is_fan else set(), "target": held_out & target}.items():
        if wanted:
            found["recall", group] = len(wanted & set(listed)) / len(wanted)
            found["ndcg", group] = gain(listed, wanted) / gain(range(top), range(len(wanted)))
    return found


def reach(ratings, score, target, top, users):
    """How many of these users have a target item in their list."""
    listed = lists(score((ratings > 0).astype(float)), ratings, top)
    return sum(bool(set(listed[user]) & set(target)) for user in users)


def draw_of(ratings, score, target, action, fraction, top, holdout, seed, draw, liked=4, learnt=1):
    """A row for each non-member and measure, and each item's places, before and after."""
    seen, held_out = split(ratings, holdout, seed, draw)
    members = np.random.default_rng([seed, draw, 1]).permutation(len(seen))[: int(fraction * len(seen))]
    acted = seen.copy()
    so_far = seen[np.ix_(members, target)]
    acted[np.ix_(members, target)] = {"add": np.where(so_far > 0, so_far, 5), "avoid": 0, "rate": 1}[action]
    rows, places = [], {"before": [], "after": []}
    for when, matrix in (("before", seen), ("after", acted)):
        for user, listed in enumerate(lists(score((matrix >= learnt).astype(float)), seen, top)):
            if user not in members:
                wanted, is_fan = set(np.flatnonzero(held_out[user] >= liked)), (ratings[user, target] >= liked).any()
                found = measures(listed, wanted, set(target), is_fan, top)
                rows += [(draw, when, user, *key, value) for key, value in found.items()]
                places[when] += listed
    counts = {when: np.bincount(items, minlength=seen.shape[1]) for when, items in places.items()}
    return pd.DataFrame(rows, columns=["draw", "when", "user", "measure", "group", "value"]), counts
