"""One question under the banner: its bases, percents, nets, mean, letters and overall tests."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...estimates.crosstab import Crosstab, crosstab
from ...estimates.independence import independence
from ...estimates.inference import NOTHING_TO_TEST, Estimates, Significance
from ...estimates.variates import Variate
from ...settings.banner import FEWEST_SHOWN
from .columns import ColumnSpan, Header
from .figures import Figures
from .letters import Pairs, mean_pairs, share_pairs
from .rows import Stub
from .sample import BannerSample
from .suppression import suppressed


@dataclass(frozen=True, eq=False)
class Line:
    """A row of a table: an answer, a net, a mean or an sd. `counts` are people: for a mean, those behind it."""

    label: str
    kind: str
    values: np.ndarray
    counts: np.ndarray
    letters: np.ndarray


@dataclass(frozen=True, eq=False)
class BannerTable:
    """Arrays have an entry for each column, and NaN where it is `hidden`. `tests` has one for each of the spans."""

    stub: Stub
    bases: np.ndarray
    effective_bases: np.ndarray
    hidden: np.ndarray
    small: np.ndarray
    lines: Sequence[Line]
    tests: Sequence[Significance]


@dataclass(frozen=True, eq=False)
class Tabulator:
    sample: BannerSample
    header: Header
    small_base: int
    seed: int

    def table(self, stub: Stub) -> BannerTable:
        variate, figures = stub.variate, Figures(stub, self.header, self.sample.design)
        whole = figures.shares if variate.choices else figures.means()[0]
        hidden = self._hidden(variate, whole.bases)
        # A question is not tested against groups that are made from it.
        testable = ~hidden & ~self.header.made_from(variate.name)
        tested = testable & ~self._is_small(whole)
        lines, tests = self._shares(figures, tested) if variate.choices else ([], self._mean_tests(figures, tested))
        lines += self._mean_lines(figures, testable) if stub.has_mean else []

        def shown(values: np.ndarray) -> np.ndarray:
            return np.where(hidden, np.nan, values)

        lines = [replace(line, values=shown(line.values), counts=shown(line.counts)) for line in lines]
        small = self._is_small(whole) & ~hidden & (whole.bases > 0)
        return BannerTable(stub, shown(whole.bases), shown(whole.effective_bases), hidden, small, lines, tests)

    def _is_small(self, estimates: Estimates) -> np.ndarray:
        return estimates.effective_bases.round(6) < self.small_base

    def _hidden(self, variate: Variate, bases: np.ndarray) -> np.ndarray:
        hidden = suppressed(self.sample, self.header, variate.answered, bases)
        if variate.choices and self.header.made_from(variate.name).any():
            # Its rows are columns of the other tables, and would show what is hidden there.
            people = self.sample.people_in(variate.ticks)
            hidden[1:] |= ((people > 0) & (people < FEWEST_SHOWN)).any()
        return hidden

    def _shares(self, figures: Figures, tested: np.ndarray) -> tuple[list[Line], list[Significance]]:
        stub, pairs = figures.stub, share_pairs(self.header, figures.shares, tested)
        labels = [*stub.variate.choices, *stub.nets]
        kinds = ["answer"] * len(stub.variate.choices) + ["net"] * len(stub.nets)
        lines = list(map(Line, labels, kinds, figures.shares.values, figures.cells.people, pairs.letters()))
        spans = zip(self.header.spans, figures.crosstabs, strict=True)
        return lines, [self._overall(table, span, tested[span.columns], pairs) for span, table in spans]

    def _overall(self, table: Crosstab, span: ColumnSpan, tested: np.ndarray, pairs: Pairs) -> Significance:
        if tested.sum() < 2:
            return NOTHING_TO_TEST
        if not (table.variate.has_one_choice and table.by.has_one_choice):
            return pairs.any_difference(span, len(table.variate.choices))
        if not tested.all():
            groups = table.by.among(list(itertools.compress(table.by.choices, tested)))
            table = crosstab(table.variate, table.design, groups)
        return independence(table, self.seed)

    def _mean_lines(self, figures: Figures, testable: np.ndarray) -> list[Line]:
        means, sd = figures.means()
        (letters,) = mean_pairs(self.header, means, sd, testable & ~self._is_small(means)).letters()
        none = np.full_like(letters, "")
        return [Line("Mean", "mean", means.values, means.bases, letters), Line("SD", "sd", sd, means.bases, none)]

    def _mean_tests(self, figures: Figures, tested: np.ndarray) -> list[Significance]:
        spans = zip(self.header.spans, figures.span_means, strict=True)
        return [replace(means, df=np.where(tested[span.columns], means.df, np.nan)).equality() for span, means in spans]
