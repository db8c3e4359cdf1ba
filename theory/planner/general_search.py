"""A search for a general strategy (Definition F.8), in which each member reports a rating of her own."""

import itertools
from dataclasses import dataclass

import numpy as np

from .campaign import Campaign
from .greedy import candidates_of
from .outcome import Outcome, confirm

# How near to her own top rating a member goes, and how far past the rank test's threshold, in units of alpha^2.
_SHARES_OF_TOP = (0.99, 0.9, 0.7)
_OVERSHOOTS = (1e-6, 0.25, 1, 3)
_NEARLY = 0.99


@dataclass(frozen=True, eq=False)
class Strategy:
    """The positions of the `members`, what each `reports` for the targets, and what the learner then does."""

    members: np.ndarray
    reports: np.ndarray
    outcome: Outcome


def search_strategy(campaign: Campaign) -> Strategy | None:
    """Search for a general strategy, in which each member reports a rating of her own.

    Each strategy that is tried raises the rank, with members who stay below their own top ratings and never lower a
    rating. A higher rank says little about welfare where tastes overlap, so the learner is run on every one.

    Args:
        campaign: See `altruism.theory`.

    Returns:
        The `Strategy` with least uprating among those within 1% of the best change in welfare, or `None` if none raises
        the rank.

    Example:
        >>> strategy = search_strategy(Campaign(one_item_each([100, 100, 10, 10]), items=2, alpha=15**0.5))
        >>> strategy.outcome.rank, float(strategy.outcome.changes.sum())
        (3, 10.0)
    """
    if campaign.obstacle:
        return None
    candidates, tried = candidates_of(campaign), []
    for share, overshoot in itertools.product(_SHARES_OF_TOP, _OVERSHOOTS):
        found = candidates.collectives(
            share * candidates.ceilings, np.ones(candidates.users.size), goal=overshoot * campaign.alpha**2
        )
        if (chosen := min(found, key=len, default=None)) is not None:
            members = np.sort(candidates.users[chosen])
            reports = share * campaign.tops[members]
            tried.append(Strategy(members, reports, confirm(campaign, members, reports)))
    if not (raising := [strategy for strategy in tried if strategy.outcome.rank > campaign.rank]):
        return None
    best = max(strategy.outcome.changes.sum() for strategy in raising)
    good = [strategy for strategy in raising if strategy.outcome.changes.sum() >= best - (1 - _NEARLY) * abs(best)]
    return min(good, key=lambda strategy: strategy.outcome.uprating)
