"""Which groups differ: a test of every pair within a banner variable, corrected for the number of pairs."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...estimates.design import ratio
from ...estimates.inference import LEVEL, NOTHING_TO_TEST, Estimates, Significance, holm, t_test


@dataclass(frozen=True, eq=False)
class Pairs:
    """`gaps[row, pair]` is the `second` group minus the `first`, and `p` is corrected by Holm's method in each row."""

    first: np.ndarray
    second: np.ndarray
    gaps: np.ndarray
    p: np.ndarray

    def letters(self, names: Sequence[str]) -> np.ndarray:
        """For each row and group, the names of the groups that it is significantly above."""
        letters = np.full((len(self.p), len(names)), "", object)
        for row, pair in np.argwhere(self.p < LEVEL).tolist():
            lower, higher = self.first[pair], self.second[pair]
            if self.gaps[row, pair] < 0:
                lower, higher = higher, lower
            letters[row, higher] = f"{letters[row, higher]} {names[lower]}".lstrip()
        return letters

    def any_difference(self, rows: slice) -> Significance:
        """An overall test that needs no independence between answers, or between groups."""
        least = np.fmin.reduce(self.p[rows], axis=1, initial=np.nan)
        if np.isnan(least).all():
            return NOTHING_TO_TEST
        return Significance("Bonferroni", p=float(np.nanmin(holm(least))))


def mean_pairs(means: Estimates, tested: np.ndarray) -> Pairs:
    first, second = _pairs_among(tested)
    contrast = means.contrast(first, second)
    return Pairs(first, second, contrast.difference[None], holm(contrast.p[None]))


def share_pairs(shares: Estimates, tested: np.ndarray) -> Pairs:
    """The standard error is the design's, or that of two equal shares if it is larger.

    The design's alone would take 0 of 30 for an exact zero, and give a rare answer false letters one time in five.
    """
    first, second = _pairs_among(tested)
    contrast, sizes = shares.contrast(first, second), shares.effective_bases
    people = shares.values * sizes
    pooled = (people[:, first] + people[:, second]) / (sizes[first] + sizes[second])
    correlation = np.nan_to_num(ratio(shares.covariance[:, first, second], shares.se[:, first] * shares.se[:, second]))
    spread = 1 / sizes[first] + 1 / sizes[second] - 2 * correlation / np.sqrt(sizes[first] * sizes[second])
    se = np.maximum(contrast.se, np.sqrt((pooled * (1 - pooled) * spread).clip(0)))
    df = np.where(np.isnan(contrast.df), np.minimum(shares.df[first], shares.df[second]), contrast.df)
    gaps = contrast.difference.round(12)  # groups of the same people differ by rounding alone
    return Pairs(first, second, gaps, holm(t_test(gaps, se, df).p))


def _pairs_among(tested: np.ndarray) -> np.ndarray:
    return np.array(list(itertools.combinations(np.flatnonzero(tested), 2)), int).reshape(-1, 2).T
