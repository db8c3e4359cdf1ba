"""How one item's scores answer to who adds it, worked out from a truthful fit with no refit.

Each lever leaves out that the other items' scores move a little too, which is why a plan is confirmed by a refit.
"""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from scipy import sparse

from ..learners.ease import Ease, EaseFit
from ..learners.explicit import BiasedMf
from ..learners.from_implicit import Als, Bpr, Knn, NeighbourFit
from ..learners.plain import Popular, Svd
from ..learners.protocol import FactorFit, Learner, Scorer


class Lever(Protocol):
    def shift(self, members: np.ndarray) -> np.ndarray:
        """The change in each non-member's score for the item, if these members add it."""
        ...

    def pull(self, members: np.ndarray, audience: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """For each user, about how much the audience's weighted scores gain if she joins the members."""
        ...

    def steps(self, members: np.ndarray, recruits: np.ndarray, audience: np.ndarray) -> np.ndarray:
        """By recruit and user of the audience, the further change if that recruit alone joins the members."""
        ...


Levers = Callable[[int], Lever]
"""Gives an item's lever."""


class _EaseLever:
    """An item's scores are a ridge regression of its column x on the other columns, so they are linear in x.

    The regression's hat matrix is XPX' less the item's own part, qq' / P[j, j], where q is column j of XP.
    """

    def __init__(self, fit: EaseFit, penalty: float, item: int, raters: np.ndarray) -> None:
        self._fit, self._q = fit, -fit.smoothed(raters, np.ones(len(raters))) / penalty
        self._q[raters] += 1 / penalty
        self._own_part = self._q / fit.diagonal[item]

    def shift(self, members: np.ndarray) -> np.ndarray:
        return self.pull(members, members, np.ones(len(members)))

    def pull(self, members: np.ndarray, audience: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return self._fit.smoothed(audience, weights) - self._own_part * (self._q[audience] @ weights)

    def steps(self, members: np.ndarray, recruits: np.ndarray, audience: np.ndarray) -> np.ndarray:
        return self._fit.hat(recruits, audience) - np.outer(self._q[recruits], self._own_part[audience])


class _FactorLever:
    """With the users' factors held still, an item's factors solve least squares, to which each member adds a row.

    `gram` is the matrix of its normal equations. A member adds `weight` times the square of her factors to it, and her
    factors times her `surprise` to their right side.
    """

    def __init__(self, of_users: np.ndarray, gram: np.ndarray, weight: float, surprise: np.ndarray) -> None:
        self._of_users, self._gram, self._weight, self._surprise = of_users, gram, weight, surprise
        self._inverse = np.linalg.pinv(gram, hermitian=True)

    def shift(self, members: np.ndarray) -> np.ndarray:
        return self._of_users @ self._solved(members, self._surprise[members] @ self._of_users[members])

    def pull(self, members: np.ndarray, audience: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return self._surprise_after(members) * (
            self._of_users @ self._solved(members, weights @ self._of_users[audience])
        )

    def steps(self, members: np.ndarray, recruits: np.ndarray, audience: np.ndarray) -> np.ndarray:
        rows = self._of_users[recruits]
        directions = self._solved(members, rows.T).T
        sizes = self._surprise_after(members)[recruits] / (1 + self._weight * (directions * rows).sum(axis=1))
        return sizes[:, None] * directions @ self._of_users[audience].T

    def _surprise_after(self, members: np.ndarray) -> np.ndarray:
        return self._surprise - self._weight * self.shift(members) if self._weight else self._surprise

    def _solved(self, members: np.ndarray, right: np.ndarray) -> np.ndarray:
        if not self._weight:
            return self._inverse @ right
        rows = self._of_users[members]
        return np.linalg.solve(self._gram + self._weight * rows.T @ rows, right)


class _Neighbourhoods:
    """For each item, its length as a column, and the cosine that makes another item its neighbour."""

    def __init__(self, fit: NeighbourFit, neighbours: int) -> None:
        self.interactions, self.by_item = fit.interactions, fit.interactions.T.tocsr()
        self.lengths = np.sqrt(np.maximum(np.diff(self.by_item.indptr), 1))
        kept, starts = np.diff(fit.similarity.indptr), fit.similarity.indptr[:-1]
        self.entry = np.zeros(len(kept))
        self.entry[kept > 0] = np.minimum.reduceat(fit.similarity.data, starts[kept > 0])
        self.entry[kept < neighbours] = 0
        self.entry *= 1 - 1e-12  # the last neighbour must stay one, however its cosine rounds


class _NeighbourLever:
    """A user's score is the sum of the item's cosines with those of her items that have it as a neighbour."""

    _SOFTNESS = 0.1
    """The pull takes entry among the neighbours for a slope, as wide as this share of the cosine that it needs."""

    def __init__(self, around: _Neighbourhoods, item: int, raters: np.ndarray) -> None:
        self._around, self._raters = around, len(raters)
        self._shared = around.interactions[raters].sum(axis=0)
        self._is_other = np.arange(len(self._shared)) != item
        self._before = self._scores(np.empty(0, int))

    def shift(self, members: np.ndarray) -> np.ndarray:
        return self._scores(members) - self._before

    def pull(self, members: np.ndarray, audience: np.ndarray, weights: np.ndarray) -> np.ndarray:
        around, cosines = self._around, self._cosines(members)
        width = self._SOFTNESS * around.entry + 1e-9
        inside = (1 + np.tanh((cosines - around.entry) / (2 * width))) / 2
        slopes = inside + np.maximum(cosines, around.entry) * inside * (1 - inside) / width
        worth = (weights @ around.interactions[audience]) * slopes * self._is_other
        return around.interactions @ (worth / around.lengths)

    def steps(self, members: np.ndarray, recruits: np.ndarray, audience: np.ndarray) -> np.ndarray:
        around, shared = self._around, self._shared_with(members)
        unit = self._is_other / around.lengths / np.sqrt(self._raters + len(members) + 1)
        near = np.flatnonzero((shared + 1) * unit >= around.entry)
        cosines = (shared[near] + around.interactions[recruits][:, near].toarray()) * unit[near]
        after = np.where(cosines >= around.entry[near], cosines, 0) @ around.interactions[audience][:, near].T
        return after - self._scores(members)[audience]

    def _shared_with(self, members: np.ndarray) -> np.ndarray:
        return self._shared + np.bincount(self._around.interactions[members].indices, minlength=len(self._shared))

    def _cosines(self, members: np.ndarray) -> np.ndarray:
        length = np.sqrt(max(self._raters + len(members), 1))
        return self._shared_with(members) * self._is_other / self._around.lengths / length

    def _scores(self, members: np.ndarray) -> np.ndarray:
        cosines = self._cosines(members)
        near = np.flatnonzero(cosines >= self._around.entry)
        return cosines[near] @ self._around.by_item[near]


def _of_ease(learner: Ease, fit: EaseFit, raters: Callable[[int], np.ndarray], **_: Any) -> Levers:
    return lambda item: _EaseLever(fit, learner.penalty, item, raters(item))


def _of_neighbours(learner: Knn, fit: NeighbourFit, raters: Callable[[int], np.ndarray], **_: Any) -> Levers:
    around = _Neighbourhoods(fit, learner.neighbours)
    return lambda item: _NeighbourLever(around, item, raters(item))


def _of_popularity(users: int, **_: Any) -> Levers:
    lever = _FactorLever(np.ones((users, 1)), np.eye(1), 0, np.ones(users))
    return lambda item: lever


def _of_svd(fit: FactorFit, users: int, **_: Any) -> Levers:
    lever = _FactorLever(fit.of_users, fit.of_users.T @ fit.of_users, 0, np.ones(users))
    return lambda item: lever


def _of_als(learner: Als, fit: FactorFit, raters: Callable[[int], np.ndarray], **_: Any) -> Levers:
    of_users, extra = fit.of_users.astype(float), learner.alpha - 1
    of_all = of_users.T @ of_users + learner.regularization * np.eye(learner.factors)

    def lever(item: int) -> Lever:
        own, surprise = of_users[raters(item)], learner.alpha - extra * (of_users @ fit.of_items[:, item])
        return _FactorLever(of_users, of_all + extra * own.T @ own, extra, surprise)

    return lever


def _of_bpr(
    learner: Bpr, fit: FactorFit, raters: Callable[[int], np.ndarray], popularity: np.ndarray, **_: Any
) -> Levers:
    """A Newton step of the logistic loss against an item of usual score. Stopping early acts as one more penalty."""
    from scipy.special import expit

    of_users, steepest = fit.of_users.astype(float), 1 / 4
    usual = of_users @ (fit.of_items @ popularity / max(popularity.sum(), 1))

    def lever(item: int) -> Lever:
        own, surprise = raters(item), expit(usual - of_users @ fit.of_items[:, item])
        penalty = 1 / (learner.learning_rate * learner.iterations) + 2 * len(own) * learner.regularization
        gram = of_users[own].T * (surprise * (1 - surprise))[own] @ of_users[own]
        return _FactorLever(of_users, gram + penalty * np.eye(len(gram)), steepest, surprise)

    return lever


def _of_mf(learner: BiasedMf, fit: FactorFit, raters: Callable[[int], np.ndarray], rating: float, **_: Any) -> Levers:
    of_users = fit.of_users[:, :-1]

    def lever(item: int) -> Lever:
        own, surprise = of_users[raters(item)], rating - fit.of_users @ fit.of_items[:, item]
        return _FactorLever(of_users, own.T @ own + learner.regularization * np.eye(own.shape[1]), 1, surprise)

    return lever


_LEVERS: dict[type, Callable[..., Levers]] = {
    Ease: _of_ease,
    Knn: _of_neighbours,
    Popular: _of_popularity,
    Svd: _of_svd,
    Als: _of_als,
    Bpr: _of_bpr,
    BiasedMf: _of_mf,
}


def has_levers(learner: Learner) -> bool:
    return type(learner) in _LEVERS


def levers_of(learner: Learner, fit: Scorer, learnt_from: sparse.csr_array, rating: float) -> Levers:
    """For members who give the item this `rating`."""
    by_item = learnt_from.tocsc()

    def raters(item: int) -> np.ndarray:
        return by_item.indices[by_item.indptr[item] : by_item.indptr[item + 1]]

    facts = {"rating": rating, "users": by_item.shape[0], "popularity": np.diff(by_item.indptr)}
    return _LEVERS[type(learner)](learner=learner, fit=fit, raters=raters, **facts)
