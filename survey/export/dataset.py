"""A data set: its values, what each column is, and why a value is missing."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import pandas as pd

from ..question import OTHER_ANSWERS
from .variable import Variable

SKIPPED, NOT_SHOWN = "Skipped", "Not shown"
GAPS = (SKIPPED, NOT_SHOWN, OTHER_ANSWERS)
"""The reasons for which an answer has no code."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """`data` holds choices as their labels. `shown` has a column for each variable that answers a question."""

    data: pd.DataFrame
    shown: pd.DataFrame
    variables: Mapping[str, Variable]

    def codes(self, variable: Variable) -> pd.Series:
        """The values of any variable but a text, as floats."""
        values = self.data[variable.name]
        return (values.map(variable.numbers()) if variable.kind == "choice" else values).astype(float)

    def gaps(self, variable: Variable) -> dict[str, pd.Series]:
        """Each reason for which some of a question's answers have no code, with the rows that it applies to."""
        if not variable.question:
            return {}
        values, shown = self.data[variable.name], self.shown[variable.name]
        gaps = {SKIPPED: values.isna() & shown, NOT_SHOWN: values.isna() & ~shown}
        gaps |= {OTHER_ANSWERS: values == OTHER_ANSWERS} if variable.hides_numbers else {}
        return {reason: rows for reason, rows in gaps.items() if rows.any()}

    def coded(self) -> pd.DataFrame:
        """The data with each choice as its code."""
        choices = (variable for variable in self.variables.values() if variable.kind == "choice")
        codes = {variable.name: self.codes(variable).convert_dtypes() for variable in choices}
        return pd.DataFrame({name: codes.get(str(name), values) for name, values in self.data.items()})

    def for_codes(self) -> "Dataset":
        """The data set without the scores that only repeat a column of codes."""
        variables = {name: variable for name, variable in self.variables.items() if not variable.repeats_codes}
        return replace(self, data=self.data[list(variables)], variables=variables)

    def as_texts(self) -> "Dataset":
        """The data set with its choices as plain text, for the formats that would otherwise code them."""
        texts = {name: Variable(name, v.label, "text") for name, v in self.variables.items() if v.kind == "choice"}
        return replace(self, variables={**self.variables, **texts})
