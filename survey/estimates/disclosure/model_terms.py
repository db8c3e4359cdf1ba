"""Whom each coefficient of a model tells about."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from ..estimators.formulas import Factor
from ..variables.variables import Variables
from ..variables.variates import NotEstimableError
from .people import People, base_of


def require_even_outcome(variables: Variables, outcome: Factor) -> None:
    held = [variate for variate in outcome.variates.values() if variate.is_held_back]
    if held and variables.is_confidential and not outcome.treats_all_alike:
        raise NotEstimableError(
            f"“{held[0].text}” is held back, and a product, power or abs() of it could give away one person's answer. "
            "Give it `release = true` to model this outcome"
        )


def each_term(
    variables: Variables,
    outcome: str,
    rows: np.ndarray,
    terms: Sequence[tuple[Factor, ...]],
    columns: np.ndarray,
    loadings: np.ndarray,
) -> list[tuple[People, ...]]:
    """Those whom a coefficient's column covers, and the cells whose mean moves it.

    A model with a coefficient for each kind of row gives its cells' own means, so those are groups like any others.
    So are the cells of any model of a number that is held back, and then each coefficient is a weighted sum too.
    """
    if not variables.is_confidential:
        return [()] * len(loadings)
    is_saturated = len(pd.DataFrame(columns).drop_duplicates()) <= columns.shape[1]
    columns = columns[:, : len(loadings)]
    about = [[People(variables, outcome, rows[column != 0], tells_sum=False)] for column in columns.T]
    # With the predictors' means, the intercept gives the base's mean. With that mean, it gives a hidden term.
    if has_intercept := (columns[:, -1] == 1).all():
        about[-1].append(base_of(variables, outcome, rows))
    reach = np.abs(columns).max(axis=0)
    for cell in _cells(terms):
        people = People(variables, outcome, rows[cell], tells_sum=is_saturated or variables[outcome].is_held_back)
        if people.is_few and has_intercept and not is_saturated:
            about[-1].append(people)
        for term in np.flatnonzero(np.abs(loadings[:, cell].sum(axis=1)) * reach > 1e-6):
            about[term].append(people)
    if variables[outcome].is_held_back:
        for own, weights in zip(about, loadings, strict=True):
            if not any(people.is_few for people in own):
                own.append(People(variables, outcome, rows, under=weights))
    return list(map(tuple, about))


def _cells(terms: Sequence[tuple[Factor, ...]]) -> Iterator[np.ndarray]:
    """For each term, the rows of each combination of its levels. A number with two values has levels too."""
    for term in terms:
        parts = ((part, part.values()) for part in term)
        if levels := [values for part, values in parts if part.reference is not None or len(pd.unique(values)) <= 2]:
            yield from map(np.asarray, pd.Series(levels[0]).groupby(levels).indices.values())
