"""Logistic regression that says so when the data cannot support it."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ...data.errors import InputError
from ...data.results import Result
from ..intake.wave import Wave
from ..settings.estimates import RegressionSettings
from .shares import gave


@dataclass(frozen=True, eq=False)
class Regression(Result):
    """Odds ratios with Wald intervals, against each predictor's commonest level; or the `problem` in their place."""

    outcome: str
    answer: str
    base: int
    events: int
    terms: pd.DataFrame = field(default_factory=pd.DataFrame)
    problem: str = ""


def regress(wave: Wave, settings: RegressionSettings) -> Regression:
    from statsmodels.discrete.discrete_model import Logit

    said = gave(wave, settings.outcome, settings.answer)
    people = wave.answers.loc[
        said.index, list(dict.fromkeys(wave.question(n).name for n in settings.predictors))
    ].dropna()
    outcome = said.loc[people.index].to_numpy()
    about = wave.question(settings.outcome).name, settings.answer, len(people), int(outcome.sum())
    if outcome.all() or not outcome.any():
        return Regression(*about, problem="the outcome does not vary among those who answered every question")
    terms, design = _design(wave, people)
    if problem := _problem(wave, people, design, outcome):
        return Regression(*about, problem=problem)
    fit = Logit(outcome.astype(float), design).fit(disp=False, maxiter=200)
    low, high = np.exp(fit.conf_int()[1:]).T
    return Regression(*about, terms.assign(odds_ratio=np.exp(fit.params[1:]), low=low, high=high, p=fit.pvalues[1:]))


def _design(wave: Wave, people: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """The terms, and their columns after a constant."""
    terms, columns = [], [np.ones(len(people))]
    for name, values in people.items():
        question = wave.questions[str(name)]
        if question.kind == "number":
            terms.append((name, "", ""))
            columns.append((values - values.mean()).to_numpy(float))
        elif question.has_one_choice:
            counts = values.value_counts().reindex(question.choices).dropna()
            for level in counts.index.drop([counts.idxmax()]):
                terms.append((name, level, counts.idxmax()))
                columns.append((values == level).to_numpy(float))
        else:
            raise InputError(f"{name!r} is a {question.kind} question. A predictor is a single choice or a number.")
    return pd.DataFrame(terms, columns=["predictor", "level", "reference"]), np.column_stack(columns)


def _problem(wave: Wave, people: pd.DataFrame, design: np.ndarray, outcome: np.ndarray) -> str:
    if design.shape[1] == 1:
        return "no predictor varies"
    for name, values in people.items():
        question = wave.questions[str(name)]
        rates = pd.Series(outcome, people.index).groupby(values).mean()
        if question.has_one_choice and len(pure := rates[rates.isin([0, 1])]):
            who = "everyone" if pure.iloc[0] else "nobody"
            return (
                f"{who} who answered “{pure.index[0]}” to “{question.text}” has the outcome, so the odds ratio has no "
                "finite estimate (separation). Merge that level with another, or drop the predictor"
            )
    if np.linalg.matrix_rank(design) < design.shape[1]:
        return "a predictor is constant or follows from the others, so their effects cannot be told apart. Drop one"
    if _separable(design, outcome):
        return "the predictors sort the outcomes perfectly, so the odds ratios have no finite estimate (separation)"
    return ""


def _separable(design: np.ndarray, outcome: np.ndarray) -> bool:
    """Whether some direction puts nobody on the wrong side and somebody on the right one: a linear programme."""
    from scipy.optimize import linprog

    signed = np.unique(design / np.abs(design).max(axis=0) * np.where(outcome, 1, -1)[:, None], axis=0)
    best = linprog(-signed.sum(axis=0), A_ub=-signed, b_ub=np.zeros(len(signed)), bounds=(-1, 1))
    return bool(-(best.fun or 0) > 1e-6)
