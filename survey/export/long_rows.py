"""A wave's data set with its repeated measures as rows."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from ...data.errors import InputError, listing
from ..estimates.sources.repeated import measures_of
from ..estimates.sources.waves import WaveVariables
from ..settings.repeated import Occasion, RepeatedSettings, levels_of
from .dataset import Dataset
from .variable import Variable


def in_long_rows(wide: Dataset, wave: WaveVariables, settings: RepeatedSettings) -> Dataset:
    """A row for each respondent and occasion. The within variables and the measures come last."""
    measures = measures_of(wave, settings)
    questions = [question for own in measures.values() for question in own.values()]
    if held := [question for question in questions if not wave.wave.lets_out(question)]:
        raise InputError(f"{listing(held, 3)} is held back. To export it, set `release = true` beside the `measures`.")
    occasions = list(dict.fromkeys(occasion for own in measures.values() for occasion in own))
    beside = {f"{question}_shown" for question in questions}
    fixed = {n: v for n, v in wide.variables.items() if v.question not in questions and n not in beside}
    variables = dict(fixed)
    for name, levels in zip(settings.varying, levels_of(occasions), strict=True):
        variables[name] = Variable(name, wave.labels.get(name, name), "choice", levels)
    data, shown = [], []
    for occasion in occasions:
        own = _measured(wide, wave, measures, occasion)
        variables |= {new.name: variables.get(new.name, new).joined(new) for new in own.values()}
        names = {name: name for name in fixed} | {old: new.name for old, new in own.items()}
        within = dict(zip(settings.varying, occasion, strict=True))
        data.append(wide.data[list(names)].rename(columns=names).assign(**within))
        shown.append(wide.shown.filter(list(names)).rename(columns=names))
    by_respondent = (pd.concat(own.reset_index(drop=True) for own in parts) for parts in (data, shown))
    rows, seen = (own.sort_index(kind="stable").reset_index(drop=True) for own in by_respondent)
    return Dataset(rows[list(variables)], seen, variables)


def _measured(
    wide: Dataset, wave: WaveVariables, measures: Mapping[str, Mapping[Occasion, str]], occasion: Occasion
) -> dict[str, Variable]:
    """Each of an occasion's columns, with what it is as a measure. A question with boxes has a column for each."""
    found = {}
    for measure, questions in measures.items():
        for name, variable in wide.variables.items():
            if variable.question and variable.question == questions.get(occasion):
                box = name.removeprefix(variable.question)
                label = wave.labels.get(measure, measure) + box.replace("_", " - ", 1)
                found[name] = replace(variable, name=measure + box, label=label, question=measure)
    return found
