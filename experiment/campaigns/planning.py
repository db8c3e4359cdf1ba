"""`plan_campaign`: read the inputs, search, and confirm the plan by a refit."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ...data.errors import InputError, find_name
from ...data.files import StrPath
from ...data.ratings import RatingsSource, ReadingOptions, read_ratings
from ...data.results import Progress, Result, no_progress
from ..draws import generator, one_thread
from ..exposure.detection import SAMPLE, detection_auc
from ..exposure.edits import NO_EDIT, Edit
from ..exposure.feedback import Feedback, feedback_of, given_ratings
from ..exposure.learners.catalogue import gigabytes_needed, learners_of
from ..exposure.learners.protocol import Learner, is_seeded
from ..exposure.measuring import MEMORY, TOP
from ..exposure.plan_files import plan_frame, write_plan
from ..exposure.planner.goals import AUDIENCES, Goal, Referee
from ..exposure.planner.planning import Planner, check_budget, planned_on
from ..exposure.trials import Choice
from ..exposure.truthful import TruthfulFit
from ..quantities import Quantity, check_counts, quantity
from ..scenarios import Targets, targets_of
from ..selection import Selection, user_positions
from ..titles import Titles, titled
from .budgets import least_budget
from .survival import Setup, survival_of

RANDOM_DRAWS = 3


@dataclass(frozen=True, eq=False)
class Campaign(Result):
    """A `plan` with a row for each click, and what a refit of the `learner` makes of it.

    Of the `counted` users, who are in the `audience` and not members, `reach_before` and `reach_after` have a target
    item in their list. `random_gains` are the gains of three random sets of volunteers who add the same items. `auc`
    says how well a detector tells members from others, as in `measure_exposure`. `items` counts each item's clicks.
    The plan is empty if none was found that gains. `planned_on` is "ease" for a learner of your own.
    """

    plan: pd.DataFrame
    items: pd.DataFrame
    learner: str
    planned_on: str
    to: str
    audience: str
    counted: int
    reach_before: int
    reach_after: int
    random_gains: tuple[int, ...]
    auc: float
    generated: bool
    feedback: Feedback = field(repr=False)
    _setup: Setup = field(repr=False)

    @property
    def is_seeded(self) -> bool:
        """Whether the learner starts from a seed. The planner knew it, and `survival` tries others."""
        return is_seeded(self._setup.learner)

    def save(self, path: StrPath) -> None:
        """Write the plan as CSV, which `measure_exposure(plan=path)` reads."""
        write_plan(self.plan, path)

    def survival(self, workers: int | None = 1, progress: Progress = no_progress) -> pd.DataFrame:
        """The gain on other splits, from a planner who sees half of the users, and under the other learners.

        Each row has the means over its `draws`, and the least and greatest gain as `low` and `high`. `kept` is the gain
        as a share of the plan's own.
        """
        if self.plan.empty:
            raise InputError("The plan is empty, so it has no gain that could survive.")
        table = survival_of(self._setup, self.plan, workers, progress)
        return table.assign(kept=table["gain"] / (self.reach_after - self.reach_before))


def plan_campaign(
    ratings: RatingsSource,
    to: Targets,
    clicks: int | None = None,
    *,
    reach: int | None = None,
    learner: str | Learner = "ease",
    settings: Mapping[str, Any] | None = None,
    volunteers: Selection | None = None,
    audience: str = "all",
    liked: Quantity | None = None,
    learn_from: str | None = None,
    top: int = TOP,
    seed: int = 0,
    labels: Titles | None = None,
    memory: float = MEMORY,
    **reading: Unpack[ReadingOptions],
) -> Campaign:
    """Plan who should add which of a target's items, so that the most non-members are recommended one.

    Args:
        ratings, settings, audience, liked, learn_from, top, seed, labels, memory, reading: See `altruism.experiment`.
        to: The target: one item, or a file of items.
        clicks: The budget: the most items that members add in all.
        reach: Find the shortest plan that reaches this many users, by default within as many clicks as there are
            volunteers. If none is found, the best plan is given, and its `reach_after` falls short.
        learner: One learner, as in `measure_exposure`.
        volunteers: The users who may join: a list of ids, or a file with one a line. By default, all.

    Returns:
        A `Campaign`, whose `plan` has a row for each click.

    Example:
        >>> items = ["pop"] * 5 + ["rock", "rock", "jazz"]
        >>> ratings = pd.DataFrame({"user": list("abcdeaba"), "item": items, "rating": 5})
        >>> campaign = plan_campaign(ratings, "jazz", clicks=3, learner="popular", top=1, volunteers=["b", "c"])
        >>> campaign.plan
          user  item  rating
        0    b  jazz     5.0
        1    c  jazz     5.0
        >>> campaign.reach_before, campaign.reach_after
        (0, 2)
    """
    check_counts(seed, top=top, reach=reach)
    if clicks is None and reach is None:
        raise InputError("Give a budget with --clicks, or a number of users to reach with --reach.")
    clicks, memory = clicks if clicks is None else check_budget(clicks), quantity(memory, "memory")
    learners, ratings = learners_of([learner], settings or {}), read_ratings(ratings, **reading)
    (name,), shown, given = learners, titled(ratings, labels), given_ratings(ratings)
    target, *more = targets_of(ratings, to, titles=shown.items)
    if more:
        raise InputError("A campaign has one target. To promote several items, list them in a file.")
    feedback = feedback_of(ratings, given, liked, learn_from)
    goal = Goal(target.items, find_name("audience", audience, AUDIENCES), min(top, len(ratings.items)))
    if not (reachable := int(goal.counted(feedback.likes(given)).sum())):
        raise InputError(f"{target.name}: has no fans, as nobody likes any of its items. Plan for all users.")
    if reach is not None and reach > reachable:
        raise InputError(f"A reach of {reach:,} is more than the {reachable:,} users who count. Choose a lower one.")
    pool = np.arange(len(ratings.users)) if volunteers is None else user_positions(ratings, volunteers)
    stand_in, planners_learner = planned_on(name, learners)
    gigabytes_needed(needed := {stand_in: planners_learner} | learners, given.shape, memory)

    with one_thread():
        fits = {each: TruthfulFit(own, given, feedback, seed, goal.top) for each, own in needed.items()}
        referee = Referee(fits[name], goal)
        plan, counted, before, after = referee.confirmed(
            _best(Planner(fits[stand_in], goal), referee, pool, clicks, reach)
        )
        random_gains = _random_gains(referee, plan, pool, seed)
    members, random = np.unique(plan.users), generator(seed, 1, Choice.DETECTION)
    others = np.setdiff1d(np.arange(len(ratings.users)), members)

    shared = {"to": {target.name: ratings.items[target.items]}, "liked": liked, "learn_from": learn_from}
    shared |= {"top": top, "seed": seed, "memory": memory}
    listed = None if volunteers is None else ratings.users[pool]
    planning = {"clicks": len(plan), "audience": goal.audience, "members": listed}
    return Campaign(
        plan=plan_frame(plan, ratings),
        items=shown.items[plan.items].value_counts().rename_axis("item").reset_index(name="clicks"),
        learner=name,
        planned_on=stand_in,
        to=target.name,
        audience=goal.audience,
        counted=counted,
        reach_before=before,
        reach_after=after,
        random_gains=random_gains,
        auc=detection_auc(plan.applied_to(given), members, others, SAMPLE, random),
        generated=ratings.generated,
        feedback=feedback,
        _setup=Setup(ratings, name, learners[name], shared, planning),
    )


def _best(planner: Planner, referee: Referee, pool: np.ndarray, clicks: int | None, reach: int | None) -> Edit:
    most = clicks or len(pool)
    if reach is None:
        return planner.plan(most, pool)
    if referee.outcome(NO_EDIT).after >= reach:
        return NO_EDIT
    return least_budget(lambda budget: referee.outcome(planner.search(budget, pool)), reach, most)


def _random_gains(referee: Referee, plan: Edit, pool: np.ndarray, seed: int) -> tuple[int, ...]:
    """Each item gets as many clicks, from random volunteers who lack it."""
    seen, gains = referee.fit.seen, []
    for draw in range(1, RANDOM_DRAWS + 1):
        random, parts = generator(seed, draw, Choice.MEMBERS), []
        for item, clicks in zip(*np.unique(plan.items, return_counts=True), strict=True):
            members = random.choice(np.setdiff1d(pool, seen[:, [item]].nonzero()[0]), clicks, replace=False)
            parts.append(Edit.alike(members, np.full(clicks, item), referee.fit.feedback.added))
        found = referee.outcome(Edit.joined(parts))
        gains.append(found.after - found.before)
    return tuple(gains)
