"""A plan for one learner and one set of ratings."""

from collections.abc import Mapping

import numpy as np

from ....data import limits
from ...quantities import check_whole
from ..edits import Edit
from ..learners.ease import Ease
from ..learners.protocol import Learner
from ..truthful import TruthfulFit
from .goals import Goal, Referee
from .levers import has_levers, levers_of
from .margins import Margins, margins_of
from .search import best_clicks

MOST_CLICKS = 1_000_000

_FORESEEABLE_SHARE = 0.05
"""Up to this many clicks for each user, the levers foresee a refit well."""


def check_budget(clicks: int) -> int:
    check_whole(clicks, "clicks", 1)
    limits.check_limit(clicks, MOST_CLICKS, "clicks", "The budget")
    return int(clicks)


def ladder(most: int) -> list[int]:
    """Budgets that rise by about half, up to `most`. A longer ladder has the same rungs, so it finds no less."""
    rungs = {times * 2**power for times in (1, 3) for power in range(most.bit_length())}
    return [*sorted(rung for rung in rungs if rung < most), most]


def planned_on(name: str, learners: Mapping[str, Learner]) -> tuple[str, Learner]:
    """The learner itself, if its scores can be worked out without a refit, and else EASE in its place."""
    return (name, learners[name]) if has_levers(learners[name]) else ("ease", learners.get("ease", Ease()))


class Planner:
    """Plans for any budget from one truthful fit."""

    def __init__(self, fit: TruthfulFit, goal: Goal) -> None:
        learner, seen, feedback = fit.learner, fit.seen, fit.feedback
        self._rating, self._rated, self._referee = feedback.added, seen.tocsc(), Referee(fit, goal)
        self._levers = levers_of(learner, fit.scorer, feedback.given_to(learner, seen), feedback.added)
        items, *margins = margins_of(fit.scorer, seen, goal.target, goal.top)
        counted = goal.counted(feedback.likes(seen))
        self._margins = Margins(items, *(np.where(counted, each, -np.inf) for each in margins))

    def plan(self, clicks: int, volunteers: np.ndarray) -> Edit:
        """A large campaign moves the whole model, which no lever foresees. So smaller ones are tried beside it."""
        most = min(clicks, len(volunteers) * len(self._margins.items))
        foreseeable = _FORESEEABLE_SHARE * self._rated.shape[0]
        plans = [self.search(budget, volunteers) for budget in ladder(most) if budget > foreseeable or budget == most]
        return max(plans, key=lambda plan: self._referee.outcome(plan).after) if plans[1:] else plans[0]

    def search(self, clicks: int, volunteers: np.ndarray) -> Edit:
        """The plan that the levers say is best."""
        is_volunteer = np.isin(np.arange(self._rated.shape[0]), volunteers)

        def free(item: int) -> np.ndarray:
            users = is_volunteer.copy()
            users[self._rated.indices[self._rated.indptr[item] : self._rated.indptr[item + 1]]] = False
            return users

        users, items = best_clicks(self._margins, self._levers, free, clicks)
        order = np.lexsort((users, items))
        return Edit.alike(users[order], items[order], self._rating)
