"""A regression, which says so when the data cannot support it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ....data import document as doc
from ....data.document import COUNT, Block, Paragraph, Reference, numbers, prose
from ....data.errors import InputError, listing
from ....data.study.settings import validated
from ....data.tables import cell_text
from ...questionnaire.rarity import FEWEST_SHOWN
from ...settings.regression import RegressionSettings
from ..disclosure.model_terms import each_term
from ..disclosure.people import ABOUT
from ..estimators.families import FAMILIES, Family, SeparationError, fitted
from ..estimators.formulas import INTERCEPT, Factor, Part, model_matrix, parsed
from ..estimators.inference import LEVEL, Row, t_test
from ..sources.asked import Asked
from ..sources.opening import DataSource, open_variables
from ..variables.variables import Variables
from ..variables.variates import NotEstimableError
from .analysis import Analysis, Jobs, as_tidy, frame_of, published, telling_of
from .wording import MEAN, MOST_FINDINGS, among, dots_of, precise_enough

_EVENTS_PER_TERM, _MOST_FIGURES, _MOST_TERMS_DRAWN = 10, 6, 30
_ERRORS = {
    "HC3": "Robust (HC3) standard errors",
    "classical": "Classical standard errors",
    "Wald": "Wald intervals",
    "design-based": "Design-based standard errors",
    "clustered": "Standard errors are clustered by person",
}
_Terms = Sequence[tuple[Factor, ...]]


def regress(
    data: DataSource,
    formula: str,
    wave: str | None = None,
    *,
    model: str | None = None,
    answer: str = "",
    reference: Mapping[str, str] | None = None,
    errors: str = "HC3",
    weights: str | None = None,
    person: str | None = None,
    **reading: Any,
) -> "Regression":
    """Fit a `formula` such as `trust ~ C(arm) * log(age)` to those who answered all that it names.

    `data` is a study, a table's path or a DataFrame. `model`, `answer`, `reference` and `errors` are as under
    `[[survey.regression]]`. With `person`, the errors are clustered. A model that cannot be fitted has a `problem`.

    >>> frame = pd.DataFrame({"dose": [0, 1, 2, 3, 4], "gain": [1.0, 3.5, 4.5, 7.5, 8.5]})
    >>> regress(frame, "gain ~ dose").tidy()[["term", "estimate"]].round(2).values.tolist()
    [['dose', 1.9], ['(Intercept)', 1.2]]
    """
    given: dict[str, object] = {"formula": formula, "model": model, "answer": answer, "errors": errors}
    if not isinstance(reference, Mapping | None):
        raise InputError('`reference` names each predictor with its level, as in {"arm": "control"}.')
    given["reference"] = {name: cell_text(level) for name, level in (reference or {}).items()}
    settings = validated(RegressionSettings, given, "The model")
    variables = open_variables(data, settings.variables, wave=wave, weights=weights, person=person, **reading)
    return published(_regressed(variables, settings))[0]


def _regressed(variables: Variables, settings: RegressionSettings) -> "Regression":
    outcome, terms = parsed(settings.written, variables, settings.reference)
    found = Regression(variables=variables, outcome=outcome.name, model=settings.model or "linear")
    try:
        found = replace(found, **_family_and_answer(outcome, settings))
        values = outcome.variate.gave(found.answer) if found.answer else outcome.values()
        factors = list(dict.fromkeys(part for term in terms for part in term))
        rows = np.flatnonzero(~np.isnan([values, *(factor.values() for factor in factors)]).any(axis=0))
        taken = {factor: factor.take(rows) for factor in factors}
        values = values[rows] if found.answer else outcome.take(rows).values()
        return _with_fit(
            found, values, [tuple(map(taken.__getitem__, term)) for term in terms], rows, outcome, settings
        )
    except (NotEstimableError, np.linalg.LinAlgError) as error:
        return replace(found, problem=str(error) if isinstance(error, InputError) else "its fit does not converge")


def _family_and_answer(outcome: Factor, settings: RegressionSettings) -> dict[str, str]:
    variate, model, answer = outcome.variate, settings.model, settings.answer
    if not outcome.is_plain:
        if answer:
            raise InputError(f"`answer` needs a question as the outcome, and not {outcome.name}.")
        return {"model": model or ("logistic" if set(pd.Series(outcome.values()).dropna()) == {0, 1} else "linear")}
    is_zero_or_one = set(variate.choices) == {"0", "1"}
    if not model:
        is_binary = answer or not (variate.has_order or variate.kind.is_number) or is_zero_or_one
        model = "logistic" if is_binary else "linear" if variate.is_numeric else "ordinal"
    if not answer and FAMILIES[model].is_binary and variate.choices:
        answer = "1" if is_zero_or_one else next((c for c in variate.choices if c.casefold() == "yes"), variate.yes)
        if not answer and len(variate.choices) > 1:
            raise InputError(
                f"Name the `answer` to {variate.name!r} whose odds are modelled: {listing(variate.choices)}. "
                f"For a model of their order, they need scores. {variate.advice.scores}".strip()
            )
    return {"model": model, "answer": answer or variate.yes}


def _with_fit(
    found: "Regression",
    values: np.ndarray,
    terms: _Terms,
    rows: np.ndarray,
    outcome: Factor,
    settings: RegressionSettings,
) -> "Regression":
    variables, family = found.variables, found.family
    if len(np.unique(values)) < 2:
        raise NotEstimableError("the outcome does not vary among those who answered every question")
    labels, columns = model_matrix(
        [*terms, ()] if family.has_thresholds and () not in terms else list(terms), len(rows)
    )
    if (labels["term"] == INTERCEPT).all() and (any(terms) or family.has_thresholds or labels.empty):
        raise NotEstimableError("no predictor varies")
    try:
        fit = fitted(family, values, columns, variables.design.take(rows), settings.errors)
    except SeparationError as error:
        raise NotEstimableError(f"{_pure_level(variables, terms, values) or error} (separation)") from None
    test = t_test(fit.estimates, np.sqrt(fit.covariance.diagonal()), fit.df)
    labels = labels.head(len(fit.estimates)).assign(estimate=fit.estimates, se=test.se, df=test.df, p=test.p)
    labels = labels.assign(low=test.low, high=test.high)
    if family.ratio:
        with np.errstate(over="ignore"):
            labels[["odds_ratio", "odds_low", "odds_high"]] = np.exp(labels[["estimate", "low", "high"]])
    about = each_term(variables, outcome.variate.name, rows, terms, columns, fit.loadings)
    withheld = {(part.name, level) for term in terms for part in term for level in part.variate.withheld}
    is_named = [
        withheld.isdisjoint((p.name, own) for p in parts for own in (p.level, p.reference)) for parts in labels["parts"]
    ]
    summary = {"events": values.sum() * family.is_binary, "r_squared": fit.r_squared, ABOUT: sum(about, ())}
    return replace(
        found,
        base=len(rows),
        errors=fit.errors,
        terms=telling_of(labels, about)[is_named],
        summary=frame_of([summary]),
        _covariance=pd.DataFrame(fit.covariance, labels["term"], labels["term"]),
    )


def _pure_level(variables: Variables, terms: _Terms, outcome: np.ndarray) -> str:
    """Names a level in which all have the same outcome, but not the outcome of a few people."""
    for variate in (part.variate for term in terms for part in term if part.reference is not None):
        for level, members in zip(variate.choices, variate.ticks.T, strict=True):
            if len(np.unique(outcome[members])) == 1:
                is_few = variables.is_confidential and (members.sum() < FEWEST_SHOWN or level in variate.withheld)
                which = "a level with few people" if is_few else f"the level “{level}”"
                return f"all at {which} of “{variate.text}” have the same outcome, so its odds are infinite or zero"
    return ""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Regression(Analysis):
    """`terms` has each coefficient's `estimate, se, df, p, low, high`, the intercept last; or `problem` says why not.

    Those of a logistic or ordinal model are log odds, beside `odds_ratio, odds_low, odds_high`. `covariance` is that
    of the estimates, and `errors` names its kind. `events` counts those who gave the `answer` of a logistic model.
    """

    section = "Models"
    outcome: str
    model: str
    answer: str = ""
    base: int = 0
    errors: str = ""
    problem: str = ""
    terms: pd.DataFrame = field(
        default_factory=lambda: frame_of([], ["term", "estimate", "se", "df", "p", "low", "high"])
    )
    summary: pd.DataFrame = field(default_factory=lambda: pd.DataFrame({"events": [0], "r_squared": [np.nan]}))
    _covariance: pd.DataFrame = field(default_factory=pd.DataFrame)

    @classmethod
    def declared(cls, asked: Asked) -> Jobs:
        models = asked.subgroups(asked.settings.regression)
        return [partial(_regressed, variables, each) for each, variables in models if asked.has_all(*each.variables)]

    @property
    def family(self) -> Family:
        return FAMILIES[self.model]

    @property
    def events(self) -> float:
        return self.summary["events"].item()

    @property
    def r_squared(self) -> float:
        return self.summary["r_squared"].item()

    @property
    def covariance(self) -> pd.DataFrame:
        shown = self.terms["term"][~self.terms["hidden"]]
        return self._covariance.loc[shown, shown]

    def tidy(self) -> pd.DataFrame:
        rows = self.terms.drop(columns=["predictor", "level", "reference", "parts"], errors="ignore")
        return as_tidy(rows.assign(base=self.base), rows["term"], "estimate")

    def findings(self) -> list[Paragraph]:
        return [self._sentence()] if self.position <= MOST_FINDINGS and not self.problem else []

    def blocks(self) -> list[Block]:
        blocks: list[Block] = [self._sentence()] if self.problem else [self._sentence(), self._table()]
        is_drawn = self.position <= _MOST_FIGURES and 1 < len(self._slopes) <= _MOST_TERMS_DRAWN
        return [*blocks, figure] if is_drawn and (figure := self.figure()) else blocks

    def figure(self) -> doc.Figure | None:
        if (slopes := self._slopes).empty:
            return None
        ratio, labels = self.family.ratio, list(map(self._label, slopes["parts"]))
        name, values = ratio or "Coefficient", slopes[list(self._effect_parts)]
        dots = dots_of(labels, values, "Term", name, MEAN, no_effect=1 if ratio else 0, log_x=bool(ratio))
        note = prose("Base: as in {table}. Lines are 95% intervals.", table=Reference(self._key))
        alt = f"The {name.lower()} of each of {len(labels)} terms, with its interval."
        return doc.Figure(f"{self._key}_figure", self.caption(f"{name}s for {self._subject}"), alt, (dots,), note)

    @property
    def _key(self) -> str:
        return f"regression_{self.position}"

    @property
    def _slopes(self) -> pd.DataFrame:
        return self.terms[self.terms["term"] != INTERCEPT].dropna(subset="p")

    @property
    def _effect_parts(self) -> tuple[str, str, str]:
        return ("odds_ratio", "odds_low", "odds_high") if self.family.ratio else ("estimate", "low", "high")

    @property
    def _subject(self) -> str:
        text = self.variables.texts.get(self.outcome, self.outcome)
        return (
            f"“{self.answer}” to " if self.answer not in ("", "1", "True") else ""
        ) + f"“{text}”{among(self.subgroup)}"

    def _label(self, parts: Sequence[Part]) -> str:
        """An interaction goes without the references, which its main effects give."""
        named = [self.variables.texts.get(name, name) + (f": {level}" if level else "") for name, level, _ in parts]
        against = f", against {parts[0].reference}" if len(parts) == 1 and parts[0].reference else ""
        return " × ".join(named) + against if parts else "Intercept"

    def _effect(self, term: Row) -> Paragraph:
        shown, stem = precise_enough([term["se"]]), f"{self._key}_{term['term']}"
        value, low, high = (term[part] for part in self._effect_parts)
        ends = {"low": shown(low, f"{stem}_low"), "high": shown(high, f"{stem}_high")}
        line = "{value} for “{label}” (95% interval {low} to {high})"
        return prose(line, value=shown(value, stem), label=self._label(term["parts"]), **ends)

    def _sentence(self) -> Paragraph:
        about = {"model": self.model, "outcome": self._subject}
        if self.problem:
            return prose(
                "The {model} regression of {outcome} cannot be fitted: {problem}.", problem=self.problem, **about
            )
        slopes = self._slopes
        interacting = {name for parts in slopes["parts"] if len(parts) > 1 for name, _, _ in parts}
        clear = [
            self._effect(term)
            for term in slopes.sort_values("p").to_dict("records")
            if term["p"] < LEVEL and (len(term["parts"]) > 1 or term["parts"][0].name not in interacting)
        ]
        if clear:
            result = "the {kind} is {effects}" + ", among others" * (len(clear) > MOST_FINDINGS)
        elif slopes.empty and self.summary["hidden"].item():
            result = "its terms are hidden, to protect a group of fewer than five people"
        elif interacting:
            result = "no interaction, and no predictor outside one, is significant at the 5% level"
        else:
            result = f"no term{' that is shown' * bool(self.terms['hidden'].any())} is significant at the 5% level"
        text = prose(
            "In the {model} regression of {outcome} ({table}), " + result + ".",
            table=Reference(self._key),
            kind=self.family.ratio.lower() or "coefficient",
            effects=doc.clauses(clear[:MOST_FINDINGS]) if clear else "",
            **about,
        )
        if interacting:
            text += prose(
                "The coefficient of a predictor in an interaction holds where its partner is zero or at its reference."
            )
        if self.family.is_binary and min(self.events, self.base - self.events) < _EVENTS_PER_TERM * len(slopes):
            text += prose("The rarer outcome has fewer than ten cases for each term, so the estimates are rough.")
        return text

    def _table(self) -> doc.Table:
        terms, family, shown = self.terms, self.family, precise_enough(self.terms["se"], 3)
        value, low, high = (terms[part] for part in self._effect_parts)
        columns = (
            doc.texts("Term", map(self._label, terms["parts"])),
            numbers(family.estimate, terms["estimate"], shown),
            numbers("SE", terms["se"], shown),
            *([numbers(family.ratio, value, MEAN)] if family.ratio else []),
            doc.ranges("95% interval", low, high, MEAN if family.ratio else shown),
            numbers("p", terms["p"], doc.P_VALUE),
        )
        note = prose(
            "Base: the {base} who answered every question. "
            + f"{family.note}. " * (not self.summary["hidden"].item())
            + "{errors}; p is not corrected.",
            base=COUNT(self.base, f"{self._key}_base"),
            events=COUNT(self.events, f"{self._key}_events"),
            r_squared=MEAN(self.r_squared, f"{self._key}_r_squared"),
            errors=_ERRORS[self.errors],
        )
        if any(not part.level for parts in terms["parts"] for part in parts):
            note += prose("A number's coefficient is for each unit more.")
        if self.summary["hidden"].item():
            note += prose("Levels of fewer than five people are in the model, and may have no row.")
        if (terms["se"].isna() & ~terms["hidden"]).any():
            note += prose("A term that rests on one person has no robust standard error.")
        if (
            not (family.ratio or self.answer)
            and self.outcome in self.variables
            and (ends := self.variables[self.outcome].ends)
        ):
            note += prose("The outcome counts from {ends}.", ends=ends)
        return self.table(
            self._key, f"{self.model.capitalize()} regression of {self._subject}", columns, note, terms["hidden"]
        )
