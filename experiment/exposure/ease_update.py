"""EASE's exact lists after a collective acts, without a refit.

A change D to the columns E of the interactions X adds U C U' to X'X, where U = [E, X'D] and C^-1 = [[0, I], [I, -D'D]].
By Woodbury's identity the new inverse is P - W M W', where W = PU and M = (C^-1 + U'W)^-1. So a non-member's new score
for item j is her old one times P[j, j] / P_new[j, j], plus a shift of low rank.

Each user's best old scores are kept as a shortlist. No other item can pass the shortlist's last score plus her largest
shift, so her new list nearly always comes from the shortlist and the changed items. Otherwise she is scored in full.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from .blocks import blocks
from .learners.ease import EaseFit
from .learners.protocol import DECIMALS
from .lists import EMPTY, best_unseen, top_lists

_SPARE_PLACES = 30
_SINGLE_PRECISION_ERROR = 2 * float(np.finfo(np.float32).eps)
_MOST_CELLS = 30_000_000


@dataclass(frozen=True, eq=False)
class _Update:
    """A new score is the old one times `scale`, plus the user's row of XW times the item's row of `shifts`."""

    fit: EaseFit
    changed: np.ndarray
    w: np.ndarray
    shifts: np.ndarray
    scale: np.ndarray

    def __call__(self, users: np.ndarray) -> np.ndarray:
        old = self.fit.rows(users) / -self.fit.diagonal
        return (old * self.scale + self.fit.interactions[users] @ self.w @ self.shifts.T).round(DECIMALS)


def _update(fit: EaseFit, change: sparse.csr_array) -> _Update:
    changed = np.unique(change.indices)
    d, identity = change[:, changed], np.eye(len(changed))
    e = sparse.eye_array(change.shape[1], format="csc")[:, changed]
    u = sparse.csr_array(sparse.hstack([e, (d.T @ fit.interactions).T]))
    w = np.ascontiguousarray(fit.times(u))
    c_inverse = np.block([[0 * identity, identity], [identity, -(d.T @ d).toarray()]])
    wm = w @ np.linalg.inv(c_inverse + u.T @ w)
    diagonal = fit.diagonal - np.einsum("ij,ij->i", wm, w)
    return _Update(fit, changed, w, wm / diagonal[:, None], fit.diagonal / diagonal)


class BestUnseen:
    """Each user's best items that she has not `rated` under a truthful fit, with their unrounded scores."""

    def __init__(self, fit: EaseFit, rated: sparse.csr_array, top: int) -> None:
        self._fit, self._rated, self._top, self.interactions = fit, rated, top, fit.interactions
        users, items = fit.interactions.shape
        self._items = np.empty((users, top + _SPARE_PLACES), np.int32)
        self._scores = np.empty(self._items.shape)
        for block in blocks(users, items):
            scores = fit.rows(np.arange(users)[block]) / -fit.diagonal
            shortlist, _ = best_unseen(scores.round(DECIMALS), rated[block], top + _SPARE_PLACES)
            self._items[block] = shortlist
            self._scores[block] = np.where(shortlist == EMPTY, -np.inf, np.take_along_axis(scores, shortlist, 1))

    @property
    def lists(self) -> np.ndarray:
        return self._items[:, : self._top]

    def can_update(self, items: np.ndarray) -> bool:
        """Whether a change to these items is of low enough rank to beat a refit in time and memory."""
        rank, shape = 2 * len(np.unique(items)), self.interactions.shape
        return rank <= min(shape) / 2 and rank * shape[1] <= _MOST_CELLS

    def lists_after(self, change: sparse.csr_array, users: np.ndarray) -> np.ndarray:
        """The lists of these users, whose own rows the change must leave alone."""
        if not change.nnz:
            return self.lists[users]
        update = _update(self._fit, change)
        others = np.delete(update.shifts, update.changed, axis=0).T.astype(np.float32, order="C")
        lists = np.empty((len(users), self._top), np.int32)
        sure = np.empty(len(users), bool)
        for block in blocks(len(users), self._items.shape[1] * update.w.shape[1]):
            tastes = self.interactions[users[block]] @ update.w
            lists[block], last = self._best_contenders(update, users[block], tastes)
            sure[block] = last > self._ceilings(update, users[block]) + _largest_products(tastes, others)
        lists[~sure] = top_lists(update, self._rated, users[~sure], self._top)
        return lists

    def _best_contenders(self, update: _Update, users: np.ndarray, tastes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Lists from the shortlists and the changed items alone, and the score of each one's last place."""
        kept, changed = self._items[users], update.changed
        of_kept = self._scores[users] * update.scale[kept] + (update.shifts[kept] @ tastes[:, :, None])[:, :, 0]
        of_kept[np.isin(kept, changed)] = -np.inf
        old = tastes[:, : len(changed)] / -self._fit.diagonal[changed]
        of_changed = old * update.scale[changed] + tastes @ update.shifts[changed].T
        of_changed[self._rated[users][:, changed].nonzero()] = -np.inf

        items = np.hstack([kept, np.broadcast_to(changed, of_changed.shape)])
        scores = np.hstack([of_kept, of_changed]).round(DECIMALS)
        order = np.lexsort((items, -scores))[:, : self._top]
        return np.take_along_axis(items, order, 1), np.take_along_axis(scores, order[:, -1:], 1)[:, 0]

    def _ceilings(self, update: _Update, users: np.ndarray) -> np.ndarray:
        """The most that an unchanged item off the shortlist can score, before its shift."""
        scale, last = np.delete(update.scale, update.changed), self._scores[users, -1] + 10.0**-DECIMALS
        return np.maximum(last * scale.min(), last * scale.max()) + 10.0**-DECIMALS


def _largest_products(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """A bound on each row of `rows @ columns`. Single precision is twice as quick, and its error is added."""
    single = rows.astype(np.float32)
    largest = [(single[block] @ columns).max(axis=1) for block in blocks(len(rows), columns.shape[1])]
    error = _SINGLE_PRECISION_ERROR * len(columns) * (np.abs(rows) @ np.abs(columns).max(axis=1))
    return np.concatenate(largest) + error
