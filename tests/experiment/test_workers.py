import os
import socket
import sys

import pytest

from altruism.data.errors import InputError
from altruism.experiment import simulate, workers


def sweep(ratings, **options):
    result = simulate(ratings, "a", ["e", "f"], fraction=[0.3, 0.7], draws=200, control=True, **options)
    return result.draws.to_csv(), result.by_group.to_csv()


def test_processes_give_the_same_digits_as_one(readers, monkeypatch):
    alone = sweep(readers)
    for threshold in ("_TRIAL_SECONDS", "_STARTING_SECONDS", "_LEAST_CORE_SHARE"):
        monkeypatch.setattr(workers, threshold, 0)
    assert sweep(readers, workers=2) == alone


def test_a_short_job_starts_no_process():
    assert set(workers.spread(lambda _: os.getpid(), range(100), 2, None)) == {os.getpid()}


def test_a_cluster_gives_the_same_digits_even_if_the_worker_with_the_ratings_dies(readers):
    distributed = pytest.importorskip("distributed")
    import psutil

    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=2, silence_logs=50, **loopback) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        doomed = list(client.run(lambda: psutil.Process().pid).values())

        def kill_once(done, total):
            while doomed:
                assert done < total
                psutil.Process(doomed.pop()).kill()

        assert sweep(readers, scheduler=cluster.scheduler_address, progress=kill_once) == sweep(readers)
        assert not doomed


def test_a_scheduler_that_does_not_answer_is_named(readers, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("altruism.experiment.workers._CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="no Dask scheduler answers"):
            simulate(readers, "a", "e", scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")


def test_without_dask_one_machine_works_and_a_scheduler_says_what_to_install(readers, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert len(simulate(readers, "a", "e", workers=None).draws) == 20
    with pytest.raises(InputError, match=r"user-altruism\[cluster\]"):
        simulate(readers, "a", "e", scheduler="unused")
