"""A question's shares and means in all columns of the banner at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...estimates.crosstab import Crosstab, Sums, crosstab
from ...estimates.design import Design, ratio
from ...estimates.inference import Estimates, small_sample_factor
from ...estimates.means import Means, group_means
from .columns import Header
from .rows import Stub


@dataclass(frozen=True, eq=False)
class Figures:
    stub: Stub
    header: Header
    design: Design

    @cached_property
    def crosstabs(self) -> list[Crosstab]:
        """One for each span."""
        return [crosstab(self.stub.variate, self.design, span.groups) for span in self.header.spans]

    @cached_property
    def cells(self) -> Sums:
        """A row for each answer and then each net."""
        return Sums(*map(np.hstack, zip(*(table.cells for table in self._netted), strict=True)))

    @cached_property
    def shares(self) -> Estimates:
        return _across([table.estimates() for table in self._netted])

    @cached_property
    def span_means(self) -> list[Means]:
        return [group_means(self.stub.variate.numbers, self.design, span.groups) for span in self.header.spans]

    def means(self) -> tuple[Estimates, np.ndarray]:
        """The means and the standard deviations."""
        variate = self.stub.variate
        if variate.choices and len(variate.points) == len(variate.choices) and all(map(_is_plain, self.crosstabs)):
            return self._means_from_cells(np.array([variate.points[choice] for choice in variate.choices]))
        return _across(self.span_means), np.concatenate([means.sd for means in self.span_means])

    def _means_from_cells(self, points: np.ndarray) -> tuple[Estimates, np.ndarray]:
        """What `group_means` gives, without another pass over the respondents."""
        design, people, answers = self.design, self.shares.bases, slice(len(points))
        shares, weights, squares = self.shares.values[answers], self.cells.weights[answers], self.cells.squares[answers]
        means = points @ shares
        errors = (points[:, None] - means) ** 2
        factor = small_sample_factor(people, design.is_weighted, design.correction)
        variances = ratio(factor * (squares * errors).sum(axis=0), weights.sum(axis=0) ** 2)
        sd = np.sqrt((shares * errors).sum(axis=0) * ratio(people, people - 1))
        return replace(self.shares, values=means, covariance=np.diag(variances)), sd

    @cached_property
    def _netted(self) -> list[Crosstab]:
        return list(map(self._with_nets, self.crosstabs)) if self.stub.nets else self.crosstabs

    def _with_nets(self, table: Crosstab) -> Crosstab:
        if _is_plain(table):  # the sums of a net are those of its answers
            return replace(table, cells=Sums(*(self.stub.netting @ sums for sums in table.cells)))
        return crosstab(self.stub.netted, table.design, table.by)


def _is_plain(table: Crosstab) -> bool:
    """Whether each person is in at most one of its cells, so that the cells' sums give every estimate."""
    return table.variate.has_one_choice and table.by.has_one_choice and not table.design.repeats_people


def _across(spans: Sequence[Estimates]) -> Estimates:
    """The spans side by side. Columns of different spans are never compared, so their covariance is left out."""
    values = np.concatenate([span.values for span in spans], axis=-1)
    covariance, start = np.zeros((*values.shape, values.shape[-1])), 0
    for span in spans:
        own = slice(start, start := start + len(span.bases))
        covariance[..., own, own] = span.covariance
    by_column = zip(*((span.bases, span.effective_bases, span.df) for span in spans), strict=True)
    bases, effective_bases, df = map(np.concatenate, by_column)
    return Estimates(values, covariance, bases, effective_bases, df, spans[0].is_weighted)
