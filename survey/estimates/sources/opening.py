"""Opening a study, a file or a DataFrame as variables."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from ....data.errors import InputError, listing, name_key
from ....data.study import StudySource, names_a_study
from ....data.study.settings import validated
from ...settings.repeated import RepeatedSettings
from ..variables.variables import Variables
from .files import file_variables
from .frames import frame_variables
from .pooled import names_the_wave, pooled_waves, waves_of
from .repeated import in_rows, repeated_for
from .waves import load_variables

DataSource = StudySource | pd.DataFrame
"""A study, a table's path or a DataFrame."""
Repeated = Mapping[str, Any] | Sequence[str] | None
"""The `measures` of `[survey.repeated.NAME]`, or each as a text such as "reaction=reaction_{day}"."""


def open_variables(
    data: DataSource, named: Sequence[str], for_others: bool = False, repeated: Repeated = None, **options: Any
) -> Variables:
    """The variables that an analysis has `named`. In a study they are one wave's, or all waves' if `wave` is named.

    They have a row for each occasion if the names need `repeated` measures, or those that the study declares.
    Results that are written `for_others` pass disclosure, as those of a study always do.
    """
    if strange := [name for name in named if not isinstance(name, str)]:
        raise InputError(
            f"A question is named by one text, such as a column's name, and not by a {type(strange[0]).__name__}."
        )
    given = {
        name: value for name, value in options.items() if value is not None and (value is not False or name == "panel")
    }
    if not repeated:
        wide = _opened(data, named, for_others, given)
        declared = repeated_for(named, waves[-1].settings.repeated) if (waves := waves_of(wide)) else None
        return in_rows(wide, declared) if declared else wide
    settings = _repeated_settings(repeated)
    plain = [name for name in named if name_key(name) not in map(name_key, settings.names)]
    return in_rows(_opened(data, [*plain, *(name for name, *_ in settings.named())], for_others, given), settings)


def _repeated_settings(measures: Repeated) -> RepeatedSettings:
    if isinstance(measures, str | Sequence):
        measures = {name.strip(): own.strip() for name, _, own in (each.partition("=") for each in as_names(measures))}
    return validated(RepeatedSettings, {"measures": measures}, "`repeated`")


def _opened(data: DataSource, named: Sequence[str], for_others: bool, given: dict[str, Any]) -> Variables:
    if not isinstance(data, pd.DataFrame) and names_a_study(data):
        _refuse_others(given, "a study, whose settings are in study.toml", "wave")
        waves = load_variables(data, given.get("wave"), named)
        return pooled_waves(waves) if names_the_wave(named, waves) else waves[-1]
    weights, person = given.pop("weights", None), given.pop("person", None)
    panel = given.pop("panel", None)
    if isinstance(data, str | os.PathLike):
        _refuse_others(given, "a file", "weights", "person", "panel", "definition", "sheet", "encoding", "as_is")
        columns = [*named, *(name for name in (weights, person) if isinstance(name, str))]
        return file_variables(
            Path(data), columns, for_others, weights if isinstance(weights, str) else None, **given
        ).under(weights, person, panel)
    if not isinstance(data, pd.DataFrame):
        kind = f"{type(data).__module__}.{type(data).__name__}"
        raise InputError(f"Give a study, a table's path or a pandas DataFrame, and not a {kind}.")
    _refuse_others(given, "a DataFrame", "weights", "person", "panel")
    return frame_variables(data, for_others).under(weights, person, panel)


def as_names(names: Iterable[str] | str) -> list[str]:
    """One name, or several."""
    return list(map(str, names)) if isinstance(names, Iterable) and not isinstance(names, str) else [str(names)]


def _refuse_others(given: dict[str, Any], source: str, *allowed: str) -> None:
    if idle := [name for name in given if name not in allowed]:
        raise InputError(f"`{idle[0]}` does not apply to {source}, which takes {listing(allowed)}.")
