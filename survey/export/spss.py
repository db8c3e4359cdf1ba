"""A data set as an SPSS file."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from ...data.errors import InputError
from .dataset import GAPS, Dataset
from .labelled import cut, drafting, label_within, legal_names, plain_texts, undate

_RESERVED = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}
_NAME_BYTES, _LABEL_BYTES, _VALUE_LABEL_BYTES, _TEXT_BYTES = 64, 255, 120, 32_767
_NOTE_WIDTH = 78
_WRITTEN_AT, _FIXED_TIME = 92, b"01 Jan 0000:00:00"


def write_sav(path: Path, dataset: Dataset, file_label: str, note: str) -> None:
    """Choices become their codes, with value labels. Each reason for no answer is a user-defined missing value."""
    import pyreadstat

    variables = dict(zip(spss_names(list(dataset.variables)), dataset.variables.values(), strict=True))
    columns, value_labels, missing = {}, {}, {}
    for name, variable in variables.items():
        if variable.kind == "text":
            columns[name] = plain_texts(dataset.data[variable.name])
            if any(len(text.encode()) > _TEXT_BYTES for text in columns[name]):
                raise InputError(f"{variable.name!r} has an answer longer than SPSS can hold. Export to .csv.")
            continue
        columns[name], labels = dataset.codes(variable), variable.value_labels()
        free = _missing_codes(min([0, *labels, *columns[name].dropna().unique()]))
        for reason, rows in dataset.gaps(variable).items():
            columns[name] = columns[name].mask(rows, free[reason])
            labels[free[reason]] = reason
            missing.setdefault(name, []).append(free[reason])
        if labels:
            value_labels[name] = {code: label_within(label, _VALUE_LABEL_BYTES) for code, label in labels.items()}
    with drafting(path) as draft:
        pyreadstat.write_sav(
            pd.DataFrame(columns),  # pyright: ignore[reportArgumentType]
            str(draft),
            file_label=cut(file_label, 64),
            column_labels=[label_within(variable.label, _LABEL_BYTES) for variable in variables.values()],
            variable_value_labels=value_labels,
            missing_ranges=missing,
            variable_measure={name: variable.measure for name, variable in variables.items()},
            note=textwrap.wrap(note.encode("ascii", "ignore").decode(), _NOTE_WIDTH) or None,
            row_compress=True,
        )
        # pyreadstat does not notice every failed write, so read the file back before it replaces the last one.
        pyreadstat.read_sav(str(draft), usecols=list(columns)[:1])
        undate(draft, _WRITTEN_AT, _FIXED_TIME)


def _missing_codes(least: float) -> dict[str, float]:
    """-99, -98 and -97, with more nines where a real value is as low."""
    start = -99.0
    while start + len(GAPS) > least:
        start = 10 * start - 9
    return {reason: start + place for place, reason in enumerate(GAPS)}


def spss_names(names: Sequence[str]) -> list[str]:
    return legal_names(names, _NAME_BYTES, _RESERVED)
