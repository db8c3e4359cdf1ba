"""The experiment of Appendix E.1 on any ratings matrix, over a grid of scenarios."""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Unpack

import pandas as pd

from ..data.errors import InputError
from ..data.ratings import RatingsSource, ReadingOptions, read_ratings
from ..data.results import Progress, Result, no_progress
from ..theory.lanczos import MOST_DIMENSIONS
from .baseline import Baseline
from .cautions import cautions_of
from .quantities import Quantities, check_counts, quantities
from .scenarios import Scenario, Target, Targets, pool_and_targets
from .selection import Selection
from .sweep import Sweeper, learning_from
from .titles import Titles

DRAWS = 20


@dataclass(frozen=True, eq=False)
class Simulation(Result):
    """`draws` has a row for each scenario and draw, `summary` for each scenario, `by_group` for each group in it.

    `unrated` counts the users who have no rating at all, and so belong to no group. `cautions` say what in the ratings
    limits these figures.
    """

    summary: pd.DataFrame
    draws: pd.DataFrame
    by_group: pd.DataFrame
    unrated: int
    generated: bool
    cautions: tuple[str, ...] = ()


def simulate(
    ratings: RatingsSource,
    source: str | None = None,
    to: Targets = (),
    *,
    members: Selection | None = None,
    fraction: Quantities | None = None,
    strength: Quantities | None = None,
    eta: Quantities | None = None,
    alpha: Quantities | None = None,
    rank: int | Iterable[int] | None = None,
    draws: int | None = None,
    seed: int = 0,
    control: bool = False,
    labels: Titles | None = None,
    workers: int | None = 1,
    scheduler: str | None = None,
    progress: Progress = no_progress,
    **reading: Unpack[ReadingOptions],
) -> Simulation:
    """Let a random collective uprate a target, and see who gains and loses under the paper's learner.

    `to`, `fraction`, `strength`, `eta`, `alpha` and `rank` may be lists, and all combinations are run.

    Args:
        ratings, source, to, members, strength, eta, seed, labels, workers, scheduler, progress, reading: See
            `altruism.experiment`.
        fraction: The share that joins. By default half of the fans of `source`, or all of the `members`.
        alpha: The learner's tolerance: it keeps the singular values above this.
        rank: In place of `alpha`, use the least at which the learner keeps this many dimensions when nobody uprates. By
            default 1.
        draws: The number of random collectives for each scenario. By default 20, or 1 if nothing is left to chance.
        control: Repeat each draw with random other items as its target.

    Returns:
        A `Simulation`, with the frames `summary`, `draws` and `by_group`.

    Example:
        >>> ratings = pd.DataFrame({"pop": [3, 3, 3, 3, 0], "jazz": [0, 0, 0, 0, 2]})
        >>> simulate(ratings, "pop", "jazz", strength=["1/3", "2/3"]).summary[["strength", "members", "gain_percent"]]
           strength  members  gain_percent
        0  0.333333        2     16.666667
        1  0.666667        2     16.666667
    """
    fractions = quantities(fraction, "fraction", 1) or [0.5 if members is None else 1.0]
    if draws is None:
        draws = 1 if fractions == [1] and not control else DRAWS
    check_counts(seed, draws=draws, workers=workers)
    efforts = efforts_of(strength, eta)
    ratings, pool, targets = pool_and_targets(read_ratings(ratings, **reading), source, members, to, labels)
    with learning_from(ratings):
        sweeper = Sweeper(baseline := Baseline(ratings, pool, seed), workers, scheduler)
        scenarios = grid(sweeper, targets, fractions, efforts, alphas_of(baseline, alpha, rank), draws)
        if control and not can_control(baseline, scenarios):
            raise InputError(f"{ratings.source}: has too few other items for a control. Run it without one.")
        results = sweeper.run(scenarios, draws, control, progress)
        cautions = cautions_of(baseline, baseline.rank_before(scenarios[0].alpha)).sentences()
    unrated = len(ratings.users) - int(baseline.group_sizes.sum())
    return Simulation(results.summary(), results.draws(), results.by_group(), unrated, ratings.generated, cautions)


def efforts_of(strength: Quantities | None, eta: Quantities | None) -> list[tuple[float, float]]:
    """Pairs of strength and eta, of which one is NaN."""
    strengths, etas = quantities(strength, "strength"), quantities(eta, "eta")
    if strengths and etas:
        raise InputError("Give a strength (a share of the member's own rating) or an eta (a fixed rating), not both.")
    return [(math.nan, each) for each in etas] or [(each, math.nan) for each in strengths or [2 / 3]]


def alphas_of(baseline: Baseline, alpha: Quantities | None, rank: int | Iterable[int] | None) -> list[float]:
    most = min(*baseline.learner.ratings.shape, MOST_DIMENSIONS)
    alphas, ranks = quantities(alpha, "alpha"), quantities(rank, "rank")
    if alphas and ranks:
        raise InputError("Give the learner's alpha or its rank, not both: each decides the other.")
    for each in ranks:
        if not (each.is_integer() and 1 <= each <= most):
            raise InputError(f"rank {each:g} is out of range. For these ratings it is a whole number from 1 to {most}.")
        if (kept := baseline.rank_before(baseline.alpha_for(int(each)))) != each:
            raise InputError(
                f"No alpha gives rank {each:g}, as singular value {each:g} is zero or equals the next. Try rank {kept}."
            )
    return alphas or list(dict.fromkeys(baseline.alpha_for(int(each)) for each in ranks or [1]))


def grid(
    sweeper: Sweeper,
    targets: Sequence[Target],
    fractions: Sequence[float],
    efforts: Sequence[tuple[float, float]],
    alphas: Sequence[float],
    draws: int,
) -> list[Scenario]:
    """Every combination, unless there are too many to run."""
    sweeper.check_size(len(targets) * len(fractions) * len(efforts) * len(alphas), draws)
    combinations = itertools.product(targets, fractions, efforts, alphas)
    return [Scenario(target, fraction, *effort, alpha) for target, fraction, effort, alpha in combinations]


def can_control(baseline: Baseline, scenarios: Sequence[Scenario]) -> bool:
    targets = {scenario.target for scenario in scenarios}
    return all(len(baseline.other_items(target)) >= len(target.items) for target in targets)
