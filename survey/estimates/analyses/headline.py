"""The one share that opens the report."""

from dataclasses import dataclass

import pandas as pd

from ....data.document import COUNT, PERCENT, Block, Paragraph, prose
from ..disclosure.people import ABOUT, People
from ..estimators.inference import Row
from ..sources.asked import Asked
from .analysis import Analysis, Jobs, as_tidy, frame_of
from .answers.estimates import share_rows
from .apa import ci_clause


def headline_row(asked: Asked) -> Row | None:
    """None where the study has no headline, or the wave has no answers to its question."""
    if not (headline := asked.settings.headline) or not asked.has_all(headline.question):
        return None
    (variate := asked.now[headline.question]).require_choices()
    answer = variate.choice(headline.answer)
    counted = variate.shown.among([*dict.fromkeys([*variate.shown.choices, answer])])
    row = next(row for row in share_rows(asked.now, counted) if row["answer"] == answer)
    return row | {ABOUT: (People(asked.now, variate.name),)}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Headline(Analysis):
    """`share` has one row. `meaning` completes "32 of 100 respondents"."""

    section = "Answers"
    share: pd.DataFrame
    meaning: str

    @classmethod
    def declared(cls, asked: Asked) -> Jobs:
        if (settings := asked.settings.headline) and (row := headline_row(asked)):
            yield lambda: cls(variables=asked.now, share=frame_of([row]), meaning=settings.meaning)

    def tidy(self) -> pd.DataFrame:
        return as_tidy(self.share, self.share["answer"], "share")

    def blocks(self) -> list[Block]:
        return [*self.findings()]

    def findings(self) -> list[Paragraph]:
        row = self.share.iloc[0]
        question = self.variables.quoted(row["question"])
        if not row["base"] > 0:
            return [
                prose(
                    "{who} answered {question}.", who="Too few people" if row["hidden"] else "Nobody", question=question
                )
            ]
        text = prose(
            "In the survey, {headline_count} of {headline_base} respondents {meaning}: {headline_share}{weighted}, "
            "{interval}.",
            **{f"headline_{name}": COUNT(row[name]) for name in ("count", "base")},
            headline_share=PERCENT(row["share"]),
            interval=ci_clause(row["low"], row["high"], PERCENT, "headline"),
            meaning=self.meaning or f"answered “{row['answer']}” to {question}",
            weighted=" weighted" * self.weighted,
        )
        return [text]
