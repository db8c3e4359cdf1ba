"""Growing a collective by the users who bring the rank test nearest to passing."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..factors import factorise
from .campaign import Campaign
from .rank_test import RankTest, compressed_test

_SPARE_DIRECTIONS = 8
_GROWTH = 8
_SHORTLIST, _RESCAN_GROWTH = 4096, 4


@dataclass(frozen=True, eq=False)
class Candidates:
    """The `users` who could join, from the highest top rating down, and all that the test needs of them.

    `heights` and `ceilings` are their true ratings of the target and their top ratings, in the test's units.
    """

    test: RankTest
    users: np.ndarray
    heights: np.ndarray
    ceilings: np.ndarray
    coordinates: np.ndarray

    def collectives(
        self, reports: np.ndarray, costs: np.ndarray, budget: float = math.inf, goal: float = 0
    ) -> Iterator[np.ndarray]:
        """Positions of the candidates whose `reports` take the margin past `goal`, if that is within `budget`.

        `reports` and `costs` cover the first candidates. Users join by gain per cost: one at a time, and
        later in batches, which keeps the rounds few. They come from a shortlist, so that few rounds scan everyone.
        """
        weights, column, heights = self.test.weights, self.test.truthful_column, self.heights[: reports.size]
        # A user's report adds her coordinates times her lift to X'c, and her square to c'c.
        coordinates, lifts = self.coordinates[: reports.size], reports - heights
        squares = np.where(lifts > 0, reports**2 - heights**2, -np.inf)
        gains_alone, available = squares - lifts**2 * self._spreads[: reports.size], int((lifts > 0).sum())
        for lean in self._leans():
            position, needed = self.test.truthful_coordinates, goal + self.test.alpha**2 - column @ column
            chosen, gains, rescan_at = np.empty(0, int), gains_alone.copy(), 0
            shortlist, moves = chosen, coordinates[:0]
            while chosen.size < available and costs[chosen].sum() < budget:
                pull = 2 * weights * np.where(lean, lean, position)
                if chosen.size >= rescan_at:
                    rescan_at = _RESCAN_GROWTH * chosen.size + _GROWTH
                    shortlist = _shortlist((gains - lifts * (coordinates @ pull)) / costs, _SHORTLIST + 2 * rescan_at)
                    moves = coordinates.take(shortlist, axis=0) * lifts[shortlist, None]
                worth = (gains[shortlist] - moves @ pull) / costs[shortlist]
                best = _best(worth, min(1 + chosen.size // _GROWTH, available - chosen.size))
                batch = shortlist[best]
                path, added = position + np.cumsum(moves[best], axis=0), np.cumsum(squares[batch])
                if (passing := np.flatnonzero(added - path**2 @ weights > needed)).size:
                    yield np.append(chosen, batch[: passing[0] + 1])
                    break
                chosen, position, needed = np.append(chosen, batch), path[-1], needed - added[-1]
                gains[batch] = -np.inf

    @cached_property
    def _spreads(self) -> np.ndarray:
        return self.coordinates**2 @ self.test.weights

    def _leans(self) -> list[np.ndarray]:
        """Positions to aim for, with 0 along each direction that is left free.

        The dropped direction nearest to alpha can be strengthened from either end, and left to itself the search
        would stay at the end that its first member happened to favour.
        """
        weights = self.test.weights
        lean = np.zeros(weights.size)
        if weights.min() < 0 and self.coordinates[:, weights.argmin()].any():
            lean[weights.argmin()] = self.test.alpha / math.sqrt(-2 * weights.min())
            return [0 * lean, lean, -lean]
        return [lean]


def candidates_of(campaign: Campaign) -> Candidates:
    test = campaign.rank_test
    if test.compressed:
        further = factorise(campaign.ratings, count=campaign.rank + _SPARE_DIRECTIONS).directions
        test = compressed_test(test.ratings, test.axis, test.alpha, np.vstack([test.directions, further]))
    users = np.flatnonzero(_eligible(campaign))
    users = users[np.argsort(-campaign.tops[users], kind="stable")]
    coordinates = (campaign.ratings @ test.directions.T)[users]
    return Candidates(test, users, test.truthful_column[users], campaign.tops[users] * campaign.scale, coordinates)


def _eligible(campaign: Campaign) -> np.ndarray:
    """In the paper's two classes the majority; otherwise all who rate some item above every target."""
    if not campaign.departure:
        return campaign.blocks.majority
    if campaign.pair and campaign.pair.membership:
        return ~campaign.pair.minority
    return (campaign.tops > 0) & ~campaign.fans


def _shortlist(worth: np.ndarray, count: int) -> np.ndarray:
    """The positions of the `count` highest values, in ascending order of position."""
    return np.arange(worth.size) if count >= worth.size else np.sort(np.argpartition(-worth, count)[:count])


def _best(worth: np.ndarray, count: int) -> np.ndarray:
    best = np.argpartition(-worth, count - 1)[:count] if count > 1 else np.array([worth.argmax()])
    return best[np.argsort(-worth[best], kind="stable")]
