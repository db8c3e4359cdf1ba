"""What a plan is for, and how much of it the real learner grants."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..edits import NO_EDIT, Edit
from ..feedback import fans_of
from ..measures import reach_of
from ..truthful import TruthfulFit

AUDIENCES = ("all", "fans")


@dataclass(frozen=True, eq=False)
class Goal:
    """To get one of the `target` items into the `top` places of the lists of the `audience`."""

    target: np.ndarray
    audience: str
    top: int

    def counted(self, likes: sparse.csr_array) -> np.ndarray:
        """Whether each user belongs to the audience."""
        return fans_of(likes, self.target) | (self.audience == "all")


class Outcome(NamedTuple):
    """How many of the `counted` users, who are in the audience and not members, a plan reaches."""

    plan: Edit
    counted: int
    before: int
    after: int


class Referee:
    """Counts the users whom a plan reaches under the real learner."""

    def __init__(self, fit: TruthfulFit, goal: Goal) -> None:
        self.fit, self._target = fit, goal.target
        self._audience = np.flatnonzero(goal.counted(fit.feedback.likes(fit.seen)))

    def outcome(self, plan: Edit, *, refit: bool = False) -> Outcome:
        """With `refit`, from a whole new fit even where an exact update would do."""
        users = self._audience[~np.isin(self._audience, plan.users)]
        after = self.fit.refit(plan, users) if refit and len(plan) else self.fit.after(plan, users)[users]
        return Outcome(plan, len(users), reach_of(self.fit.before[users], self._target), reach_of(after, self._target))

    def confirmed(self, plan: Edit) -> Outcome:
        """A plan that reaches no more users than doing nothing is no plan."""
        found, idle = self.outcome(plan, refit=True), self.outcome(NO_EDIT)
        return found if found.after > idle.after else idle
