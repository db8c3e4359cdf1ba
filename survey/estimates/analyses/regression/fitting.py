"""Fitting a formula, and recording whose answers each number rests on."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, pairwise, product

import numpy as np
import pandas as pd

from .....data.errors import InputError
from ....questionnaire.rarity import FEWEST_SHOWN
from ....settings.regression import RegressionSettings
from ...disclosure.model_terms import each_term, in_groups, in_predictors, require_even_outcome
from ...disclosure.people import ABOUT, People, base_of
from ...estimators.families import Fit, SeparationError
from ...estimators.formulas import Factor
from ...estimators.inference import Row, t_test
from ...estimators.means import group_means
from ...estimators.models import Cases, specified
from ...estimators.null_results import with_limits
from ...variables.variables import Variables
from ...variables.variates import NotEstimableError
from ..analysis import frame_of, with_people
from .result import RANDOM, THRESHOLDS, Regression

_LEAST_DF = 0.5
"""Below this, an interval runs to absurd sizes. Two groups give about 1."""


def regressed(variables: Variables, settings: RegressionSettings, formula: str) -> Regression:
    wanted = specified(formula, variables, settings.reference)
    model = settings.model or "linear"
    found = Regression(variables=variables, settings=settings, outcome=wanted.outcome.name, model=model)
    try:
        require_even_outcome(variables, wanted.outcome)
        model, answer = wanted.family_and_answer(settings.model, settings.answer)
        found = replace(found, model=model, answer=answer)
        return _with_fit(found, wanted.outcome, wanted.cases(found.family, answer))
    except (NotEstimableError, np.linalg.LinAlgError) as error:
        return replace(found, problem=str(error) if isinstance(error, InputError) else "its fit does not converge")


def _with_fit(found: Regression, outcome: Factor, cases: Cases) -> Regression:
    variables, family, question = found.variables, found.family, outcome.variate.name
    try:
        fit, mixed = cases.fit(family, found.settings.errors)
    except SeparationError as error:
        raise NotEstimableError(f"{_pure_level(variables, cases) or error} (separation)") from None
    terms = with_limits(_coefficients(cases, fit, has_odds=bool(family.ratio)), "estimate", found.settings.bound)
    if mixed and (terms["df"][terms["parts"].map(bool)] < _LEAST_DF).any():
        raise NotEstimableError("too few of its groups have several rows, which leaves no degrees of freedom")
    grouped = tuple(
        people
        for name, own in product(_told(outcome), cases.groupings if mixed else ())
        for people in in_groups(variables, name, cases.rows, own.keys, cases.columns)
    )
    about = [own + grouped for own in _about(variables, outcome, cases, fit)]
    withheld = {(name, level) for name, factor in cases.factors.items() for level in factor.variate.withheld}
    is_named = [
        withheld.isdisjoint((p.name, own) for p in parts for own in (p.level, p.reference)) for parts in terms["parts"]
    ]
    summary = {"events": cases.outcome.sum() * family.is_binary, "r_squared": fit.r_squared, ABOUT: sum(about, ())}
    base = base_of(variables, question, cases.rows)
    return replace(
        found,
        terms=with_people(terms, about)[is_named],
        summary=frame_of([summary | {"criterion": mixed.criterion if mixed else np.nan}]),
        random=frame_of((row | {ABOUT: (base, *grouped)} for row in (mixed.components if mixed else ())), RANDOM),
        thresholds=frame_of(
            ({**row, ABOUT: (*summary[ABOUT], base)} for row in _thresholds(outcome, cases, fit)), THRESHOLDS
        ),
        centres=frame_of(_centres(variables, cases), ["predictor", "mean", "sd"]),
        is_singular=bool(mixed and mixed.is_singular),
        _cases=cases,
        _fit=fit,
    )


def _told(outcome: Factor) -> list[str]:
    """The outcome's questions that disclosure must check: the first, and any other that is held back."""
    return list(dict.fromkeys([outcome.variate.name, *(v.name for v in outcome.variates.values() if v.is_held_back)]))


def _about(variables: Variables, outcome: Factor, cases: Cases, fit: Fit) -> list[tuple[People, ...]]:
    """For each term, the people whose outcome or held-back predictors it could reveal."""
    names = _told(outcome)
    in_outcome = [each_term(variables, name, cases.rows, cases.terms, cases.columns, fit.loadings) for name in names]
    in_factor = {
        name: in_predictors(variables, [own], cases.rows, cases.outcome) for name, own in cases.factors.items()
    }
    named = ([part.name for part in parts] or list(in_factor) for parts in cases.labels["parts"])
    return [
        tuple(chain(*people, *map(in_factor.__getitem__, factors)))
        for *people, factors in zip(*in_outcome, named, strict=False)
    ]


def _coefficients(cases: Cases, fit: Fit, has_odds: bool) -> pd.DataFrame:
    df = list(map(fit.df_of, np.eye(len(fit.estimates))))
    test = t_test(fit.estimates, np.sqrt(fit.covariance.diagonal()), df)
    terms = cases.labels.head(len(fit.estimates))
    terms = terms.assign(estimate=fit.estimates, se=test.se, df=test.df, p=test.p, low=test.low, high=test.high)
    if has_odds:
        with np.errstate(over="ignore"):
            terms[["odds_ratio", "odds_low", "odds_high"]] = np.exp(terms[["estimate", "low", "high"]])
    return terms


def _thresholds(outcome: Factor, cases: Cases, fit: Fit) -> Iterator[Row]:
    """The steps of an ordinal outcome. They name its answers, so there are none where one of those is withheld."""
    if len(fit.thresholds) and not any(own.withheld or own.is_held_back for own in outcome.variates.values()):
        names = {score: choice for choice, score in outcome.variate.points.items() if outcome.is_plain}
        steps = pairwise(names.get(score, f"{score:g}") for score in np.unique(cases.outcome))
        for step, (estimate, se) in zip(steps, fit.thresholds, strict=True):
            yield {"term": " | ".join(step), "estimate": estimate, "se": se}


def _centres(variables: Variables, cases: Cases) -> Iterator[Row]:
    """The mean and standard deviation of each number among the predictors."""
    for name, factor in cases.factors.items():
        if factor.reference is None:
            (mean,), (sd,) = (own := group_means(factor.values(), cases.design)).values, own.sd
            about = tuple(base_of(variables, variate.name, cases.rows) for variate in factor.variates.values())
            yield {"predictor": name, "mean": mean, "sd": sd, ABOUT: about}


def _pure_level(variables: Variables, cases: Cases) -> str:
    """Names a level in which all have the same outcome, but not the outcome of a few people."""
    for variate in (factor.variate for factor in cases.factors.values() if factor.reference is not None):
        for level, members in zip(variate.choices, variate.ticks.T, strict=True):
            if len(np.unique(cases.outcome[members])) == 1:
                is_few = cases.design.take(members).people < FEWEST_SHOWN or level in variate.withheld
                which = "a level with few people" if is_few and variables.is_confidential else f"the level “{level}”"
                return f"all at {which} of “{variate.text}” have the same outcome, so its odds are infinite or zero"
    return ""
