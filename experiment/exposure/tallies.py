"""What the draws of one scenario add up to, and whether its effects beat their nulls."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .intervals import Crossed, MeanInterval
from .measures import MEASURES

CONDITIONS: tuple[str, ...] = ("before", "after", "retrained", "control")
"""In order: nobody acts; the collective acts; nobody acts, with another seed; the collective acts on other items."""

RISES, FALLS, NO_EFFECT, NOT_TESTED = "rises", "falls", "no detectable effect", "not tested"

_NULLS = ("chance", "retraining", "the control")


@dataclass(frozen=True, eq=False)
class DrawTotals:
    """One draw. `sums` and `above_zero` are conditions by measures, and `facts` are its row of the results."""

    sums: np.ndarray
    counts: np.ndarray
    above_zero: np.ndarray
    winners: np.ndarray
    losers: np.ndarray
    facts: dict[str, float]


@dataclass(frozen=True, eq=False)
class ScenarioTally:
    """Sums over draws: conditions by measures by users, measures by users, and conditions by items."""

    user_sums: np.ndarray
    user_counts: np.ndarray
    places: np.ndarray
    draws: tuple[DrawTotals, ...]

    @classmethod
    def of_draw(
        cls, values: np.ndarray, counted: np.ndarray, places: np.ndarray, facts: dict[str, float]
    ) -> "ScenarioTally":
        before, after = values[:2]
        winners, losers = (after > before).sum(axis=1), (after < before).sum(axis=1)
        totals = DrawTotals(values.sum(axis=2), counted.sum(axis=1), (values > 0).sum(axis=2), winners, losers, facts)
        return cls(values, counted.astype(np.int32), places, (totals,))

    def __add__(self, other: "ScenarioTally") -> "ScenarioTally":
        sums, counts = self.user_sums + other.user_sums, self.user_counts + other.user_counts
        return ScenarioTally(sums, counts, self.places + other.places, self.draws + other.draws)

    def effects(self, draws_vary: bool) -> Iterator[dict[str, object]]:
        """A row for each measure that applies to anyone."""
        sums, counts, above_zero, winners, losers = (
            np.array([getattr(draw, name) for draw in self.draws])
            for name in ("sums", "counts", "above_zero", "winners", "losers")
        )
        for row, (measure, group) in enumerate(MEASURES):
            if not counts[:, row].any():
                continue
            tables = [
                Crossed(self.user_sums[condition, row], self.user_counts[row], sums[:, condition, row], counts[:, row])
                for condition in range(len(self.user_sums))
            ]
            yield {
                "measure": measure,
                "group": group,
                **_effect(tables, draws_vary),
                "users": counts[:, row].mean(),
                "hits_before": above_zero[:, 0, row].mean(),
                "hits_after": above_zero[:, 1, row].mean(),
                "winners": winners[:, row].mean(),
                "losers": losers[:, row].mean(),
            }


def _effect(tables: list[Crossed], draws_vary: bool) -> dict[str, object]:
    before, after, retrained, *control = tables
    level = after.interval(draws_vary)
    contrasts = [(after - null).interval(draws_vary) for null in (before, retrained, *control)]
    verdict, unbeaten = _verdict(contrasts)
    return {
        "before": before.mean,
        "after": level.mean,
        "change": contrasts[0].mean,
        "low": contrasts[0].low,
        "high": contrasts[0].high,
        "noise": np.sqrt(np.square((retrained - before).draw_means).mean()),
        "retrained": retrained.mean,
        "control": control[0].mean if control else np.nan,
        "verdict": verdict,
        "unbeaten": unbeaten,
        "after_low": np.maximum(level.low, 0),
        "after_high": level.high,
    }


def _verdict(contrasts: list[MeanInterval]) -> tuple[str, str]:
    """The verdict, and the first null not beaten. An effect must differ from every null in the same direction."""
    if np.isnan(contrasts[0].low):
        return NOT_TESTED, ""
    side = contrasts[0].side
    for null, contrast in zip(_NULLS, contrasts, strict=False):
        if not side or contrast.side != side:
            return NO_EFFECT, null
    return RISES if side > 0 else FALLS, ""


def verdict_in_words(verdict: str, unbeaten: str) -> str:
    """Says why a change whose interval excludes zero is still no effect."""
    return f"{verdict} beyond {unbeaten}" if unbeaten in _NULLS[1:] else verdict
