"""How much of a plan's gain is left when the platform's data or learner is not what the planner had."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import pandas as pd

from ...data.ratings import Ratings
from ...data.results import Progress
from ..exposure import measure_exposure
from ..exposure.learners.catalogue import BUILT_IN
from ..exposure.learners.from_implicit import ImplicitLearner
from ..exposure.learners.protocol import BuiltInLearner, Learner, is_seeded
from ..exposure.measuring import HOLDOUT

DRAWS = 5

_COLUMNS = ["condition", "learner", "draws", "reach_before", "reach_after", "gain", "low", "high"]


@dataclass(frozen=True, eq=False)
class Setup:
    """What a campaign was planned with. `shared` and `planning` are options of `measure_exposure`."""

    ratings: Ratings
    name: str
    learner: Learner
    shared: Mapping[str, Any]
    planning: Mapping[str, Any]


def survival_of(setup: Setup, plan: pd.DataFrame, workers: int | None, progress: Progress) -> pd.DataFrame:
    """A row for each condition: the mean reach over its draws, and the range of the gain."""
    own = {setup.name: setup.learner}
    trials: list[tuple[str, Mapping[str, Learner], Mapping[str, Any]]] = [
        ("other splits", own, {"plan": plan, "holdout": HOLDOUT}),
        ("planner sees half", own, {**setup.planning, "holdout": 0, "sees": 0.5}),
        *(("other learner", {name: each}, {"plan": plan, "holdout": 0}) for name, each in _others(setup).items()),
    ]
    if is_seeded(setup.learner):
        trials.insert(0, ("other seeds", own, {"plan": plan, "holdout": 0, "seed": setup.shared["seed"] + 1}))
    rows = []
    for done, (condition, learners, options) in enumerate(trials):
        progress(done, len(trials))
        ((name, learner),) = learners.items()
        draws = DRAWS if condition != "other learner" or is_seeded(learner) else 1
        options = {**setup.shared, **options, "draws": draws, "workers": workers}
        reach = measure_exposure(setup.ratings, learner=learner, **options).draws
        before, after = (reach[f"{_prefix(setup)}reach_{when}"] for when in ("before", "after"))
        gain = after - before
        rows.append((condition, name, draws, before.mean(), after.mean(), gain.mean(), gain.min(), gain.max()))
    return pd.DataFrame(rows, columns=_COLUMNS)


def _prefix(setup: Setup) -> str:
    return "fans_" if setup.planning["audience"] == "fans" else ""


def _others(setup: Setup) -> dict[str, BuiltInLearner]:
    """The other built-in learners at their defaults, as far as they are installed and fit in the memory."""
    kinds = {name: kind for name, kind in BUILT_IN.items() if name != setup.name}
    installed = {
        name: kind() for name, kind in kinds.items() if find_spec("implicit") or not issubclass(kind, ImplicitLearner)
    }
    most = setup.shared["memory"] * 1e9
    return {name: each for name, each in installed.items() if each.bytes_needed(*setup.ratings.values.shape) <= most}
