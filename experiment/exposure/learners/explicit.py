"""Biased matrix factorisation (Koren, Bell and Volinsky, 2009), which learns from the ratings' values.

A rating is predicted as mean + b[user] + b[item] + p[user]'q[item]. The squared errors on the given ratings, plus
`regularization` times the squares of all b, p and q, are minimised for users and for items in turn.
"""

from typing import ClassVar

import numpy as np
from pydantic import Field
from scipy import sparse

from ..blocks import blocks
from .protocol import DECIMALS, BuiltInLearner, FactorFit

_FIRST_SPREAD = 0.1


class BiasedMf(BuiltInLearner):
    """Biased matrix factorisation of the ratings' values. It lists the items with the highest predicted rating."""

    seeded: ClassVar[bool] = True
    binary: ClassVar[bool] = False

    factors: int = Field(default=10, ge=1, le=200, description="How many dimensions are learnt.")
    regularization: float = Field(default=10, ge=1e-6, description="The penalty on large factors and biases.")
    iterations: int = Field(default=15, ge=1, description="How many rounds are run.")

    def fit(self, ratings: sparse.csr_array, seed: int) -> FactorFit:
        """A user's row is (p, 1, mean + b), and an item's column is (q, b, 1)."""
        mean, by_item = ratings.data.sum() / max(ratings.nnz, 1), ratings.T.tocsr()
        items = np.random.default_rng(seed).normal(0, _FIRST_SPREAD, (ratings.shape[1], self.factors + 1))
        users = np.empty(0)
        for _ in range(self.iterations):
            users = self._best_rows(ratings, items, mean)
            items = self._best_rows(by_item, users, mean)
        of_users = np.column_stack([_with_one_for_bias(users), mean + users[:, -1]])
        return FactorFit(of_users, np.vstack([items.T, np.ones(len(items))]), DECIMALS)

    def _best_rows(self, ratings: sparse.csr_array, others: np.ndarray, mean: float) -> np.ndarray:
        """Each row's factors and bias: a ridge regression on the factors of the columns that it has rated."""
        features, side = _with_one_for_bias(others), others.shape[1]
        residuals, rated = ratings.copy(), (ratings > 0).astype(float)
        residuals.data -= mean + others[ratings.indices, -1]
        first, second = np.triu_indices(side)
        pair_at = np.empty((side, side), int)
        pair_at[first, second] = pair_at[second, first] = np.arange(len(first))
        products, aims = np.ascontiguousarray(features[:, first] * features[:, second]), residuals @ features
        best = np.empty_like(aims)
        for block in blocks(len(aims), side * side):
            grams = (rated[block] @ products)[:, pair_at] + self.regularization * np.eye(side)
            best[block] = np.linalg.solve(grams, aims[block, :, None])[:, :, 0]
        return best

    def bytes_needed(self, users: int, items: int) -> int:
        return 2 * 8 * max(users, items) * (self.factors + 1) ** 2


def _with_one_for_bias(rows: np.ndarray) -> np.ndarray:
    return np.column_stack([rows[:, :-1], np.ones(len(rows))])
