"""The data of the three sweep figures: one scenario with its size, its effort or alpha varied."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..theory.learner import chosen_rank
from .scenarios import Scenario
from .sweep import Sweeper
from .trials import Trial, learn

_SIZE_STEPS = 10
_AT_ONCE = 0.05
_FURTHER_RANKS = 4


def size_curve(sweeper: Sweeper, scenario: Scenario, draws: int, tipping_point: float | None) -> pd.DataFrame:
    """A summary for fractions from 0 to 1, the tipping point among them. A curve that rises at once gets small ones."""
    fractions = {step / _SIZE_STEPS for step in range(_SIZE_STEPS + 1)} | {tipping_point or 0}
    if tipping_point is not None and tipping_point < _AT_ONCE:
        users = len(sweeper.baseline.pool.users)
        fractions |= set((np.geomspace(1, _AT_ONCE * users, _SIZE_STEPS).round() / users).tolist())
    return sweeper.run([replace(scenario, fraction=fraction) for fraction in sorted(fractions)], draws).summary()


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

    Each row applies up to the next row's alpha, so even a very narrow window shows.
    """
    baseline = sweeper.baseline
    deepest = min(baseline.rank_before(scenario.alpha) + _FURTHER_RANKS, *baseline.learner.ratings.shape)
    least = baseline.alpha_for(deepest)
    truthful = baseline.learner.factors(least).singular_values
    [(uprated, *_)] = learn(baseline, [Trial(replace(scenario, alpha=least), 1, scenario.target.items)])
    revealed = uprated.singular_values
    steps = [value for values in (truthful, revealed) for value in values[1 : chosen_rank(values, least)].tolist()]
    highest = max([*steps, scenario.alpha])
    alphas = sorted({least, *steps, 1.25 * highest or float(truthful[0])})
    return sweeper.run([replace(scenario, alpha=alpha) for alpha in alphas], 1).draws()
