"""The tidy frames of a sweep."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ...data.ratings import Ratings
from ...data.results import Result
from .collectives import Collective, Crowd, Planned, Scripted
from .feedback import Feedback
from .learners.protocol import Learner
from .measures import MEASURES
from .sweeping import ExposureSweep
from .tallies import Condition, Tally
from .trials import Contest
from .verdicts import Effect, effect_rows

_FIRST_COLUMNS = ["learner", "action", "fraction", "draw", "members", "reach_before", "reach_after"]
_LAST_COLUMNS = ["recruit", "clicks", "planned_on", "scenario"]


@dataclass(frozen=True, eq=False)
class Exposure(Result):
    """What collectives did to the lists of non-members. Each `scenario` has a number, the same in all three frames.

    `effects` has a row for each scenario, measure and group, in shares from 0 to 1, with the change, its test and a
    `verdict`. `draws` has a row for each scenario and draw, where reach is a count of users. `items` has a row for
    each scenario and item whose mean number of places changed, the greatest loss first. A rating of at least `liked`
    counts for welfare; at 0, any does. `size` is the number of ratings, users and items.
    """

    effects: pd.DataFrame
    draws: pd.DataFrame
    items: pd.DataFrame
    top: int
    holdout: float
    liked: float
    generated: bool
    size: tuple[int, int, int] = field(repr=False)
    split: str = field(repr=False)
    feedback: Feedback = field(repr=False)
    learners: Mapping[str, Learner] = field(repr=False)
    contests: tuple[Contest, ...] = field(repr=False)


def exposure_of(
    ratings: Ratings, sweep: ExposureSweep, tallies: Iterable[tuple[str, list[Tally]]], correct: bool
) -> Exposure:
    labels, effects, counts, draws, items = [], [], [], [], []
    for learner, of_learner in tallies:
        for contest, tally in zip(sweep.contests, of_learner, strict=True):
            own = contest.own
            scenario = {"learner": learner, **_described(own), "scenario": len(items) + 1}
            scenario["planned_on"] = sweep.planners[learner][0] if isinstance(own, Planned) else ""
            members = round(np.mean([draw["members"] for draw in tally.draws]))
            for measure in (each for each in MEASURES if tally.head_counts(each)["users"]):
                labels.append(scenario | {"members": members, "measure": measure.name, "group": measure.group})
                effects.append(Effect(tally.of(measure), sweep.draws_vary(learner, contest)))
                counts.append(tally.head_counts(measure))
            draws += [scenario | draw for draw in tally.draws]
            items.append(pd.DataFrame(scenario | _moved_items(ratings, own.target.items, tally)))
    judged = pd.concat([pd.DataFrame(part) for part in (labels, effect_rows(effects, correct), counts)], axis=1)
    trials = sweep.trials
    return Exposure(
        effects=_arranged(judged),
        draws=_arranged(pd.DataFrame(draws), _FIRST_COLUMNS),
        items=_arranged(pd.concat(items, ignore_index=True)),
        top=trials.top,
        holdout=trials.holdout,
        liked=trials.feedback.liked,
        generated=ratings.generated,
        size=(trials.ratings.nnz, *trials.ratings.shape),
        split="random" if trials.times is None else "latest",
        feedback=trials.feedback,
        learners=sweep.learners,
        contests=tuple(sweep.contests),
    )


def _described(own: Collective) -> dict[str, object]:
    return {
        "to": own.target.name,
        "action": own.action,
        "fraction": own.fraction if isinstance(own, Crowd) else np.nan,
        "recruit": own.recruit,
        "clicks": own.clicks if isinstance(own, Planned) else len(own.plan) if isinstance(own, Scripted) else None,
    }


def _arranged(frame: pd.DataFrame, first: Sequence[str] = ()) -> pd.DataFrame:
    middle = frame.columns.drop([*first, *_LAST_COLUMNS])
    return frame[[*first, *middle, *_LAST_COLUMNS]].astype({"clicks": "Int64"})


def _moved_items(ratings: Ratings, target: np.ndarray, tally: Tally) -> dict[str, object]:
    before, after = tally.places[Condition.BEFORE], tally.places[Condition.AFTER]
    order = np.argsort(after - before, kind="stable")
    moved = order[after[order] != before[order]]
    return {
        "item": ratings.items[moved],
        "is_target": np.isin(moved, target),
        "places_before": before[moved] / len(tally.draws),
        "places_after": after[moved] / len(tally.draws),
        "change": (after - before)[moved] / len(tally.draws),
    }
