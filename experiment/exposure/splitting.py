"""The split of the ratings into what a learner sees and what is held out."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..quantities import whole_part

SPLITS = ("random", "latest")


@dataclass(frozen=True, eq=False)
class Split:
    seen: sparse.csr_array
    held_out: sparse.csr_array


def split(ratings: sparse.csr_array, holdout: float, random: np.random.Generator, times: np.ndarray | None) -> Split:
    """Hold out floor(holdout x n) of each user's n ratings: those that draw the lowest random numbers.

    With a time for each rating, her latest are held out, and the random numbers only settle ties.
    """
    counts = np.diff(ratings.indptr)
    users, numbers = np.repeat(np.arange(len(counts)), counts), random.random(ratings.nnz)
    # Without times, one key is many times quicker than lexsort.
    order = np.argsort(users + numbers, kind="stable") if times is None else np.lexsort((numbers, -times, users))
    places = np.arange(ratings.nnz) - ratings.indptr[users]
    held_out = ratings.copy()
    held_out.data[order] *= places < whole_part(holdout * counts)[users]
    held_out.eliminate_zeros()
    return Split(ratings - held_out, held_out)
