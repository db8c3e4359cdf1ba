"""Proposition F.4: when a freely chosen column of ratings for one unpopular item is sure to raise welfare."""

import math

import numpy as np

from .conditions import Condition, Verdict, below, without_exception
from .overlapping_tastes import PopularityGap


def general_conditions(pair: PopularityGap, item: int, reported: np.ndarray, alpha: float) -> Verdict:
    """Check every assumption and condition of Proposition F.4, under which a general strategy raises welfare.

    Args:
        pair: The ratings and their popular items, as `popularity_gap` gives them.
        item, alpha: See `altruism.theory`.
        reported: The rating that each user reports for `item`, which must be unpopular.

    Returns:
        A `Verdict`, which is true if all hold. Its `failures` are those that do not.

    Example:
        >>> pair = popularity_gap(random_popularity_gap(seed=0))
        >>> truthful = pair.ratings[:, 3]
        >>> bool(general_conditions(pair, item=3, reported=truthful, alpha=sum(pair.alpha_range) / 2))
        False
    """
    if pair.popular[item]:
        raise ValueError(f"Item {item} is popular. Proposition F.4 is about an unpopular one.")
    low, high = pair.alpha_range
    forbidden = (reported < 0) | (reported > 1) | (pair.minority & (reported != pair.ratings[:, item]))
    return Verdict(
        (
            *pair.membership.conditions,
            *pair.distinct_groups.conditions,
            _worth_helping(pair, item),
            below("alpha is above the start of the alpha range (F.7)", low, alpha),
            below("alpha is below the end of the alpha range (F.7)", alpha, high),
            without_exception("only the majority misreports, within 0 to 1 (F.8)", int(forbidden.sum())),
            *_numbered_conditions(pair, item, reported, alpha),
        )
    )


def _worth_helping(pair: PopularityGap, item: int) -> Condition:
    """Assumption F.5: some delta lies between what the rest of the minority can lose and what the item's fans gain."""
    fans = pair.top_items[:, item]
    risk = np.ptp(pair.ratings[pair.minority & ~fans][:, _with_item(pair, item).popular], axis=1).sum()
    gain = (pair.ratings[fans, item] - pair.ratings[fans][:, pair.popular].max(axis=1)).sum()
    return below("the item's fans gain more than the rest of the minority can lose (F.5)", risk, gain)


def _numbered_conditions(pair: PopularityGap, item: int, reported: np.ndarray, alpha: float) -> list[Condition]:
    ratings, wider, fans = pair.ratings, _with_item(pair, item), pair.top_items[:, item]
    # The square of Definition F.9's bound on the new singular value, and Definition F.10's Delta.
    squared_sigma = min(float(reported @ reported), pair.sigma**2) - float(
        np.linalg.norm(reported @ ratings[:, pair.popular])
    )
    gap = wider.ratings_gap_at(squared_sigma)
    above_gap = {
        "2. the majority reports more than Delta below its top ratings": (ratings.max(axis=1) - reported)[
            pair.majority
        ],
        "3. the majority's top ratings lead by more than Delta": pair.leads[pair.majority],
        "4. the fans' top ratings lead by more than Delta": pair.leads[fans],
        "5. the rest of the minority rates a kept item above Delta": (
            ratings[pair.minority & ~fans][:, wider.popular].max(axis=1)
        ),
    }
    return [
        below("1. alpha is below the bound on the new singular value", alpha, math.sqrt(max(squared_sigma, 0))),
        *(below(statement, gap, values.min(initial=np.inf)) for statement, values in above_gap.items()),
    ]


def _with_item(pair: PopularityGap, item: int) -> PopularityGap:
    popular = pair.popular.copy()
    popular[item] = True
    return PopularityGap(pair.ratings, popular)
