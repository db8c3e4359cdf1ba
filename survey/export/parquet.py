"""A data set as a Parquet file."""

import json
from pathlib import Path

import pandas as pd
import pyarrow as pa

from ...data.files import replacing
from .dataset import Dataset
from .variable import Variable


def write_parquet(path: Path, dataset: Dataset, as_codes: bool, note: str) -> None:
    """Labels become categories in their order. Each field's metadata has its wording and its value labels."""
    import pyarrow.parquet as pq

    data = dataset.coded() if as_codes else dataset.data
    columns = {name: _typed(data[name], variable, as_codes) for name, variable in dataset.variables.items()}
    table = pa.Table.from_pandas(pd.DataFrame(columns), preserve_index=False)
    fields = [field.with_metadata(_about(dataset.variables[field.name])) for field in table.schema]
    schema = pa.schema(fields, {**table.schema.metadata, b"note": note.encode()})
    with replacing(path) as draft:
        pq.write_table(table.cast(schema), draft)


def _typed(values: pd.Series, variable: Variable, as_codes: bool) -> pd.Series:
    if variable.kind == "choice" and not as_codes:
        return values.astype(pd.CategoricalDtype(list(variable.choices), variable.ordered))
    return values.astype("str") if variable.kind == "text" else values


def _about(variable: Variable) -> dict[str, str]:
    labels = {f"{code:.15g}": label for code, label in variable.value_labels().items()}
    return {"label": variable.label, "measure": variable.measure, "values": json.dumps(labels, ensure_ascii=False)}
