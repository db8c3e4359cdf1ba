"""What goes with a data set: a dictionary of its columns, and a codebook of their values."""

from collections.abc import Iterator

import pandas as pd

from .dataset import Dataset
from .variable import Variable

_CODEBOOK = ["variable", "label", "type", "measure", "base", "code", "answer", "count", "percent", "statistic"]
_STATISTICS = {"mean": "Mean", "std": "SD", "min": "Minimum", "max": "Maximum"}


def dictionary_of(dataset: Dataset) -> pd.DataFrame:
    rows = []
    for v in dataset.variables.values():
        codes = " | ".join(f"{code:.15g}" for code in v.numbers().values())
        scores = " | ".join(f"{v.scores[choice]:g}" if choice in v.scores else "none" for choice in v.choices)
        rows.append((v.name, v.label, v.kind, " | ".join(v.choices), codes, scores if v.scores else ""))
    return pd.DataFrame(rows, columns=["variable", "label", "type", "values", "codes", "scores"])


def codebook_of(dataset: Dataset) -> pd.DataFrame:
    """A row for each answer, statistic and reason for no answer. Nothing is weighted, as in the data."""
    rows = []
    for variable in dataset.variables.values():
        about = {"variable": variable.name, "label": variable.label, "type": variable.kind, "measure": variable.measure}
        values = dataset.data[variable.name] if variable.kind == "text" else dataset.codes(variable)
        gaps = [{"answer": f"({reason})", "count": who.sum()} for reason, who in dataset.gaps(variable).items()]
        described = [*_described(variable, values.dropna()), *gaps]
        rows += [about | {"base": values.count()} | row for row in described or [{}]]
    return pd.DataFrame(rows, columns=_CODEBOOK).convert_dtypes()


def _described(variable: Variable, given: pd.Series) -> Iterator[dict[str, object]]:
    if variable.kind == "number":
        shown = ("min", "max") if variable.may_hold_codes else _STATISTICS
        yield from ({"answer": _STATISTICS[name], "statistic": given.agg(name)} for name in shown)
    counts = given.value_counts() if (labels := variable.value_labels()) else {}
    for code, answer in labels.items():
        count = counts.get(float(code), 0)
        yield {"code": code, "answer": answer, "count": count, "percent": round(100 * count / max(1, len(given)), 1)}


def with_note(frame: pd.DataFrame, note: str) -> pd.DataFrame:
    """A dictionary or a codebook, with a last row for the note."""
    row = pd.DataFrame({"variable": ["(note)"], "label": [note]})
    return pd.concat([frame, row], ignore_index=True) if note else frame
