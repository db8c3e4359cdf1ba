"""Worker processes that start afresh on every system, and never outlive their parent."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager

from .errors import InputError

_MOST_WORKERS = 61
"""The most that Windows allows."""


def usable_cores(workers: int | None) -> int:
    """`workers` is the most processes to use, or None for every core."""
    return min(workers or _MOST_WORKERS, os.cpu_count() or 1, _MOST_WORKERS)


@contextmanager
def worker_pool(size: int, prepare: Callable[[], object]) -> Iterator[ProcessPoolExecutor]:
    """Each worker calls `prepare` when it starts. Work that has not begun is dropped when the block ends."""
    pool = ProcessPoolExecutor(size, multiprocessing.get_context("spawn"), _start, (prepare,))
    try:
        yield pool
    except BrokenExecutor:
        raise InputError(
            "A worker process died. Use fewer workers if memory ran out; "
            'in a script, start the work under `if __name__ == "__main__":`.'
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(prepare: Callable[[], object]) -> None:
    signal.signal(signal.SIGINT, lambda *_: os._exit(1))  # the parent gets Ctrl-C too, and tells the user
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.disable()  # libraries load faster, and what they make need never be looked at again
    prepare()
    gc.freeze()
    gc.enable()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
