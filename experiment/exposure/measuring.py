"""Collectives of real users against the recommenders that platforms run."""

import logging
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
from scipy import sparse

from ...data import limits
from ...data.errors import InputError, find_name
from ...data.ratings import Ratings, RatingsSource, ReadingOptions, read_ratings
from ...data.results import Progress, no_progress
from ...data.tables import TableSource
from ..quantities import Quantities, Quantity, check_counts, quantity
from ..scenarios import Targets, targets_of
from ..selection import Selection
from ..titles import Titles, titled
from .collectives import Crowd
from .contests import Request, Rival, collectives_of, contests_of
from .detection import SAMPLE
from .feedback import feedback_of, given_ratings
from .learners.catalogue import Learners, gigabytes_needed, learners_of
from .learners.explicit import BiasedMf
from .measures import MEASURES
from .results import Exposure, exposure_of
from .splitting import SPLITS
from .sweeping import ExposureSweep
from .tallies import Condition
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
    rating: Quantity | None = None,
    members: Selection | None = None,
    fraction: Quantities | None = None,
    recruit: str | Iterable[str] | None = None,
    per_member: int | None = None,
    plan: TableSource | None = None,
    clicks: int | Iterable[int] | None = None,
    audience: str = "all",
    sees: Quantity = 1,
    rival: Rival | None = None,
    liked: Quantity | None = None,
    learn_from: str | None = None,
    top: int = TOP,
    holdout: Quantity = HOLDOUT,
    split: str = "random",
    time_column: str | None = None,
    control: bool = False,
    one_population: bool = False,
    correct: bool = False,
    draws: int | None = None,
    seed: int = 0,
    labels: Titles | None = None,
    memory: float = MEMORY,
    workers: int | None = 1,
    scheduler: str | None = None,
    progress: Progress = no_progress,
    **reading: Unpack[ReadingOptions],
) -> Exposure:
    """Let a collective add, avoid or rate a target, and measure what that does to everyone else's recommendations.

    `to`, `learner`, `action`, `fraction`, `recruit` and `clicks` may be lists, and all combinations are run.

    Args:
        ratings, to, settings, members, audience, liked, learn_from, top, seed, labels, memory, workers, scheduler,
            progress, reading: See `altruism.experiment`.
        learner: "ease", "svd", "popular", "als", "bpr", "knn", "mf", or a `Learner` of your own.
        action: What members do to the target: "add", "avoid" or "rate".
        rating: The rating that they give with the action "rate".
        fraction: The share that joins. By default 5% of all users, or all of the `members`.
        recruit: Who joins: users at "random", those "nearest" to or "farthest" from the target's fans, or those
            "planned" afresh in each draw.
        per_member: Each member acts on this many of the target's items. By default, on all.
        plan: A plan to follow, as `plan_campaign` makes it: a table of `user`, `item` and `rating`.
        clicks: The budget of a "planned" collective.
        sees: The share of users whose ratings its planner sees.
        rival: A `Rival`: a second collective that acts at the same time.
        holdout: The share of each user's ratings that is held out, to measure her welfare.
        split: Which are held out: "random" ones, or her "latest".
        time_column: The column of times, if it is not found by its name.
        control: Repeat each draw on other items that are as popular.
        one_population: Measure the same users in all scenarios. A rival, a plan or several ways to recruit imply it.
        correct: Correct the verdicts for the number of tests.
        draws: The number of runs, each with its own collective, split and learner's seed. By default 10, or 1 if
            nothing is left to chance.

    Returns:
        An `Exposure`, with the frames `effects`, `draws` and `items`.

    Example:
        >>> items = ["pop"] * 5 + ["rock", "rock", "jazz"]
        >>> ratings = pd.DataFrame({"user": list("abcdeaba"), "item": items, "rating": 5})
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
    learners, times = learners_of(learner, settings or {}), times_wanted(split, time_column)
    ratings = read_ratings(ratings, times=times, **reading)
    shown, given = titled(ratings, labels), given_ratings(ratings)
    feedback = feedback_of(ratings, given, liked, learn_from)
    asked = Request(action, members, fraction, recruit, per_member, rating, plan, clicks, audience, sees)
    collectives = collectives_of(ratings, feedback, targets_of(ratings, to, titles=shown.items), asked)
    contests = contests_of(ratings, feedback, collectives, rival, control, shown.items)
    if learn_from is None and any(0 < each < feedback.liked for contest in contests for each in contest.ratings):
        feedback = replace(feedback, learnt=feedback.liked)  # or a low rating would count in the item's favour

    moments = _times_of(ratings, given) if times else None
    trials = Trials(given, moments, feedback, min(top, len(ratings.items)), holdout, control, seed, SAMPLE)
    compares = rival is not None or {type(each) for each in collectives} != {Crowd}
    compares |= len({each.recruit for each in collectives}) > 1
    sweep = ExposureSweep(trials, learners, contests, 1, one_population or compares)
    if draws is None:
        draws = DRAWS if any(sweep.draws_vary(name, contest) for name in learners for contest in contests) else 1
    sweep = replace(sweep, draws=draws, trials=replace(trials, sample=SAMPLE // min(draws, DRAWS)))
    _check_size(sweep)
    _warn_of_idle_options(sweep, ratings)

    memory = quantity(memory, "memory")
    gigabytes = gigabytes_needed(dict(sweep.planners.values()) | learners, given.shape, memory)
    if workers is None and gigabytes * (os.cpu_count() or 1) > memory:
        workers = int(memory // gigabytes)
    return exposure_of(shown, sweep, sweep.run(workers, scheduler, progress), correct)


def times_wanted(split: str, time_column: str | None) -> bool | str:
    """The `times` of `read_ratings`."""
    is_by_time = find_name("split", split, SPLITS) == "latest"
    if time_column and not is_by_time:
        raise InputError("Only the split 'latest' uses times. Choose it, or name no time column.")
    return time_column or is_by_time


def _times_of(ratings: Ratings, given: sparse.csr_array) -> np.ndarray:
    if ratings.times is None:
        raise InputError(
            f"{ratings.source}: has no times, which the split 'latest' needs. Give a file with a row for each user, "
            "item, rating and time."
        )
    times, starts = ratings.times[given.nonzero()], given.indptr[:-1][np.diff(given.indptr) > 0]
    if (np.minimum.reduceat(times, starts) == np.maximum.reduceat(times, starts)).all():
        raise InputError(
            f"{ratings.source}: all of a user's ratings have the same time, so none is her latest. "
            "Name another time column, or choose the split 'random'."
        )
    return times


def _warn_of_idle_options(sweep: ExposureSweep, ratings: Ratings) -> None:
    """Settings under which a result would say nothing about what was asked."""
    if (top := sweep.trials.top) >= len(ratings.items):
        _log.warning(
            "%s: lists of %d have room for every item. Use ratings by item, or a lower top.", ratings.source, top
        )
    if not sweep.trials.feedback.is_graded and any(isinstance(each, BiasedMf) for each in sweep.learners.values()):
        _log.warning("%s: mf is made for grades, such as 1 to 5 stars, and these ratings are none.", ratings.source)


def _check_size(sweep: ExposureSweep) -> None:
    users, scenarios = sweep.trials.ratings.shape[0], len(sweep.contests)
    most_per_user = limits.CELLS // users
    simulations = len(sweep.learners) * scenarios * sweep.draws
    limits.check_limit(simulations, _MOST_SIMULATIONS, "scenarios times draws", "The grid")
    most_scenarios = max(1, most_per_user // (len(Condition) * len(MEASURES)))
    limits.check_limit(scenarios, most_scenarios, f"scenarios for {users:,} users", "The grid")
    limits.check_limit(sweep.trials.top, most_per_user // len(Condition), f"places for {users:,} users", "top")
