"""Ratings as interactions, and their split into what a learner sees and what is held out."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..quantities import whole_part


@dataclass(frozen=True, eq=False)
class Split:
    seen: sparse.csr_array
    held_out: sparse.csr_array


def interactions_of(ratings: np.ndarray | sparse.csr_array) -> sparse.csr_array:
    """A one for each rating above zero."""
    interactions = sparse.csr_array(ratings > 0).astype(float)
    interactions.sort_indices()
    return interactions


def split(interactions: sparse.csr_array, holdout: float, random: np.random.Generator) -> Split:
    """Hold out floor(holdout x n) of each user's n interactions: those that draw the lowest random numbers."""
    counts = np.diff(interactions.indptr)
    users = np.repeat(np.arange(len(counts)), counts)
    shuffled = np.argsort(users + random.random(interactions.nnz), kind="stable")  # many times quicker than lexsort
    places = np.arange(interactions.nnz) - interactions.indptr[users]
    held_out = interactions.copy()
    held_out.data[shuffled] = places < whole_part(holdout * counts)[users]
    held_out.eliminate_zeros()
    return Split(interactions - held_out, held_out)
