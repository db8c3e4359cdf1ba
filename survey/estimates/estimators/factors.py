"""The common factor model of a correlation matrix: its fit by maximum likelihood, rotations, and how many to keep."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import special
from threadpoolctl import threadpool_limits

from ..variables.variates import NotEstimableError
from .inference import LEVEL, Significance

LEAST_UNIQUENESS = 0.005
"""The bound of R's `factanal`. An item that the fit presses against it is a Heywood case."""
RANDOM_MATRICES = 2000
_MATRICES_AT_A_TIME = 100
_STARTS, _BETTER = 5, 1e-9
"""A fit or a rotation can end in a local optimum, so each is the best from several fixed starts."""
_SINGULAR, _INVOLVED, _FLAT = 1e-8, 1e-4, 1e-4


class FactorFit(NamedTuple):
    """`loadings` have a row for each item. `misfit` is the discrepancy that maximum likelihood minimises."""

    loadings: np.ndarray
    uniquenesses: np.ndarray
    misfit: float


class Rotation(NamedTuple):
    """statsmodels' `method` minimises the `complexity` of the loadings, with Kaiser's normalisation if `normalises`."""

    words: str
    method: str = ""
    complexity: Callable[[np.ndarray], float] = lambda _: 0.0
    normalises: bool = False


ROTATIONS = {
    "oblimin": Rotation(
        "oblimin rotation", "quartimin", lambda each: np.sum(np.sum(each**2, axis=1) ** 2) - np.sum(each**4)
    ),
    "varimax": Rotation("varimax rotation", "varimax", lambda each: -np.var(each**2, axis=0).sum(), normalises=True),
    "none": Rotation("no rotation"),
}


def degrees_of_freedom(items: int, count: int) -> int:
    return ((items - count) ** 2 - items - count) // 2


def most_factors(items: int) -> int:
    """With more, the model has more parameters than there are correlations."""
    return sum(degrees_of_freedom(items, count) >= 0 for count in range(1, items))


def redundant(correlations: np.ndarray) -> np.ndarray:
    """Which items follow exactly from others, so that the matrix is singular."""
    values, vectors = np.linalg.eigh(correlations)
    return np.sum(vectors[:, values < _SINGULAR] ** 2, axis=1) > _INVOLVED


def is_heywood(uniquenesses: np.ndarray) -> np.ndarray:
    return uniquenesses < 1.001 * LEAST_UNIQUENESS


def factor_fit(correlations: np.ndarray, count: int) -> FactorFit:
    """The unrotated fit to a matrix that is not singular."""
    unexplained = 1 / np.linalg.inv(correlations).diagonal()
    shares = np.random.default_rng(0).uniform(0.1, 1, (_STARTS, len(correlations)))
    shares[0] = 1 - count / len(correlations) / 2  # Jöreskog's start
    starts = np.maximum(shares * unexplained, LEAST_UNIQUENESS)
    if not (fits := list(_fits_from(starts, correlations, count))):
        raise NotEstimableError("the factor model's fit does not converge. Try fewer factors")
    least = min(fit.misfit for fit in fits)
    return next(fit for fit in fits if fit.misfit < least + _BETTER)


def _fits_from(starts: np.ndarray, correlations: np.ndarray, count: int) -> Iterator[FactorFit]:
    """The fit from each row of uniquenesses, if it converges.

    statsmodels gives the likelihood and its slope, but its own `fit` puts no bound on a Heywood case. The best
    loadings follow from the uniquenesses, so the search is over these alone, as their square roots.
    """
    from scipy.optimize import minimize
    from statsmodels.multivariate.factor import Factor

    model, items = Factor(corr=correlations, n_factor=count, method="ml"), len(correlations)

    def misfit_and_slope(roots: np.ndarray) -> tuple[float, np.ndarray]:
        packed = np.concatenate([roots, _loadings(correlations, roots, count).T.ravel()])
        return -2 * items * float(model.loglike(packed)), -2 * items * model.score(packed)[:items]

    lowest, perfect = LEAST_UNIQUENESS**0.5, np.linalg.slogdet(correlations)[1] + items
    search = partial(minimize, misfit_and_slope, jac=True, method="L-BFGS-B", bounds=[(lowest, 1)] * items)
    with threadpool_limits(1):  # on matrices this small, threads mostly wait for each other
        ends = [search(start**0.5, options={"ftol": 1e-14, "gtol": 1e-7, "maxiter": 1000}) for start in starts]
    for end in ends:
        if np.abs(np.clip(end.x - end.jac, lowest, 1) - end.x).max() < _FLAT:
            yield FactorFit(_loadings(correlations, end.x, count), end.x**2, max(float(end.fun - perfect), 0))


def _loadings(correlations: np.ndarray, roots: np.ndarray, count: int) -> np.ndarray:
    """The likeliest loadings, given the square roots of the uniquenesses."""
    values, vectors = np.linalg.eigh(correlations / np.outer(roots, roots))
    return roots[:, None] * vectors[:, ::-1][:, :count] * np.sqrt(np.maximum(values[::-1][:count] - 1, 0))


