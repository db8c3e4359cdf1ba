"""One draw of every scenario: split, recruit, act, learn again and measure."""

import enum
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..draws import generator
from .collectives import Collective, Crowd, Planned, Scripted
from .control import control_edit
from .detection import detection_auc
from .edits import Edit
from .feedback import Feedback, fans_of
from .learners.protocol import Learner, is_seeded
from .lists import EMPTY
from .measures import Yardstick, reach_of, replaced_share
from .planner.goals import Goal
from .planner.planning import Planner
from .splitting import Split, split
from .tallies import Condition, Tally
from .truthful import TruthfulFit

_NOBODY = np.empty(0, int)


class Choice(enum.IntEnum):
    """The random choices of a draw, by the numbers of their generators."""

    SPLIT = 0
    MEMBERS = 1
    ITEMS = 2
    CONTROL = 3
    RIVAL_MEMBERS = 5
    RIVAL_ITEMS = 6
    RIVAL_CONTROL = 7
    PLANNERS_VIEW = 8
    DETECTION = 9


@dataclass(frozen=True, eq=False)
class Contest:
    """A scenario: a collective, whose target is measured, and perhaps a rival that acts at the same time."""

    own: Collective
    rival: Crowd | None

    @property
    def collectives(self) -> list[Collective]:
        return [self.own, self.rival] if self.rival else [self.own]

    @property
    def ratings(self) -> set[float]:
        """Those that a crowd or a written plan gives."""
        of_crowds = {each.rating for each in self.collectives if isinstance(each, Crowd)}
        return of_crowds.union(self.own.plan.ratings.tolist() if isinstance(self.own, Scripted) else ())

    @property
    def is_fixed(self) -> bool:
        """Whether chance has no part in who acts on what."""
        own = self.own
        follows_chance = (isinstance(own, Crowd) and not own.is_fixed) or (isinstance(own, Planned) and own.sees < 1)
        return not follows_chance and (self.rival is None or self.rival.is_fixed)


@dataclass(frozen=True, eq=False)
class Cast:
    """Who takes part in a scenario's draw. `plan` is what the members do, unless they are a crowd."""

    members: np.ndarray
    rivals: np.ndarray
    plan: Edit | None

    @property
    def everyone(self) -> np.ndarray:
        return np.concatenate([self.members, self.rivals])


