"""The experiment that a study declares: its scenarios, their control, and the sweeps around the first of them."""

import math
from dataclasses import dataclass, field

import pandas as pd

from ..data.errors import InputError
from ..data.ratings import Ratings
from ..data.ratings.source import study_ratings
from ..data.results import Progress, Result, no_progress
from ..data.study import Study, StudySource, open_study
from .baseline import Baseline
from .cautions import Cautions, cautions_of
from .defaults import default_source, default_targets
from .groups import item_groups
from .profiles import alpha_steps, effort_map, size_curve
from .scenarios import Pool, Target, pool_of, targets_of
from .settings import ExperimentSettings
from .simulation import DRAWS, alphas_of, can_control, efforts_of, grid
from .sweep import Sweeper, learning_from
from .tipping_point import MARGINS, TippingFinder, TippingMargin
from .titles import titled

_STEADY_DRAWS, _RATINGS_READ = 500, 35_000_000
_CURVE_DRAWS, _MAP_DRAWS = (20, 100), (5, 25)
_LEADING_VALUES = 10
_STAGES = 5


@dataclass(frozen=True, eq=False)
class Experiment(Result):
    """`summary`, `draws` and `by_group` are those of a `Simulation`; their first scenario is the headline.

    `groups` has a row for each item. `curve` varies the headline's fraction, `effort_map` its fraction and strength,
    and `alpha_steps` its alpha. `tipping` is its `Tipping.curve`, whose first row is for the study's own alpha and
    gives the `tipping_point`. `headline` has the draws that the findings rest on. `pool` holds the users who could
    join.
    """

    summary: pd.DataFrame
    tipping_point: float | None
    tipping: pd.DataFrame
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
    headline: pd.DataFrame = field(repr=False)
    cautions: Cautions = field(repr=False)
    tipper: TippingFinder = field(repr=False)

    def reach(self, fraction: float) -> TippingMargin:
        """How far above the least alpha of its rank this `fraction` of the pool still tips the learner reliably."""
        with learning_from(self.ratings):
            return self.tipper.reach(fraction)


def run_experiment(
    study: StudySource = None,
    progress: Progress = no_progress,
    *,
    workers: int | None = 1,
    scheduler: str | None = None,
) -> Experiment:
    """Run a study's `[experiment]` on its ratings. Settings that the study leaves out are chosen from the ratings.

    Args:
        study, progress, workers, scheduler: See `altruism.experiment`.

    Returns:
        An `Experiment`, whose `summary` has a row for each scenario.

    Example:
        >>> run_experiment().summary[["to", "fraction", "gain_percent"]].head(2).round(2)
                 to  fraction  gain_percent
        0  children      0.50          0.95
        1  children      0.33          0.00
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
    ratings, groups, pool, targets = _pool_and_targets(study, settings, ratings)
    sweeper = Sweeper(baseline := Baseline(ratings, pool, study.seed), workers, scheduler)
    steady = _within(_RATINGS_READ // baseline.cost // DRAWS * DRAWS, DRAWS, _STEADY_DRAWS)
    draws, fractions = settings.draws or steady, settings.fractions or ([1.0] if pool.listed else [1 / 2, 1 / 3])
    efforts, alphas = efforts_of(settings.strength, settings.eta), alphas_of(baseline, settings.alpha, settings.rank)
    scenarios = grid(sweeper, targets, fractions, efforts, alphas, draws)

    first, control = scenarios[0], can_control(baseline, scenarios)
    results = sweeper.run(scenarios, draws, control, lambda done, total: progress(done, _STAGES * total))
    headline = results.draws().head(draws) if draws >= steady else sweeper.run([first], steady, control).draws()
    tipper = TippingFinder(baseline, first)
    tipping = tipper.curve(_alphas(tipper, first.alpha, settings.margins))
    point = None if math.isnan(tipping["fraction"][0]) else float(tipping["fraction"][0])
    progress(2, _STAGES)
    curve = size_curve(sweeper, first, _within(draws, *_CURVE_DRAWS), point)
    progress(3, _STAGES)
    map_draws = _within(draws // 4, *_MAP_DRAWS)
    heat = effort_map(sweeper, first, settings.map_fractions, settings.map_strengths, map_draws)
    progress(4, _STAGES)
    steps = alpha_steps(sweeper, first)
    values = baseline.learner.factors(count=_LEADING_VALUES).singular_values
    progress(_STAGES, _STAGES)
    return Experiment(
        summary=results.summary(),
        tipping_point=point,
        tipping=tipping,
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
        headline=headline,
        cautions=cautions_of(baseline, tipper.rank),
        tipper=tipper,
    )


def _within(draws: int, least: int, most: int) -> int:
    return min(max(draws, least), most)


def _pool_and_targets(
    study: Study, settings: ExperimentSettings, ratings: Ratings
) -> tuple[Ratings, pd.DataFrame, Pool, list[Target]]:
    """The ratings with their titles, the groups of items, the users who may join, and their targets."""
    shown = titled(ratings, None if settings.labels is None else study.path(settings.labels))
    groups = item_groups(shown, settings.popular)
    members = None if settings.members is None else study.path(settings.members)
    source = settings.source or (None if members else default_source(ratings, groups))
    # A default is a title, and must not be taken for an id: the novel "1984" is not item 1984.
    pool = pool_of(ratings if settings.source else shown, source, members, shown.items)
    to = settings.to or default_targets(ratings, groups, pool.name)
    return shown, groups, pool, targets_of(ratings if settings.to else shown, to, study.path, shown.items)


def _alphas(tipper: TippingFinder, own: float, margins: list[float]) -> list[float]:
    """The study's own alpha, and then the others at which the truthful learner has the same rank."""
    others = tipper.alphas(sorted(margin for margin in {0, *(margins or MARGINS)} if margin < tipper.span))
    return [own, *(alpha for alpha in others if not math.isclose(alpha, own))]
