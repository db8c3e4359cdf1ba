"""A data set as a Stata file."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from ...data.errors import InputError
from .dataset import GAPS, Dataset
from .labelled import cut, drafting, label_within, legal_names, plain_texts, undate

_RESERVED = {"byte", "double", "float", "if", "in", "int", "long", "strl", "using", "with"}
_TEXT_TYPES = {f"str{width}" for width in range(1, 2046)}
_NAME_BYTES, _LABEL_BYTES = 32, 80
_LARGEST_LABELLED = 2_147_483_620
_MISSING: dict[str, str] = dict(zip(GAPS, "abc", strict=True))
_STATA_14 = 14
"""The first with Unicode. Later ones read its files."""
_BEFORE_TIME, _FIXED_TIME = b"</label><timestamp>\x11", b"01 Jan 2000 00:00"


def write_dta(path: Path, dataset: Dataset, file_label: str) -> None:
    """Choices become their codes, with value labels. Each reason for no answer is an extended missing value."""
    import pyreadstat

    variables = dict(zip(stata_names(list(dataset.variables)), dataset.variables.values(), strict=True))
    columns, value_labels, missing = {}, {}, {}
    for name, variable in variables.items():
        if variable.kind == "text":
            columns[name] = plain_texts(dataset.data[variable.name])
            continue
        columns[name] = dataset.codes(variable)
        labels: dict = {int(code): label for code, label in variable.value_labels().items() if _takes_label(code)}
        for reason, rows in dataset.gaps(variable).items():
            columns[name] = columns[name].astype(object).mask(rows, _MISSING[reason])
            labels[_MISSING[reason]] = reason
            missing.setdefault(name, []).append(_MISSING[reason])
        if labels:
            value_labels[name] = labels
    with drafting(path) as draft:
        pyreadstat.write_dta(
            pd.DataFrame(columns),  # pyright: ignore[reportArgumentType]
            str(draft),
            file_label=cut(file_label, _LABEL_BYTES),
            column_labels=[label_within(variable.label, _LABEL_BYTES) for variable in variables.values()],
            version=_STATA_14,
            variable_value_labels=value_labels,
            missing_user_values=missing,
        )
        written = draft.read_bytes()
        if not written.endswith(b"</stata_dta>"):  # pyreadstat does not notice every failed write
            raise InputError(f"{path}: could not be written whole. Is the disk full?")
        undate(draft, written.index(_BEFORE_TIME) + len(_BEFORE_TIME), _FIXED_TIME)


def _takes_label(code: float) -> bool:
    return code == int(code) and abs(code) <= _LARGEST_LABELLED


def stata_names(names: Sequence[str]) -> list[str]:
    # pyreadstat names a variable's value labels after it, with a running number, and that name must fit too.
    length = _NAME_BYTES - len(str(len(names)))
    return legal_names([label_within(name, length + 2) for name in names], length, _RESERVED | _TEXT_TYPES)