@dataclass(frozen=True, eq=False)
class Trials:
    """What all scenarios have in common. `times` are those of the `ratings`, if the latest are held out.

    `sample` is how many members, and how many others, the detector scores in a draw.
    """

    ratings: sparse.csr_array
    times: np.ndarray | None
    feedback: Feedback
    top: int
    holdout: float
    control: bool
    seed: int
    sample: int

    def fits_vary(self, learner: Learner) -> bool:
        """Whether each draw has a truthful fit of its own."""
        return self.holdout > 0 or is_seeded(learner)

    def split(self, draw: int) -> Split:
        return split(self.ratings, self.holdout, self._random(draw, Choice.SPLIT), self.times)

    def truthful(self, learner: Learner, draw: int, seen: sparse.csr_array) -> TruthfulFit:
        return TruthfulFit(learner, seen, self.feedback, self.seed + draw - 1, self.top)

    def plans(self, contests: Iterable[Contest], learner: Learner, draw: int) -> list[Edit | None]:
        """A plan for each contest that needs one, from the seen ratings of the users whom their planner sees."""
        seen, plans, planners = self.split(draw).seen, [], {}
        queue = self._random(draw, Choice.PLANNERS_VIEW).permutation(seen.shape[0])
        for contest in contests:
            if not isinstance(own := contest.own, Planned):
                plans.append(None)
                continue
            in_view = np.sort(queue[: max(1, round(own.sees * len(queue)))])
            if (key := (own.target, own.audience, own.sees)) not in planners:
                goal = Goal(own.target.items, own.audience, self.top)
                planners = {key: Planner(self.truthful(learner, draw, seen[in_view]), goal)}
            volunteers = np.setdiff1d(own.pool, self._rivals(contest, draw, seen))
            plan = planners[key].plan(own.clicks, np.flatnonzero(np.isin(in_view, volunteers)))
            plans.append(Edit(in_view[plan.users], plan.items, plan.ratings))
        return plans

    def cast(self, contest: Contest, draw: int, seen: sparse.csr_array, plan: Edit | None) -> Cast:
        """Nobody joins both sides. The rival recruits first, so that it is the same at every size of the collective."""
        own, rivals = contest.own, self._rivals(contest, draw, seen)
        if isinstance(own, Crowd):
            return Cast(own.members(seen, self.feedback, rivals, self._random(draw, Choice.MEMBERS)), rivals, None)
        plan = own.plan if isinstance(own, Scripted) else plan
        assert plan is not None
        return Cast(np.unique(plan.users), rivals, plan)

    def run(
        self, contest: Contest, draw: int, cast: Cast, population: np.ndarray, parts: Split, fit: TruthfulFit
    ) -> Tally:
        """`population` says which users are measured. It has no member of either side."""
        acts, audience = self._acts(contest, draw, cast, parts.seen), np.flatnonzero(population)
        lists = {
            Condition.BEFORE: np.where(population[:, None], fit.before, EMPTY),
            Condition.RETRAINED: np.where(population[:, None], fit.retrained, EMPTY),
            **{condition: fit.after(Edit.joined(edits), audience) for condition, edits in acts.items()},
        }
        facts = {"draw": draw, "members": len(cast.members), "non_members": len(audience)}
        facts |= _facts(contest, cast, acts, lists) | {"auc": self._auc(draw, cast, acts, audience, parts.seen)}
        target = contest.own.target.items
        fans = fans_of(self.feedback.likes(self.ratings[:, target]), np.arange(len(target)))
        for each in (Condition.BEFORE, Condition.AFTER):
            facts[f"fans_reach_{each}"] = reach_of(lists[each][fans], target)
        yardstick = Yardstick(self.feedback.likes(parts.held_out), target, fans, population, self.top)
        return Tally.of_draw(lists, yardstick, self.ratings.shape[1], facts)

    def _rivals(self, contest: Contest, draw: int, seen: sparse.csr_array) -> np.ndarray:
        own, rival, random = contest.own, contest.rival, self._random(draw, Choice.RIVAL_MEMBERS)
        return rival.members(seen, self.feedback, own.pool if own.listed else _NOBODY, random) if rival else _NOBODY

    def _acts(self, contest: Contest, draw: int, cast: Cast, seen: sparse.csr_array) -> dict[Condition, list[Edit]]:
        """In each condition in which anyone acts, the collective's edit and then any rival's."""
        own, rival = contest.own, contest.rival
        plan = own.edit(seen, cast.members, self._random(draw, Choice.ITEMS)) if isinstance(own, Crowd) else cast.plan
        assert plan is not None
        plan = plan.changing(seen)
        acts = {Condition.AFTER: [plan]}
        if rival:
            acts[Condition.AFTER].append(rival.edit(seen, cast.rivals, self._random(draw, Choice.RIVAL_ITEMS)))
            acts[Condition.UNOPPOSED] = [plan]
        if self.control:
            targets = np.concatenate([plan.items, *(each.target.items for each in contest.collectives)])
            allowed, choices = ~np.isin(np.arange(seen.shape[1]), targets), (Choice.CONTROL, Choice.RIVAL_CONTROL)
            acts[Condition.CONTROL] = [
                control_edit(collective, edit, seen, allowed, self._random(draw, choice))
                for collective, edit, choice in zip(contest.collectives, acts[Condition.AFTER], choices, strict=False)
            ]
        return acts

    def _auc(
        self, draw: int, cast: Cast, acts: Mapping[Condition, list[Edit]], others: np.ndarray, seen: sparse.csr_array
    ) -> float:
        acted, random = Edit.joined(acts[Condition.AFTER]).applied_to(seen), self._random(draw, Choice.DETECTION)
        return detection_auc(acted, cast.members, others, self.sample, random)

    def _random(self, draw: int, choice: Choice) -> np.random.Generator:
        return generator(self.seed, draw, choice)


def _facts(
    contest: Contest, cast: Cast, acts: Mapping[Condition, list[Edit]], lists: Mapping[Condition, np.ndarray]
) -> dict[str, float]:
    before, conditions = lists[Condition.BEFORE], [each for each in Condition if each in lists]
    facts: dict[str, float] = {f"reach_{each}": reach_of(lists[each], contest.own.target.items) for each in conditions}
    facts["changes"] = len(acts[Condition.AFTER][0])
    if Condition.CONTROL in acts:
        facts["control_changes"] = len(acts[Condition.CONTROL][0])
    facts |= {f"replaced_{each}": replaced_share(before, lists[each]) for each in conditions[1:]}
    if rival := contest.rival:
        facts["rival_members"] = len(cast.rivals)
        for each in (Condition.BEFORE, Condition.AFTER):
            facts[f"rival_reach_{each}"] = reach_of(lists[each], rival.target.items)
    return facts
