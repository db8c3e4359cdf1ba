"""Whose answers each coefficient of a model could reveal."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from ..estimators.formulas import Factor, Terms
from ..variables.variables import Variables
from ..variables.variates import NotEstimableError
from .correlations import correlated
from .people import People, base_of

_FEW_ROWS = 5
"""In a larger group, one row less changes the others' weight too little to be read from rounded coefficients."""


def require_even_outcome(variables: Variables, outcome: Factor) -> None:
    held = [variate for variate in outcome.variates.values() if variate.is_held_back]
    if held and variables.is_confidential and not outcome.treats_all_alike:
        raise NotEstimableError(
            f"“{held[0].text}” is held back, and a product, power or abs() of it could give away one person's answer. "
            "Derive this outcome with `compute` in study.toml, and model that"
        )


def each_term(
    variables: Variables,
    outcome: str,
    rows: np.ndarray,
    terms: Terms,
    columns: np.ndarray,
    loadings: np.ndarray,
    unreduced: Terms | None = None,
) -> list[tuple[People, ...]]:
    """Those whom a coefficient's column covers, and the cells whose mean moves it.

    A model with a coefficient for each kind of row gives its cells' own means, so those are groups like any others.
    So are the cells of any model of a number that is held back, and then each coefficient is a weighted sum too.

    Where `rows` lack those who skipped some other question, `unreduced` has the terms for all rows. Nobody knows who
    those are, so unless the number is held back, a cell counts with them.
    """
    if not variables.is_confidential:
        return [()] * len(loadings)
    is_saturated = len(pd.DataFrame(columns).drop_duplicates()) <= columns.shape[1]
    columns = columns[:, : len(loadings)]
    about = [[People(variables, outcome, rows[column != 0], tells_sum=False)] for column in columns.T]
    # With the predictors' means, the intercept gives the base's mean. With that mean, it gives a hidden term.
    # Any term's standard error gives the base's sum of squares, which matters for a number that is held back.
    has_intercept, is_held_back = (columns[:, -1] == 1).all(), variables[outcome].is_held_back
    base = base_of(variables, outcome, rows)
    for own in about if is_held_back else about[-1:] if has_intercept else ():
        own.append(base)
    reach = np.abs(columns).max(axis=0)
    whole = dict(_cells(unreduced)) if unreduced and is_saturated and not is_held_back else {}
    for levels, cell in _cells(terms):
        people = People(variables, outcome, rows[cell], tells_sum=is_saturated or is_held_back)
        if levels in whole and not people.is_few:
            people = replace(people, members=whole[levels])
        if people.is_few and has_intercept and not is_saturated:
            about[-1].append(people)
        for term in np.flatnonzero(np.abs(loadings[:, cell].sum(axis=1)) * reach > 1e-6):
            about[term].append(people)
    if is_held_back:
        for own, weights in zip(about, loadings, strict=True):
            if not any(people.is_few for people in own):
                own.append(People(variables, outcome, rows, under=weights))
    return list(map(tuple, about))


def in_groups(
    variables: Variables, outcome: str, rows: np.ndarray, keys: np.ndarray, columns: np.ndarray
) -> Iterator[People]:
    """The people whose answers a mixed model could reveal through its groups, whose rows share `keys`.

    It rests on those in groups of several rows. It also weighs a row by the size of its group, so beside the plain
    means it gives the sum of those who left a panel.
    """
    if not variables.is_confidential:
        return
    by_group = pd.DataFrame(columns).groupby(keys)
    sizes = by_group[0].transform("size").to_numpy()
    yield People(variables, outcome, rows[sizes > 1], tells_sum=False)
    if variables[outcome].is_held_back:
        weights = by_group.transform("sum").to_numpy().T * (sizes <= _FEW_ROWS) / (1 + sizes)
        yield from (People(variables, outcome, rows, under=own) for own in weights if own.any())


def in_predictors(
    variables: Variables, factors: Iterable[Factor], rows: np.ndarray, outcome: np.ndarray
) -> tuple[People, ...]:
    """The people whose held-back numbers a model could reveal through these predictors.

    With the outcome's mean, the intercept gives such a number's mean in the model's rows, and its slope gives its
    spread there and its correlation with the outcome.
    """
    held = dict.fromkeys(own.name for factor in factors for own in factor.variates.values() if own.is_held_back)
    return sum((correlated(variables, name, rows, [outcome]) for name in held), ())


def _cells(terms: Terms) -> Iterator[tuple[Hashable, np.ndarray]]:
    """For each term, each combination of its levels with its rows. A number with two values has levels too."""
    for place, term in enumerate(terms):
        parts = ((part, pd.Series(part.values())) for part in term)
        if levels := [values for part, values in parts if part.reference is not None or values.nunique() <= 2]:
            yield from (((place, key), np.asarray(own)) for key, own in levels[0].groupby(levels).indices.items())
