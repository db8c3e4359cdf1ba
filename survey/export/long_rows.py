"""A wave's data set with its repeated measures as rows."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import pandas as pd

from ...data.errors import InputError, listing
from ..estimates.sources.repeated import RepeatedVariables, in_rows
from ..estimates.sources.waves import WaveVariables
from ..settings.repeated import RepeatedSettings
from .dataset import Dataset
from .variable import Variable


def in_long_rows(wide: Dataset, wave: WaveVariables, settings: RepeatedSettings) -> Dataset:
    """A row for each respondent and occasion. The within variables and the measures come last."""
    rows = in_rows(wave, settings)
    questions = [question for own in rows.measures.values() for question in chain(*own.values())]
    # A mean, beside its other items, would give back a rare answer too.
    averaged = [q for own in rows.measures.values() for items in own.values() if len(items) > 1 for q in items]
    if held := [q for q in questions if not wave.wave.lets_out(q) or (q in averaged and wave[q].withheld)]:
        raise InputError(f"{listing(held, 3)} is held back. To export it, set `release = true` beside the `measures`.")
    beside = {f"{question}_shown" for question in questions}
    fixed = {n: v for n, v in wide.variables.items() if v.question not in questions and n not in beside}
    variables = fixed | {n: Variable(n, rows.texts[n], "choice", own.levels) for n, own in rows.within.items()}
    data, shown = [], []
    for place in range(len(rows.occasions)):
        columns: dict[str, Any] = {name: own.by_occasion[place] for name, own in rows.within.items()}
        seen = {}
        for variable, values, was_shown in _measured(wide, rows, place):
            variables[variable.name] = variables.get(variable.name, variable).joined(variable)
            columns[variable.name], seen[variable.name] = values, was_shown
        data.append(wide.data[list(fixed)].assign(**columns).reset_index(drop=True))
        shown.append(wide.shown.filter(list(fixed)).assign(**seen).reset_index(drop=True))
    long, long_shown = (pd.concat(own).sort_index(kind="stable").reset_index(drop=True) for own in (data, shown))
    return Dataset(long[list(variables)], long_shown, variables)


def _measured(wide: Dataset, rows: RepeatedVariables, place: int) -> Iterator[tuple[Variable, pd.Series, pd.Series]]:
    """Each of an occasion's measures, with its values and who was shown it. Boxes have a column each."""
    for measure, asked in rows.measures.items():
        questions, label = asked.get(rows.occasions[place], []), rows.texts[measure]
        if len(questions) > 1:
            means = pd.Series(rows[measure].values[rows.totals()[place]], wide.data.index)
            yield Variable(measure, label, "number", question=measure), means, wide.shown[questions].any(axis="columns")
            continue
        for name, own in wide.variables.items():
            if own.question in questions:
                box = name.removeprefix(own.question)
                renamed = replace(own, name=measure + box, label=label + box.replace("_", " - ", 1), question=measure)
                yield renamed, wide.data[name], wide.shown[name]
