"""Many scenarios and many draws, cut into tasks and gathered into arrays."""

import functools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from ..data import limits
from ..data.errors import InputError
from ..data.ratings import Ratings
from ..data.results import Progress, no_progress
from ..theory.lanczos import RankLimitError
from ..theory.relearning import WideLearner
from .baseline import Baseline
from .draws import batches, one_thread, performed
from .scenarios import Scenario
from .sweep_results import SweepResults
from .trials import DRAWS_AT_ONCE, TrialResult, run_trials

_RATINGS_PER_TASK = 100_000_000


@dataclass(frozen=True)
class Task:
    """Some draws of the scenarios that start at position `first`."""

    first: int
    scenarios: Sequence[Scenario]
    draws: range
    control: bool


@dataclass(frozen=True)
class Sweeper:
    """Runs scenarios against a baseline. The answers do not depend on `workers` or `scheduler`."""

    baseline: Baseline
    workers: int | None = 1
    scheduler: str | None = None

    def run(
        self, scenarios: Sequence[Scenario], draws: int, control: bool = False, progress: Progress = no_progress
    ) -> SweepResults:
        self.check_size(len(scenarios), draws)
        outcomes = np.empty((len(scenarios), draws, len(TrialResult._fields)))
        welfare = np.zeros((len(scenarios), len(self.baseline.group_items)))
        tasks, work = self._tasks(scenarios, draws, control), functools.partial(_perform, self.baseline)
        for task, (found, sums) in performed(work, tasks, self.workers, self.scheduler, progress):
            rows = slice(task.first, task.first + len(task.scenarios))
            outcomes[rows, task.draws[0] - 1 : task.draws[-1]] = found
            welfare[rows] += sums
        fields = dict(zip(TrialResult._fields, np.moveaxis(outcomes, 2, 0), strict=True))
        return SweepResults(self.baseline, scenarios, fields, welfare / draws)

    def check_size(self, scenarios: int, draws: int) -> None:
        limits.check_limit(scenarios * draws, limits.SIMULATIONS, "scenarios times draws", "The grid")
        limits.check_limit(
            scenarios * len(self.baseline.group_items), limits.CELLS, "scenarios times groups", "The grid"
        )

    def _tasks(self, scenarios: Sequence[Scenario], draws: int, control: bool) -> list[Task]:
        """Short tasks. Only the matrix decides how draws are split among them, so rounding is the same in any grid."""
        trials = min(max(_RATINGS_PER_TASK // self.baseline.cost, 1), 1000)
        block = min(trials, DRAWS_AT_ONCE, draws)
        step = trials // block
        return [
            Task(first, scenarios[first : first + step], batch, control)
            for batch in batches(draws, block)
            for first in range(0, len(scenarios), step)
        ]


def _perform(baseline: Baseline, task: Task) -> tuple[np.ndarray, np.ndarray]:
    with one_thread(isinstance(baseline.learner, WideLearner)):
        return run_trials(baseline, task.scenarios, task.draws, task.control)


@contextmanager
def learning_from(ratings: Ratings) -> Iterator[None]:
    """Run the learner on one thread, and turn its refusal of a very high rank into advice.

    On matrices this thin, BLAS threads gain nothing, and on a busy machine they wait for each other many times over.
    """
    try:
        with one_thread(not isinstance(ratings.values, np.ndarray)):
            yield
    except RankLimitError as error:
        raise InputError(f"{ratings.source}: {error}. Choose a higher alpha or a lower rank.") from None
