"""From a formula and its variables to a fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd

from ....data.errors import InputError, listing
from ...question import PERSON
from ..variables.design import Design
from ..variables.variables import Variables
from ..variables.variates import NotEstimableError
from .families import FAMILIES, Family, Fit, fitted
from .formulas import INTERCEPT, ColumnFactor, Factor, Terms, model_matrix, parsed
from .mixed import Grouping, MixedFit, fitted_mixed
from .random_terms import RandomTerm, split_random


@dataclass(frozen=True, eq=False)
class Specification:
    """A formula, read. `random` has the terms whose slopes vary between the groups of each random term."""

    variables: Variables
    outcome: Factor
    terms: Terms
    random: Mapping[RandomTerm, Terms]

    def family_and_answer(self, model: str | None, answer: str) -> tuple[str, str]:
        """Those that were asked for, or else those that suit the outcome."""
        outcome, variate = self.outcome, self.outcome.variate
        if not outcome.is_plain:
            if answer:
                raise InputError(f"`answer` needs a question as the outcome, and not {outcome.name}.")
            return model or ("logistic" if set(pd.Series(outcome.values()).dropna()) == {0, 1} else "linear"), ""
        is_zero_or_one = set(variate.choices) == {"0", "1"}
        if not model:
            is_binary = answer or not (variate.has_order or variate.kind.is_number) or is_zero_or_one
            model = "logistic" if is_binary else "linear" if variate.is_numeric or self.random else "ordinal"
        if not answer and FAMILIES[model].is_binary and variate.choices:
            answer = "1" if is_zero_or_one else next((c for c in variate.choices if c.casefold() == "yes"), variate.yes)
            if not answer and len(variate.choices) > 1:
                raise InputError(
                    f"Name the `answer` to {variate.name!r} whose odds are modelled: {listing(variate.choices)}. "
                    f"For a model of their order, they need scores. {variate.advice.scores}".strip()
                )
        return model, answer or variate.yes

    def cases(self, family: Family, answer: str) -> "Cases":
        """The rows that have all that the formula names."""
        values = self.outcome.variate.gave(answer) if answer else self.outcome.values()
        factors, keys = list(dict.fromkeys(chain(*self.terms))), [term.keys(self.variables) for term in self.random]
        is_known = ~np.isnan([values, *(factor.values() for factor in factors)]).any(axis=0)
        rows = np.flatnonzero(np.all([is_known, *(own >= 0 for own in keys)], axis=0))
        values = values[rows] if answer else self.outcome.take(rows).values()
        if not len(rows):
            raise NotEstimableError("nobody answered all its questions")
        if len(np.unique(values)) < 2:
            raise NotEstimableError("the outcome does not vary among those who answered every question")
        taken = {factor: factor.take(rows) for factor in factors}
        terms = [tuple(map(taken.__getitem__, term)) for term in self.terms]
        for factor in taken.values():
            if factor.variate.role == "occasions" and len(np.unique(factor.values())) < 2:
                raise NotEstimableError(
                    f"only one level of “{factor.variate.text}” has answers to all its questions. "
                    "If one was asked once and still holds, list it in `lasting` under [survey]"
                )
        needed = [*terms, ()] if family.has_thresholds and () not in terms else terms
        labels, columns, unseen = model_matrix(needed, len(rows))
        if (labels["term"] == INTERCEPT).all() and (any(terms) or family.has_thresholds or labels.empty):
            raise NotEstimableError("no predictor varies")
        groupings = [
            Grouping(term.name, own[rows], _columns_of(slopes, labels))
            for (term, slopes), own in zip(self.random.items(), keys, strict=True)
        ]
        return Cases(rows, values, terms, labels, columns, unseen, self.variables.design.take(rows), groupings)


@dataclass(frozen=True, eq=False)
class Cases:
    """The `rows` of a model, with their `outcome`, and the `columns` of its `terms`, which `labels` describes."""

    rows: np.ndarray
    outcome: np.ndarray
    terms: Terms
    labels: pd.DataFrame
    columns: np.ndarray
    unseen: Sequence[tuple[ColumnFactor, ...]]
    design: Design
    groupings: Sequence[Grouping]

    @cached_property
    def factors(self) -> dict[str, Factor]:
        return {factor.name: factor for factor in chain(*self.terms)}

    @property
    def clusters(self) -> str:
        """What the errors are clustered by where random terms cannot be fitted: people, or else the first groups."""
        return PERSON if self.design.repeats_people or not self.groupings else self.groupings[0].name

    def fit(self, family: Family, errors: str) -> tuple[Fit, MixedFit | None]:
        """No mixed model takes sampling weights or an ordinal outcome, so then the errors are clustered instead."""
        design = self.design
        if self.groupings and not (design.is_weighted or family.has_thresholds):
            mixed = fitted_mixed(family, self.outcome, self.columns, self.groupings)
            return mixed.fit, mixed
        if self.groupings and not design.repeats_people:
            design = replace(design, persons=self.groupings[0].keys, sampled=0)
        return fitted(family, self.outcome, self.columns, design, errors), None


def specified(formula: str, variables: Variables, references: Mapping[str, str]) -> Specification:
    fixed, random = split_random(formula)
    outcome, terms = parsed(fixed, variables, references)
    slopes = {term: parsed(f"{fixed.rpartition('~')[0]} ~ {term.slopes}", variables, {}).terms for term in random}
    for term, own in slopes.items():
        if () not in own:
            raise InputError(f"The random term for {term.name!r} needs its intercept, as in (1 + x | {term.name}).")
        if lacking := set(map(_names, own)) - {frozenset(), *map(_names, terms)}:
            name = ":".join(sorted(lacking.pop()))
            raise InputError(f"{name!r} has a random slope, so add it to the formula's other terms too.")
    return Specification(variables, outcome, terms, slopes)


def _names(term: tuple[Factor, ...]) -> frozenset[str]:
    return frozenset(factor.name for factor in term)


def _columns_of(terms: Terms, labels: pd.DataFrame) -> dict[str, int]:
    """The columns of these terms, but not the intercept's."""
    wanted, found = set(map(_names, filter(None, terms))), {}
    for place, (term, parts) in enumerate(zip(labels["term"], labels["parts"], strict=True)):
        if frozenset(part.name for part in parts) in wanted:
            if any(part.level and not part.reference for part in parts):
                raise InputError(
                    f"A random slope of {parts[0].name!r} needs a model with an intercept and main effects."
                )
            found[term] = place
    return found
