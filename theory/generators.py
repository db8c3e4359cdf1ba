"""Matrices to try the theory on: the paper's example, and seeded random ones in both classes."""

from collections.abc import Sequence

import numpy as np

Seed = int | np.random.Generator


def one_item_each(group_sizes: Sequence[int]) -> np.ndarray:
    """Example C.1: each group of users likes one item of its own. Example D.1 has the sizes 100, 100, 10 and 10."""
    return np.repeat(np.eye(len(group_sizes)), group_sizes, axis=0)


def random_majority_minority(
    seed: Seed, *, users: int = 200, popular: int = 3, unpopular: int = 3, overlap: float = 0.2
) -> np.ndarray:
    """A majority-minority matrix with a singular value gap, its popular items first and then a picky one.

    A tenth of the users are the minority. Each user rates a favourite between 0.8 and 1, and about half of the
    other items of her block at up to `overlap`. The minority's ratings are scaled down if the gap needs it.
    """
    random, minority = np.random.default_rng(seed), max(unpopular, users // 10)
    _require_room(users - minority, popular, unpopular)
    picky_users = minority // unpopular
    ratings = np.zeros((users, popular + unpopular))
    ratings[:-minority, :popular] = _tastes(random, users - minority, popular, overlap)
    ratings[-minority:][:picky_users, popular] = random.uniform(0.8, 1, picky_users)
    if unpopular > 1:
        ratings[-minority:][picky_users:, popular + 1 :] = _tastes(
            random, minority - picky_users, unpopular - 1, overlap
        )
    gap_ratio = np.linalg.norm(ratings[:-minority, :popular], -2) / np.linalg.norm(ratings[-minority:], 2)
    ratings[-minority:] *= min(1, gap_ratio / 1.25)
    return ratings


def random_popularity_gap(seed: Seed, *, popular: int = 3, unpopular: int = 2, fans: int = 3) -> np.ndarray:
    """A matrix in the popularity gap class, with its popular items first and `fans` users for each of the others.

    Everybody likes the popular items a little. The majority has as many users as the class needs: thousands.
    """
    random, items = np.random.default_rng(seed), popular + unpopular
    _require_room(fans * popular, popular, unpopular)
    minority = np.hstack(
        [random.uniform(0.25, 0.35, (fans * unpopular, popular)), _tastes(random, fans * unpopular, unpopular, 0.05)]
    )
    # Each popular item's fans add about 0.7 each to sigma squared, which puts Delta well under the ratings of 0.25.
    majority = popular * int(2**2.5 * items**1.5 * minority[:, popular:].sum(axis=0).max() / 0.1)
    return np.vstack([np.pad(_tastes(random, majority, popular, 0.1), ((0, 0), (0, unpopular))), minority])


def _tastes(random: np.random.Generator, users: int, items: int, overlap: float) -> np.ndarray:
    """Users whose favourites cycle through the items."""
    ratings = random.uniform(0, overlap, (users, items)) * (random.random((users, items)) < 0.5)
    ratings[np.arange(users), np.arange(users) % items] = random.uniform(0.8, 1, users)
    return ratings


def _require_room(users: int, popular: int, unpopular: int) -> None:
    if min(popular, unpopular) < 1 or users < popular:
        raise ValueError("There must be a popular and an unpopular item, and a fan for every item.")
