"""Two questions put to the same people: their shares of one answer, or their means."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ....data.document import COUNT, P_VALUE, Block, Column, Paragraph, numbers, prose, series, texts
from ...settings.estimates import PairSettings
from ..disclosure.people import ABOUT, base_of
from ..estimators.differences import paired_means, paired_shares, signed_rank_p
from ..sources.asked import Asked
from ..sources.waves import WaveVariables
from .analysis import Analysis, Jobs, as_tidy, frame_of, with_holm
from .wording import HOLM, among, difference_columns, ends_note, verdict


def _paired(everyone: WaveVariables, pairs: Sequence[PairSettings]) -> "Pairs":
    shares, means = [], []
    for pair in pairs:
        variables = everyone.meeting(pair.where)
        first, second = variates = variables[pair.first], variables[pair.second]
        answer = pair.answer or ("" if first.has_order and second.has_order else "Yes")
        one, other = (variate.gave(answer) if answer else variate.numbers for variate in variates)
        both = ~np.isnan(one + other)
        one, other, design = one[both], other[both], variables.design.take(both)
        row = {"title": pair.title or f"{first.text}, {second.text}", "subgroup": variables.subgroup, "base": len(one)}
        row[ABOUT] = tuple(base_of(variables, variate.name, np.flatnonzero(both)) for variate in variates)
        if answer:
            found = paired_shares(one == 1, other == 1, design)
            shares.append(row | {"answer": answer} | {part: np.asarray(value).item() for part, value in found.items()})
        else:
            row |= {"rank_p": signed_rank_p(one, other, design), "first": first.name, "second": second.name}
            means.append(row | paired_means(one, other, design))
    return Pairs(variables=everyone, shares=with_holm(frame_of(shares)), means=with_holm(frame_of(means)))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Pairs(Analysis):
    """Each row of `shares` and of `means` is the second question minus the first, among those who answered both."""

    section = "Comparisons"
    shares: pd.DataFrame
    means: pd.DataFrame

    @classmethod
    def declared(cls, asked: Asked) -> Jobs:
        pairs = [pair for pair in asked.settings.paired if asked.has_all(pair.first, pair.second, *pair.where)]
        return [lambda: _paired(asked.now, pairs)] if pairs else []

    def tidy(self) -> pd.DataFrame:
        rows = pd.concat([part for part in (self.shares, self.means) if len(part)], ignore_index=True)
        return as_tidy(rows, rows["title"], "difference")

    def blocks(self) -> list[Block]:
        blocks: list[Block] = []
        if len(rows := self.shares):
            note = prose(
                "Base: those who answered both. Shares are of the answer {answers}; p is from McNemar's {test}.",
                answers=series([f"“{answer}”" for answer in rows["answer"].unique()], "or"),
                test="test, weighted" if self.weighted else "exact test",
            )
            blocks += self._shown(rows, "paired", "Paired questions, answered by the same people", note)
        if len(rows := self.means):
            note = prose(
                "Base: those who answered both questions. p is from the paired t test, and the rank p from the "
                "signed-rank test; d is in standard deviations of the difference."
            )
            note += ends_note(self.variables, rows[["first", "second"]].to_numpy().ravel())
            rank_p = numbers("Rank p", rows["rank_p"], P_VALUE)
            blocks += self._shown(rows, "paired_means", "Paired means, from the same people", note, rank_p)
        return blocks

    def _shown(self, rows: pd.DataFrame, key: str, caption: str, note: Paragraph, *more: Column) -> list[Block]:
        names = [title + among(subgroup) for title, subgroup in rows[["title", "subgroup"]].to_numpy()]
        columns = texts("Pair", names), numbers("Base", rows["base"], COUNT), *difference_columns(rows), *more
        table = self.table(key, caption, columns, note + prose(HOLM), rows["hidden"])
        return [
            verdict(rows, [f"“{name}”" for name in names], key, "what the same people said to two questions"),
            table,
        ]
