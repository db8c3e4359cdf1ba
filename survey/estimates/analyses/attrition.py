"""Attrition: how many people dropped out of each arm of an experiment."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from ....data.document import COUNT, PERCENT, Block, Reference, numbers, prose, series, texts
from ..estimators.independence import independence_test
from ..estimators.inference import LEVEL, Significance
from ..sources.asked import Asked
from ..sources.waves import WaveVariables
from .analysis import Analysis, Jobs, as_tidy
from .apa import statistic_clause


def _attrition(variables: WaveVariables, name: str) -> "Attrition":
    assigned = pd.Series(variables.wave.assigned[name], dtype=int)
    analysed = variables.wave.answers[name].value_counts().reindex(assigned.index, fill_value=0)
    test = independence_test(np.array([analysed, assigned - analysed])[:, analysed > 0], variables.seed)
    arms = pd.DataFrame({"assigned": assigned, "analysed": analysed, "lost": 1 - analysed / assigned, "p": test.p})
    arms = pd.concat({name: arms}, names=["question", "arm"]).reset_index()
    return Attrition(variables=variables, arms=arms, test=test)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Attrition(Analysis):
    """`arms` says how many were put into each and how many are analysed. `p` compares those that have anyone left."""

    section = "Sample and method"
    variables: WaveVariables  # pyright: ignore[reportIncompatibleVariableOverride]
    arms: pd.DataFrame
    test: Significance

    @classmethod
    def declared(cls, asked: Asked) -> Jobs:
        return [partial(_attrition, asked.now, name) for name, arms in asked.now.wave.assigned.items() if arms]

    def tidy(self) -> pd.DataFrame:
        return as_tidy(self.arms, self.arms["arm"], "lost", "assigned")

    def blocks(self) -> list[Block]:
        arms, (name, p) = self.arms, self.arms[["question", "p"]].iloc[0]
        key, question = f"attrition_{name}", self.variables.quoted(name)
        factors, assigned = self._factors(name), self.variables.wave.assigned
        which = f"that cross {series(map(self.variables.quoted, factors))}" if factors else f"of {question}"
        line = "Participants were randomly assigned to the {arms} arms {which}."
        text = prose(line, arms=COUNT(len(arms), f"{name}_arms"), which=which)
        is_factor = any(name in self._factors(other) for other in assigned)
        if emptied := [f"“{arm}”" for arm in arms["arm"][arms["analysed"] == 0]]:
            text += prose(
                "Everyone in {emptied} was excluded, which leaves {left}.",
                emptied=series(emptied),
                left=COUNT(len(arms) - len(emptied), f"{name}_arms_left"),
            )
        if not arms["lost"].any():
            return [] if is_factor else [text + prose("Nobody in this wave's export was excluded from an arm.")]
        # The factors of one design lose the same people, so only an uneven one needs its table on the page.
        is_minor = len(assigned) > 1 and p >= LEVEL and not factors
        if pd.notna(p):
            left = arms[arms["analysed"] > 0]
            text += prose(
                "Attrition, from {least} to {most} of an arm, {verdict}, {test}"
                + " ({table})" * (not is_minor)
                + "{caution}.",
                least=PERCENT(left["lost"].min(), f"{key}_least"),
                most=PERCENT(left["lost"].max(), f"{key}_most"),
                verdict="differed significantly" if p < LEVEL else "did not differ significantly",
                test=statistic_clause(self.test, key, left["assigned"].sum()),
                table=Reference(key),
                caution=", which can bias every effect" if p < LEVEL else "",
            )
        counts = (numbers(part.capitalize(), arms[part], COUNT) for part in ("assigned", "analysed"))
        columns = texts("Arm", arms["arm"]), *counts, numbers("Lost", arms["lost"], PERCENT)
        note = prose("Base: everyone with an arm, apart from tests, pilots, repeats and those without consent.")
        table = self.table(key, f"Attrition by {question}", columns, note, uses_weights=False, workbook_only=is_minor)
        return [table] if is_factor and is_minor else [text, table]

    def _factors(self, name: str) -> list[str]:
        """The questions that these arms cross, if they are the cells of a design."""
        derived = self.variables.settings.derived.get(name)
        return list(map(self.variables.name, derived.cells_of)) if derived else []
