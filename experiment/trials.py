"""The draws of a scenario: recruit, uprate, run the learner, and compare with the truthful outcome."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..theory.learner import Recommendation, chosen_rank
from ..theory.relearning import Upratings
from .baseline import Baseline
from .draws import generator
from .scenarios import Scenario

DRAWS_AT_ONCE = 32
_BATCH = 8
_MEMBERS, _CONTROL = 0, 1


class Trial(NamedTuple):
    """One draw of a scenario's members, and the items that they uprate."""

    scenario: Scenario
    draw: int
    items: np.ndarray


class TrialRun(NamedTuple):
    """The learner's recommendation `after` a trial, the engagement `added`, and a mask of the pool's `members`."""

    after: Recommendation
    added: float
    members: np.ndarray


class TrialResult(NamedTuple):
    """`alpha_high` equals `alpha_low` where the window is empty. Without a control, its fields are NaN."""

    members: int
    rank_before: int
    rank_after: int
    welfare_before: float
    welfare_after: float
    rank_welfare: float
    alpha_low: float
    alpha_high: float
    winners: int
    losers: int
    shown_before: float
    shown_after: float
    members_shown_before: float
    members_shown_after: float
    added: float
    control_item: float = np.nan
    control_rank: float = np.nan
    control_welfare: float = np.nan


def run_trials(
    baseline: Baseline, scenarios: Sequence[Scenario], draws: range, control: bool
) -> tuple[np.ndarray, np.ndarray]:
    """A `TrialResult` by scenario and draw, and the welfare by scenario and group, summed over the draws."""
    outcomes = np.empty((len(scenarios), len(draws), len(TrialResult._fields)))
    welfare = np.empty((len(scenarios), len(baseline.group_items)))
    # If nobody or everybody joins, all draws are the same, so only one is run.
    distinct = [draws if 0 < each.size(baseline.pool) < len(baseline.pool.users) else draws[:1] for each in scenarios]
    trials = (
        Trial(each, draw, each.target.items) for each, own in zip(scenarios, distinct, strict=True) for draw in own
    )
    answers = learn(baseline, trials)
    for row, (scenario, own) in enumerate(zip(scenarios, distinct, strict=True)):
        outcomes[row], by_group = _outcomes(baseline, scenario, itertools.islice(answers, len(own)))
        welfare[row] = by_group * (len(draws) // len(own))
    if control:
        outcomes[..., -3:] = _controls(baseline, scenarios, draws)
    return outcomes, welfare


def learn(baseline: Baseline, trials: Iterable[Trial]) -> Iterator[TrialRun]:
    """Run the learner on each trial."""
    pool = baseline.pool
    # Trials come in runs of one scenario.
    terms_of = functools.lru_cache(1)(lambda scenario: (scenario.size(pool), scenario.floors(pool)))
    for width, alike in itertools.groupby(trials, lambda trial: len(trial.items)):
        while batch := list(itertools.islice(alike, max(1, _BATCH // width))):
            floors, members = np.empty((len(batch), len(pool.users))), []
            for row, (scenario, draw, _) in zip(floors, batch, strict=True):
                size, effort = terms_of(scenario)
                members.append(_lowest(_random_numbers(len(pool.users), baseline.seed, draw), size))
                np.multiply(members[-1], effort, out=row)
            items, alphas = np.array([trial.items for trial in batch]), [trial.scenario.alpha for trial in batch]
            answers = baseline.learner.uprated(Upratings(items, floors, alphas))
            yield from (TrialRun(*answer, joined) for answer, joined in zip(answers, members, strict=True))


@functools.lru_cache(maxsize=DRAWS_AT_ONCE)
def _random_numbers(users: int, seed: int, draw: int) -> np.ndarray:
    """A random number for each user. Those with the lowest join, which takes a quarter of a shuffle's time."""
    return _generator(seed, draw, _MEMBERS).random(users)


def _generator(seed: int, draw: int, choice: int) -> np.random.Generator:
    """A draw's random generator. Draw 1 uses number 0: any other would change the results of every saved seed."""
    return generator(seed, draw - 1, choice)


def _lowest(numbers: np.ndarray, count: int) -> np.ndarray:
    """A mask of the `count` lowest numbers. They are uniform, so only those near the expected cut need sorting."""
    if count == len(numbers):
        return np.ones(count, bool)
    expected, spread = count / len(numbers), 1 / len(numbers) ** 0.5
    below = numbers < expected - spread
    near, place = numbers[~below & (numbers < expected + spread)], count - np.count_nonzero(below)
    cut = np.partition(near, place)[place] if 0 <= place < len(near) else np.partition(numbers, count)[count]
    return numbers < cut


def _outcomes(baseline: Baseline, scenario: Scenario, runs: Iterable[TrialRun]) -> tuple[list[TrialResult], np.ndarray]:
    """The result of each of a scenario's draws, and each group's welfare summed over them."""
    rank, items, size = baseline.rank_before(scenario.alpha), scenario.target.items, scenario.size(baseline.pool)
    before, audience = baseline.truth(rank), baseline.audience(rank, items)
    # The alphas at which the truthful learner keeps `rank` dimensions.
    low, high = baseline.alpha_for(rank), baseline.alpha_for(rank - 1) if rank > 1 else np.inf
    results, total, unmoved = [], np.zeros(len(before.least)), 0
    for after, added, members in runs:
        if after.shows_the_same_as(before.recommendation):  # as it mostly does, unless the rank rises
            welfare, winners, losers, unmoved = before.welfare, 0, 0, unmoved + 1
        else:
            total += (utilities := after.utilities(baseline.learner.ratings))
            welfare = utilities.sum()
            winners, losers = np.count_nonzero(utilities > before.most), np.count_nonzero(utilities < before.least)
        anyone_shown = (shown := after.shown(items)).any()
        can_rise = chosen_rank(after.singular_values, low) > rank
        result = TrialResult(
            members=size,
            rank_before=rank,
            rank_after=after.rank,
            welfare_before=before.welfare,
            welfare_after=welfare,
            rank_welfare=baseline.truth(after.rank).welfare,
            alpha_low=low,
            alpha_high=min(after.singular_values[rank], high) if can_rise else low,
            winners=int(winners),
            losers=int(losers),
            shown_before=audience.size,
            shown_after=shown.sum() if anyone_shown else 0,
            members_shown_before=float(audience.pool @ members) if audience.size else 0,
            members_shown_after=(shown[: len(members)] * members).sum() if anyone_shown else 0,
            added=added,
        )
        results.append(result)
    return results, baseline.by_group(total) + unmoved * before.group_welfare


def _controls(baseline: Baseline, scenarios: Sequence[Scenario], draws: range) -> np.ndarray:
    """By scenario and draw, the same members' effort on random other items: the first item, rank and welfare."""
    trials = []
    for scenario, draw in itertools.product(scenarios, draws):
        random, target = _generator(baseline.seed, draw, _CONTROL), scenario.target
        trials.append(
            Trial(scenario, draw, random.choice(baseline.other_items(target), len(target.items), replace=False))
        )
    answers = zip(trials, learn(baseline, trials), strict=True)
    found = [(trial.items[0], after.rank, after.welfare(baseline.learner.ratings)) for trial, (after, *_) in answers]
    return np.reshape(found, (len(scenarios), len(draws), 3))
