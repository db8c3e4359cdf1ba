"""A learner's fit before anyone acts, which all the scenarios of a draw share."""

from functools import cached_property

import numpy as np
from scipy import sparse

from ...data.errors import InputError
from .ease_update import BestUnseen
from .edits import Edit
from .feedback import Feedback
from .learners.ease import EaseFit
from .learners.protocol import Learner, Scorer, is_seeded
from .lists import EMPTY, top_lists

_SEEDS = 2**32


class TruthfulFit:
    """Everyone's lists from the `seen` ratings: `before`, and `retrained` with another seed."""

    def __init__(self, learner: Learner, seen: sparse.csr_array, feedback: Feedback, seed: int, top: int) -> None:
        self.learner, self.seen, self.feedback, self.top, self._seed = learner, seen, feedback, top, seed
        self.scorer = self._fitted(seen, seed)

    @cached_property
    def before(self) -> np.ndarray:
        lists = self._shortlists.lists if self._shortlists else self._lists(self.scorer, self._everyone)
        if (lists == EMPTY).all() and np.isnan(sparse.csr_array(self.scorer(self._everyone[:1])).data).any():
            raise InputError("The learner gave no score but NaN, so it lists nothing. Check that its fit converges.")
        return lists

    @cached_property
    def retrained(self) -> np.ndarray:
        if not is_seeded(self.learner):
            return self.before
        return self._lists(self._fitted(self.seen, self._seed + _SEEDS // 2), self._everyone)

    def after(self, edit: Edit, audience: np.ndarray) -> np.ndarray:
        """The lists with the same seed once the edit is made. Users outside the `audience` get empty ones."""
        lists = np.full_like(self.before, EMPTY)
        if not len(edit):
            lists[audience] = self.before[audience]
        elif self._shortlists and self._shortlists.can_update(edit.items):
            change = self.feedback.interactions(edit.applied_to(self.seen)) - self._shortlists.interactions
            lists[audience] = self._shortlists.lists_after(change, audience)
        else:
            lists[audience] = self.refit(edit, audience)
        return lists

    def refit(self, edit: Edit, users: np.ndarray) -> np.ndarray:
        """The lists of these users from a whole new fit, with no short cut."""
        return self._lists(self._fitted(edit.applied_to(self.seen), self._seed), users)

    @cached_property
    def _shortlists(self) -> BestUnseen | None:
        return BestUnseen(self.scorer, self.seen, self.top) if isinstance(self.scorer, EaseFit) else None

    @property
    def _everyone(self) -> np.ndarray:
        return np.arange(self.seen.shape[0])

    def _fitted(self, ratings: sparse.csr_array, seed: int) -> Scorer:
        scorer = self.learner.fit(self.feedback.given_to(self.learner, ratings), seed % _SEEDS)
        if not callable(scorer):
            raise InputError(
                f"{type(self.learner).__name__}.fit returned {type(scorer).__name__}. It must return a function from "
                "users' row numbers to their scores."
            )
        return scorer

    def _lists(self, scorer: Scorer, users: np.ndarray) -> np.ndarray:
        return top_lists(scorer, self.seen, users, self.top)
