"""What the simulation and exposure share: draws, their random numbers, the size of a collective, and running tasks."""

import functools
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager

import numpy as np
from threadpoolctl import ThreadpoolController

from ..data.results import Progress
from .quantities import whole_part
from .workers import Answer, Task, spread


def generator(seed: int, draw: int, choice: int) -> np.random.Generator:
    """Each random choice of a draw has its own generator, so changing one option leaves the other choices the same.

    All scenarios use the same ones, so differences between scenarios do not come from who was drawn.
    """
    return np.random.default_rng([seed, draw, choice])


def batches(draws: int, size: int) -> list[range]:
    """The draws, which count from 1, this many at a time."""
    return [range(first, min(first + size, draws + 1)) for first in range(1, draws + 1, size)]


def head_count(fraction: float, pool: np.ndarray) -> int:
    """How many users of the pool join."""
    return int(whole_part(fraction * len(pool)))


def one_thread(with_scipy: bool = True) -> AbstractContextManager[object]:
    """Limit linear algebra to one thread. More would change how sums round, and workers use the other cores."""
    return _thread_pools(with_scipy).limit(limits=1)


@functools.cache
def _thread_pools(with_scipy: bool) -> ThreadpoolController:
    """Finding the loaded libraries is slow, so it is done once, after SciPy's own BLAS is loaded if it is needed."""
    if with_scipy:
        import scipy.linalg  # noqa: F401
    return ThreadpoolController()


def performed(
    work: Callable[[Task], Answer],
    tasks: Sequence[Task],
    workers: int | None,
    scheduler: str | None,
    progress: Progress,
) -> Iterator[tuple[Task, Answer]]:
    """Each task with its answer, in order."""
    progress(0, len(tasks))
    for done, pair in enumerate(zip(tasks, spread(work, tasks, workers, scheduler), strict=True), 1):
        progress(done, len(tasks))
        yield pair
