"""A theme's share of all answers, with an interval that holds when people coded only some of them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..intervals import wilson

Method = Literal["all answers", "random sample", "sample and suggestions", "incomplete"]

_MOST_UNCODED = 0.1
_UNSEEN_MISSES = 1.0
_CONTINUITY = 0.25


@dataclass(frozen=True)
class Prevalence:
    """`count` of the `base` answers with a final code have the theme; `share` estimates it among all `answers`.

    `unresolved` and `uncoded` answers belong in the base but have no final code. The interval covers
    every way that they could turn out. Where the method is "incomplete", there is no share.
    """

    count: int
    base: int
    share: float
    low: float
    high: float
    method: Method
    answers: int
    unresolved: int
    uncoded: int


def prevalence(
    final: np.ndarray,
    unresolved: np.ndarray,
    sampled: np.ndarray,
    scores: np.ndarray | None,
    aided: np.ndarray | None = None,
) -> Prevalence:
    """Estimate from all answers or from the random sample, whichever is the more complete evidence.

    Each array has an entry for each answer. `final` is 1, 0 or NaN, and `scores` are suggestions made
    without the answer's own marks. An `aided` code, made in bulk or beside a suggestion, is a gap in a sample.
    """
    if not len(final):  # nobody answered the question
        return Prevalence(0, 0, np.nan, 0.0, 1.0, "incomplete", 0, 0, 0)
    known = ~np.isnan(final)
    everyone = np.ones_like(known)
    blind = known if aided is None else known & ~aided
    used, known = min((everyone, known), (sampled, blind), key=lambda design: _rough_width(design[1][design[0]]))
    size, base, count = int(used.sum()), int(known[used].sum()), int(final[used & known].sum())
    disputed = int(unresolved[used].sum())
    uncoded = size - base - disputed
    scores = None if used is everyone or not base else scores
    low = _estimate(np.where(known, final, 0), used, scores)[1]
    high = _estimate(np.where(known, final, 1), used, scores)[2]
    if not base or uncoded > _MOST_UNCODED * size:
        return Prevalence(count, base, np.nan, low, high, "incomplete", len(final), disputed, uncoded)
    share = _estimate(final, used & known, scores)[0]
    method = "all answers" if used is everyone else "random sample" if scores is None else "sample and suggestions"
    return Prevalence(count, base, share, min(low, share), max(high, share), method, len(final), disputed, uncoded)


def _rough_width(known: np.ndarray) -> float:
    """An interval's width by design alone. Choosing by the codes themselves would bias it."""
    return len(known) ** -0.5 + 1 - known.mean() if len(known) else np.inf


def _estimate(values: np.ndarray, sample: np.ndarray, scores: np.ndarray | None) -> tuple[float, float, float]:
    """The difference estimator, and Wilson's interval at its effective sample size."""
    coded, size = values[sample], int(sample.sum())
    share, worth = float(coded.mean()), float(size)
    if scores is not None:
        centred = scores[sample] - scores[sample].mean()
        # The weight falls to 0 for useless suggestions, which leaves the sample's own estimate.
        weight = np.clip(centred @ coded / (centred @ centred), 0, 1) if centred.any() else 0
        deviations = coded - share
        residuals = deviations - weight * centred
        # A rare theme's few cases may all have been suggested by luck, so count on a miss.
        unexplained = (residuals @ residuals + _UNSEEN_MISSES) / (deviations @ deviations + _UNSEEN_MISSES)
        worth = 1 / (unexplained * (1 / size - 1 / len(values)) + 1 / len(values))
        share = float(np.clip(share + weight * (scores.mean() - scores[sample].mean()), 0, 1))
    # Plain Wilson intervals cover as little as 91% when a sample holds only a case or two.
    slack = _CONTINUITY if size < len(values) else 0
    lows, highs = wilson(np.clip([share * worth - slack, share * worth + slack], 0, worth), worth)
    return share, float(lows[0]), float(highs[1])
