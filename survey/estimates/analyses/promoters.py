"""The Net Promoter Score: the share who gave 9 or 10, minus the share who gave 0 to 6."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ....data.document import COUNT, PERCENT, POINTS, Block, Paragraph, Reference, numbers, prose, texts
from ....data.errors import InputError
from ..disclosure.people import ABOUT, People
from ..estimators.inference import Row
from ..estimators.means import group_means
from ..sources.asked import Asked
from ..variables.variables import Variables
from .analysis import Analysis, Jobs, as_tidy, frame_of
from .apa import ci_clause
from .wording import interval, wording

_LEAST_PROMOTER, _MOST_DETRACTOR = 9, 6
_KINDS = {"detractors": -1, "passives": 0, "promoters": 1}


def _score(variables: Variables, name: str) -> Row:
    values, design = variables[name].numbers, variables.design
    if not np.isin(values[~np.isnan(values)], range(11)).all():
        raise InputError(f"{name!r} has answers other than 0 to 10, so it has no Net Promoter Score.")
    leaning = 0 * values + (values >= _LEAST_PROMOTER) - (values <= _MOST_DETRACTOR)
    (score,) = group_means(leaning, design).rows()
    shares = {kind: group_means(0 * values + (leaning == own), design).values[0] for kind, own in _KINDS.items()}
    ends = {"low": np.maximum(score["low"], -1), "high": np.minimum(score["high"], 1)}
    about = (People(variables, name, is_mean=True),)
    return {"question": name, "base": score["base"], **shares, "score": score["mean"], **ends, ABOUT: about}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Promoters(Analysis):
    """`scores` has a row for each question with `nps = true`."""

    section = "Answers"
    scores: pd.DataFrame

    @classmethod
    def declared(cls, asked: Asked) -> Jobs:
        if names := [name for name, each in asked.settings.declared.items() if each.nps and name in asked.now]:
            yield lambda: cls(variables=asked.now, scores=frame_of(_score(asked.now, name) for name in names))

    def tidy(self) -> pd.DataFrame:
        return as_tidy(self.scores, self.scores["question"], "score")

    def findings(self) -> list[Paragraph]:
        return [
            prose(
                "The Net Promoter Score of {question} was {score}, {interval} ({table})."
                if pd.notna(row["score"])
                else "Too few people answered {question} for a Net Promoter Score.",
                question=self.variables.quoted(row["question"]),
                score=POINTS(row["score"], f"{row['question']}_nps"),
                interval=ci_clause(row["low"], row["high"], POINTS, f"{row['question']}_nps"),
                table=Reference("nps"),
            )
            for row in self.scores.to_dict("records")
        ]

    def blocks(self) -> list[Block]:
        rows = self.scores
        columns = (
            texts("Question", wording(self.variables, rows["question"])),
            numbers("Base", rows["base"], COUNT),
            *(numbers(kind.capitalize(), rows[kind], PERCENT) for kind in _KINDS),
            numbers("NPS", rows["score"], POINTS),
            interval(rows, POINTS),
        )
        note = prose(
            "Base: those who answered. The score is the share who gave 9 or 10, minus the share who gave 0 to 6."
        )
        return [self.table("nps", "Net Promoter Score", columns, note, rows["hidden"])]
