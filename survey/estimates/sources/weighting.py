"""A wave's weights: a supplier's, or those that bring it to its population's margins."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ....data.errors import InputError, find_name
from ....data.results import Result
from ...intake.wave import Wave
from ...question import OTHER_ANSWERS
from ...settings.estimates import WeightSettings
from ..variables.variates import Variate, variate_of

_ROUNDS, _CLOSE_ENOUGH = 1000, 1e-10
_Margin = tuple[np.ndarray, pd.Series]
"""Who is in each of a margin's groups, and the groups' target shares."""


@dataclass(frozen=True, eq=False)
class Weighting(Result):
    """The weights, Kish's design effect, and for raked weights each margin's sample, target and weighted share.

    Raked weights average one. `trimmed` of them lie at a bound.
    """

    margins: pd.DataFrame
    design_effect: float
    weights: pd.Series = field(repr=False)
    trimmed: int = 0


def weigh(wave: Wave, settings: WeightSettings) -> Weighting | str:
    """The wave's weights, or why it can have none."""
    if lacking := [name for name in settings.margins or [settings.column] if name in wave.unavailable]:
        return f"it lacks the question {lacking[0]}"
    if wave.respondents.empty:
        return "it has no respondents"
    return _supplied(wave, settings.column) if settings.column else _raked(wave, settings)


def true_variate(wave: Wave, name: str) -> Variate:
    """A question's true answers, with what of them may not be shown."""
    shown = wave.question(name)
    true = wave.true_answers[shown.name]
    variate = variate_of(true.question, true.values, true.positions)
    is_held_back = not wave.lets_out(shown.name)
    return replace(variate, withheld=frozenset(variate.choices).difference(shown.choices), is_held_back=is_held_back)


def _supplied(wave: Wave, column: str) -> Weighting:
    variate = true_variate(wave, column)
    weights = variate.numbers if variate.is_numeric else np.full(len(wave.respondents), np.nan)
    if unusable := np.count_nonzero(~(np.isfinite(weights) & (weights > 0))):
        raise InputError(
            f"wave {wave.name!r}, survey.weights.column: {unusable:,} of {len(weights):,} respondents have no weight "
            f"above zero in {column!r}. In study.toml, "
            + f'under [survey.question."{column}"], set kind = "number", and ' * (not variate.is_numeric)
            + f'leave them out with one more line under [survey.exclude.screeners]: "{column}" = {{ at_least = 1e-9 }}'
        )
    return _weighting(wave, weights, pd.DataFrame())


def _raked(wave: Wave, settings: WeightSettings) -> Weighting | str:
    margins = {wave.question(name).name: _margin(wave, name, settings) for name in settings.margins}
    for name, (members, targets) in margins.items():
        if len(empty := targets.index[members.sum(axis=0) == 0]):
            text = wave.questions[name].text
            return f"nobody answered “{empty[0]}” to “{text}”, so no weight can stand for such people"
    if (weights := _fitted(margins.values(), len(wave.respondents))) is None:
        return "no weights meet all the margins at once. Drop or coarsen one"
    bounds = settings.trim or (0, np.inf)
    weights = _trimmed(weights, *bounds)
    rows = [
        (name, answer, count, count / members.sum(), target, total / (weights @ members).sum())
        for name, (members, targets) in margins.items()
        for (answer, target), count, total in zip(targets.items(), members.sum(axis=0), weights @ members, strict=True)
    ]
    table = pd.DataFrame(rows, columns=["question", "answer", "count", "share", "target", "weighted"])
    return _weighting(wave, weights, table, int(np.isin(weights, bounds).sum()))


def _fitted(margins: Collection[_Margin], size: int) -> np.ndarray | None:
    """Iterative proportional fitting. A margin leaves alone those who gave none of its answers."""
    weights = np.ones(size)
    for _ in range(_ROUNDS):
        worst = 0.0
        for members, targets in margins:
            totals = weights @ members
            correction = targets.to_numpy() * totals.sum() / totals - 1
            weights *= 1 + members @ correction
            worst = max(worst, np.abs(correction).max())
        if worst < _CLOSE_ENOUGH:
            return weights / weights.mean()
    return None


def _trimmed(weights: np.ndarray, least: float, most: float) -> np.ndarray:
    """The weights cut to the bounds, with the others scaled so that all still average one."""
    if least <= weights.min() and weights.max() <= most:
        return weights
    from scipy.optimize import brentq

    def cut(scale: float) -> np.ndarray:
        return np.clip(scale * weights, least, most)

    return cut(brentq(lambda scale: cut(scale).mean() - 1, 0, most / weights.min()))


def _weighting(wave: Wave, weights: np.ndarray, margins: pd.DataFrame, trimmed: int = 0) -> Weighting:
    effect = float(np.mean(weights**2) / np.mean(weights) ** 2)
    return Weighting(margins, effect, pd.Series(weights, wave.respondents, name="weight"), trimmed)


def _margin(wave: Wave, name: str, settings: WeightSettings) -> _Margin:
    place = f"wave {wave.name!r}, survey.weights.margins.{name}"
    if not wave.question(name).has_one_choice:
        raise InputError(f"{place}: a margin needs a single-choice question.")
    variate = true_variate(wave, name).shown
    given = pd.DataFrame(variate.ticks, columns=list(variate.choices))
    targets = pd.Series({find_name("answer", k, variate.choices, place): v for k, v in settings.margins[name].items()})
    if len(missing := given.columns[given.any()].difference([*targets.index, *settings.unweighted, OTHER_ANSWERS])):
        raise InputError(f"{place}: has no share for {missing[0]!r}. Give it one, or list it in `unweighted`.")
    return given[targets.index].to_numpy(float), targets / targets.sum()
