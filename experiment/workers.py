"""Where the tasks of a sweep run: in this process, on this machine's cores, or on a Dask cluster."""

import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from functools import partial
from typing import Any, TypeVar

from ..data.errors import InputError, install_advice
from ..data.processes import usable_cores, worker_pool

Task = TypeVar("Task")
Answer = TypeVar("Answer")

_TRIAL_SECONDS, _STARTING_SECONDS = 0.25, 2
_LEAST_CORE_SHARE = 0.8
"""A process that gets less than this share of a core is on a busy machine, where more processes would not help."""
_CONNECT_SECONDS = 10
_FIRST_WORKER_SECONDS = 60

_work: Callable[[Any], Any]


def spread(
    work: Callable[[Task], Answer], tasks: Sequence[Task], workers: int | None, scheduler: str | None
) -> Iterator[Answer]:
    """`map(work, tasks)`, with `work` sent to each worker once.

    `workers` is the most processes to use, or None for every core. They start only if they will save time.
    """
    if scheduler is not None:
        yield from _on_cluster(work, tasks, scheduler)
        return
    most, waited, worked = usable_cores(workers), 0.0, 0.0
    for done, task in enumerate(tasks):
        left = len(tasks) - done
        useful = min(most, left)
        # The first task also fills caches, so the pace is judged only after a while.
        judged = done > 0 and waited > _TRIAL_SECONDS
        cores_free = worked >= _LEAST_CORE_SHARE * waited
        if judged and cores_free and waited / done * left * (1 - 1 / useful) > _STARTING_SECONDS:
            yield from _in_processes(work, tasks[done:], useful)
            return
        clock, processor = time.perf_counter(), time.process_time()
        answer = work(task)
        waited += time.perf_counter() - clock
        worked += time.process_time() - processor
        yield answer


def _in_processes(work: Callable[[Task], Answer], tasks: Sequence[Task], workers: int) -> Iterator[Answer]:
    with worker_pool(workers, partial(_receive, work)) as pool:
        yield from pool.map(_perform, tasks)


def _receive(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work


def _perform(task: object) -> Any:
    return _work(task)


def _apply(task: Task, work: Callable[[Task], Answer]) -> Answer:
    return work(task)


def _on_cluster(work: Callable[[Task], Answer], tasks: Sequence[Task], scheduler: str) -> Iterator[Answer]:
    try:
        import dask.config
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError(install_advice("cluster")) from None
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"{scheduler}: no Dask scheduler answers there ({error}). Check the address.") from None
    with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
        # Scattered data would be lost with its worker. As a task, the scheduler can hand it out again.
        shared = client.submit(pickle.loads, pickle.dumps(work), pure=False)
        futures = client.map(_apply, tasks, work=shared, pure=False)
        try:
            client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
            yield from (future.result() for future in futures)
        except (TimeoutError, KilledWorker, ImportError, CancelledError) as error:
            raise InputError(
                f"{scheduler}: the cluster could not do the work ({error}). It needs running workers "
                "that have this release of user-altruism and enough memory for the ratings."
            ) from None
