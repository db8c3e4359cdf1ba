"""How hard a given collective must uprate: the planner's answer and Algorithm 1's."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ..matrices import positions, top_ratings
from ..precision import TOLERANCE
from ..provable_eta import algorithm_1, why_declined
from ..welfare import parameters
from .campaign import Campaign
from .threshold import Interval, exact_interval, searched_interval
from .turning import turning_interval

Promise = Literal["effective", "effective, by search", "raises the rank", "raises the rank, by search"]

_ABSORBED = (
    "No eta adds a dimension: these members' uprating only strengthens dimensions that the learner already keeps. "
    "Try other members."
)


@dataclass(frozen=True)
class EtaRange:
    """Every eta strictly between `low` and `high` keeps the `promise`. If none does, both are None for a `reason`.

    "effective" is the conclusion of Theorem 3.2: the item's fans get it, and nobody loses. Outside the paper's
    case only a higher rank can be promised, and `high` may be infinite. A range found "by search" is not proved.
    `eta` is a round number just above `low`, or else just above the least that raises the rank, if any does.
    `turning` is a range that was found effective without a higher rank.
    """

    promise: Promise
    low: float | None = None
    high: float | None = None
    eta: float | None = None
    reason: str = ""
    turning: Interval | None = None


def eta_range(campaign: Campaign, members: ArrayLike) -> EtaRange:
    """Find the values of eta that work when all members report the same one.

    Args:
        campaign, members: See `altruism.theory`.

    Returns:
        An `EtaRange`, from `low` to `high`. Its `promise` says what such an eta achieves.

    Example:
        >>> campaign = Campaign(one_item_each([100, 100, 10, 10]), items=2, alpha=15**0.5)
        >>> found = eta_range(campaign, members=np.arange(50, 150))
        >>> found.promise, round(found.low, 6), found.high
        ('effective', 0.348466, 1.0)
    """
    if not (members := _distinct(members)).size:
        raise ValueError("A collective needs at least one member.")
    ceiling = float(top_ratings(campaign.ratings[members]).min())
    if not campaign.departure_with(members):
        return _effective_range(campaign, members, ceiling)
    if campaign.items.size > 1 and campaign.ratings[members][:, campaign.items].max() > 0:
        if interval := searched_interval(campaign, members):
            return _keeping("raises the rank, by search", interval, ceiling)
        return EtaRange("raises the rank, by search", reason="The search found no eta that raises the rank.")
    if interval := exact_interval(campaign, members):
        return _keeping("raises the rank", interval, ceiling)
    return EtaRange("raises the rank", reason=campaign.obstacle or _ABSORBED)


def _effective_range(campaign: Campaign, members: np.ndarray, ceiling: float) -> EtaRange:
    """With one more dimension the estimate is exact, so eta need only stay below every member's top rating."""
    threshold, _ = exact_interval(campaign, members) or (math.inf, math.inf)
    turning = turning_interval(campaign, members, threshold)
    if threshold < ceiling:
        return _keeping("effective", (threshold, ceiling), ceiling, turning)
    if turning:
        return _keeping("effective, by search", turning, ceiling, turning)
    if threshold == math.inf:
        return EtaRange("effective", reason=_ABSORBED)
    reason = (
        f"The rank rises only above eta = {threshold:.6g}, but from {ceiling:.6g} on, members are shown the item "
        "in place of their own favourites."
    )
    return EtaRange("effective", eta=_just_above(threshold, math.inf), reason=reason)


def _keeping(promise: Promise, interval: Interval, ceiling: float, turning: Interval | None = None) -> EtaRange:
    """The range with an eta to try. Rounding never takes that eta past the `ceiling`, the members' least top rating."""
    low, high = interval
    return EtaRange(
        promise, low, high, _just_above(low, min(high, ceiling) if low < ceiling else high), turning=turning
    )


def algorithm_1_answer(campaign: Campaign, members: ArrayLike) -> tuple[float | None, str]:
    """Check the assumptions of Algorithm 1, and run it for a collective.

    Args:
        campaign, members: See `altruism.theory`.

    Returns:
        Its eta and a reason. The eta is 0 where it declines and `None` where its assumptions fail. Otherwise the reason
        is empty.

    Example:
        >>> campaign = Campaign(one_item_each([100, 100, 10, 10]), items=2, alpha=15**0.5)
        >>> eta, reason = algorithm_1_answer(campaign, members=np.arange(50, 150))
        >>> round(eta, 3), reason
        (0.886, '')
    """
    members = _distinct(members)
    if departure := campaign.departure_with(members):
        return None, departure
    if not (membership := campaign.blocks.membership):
        return None, f"Not a majority-minority matrix: {membership.failures[0]}."
    if not members.size:
        return 0.0, "There are no members."
    known = parameters(campaign.blocks, campaign.items[0], members, campaign.alpha)
    eta = algorithm_1(known)
    return eta, "" if eta else why_declined(known)


def _distinct(members: ArrayLike) -> np.ndarray:
    """Sorted and each once."""
    return np.flatnonzero(np.bincount(positions(members).ravel()))


def _just_above(low: float, high: float) -> float:
    """A short number just above the threshold. Rounding to the nearest would often fall below it."""
    magnitude = math.floor(math.log10(low or TOLERANCE))
    rounded = (round(low + 0.51 / 10**places, places) for places in range(3 - magnitude, 12 - magnitude))
    return next((eta for eta in rounded if eta < high), (low + high) / 2)
