"""Agreement between coders on plain arrays: percent agreement, kappa and Krippendorff's alpha.

Answers with the same pattern of marks are counted together, so that thousands of resamples cost a few
matrix products. statsmodels' kappas take one complete table at a time; the tests hold ours equal to them.
"""

from dataclasses import dataclass

import numpy as np

_DRAWS = 4_000
_PRIOR_ANSWERS = 0.5


@dataclass(frozen=True)
class Reliability:
    """Statistics over the `answers` that have two marks or more. NaN is undefined. Intervals are 95%."""

    answers: int
    coders: int
    kappa_kind: str = ""
    agreement: float = np.nan
    agreement_low: float = np.nan
    agreement_high: float = np.nan
    kappa: float = np.nan
    kappa_low: float = np.nan
    kappa_high: float = np.nan
    alpha: float = np.nan
    alpha_low: float = np.nan
    alpha_high: float = np.nan


def reliability(marks: np.ndarray, seed: int = 0) -> Reliability:
    """How well coders agree. `marks` is answers by coders, and holds categories 0, 1, ... or NaN for no mark.

    Kappa is Cohen's for two coders and Fleiss' for more. Intervals come from a Bayesian bootstrap of the
    answers with Jeffreys' prior, which keeps them from collapsing when a small sample agrees perfectly.

    >>> marks = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], [20, 5, 10, 15], axis=0)
    >>> round(reliability(marks).kappa, 2)
    0.4
    """
    marks = marks[np.isfinite(marks).sum(axis=1) >= 2]
    marks = marks[:, np.isfinite(marks).any(axis=0)]
    answers, coders = marks.shape
    if not answers:
        return Reliability(0, 0)
    patterns, counts = np.unique(np.nan_to_num(marks, nan=-1).astype(int), axis=0, return_counts=True)
    patterns = np.vstack([patterns, _prior_patterns(marks)])
    counts = np.append(counts, np.zeros(4))
    prior = np.where(counts == 0, _PRIOR_ANSWERS, 0)
    draws = answers * np.random.default_rng(seed).dirichlet(counts + prior, _DRAWS)
    estimates = _statistics(patterns, counts[None])[:, 0]
    lows, highs = np.quantile(_statistics(patterns, draws), [0.025, 0.975], axis=1)
    figures = np.column_stack([estimates, np.minimum(lows, estimates), np.maximum(highs, estimates)])
    return Reliability(answers, coders, "Cohen" if coders == 2 else "Fleiss", *figures.ravel().tolist())


def _prior_patterns(marks: np.ndarray) -> np.ndarray:
    """All say 0, all say 1, and one dissents either way, among as many coders as an answer usually has."""
    usual = int(np.median(np.isfinite(marks).sum(axis=1)))
    patterns = np.full((4, marks.shape[1]), -1)
    patterns[:, :usual] = [[0], [1], [0], [1]]
    patterns[2:, 0] = [1, 0]
    return patterns


def _statistics(patterns: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Agreement, kappa and alpha, for each row of `weights`: how many answers have each pattern."""
    chosen = patterns[:, :, None] == np.arange(patterns.max() + 1)
    votes = chosen.sum(axis=1)
    size = votes.sum(axis=1)
    agreeing_pairs = (votes * (votes - 1)).sum(axis=1) / (size * (size - 1))
    shares = weights / weights.sum(axis=1, keepdims=True)
    observed = shares @ agreeing_pairs
    if patterns.shape[1] == 2:
        chance = ((shares @ chosen[:, 0]) * (shares @ chosen[:, 1])).sum(axis=1)
    else:
        chance = ((shares @ (votes / size[:, None])) ** 2).sum(axis=1)
    totals = weights @ votes
    values = totals.sum(axis=1)
    expected = (values**2 - (totals**2).sum(axis=1)) / (values - 1)
    varied = (totals > 0).sum(axis=1) > 1
    kappa = (observed - chance) / np.where(varied, 1 - chance, np.nan)
    alpha = 1 - weights @ (size * (1 - agreeing_pairs)) / np.where(varied, expected, np.nan)
    return np.array([observed, kappa, alpha])
