"""One question under the banner: its bases, percents, nets, mean, letters and overall tests."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ...estimates.crosstab import Crosstab, Sums, crosstab
from ...estimates.independence import independence
from ...estimates.inference import NOTHING_TO_TEST, Estimates, Significance
from ...estimates.means import Means, group_means
from ...estimates.variates import Variate
from ...settings.banner import FEWEST_SHOWN
from .columns import Header, Span
from .letters import mean_pairs, share_pairs
from .rows import Stub
from .sample import BannerSample
from .suppression import suppressed


@dataclass(frozen=True, eq=False)
class Line:
    """A row of a table, with an entry for each column. `counts` are people: for a mean, those behind it."""

    label: str
    kind: Literal["answer", "net", "mean", "sd"]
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
        variate, design, spans = stub.variate, self.sample.design, self.header.spans
        crossed = [crosstab(variate, design, span.groups) for span in spans] if variate.choices else []
        means = [group_means(variate.numbers, design, span.groups) for span in spans] if stub.has_mean else []
        bases = np.concatenate([each.bases.people for each in crossed] or [each.bases for each in means])
        effective = np.concatenate([each.effective_bases for each in crossed or means])
        hidden = self._hidden(variate, bases)
        small = effective.round(6) < self.small_base
        lines, tests = [], []
        if means:
            lines, tests = self._mean_lines(variate, means, ~hidden)
        if crossed:
            share_lines, tests = self._share_lines(stub, crossed, ~(hidden | small))
            lines = share_lines + lines

        def shown(values: np.ndarray) -> np.ndarray:
            return np.where(hidden, np.nan, values)

        lines = [replace(line, values=shown(line.values), counts=shown(line.counts)) for line in lines]
        return BannerTable(stub, shown(bases), shown(effective), hidden, small & ~hidden, lines, tests)

    def _hidden(self, variate: Variate, bases: np.ndarray) -> np.ndarray:
        hidden = suppressed(self.sample, self.header, variate.answered, bases)
        if variate.choices and any(variate.name in span.sources for span in self.header.spans):
            # Its rows are columns of the other tables, and would show what is hidden there.
            people = self.sample.people_in(variate.ticks)
            hidden[1:] |= ((people > 0) & (people < FEWEST_SHOWN)).any()
        return hidden

    def _share_lines(
        self, stub: Stub, crossed: Sequence[Crosstab], tested: np.ndarray
    ) -> tuple[list[Line], list[Significance]]:
        choices, blocks, tests = stub.variate.choices, [], []
        for span, table in zip(self.header.spans, crossed, strict=True):
            netted, among = _with_nets(table, stub), self._among(span, stub.variate, tested)
            letters, test = np.full(netted.shares.shape, "", object), NOTHING_TO_TEST
            if among.sum() > 1:
                pairs = share_pairs(netted.estimates(), among)
                letters = pairs.letters(self.header.letters[span.columns])
                is_plain = table.variate.has_one_choice and table.by.has_one_choice
                test = self._independence(table, among) if is_plain else pairs.any_difference(slice(len(choices)))
            blocks.append((netted.shares, netted.cells.people, letters))
            tests.append(test)
        rows = zip([*choices, *stub.nets], *map(np.hstack, zip(*blocks, strict=True)), strict=True)
        return [Line(label, "answer" if at < len(choices) else "net", *row) for at, (label, *row) in enumerate(rows)], tests

    def _mean_lines(
        self, variate: Variate, means: Sequence[Means], shown: np.ndarray
    ) -> tuple[list[Line], list[Significance]]:
        tested = shown & (np.concatenate([each.effective_bases for each in means]).round(6) >= self.small_base)
        blocks, tests = [], []
        for span, each in zip(self.header.spans, means, strict=True):
            among = self._among(span, variate, tested)
            (letters,) = mean_pairs(each, among).letters(self.header.letters[span.columns])
            blocks.append((each.values, each.sd, each.bases, letters))
            tests.append(replace(each, df=np.where(among, each.df, np.nan)).equality())
        values, sd, people, letters = map(np.concatenate, zip(*blocks, strict=True))
        no_letters = np.full_like(letters, "")
        return [Line("Mean", "mean", values, people, letters), Line("SD", "sd", sd, people, no_letters)], tests

    def _among(self, span: Span, variate: Variate, tested: np.ndarray) -> np.ndarray:
        """The span's groups that are tested. A question differs by its own answers without any test."""
        return tested[span.columns] & (variate.name not in span.sources)

    def _independence(self, table: Crosstab, among: np.ndarray) -> Significance:
        if not among.all():
            groups = table.by.among(list(itertools.compress(table.by.choices, among)))
            table = crosstab(table.variate, table.design, groups)
        return independence(table, self.seed)


def _with_nets(table: Crosstab, stub: Stub) -> Crosstab:
    """The table with a further row for each net."""
    if not stub.nets:
        return table
    if stub.variate.has_one_choice:  # the sums of a net are those of its answers
        cells = Sums(*(stub.netting @ sums for sums in table.cells))
        return replace(table, variate=stub.netted, cells=cells)
    return crosstab(stub.netted, table.design, table.by)
