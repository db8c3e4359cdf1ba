"""Two ways to count the random collectives that tip the learner: running sums, or a run of the learner for each."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...theory.learner import chosen_rank
from ...theory.nested import NestedCollectives
from ..baseline import Baseline
from ..draws import batches, generator
from ..scenarios import Scenario
from ..trials import Trial, learn

_QUEUES = 2
_FIRST_DRAWS, _MOST_DRAWS = 128, 2**18
_MOST_ADDITIONS = 10**10
_CELLS_AT_ONCE = 2**18
_LARGEST_GRAM, _MOST_TERMS = 4000, 30_000_000
_LEAST_ALPHA = 0.003
"""As a share of the largest singular value. Below it, a Gram matrix's rounding noise could decide the rank."""


class SummedCollectives:
    """Tests collectives by running sums. Each round tries every size in doubt, and doubles the draws."""

    sizes_at_once = 128

    def __init__(self, baseline: Baseline, scenario: Scenario, rank: int) -> None:
        ratings, items = baseline.learner.ratings, scenario.target.items
        self._nested = NestedCollectives(ratings, items, scenario.floors(baseline.pool))
        self._users, self._seed, self._rank = len(baseline.pool.users), baseline.seed, rank
        self._terms_each = len(items) * min(ratings.shape)

    def rounds(self) -> Iterator[range]:
        most = min(_MOST_DRAWS, _MOST_ADDITIONS // (max(self._users, self.sizes_at_once) * self._terms_each))
        draws = range(_FIRST_DRAWS)
        yield draws
        while (draws := range(draws.stop, 2 * draws.stop)).stop <= most:
            yield draws

    def tips(self, draws: range, sizes: np.ndarray, alphas: np.ndarray) -> np.ndarray:
        """By size and alpha, in how many of the draws the rank rises."""
        random = generator(self._seed, draws.start, _QUEUES)
        step = max(1, _CELLS_AT_ONCE // max(self._users, len(sizes) * max(self._terms_each, len(alphas))))
        tips = np.zeros((len(sizes), len(alphas)), int)
        for start in range(0, len(draws), step):
            queues = np.tile(np.arange(self._users), (len(draws[start : start + step]), 1))
            random.permuted(queues, axis=1, out=queues)
            tips += (self._nested.ranks(queues, sizes, alphas) > self._rank).sum(axis=0)
        return tips


class LearntCollectives:
    """Tests collectives by running the learner. That is slow, so a round tries few sizes and few draws."""

    sizes_at_once = 2
    _DRAWS, _ROUNDS = 40, 15

    def __init__(self, baseline: Baseline, scenario: Scenario, rank: int) -> None:
        self._baseline, self._scenario, self._rank = baseline, scenario, rank

    def rounds(self) -> Iterator[range]:
        return iter(batches(self._DRAWS * self._ROUNDS, self._DRAWS))

    def tips(self, draws: range, sizes: np.ndarray, alphas: np.ndarray) -> np.ndarray:
        """By size and alpha, in how many of the draws the rank rises."""
        return np.array([self._tips(draws, size / len(self._baseline.pool.users), alphas) for size in sizes])

    def _tips(self, draws: range, fraction: float, alphas: np.ndarray) -> np.ndarray:
        scenario = replace(self._scenario, fraction=fraction, alpha=alphas.min())
        distinct = draws if 0 < fraction < 1 else draws[:1]
        answers = learn(self._baseline, (Trial(scenario, draw, scenario.target.items) for draw in distinct))
        ranks = [[chosen_rank(answer.after.singular_values, alpha) for alpha in alphas] for answer in answers]
        return (np.array(ranks) > self._rank).sum(axis=0) * (len(draws) // len(distinct))


def collectives_of(baseline: Baseline, scenario: Scenario, rank: int) -> SummedCollectives | LearntCollectives:
    """Running sums, wherever they fit in memory and are accurate."""
    side = min(baseline.learner.ratings.shape)
    terms = max(len(baseline.pool.users), SummedCollectives.sizes_at_once) * len(scenario.target.items) * side
    accurate = baseline.alpha_for(rank) > _LEAST_ALPHA * baseline.alpha_for(0)
    summed = accurate and side <= _LARGEST_GRAM and terms <= _MOST_TERMS
    return (SummedCollectives if summed else LearntCollectives)(baseline, scenario, rank)
