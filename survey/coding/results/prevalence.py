"""A theme's share of all answers, with an interval that holds when people coded only some of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, TypeVar

import numpy as np

from ...intervals import wilson

Method = Literal["all answers", "random sample", "sample and suggestions", "incomplete"]

_MOST_UNCODED = 0.1
_CONTINUITY = 0.25
_Value = TypeVar("_Value")

EVIDENCE = np.dtype(
    [("is_given", bool), ("stands_for_all", bool), ("mark", float), ("score", float), ("parts", object)]
)
"""What is known of one answer and one theme. Zeros are no answer.

The answers that stand for all are everyone's, or a random sample. Only those have a `mark`: 1, 0, or NaN while they
have no final code. `score` is a suggestion that was made without the answer's own marks, or NaN.
A net whose share draws on suggestions has the evidence on each of its themes in `parts`, by their names.
"""


class ShareEstimate(NamedTuple, Generic[_Value]):
    """A share, its 95% interval, and the `size` of a simple sample that would be as precise."""

    share: _Value
    low: _Value
    high: _Value
    size: _Value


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


def evidence_of(
    final: np.ndarray, sampled: np.ndarray, scores: np.ndarray | None = None, aided: np.ndarray | None = None
) -> np.ndarray:
    """The `EVIDENCE` of all answers or of the random sample, whichever is the more complete.

    Each array has an entry for each answer. `final` is 1, 0 or NaN. An `aided` code, made in bulk or beside a
    suggestion, is a gap in a sample.
    """
    known = ~np.isnan(final)
    everyone, blind = np.ones_like(known), known if aided is None else known & ~aided
    used, known = min((everyone, known), (sampled, blind), key=lambda design: _rough_width(design[1][design[0]]))
    evidence = np.ones(len(final), EVIDENCE)
    evidence["stands_for_all"], evidence["mark"] = used, np.where(used & known, final, np.nan)
    evidence["score"], evidence["parts"] = np.nan if scores is None or used is everyone else scores, 0
    return evidence


def with_parts(net: np.ndarray, parts: Mapping[str, np.ndarray]) -> np.ndarray:
    """A net's evidence with that of its themes, where suggestions could correct them apart."""
    if all(np.isnan(own["score"]).all() for own in (net, *parts.values())):
        return net
    net = net.copy()
    net["parts"] = [
        dict(zip(parts, answer, strict=True)) for answer in zip(*map(np.ndarray.tolist, parts.values()), strict=True)
    ]
    return net


def prevalence(evidence: np.ndarray, unresolved: np.ndarray, weights: np.ndarray | None = None) -> Prevalence:
    """A theme's share among a question's answers, unless too few of those that stand for all are coded."""
    used, marks = evidence["stands_for_all"], evidence["mark"]
    size, base, count = int(used.sum()), int(np.sum(~np.isnan(marks))), int(np.nansum(marks))
    disputed = int(unresolved[used].sum())
    uncoded = size - base - disputed
    share, low, high, _ = theme_share(evidence, weights)
    if not base or uncoded > _MOST_UNCODED * size:
        share, method = np.nan, "incomplete"
    elif used.all():
        method = "all answers"
    else:
        method = "random sample" if np.isnan(evidence["score"]).any() else "sample and suggestions"
    return Prevalence(count, base, share, low, high, method, len(evidence), disputed, uncoded)


def theme_share(evidence: np.ndarray, weights: np.ndarray | None = None) -> ShareEstimate[float]:
    """The share among any group's answers. The interval covers every way that those with no mark could turn out."""
    given = evidence["is_given"]
    used, marks, scores = (evidence[part][given] for part in ("stands_for_all", "mark", "score"))
    if (known := ~np.isnan(marks)).sum() == 0:
        return ShareEstimate(np.nan, 0.0, 1.0, np.nan)
    weights = np.ones(len(marks)) if weights is None else weights[given]
    scores = None if np.isnan(scores).any() else scores
    found = _estimate(marks, known, scores, weights)
    low = _estimate(np.where(known, marks, 0), used, scores, weights).low
    high = _estimate(np.where(known, marks, 1), used, scores, weights).high
    share = float(np.clip(found.share, *_bounds(evidence["parts"][given], weights)))
    return ShareEstimate(share, min(low, share), max(high, share), found.size)


def _bounds(parts: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """A net is at least as large as its largest theme, and at most as large as their sum."""
    if not all(parts) or any(answer.keys() != parts[0].keys() for answer in parts):
        return 0, 1
    shares = [theme_share(np.array([answer[name] for answer in parts], EVIDENCE), weights).share for name in parts[0]]
    return (0, 1) if np.isnan(shares).any() else (max(shares), sum(shares))


def _rough_width(known: np.ndarray) -> float:
    """An interval's approximate width, without looking at the codes. Choosing a method by the codes would bias it."""
    return len(known) ** -0.5 + 1 - known.mean() if len(known) else np.inf


def _estimate(
    values: np.ndarray, sample: np.ndarray, scores: np.ndarray | None, weights: np.ndarray
) -> ShareEstimate[float]:
    """The difference estimator, and Wilson's interval at its effective sample size."""
    coded, own = values[sample], weights[sample] / weights[sample].mean()
    share = float(np.average(coded, weights=own))
    deviations = coded - share
    spread = own**2 @ deviations**2
    size = min(_kish(own), share * (1 - share) * len(own) ** 2 / spread if spread > 1e-15 else np.inf)
    if scores is not None:
        sample_score = np.average(scores[sample], weights=own)
        centred = scores[sample] - sample_score
        # The slope falls to 0 for useless suggestions, which leaves the sample's own estimate.
        slope = np.clip(own * centred @ coded / (own @ centred**2), 0, 1) if np.ptp(centred) else 0
        left = own**2 @ (deviations - slope * centred) ** 2
        shortfall = np.average(scores, weights=weights) - sample_score
        # A rare theme's few cases may all have been suggested by luck, so count on a miss where it costs the most.
        missed = min(_heaviest(centred, own, shortfall) ** 2, 1 + max(spread - left, 0))
        unexplained = (left + missed) / (spread + 1)
        whole = max(_kish(weights), size)
        size = 1 / (unexplained * (1 / size - 1 / whole) + 1 / whole)
        share = float(np.clip(share + slope * shortfall, 0, 1))
    # Plain Wilson intervals cover as little as 91% when a sample holds only a case or two.
    slack = 0 if sample.all() else _CONTINUITY
    lows, highs = wilson(np.clip([share * size - slack, share * size + slack], 0, size), size)
    return ShareEstimate(share, float(lows[0]), float(highs[1]), size)


def _heaviest(centred: np.ndarray, weights: np.ndarray, shortfall: float) -> float:
    """The most that the correction multiplies a sampled answer's weight by.

    If the sample drew half of the high scores that were due, each of them counts double.
    """
    return 1 + np.max(shortfall * centred) / np.average(centred**2, weights=weights) if np.ptp(centred) else 1


def _kish(weights: np.ndarray) -> float:
    return float(weights.sum() ** 2 / (weights @ weights))
