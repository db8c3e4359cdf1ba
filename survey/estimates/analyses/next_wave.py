"""How many people the next wave needs."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from ....data.document import COUNT, Block, decimals, percent, prose
from ...settings.estimates import NextWaveSettings
from ..disclosure.people import ABOUT
from ..estimators.inference import LEVEL
from ..sources.asked import Asked
from .analysis import Analysis, Jobs, as_tidy, frame_of
from .headline import headline_row


def _planned(asked: Asked, goal: NextWaveSettings) -> "NextWave":
    """For the headline share, and for an even split, which needs the most people."""
    now, cases = asked.now, [("any", 0.5, 1.0, ())]
    if (row := headline_row(asked)) and row["base"]:
        # Of the shares that this wave leaves plausible, the one that needs the most people.
        share = min(max(0.5, row["low"]), row["high"])
        cases.insert(0, (row["question"], share, row["base"] / len(now.design), row[ABOUT]))
    effect, kept = float(np.mean(now.design.squares)), len(now.design) / now.wave.flow["remaining"].iloc[0]
    sizes = frame_of(
        {"question": question, "share": share, **sample_sizes(share, goal, effect, answering), ABOUT: about}
        for question, share, answering, about in cases
    )
    return NextWave(variables=now, sizes=sizes, goal=goal, kept=kept)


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


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class NextWave(Analysis):
    """`sizes` are the respondents that the `goal` needs. `kept` is the share of this wave's rows that are analysed."""

    section = "The next wave"
    sizes: pd.DataFrame
    goal: NextWaveSettings
    kept: float

    @classmethod
    def declared(cls, asked: Asked) -> Jobs:
        goal = asked.settings.next_wave
        return [lambda: _planned(asked, goal)] if goal and len(asked.now.design) else []

    def tidy(self) -> pd.DataFrame:
        return as_tidy(self.sizes, self.sizes["question"], "share", "for_margin")

    def blocks(self) -> list[Block]:
        goal, size = self.goal, self.sizes.dropna().iloc[0]
        points = decimals(0 if round(100 * goal.margin, 6) % 1 == round(100 * goal.change, 6) % 1 == 0 else 1)
        text = prose(
            "To estimate {what} within {margin} points, a wave needs {size_for_margin} respondents. To detect a "
            "change of {change} points with {power} power, each of two waves needs {size_for_change}.{weights} "
            "In this wave {kept} of the downloaded rows were kept.",
            what="any share"
            if size["question"] == "any"
            else f"the share for {self.variables.quoted(size['question'])}",
            margin=points(100 * goal.margin),
            change=points(100 * goal.change),
            power=percent(0)(goal.power),
            size_for_margin=COUNT(size["for_margin"]),
            size_for_change=COUNT(size["for_change"]),
            weights=" Both allow for the design effect." if self.weighted else "",
            kept=percent(0)(self.kept),
        )
        return [text]
