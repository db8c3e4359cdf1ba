"""What a plan does, found by running the learner on it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..compact import compact
from ..factors import factorise
from ..learner import at_rank, chosen_rank
from ..precision import TOLERANCE
from ..uprating import uprate
from .campaign import Campaign


@dataclass(frozen=True, eq=False)
class Outcome:
    """The learner's `rank`, the total `uprating`, and for each user her true utility and its `changes`.

    `shown` is her chance of being shown a target.
    """

    rank: int
    uprating: float
    utilities: np.ndarray
    changes: np.ndarray
    shown: np.ndarray

    @property
    def welfare(self) -> float:
        return float(self.utilities.sum())


def confirm(campaign: Campaign, members: ArrayLike = (), eta: ArrayLike = 0.0) -> Outcome:
    """Run the learner on a plan. With no members, it runs on the true ratings.

    Args:
        campaign, members: See `altruism.theory`.
        eta: The least rating that members report for the targets: one number, or one for each member.

    Returns:
        An `Outcome`, with the learner's `rank` and the `changes` in each user's utility.

    Example:
        >>> campaign = Campaign(one_item_each([100, 100, 10, 10]), items=2, alpha=15**0.5)
        >>> outcome = confirm(campaign, members=np.arange(50, 150), eta=0.5)
        >>> outcome.rank, float(outcome.changes.sum())
        (3, 10.0)
    """
    ratings, items, before = campaign.ratings, campaign.items, campaign.truthful_utilities
    recommendation, after, uprating = campaign.truthful, before, 0.0
    if np.size(members):
        revealed = uprate(ratings, members, items, eta)
        factors = factorise(compact(revealed), campaign.alpha, campaign.rank + 1)
        recommendation = at_rank(revealed, factors, chosen_rank(factors.singular_values, campaign.alpha))
        after, uprating = recommendation.utilities(ratings), float((revealed[:, items] - ratings[:, items]).sum())
    changes = np.where(np.abs(after - before) > TOLERANCE * before, after - before, 0.0)
    shown = recommendation.shown(items).astype(float)
    return Outcome(recommendation.rank, uprating, after, changes, shown)
