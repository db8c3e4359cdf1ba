"""The built-in learners by name, with the settings that a user gives them."""

from collections.abc import Iterable, Mapping
from typing import Any

from ....data.errors import InputError, find_name
from ....data.study.settings import validated
from .ease import Ease
from .explicit import BiasedMf
from .from_implicit import Als, Bpr, Knn
from .plain import Popular, Svd
from .protocol import BuiltInLearner, Learner

BUILT_IN: dict[str, type[BuiltInLearner]] = {
    "ease": Ease,
    "svd": Svd,
    "popular": Popular,
    "als": Als,
    "bpr": Bpr,
    "knn": Knn,
    "mf": BiasedMf,
}

Learners = str | Learner | Iterable[str | Learner]
"""Names of built-in learners, and learners of the caller's own, which go by their `name` or their class's."""


def learners_of(learners: Learners, settings: Mapping[str, Any]) -> dict[str, Learner]:
    """A setting such as `factors` goes to every named learner that has it, and `als.factors` to that one alone."""
    given = [learners] if isinstance(learners, str | Learner) or not isinstance(learners, Iterable) else list(learners)
    if not given:
        raise InputError(f"Name a learner: {', '.join(BUILT_IN)}.")
    names = [find_name("learner", each, BUILT_IN) for each in given if isinstance(each, str)]
    chosen: dict[str, Learner] = {
        name: validated(BUILT_IN[name], own, f"The learner {name}")
        for name, own in _by_learner(names, settings).items()
    }
    for learner in (each for each in given if not isinstance(each, str)):
        if isinstance(learner, type) or not isinstance(learner, Learner):
            raise InputError(f"{learner!r} is no learner. Give a name, or an instance that has fit(ratings, seed).")
        if (name := str(getattr(learner, "name", type(learner).__name__))) in chosen:
            raise InputError(f"Two learners are called {name!r}. Give each a `name` of its own.")
        chosen[name] = learner
    return chosen


def _by_learner(names: list[str], settings: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    fields = [(name, field) for name in names for field in BUILT_IN[name].model_fields]
    shared = {field: [(name, own) for name, own in fields if own == field] for _, field in fields}
    specific = {f"{name}.{field}": [(name, field)] for name, field in fields}
    meanings, place = shared | specific, " and ".join(names)
    values = {find_name("setting", key, meanings, place): value for key, value in _dotted(settings).items()}
    by_learner: dict[str, dict[str, Any]] = {name: {} for name in names}
    for key in filter(values.__contains__, meanings):  # the specific ones come last, and win
        for name, field in meanings[key]:
            by_learner[name][field] = values[key]
    return by_learner


def _dotted(settings: Mapping[str, Any]) -> dict[str, Any]:
    """TOML reads `als.factors = 32` as a table within a table."""
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        flat |= (
            {f"{key}.{inner}": each for inner, each in value.items()} if isinstance(value, Mapping) else {key: value}
        )
    return flat


def gigabytes_needed(learners: Mapping[str, Learner], shape: tuple[int, ...], allowed: float) -> float:
    """What the largest learner takes in one process. One that takes more than is `allowed` is refused."""
    needs = {
        name: each.bytes_needed(*shape) / 1e9 for name, each in learners.items() if isinstance(each, BuiltInLearner)
    }
    for name, need in needs.items():
        if need > allowed:
            raise InputError(
                f"{name} needs {need:,.1f} GB for {shape[0]:,} users and {shape[1]:,} items, and may use "
                f"{allowed:g} GB. Keep fewer users or items, choose another learner or smaller settings, or allow more "
                "with --memory, or `memory` in study.toml."
            )
    return max(needs.values(), default=0.0)
