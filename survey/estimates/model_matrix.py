"""From a regression's predictors to its columns."""

import itertools
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...data.errors import InputError, listing
from ..settings.estimates import RegressionSettings
from .variables import Variables
from .variates import Variate

INTERCEPT = "(Intercept)"


class Predictor(NamedTuple):
    """A variable in a model: as levels beside a `reference`, of which "" is the commonest, or if None as a number."""

    variate: Variate
    reference: str | None

    @property
    def known(self) -> np.ndarray:
        return ~np.isnan(self.variate.numbers) if self.reference is None else self.variate.answered


class _Column(NamedTuple):
    predictor: str
    level: str
    reference: str
    values: np.ndarray


def predictors_of(variables: Variables, settings: RegressionSettings) -> dict[str, Predictor]:
    """Bare numbers count as numbers, unless they are arms or a platform's codes, or are given a reference."""
    references = {variables.name(name): level for name, level in settings.reference.items()}
    predictors = {}
    for spelt in dict.fromkeys(name for term in settings.terms for name in term):
        variate = variables[spelt]
        if variate.kind.has_ticks:
            raise InputError(f"{spelt!r} is a multiple question. A predictor is a single choice or a number.")
        if (level := references.pop(variate.name, None)) is not None:
            variate.require_choices()
            predictors[spelt] = Predictor(variate, variate.choice(level))
        else:
            question = variables.wave.questions.get(variate.name)
            are_levels = variate.name in variables.settings.randomised or (question and question.bare_codes)
            is_number = variate.is_numeric and not are_levels
            predictors[spelt] = Predictor(variate, None if is_number else "")
    if references:
        raise InputError(f"The `reference` of {settings.outcome!r} names {listing(references)}, which is no predictor.")
    return predictors


def model_matrix(
    predictors: Mapping[str, Predictor], terms: list[tuple[str, ...]], rows: np.ndarray
) -> tuple[pd.DataFrame, np.ndarray]:
    """What each column is, and the columns, with the intercept last. An interaction's parts are joined by colons."""
    own = {name: _columns(predictor, rows) for name, predictor in predictors.items()}
    products = [parts for term in terms for parts in itertools.product(*map(own.__getitem__, term))]
    labels = [
        {
            "term": ":".join(part.predictor + (f"[{part.level}]" if part.level else "") for part in parts),
            "predictor": ":".join(part.predictor for part in parts),
            "level": ":".join(part.level for part in parts if part.level),
            "reference": ":".join(part.reference for part in parts if part.level),
            "parts": tuple(part[:3] for part in parts),
        }
        for parts in products
    ]
    labels.append({"term": INTERCEPT, "predictor": INTERCEPT, "level": "", "reference": "", "parts": ()})
    columns = [np.prod([part.values for part in parts], axis=0) for parts in products]
    return pd.DataFrame(labels), np.column_stack([*columns, np.ones(rows.sum())])


def _columns(predictor: Predictor, rows: np.ndarray) -> list[_Column]:
    variate = predictor.variate
    if predictor.reference is None:
        return [_Column(variate.name, "", "", variate.numbers[rows])]
    ticks = variate.ticks[rows]
    reference = predictor.reference or variate.choices[ticks.sum(axis=0).argmax()]
    return [
        _Column(variate.name, level, reference, column.astype(float))
        for level, column in zip(variate.choices, ticks.T, strict=True)
        if level != reference and column.any()
    ]
