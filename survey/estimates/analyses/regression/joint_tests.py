"""A test of each of a model's terms as a whole."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from .....data import document as doc
from .....data.document import Block, Paragraph, numbers, prose, texts
from ...estimators.inference import LEVEL, Row, Significance
from ..apa import degrees, none_significant, small_clause, statistic_clause
from ..wording import MEAN
from .fitted import MOST_IN_FULL, MOST_SAID, FollowUp

_NO_TESTS = "no term can be tested as a whole, as nobody has some combination of levels, or a term is hidden"


def crosses_groups(term: Row) -> bool:
    """Whether a coefficient is of an interaction with no number in it, which papers report by its F."""
    return len(term["parts"]) > 1 and all(part.level for part in term["parts"])


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class JointTests(FollowUp):
    """A test of each term as a whole. `tidy()` has `term, test, statistic, df, df_error, p`.

    A linear model's `effect` is partial eta squared. Its sentence leaves out the terms that the model's own has `said`.
    """

    terms: Sequence[Sequence[str]]
    said: Sequence[set[str]] = ()

    @cached_property
    def _tests(self) -> list[Significance]:
        return list(map(self.fitted.grid.joint_test, self.terms))

    def tidy(self) -> pd.DataFrame:
        rows = pd.DataFrame(self._tests, columns=Significance._fields)
        return rows.assign(term=list(map(":".join, self.terms)))[["term", *rows.columns]]

    def speaks_for(self, term: Row) -> bool:
        tested = [set(names) for names, test in zip(self.terms, self._tests, strict=True) if pd.notna(test.p)]
        return crosses_groups(term) and {part.name for part in term["parts"]} in tested

    def _clauses(self) -> list[Paragraph]:
        """Interactions first, as they qualify the rest. Of many tests, later ones that found nothing share a clause."""
        tests = [(term, test) for term, test in zip(self.terms, self._tests, strict=True) if pd.notna(test.p)]
        if not tests:
            return [prose(_NO_TESTS)]
        tests = sorted((pair for pair in tests if set(pair[0]) not in self.said), key=lambda pair: -len(pair[0]))
        if len(tests) <= MOST_IN_FULL:
            return [self._clause(*pair) for pair in tests]
        first, *others = tests
        clear, rest = [pair for pair in others if pair[1].p < LEVEL], [test.p for _, test in others if test.p >= LEVEL]
        said = [self._clause(*pair) for pair in [first, *clear][:MOST_SAID]]
        if rest and len(clear) < MOST_SAID:
            said.append(none_significant("term", rest, self._key_of(()), after_others=True))
        return said

    def _clause(self, term: Sequence[str], test: Significance) -> Paragraph:
        return prose(
            "the {noun} of {names} was {verdict}, {test}" + ", {effect}" * pd.notna(test.effect) + "{means}",
            means=self._means_said(term[0]) if len(term) == 1 < len(self.terms) and test.p < LEVEL else "",
            noun="interaction" if len(term) > 1 else "main effect",
            names=doc.series(self.fitted.quoted([name]) for name in term),
            verdict="significant" if test.p < LEVEL else "not significant",
            test=statistic_clause(test, key := self._key_of(term)),
            effect=small_clause("partial η²", test.effect, f"{key}_effect"),
        )

    def _means_said(self, name: str) -> Paragraph | str:
        """The direction of a main effect."""
        if self.fitted.predictors[name].is_number or len(self.fitted.predictors[name].levels) > MOST_IN_FULL:
            return ""
        cells = self.fitted.cells([name])
        if (rows := self.fitted.predicted(cell.setting for cell in cells))["estimate"].isna().any():
            return ""
        shown = self._outcome_format(rows)
        means = (
            prose("{mean} for “{level}”", mean=shown(mean, self._key_of([name, cell.label])), level=cell.label)
            for cell, mean in zip(cells, rows["estimate"], strict=True)
        )
        what = "chances" if self.fitted.family.is_binary else "marginal means"
        return prose(", with {what} of {means}", what=what, means=doc.clauses(means))

    def _exhibits(self) -> list[Block]:
        if (rows := self.tidy())["p"].isna().all():
            return []
        columns = (
            texts("Term", (" × ".join(map(self.fitted.text, term)) for term in self.terms)),
            texts("df", map(degrees, rows["df"], rows["df_error"])),
            numbers(rows.dropna(subset="p")["test"].iloc[0], rows["statistic"], MEAN),
            numbers("p", rows["p"], doc.P_VALUE),
            *([numbers("Partial η²", rows["effect"], doc.P_VALUE)] if rows["effect"].count() else []),
        )
        source = "*F* and its degrees of freedom" if self.fitted.grid.fit.satterthwaite else "sums of squares"
        effect = f" Partial η² is from {source}." if rows["effect"].count() else ""
        note = self._note(rows, f"Wald tests of type III, with the model's errors.{effect}")
        return [self.table(self._key_of(()), f"Tests of terms for {self.fitted.subject}", columns, note)]

    def _key_of(self, term: Sequence[str]) -> str:
        return "_".join([self.fitted.key, "tests", *term])
