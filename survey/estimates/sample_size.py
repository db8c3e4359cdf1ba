"""How many people the next wave needs."""

import math

import numpy as np
import pandas as pd
from scipy import special

from ..settings.estimates import NextWaveSettings
from .inference import LEVEL
from .variables import Variables


def next_wave_sizes(variables: Variables, headline: pd.Series | None) -> pd.DataFrame:
    """For the headline share, and for an even split, which needs the most people."""
    if not (people := len(variables.design)):
        return pd.DataFrame()
    cases = [("any", 0.5, 1.0)]
    if headline is not None and headline["base"]:
        # Of the shares that this wave leaves plausible, the one that needs the most people.
        share = min(max(0.5, headline["low"]), headline["high"])
        cases.insert(0, (headline["question"], share, headline["base"] / people))
    goal, effect = variables.settings.next_wave, float(np.mean(variables.design.weights**2))
    return pd.DataFrame(
        {"question": question, "share": share, **sample_sizes(share, goal, effect, answering)}
        for question, share, answering in cases
    )


def sample_sizes(share: float, goal: NextWaveSettings, design_effect: float, answering: float) -> dict[str, int]:
    """Respondents needed for the margin, and in each of two waves for the change.

    `answering` is the share of respondents in the question's base. statsmodels has both formulas, but importing it
    would add most of a second to every report.
    """
    # A share of 0 or 1 has no variance, and would seem to need nobody.
    share = min(max(share, goal.margin), 1 - goal.margin)
    changed = share + goal.change if share <= 0.5 else share - goal.change
    z_level, z_power = special.ndtri([1 - LEVEL / 2, goal.power])
    sd_if_same = math.sqrt(2 * _variance((share + changed) / 2))
    sd_if_changed = math.sqrt(_variance(share) + _variance(changed))
    needed = {
        "for_margin": _variance(share) * (z_level / goal.margin) ** 2,
        "for_change": ((z_level * sd_if_same + z_power * sd_if_changed) / goal.change) ** 2,
    }
    return {purpose: math.ceil(size * design_effect / answering) for purpose, size in needed.items()}


def _variance(share: float) -> float:
    return share * (1 - share)
