"""Every learner, scenario and draw, cut into tasks that each share one truthful fit."""

import functools
import itertools
import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ...data.errors import InputError
from ...data.results import Progress
from ..draws import batches, one_thread, performed
from .collectives import Planned
from .edits import Edit
from .learners.protocol import Learner, is_seeded
from .planner.planning import planned_on
from .splitting import Split
from .tallies import Tally
from .trials import Cast, Contest, Trials
from .truthful import TruthfulFit

_DRAWS_PER_FIT = 10


@dataclass(frozen=True, eq=False)
class ExposureSweep:
    """Only the scenarios decide how work is split into tasks, so rounding is the same with any workers.

    With `one_population`, a draw measures only the users who join in none of its scenarios, under any learner. So all
    `plans` are made first. They are by the learner that they are made on and the draw, and then by scenario.
    """

    trials: Trials
    learners: Mapping[str, Learner]
    contests: Sequence[Contest]
    draws: int
    one_population: bool
    plans: Mapping[tuple[str, int], Sequence[Edit | None]] = field(default_factory=dict)

    @property
    def planners(self) -> dict[str, tuple[str, Learner]]:
        """For each learner, the one that its plans are made on. Without a planned collective there are none."""
        if not any(isinstance(contest.own, Planned) for contest in self.contests):
            return {}
        return {name: planned_on(name, self.learners) for name in self.learners}

    def draws_vary(self, name: str, contest: Contest) -> bool:
        together = self.contests if self.one_population else [contest]
        planners = self.planners.values() if any(isinstance(each.own, Planned) for each in together) else []
        by_chance = not all(each.is_fixed for each in together) or any(is_seeded(each) for _, each in planners)
        return by_chance or self.trials.control or self.trials.fits_vary(self.learners[name])

    def run(self, workers: int | None, scheduler: str | None, progress: Progress) -> Iterator[tuple[str, list[Tally]]]:
        """Each learner's name, with a tally for each scenario."""
        to_plan = list(dict.fromkeys(self._plan_key(*each) for each in itertools.product(self.planners, self._numbers)))
        to_measure = [(name, draws) for name, learner in self.learners.items() for draws in self._batches(learner)]

        def counting_from(first: int) -> Progress:
            return lambda done, _: progress(first + done, len(to_plan) + len(to_measure))

        plans = dict(performed(self._plan, to_plan, workers, scheduler, counting_from(0))) if to_plan else {}
        measure = replace(self, plans=plans)._measure
        answers = performed(measure, to_measure, workers, scheduler, counting_from(len(to_plan)))
        for name, of_learner in itertools.groupby(answers, lambda answer: answer[0][0]):
            yield name, functools.reduce(_added, (tallies for _, tallies in of_learner))

    @property
    def _numbers(self) -> range:
        return range(1, self.draws + 1)

    def _plan_key(self, name: str, draw: int) -> tuple[str, int]:
        """Where every draw would give the same plans, the first one's serve for all."""
        planner, learner = self.planners[name]
        is_fixed = all(each.is_fixed for each in self.contests if isinstance(each.own, Planned))
        return planner, 1 if is_fixed and not self.trials.fits_vary(learner) else draw

    def _batches(self, learner: Learner) -> list[range]:
        return batches(self.draws, 1 if self.trials.fits_vary(learner) else _DRAWS_PER_FIT)

    def _plan(self, task: tuple[str, int]) -> list[Edit | None]:
        name, draw = task
        with one_thread():
            return self.trials.plans(self.contests, dict(self.planners.values())[name], draw)

    def _measure(self, task: tuple[str, range]) -> list[Tally]:
        name, draws = task
        with one_thread():
            parts = self.trials.split(draws[0])
            fit = self.trials.truthful(self.learners[name], draws[0], parts.seen)
            return functools.reduce(_added, (self._draw(name, draw, parts, fit) for draw in draws))

    def _draw(self, name: str, draw: int, parts: Split, fit: TruthfulFit) -> list[Tally]:
        casts = self._casts(name, draw, parts)
        elsewhere = [plan.users for each in self.planners for plan in self.plans[self._plan_key(each, draw)] if plan]
        anyone = np.concatenate([*(cast.everyone for cast in casts), *elsewhere])
        tallies = []
        for contest, cast in zip(self.contests, casts, strict=True):
            population = ~np.isin(np.arange(parts.seen.shape[0]), anyone if self.one_population else cast.everyone)
            if not population.any():
                raise InputError("Every user joins in some scenario, so none is left to measure. Choose fewer members.")
            tallies.append(self.trials.run(contest, draw, cast, population, parts, fit))
        return tallies

    def _casts(self, name: str, draw: int, parts: Split) -> list[Cast]:
        plans = self.plans[self._plan_key(name, draw)] if self.plans else [None] * len(self.contests)
        return [
            self.trials.cast(contest, draw, parts.seen, plan)
            for contest, plan in zip(self.contests, plans, strict=True)
        ]


def _added(first: list[Tally], second: list[Tally]) -> list[Tally]:
    return list(map(operator.add, first, second))
