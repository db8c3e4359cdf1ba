"""Linear, logistic and ordinal regression that says so when the data cannot support it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ...data.results import Result
from ..settings.estimates import RegressionSettings
from .inference import t_test
from .model_matrix import Predictor, model_matrix, predictors_of
from .variables import Variables
from .variates import Variate

_MOST_LEVELS = 20


@dataclass(frozen=True, eq=False)
class Regression(Result):
    """`terms` has each coefficient's `estimate`, `se` and `p`, the intercept last; or `problem` says why it has none.

    `low` and `high` bound the estimate of a linear model, and the `odds_ratio` of the others. `errors` names the
    kind of standard error, and `events` counts those who gave the `answer` of a logistic model.
    """

    outcome: str
    answer: str
    base: int
    events: int
    model: str
    errors: str
    subgroup: str = ""
    terms: pd.DataFrame = field(default_factory=pd.DataFrame)
    r_squared: float = np.nan
    problem: str = ""


def regress(variables: Variables, settings: RegressionSettings) -> Regression:
    """Fit a model to those who answered all of its questions."""
    from . import fitting

    variate, predictors = variables[settings.outcome], predictors_of(variables, settings)
    model = settings.model or _usual_model(variate, settings.answer)
    answer = settings.answer or ("Yes" if model == "logistic" or variate.yes else "")
    if model == "logistic" and not settings.answer and set(variate.choices) == {"0", "1"}:
        answer = "1"
    numbers = variate.gave(answer) if answer else variate.numbers
    rows = np.all([~np.isnan(numbers), *(predictor.known for predictor in predictors.values())], axis=0)
    outcome, design = numbers[rows], variables.design.take(rows)
    errors = "design-based" if design.is_weighted else settings.errors if model == "linear" else "Wald"
    events = int(outcome.sum()) if answer else 0
    found = Regression(variate.name, answer, len(outcome), events, model, errors, variables.subgroup)
    if len(set(outcome)) < 2:
        return replace(found, problem="the outcome does not vary among those who answered every question")
    terms, columns = model_matrix(predictors, settings.terms, rows)
    problem = _pure_level(predictors.values(), rows, outcome) if model == "logistic" else ""
    if problem := problem or _problem(columns, outcome, model, errors):
        return replace(found, problem=problem)
    if model == "linear":
        fit = fitting.linear(outcome, columns, design, errors)
    else:
        fit = (fitting.logistic if model == "logistic" else fitting.ordinal)(outcome, columns, design)
    test = t_test(fit.estimates, fit.se, fit.df)
    terms = terms.assign(estimate=fit.estimates, se=fit.se, low=test.low, high=test.high, p=test.p)
    if model != "linear":
        with np.errstate(over="ignore"):
            terms = terms.assign(odds_ratio=np.exp(fit.estimates), low=np.exp(test.low), high=np.exp(test.high))
    return replace(found, terms=terms.dropna(subset="estimate"), r_squared=fit.r_squared)


def _usual_model(outcome: Variate, answer: str) -> str:
    if answer or not outcome.has_order or set(outcome.choices) == {"0", "1"}:
        return "logistic"
    return "linear" if outcome.is_numeric else "ordinal"


def _pure_level(predictors: Iterable[Predictor], rows: np.ndarray, outcome: np.ndarray) -> str:
    for variate in (predictor.variate for predictor in predictors if predictor.reference is not None):
        for level, members in zip(variate.choices, variate.ticks[rows].T, strict=True):
            if len(seen := set(outcome[members])) == 1:
                return (
                    f"{'everyone' if 1 in seen else 'nobody'} who answered “{level}” to “{variate.text}” has the "
                    "outcome, so the odds ratio has no finite estimate (separation). Merge that level with another, "
                    "or drop the predictor"
                )
    return ""


def _problem(columns: np.ndarray, outcome: np.ndarray, model: str, errors: str) -> str:
    size, count = columns.shape
    if count == 1:
        return "no predictor varies"
    if size <= count:
        return "it has as many terms as people, or more"
    scaled = columns / np.abs(columns).max(axis=0).clip(1e-300)
    if np.linalg.matrix_rank(scaled) < count:
        return "a predictor is constant or follows from the others, so their effects cannot be told apart. Drop one"
    if model == "linear":
        leverage = np.sum(np.linalg.qr(scaled)[0] ** 2, axis=1)
        is_alone = errors != "classical" and leverage.max() > 1 - 1e-9
        return "a term rests on one person, so it has no robust standard error. Merge its level" if is_alone else ""
    if model == "ordinal" and len(set(outcome)) > _MOST_LEVELS:
        return "the outcome has too many values for an ordinal model. Use a linear one"
    if _separable(scaled[:, :-1], outcome):
        return "the predictors sort the outcomes perfectly, so the odds ratios have no finite estimate (separation)"
    return ""


def _separable(columns: np.ndarray, outcome: np.ndarray) -> bool:
    """Whether the predictors sort the outcomes perfectly, apart from ties. Then no finite estimate exists."""
    from scipy.optimize import linprog

    levels, positions = np.unique(outcome, return_inverse=True)
    thresholds, has_lower, has_upper = np.eye(len(levels) - 1), positions > 0, positions < len(levels) - 1
    above = np.hstack([columns[has_lower], -thresholds[positions[has_lower] - 1]])
    below = np.hstack([-columns[has_upper], thresholds[positions[has_upper]]])
    signed = np.unique(np.vstack([above, below]), axis=0)
    best = linprog(-signed.sum(axis=0), A_ub=-signed, b_ub=np.zeros(len(signed)), bounds=(-1, 1))
    return bool(-(best.fun or 0) > 1e-6)
