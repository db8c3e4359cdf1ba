"""Retention: how many of a panel's people return in each wave."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ....data.document import COUNT, PERCENT, Block, Reference, numbers, prose, texts
from ..estimators.inference import Row
from ..sources.asked import Asked
from ..sources.waves import WaveVariables
from .analysis import Analysis, Jobs, as_tidy


def _rows(history: Sequence[WaveVariables]) -> Iterator[Row]:
    waves = {each.wave.name: set(np.asarray(each.design.persons)) for each in history}
    first = last = always = next(iter(waves.values()))
    seen = set()
    for name, people in waves.items():
        always, kept = always & people, len(people & first)
        row = {"wave": name, "respondents": len(people), "new": len(people - seen), "lost": len(last - people)}
        yield row | {"from_first": kept, "retained": kept / (len(first) or np.nan), "in_all": len(always)}
        last, seen = people, seen | people


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Retention(Analysis):
    """`waves` counts who is new in each, who was lost since the one before, and who is left of the first."""

    section = "Sample and method"
    waves: pd.DataFrame

    @classmethod
    def declared(cls, asked: Asked) -> Jobs:
        if asked.settings.panel and len(asked.history) > 1:
            yield lambda: cls(variables=asked.now, waves=pd.DataFrame(_rows(asked.history)))

    def tidy(self) -> pd.DataFrame:
        return as_tidy(self.waves, self.waves["wave"], "retained", "respondents")

    def blocks(self) -> list[Block]:
        rows, latest = self.waves, self.waves.iloc[-1]
        text = prose(
            "The study is a panel. Of the {panel_first} people in its first wave, {panel_kept} ({panel_retained}) "
            "are in the latest, and {panel_always} in every wave ({table}).",
            panel_first=COUNT(rows["respondents"].iloc[0]),
            panel_kept=COUNT(latest["from_first"]),
            panel_retained=PERCENT(latest["retained"]),
            panel_always=COUNT(latest["in_all"]),
            table=Reference("retention"),
        )
        headers = {
            "respondents": "Respondents",
            "new": "New",
            "lost": "Lost since the wave before",
            "from_first": "Of the first wave",
        }
        counts = (numbers(header, rows[name], COUNT) for name, header in headers.items())
        columns = texts("Wave", rows["wave"]), *counts, numbers("Retained", rows["retained"], PERCENT)
        note = prose("Base: each wave's respondents.")
        return [text, self.table("retention", "Attrition in the panel", columns, note, uses_weights=False)]
