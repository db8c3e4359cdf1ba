"""EASE (Steck, 2019): each item is a ridge regression on all the others.

With interactions X and P = (X'X + penalty I)^-1, a user's score for an item j that she lacks is -(XP)[j] / P[j, j].
"""

from dataclasses import dataclass

import numpy as np
from pydantic import Field
from scipy import sparse

from ..blocks import blocks
from .protocol import DECIMALS, BuiltInLearner


class Ease(BuiltInLearner):
    """EASE, a linear model of items."""

    penalty: float = Field(default=200, ge=0.01, le=1e6, description="The ridge penalty.")

    def fit(self, interactions: sparse.csr_array, seed: int) -> "EaseFit":
        users, items = interactions.shape
        return (_through_users if users < items else _through_items)(interactions, self.penalty)

    def bytes_needed(self, users: int, items: int) -> int:
        return 2 * 8 * min(users, items) ** 2


@dataclass(frozen=True, eq=False)
class EaseFit:
    """`inverse` is P itself, and `diagonal` is the diagonal of P."""

    interactions: sparse.csr_array
    inverse: np.ndarray
    diagonal: np.ndarray

    def __call__(self, users: np.ndarray) -> np.ndarray:
        return (self.rows(users) / -self.diagonal).round(DECIMALS)

    def rows(self, users: np.ndarray) -> np.ndarray:
        """These users' rows of XP."""
        return self.interactions[users] @ self.inverse

    def times(self, columns: sparse.csr_array) -> np.ndarray:
        """P times these columns."""
        return (columns.T @ self.inverse).T

    def smoothed(self, users: np.ndarray, values: np.ndarray) -> np.ndarray:
        """XPX' times a column that has these values for these users, and zero for the rest."""
        tastes = values @ self.interactions[users]
        touched = np.flatnonzero(tastes)
        return self.interactions @ _rows_summed(self.inverse, touched, tastes[touched])

    def hat(self, users: np.ndarray, others: np.ndarray) -> np.ndarray:
        """These rows and columns of XPX'."""
        first, second = self.interactions[users], self.interactions[others]
        return first @ self.inverse @ second.T


@dataclass(frozen=True, eq=False)
class _WideEaseFit(EaseFit):
    """With fewer users than items, `inverse` is the smaller K = (XX' + penalty I)^-1, and XP = KX."""

    penalty: float

    def rows(self, users: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(self.inverse[users] @ self.interactions)

    def times(self, columns: sparse.csr_array) -> np.ndarray:
        dense = columns.toarray()
        return (dense - self.interactions.T @ (self.inverse @ (self.interactions @ dense))) / self.penalty

    def smoothed(self, users: np.ndarray, values: np.ndarray) -> np.ndarray:
        column = -self.penalty * _rows_summed(self.inverse, users, values)
        column[users] += values
        return column

    def hat(self, users: np.ndarray, others: np.ndarray) -> np.ndarray:
        return (users[:, None] == others) - self.penalty * self.inverse[np.ix_(users, others)]


def _rows_summed(table: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """`weights @ table[rows]`, without a copy of the rows."""
    return (sparse.csr_array((weights, rows, [0, len(rows)]), (1, len(table))) @ table)[0]


def _through_items(interactions: sparse.csr_array, penalty: float) -> EaseFit:
    inverse = _inverse_gram(interactions.T.tocsr(), penalty)
    return EaseFit(interactions, inverse, inverse.diagonal().copy())


def _through_users(interactions: sparse.csr_array, penalty: float) -> EaseFit:
    inverse, by_item = _inverse_gram(interactions, penalty), interactions.T.tocsr()
    parts = (by_item[block] for block in blocks(*by_item.shape))
    explained = np.concatenate([part.multiply(part @ inverse).sum(axis=1) for part in parts])
    return _WideEaseFit(interactions, inverse, (1 - explained) / penalty, penalty)


def _inverse_gram(rows: sparse.csr_array, penalty: float) -> np.ndarray:
    """(rows rows' + penalty I)^-1, built and inverted in one array, as it may take gigabytes."""
    from scipy.linalg import lapack

    side, columns = rows.shape[0], rows.T.tocsr()
    gram = np.empty((side, side))
    for block in blocks(side, side):
        (rows[block] @ columns).toarray(out=gram[block])
    gram[np.diag_indices(side)] += penalty
    factor, _ = lapack.dpotrf(gram.T, overwrite_a=True)
    inverse = lapack.dpotri(factor, overwrite_c=True)[0].T
    # LAPACK fills the lower triangle, and leaves zeros above it.
    for block in blocks(side, side):
        inverse[block, block.start :] += np.triu(inverse[block.start :, block].T, 1)
    return inverse
