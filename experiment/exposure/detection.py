"""How easily a platform could tell members from other users, by a standard detector of fake profiles.

It scores each user by her mean cosine with the five users who are most like her in which items they have rated.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from .blocks import blocks

SAMPLE = 3000
"""How many members, and how many others, are scored over all the draws. Each is compared with every user."""

_NEIGHBOURS = 5


def detection_auc(
    ratings: sparse.csr_array, members: np.ndarray, others: np.ndarray, most: int, random: np.random.Generator
) -> float:
    """The chance that a member scores above another user: 1 gives all members away, and 0.5 tells nothing."""
    if not len(members):
        return np.nan
    counts, profiles = np.diff(ratings.indptr), ratings.copy()
    profiles.data = 1 / np.sqrt(np.repeat(counts, counts))
    by_item = profiles[_few_of_each(profiles)].T.tocsr()
    suspects, rest = (_closeness(profiles[random.permutation(each)[:most]], by_item) for each in (members, others))
    rest.sort()
    beaten = (rest.searchsorted(suspects, "left") + rest.searchsorted(suspects, "right")) / 2  # a tie counts half
    return beaten.mean() / len(rest)


def _few_of_each(profiles: sparse.csr_array) -> np.ndarray:
    """With few items, thousands have the same profile, and only the first of them can be among anyone's nearest."""
    fingerprints = pd.Series(profiles @ np.random.default_rng(0).random(profiles.shape[1]))
    return np.flatnonzero(fingerprints.groupby(fingerprints, sort=False).cumcount() <= _NEIGHBOURS)


def _closeness(profiles: sparse.csr_array, by_item: sparse.csr_array) -> np.ndarray:
    """The sum of each user's highest cosines, less the very highest, which is with herself."""
    closeness, nearest = np.empty(profiles.shape[0]), min(_NEIGHBOURS + 1, by_item.shape[1])
    for block in blocks(len(closeness), by_item.shape[1]):
        highest = np.partition((profiles[block] @ by_item).toarray(), -nearest, axis=1)[:, -nearest:]
        closeness[block] = highest.sum(axis=1) - highest.max(axis=1)
    return closeness.round(12)
