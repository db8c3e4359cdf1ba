"""What follows from a model's coefficients: marginal means, simple slopes and joint tests.

Each is a weighted sum of the model's predictions over a grid, as in R's emmeans. A column is a product of its parts, so
such a sum is a product of one sum for each predictor, and the grid is never built.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import ClassVar

import numpy as np
from scipy import special

from .families import Fit
from .formulas import ColumnFactor
from .inference import Row, Significance, t_test

Level = str | float
Weights = Mapping[Level, float]
"""Some of a predictor's levels or values, each with its weight."""
Setting = Mapping[str, Weights]


@dataclass(frozen=True, eq=False)
class ReferenceGrid:
    """A `fit` whose columns have these `parts`. Nobody has the `unseen` ones, and an estimate that is NaN is hidden.

    `usual` has the weights of each predictor where nothing else is asked: equal ones, or all on a number's mean.
    """

    COLUMNS: ClassVar = ("estimate", "se", "df", "p", "low", "high")
    fit: Fit
    parts: Sequence[tuple[ColumnFactor, ...]]
    unseen: Sequence[tuple[ColumnFactor, ...]]
    usual: Setting

    def _weights(self, setting: Setting) -> np.ndarray:
        """The weight of each coefficient, or NaN if the sum needs a combination that nobody has."""
        setting = {**self.usual, **setting}
        totals = {name: sum(weights.values()) for name, weights in setting.items()}
        row = [
            math.prod((totals | {part.name: _summed(part, setting[part.name]) for part in parts}).values())
            for parts in (*self.parts, *self.unseen)
        ]
        own, unseen = np.split(np.array(row), [len(self.parts)])
        return own * (np.nan if unseen.any() else 1)

    def _sums(self, settings: Sequence[Setting]) -> tuple[np.ndarray, np.ndarray, float]:
        """These sums, their covariance and their degrees of freedom, or NaN where one of them is not known."""
        weights = np.array(list(map(self._weights, settings)))
        used = weights.any(axis=0)
        sums = weights[:, used] @ self.fit.estimates[used]
        if not used.any() or np.isnan(sums).any():
            return sums * np.nan, np.outer(sums, sums) * np.nan, np.nan
        covariance = weights[:, used] @ self.fit.covariance[np.ix_(used, used)] @ weights[:, used].T
        return sums, covariance, self.fit.df_of(weights)

    def estimate(self, setting: Setting) -> Row:
        (value,), ((variance,),), df = self._sums([setting])
        test = t_test(value, np.sqrt(variance), df)
        return {"estimate": value} | {part: float(getattr(test, part)) for part in self.COLUMNS[1:]}

    def joint_test(self, names: Sequence[str]) -> Significance:
        """Wald's test that a term makes no difference, on average over the other predictors."""
        steps = product(*map(self._steps, names))
        sums, covariance, df_error = self._sums(settings := [dict(zip(names, own, strict=True)) for own in steps])
        sd, df = np.sqrt(covariance.diagonal()), len(sums)
        if not (df and (sd > 0).all()) or np.linalg.matrix_rank(correlation := covariance / np.outer(sd, sd)) < df:
            return Significance("F")
        wald = float(sums / sd @ np.linalg.solve(correlation, sums / sd))
        if np.isinf(df_error):
            return Significance("χ²", wald, df, p=float(special.chdtrc(df, wald)))
        if (spread := self.fit.residual_spread) is not None:
            weights = np.array(list(map(self._weights, settings))) / sd[:, None]
            beside_residuals = float(sums / sd @ np.linalg.solve(weights @ spread @ weights.T, sums / sd))
        else:  # a mixed model has no sums of squares, so this follows from its F
            beside_residuals = wald / df_error if self.fit.satterthwaite else np.nan
        p = float(special.fdtrc(df, df_error, wald / df))
        return Significance("F", wald / df, df, df_error, p, beside_residuals / (1 + beside_residuals))

    def _steps(self, name: str) -> Iterator[Weights]:
        """From the first level to each other one, or one unit of a number."""
        first, *others = self.usual[name]
        return ({other: 1, first: -1} for other in others) if isinstance(first, str) else iter([ONE_UNIT])


ONE_UNIT: Weights = {1.0: 1, 0.0: -1}


def _summed(part: ColumnFactor, weights: Weights) -> float:
    if part.level:
        return weights.get(part.level, 0)
    return sum(float(value) * weight for value, weight in weights.items())
