"""A learner's fit before anyone acts, which all the scenarios of a draw share."""

import numpy as np
from scipy import sparse

from .ease_update import BestUnseen
from .learners.ease import Ease
from .learners.protocol import Learner, is_seeded
from .lists import EMPTY, top_lists

_SEEDS = 2**32


class TruthfulFit:
    """Everyone's lists from the `seen` interactions: `before`, and `retrained` with another seed."""

    def __init__(self, learner: Learner, seen: sparse.csr_array, seed: int, top: int) -> None:
        self._learner, self._seen, self._seed, self._top = learner, seen, seed, top
        everyone = np.arange(seen.shape[0])
        self._shortlists = BestUnseen(learner.fit(seen, seed), top) if isinstance(learner, Ease) else None
        self.before = self._shortlists.lists if self._shortlists else self._refit(seen, seed, everyone)
        self.retrained = self._refit(seen, seed + _SEEDS // 2, everyone) if is_seeded(learner) else self.before

    def after(self, change: sparse.csr_array, audience: np.ndarray) -> np.ndarray:
        """The lists with the same seed once the change is made. Users outside the `audience` get empty ones."""
        lists = np.full_like(self.before, EMPTY)
        if not change.nnz:
            lists[audience] = self.before[audience]
        elif self._shortlists and self._shortlists.can_update(change):
            lists[audience] = self._shortlists.lists_after(change, audience)
        else:
            lists[audience] = self._refit(self._seen + change, self._seed, audience)
        return lists

    def _refit(self, interactions: sparse.csr_array, seed: int, users: np.ndarray) -> np.ndarray:
        # A copy, as a learner that weights its input in place would spoil every later fit.
        return top_lists(self._learner.fit(interactions.copy(), seed % _SEEDS), self._seen, users, self._top)
