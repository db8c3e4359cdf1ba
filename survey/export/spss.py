"""A data set as an SPSS file."""

import re
import textwrap
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from ...data.errors import InputError
from ...data.files import replacing
from .variable import Variable

_RESERVED = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}
_NAME_BYTES, _LABEL_BYTES, _VALUE_LABEL_BYTES, _TEXT_BYTES = 64, 255, 120, 32_767
_NOTE_WIDTH = 78
_WRITTEN_AT, _FIXED_TIME = 92, b"01 Jan 0000:00:00"


def write_sav(path: Path, data: pd.DataFrame, variables: Sequence[Variable], file_label: str, note: str) -> None:
    """Choices become their numbers, with value labels."""
    import pyreadstat

    columns, value_labels = {}, {}
    for name, variable in zip(spss_names([v.name for v in variables]), variables, strict=True):
        values = data[variable.name]
        if variable.kind == "choice":
            columns[name] = values.map(numbers := variable.numbers()).astype(float)
            value_labels[name] = {n: _cut(choice, _VALUE_LABEL_BYTES) for choice, n in numbers.items()}
        elif variable.kind == "text":
            columns[name] = values.astype("str").fillna("").astype(object)
            if any(len(text.encode()) > _TEXT_BYTES for text in columns[name]):
                raise InputError(f"{variable.name!r} has an answer longer than SPSS can hold. Export to .csv.")
        else:
            columns[name] = values.astype(float)
            value_labels |= {name: {0: "No", 1: "Yes"}} if variable.kind == "0/1" else {}
    with replacing(path) as draft:
        try:
            pyreadstat.write_sav(
                pd.DataFrame(columns),  # pyright: ignore[reportArgumentType]
                str(draft),
                file_label=_cut(file_label, 64),
                column_labels=[_cut(variable.label, _LABEL_BYTES) for variable in variables],
                variable_value_labels={name: labels for name, labels in value_labels.items() if labels},
                variable_measure={
                    n: "scale" if v.kind == "number" else "ordinal" if v.ordered else "nominal"
                    for n, v in zip(columns, variables, strict=True)
                },
                note=textwrap.wrap(note.encode("ascii", "ignore").decode(), _NOTE_WIDTH) or None,
                row_compress=True,
            )
            # pyreadstat does not notice every failed write, so read the file back before it replaces the last one.
            pyreadstat.read_sav(str(draft), usecols=list(columns)[:1])
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
            raise InputError(f"{path}: could not be written ({error}). Is the disk full?") from None
        with draft.open("r+b") as file:  # the same data gives the same bytes
            file.seek(_WRITTEN_AT)
            file.write(_FIXED_TIME)


def spss_names(names: Sequence[str]) -> list[str]:
    """Names that start with a letter, fit in 64 bytes, are no keyword, and differ in more than case."""
    taken, legal = set(_RESERVED), []
    for name in names:
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
        stem = re.sub(r"\W+", "_", plain).strip("_")
        stem = (stem if stem[:1].isalpha() else f"v{stem}")[:_NAME_BYTES].rstrip("_")
        candidate, repeat = stem, 1
        while candidate.lower() in taken:
            repeat += 1
            candidate = f"{stem[: _NAME_BYTES - 6]}_{repeat}"
        taken.add(candidate.lower())
        legal.append(candidate)
    return legal


def _cut(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")
