"""Whether a collective changed a measure, and whether the same effort on other items does the same."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .intervals import LEVEL, Crossed, Estimate
from .tallies import Condition

RISES, FALLS, NO_EFFECT, NOT_TESTED = "rises", "falls", "no detectable effect", "not tested"

_VERDICTS = {1: RISES, -1: FALLS, 0: NO_EFFECT}
_NULLS = {Condition.BEFORE: "chance", Condition.RETRAINED: "retraining", Condition.CONTROL: "the control"}
_CONTROL_SAME = {(True, False): "yes", (True, True): "partly", (False, True): "no", (False, False): "unclear"}
"""By whether the control moves the measure in the same direction, and whether the collective moves it further."""


@dataclass(frozen=True, eq=False)
class Effect:
    """One measure in one scenario."""

    tables: Mapping[Condition, Crossed]
    draws_vary: bool

    @cached_property
    def change(self) -> Estimate:
        return self._contrast(Condition.AFTER, Condition.BEFORE)

    def row(self, p_adjusted: float, adjusted_level: float, correct: bool) -> dict[str, object]:
        change, levels = self.change, {str(condition): table.mean for condition, table in self.tables.items()}
        side = int(np.sign(change.mean)) if (p_adjusted if correct else change.p) <= LEVEL else 0
        is_tested = not np.isnan(change.se)
        after_low, after_high = self.tables[Condition.AFTER].estimate(self.draws_vary).interval()
        retraining = self.tables[Condition.RETRAINED] - self.tables[Condition.BEFORE]
        return {
            "before": levels.pop("before"),
            "after": levels.pop("after"),
            "change": change.mean,
            **dict(zip(("low", "high"), change.interval(), strict=True)),
            "noise": np.sqrt(np.square(retraining.draw_means).mean()),
            **{"retrained": np.nan, "control": np.nan} | levels,
            "verdict": _VERDICTS[side] if is_tested else NOT_TESTED,
            "control_same": self._control_same(side),
            "unbeaten": self._first_unbeaten(side) if is_tested else "",
            "se": change.se,
            "df": change.df,
            "p": change.p,
            "p_adjusted": p_adjusted,
            **dict(zip(("low_adjusted", "high_adjusted"), change.interval(adjusted_level), strict=True)),
            "after_low": np.maximum(after_low, 0),
            "after_high": after_high,
        }

    def _control_same(self, side: int) -> str:
        if not side or Condition.CONTROL not in self.tables:
            return ""
        moves_too = self._contrast(Condition.CONTROL, Condition.BEFORE).side() == side
        return _CONTROL_SAME[moves_too, self._contrast(Condition.AFTER, Condition.CONTROL).side() == side]

    def _first_unbeaten(self, side: int) -> str:
        nulls = (null for null in _NULLS if null in self.tables)
        unbeaten = (null for null in nulls if not side or self._contrast(Condition.AFTER, null).side() != side)
        return next((_NULLS[null] for null in unbeaten), "")

    def _contrast(self, condition: Condition, base: Condition) -> Estimate:
        return (self.tables[condition] - self.tables[base]).estimate(self.draws_vary)


def effect_rows(effects: Sequence[Effect], correct: bool) -> list[dict[str, object]]:
    """The p-values are adjusted for their number by Benjamini and Hochberg's rule, and `correct` judges by those.

    The adjusted intervals are Benjamini and Yekutieli's (2005), which leave out zero just where that rule rejects.
    """
    from scipy.stats import false_discovery_control

    p = np.array([effect.change.p for effect in effects])
    tested, adjusted = ~np.isnan(p), np.full(len(p), np.nan)
    adjusted[tested] = false_discovery_control(p[tested])
    level = LEVEL * max(np.count_nonzero(adjusted <= LEVEL), 1) / max(np.count_nonzero(tested), 1)
    return [effect.row(own, level, correct) for effect, own in zip(effects, adjusted, strict=True)]
