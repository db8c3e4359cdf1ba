"""Every learner, scenario and draw, cut into tasks that each share one truthful fit."""

import functools
import itertools
import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from threadpoolctl import threadpool_limits

from ...data.results import Progress
from ..workers import spread
from .learners.protocol import Learner
from .tallies import ScenarioTally
from .trials import Contest, Trials

_DRAWS_PER_FIT = 10


@dataclass(frozen=True, eq=False)
class ExposureSweep:
    """Only the scenarios decide how work is split into tasks, so rounding is the same with any workers."""

    trials: Trials
    learners: Mapping[str, Learner]
    contests: Sequence[Contest]
    draws: int

    def run(
        self, workers: int | None, scheduler: str | None, progress: Progress
    ) -> Iterator[tuple[str, list[ScenarioTally]]]:
        """Each learner's name, with a tally for each scenario."""
        tasks = [(name, draws) for name, learner in self.learners.items() for draws in self._batches(learner)]

        def answers() -> Iterator[tuple[str, list[ScenarioTally]]]:
            progress(0, len(tasks))
            for done, answer in enumerate(spread(self._perform, tasks, workers, scheduler), 1):
                progress(done, len(tasks))
                yield answer

        for name, of_learner in itertools.groupby(answers(), operator.itemgetter(0)):
            yield name, functools.reduce(_added, (tallies for _, tallies in of_learner))

    def _batches(self, learner: Learner) -> list[range]:
        draws, step = range(1, self.draws + 1), 1 if self.trials.fits_vary(learner) else _DRAWS_PER_FIT
        return [draws[first : first + step] for first in range(0, self.draws, step)]

    def _perform(self, task: tuple[str, range]) -> tuple[str, list[ScenarioTally]]:
        import scipy.linalg  # noqa: F401 (its BLAS must be loaded before it can be limited)

        name, draws = task
        # The number of threads would change how sums round. Workers use the other cores.
        with threadpool_limits(1):
            truthful = self.trials.truthful(self.learners[name], draws[0])
            by_draw = ([self.trials.run(contest, draw, *truthful) for contest in self.contests] for draw in draws)
            return name, functools.reduce(_added, by_draw)


def _added(first: list[ScenarioTally], second: list[ScenarioTally]) -> list[ScenarioTally]:
    return list(map(operator.add, first, second))
