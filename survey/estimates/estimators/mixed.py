"""Mixed models, fitted by glmm: linear ones by REML with Satterthwaite's df, logistic ones by Laplace's method."""

import warnings
from collections.abc import Sequence
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..variables.design import ratio
from ..variables.variates import NotEstimableError
from .families import Family, Fit, require_binary, standardised
from .formulas import INTERCEPT
from .inference import Row

RESIDUAL = "Residual"


class Grouping(NamedTuple):
    """Each row's group. The groups differ in their intercept and in the `slopes`: each term with its column."""

    name: str
    keys: np.ndarray
    slopes: dict[str, int]


class MixedFit(NamedTuple):
    """`components` has each standard deviation, and each correlation of a `term` `with` another.

    `criterion` is minus twice the log likelihood, which for a linear model is the restricted one.
    """

    fit: Fit
    components: list[Row]
    criterion: float
    is_singular: bool


def fitted_mixed(family: Family, outcome: np.ndarray, columns: np.ndarray, groupings: Sequence[Grouping]) -> MixedFit:
    square, least_squares = standardised(columns)
    if family.is_binary:
        require_binary(outcome, square)
    for grouping in groupings:
        _require_replicates(grouping, family, square)
    # A slope needs its own column, so these are only centred and scaled, and not turned as in other models.
    has_intercept = (columns[:, -1] == 1).all()
    centre, spread = columns.mean(axis=0) * has_intercept, np.where(np.ptp(columns, axis=0), columns.std(axis=0), 1)
    centre[-1] = 0
    back = np.diag(1 / spread)
    back[-1] -= centre / spread
    found = _by_glmm(family, outcome, (columns - centre) / spread, groupings)
    satterthwaite = None if family.is_binary else partial(_satterthwaite, found, back)
    errors, loadings = "Laplace" if family.is_binary else "Satterthwaite", least_squares @ square.T / len(outcome)
    fit = Fit(back @ found.beta, back @ found.vcov @ back.T, np.inf, errors, np.nan, loadings, satterthwaite)
    components = [
        row for place, each in enumerate(groupings) for row in _components(found, place, each, centre, spread)
    ]
    if family.is_binary:
        return MixedFit(fit, components, -2 * found.loglik, found.singular)
    components.append({"group": RESIDUAL, "term": "", "with": "", "estimate": found.dispersion**0.5})
    return MixedFit(fit, components, 2 * (np.log(spread).sum() - found.loglik), found.singular)


def _require_replicates(grouping: Grouping, family: Family, square: np.ndarray) -> None:
    """The columns of `square` span the fixed terms, and are at right angles."""
    groups, effects = len(np.unique(grouping.keys)), 1 + len(grouping.slopes)
    if groups < 2:
        raise NotEstimableError(f"all its rows have one value of “{grouping.name}”")
    if groups <= square.shape[1]:
        by_group = pd.DataFrame(square).groupby(grouping.keys)
        if np.sum(by_group.sum().to_numpy() * by_group.mean().to_numpy()) / len(square) > groups - 1e-6:
            raise NotEstimableError(
                f"its other terms already tell all values of “{grouping.name}” apart. Drop one or the other"
            )
    if groups * effects >= len(grouping.keys) and not (family.is_binary and groups < len(grouping.keys)):
        advice = "Drop a random slope" if grouping.slopes else "Drop that random term, or declare the repeated measures"
        raise NotEstimableError(f"it has no more rows than random effects for “{grouping.name}”. {advice}")


def _by_glmm(family: Family, outcome: np.ndarray, columns: np.ndarray, groupings: Sequence[Grouping]) -> Any:
    import glmm

    fixed = {f"x{place}": column for place, column in enumerate(columns.T)}
    groups = {f"g{place}": pd.Categorical(each.keys) for place, each in enumerate(groupings)}
    slopes = (" + ".join(["1", *(f"x{place}" for place in each.slopes.values())]) for each in groupings)
    formula = " + ".join(["y ~ 0", *fixed, *(f"({own} | {group})" for own, group in zip(slopes, groups, strict=True))])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the fit's flags say the same
        found = glmm.fit({"y": outcome, **fixed, **groups}, formula, "binomial" if family.is_binary else "gaussian")
    if not (found.converged and np.isfinite(found.se).all()):
        raise NotEstimableError("its fit does not converge. Drop a random slope")
    return found


def _satterthwaite(found: Any, back: np.ndarray, contrasts: np.ndarray) -> float:
    return float(found.contrast_test(contrasts @ back)["DenDF"][0])


def _components(found: Any, place: int, grouping: Grouping, centre: np.ndarray, spread: np.ndarray) -> list[Row]:
    """In the predictors' own units, and with the intercept's where they are zero."""
    own, terms = list(grouping.slopes.values()), [INTERCEPT, *grouping.slopes]
    covariance, upper = np.empty((len(terms),) * 2), np.triu_indices(len(terms))
    covariance[upper] = covariance.T[upper] = found.varcorr[place]
    back = np.diag([1, *(1 / spread[own])])
    back[0, 1:] = -centre[own] / spread[own]
    covariance = back @ covariance @ back.T
    sd = np.sqrt(covariance.diagonal().clip(0))
    rows = [(term, "", own) for term, own in zip(terms, sd, strict=True)]
    rows += [(terms[a], terms[b], ratio(covariance[a, b], sd[a] * sd[b])) for a, b in combinations(range(len(sd)), 2)]
    return [{"group": grouping.name, "term": term, "with": other, "estimate": float(x)} for term, other, x in rows]
