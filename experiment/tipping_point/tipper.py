"""The tipping point for each alpha, and the highest alpha at which a collective of a given size still tips."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ...data.results import Progress, no_progress
from ...theory.precision import ACCURACY
from ..baseline import Baseline
from ..scenarios import Scenario
from ..sweep import Sweeper
from .collectives import collectives_of
from .search import Search

MARGINS = (0.0, 0.001, 0.01, 0.05, 0.1)
"""How far alpha lies above the least at which the truthful learner has its rank, unless others are asked for."""

_FRACTIONS = np.array([0.001, 0.002, 0.005, *np.arange(1, 101) / 100])
_STEADY_WIDTH, _CHEAP_MEMBERS = 0.02, 5_000_000
_LEAST_MARGIN, _MARGIN_STEP, _STEADY_STEPS = 1e-5, 1.04, 2
_COLUMNS = ["margin", "alpha", "fraction", "low", "high", "members", "draws", "steady"]
_SHOWN_COLUMNS, _SHOWN_DRAWS = ["shown_before", "shown_after", "members_shown_after"], 32
_GROWTH_COLUMNS = ["growth", "growth_users"]


@dataclass(frozen=True)
class TippingMargin:
    """The greatest `margin` at which `members` reliably tip the learner, or None if they do so at none.

    `share` is the part of the tolerances of that rank that this covers. `growth` tips the learner at that margin
    too, with no uprating.
    """

    members: int
    margin: float | None
    share: float

    @property
    def growth(self) -> float:
        return growth_that_tips(self.margin or 0)


def growth_that_tips(margin: float) -> float:
    """The share by which the users must grow, with the same tastes. Singular values rise with its square root."""
    return (1 + margin) ** 2 - 1


class TippingFinder:
    """Finds tipping points: tries a scenario's random collectives at each alpha that gives the same truthful rank.

    Those have alphas from `least_alpha` up to 1 + `span` times that. Where no dimension is left to drop, both are 0.
    """

    def __init__(self, baseline: Baseline, scenario: Scenario) -> None:
        self._baseline, self._scenario = baseline, scenario
        self.rank = baseline.rank_before(scenario.alpha)
        dropped = baseline.alpha_for(self.rank)
        self.least_alpha = dropped if dropped > ACCURACY * baseline.alpha_for(0) else 0.0
        self.span = baseline.alpha_for(self.rank - 1) / self.least_alpha - 1 if self.least_alpha else 0.0
        self._collectives = collectives_of(baseline, scenario, self.rank)

    def alphas(self, margins: Sequence[float]) -> list[float]:
        return [self.least_alpha * (1 + margin) for margin in margins]

    def curve(self, alphas: Sequence[float], progress: Progress = no_progress) -> pd.DataFrame:
        """A row for each alpha, as in `Tipping.curve`. No row depends on the others."""
        sizes, first = np.unique([self._size(fraction) for fraction in _FRACTIONS], return_index=True)
        fractions, certain = _FRACTIONS[first], (sizes == 0) | (sizes == sizes[-1])
        searches = [Search(fractions, certain) for _ in alphas]
        for draws in self._collectives.rounds():
            progress(sum(search.is_settled(_STEADY_WIDTH) for search in searches), 2 * len(alphas))
            # While draws are cheap, aim for half the width, so that the results of different seeds agree within it.
            width = _STEADY_WIDTH / 2 if draws.start * sizes[-1] < _CHEAP_MEMBERS else _STEADY_WIDTH
            wanted = [search.wanted(self._collectives.sizes_at_once, width) for search in searches]
            if not (tried := np.unique(np.concatenate(wanted))).size:
                break
            tips = self._collectives.tips(draws, sizes[tried], np.array(alphas))
            for search, own, column in zip(searches, wanted, tips.T, strict=True):
                search.record(own, column[np.searchsorted(tried, own)], len(draws))
        rows = []
        for alpha, search in zip(alphas, searches, strict=True):
            rows.append(self._row(alpha, search, fractions, sizes))
            progress(len(alphas) + len(rows), 2 * len(alphas))
        return pd.DataFrame(rows, columns=_COLUMNS + _SHOWN_COLUMNS + _GROWTH_COLUMNS).astype(
            {"members": "Int64", "growth_users": "Int64"}
        )

    def reach(self, fraction: float) -> TippingMargin:
        """How far above the least alpha this `fraction` of the pool still tips the learner reliably."""
        size, steps = self._size(fraction), math.ceil(math.log(max(self.span / _LEAST_MARGIN, 1), _MARGIN_STEP))
        margins = np.append(self.span / _MARGIN_STEP ** np.arange(steps), 0)
        alphas, certain = self.least_alpha * (1 + margins), size in (0, len(self._baseline.pool.users))
        search = Search(np.arange(len(margins)), np.full(len(margins), certain))
        for draws in self._collectives.rounds():
            if not (wanted := search.wanted(len(margins), _STEADY_STEPS)).size:
                break
            search.record(wanted, self._collectives.tips(draws, np.array([size]), alphas[wanted])[0], len(draws))
        if (found := search.bracket) is None:
            return TippingMargin(size, None, 0.0)
        margin = float(margins[found.point])
        return TippingMargin(size, margin, margin and margin / self.span)

    def _row(self, alpha: float, search: Search, fractions: np.ndarray, sizes: np.ndarray) -> dict[str, float]:
        margin = round(max(alpha / self.least_alpha - 1, 0), 9) if self.least_alpha else math.nan
        row = {
            "margin": margin,
            "alpha": alpha,
            "draws": search.draws.max(),
            "steady": search.is_settled(_STEADY_WIDTH),
        }
        if self.least_alpha:
            row["growth"] = growth_that_tips(margin)
            row["growth_users"] = math.floor(row["growth"] * self._baseline.group_sizes.sum()) + 1
        if (found := search.bracket) is None:
            return row
        row |= dict(zip(("fraction", "low", "high"), fractions[list(found)], strict=True))
        at_the_point = replace(self._scenario, fraction=row["fraction"], alpha=alpha)
        outcomes = Sweeper(self._baseline).run([at_the_point], _SHOWN_DRAWS).outcomes
        return row | {"members": int(sizes[found.point])} | {name: outcomes[name].mean() for name in _SHOWN_COLUMNS}

    def _size(self, fraction: float) -> int:
        return replace(self._scenario, fraction=fraction).size(self._baseline.pool)
