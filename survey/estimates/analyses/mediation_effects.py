"""The paths and effects of a mediation, each with the people whose answers it rests on."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...settings.mediation import MediationSettings
from ..disclosure.correlations import correlated
from ..disclosure.model_terms import each_term, in_predictors
from ..disclosure.people import ABOUT
from ..estimators.families import FAMILIES, fitted
from ..estimators.formulas import Factor, model_matrix, parsed
from ..estimators.inference import Row, t_test
from ..estimators.mediation import Intervals, Paths, bootstrap, with_sum
from ..variables.variables import Variables
from ..variables.variates import NotEstimableError
from .analysis import frame_of

_TEST = ("se", "df", "p", "low", "high")


class _Regressions(NamedTuple):
    """The linear models of one mediation, which share their `rows`."""

    variables: Variables
    rows: np.ndarray
    errors: str

    def fit(self, name: str, factors: Sequence[Factor], columns: np.ndarray) -> list[Row]:
        """A row for each column's coefficient."""
        taken = [(each.take(self.rows),) for each in factors]
        values, design = self.variables[name].numbers[self.rows], self.variables.design.take(self.rows)
        fit = fitted(FAMILIES["linear"], values, columns, design, self.errors)
        test = t_test(fit.estimates, np.sqrt(fit.covariance.diagonal()), fit.df)
        about = each_term(self.variables, name, self.rows, taken, columns, fit.loadings, list(zip(factors)))
        shared = correlated(self.variables, name, self.rows) + in_predictors(self.variables, factors, self.rows, values)
        parts = {"estimate": fit.estimates, **{part: getattr(test, part) for part in _TEST}, "errors": fit.errors}
        each = pd.DataFrame({part: np.broadcast_to(own, len(about)) for part, own in parts.items()})
        return [row | {ABOUT: people + shared} for row, people in zip(each.to_dict("records"), about, strict=True)]


def mediated_effects(variables: Variables, settings: MediationSettings, seed: int) -> tuple[pd.DataFrame, str]:
    """A row for each path and effect, and the kind of their standard errors. The settings have exact names."""
    (outcome,), names = settings.outcome, settings.mediators
    rows, predictors, mediators = _complete_rows(variables, settings)
    labels, columns, _ = model_matrix([(), *((each.take(rows),) for each in predictors)], len(rows))
    treated = np.flatnonzero(labels["predictor"] == settings.treatment)
    values = np.column_stack([each.values()[rows] for each in mediators])
    models = _Regressions(variables, rows, settings.errors)
    totals, *firsts = (models.fit(name, predictors, columns) for name in (outcome, *names))
    last = models.fit(outcome, [*mediators, *predictors], np.hstack([values, columns]))
    seconds, directs = last[: len(names)], last[len(names) :]
    paths = Paths(columns, treated, values, variables[outcome].numbers[rows])
    intervals = bootstrap(paths, variables.design.take(rows), settings.resamples, seed)
    effects = [row | {"effect": "b", "mediator": name} for name, row in zip(names, seconds, strict=True)]
    for place, column in enumerate(treated):
        level = labels.iloc[column][["level", "reference"]].to_dict()
        if predictors[0].variate.withheld.isdisjoint(level.values()):
            own = Intervals(*(part[place] for part in intervals))
            found = _effects(names, [each[column] for each in firsts], seconds, directs[column], totals[column], own)
            effects += [row | level for row in found]
    ordered = sorted(effects, key=lambda row: row["effect"] if row["effect"] in ("a", "b") else "effects")
    blank = {"effect": "", "mediator": "", "level": "", "reference": "", "base": len(rows)}
    blank |= dict.fromkeys(("resamples", "usable", "tail"), np.nan)
    return frame_of(blank | row for row in ordered), last[0]["errors"]


def _complete_rows(variables: Variables, settings: MediationSettings) -> tuple[np.ndarray, list[Factor], list[Factor]]:
    """Those who answered everything; the treatment with the covariates; and the mediators."""
    written = [f"`{name}`" for name in (settings.treatment, *settings.covariates)]
    formula = f"`{settings.outcome[0]}` ~ " + " + ".join([*written, *(f"I(`{name}`)" for name in settings.mediators)])
    model = parsed(formula, variables, {settings.treatment: settings.reference} if settings.reference else {})
    factors = [model.outcome, *chain(*model.terms)]
    if not len(rows := np.flatnonzero(~np.isnan([each.values() for each in factors]).any(axis=0))):
        raise NotEstimableError("nobody answered every question")
    if same := [each.variate.name for each in factors if not np.ptp(each.values()[rows])]:
        raise NotEstimableError(f"{variables.quoted(same[0])} does not vary among those who answered every question")
    return rows, factors[1 : 1 + len(written)], factors[1 + len(written) :]


def _effects(
    names: Sequence[str], firsts: Sequence[Row], seconds: Sequence[Row], direct: Row, total: Row, intervals: Intervals
) -> Iterator[Row]:
    """Those of one column of the treatment. As total = direct + Σab gives any from the rest, all hide together."""
    about = {ABOUT: sum((row[ABOUT] for row in (*firsts, *seconds, direct, total)), ())}
    products = with_sum(np.array([a["estimate"] * b["estimate"] for a, b in zip(firsts, seconds, strict=True)]))
    yield from (row | about | {"effect": "a", "mediator": name} for name, row in zip(names, firsts, strict=True))
    for place, name in enumerate([*names, ""] if len(names) > 1 else names):
        drawn = {part: float(values[place]) for part, values in intervals._asdict().items()}
        yield about | drawn | {"effect": "indirect", "mediator": name, "estimate": products[place]}
    yield from (direct | about | {"effect": "direct"}, total | about | {"effect": "total"})