def rotated(loadings: np.ndarray, rotation: Rotation) -> tuple[np.ndarray, np.ndarray]:
    """The pattern of loadings and the factors' correlations. The largest factor is first, and each sums above zero."""
    between = np.eye(loadings.shape[1])
    if rotation.method and loadings.shape[1] > 1:
        loadings, between = _simplest(loadings, rotation)
    order = np.argsort(-explained(loadings, between), kind="stable")
    turn = (np.eye(len(order)) * np.where(loadings.sum(axis=0) < 0, -1, 1))[:, order]
    return loadings @ turn, turn.T @ between @ turn


def _simplest(loadings: np.ndarray, rotation: Rotation) -> tuple[np.ndarray, np.ndarray]:
    from statsmodels.multivariate.factor_rotation import rotate_factors

    count = loadings.shape[1]
    lengths = np.maximum(np.linalg.norm(loadings, axis=1, keepdims=True), _SINGULAR) if rotation.normalises else 1
    starts = [np.eye(count), *np.linalg.qr(np.random.default_rng(0).normal(size=(2 * _STARTS, count, count)))[0]]
    with np.errstate(divide="ignore"):  # it logs the slope, which may be zero
        tried = [
            rotate_factors(loadings / lengths, rotation.method, T=start, tol=1e-6, max_tries=2000) for start in starts
        ]
    pattern, turn = min(tried, key=lambda each: rotation.complexity(each[0]))
    return pattern * lengths, turn.T @ turn


def explained(loadings: np.ndarray, between: np.ndarray) -> np.ndarray:
    """Each factor's share of the items' variance. What correlated factors share is split between them."""
    return (between @ loadings.T @ loadings).diagonal() / len(loadings)


def fit_test(fit: FactorFit, size: int) -> Significance:
    """The likelihood ratio test that so many factors are enough, with Bartlett's correction."""
    items, count = fit.loadings.shape
    if not (df := degrees_of_freedom(items, count)):
        return Significance("χ²")
    statistic = (size - 1 - (2 * items + 5) / 6 - 2 * count / 3) * fit.misfit
    return Significance("χ²", statistic, df, p=float(special.chdtrc(df, statistic)))


def kmo(correlations: np.ndarray) -> float:
    """Kaiser, Meyer and Olkin's measure: high if the partial correlations are small beside the plain ones."""
    partials = as_correlations(np.linalg.inv(correlations))
    plain, left = (np.sum(np.triu(each, 1) ** 2) for each in (correlations, partials))
    return float(plain / (plain + left)) if plain else np.nan


def omega(covariance: np.ndarray) -> tuple[float, float]:
    """McDonald's omega of the standardised items from one factor, and the least uniqueness in that fit; or NaNs."""
    if not (most_factors(len(covariance)) and (covariance.diagonal() > 0).all()):
        return np.nan, np.nan
    if redundant(correlations := as_correlations(covariance)).any():
        return np.nan, np.nan
    try:
        fit = factor_fit(correlations, 1)
    except NotEstimableError:
        return np.nan, np.nan
    common = fit.loadings.sum() ** 2
    return float(common / (common + fit.uniquenesses.sum())), float(fit.uniquenesses.min())


class ParallelAnalysis(NamedTuple):
    """The `eigenvalues`, the 95th percentile of each by `chance`, and the share of random ones that are `larger`."""

    eigenvalues: np.ndarray
    chance: np.ndarray
    larger: np.ndarray

    @property
    def suggested(self) -> int:
        """How many eigenvalues beat chance before the first that does not."""
        return int(np.cumprod(self.eigenvalues > self.chance).sum())


@threadpool_limits.wrap(limits=1)
def parallel_analysis(correlations: np.ndarray, size: float, seed: int) -> ParallelAnalysis:
    """Horn's comparison with unrelated normal items. Their covariance is Wishart's, so no rows need be drawn."""
    from scipy.stats import wishart

    items, random = len(correlations), np.random.default_rng(seed)
    covariances = wishart(max(size - 1, items), np.eye(items))
    batches = (covariances.rvs(_MATRICES_AT_A_TIME, random) for _ in range(RANDOM_MATRICES // _MATRICES_AT_A_TIME))
    drawn = np.vstack([np.linalg.eigvalsh(as_correlations(np.asarray(batch))) for batch in batches])[:, ::-1]
    own = np.linalg.eigvalsh(correlations)[::-1]
    return ParallelAnalysis(own, np.quantile(drawn, 1 - LEVEL, axis=0), np.mean(drawn >= own, axis=0))


def as_correlations(covariances: np.ndarray) -> np.ndarray:
    spreads = np.sqrt(covariances.diagonal(axis1=-2, axis2=-1))
    return covariances / spreads[..., :, None] / spreads[..., None, :]
