"""Collectives of real users against the recommenders that platforms run."""

import logging
import os
from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from ...data import limits
from ...data.errors import InputError
from ...data.ratings import RatingsSource, ReadingOptions, read_ratings
from ...data.results import Progress, no_progress
from ..quantities import Quantities, Quantity, check_counts, quantity
from ..scenarios import Targets, targets_of
from ..selection import Selection
from ..titles import Titles, titled
from .contests import Rival, collectives_of, contests_of
from .learners.catalogue import Learners, gigabytes_needed, learners_of
from .measures import MEASURES
from .results import Exposure, exposure_of
from .splitting import interactions_of
from .sweeping import ExposureSweep
from .tallies import CONDITIONS
from .trials import Trials

DRAWS, TOP, HOLDOUT, MEMORY = 10, 10, 0.2, 8.0

_MOST_SIMULATIONS = 100_000

_log = logging.getLogger(__name__)


def measure_exposure(
    ratings: RatingsSource,
    to: Targets,
    learner: Learners,
    *,
    settings: Mapping[str, Any] | None = None,
    action: str | Iterable[str] = "add",
    members: Selection | None = None,
    fraction: Quantities | None = None,
    recruit: str = "random",
    per_member: int | None = None,
    rival: Rival | None = None,
    top: int = TOP,
    holdout: Quantity = HOLDOUT,
    control: bool = False,
    draws: int | None = None,
    seed: int = 0,
    labels: Titles | None = None,
    memory: float = MEMORY,
    workers: int | None = 1,
    scheduler: str | None = None,
    progress: Progress = no_progress,
    **reading: Unpack[ReadingOptions],
) -> Exposure:
    """Let a collective add or avoid the items `to`, and measure what that does to everyone else's `top` lists.

    `learner` is "ease", "svd", "popular", "als", "bpr" or "knn", with `settings` such as {"penalty": 200}, or a
    `Learner` of your own. The collective is a `fraction` of all users (5%) or of the listed `members` (all), whom it
    may `recruit` at "random", or "nearest" to or "farthest" from the target's fans. Each acts on the whole target, or
    on `per_member` of its items. `to`, `learner`, `action` and `fraction` may be lists, and all combinations are run.

    Each of the `draws` (10, or 1 if nothing is left to chance) has its own collective and learner's seed, and holds
    out its own `holdout` of each user's interactions. With `control`, each is repeated on other items that are as
    popular. Learners may take `memory` gigabytes. `seed`, `labels`, `workers`, `scheduler` and `reading` are as in
    `simulate`.

    >>> import pandas as pd
    >>> ratings = pd.DataFrame({"user": list("abcdeaba"), "item": ["pop"] * 5 + ["rock", "rock", "jazz"], "rating": 5})
    >>> result = measure_exposure(ratings, "jazz", "popular", members=["b", "c"], top=1, holdout=0)
    >>> result.draws[["members", "reach_before", "reach_after"]]
       members  reach_before  reach_after
    0        2             0            2
    """
    check_counts(seed, top=top, draws=draws, workers=workers)
    if (holdout := quantity(holdout, "holdout", 1)) == 1:
        raise InputError(
            "A holdout of 1 leaves the learner nothing to learn from. Choose a share below 1, such as 0.2."
        )
    learners, ratings = learners_of(learner, settings or {}), read_ratings(ratings, **reading)
    memory = quantity(memory, "memory")
    gigabytes = gigabytes_needed(learners, ratings.values.shape, memory)
    if workers is None and gigabytes * (os.cpu_count() or 1) > memory:
        workers = int(memory // gigabytes)

    shown = titled(ratings, labels)
    targets = targets_of(ratings, to, titles=shown.items)
    collectives = collectives_of(ratings, targets, action, members, fraction, recruit, per_member)
    contests = contests_of(ratings, collectives, rival, control, shown.items)
    trials = Trials(interactions_of(ratings.values), min(top, len(ratings.items)), holdout, control, seed)
    if not trials.interactions.nnz:
        raise InputError(f"{ratings.source}: has no rating above zero, so there is nothing to learn from.")
    if top >= len(ratings.items):
        _log.warning(
            "%s: lists of %d have room for every item. Use ratings by item, or a lower top.", ratings.source, top
        )
    if draws is None:
        draws = DRAWS if any(trials.draws_vary(each, one) for each in learners.values() for one in contests) else 1
    sweep = ExposureSweep(trials, learners, contests, draws)
    _check_size(sweep)
    return exposure_of(shown, sweep, sweep.run(workers, scheduler, progress))


def _check_size(sweep: ExposureSweep) -> None:
    users, scenarios = sweep.trials.interactions.shape[0], len(sweep.contests)
    most_per_user = limits.CELLS // users
    simulations = len(sweep.learners) * scenarios * sweep.draws
    limits.check_limit(simulations, _MOST_SIMULATIONS, "scenarios times draws", "The grid")
    most_scenarios = max(1, most_per_user // (len(CONDITIONS) * len(MEASURES)))
    limits.check_limit(scenarios, most_scenarios, f"scenarios for {users:,} users", "The grid")
    limits.check_limit(sweep.trials.top, most_per_user // len(CONDITIONS), f"places for {users:,} users", "top")
