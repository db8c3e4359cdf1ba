"""Which groups differ: a test of every pair within a banner variable, corrected for the number of pairs."""

from dataclasses import dataclass, replace

import numpy as np

from ...estimates.design import ratio
from ...estimates.inference import LEVEL, NOTHING_TO_TEST, Estimates, Significance, holm, t_test
from .columns import ColumnSpan, Header


@dataclass(frozen=True, eq=False)
class Pairs:
    """`gaps[row, pair]` is the `second` column minus the `first`. `p` is corrected within each row and span."""

    header: Header
    first: np.ndarray
    second: np.ndarray
    gaps: np.ndarray
    p: np.ndarray

    def letters(self) -> np.ndarray:
        """For each row and column, the letters of the columns that it is significantly above."""
        names = self.header.letters
        letters = np.full((len(self.p), len(names)), "", object)
        for row, pair in np.argwhere(self.p < LEVEL).tolist():
            lower, higher = self.first[pair], self.second[pair]
            if self.gaps[row, pair] < 0:
                lower, higher = higher, lower
            letters[row, higher] = f"{letters[row, higher]} {names[lower]}".lstrip()
        return letters

    def any_difference(self, span: ColumnSpan, rows: int) -> Significance:
        """An overall test of the first `rows`, which needs no independence between answers or between groups."""
        own = (span.columns.start <= self.first) & (self.first < span.columns.stop)
        least = np.fmin.reduce(self.p[:rows, own], axis=1, initial=np.nan)
        if np.isnan(least).all():
            return NOTHING_TO_TEST
        return Significance("Bonferroni", p=float(np.nanmin(holm(least))))


def _compared(header: Header, estimates: Estimates, variances: np.ndarray, tested: np.ndarray) -> Pairs:
    """Each row of `estimates` in the `tested` columns. `variances` are those of the answers, not of the estimates.

    The standard error is the design's, or that of two samples from one population if it is larger. The design's
    alone would take 0 of 30 for an exact zero, and so give rare answers and skewed scales too many false letters.
    """
    first, second = header.pairs_among(tested)
    contrast, errors = estimates.contrast(first, second), estimates.se
    one, other = estimates.effective_bases[first], estimates.effective_bases[second]
    gaps = contrast.difference.round(12)  # two groups of the same people differ by rounding alone
    part = one / (one + other)
    pooled = part * variances[:, first] + (1 - part) * variances[:, second] + part * (1 - part) * gaps**2
    correlation = np.nan_to_num(ratio(estimates.covariance[:, first, second], errors[:, first] * errors[:, second]))
    spread = 1 / one + 1 / other - 2 * correlation / np.sqrt(one * other)
    se = np.maximum(contrast.se, np.sqrt((pooled * spread).clip(0)))
    df = np.where(np.isnan(contrast.df), np.minimum(estimates.df[first], estimates.df[second]), contrast.df)
    return _corrected(header, first, second, gaps, t_test(gaps, se, df).p)


def share_pairs(header: Header, shares: Estimates, tested: np.ndarray) -> Pairs:
    return _compared(header, shares, shares.values * (1 - shares.values), tested)


def mean_pairs(header: Header, means: Estimates, sd: np.ndarray, tested: np.ndarray) -> Pairs:
    as_a_row = replace(means, values=means.values[None], covariance=means.covariance[None])
    return _compared(header, as_a_row, sd[None] ** 2, tested)


def _corrected(header: Header, first: np.ndarray, second: np.ndarray, gaps: np.ndarray, p: np.ndarray) -> Pairs:
    """Each span's pairs are one family. Padded to one length, all families are corrected in one step."""
    spans = header.span_numbers[first]
    places = np.arange(len(spans)) - np.searchsorted(spans, spans)
    families = np.full((len(p), len(header.spans), places.max(initial=0) + 1), np.nan)
    families[:, spans, places] = p
    return Pairs(header, first, second, gaps, holm(families)[:, spans, places])
