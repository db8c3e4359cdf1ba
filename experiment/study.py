"""The experiment that a study declares: its scenarios, their control, and the sweeps around the first of them."""

from dataclasses import dataclass, field

import pandas as pd

from ..data.errors import InputError
from ..data.ratings import Ratings
from ..data.ratings.source import study_ratings
from ..data.results import Progress, Result, no_progress
from ..data.study import Study, StudySource, open_study
from .baseline import Baseline
from .groups import item_groups
from .profiles import alpha_steps, effort_map, size_curve
from .scenarios import Pool, Target, pool_of, targets_of
from .settings import ExperimentSettings
from .simulation import alphas_of, can_control, efforts_of, grid
from .sweep import Sweeper, learning_from

_MAP_DRAWS = 5
_TARGETS = 3
_LEADING_VALUES = 10
_STAGES = 4


@dataclass(frozen=True, eq=False)
class Experiment(Result):
    """`summary`, `draws` and `by_group` are those of a `Simulation`; their first scenario is the headline.

    `groups` has a row for each item. `curve` varies the headline's fraction, `effort_map` its fraction and strength,
    and `alpha_steps` its alpha. `tipping_point` is the fraction at which 95% of draws first raise the rank.
    `pool` holds the users who could join.
    """

    summary: pd.DataFrame
    tipping_point: float | None
    groups: pd.DataFrame
    by_group: pd.DataFrame
    curve: pd.DataFrame
    effort_map: pd.DataFrame
    alpha_steps: pd.DataFrame
    singular_values: pd.Series
    generated: bool
    draws: pd.DataFrame = field(repr=False)
    ratings: Ratings = field(repr=False)
    pool: Pool = field(repr=False)
    targets: tuple[Target, ...] = field(repr=False)


def run_experiment(
    study: StudySource = None,
    progress: Progress = no_progress,
    *,
    workers: int | None = 1,
    scheduler: str | None = None,
) -> Experiment:
    """Run a study's `[experiment]` on its ratings. What the study leaves unsaid is chosen from the ratings.

    `workers` and `scheduler` are those of `simulate`.
    """
    study = open_study(study)
    settings, ratings = study.section("experiment", ExperimentSettings), study_ratings(study)
    try:
        with learning_from(ratings):
            return _run(study, settings, ratings, progress, workers, scheduler)
    except InputError as error:
        raise InputError(f"{study.file}, experiment: {error}") from None


def _run(
    study: Study,
    settings: ExperimentSettings,
    ratings: Ratings,
    progress: Progress,
    workers: int | None,
    scheduler: str | None,
) -> Experiment:
    groups = item_groups(ratings, settings.popular)
    members = None if settings.members is None else study.path(settings.members)
    largest = None if members else groups["item"].iloc[groups["users"].argmax()]
    pool = pool_of(ratings, settings.source or largest, members)
    targets = targets_of(ratings, settings.to or _minority_targets(groups, pool), study.path)
    sweeper = Sweeper(baseline := Baseline(ratings, pool, study.seed), workers, scheduler)
    fractions = settings.fractions or ([1.0] if members else [1 / 2, 1 / 3])
    efforts, alphas = efforts_of(settings.strength, settings.eta), alphas_of(baseline, settings.alpha, settings.rank)
    scenarios = grid(sweeper, targets, fractions, efforts, alphas, settings.draws)

    headline, draws = scenarios[0], settings.draws
    results = sweeper.run(
        scenarios, draws, can_control(baseline, scenarios), lambda n, all_: progress(n, _STAGES * all_)
    )
    curve, tipping_point = size_curve(sweeper, headline, draws)
    progress(2, _STAGES)
    heat = effort_map(sweeper, headline, settings.map_fractions, settings.map_strengths, min(draws, _MAP_DRAWS))
    progress(3, _STAGES)
    steps = alpha_steps(sweeper, headline)
    values = baseline.learner.factors(count=_LEADING_VALUES).singular_values
    progress(_STAGES, _STAGES)
    return Experiment(
        summary=results.summary(),
        tipping_point=tipping_point,
        groups=groups,
        by_group=results.by_group(),
        curve=curve,
        effort_map=heat,
        alpha_steps=steps,
        singular_values=pd.Series(values, pd.RangeIndex(1, len(values) + 1), name="singular_value"),
        generated=ratings.generated,
        draws=results.draws(),
        ratings=ratings,
        pool=pool,
        targets=tuple(targets),
    )


def _minority_targets(groups: pd.DataFrame, pool: Pool) -> list[str]:
    """Minority items with fans, as in the paper; failing that any minority items, or the least popular item."""
    others = groups[groups["item"] != pool.name]
    minority = others[~others["majority"]]
    choices = (minority[minority["users"] > 0], minority, others.tail(1))
    return next((found["item"].head(_TARGETS).tolist() for found in choices if not found.empty), [])
