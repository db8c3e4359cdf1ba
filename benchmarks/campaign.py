"""The whole `altruism campaign` command beside a refit, and its plans beside random members under each learner.

python benchmarks/campaign.py RATINGS TARGET [CLICKS]    # item-level ratings, such as goodbooks, and a file of items
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from exposure import ease_refit
from threadpoolctl import threadpool_limits
from timing import best_seconds

from altruism.data import read_ratings
from altruism.experiment import plan_campaign
from altruism.experiment.exposure.feedback import given_ratings
from altruism.experiment.exposure.learners.catalogue import BUILT_IN


def time_command(source: str, target: str, clicks: str) -> None:
    """The refit has its ratings in memory. The command starts Python, reads them, plans, refits and compares."""
    interactions = (given_ratings(read_ratings(source)) > 0).astype(float)
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        command = [Path(sys.executable).with_name("altruism"), "campaign", source, "--to", target, "--clicks", clicks]
        contenders = {
            "command": lambda: subprocess.run(
                [*command, "--out", f"{folder}/plan.csv"], check=True, capture_output=True
            ),
            "refit": lambda: ease_refit(interactions, np.arange(interactions.shape[0])),
        }
        command_seconds, refit_seconds = map(best_seconds(contenders, 5).get, contenders)
    print(f"The command: {command_seconds:.2f} s, or {command_seconds / refit_seconds:.1f} refits (target: 6)")


def compare_plans(source: str, target: str, clicks: str) -> None:
    ratings = read_ratings(source)
    for name in BUILT_IN:
        start, found = time.perf_counter(), plan_campaign(ratings, target, int(clicks), learner=name)
        print(
            f"{name}: {found.reach_before} to {found.reach_after} "
            f"({found.reach_after - found.reach_before:+}) with {len(found.items)} items; random members "
            f"{found.random_gains}; AUC {found.auc:.2f}; {time.perf_counter() - start:.1f} s"
        )


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    arguments = [*sys.argv[1:], "26"][:3]
    time_command(*arguments)
    compare_plans(*arguments)
