"""A search by running the learner, for the effective plans that the rank test's recruiting cannot see.

Users with no welfare have nothing to lose, so they may report more than their own top rating.
A collective may also succeed by rotating the directions that the learner keeps, without adding one.
"""

import functools
import itertools
import math
from dataclasses import dataclass

import numpy as np

from ..matrices import dense
from ..precision import TOLERANCE
from .campaign import Campaign
from .outcome import confirm
from .threshold import Interval

STEPS = 100
"""The values of eta that are tried, evenly up to the highest rating in the matrix."""

_MOST_USERS, _MOST_ITEMS = 50_000, 32
_MOST_COLLECTIVES, _SIZES = 1024, 12
_WITNESSES, _MOST_RUNS = 32, 300
_SLACK = 1e-6


@dataclass(frozen=True, eq=False)
class Discovery:
    """`members` for whom `eta`, and each value tried in `interval`, is effective; or nobody.

    The search was `exhaustive` if it tried every collective.
    """

    members: np.ndarray
    exhaustive: bool
    eta: float | None = None
    interval: Interval | None = None


def search_widely(campaign: Campaign, by_size: bool = True) -> Discovery | None:
    """Search for an effective plan by running the learner on many collectives, whether they raise the rank or not.

    A plan is effective if every fan of the target gets a top item, some did not before, and nobody loses.

    Args:
        campaign: See `altruism.theory`.
        by_size: Look for the fewest members. If false, look for the least uprating.

    Returns:
        A `Discovery`, whose `members` are empty if no plan is found. It is `None` if the matrix is too large.

    Example:
        >>> found = search_widely(Campaign(one_item_each([27, 20, 4]), items=2, alpha=4.55))
        >>> found.members.size, found.exhaustive
        (14, True)
    """
    if campaign.ratings.shape[0] > _MOST_USERS or campaign.ratings.shape[1] > _MOST_ITEMS:
        return None
    if not campaign.unserved.any():
        return Discovery(np.empty(0, int), exhaustive=True)
    kinds = _Kinds(campaign)
    collectives, exhaustive = kinds.collectives()
    etas = campaign.tops.max() * np.arange(1, STEPS + 1) / STEPS
    hopeful = np.array([kinds.may_be_effective(collectives, eta) for eta in etas]).T
    upratings = collectives @ np.array([kinds.lifts(eta).sum(axis=1) for eta in etas]).T
    rows, steps = np.nonzero(hopeful)
    costs = (upratings[rows, steps], collectives.sum(axis=1)[rows])
    for place in np.lexsort(costs if by_size else costs[::-1])[:_MOST_RUNS]:
        members = kinds.members(collectives[rows[place]])
        effective = functools.partial(_is_effective, campaign, members)
        if run := list(itertools.takewhile(effective, etas[steps[place] :])):
            return Discovery(members, exhaustive, float(f"{run[len(run) // 2]:.12g}"), (float(run[0]), float(run[-1])))
    return Discovery(np.empty(0, int), exhaustive and rows.size <= _MOST_RUNS)


def _is_effective(campaign: Campaign, members: np.ndarray, eta: float) -> bool:
    outcome, fans = confirm(campaign, members, eta), campaign.fans
    served = outcome.utilities[fans] >= campaign.tops[fans] * (1 - TOLERANCE)
    return bool(served.all() and outcome.changes.min() >= 0)


class _Kinds:
    """Users with the same ratings are one kind, so a collective is a count of each kind."""

    def __init__(self, campaign: Campaign) -> None:
        ratings = dense(campaign.ratings)
        self.rows, first, self.kind, self.counts = np.unique(
            ratings, axis=0, return_index=True, return_inverse=True, return_counts=True
        )
        self.items, self.alpha, self.gram = campaign.items, campaign.alpha, ratings.T @ ratings
        before = campaign.truthful_utilities[first]
        self.needs = np.where(campaign.fans[first], campaign.tops[first], before) * (1 - TOLERANCE)
        self.unserved = campaign.unserved[first]
        self.helpers = self.lifts(campaign.tops.max()).any(axis=1)
        spread = np.linspace(0, len(first) - 1, _WITNESSES).round().astype(int)
        self.witnesses = np.union1d(np.flatnonzero(self.unserved)[:_WITNESSES], spread)

    def lifts(self, eta: float) -> np.ndarray:
        """What a member of each kind adds to her ratings of the targets."""
        return (eta - self.rows[:, self.items]).clip(0)

    def members(self, collective: np.ndarray) -> np.ndarray:
        by_kind, starts = np.argsort(self.kind, kind="stable"), np.cumsum(self.counts) - self.counts
        places = np.arange(len(by_kind)) - starts.repeat(self.counts)
        return np.sort(by_kind[places < collective.repeat(self.counts)])

    def collectives(self) -> tuple[np.ndarray, bool]:
        """Every collective if they are few, and then True. Else parts of each group of fans, and of everyone."""
        most = self.counts * self.helpers
        if np.log1p(most).sum() <= math.log(_MOST_COLLECTIVES + 0.5):
            return np.array(list(itertools.product(*(range(count + 1) for count in most))), float), True
        favourites = self.rows.argmax(axis=1)
        groups = [most, *(most * (favourites == item) for item in np.unique(favourites[self.helpers]))]
        parts = [_even_part(group, size) for group in groups for size in _sizes(group.sum())]
        return np.array(parts), False

    def may_be_effective(self, collectives: np.ndarray, eta: float) -> np.ndarray:
        """A quick filter: the collectives under which each checked user could still get a good enough item."""
        reported = self.rows.copy()
        reported[:, self.items] += self.lifts(eta)
        projections = self._projections(collectives, eta, reported)
        joined, watched = collectives[:, self.witnesses], self.witnesses
        members_content = self._content(reported[watched] @ projections) | (joined == 0)
        others_content = self._content(self.rows[watched] @ projections) | (joined == self.counts[watched])
        return (members_content & others_content).all(axis=1)

    def _projections(self, collectives: np.ndarray, eta: float, reported: np.ndarray) -> np.ndarray:
        """For each collective, the projection on the directions that the learner keeps."""
        terms = self.lifts(eta)[:, :, None] * (self.rows + reported)[:, None] / 2
        halves = np.zeros((len(collectives), *self.gram.shape))
        halves[:, self.items] = np.tensordot(collectives, terms, 1)
        squares, directions = np.linalg.eigh(self.gram + halves + halves.mT)
        kept = squares > (self.alpha * (1 + TOLERANCE)) ** 2
        kept |= ~kept[:, -1:] & (squares >= squares[:, -1:] * (1 - 2 * TOLERANCE))
        return (directions * kept[:, None]) @ directions.mT

    def _content(self, estimates: np.ndarray) -> np.ndarray:
        """Whether each checked user may get a good enough item. An unserved fan whose estimates are zero does not."""
        rows, best = self.rows[self.witnesses], estimates.max(axis=2, keepdims=True)
        slack = _SLACK * self.rows.max()
        liked = (estimates >= best - slack) & (rows >= self.needs[self.witnesses, None])
        return liked.any(axis=2) & ((best[..., 0] > slack) | ~self.unserved[self.witnesses])


def _sizes(most: int) -> np.ndarray:
    return np.unique(np.append(np.geomspace(1, most, _SIZES), np.linspace(1, most, _SIZES)).round())


def _even_part(group: np.ndarray, size: float) -> np.ndarray:
    """This many of the group's users, with each kind in proportion."""
    return np.diff(np.floor(np.cumsum(group) * size / group.sum() + 0.5), prepend=0)
