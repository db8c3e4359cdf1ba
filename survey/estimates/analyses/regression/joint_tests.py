"""A test of each of a model's terms as a whole."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from .....data import document as doc
from .....data.document import Block, Paragraph, Reference, numbers, prose, texts
from ...estimators.inference import Significance
from ..apa import degrees, in_turn, statistic_clause
from ..wording import MEAN
from .fitted import MOST_SAID, AfterModel

_NO_TESTS = (
    "No term for {subject} can be tested as a whole, as nobody has some combination of levels, or a term is hidden."
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class JointTests(AfterModel):
    """A test of each term as a whole. `tidy()` has `term, test, statistic, df, df_error, p`.

    The `effect` of an F test is the partial eta squared that follows from it.
    """

    terms: Sequence[Sequence[str]]

    @cached_property
    def _tests(self) -> list[Significance]:
        return list(map(self.fitted.grid.joint_test, self.terms))

    def tidy(self) -> pd.DataFrame:
        rows = pd.DataFrame(self._tests, columns=Significance._fields)
        return rows.assign(term=list(map(":".join, self.terms)))[["term", *rows.columns]]

    def findings(self) -> list[Paragraph]:
        """Interactions first, as they qualify the rest."""
        tests = [pair for pair in zip(self.terms, self._tests, strict=True) if pd.notna(pair[1].p)]
        said = [
            prose("{term}, {test}", term=self.fitted.quoted(term), test=statistic_clause(test, self._key_of(term)))
            for term, test in sorted(tests, key=lambda pair: -len(pair[0]))[:MOST_SAID]
        ]
        table = Reference(self._key_of(()))
        return [
            prose(
                "For {subject}, each term was tested as a whole ({table}): {said}.",
                subject=self.fitted.subject,
                table=table,
                said=in_turn(said),
            )
        ] * bool(said)

    def blocks(self) -> list[Block]:
        if (rows := self.tidy())["p"].isna().all():
            return [prose(_NO_TESTS, subject=self.fitted.subject)]
        columns = (
            texts("Term", (" × ".join(map(self.fitted.text, term)) for term in self.terms)),
            texts("df", map(degrees, rows["df"], rows["df_error"])),
            numbers(rows.dropna(subset="p")["test"].iloc[0], rows["statistic"], MEAN),
            numbers("p", rows["p"], doc.P_VALUE),
            *([numbers("Partial η²", rows["effect"], doc.CORRELATION)] if rows["effect"].count() else []),
        )
        note = self._note(rows, "Wald tests of type III, with the model's errors.")
        return [
            *self.findings(),
            self.table(self._key_of(()), f"Tests of terms for {self.fitted.subject}", columns, note),
        ]

    def _key_of(self, term: Sequence[str]) -> str:
        return "_".join([self.fitted.key, "tests", *term])
