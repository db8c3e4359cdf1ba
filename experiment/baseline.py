"""What all trials on one matrix share: the learner, the pool, the groups and the truthful outcomes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..data.errors import InputError
from ..data.ratings import Ratings
from ..theory.learner import Recommendation, at_rank, chosen_rank
from ..theory.precision import TOLERANCE
from ..theory.relearning import learner_of
from .groups import NO_GROUP, favourites
from .scenarios import Pool, Target

_SPARSE_PASSES, _SPARSE_OVERHEAD = 30, 2_000_000


@dataclass(frozen=True, eq=False)
class TruthfulOutcome:
    """The learner's result at one rank when nobody uprates. A utility from `least` to `most` counts as unchanged."""

    welfare: float
    group_welfare: np.ndarray
    recommendation: Recommendation
    least: np.ndarray
    most: np.ndarray


class Audience(NamedTuple):
    """The expected number of users who are shown a target, and the chance of it for each user of the pool."""

    size: float
    pool: np.ndarray


class Baseline:
    """The data that all trials share, which each worker gets. Users are reordered so that the pool comes first."""

    def __init__(self, ratings: Ratings, pool: Pool, seed: int) -> None:
        groups = favourites(ratings.values)
        others = groups != NO_GROUP  # users who rate nothing neither move the learner nor gain from it
        if not others.any():
            raise InputError(f"{ratings.source}: every rating is 0, so there is nothing to recommend from.")
        self.group_items, self.group_sizes = np.unique(groups[others], return_counts=True)
        others[pool.users] = False
        users = np.concatenate([pool.users, np.flatnonzero(others)[np.argsort(groups[others], kind="stable")]])
        self.learner = learner_of(ratings.values[users])
        self.items, self.pool, self.seed = ratings.items.to_numpy(), pool, seed
        # Summing consecutive users of the same group is far quicker than adding users to groups one by one.
        self._runs = np.flatnonzero(np.diff(groups[users], prepend=NO_GROUP - 1))
        self._run_groups = np.searchsorted(self.group_items, groups[users[self._runs]])
        self._truths: dict[int, TruthfulOutcome] = {}
        self._audiences: dict[tuple[int, bytes], Audience] = {}

    def rank_before(self, alpha: float) -> int:
        return chosen_rank(self.learner.factors(alpha).singular_values, alpha)

    def alpha_for(self, rank: int) -> float:
        """The least alpha at which the truthful learner keeps no more than `rank` dimensions."""
        return self.learner.factors(count=rank + 1).value_after(rank)

    def truth(self, rank: int) -> TruthfulOutcome:
        if rank not in self._truths:
            ratings, factors = self.learner.ratings, self.learner.factors(count=rank + 1)
            found = at_rank(ratings, factors, min(rank, chosen_rank(factors.singular_values, 0)))
            utilities = found.utilities(ratings)
            self._truths[rank] = TruthfulOutcome(
                float(utilities.sum()),
                self.by_group(utilities),
                found,
                utilities * (1 - TOLERANCE),
                utilities * (1 + TOLERANCE),
            )
        return self._truths[rank]

    def audience(self, rank: int, items: np.ndarray) -> Audience:
        """Who is shown one of these items when nobody uprates."""
        if (key := (rank, items.tobytes())) not in self._audiences:
            shown = self.truth(rank).recommendation.shown(items).astype(float)
            self._audiences[key] = Audience(float(shown.sum()), shown[: len(self.pool.users)].copy())
        return self._audiences[key]

    def by_group(self, utilities: np.ndarray) -> np.ndarray:
        return np.bincount(self._run_groups, np.add.reduceat(utilities, self._runs), len(self.group_items))

    @property
    def cost(self) -> int:
        """About how many ratings one run of the learner reads."""
        ratings = self.learner.ratings
        return ratings.size if isinstance(ratings, np.ndarray) else ratings.size * _SPARSE_PASSES + _SPARSE_OVERHEAD

    def other_items(self, target: Target) -> np.ndarray:
        """What a control may uprate: anything but the target and the collective's own favourite."""
        other = np.ones(len(self.items), bool)
        other[target.items] = False
        other[[] if self.pool.source is None else self.pool.source] = False
        return np.flatnonzero(other)
