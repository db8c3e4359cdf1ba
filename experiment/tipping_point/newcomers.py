"""The null: how often honest newcomers, who uprate nothing, raise the learner's rank too."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...theory.compact import compact
from ...theory.factors import NARROW, factorise
from ...theory.learner import chosen_rank
from ...theory.matrices import dense, top_ratings
from ..baseline import Baseline
from .search import share_interval

_WIDTH = 0.05
_BATCH, _MOST_DRAWS = 20, 2000


class Chance(NamedTuple):
    """A share of draws, with its 95% interval."""

    share: float
    low: float
    high: float


def newcomers_tip(baseline: Baseline, count: int, alpha: float, rank: int) -> Chance:
    """How often `count` more users, each a copy of a random one with a rating, leave more than `rank` dimensions."""
    spectra, tips, draws, low, high = _spectra(baseline, count, alpha, rank), 0, 0, 0, 1
    most = _MOST_DRAWS if _is_narrow(baseline) else 2 * _BATCH
    while high - low > _WIDTH and draws < most:
        draws += _BATCH
        tips += sum(chosen_rank(next(spectra), alpha) > rank for _ in range(_BATCH))
        low, high = share_interval(np.array(tips), np.array(draws))
    return Chance(*(round(float(share), 2) for share in (tips / draws, low, high)))


def _is_narrow(baseline: Baseline) -> bool:
    return baseline.learner.ratings.shape[1] <= 2 * NARROW


def _spectra(baseline: Baseline, count: int, alpha: float, rank: int) -> Iterator[np.ndarray]:
    """The leading singular values, with new newcomers each time."""
    ratings, random = baseline.learner.ratings, np.random.default_rng([baseline.seed, count, 3])
    rated = np.flatnonzero(top_ratings(ratings))
    if _is_narrow(baseline):
        rows = np.ascontiguousarray(dense(ratings))
        core = dense(compact(rows))
        while True:
            yield np.linalg.svd(np.vstack([core, rows[random.choice(rated, count)]]), compute_uv=False)
    rows = sparse.csr_array(ratings)
    while True:
        joined = sparse.csr_array(sparse.vstack([rows, rows[random.choice(rated, count)]]))
        yield factorise(joined, alpha, rank + 1).singular_values
