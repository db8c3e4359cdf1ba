"""One scenario, varied along one axis at a time: the data of the three sweep figures."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..theory.learner import chosen_rank
from .scenarios import Scenario
from .sweep import Sweeper
from .sweep_results import SweepResults
from .trials import Trial, learn

RELIABLE = 0.95
"""The share of draws in which the rank must rise. With alpha on a singular value, half can do so by luck."""

_SIZE_STEPS = 10
_HALVINGS = 6
_FURTHER_RANKS = 4


def size_curve(sweeper: Sweeper, scenario: Scenario, draws: int) -> tuple[pd.DataFrame, float | None]:
    """A summary for fractions from 0 to 1, and the tipping point: where the rank first rises reliably.

    The step that holds the tipping point is halved until it is one member or 0.2% of the group wide.
    """
    pool = sweeper.baseline.pool
    tried = [replace(scenario, fraction=step / _SIZE_STEPS) for step in range(_SIZE_STEPS + 1)]
    runs = [sweeper.run(tried, draws)]
    tipped = np.flatnonzero(runs[0].rank_rises >= RELIABLE)
    if not tipped.size:
        return runs[0].summary(), None
    low, high = tried[tipped[0] - 1], tried[tipped[0]]
    for _ in range(_HALVINGS):
        if high.size(pool) - low.size(pool) <= 1:
            break
        middle = replace(scenario, fraction=(low.size(pool) + high.size(pool)) // 2 / len(pool.users))
        runs.append(sweeper.run([middle], draws))
        low, high = (low, middle) if runs[-1].rank_rises[0] >= RELIABLE else (middle, high)
    point = high.size(pool) / len(pool.users)
    if not math.isclose(point, high.fraction):
        runs.append(sweeper.run([replace(scenario, fraction=point)], draws))
    return SweepResults.joined(runs).summary().sort_values("fraction", ignore_index=True), point


def effort_map(
    sweeper: Sweeper, scenario: Scenario, fractions: Sequence[float], efforts: Sequence[float], draws: int
) -> pd.DataFrame:
    """A summary for each fraction and each strength, or each eta if the scenario has one."""
    kind = "strength" if math.isnan(scenario.eta) else "eta"
    efforts = efforts or sorted({getattr(scenario, kind) * factor for factor in (1 / 4, 1 / 2, 1, 3 / 2)})
    sweeper.check_size(len(fractions) * len(efforts), draws)
    cells = itertools.product(sorted(efforts), sorted(fractions))
    scenarios = [replace(scenario, fraction=fraction, **{kind: effort}) for effort, fraction in cells]
    return sweeper.run(scenarios, draws).summary()


def alpha_steps(sweeper: Sweeper, scenario: Scenario) -> pd.DataFrame:
    """The first draw at each alpha where the truthful or the uprated learner changes rank, from low to high.

    Each row holds up to the next, so no window is too narrow to show.
    """
    baseline = sweeper.baseline
    deepest = min(baseline.rank_before(scenario.alpha) + _FURTHER_RANKS, *baseline.learner.ratings.shape)
    least = baseline.alpha_for(deepest)
    truthful = baseline.learner.factors(least).singular_values
    [(uprated, _)] = learn(baseline, [Trial(replace(scenario, alpha=least), 0, scenario.target.items)])
    revealed = uprated.singular_values
    steps = [value for values in (truthful, revealed) for value in values[1 : chosen_rank(values, least)].tolist()]
    highest = max([*steps, scenario.alpha])
    alphas = sorted({least, *steps, 1.25 * highest or float(truthful[0])})
    return sweeper.run([replace(scenario, alpha=alpha) for alpha in alphas], 1).draws()
