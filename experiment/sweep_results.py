"""The outcomes of a sweep as tidy frames."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..theory.precision import TOLERANCE
from .baseline import Baseline
from .scenarios import Scenario

_BAND = (0.025, 0.975)
"""The quantiles of the draws between which `gain_low` and `gain_high` lie."""

_COUNTS = ["members", "rank_before", "rank_after", "winners", "losers"]


@dataclass(frozen=True)
class SweepResults:
    """`outcomes` holds an array by scenario and draw for each field; `group_welfare` is by scenario and group."""

    baseline: Baseline
    scenarios: Sequence[Scenario]
    outcomes: dict[str, np.ndarray]
    group_welfare: np.ndarray

    @property
    def rank_rises(self) -> np.ndarray:
        """For each scenario, the share of draws in which the learner keeps more dimensions."""
        return (self.outcomes["rank_after"] > self.outcomes["rank_before"]).mean(axis=1)

    def draws(self) -> pd.DataFrame:
        found, count = self.outcomes, self.outcomes["members"].shape[1]
        keys = self._keys(count)
        columns = {
            **{name: keys[name] for name in ("from", "to", "fraction", "strength")},
            "draw": np.tile(np.arange(1, count + 1), len(self.scenarios)),
            "members": found["members"],
            "alpha": keys["alpha"],
            **{name: found[name] for name in ("rank_before", "rank_after", "welfare_before", "welfare_after")},
            "gain_percent": self._gain("welfare_after"),
            "rank_gain_percent": self._gain("rank_welfare"),
            **_window(found["alpha_low"], found["alpha_high"]),
            "eta": keys["eta"],
            **self._effects,
        }
        if self._has_control:
            sizes = np.array([[len(scenario.target.items)] for scenario in self.scenarios])
            names = self.baseline.items[found["control_item"].astype(int)]
            columns["control_to"] = np.where(sizes == 1, names, np.char.add(sizes.astype(str), " random items"))
            columns["control_rank"] = found["control_rank"].astype(int)
            columns["control_gain_percent"] = self._gain("control_welfare")
        return _frame({name: values.astype(int) if name in _COUNTS else values for name, values in columns.items()})

    def summary(self) -> pd.DataFrame:
        found, gain = self.outcomes, self._gain("welfare_after")
        low, high = np.quantile(gain, _BAND, axis=1)
        columns = {
            **self._keys(1),
            **{name: found[name][:, 0].astype(int) for name in ("members", "rank_before")},
            "draws": np.full(len(gain), gain.shape[1]),
            "rank_rises": self.rank_rises,
            "gain_percent": gain.mean(axis=1),
            "gain_low": low,
            "gain_high": high,
            "gain_error": pd.DataFrame(gain).sem(axis=1).to_numpy(),
            "rank_gain_percent": self._gain("rank_welfare").mean(axis=1),
            **_window(found["alpha_low"][:, 0], np.median(found["alpha_high"], axis=1)),
            **{name: found[name].mean(axis=1) for name in ("welfare_before", "welfare_after")},
            **{name: values.mean(axis=1) for name, values in self._effects.items()},
        }
        if self._has_control:
            columns["control_rank_rises"] = (found["control_rank"] > found["rank_before"]).mean(axis=1)
            columns["control_gain_percent"] = self._gain("control_welfare").mean(axis=1)
        return _frame(columns)

    def by_group(self) -> pd.DataFrame:
        baseline, ranks = self.baseline, self.outcomes["rank_before"][:, 0].astype(int).tolist()
        before = np.array([baseline.truth(rank).group_welfare for rank in ranks])
        return _frame(
            {
                **self._keys(len(baseline.group_items)),
                "group": np.tile(self.baseline.items[baseline.group_items], len(ranks)),
                "users": np.tile(baseline.group_sizes, len(ranks)),
                "welfare_before": before,
                "welfare_after": self.group_welfare,
                "gain_percent": gain_percent(before, self.group_welfare),
            }
        )

    @property
    def _has_control(self) -> bool:
        return not np.isnan(self.outcomes["control_rank"][0, 0])

    @cached_property
    def _effects(self) -> dict[str, np.ndarray]:
        found, engagement = self.outcomes, self.baseline.learner.engagement
        return {
            "winners": found["winners"],
            "losers": found["losers"],
            "target_shown_before": found["shown_before"],
            "target_shown_after": found["shown_after"],
            "benevolent_before": found["welfare_before"],
            "benevolent_after": found["welfare_after"],
            "engagement_before": np.full_like(found["added"], engagement),
            "engagement_after": engagement + found["added"],
            "members_shown_before": found["members_shown_before"],
            "members_shown_after": found["members_shown_after"],
        }

    def _keys(self, repeats: int) -> dict[str, np.ndarray]:
        """What tells the scenarios apart, with each scenario's values repeated."""
        keys = {
            "from": np.array([self.baseline.pool.name] * len(self.scenarios), object),
            "to": np.array([scenario.target.name for scenario in self.scenarios], object),
        }
        for name in ("fraction", "strength", "eta", "alpha"):
            keys[name] = np.array([getattr(scenario, name) for scenario in self.scenarios])
        return {name: values.repeat(repeats) for name, values in keys.items()}

    def _gain(self, welfare: str) -> np.ndarray:
        return gain_percent(self.outcomes["welfare_before"], self.outcomes[welfare])


def gain_percent(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """100 x (after / before - 1): NaN where there was no welfare before, and 0 where only rounding differs."""
    change = np.divide(after, before, out=np.full(np.shape(after), np.nan), where=before > 0) - 1
    return 100 * np.where(np.abs(change) < TOLERANCE / 1000, 0, change)


def _window(low: np.ndarray, high: np.ndarray) -> dict[str, np.ndarray]:
    return {"alpha_low": np.where(high > low, low, np.nan), "alpha_high": np.where(high > low, high, np.nan)}


def _frame(columns: dict[str, np.ndarray]) -> pd.DataFrame:
    return pd.DataFrame({name: values.ravel() for name, values in columns.items()})
