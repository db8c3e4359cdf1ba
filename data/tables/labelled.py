"""SPSS and Stata files, whose cells hold codes and whose labels say what the codes mean."""

import io
from dataclasses import replace
from typing import Any

import pandas as pd
import pyreadstat

from .. import limits
from ..errors import InputError
from .columns import tidy
from .grids import open_frame
from .table_file import ColumnLabels, TableFile

_READERS: dict[str, Any] = {"SPSS": pyreadstat.read_sav, "Stata": pyreadstat.read_dta}


def open_labelled(program: str, content: bytes, source: str, encoding: str | None) -> TableFile:
    read = _READERS[program]
    try:
        _, about = read(io.BytesIO(content), metadataonly=True, encoding=encoding)
        limits.check_limit((about.number_rows or 0) * about.number_columns, limits.CELLS, "cells", source)
        frame, about = read(io.BytesIO(content), user_missing=True, encoding=encoding)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        raise InputError(f"{source}: is not a readable {program} file ({error}). Download it again.") from None
    for name, letters in about.missing_user_values.items():
        frame[name] = frame[name].replace({letter: f".{letter}" for letter in letters})
    labels = {j: _labels(frame[name], about) for j, name in enumerate(frame.columns)}
    return replace(open_frame(frame, source), labels=labels)


def _labels(column: pd.Series, about: Any) -> ColumnLabels:
    name = column.name
    values = about.variable_value_labels.get(name, {})
    # In a column of numbers, a letter is one of Stata's missing values, .a to .z.
    letters = [*about.missing_user_values.get(name, ()), *(value for value in values if isinstance(value, str))]
    dotted = {} if about.readstat_variable_types[name] == "string" else {letter: f".{letter}" for letter in letters}
    missing = set(dotted.values())
    for span in about.missing_ranges.get(name, ()):
        comparable = (value for value in {*values, *column.dropna()} if isinstance(value, type(span["lo"]) | int))
        missing |= {tidy(value) for value in comparable if span["lo"] <= value <= span["hi"]}
    spelt = {tidy(dotted.get(value, value)): tidy(label) for value, label in values.items()}
    measure = about.variable_measure.get(name, "unknown")
    return ColumnLabels(tidy(about.column_names_to_labels[name]), spelt, frozenset(missing), measure)
