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
    """Run the learner when `members` report at least `eta`, one number or one each. With no members, on the truth."""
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
