"""Regressions."""

from collections.abc import Sequence

import pandas as pd

from ....data.document import (
    COUNT,
    P_VALUE,
    Block,
    Dots,
    Figure,
    Paragraph,
    Reference,
    Table,
    clauses,
    numbers,
    prose,
    texts,
)
from ....survey.estimates.analysis import Survey
from ....survey.estimates.inference import LEVEL
from ....survey.estimates.model_matrix import INTERCEPT
from ....survey.estimates.regression import Regression
from ....survey.estimates.shares import Row
from .columns import MEAN, among, interval, precise_enough, quoted, text_of

_EVENTS_PER_TERM = 10
_MOST_NAMED = 3
_MOST_FIGURES, _MOST_TERMS_DRAWN = 6, 30
_ERRORS = {
    "HC3": "Robust (HC3) standard errors",
    "classical": "Classical standard errors",
    "Wald": "Wald intervals",
    "design-based": "Design-based standard errors",
}


def regression_blocks(survey: Survey) -> list[Block]:
    blocks: list[Block] = []
    for position, fit in enumerate(survey.regressions, 1):
        key = f"regression_{position}"
        blocks.append(regression_sentence(survey, fit, key))
        blocks += [] if fit.problem else [_table(survey, fit, key)]
        if position <= _MOST_FIGURES and not fit.problem and 1 < len(_slopes(fit)) <= _MOST_TERMS_DRAWN:
            blocks.append(_figure(survey, fit, key))
    return blocks


def _slopes(fit: Regression) -> pd.DataFrame:
    return fit.terms[fit.terms["term"] != INTERCEPT]


def _outcome(survey: Survey, fit: Regression) -> str:
    return (f"“{fit.answer}” to " if fit.answer else "") + quoted(survey, fit.outcome) + among(fit.subgroup)


def _label(survey: Survey, parts: Sequence[tuple[str, str, str]]) -> str:
    """An interaction goes without the references, which its main effects give."""
    named = [text_of(survey, name) + (f": {level}" if level else "") for name, level, _ in parts]
    against = f", against {parts[0][2]}" if len(parts) == 1 and parts[0][1] else ""
    return " × ".join(named) + against if parts else "Intercept"


def _effect(survey: Survey, fit: Regression, term: Row, key: str) -> Paragraph:
    shown, stem = precise_enough([term["se"]]), f"{key}_{term['term']}"
    return prose(
        "{value} for “{label}” (95% interval {low} to {high})",
        value=shown(term["estimate" if fit.model == "linear" else "odds_ratio"], stem),
        label=_label(survey, term["parts"]),
        **{end: shown(term[end], f"{stem}_{end}") for end in ("low", "high")},
    )


def regression_sentence(survey: Survey, fit: Regression, key: str) -> Paragraph:
    about = {"model": fit.model, "outcome": _outcome(survey, fit)}
    if fit.problem:
        return prose("The {model} regression of {outcome} cannot be fitted: {problem}.", problem=fit.problem, **about)
    slopes = _slopes(fit)
    interacting = {name for parts in slopes["parts"] if len(parts) > 1 for name, _, _ in parts}
    clear = [
        _effect(survey, fit, term, key)
        for term in slopes.sort_values("p").to_dict("records")
        if term["p"] < LEVEL and (len(term["parts"]) > 1 or term["parts"][0][0] not in interacting)
    ]
    if clear:
        result = "the {kind} is {effects}" + (", among others" if len(clear) > _MOST_NAMED else "")
    else:
        result = (
            "no interaction or term outside one" if interacting else "no term"
        ) + " is significant at the 5% level"
    text = prose(
        "In the {model} regression of {outcome} ({table}), " + result + ".",
        table=Reference(key),
        kind="coefficient" if fit.model == "linear" else "odds ratio",
        effects=clauses(clear[:_MOST_NAMED]) if clear else "",
        **about,
    )
    if interacting:
        text += prose(
            "The coefficient of a predictor in an interaction holds where its partner is zero or at its reference."
        )
    if fit.model == "logistic" and min(fit.events, fit.base - fit.events) < _EVENTS_PER_TERM * len(slopes):
        text += prose("The rarer outcome has fewer than ten cases for each term, so the estimates are rough.")
    return text


def _table(survey: Survey, fit: Regression, key: str) -> Table:
    terms, is_linear = fit.terms, fit.model == "linear"
    shown = precise_enough(terms["se"], 3)
    columns = (
        texts("Term", (_label(survey, parts) for parts in terms["parts"])),
        numbers("Estimate" if is_linear else "Log odds", terms["estimate"], shown),
        numbers("SE", terms["se"], shown),
        *([] if is_linear else [numbers("Odds ratio", terms["odds_ratio"], MEAN)]),
        interval(terms, shown if is_linear else MEAN),
        numbers("p", terms["p"], P_VALUE),
    )
    about = {
        "linear": "R² = {r_squared}",
        "logistic": "{events} of them have the outcome",
        "ordinal": "Odds are those of a higher answer, taken to be proportional",
    }
    note = prose(
        "Base: the {base} who answered every question. " + about[fit.model] + ". {errors}; p is not corrected. "
        "A number's coefficient is for each unit more.",
        base=COUNT(fit.base, f"{key}_base"),
        events=COUNT(fit.events, f"{key}_events"),
        r_squared=MEAN(fit.r_squared, f"{key}_r_squared"),
        errors=_ERRORS[fit.errors],
    )
    if is_linear and not fit.answer and (ends := survey.variables[fit.outcome].ends):
        note += prose("The outcome counts from {ends}.", ends=ends)
    return Table(key, f"{fit.model.capitalize()} regression of {_outcome(survey, fit)}", columns, note)


def _figure(survey: Survey, fit: Regression, key: str) -> Figure:
    slopes, is_linear = _slopes(fit), fit.model == "linear"
    name, values = ("Coefficient", slopes["estimate"]) if is_linear else ("Odds ratio", slopes["odds_ratio"])
    labels = [_label(survey, parts) for parts in slopes["parts"]]
    ends = slopes["low"].tolist(), slopes["high"].tolist()
    dots = Dots(
        labels, values.tolist(), *ends, "Term", name, MEAN, no_effect=0 if is_linear else 1, log_x=not is_linear
    )
    note = prose("Base: as in {table}. Lines are 95% intervals.", table=Reference(key))
    alt = f"The {name.lower()} of each of {len(labels)} terms, with its interval."
    return Figure(f"{key}_figure", f"{name}s for {_outcome(survey, fit)}", alt, (dots,), note)
