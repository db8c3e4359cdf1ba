"""Themes among uncoded answers, from the meaning of their clauses.

k-means alone spends most of its groups on shades of the commonest remark. So it only makes many small groups here.
These are then joined by meaning, with little regard to size, which leaves a rare topic a theme of its own.
"""

import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from .features import Features, unit

_SMALL_GROUPS_A_THEME, _MOST_SMALL_GROUPS = 8, 300
_CLAUSES_A_GROUP = 3
_MOST_CLAUSES = 20_000
_CONTEXT = 0.5
"""The weight of the whole answer in a clause's vector."""
_WHITENING, _WHITENING_FLOOR = 0.7, 1.5
_SIZE_POWER = 0.1
"""Ward's rule has 1, which evens out the sizes. At 0, stray clauses are left as themes."""
_SPARE_THEMES = 1.4
_NEARLY_BEST = 0.2
_LEAST_STRENGTH = 0.55
"""As a share of the strength that the median answer has in its best theme."""


@threadpool_limits.wrap(limits=1)  # k-means sums in another order on each number of threads
def theme_strengths(features: Features, themes: int, seed: int) -> np.ndarray:
    """Answers by at most so many themes: how typical the answer is of the theme, or 0 if it does not have it."""
    used = np.random.default_rng(seed).permutation(len(features.clauses))[:_MOST_CLAUSES]
    answers, whitening = features.meaning[: features.answers], _whitening(features.clauses[used])
    in_context = features.clauses[used] + _CONTEXT * unit(features.parts.T @ answers)[used]
    weights = np.sqrt(features.parts.sum(axis=0)[used])  # a repeated phrase weighs more, but not in proportion
    centres = _centres(unit(in_context @ whitening), weights, themes, seed)
    likeness = unit(features.clauses @ whitening) @ centres.T
    contending = likeness >= likeness.max(axis=1, keepdims=True) - _NEARLY_BEST
    best_clause = features.best_clause(np.where(contending, likeness, 0))
    strengths = np.where(best_clause > 0, (best_clause + unit(answers @ whitening) @ centres.T) / 2, 0)
    return np.where(strengths > _LEAST_STRENGTH * np.median(strengths.max(axis=1)), strengths, 0)


def _whitening(clauses: np.ndarray) -> np.ndarray:
    """A map that damps the directions in which clauses differ most, such as praise and blame, so that topics show."""
    _, spreads, directions = np.linalg.svd(clauses, full_matrices=False)
    return directions.T * (spreads + _WHITENING_FLOOR * spreads.mean() + 1e-6) ** -_WHITENING


def _centres(clauses: np.ndarray, weights: np.ndarray, themes: int, seed: int) -> np.ndarray:
    most = min(_SMALL_GROUPS_A_THEME * themes, _MOST_SMALL_GROUPS)
    groups = int(np.clip(len(clauses) // _CLAUSES_A_GROUP, min(themes, len(clauses)), most))
    sums = _joined(*_small_groups(clauses, weights, groups, seed), _SPARE_THEMES * themes)
    # A group's summed vector is long if the group is large and its clauses are alike.
    return unit(sums[np.argsort(-np.linalg.norm(sums, axis=1))[:themes]]).astype(np.float32)


def _small_groups(clauses: np.ndarray, weights: np.ndarray, groups: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The sum and the size of each."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # fewer meanings than groups
        found = KMeans(groups, n_init=1, max_iter=12, random_state=seed % 2**32)  # pyright: ignore[reportArgumentType]
        sizes = np.bincount(found.fit_predict(clauses, sample_weight=weights), weights, groups)
    return (found.cluster_centers_ * sizes[:, None])[sizes > 0], sizes[sizes > 0]


def _joined(sums: np.ndarray, sizes: np.ndarray, most: float) -> np.ndarray:
    """Join the nearest two groups until at most so many are left."""
    directions, is_left = unit(sums), np.ones(len(sums), bool)

    def costs_of(group: int) -> np.ndarray:
        costs = (1 - directions @ directions[group]) * (sizes * sizes[group] / (sizes + sizes[group])) ** _SIZE_POWER
        return np.where(is_left & (np.arange(len(sums)) != group), costs, np.inf)

    costs = np.array([costs_of(group) for group in range(len(sums))])
    while is_left.sum() > most:
        kept, gone = divmod(int(costs.argmin()), len(costs))
        sums[kept] += sums[gone]
        sizes[kept] += sizes[gone]
        directions[kept], is_left[gone] = unit(sums[[kept]]), False
        costs[kept] = costs[:, kept] = costs_of(kept)
        costs[gone] = costs[:, gone] = np.inf
    return sums[is_left]
