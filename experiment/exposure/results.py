"""The tidy frames of a sweep."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ...data.ratings import Ratings
from ...data.results import Result
from .learners.protocol import Learner
from .sweeping import ExposureSweep
from .tallies import ScenarioTally
from .trials import Contest

SCENARIO = ["learner", "to", "action", "fraction"]

_FIRST_COLUMNS = ["learner", "action", "fraction", "draw", "members", "reach_before", "reach_after"]


@dataclass(frozen=True, eq=False)
class Exposure(Result):
    """What collectives did to the lists of non-members. A scenario is a `learner`, `to`, `action` and `fraction`.

    `effects` has a row for each scenario, measure and group, in shares from 0 to 1, with the 95% interval of the
    change, the nulls and a `verdict`. `draws` has a row for each scenario and draw, where reach is a count of users.
    `items` has a row for each scenario and item whose mean number of places changed, the greatest loss first.
    """

    effects: pd.DataFrame
    draws: pd.DataFrame
    items: pd.DataFrame
    top: int
    holdout: float
    generated: bool
    learners: Mapping[str, Learner] = field(repr=False)
    contests: tuple[Contest, ...] = field(repr=False)


def exposure_of(ratings: Ratings, sweep: ExposureSweep, tallies: Iterable[tuple[str, list[ScenarioTally]]]) -> Exposure:
    effects, draws, items = [], [], []
    for learner, of_learner in tallies:
        for contest, tally in zip(sweep.contests, of_learner, strict=True):
            own = contest.own
            scenario = {"learner": learner, "to": own.target.name, "action": own.action, "fraction": own.fraction}
            varies = sweep.trials.draws_vary(sweep.learners[learner], contest)
            effects += [scenario | {"members": own.size} | row for row in tally.effects(varies)]
            draws += [scenario | draw.facts for draw in tally.draws]
            items.append(pd.DataFrame(scenario | _moved_items(ratings, own.target.items, tally)))
    by_draw = pd.DataFrame(draws)
    return Exposure(
        effects=pd.DataFrame(effects),
        draws=by_draw[[*_FIRST_COLUMNS, *by_draw.columns.drop(_FIRST_COLUMNS)]],
        items=pd.concat(items, ignore_index=True),
        top=sweep.trials.top,
        holdout=sweep.trials.holdout,
        generated=ratings.generated,
        learners=sweep.learners,
        contests=tuple(sweep.contests),
    )


def _moved_items(ratings: Ratings, target: np.ndarray, tally: ScenarioTally) -> dict[str, object]:
    before, after = tally.places
    order = np.argsort(after - before, kind="stable")
    moved = order[after[order] != before[order]]
    return {
        "item": ratings.items[moved],
        "is_target": np.isin(moved, target),
        "places_before": before[moved] / len(tally.draws),
        "places_after": after[moved] / len(tally.draws),
        "change": (after - before)[moved] / len(tally.draws),
    }
