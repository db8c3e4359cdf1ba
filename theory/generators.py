"""Matrices to try the theory on: the paper's example, and seeded random ones in both classes."""

from collections.abc import Sequence

import numpy as np

Seed = int | np.random.Generator


def one_item_each(group_sizes: Sequence[int]) -> np.ndarray:
    """Example C.1: ratings in which each group of users likes one item of its own.

    Args:
        group_sizes: The number of users in each group. Example D.1 has 100, 100, 10 and 10.

    Returns:
        A matrix of ones and zeros, users by items.

    Example:
        >>> one_item_each([2, 1]).tolist()
        [[1.0, 0.0], [1.0, 0.0], [0.0, 1.0]]
    """
    return np.repeat(np.eye(len(group_sizes)), group_sizes, axis=0)


def random_majority_minority(
    seed: Seed, *, users: int = 200, popular: int = 3, unpopular: int = 3, overlap: float = 0.2
) -> np.ndarray:
    """Generate a majority-minority matrix with a singular value gap.

    Each user rates a favourite between 0.8 and 1. The minority's ratings are scaled down if the gap needs it.

    Args:
        seed: See `altruism.theory`.
        users: The number of users. A tenth of them are the minority.
        popular, unpopular: The numbers of the majority's and the minority's items.
        overlap: Each user rates about half of the other items of her block, at up to this.

    Returns:
        The ratings, with the popular items first and then a picky one.

    Example:
        >>> ratings = random_majority_minority(seed=0)
        >>> ratings.shape, bool(majority_minority(ratings).membership)
        ((200, 6), True)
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
    """Generate a matrix in the popularity gap class, in which everybody likes the popular items a little.

    Args:
        seed: See `altruism.theory`.
        popular, unpopular: The numbers of popular and of unpopular items.
        fans: The number of users for each unpopular item.

    Returns:
        The ratings, with the popular items first. The majority has as many users as the class needs: thousands.

    Example:
        >>> bool(popularity_gap(random_popularity_gap(seed=0)).membership)
        True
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
