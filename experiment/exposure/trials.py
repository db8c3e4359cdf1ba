"""One draw of one scenario: split, recruit, act, learn again and measure."""

import enum
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from .collectives import Collective, fans_of
from .control import control_change
from .learners.protocol import Learner, is_seeded
from .measures import Yardstick, places_of, replaced_share
from .splitting import Split, split
from .tallies import CONDITIONS, ScenarioTally
from .truthful import TruthfulFit


class _Stream(enum.IntEnum):
    """Each random choice has its own generator, so changing one option leaves the other choices the same."""

    SPLIT = 0
    MEMBERS = 1
    ITEMS = 2
    CONTROL = 3


@dataclass(frozen=True, eq=False)
class Contest:
    """A scenario: a collective, whose target is measured, and perhaps a rival that acts at the same time."""

    own: Collective
    rival: Collective | None

    @property
    def collectives(self) -> list[Collective]:
        return [self.own, self.rival] if self.rival else [self.own]


@dataclass(frozen=True, eq=False)
class Trials:
    """What all scenarios have in common. Draws count from 1."""

    interactions: sparse.csr_array
    top: int
    holdout: float
    control: bool
    seed: int

    def fits_vary(self, learner: Learner) -> bool:
        """Whether each draw has a truthful fit of its own."""
        return self.holdout > 0 or is_seeded(learner)

    def draws_vary(self, learner: Learner, contest: Contest) -> bool:
        return self.fits_vary(learner) or self.control or not all(each.is_fixed for each in contest.collectives)

    def truthful(self, learner: Learner, draw: int) -> tuple[Split, TruthfulFit]:
        parts = split(self.interactions, self.holdout, self._random(draw, _Stream.SPLIT))
        return parts, TruthfulFit(learner, parts.seen, self.seed + draw - 1, self.top)

    def run(self, contest: Contest, draw: int, parts: Split, fit: TruthfulFit) -> ScenarioTally:
        seen, members = parts.seen, self._members(contest, draw, parts.seen)
        changes = [
            collective.change(seen, members[side], self._random(draw, _Stream.ITEMS, side))
            for side, collective in enumerate(contest.collectives)
        ]
        actions = [changes, self._controls(contest, draw, seen, changes)] if self.control else [changes]
        outside = ~np.isin(np.arange(seen.shape[0]), np.concatenate(members))
        after, *control = (fit.after(sum(action[1:], action[0]), np.flatnonzero(outside)) for action in actions)
        lists = [fit.before, after, fit.retrained, *control]

        target = contest.own.target
        yardstick = Yardstick(parts.held_out, target.items, fans_of(self.interactions, target), self.top)
        values = np.array([yardstick.values(each) * outside for each in lists])
        audience_lists = dict(zip(CONDITIONS, (each[outside] for each in lists), strict=False))
        places = np.array([places_of(audience_lists[condition], seen.shape[1]) for condition in ("before", "after")])
        facts = {"draw": draw, **_facts(contest, members, actions, audience_lists)}
        return ScenarioTally.of_draw(values, yardstick.counted & outside, places, facts)

    def _members(self, contest: Contest, draw: int, seen: sparse.csr_array) -> list[np.ndarray]:
        """Nobody joins both sides. The rival recruits first, so that it is the same at every size of the collective."""
        own, rival, nobody = contest.own, contest.rival, np.empty(0, int)
        if rival is None:
            return [own.members(seen, nobody, self._random(draw, _Stream.MEMBERS))]
        rivals = rival.members(seen, own.pool if own.listed else nobody, self._random(draw, _Stream.MEMBERS, 1))
        return [own.members(seen, rivals, self._random(draw, _Stream.MEMBERS)), rivals]

    def _controls(
        self, contest: Contest, draw: int, seen: sparse.csr_array, changes: list[sparse.csr_array]
    ) -> list[sparse.csr_array]:
        targets = np.concatenate([collective.target.items for collective in contest.collectives])
        allowed = ~np.isin(np.arange(seen.shape[1]), targets)
        return [
            control_change(collective, changes[side], seen, allowed, self._random(draw, _Stream.CONTROL, side))
            for side, collective in enumerate(contest.collectives)
        ]

    def _random(self, draw: int, stream: _Stream, side: int = 0) -> np.random.Generator:
        return np.random.default_rng([self.seed, draw, stream + side * len(_Stream)])


def _facts(
    contest: Contest, members: list[np.ndarray], actions: list[list[sparse.csr_array]], lists: dict[str, np.ndarray]
) -> dict[str, float]:
    def reach(collective: Collective, condition: str) -> int:
        return int(np.isin(lists[condition], collective.target.items).any(axis=1).sum())

    facts: dict[str, float] = {"members": len(members[0])}
    facts |= {f"reach_{condition}": reach(contest.own, condition) for condition in lists}
    facts["non_members"] = len(lists["before"])
    facts |= {name: action[0].nnz for name, action in zip(("changes", "control_changes"), actions, strict=False)}
    facts |= {
        f"replaced_{condition}": replaced_share(lists["before"], lists[condition]) for condition in list(lists)[1:]
    }
    if contest.rival:
        facts["rival_members"] = len(members[1])
        facts |= {f"rival_reach_{condition}": reach(contest.rival, condition) for condition in ("before", "after")}
    return facts
