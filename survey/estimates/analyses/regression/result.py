"""One model's result, and what can be asked of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
import pandas as pd

from .....data import document as doc
from .....data.document import Block, Paragraph, prose
from .....data.errors import InputError, find_name
from ....answer_list import MOST_POINTS
from ....settings.regression import RegressionSettings
from ...estimators.families import FAMILIES, Family, Fit
from ...estimators.formulas import Factor
from ...estimators.margins import Level, ReferenceGrid, Weights
from ...estimators.models import Cases
from ...estimators.random_terms import split_random
from ..analysis import Analysis, as_tidy, frame_of
from ..wording import precise_enough
from .fitted import Fitted, FollowUp, Predictor, factor_quoted
from .joint_tests import JointTests
from .marginal_means import MarginalMeans
from .sentences import ModelSentences
from .shown import ShownModel
from .simple_slopes import SimpleSlopes

RANDOM = ["group", "term", "with", "estimate"]
THRESHOLDS = ["term", "estimate", "se"]
_MOST_FIGURES, _MOST_TERMS_DRAWN = 6, 30


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Regression(Analysis):
    """`terms` has each coefficient's `estimate, se, df, p, low, high`, the intercept last; or `problem` says why not.

    Those of a logistic or ordinal model are log odds, beside `odds_ratio, odds_low, odds_high`. `covariance` is that
    of the estimates, and `errors` names its kind. `events` counts those who gave the `answer` of a logistic model.

    A mixed model has each standard deviation and correlation in `random`, and the REML `criterion`. `centres` has the
    mean and standard deviation of each number among the predictors. An ordinal model has its cut points in
    `thresholds`.
    """

    section = "Models"
    settings: RegressionSettings
    outcome: str
    model: str
    answer: str = ""
    problem: str = ""
    is_singular: bool = False
    place: int = 0
    terms: pd.DataFrame = field(default_factory=lambda: frame_of([], ["term", *ReferenceGrid.COLUMNS]))
    summary: pd.DataFrame = field(
        default_factory=lambda: pd.DataFrame({"events": [0], "r_squared": [np.nan], "criterion": [np.nan]})
    )
    random: pd.DataFrame = field(default_factory=lambda: frame_of([], RANDOM))
    thresholds: pd.DataFrame = field(default_factory=lambda: frame_of([], THRESHOLDS))
    centres: pd.DataFrame = field(default_factory=lambda: frame_of([]))
    _cases: Cases | None = None
    _fit: Fit | None = None

    def disclosed_as(self, frames: Iterator[pd.DataFrame]) -> Self:
        """The result after disclosure. Means and slopes need the disclosed terms, so their errors are raised here."""
        found = super().disclosed_as(frames)
        _ = found.afterwards
        return found

    @property
    def family(self) -> Family:
        return FAMILIES[self.model]

    @property
    def base(self) -> int:
        return len(self._cases.rows) if self._cases else 0

    @property
    def errors(self) -> str:
        return self._fit.errors if self._fit else ""

    @property
    def events(self) -> float:
        return self.summary["events"].item()

    @property
    def r_squared(self) -> float:
        return self.summary["r_squared"].item()

    @property
    def criterion(self) -> float:
        return self.summary["criterion"].item()

    @property
    def covariance(self) -> pd.DataFrame:
        if not (self._cases and self._fit):
            return pd.DataFrame()
        names, shown = self._cases.labels["term"][: len(self._fit.estimates)], self.terms["term"][~self.terms["hidden"]]
        return pd.DataFrame(self._fit.covariance, names, names).loc[shown, shown]

    def tidy(self) -> pd.DataFrame:
        rows = self.terms.drop(columns=["predictor", "level", "reference", "parts"], errors="ignore")
        return as_tidy(rows.assign(base=self.base), rows["term"], "estimate")

    def part(self, name: str) -> pd.DataFrame:
        """Its "terms", "random" effects, "thresholds", joint "tests", or the "means" or "slopes" asked for."""
        kinds = {"means": MarginalMeans, "slopes": SimpleSlopes}
        match name := find_name("part", name, ["terms", "random", "thresholds", "tests", *kinds]):
            case "terms":
                return self.tidy()
            case "random" | "thresholds":
                return getattr(self, name)
            case "tests":
                return self.joint_tests().tidy()
        if not (frames := [each.tidy() for each in self.afterwards if isinstance(each, kinds[name])]):
            raise InputError(f"The model was not asked for `{name}`. Name their predictors.")
        return pd.concat(frames, ignore_index=True)

    def joint_tests(self) -> JointTests:
        """A test of each term as a whole, on average over the other predictors."""
        terms = [[factor.name for factor in term] for term in self._solved[0].terms if term]
        return JointTests(variables=self.variables, fitted=self._fitted, terms=terms)

    def marginal_means(self, of: str) -> MarginalMeans:
        """The model's mean at each level `of` a predictor, with contrasts. `"a:b"` gives those of `a` within `b`."""
        return MarginalMeans(
            variables=self.variables,
            fitted=self._fitted,
            names=self._fitted.found(of),
            pairs=self.settings.pairs,
            planned=self.settings.contrasts,
        )

    def simple_slopes(self, of: str, by: str) -> SimpleSlopes:
        """The slope `of` a number at each level of the moderator `by`, or at its mean and one SD to either side."""
        name, *others = self._fitted.found(of)
        return SimpleSlopes(
            variables=self.variables, fitted=self._fitted, name=name, by=others + self._fitted.found(by)
        )

    @cached_property
    def afterwards(self) -> Sequence[FollowUp]:
        """What the settings ask of the fit, and joint tests where they say more than the coefficients do."""
        if self.problem:
            return []
        is_joint = self.terms["predictor"].duplicated().any() or any(len(parts) > 1 for parts in self.terms["parts"])
        slopes = (self.simple_slopes(of, by) for of, by in self.settings.slopes.items())
        joint = [replace(self.joint_tests(), said=self._sentences.said_whole)] if is_joint else []
        return [*joint, *map(self.marginal_means, self.settings.means), *slopes]

    def findings(self) -> list[Paragraph]:
        return [self.paragraph(self.key)]

    def paragraph(self, table: str) -> Paragraph:
        """All that was asked of it, where this table has the coefficients."""
        if not self.problem:
            return self._sentences.paragraph(table, self.afterwards)
        text = "The {model} {kind} of {outcome} cannot be fitted: {problem}."
        kind = "mixed model" if split_random(self.settings.formulas[0])[1] else "regression"
        return prose(text, model=self.model, kind=kind, outcome=self.subject, problem=self.problem)

    def blocks(self) -> list[Block]:
        if self.problem:
            return [self.paragraph(self.key)]
        after = self.afterwards
        is_drawn = self.position <= _MOST_FIGURES and not after and 1 < len(self.shown.slopes) <= _MOST_TERMS_DRAWN
        figures = list(filter(None, [self.shown.figure()] if is_drawn else []))
        random = self.shown.random_tables()
        pointers = [
            *(prose("{it} has the random effects.", it=doc.Reference(own.key)) for own in random),
            *(prose("{it} plots the coefficients.", it=doc.Reference(own.key)) for own in figures),
        ]
        return [
            sum(pointers, self.paragraph(self.key)),
            self.shown.table(),
            *figures,
            *random,
            *self.further_exhibits(),
        ]

    def further_exhibits(self) -> list[Block]:
        return [*self.shown.threshold_tables(), *(block for each in self.afterwards for block in each.exhibits)]

    def figure(self) -> doc.Figure | None:
        """That of the first means or slopes that were asked for, or else that of the coefficients."""
        asked = filter(None, (each.figure() for each in self.afterwards))
        return None if self.problem else next(asked, None) or self.shown.figure()

    @property
    def key(self) -> str:
        return f"regression_{self.position}" + f"_{self.place}" * bool(self.place)

    @property
    def subject(self) -> str:
        return self._outcome_said + (f" (where {self.subgroup})" if self.subgroup else "")

    @property
    def _outcome_said(self) -> str:
        answer = f"“{self.answer}” to " if self.answer not in ("", "1", "True", "TRUE") else ""
        return answer + factor_quoted(self.variables, self.outcome)

    @cached_property
    def shown(self) -> ShownModel:
        return ShownModel(self, self._solved[0])

    @cached_property
    def _sentences(self) -> ModelSentences:
        return ModelSentences(self.shown)

    @property
    def _solved(self) -> tuple[Cases, Fit]:
        if not (self._cases and self._fit):
            raise InputError(str(self.paragraph(self.key)))
        return self._cases, self._fit

    @cached_property
    def _fitted(self) -> Fitted:
        cases, fit = self._solved
        labels = cases.labels.head(len(fit.estimates))
        shown = self.terms.set_index("term")["estimate"].reindex(labels["term"]).to_numpy(float)
        predictors = {name: self._predictor(factor) for name, factor in cases.factors.items()}
        usual = {name: self._usual(cases.factors[name], own) for name, own in predictors.items()}
        grid = ReferenceGrid(fit._replace(estimates=shown), list(labels["parts"]), cases.unseen, usual)
        return Fitted(
            self.variables,
            grid,
            replace(grid, fit=fit),
            self.family,
            predictors,
            self.key,
            self.subject,
            self._outcome_said,
        )

    def _predictor(self, factor: Factor) -> Predictor:
        names, variate = tuple(variate.name for variate in factor.variates.values()), factor.variate
        if factor.reference is not None:
            parts = chain(*self._solved[0].labels["parts"])
            first = next((part.reference for part in parts if part.name == factor.name and part.reference), "")
            levels = sorted(variate.occupied().choices, key=lambda level: level != (first or factor.reference))
            return Predictor(names, {level: level for level in levels if level not in variate.withheld}, False)
        if values := _few_values(factor):
            return Predictor(names, {f"{value:g}": value for value in values}, True)
        mean, sd = self._centre(factor)
        steps, shown = {"−1 SD": -1, "Mean": 0, "+1 SD": 1}, precise_enough([sd / 10])
        return Predictor(
            names,
            {f"{at} ({shown(mean + n * sd)})": mean + n * sd for at, n in steps.items()},
            True,
            _few_values(factor, MOST_POINTS),
        )

    def _centre(self, factor: Factor) -> list[float]:
        return self.centres[self.centres["predictor"] == factor.name][["mean", "sd"]].iloc[0].tolist()

    def _usual(self, factor: Factor, predictor: Predictor) -> Weights:
        levels: Sequence[Level] = factor.variate.occupied().choices if not predictor.is_number else _few_values(factor)
        levels = levels or [self._centre(factor)[0]]
        return dict.fromkeys(levels, 1 / len(levels))


def _few_values(factor: Factor, most: int = 2) -> list[float]:
    """A number's values if they are few, as 0 and 1 or a design's doses are, unless they are for no one to see."""
    values = np.unique(factor.values()).tolist()
    is_hidden = any(variate.is_held_back or variate.withheld for variate in factor.variates.values())
    return values if 1 < len(values) <= most and not is_hidden else []
