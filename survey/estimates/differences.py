"""The difference between two shares or two means, from separate samples or from the same people."""

import math
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import pandas as pd
from scipy import special

from .design import Design, pooled, ratio
from .independence import independence_test
from .inference import LEVEL, holm
from .means import group_means, ranks
from .shares import Row, Share
from .variates import consecutive_groups

_Z = special.ndtri(1 - LEVEL / 2)


def with_holm(rows: Iterable[Row]) -> pd.DataFrame:
    """The tests as a frame with `p_holm`: each p-value corrected for all of them."""
    tests = pd.DataFrame(rows)
    return tests if tests.empty else tests.assign(p_holm=holm(tests["p"]))


def between_shares(first: Share, second: Share, is_weighted: bool) -> Row:
    """The second share minus the first, with Newcombe's interval. Weighted shares use their effective sizes."""
    difference = second.share - first.share
    if is_weighted:
        both = ratio(
            first.share * first.effective_size + second.share * second.effective_size,
            first.effective_size + second.effective_size,
        )
        variance = both * (1 - both) * (ratio(1, first.effective_size) + ratio(1, second.effective_size))
        p = float(special.chdtrc(1, ratio(difference**2, variance)))
    else:
        p = _two_by_two(first.count, first.base, second.count, second.base)
    return {
        "first_share": first.share,
        "first_base": first.base,
        "second_share": second.share,
        "second_base": second.base,
        "difference": difference,
        "low": difference - math.hypot(second.share - second.low, first.high - first.share),
        "high": difference + math.hypot(second.high - second.share, first.share - first.low),
        "p": p,
    }


@lru_cache(maxsize=4096)
def _two_by_two(first: int, first_base: int, second: int, second_base: int) -> float:
    return independence_test(np.array([[first, first_base - first], [second, second_base - second]])).p


def paired_shares(first: np.ndarray, second: np.ndarray, design: Design) -> Row:
    """Among those with both marks: Bonett and Price's interval, and McNemar's test, which unweighted is exact."""
    both = ~np.isnan(first + second)
    first, second, weights = first[both], second[both], design.weights[both]
    gained, lost, total = second > first, second < first, weights.sum()
    size, change = float(ratio(total**2, weights @ weights)), weights @ (second - first)
    moved_squares = weights**2 @ (gained | lost)
    if design.is_weighted:
        size = float(np.fmin(size, ratio(total * (weights @ (gained | lost)), moved_squares)))
        p = special.chdtrc(1, ratio(change**2, moved_squares)) if moved_squares else 1.0
    else:
        p = min(1.0, 2 * special.bdtr(min(gained.sum(), lost.sum()), int(moved_squares), 0.5))
    up, down = ((ratio(weights @ moved, total) * size + 1) / (size + 2) for moved in (gained, lost))
    reach = _Z * np.sqrt((up + down - (up - down) ** 2) / (size + 2))
    return {
        "first_share": float(ratio(weights @ first, total)),
        "first_base": len(first),
        "second_share": float(ratio(weights @ second, total)),
        "second_base": len(first),
        "difference": float(ratio(change, total)),
        "low": float(np.maximum(up - down - reach, -1)),
        "high": float(np.minimum(up - down + reach, 1)),
        "p": float(p) if len(first) else np.nan,
        "only_first": int(lost.sum()),
        "only_second": int(gained.sum()),
    }


def between_means(first: np.ndarray, second: np.ndarray, designs: tuple[Design, Design]) -> Row:
    groups = consecutive_groups("sample", {"first": len(first), "second": len(second)})
    means = group_means(np.concatenate([first, second]), pooled(designs), groups)
    return _mean_row(means.values, means.bases, means.contrast(0, 1)._asdict(), means.cohens_d(0, 1))


def paired_means(first: np.ndarray, second: np.ndarray, design: Design) -> Row:
    """The paired t test among those with both numbers. `d` is in standard deviations of the change."""
    change = group_means(second - first, design)
    sides = [
        group_means(np.where(np.isnan(second - first), np.nan, side), design).values[0] for side in (first, second)
    ]
    test = {name: value[0] for name, value in change.against_zero()._asdict().items()}
    return _mean_row(np.array(sides), np.repeat(change.bases, 2), test, ratio(change.values, change.sd)[0])


def signed_rank_p(first: np.ndarray, second: np.ndarray, design: Design) -> float:
    """Wilcoxon's signed-rank test, or under weights the design-based test of the signed ranks."""
    from scipy import stats

    change = (second - first).round(9)
    if not (moved := np.abs(change) > 0).any():
        return np.nan
    if not design.is_weighted:
        return float(stats.wilcoxon(change[moved]).pvalue)
    signed = np.sign(change) * ranks(np.where(moved, np.abs(change), np.nan), design)
    return float(group_means(signed, design).against_zero().p[0])


def _mean_row(means: np.ndarray, bases: np.ndarray, test: Row, d: np.ndarray) -> Row:
    sides = {"first_mean": means[0], "first_base": bases[0], "second_mean": means[1], "second_base": bases[1]}
    return sides | {name: float(value) for name, value in test.items()} | {"d": float(d)}
