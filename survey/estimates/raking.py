"""Weights that bring a wave to its population's margins."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ...data.errors import InputError, find_name
from ...data.results import Result
from ..intake.wave import OTHER_ANSWERS, Wave
from ..settings.estimates import WeightSettings
from .shares import wave_picks

_ROUNDS, _CLOSE_ENOUGH = 1000, 1e-10


@dataclass(frozen=True, eq=False)
class Raking(Result):
    """Weights that average one, Kish's design effect, and each margin in the sample beside its target."""

    margins: pd.DataFrame
    design_effect: float
    weights: pd.Series = field(repr=False)


def rake(wave: Wave, settings: WeightSettings) -> Raking | str:
    """Iterative proportional fitting. A margin leaves alone those who gave none of its answers.

    Where this wave cannot be brought to the margins, returns why.
    """
    if lacking := [name for name in settings.margins if name in wave.unavailable]:
        return f"it lacks the question {lacking[0]}"
    margins = {name: _margin(wave, name, settings) for name in settings.margins}
    for name, (members, targets) in margins.items():
        if len(empty := targets.index[members.sum(axis=0) == 0]):
            return (
                f"nobody answered “{empty[0]}” to “{wave.question(name).text}”, so no weight can stand for such people"
            )
    weights = np.ones(len(wave.answers))
    for _ in range(_ROUNDS):
        worst = 0.0
        for members, targets in margins.values():
            totals = weights @ members
            correction = targets.to_numpy() * totals.sum() / totals - 1
            weights *= 1 + members @ correction
            worst = max(worst, np.abs(correction).max())
        if worst < _CLOSE_ENOUGH:
            break
    else:
        return "no weights meet all the margins at once. Drop or coarsen one"
    rows = [
        (wave.question(name).name, answer, count, count / members.sum(), target)
        for name, (members, targets) in margins.items()
        for (answer, target), count in zip(targets.items(), members.sum(axis=0), strict=True)
    ]
    return Raking(
        pd.DataFrame(rows, columns=["question", "answer", "count", "share", "target"]),
        float(np.mean(weights**2) / np.mean(weights) ** 2),
        pd.Series(weights / weights.mean(), wave.answers.index, name="weight"),
    )


def _margin(wave: Wave, name: str, settings: WeightSettings) -> tuple[np.ndarray, pd.Series]:
    """Who is in each of a margin's groups, and the groups' target shares."""
    place = f"wave {wave.name!r}, survey.weights.margins.{name}"
    if not wave.question(name).has_one_choice:
        raise InputError(f"{place}: a margin needs a single-choice question.")
    given = wave_picks(wave, name).reindex(wave.answers.index, fill_value=False)
    targets = pd.Series({find_name("answer", k, given.columns, place): v for k, v in settings.margins[name].items()})
    if len(missing := given.columns[given.any()].difference([*targets.index, *settings.unweighted, OTHER_ANSWERS])):
        raise InputError(f"{place}: has no share for {missing[0]!r}. Give it one, or list it in `unweighted`.")
    return given[targets.index].to_numpy(float), targets / targets.sum()
