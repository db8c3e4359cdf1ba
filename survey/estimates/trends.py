"""Waves side by side: each one's shares and means, the changes between them, and whom a panel kept."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ...data.results import Result
from ..answer_list import shared_list
from ..intake.wave import OTHER_ANSWERS
from .differences import between_means, between_shares, paired_means, paired_shares
from .inference import holm
from .shares import Row, Share, number_row, overall_shares, share_of
from .variables import Variables
from .variates import Variate

_LATEST_STEPS = 3


@dataclass(frozen=True, eq=False)
class Trends(Result):
    """`shares` and `means` have a row for each wave, and `changes` and `mean_changes` one for each two in a row.

    In a panel, a change is that of the people who answered both times, the first wave is set against the last too,
    and `retention` counts who came back. A change is `main` if it is among the latest, and is neither one answer of
    a question that has a mean nor an item of a scale. Holm's correction takes the main ones and the others apart.
    The second answer of a question with only two is the `mirror` of the first, and no test of its own.
    """

    shares: pd.DataFrame = field(default_factory=pd.DataFrame)
    means: pd.DataFrame = field(default_factory=pd.DataFrame)
    changes: pd.DataFrame = field(default_factory=pd.DataFrame)
    mean_changes: pd.DataFrame = field(default_factory=pd.DataFrame)
    retention: pd.DataFrame = field(default_factory=pd.DataFrame)


@dataclass(frozen=True, eq=False)
class _Reading:
    """A variable in one wave."""

    variables: Variables
    variate: Variate
    shares: Mapping[str, Share]

    @property
    def wave(self) -> str:
        return self.variables.wave.name

    def marks(self, answer: str) -> np.ndarray:
        return self.variate.gave(answer) if answer in self.shares else np.where(self.variate.answered, 0.0, np.nan)

    def share(self, answer: str) -> Share:
        return self.shares.get(answer) or share_of(self.marks(answer), self.variables.design)


def trends(waves: Sequence[Variables], names: Sequence[str]) -> Trends:
    """Follow these variables, and every theme, through the waves that have them."""
    if len(waves) < 2:
        return Trends()
    shares, means, changes, mean_changes = [], [], [], []
    items = {item for keyed in waves[-1].wave.scale_items.values() for item in keyed.columns}
    for name in dict.fromkeys([*names, *waves[-1].themes]):
        if len(readings := _readings(waves, name)) < 2:
            continue
        has_mean = _has_one_scale(readings)
        for reading in readings:
            labels = {"question": name, "wave": reading.wave}
            shares += [labels | {"answer": answer} | share.row() for answer, share in reading.shares.items()]
            means += [labels | number_row(reading.variables, name)] if has_mean else []
        steps = list(itertools.pairwise(readings))
        steps += [(readings[0], readings[-1])] if waves[-1].settings.panel and len(steps) > 1 else []
        for place, (before, after) in enumerate(steps):
            is_main = place >= len(steps) - _LATEST_STEPS and name not in items
            labels = {"question": name, "first": before.wave, "second": after.wave}
            changes += [labels | row | {"main": is_main and not has_mean} for row in _share_changes(before, after)]
            mean_changes += (
                [labels | _mean_change(before, after) | {"mirror": False, "main": is_main}] if has_mean else []
            )
    retention = pd.DataFrame(_retention(waves) if waves[-1].settings.panel else [])
    changes = _as_themes(_corrected(changes), waves[-1])
    return Trends(pd.DataFrame(shares), pd.DataFrame(means), changes, _corrected(mean_changes), retention)


def _readings(waves: Sequence[Variables], name: str) -> list[_Reading]:
    """The waves that have the variable as the latest has it: as a number, or with choices."""
    readings = []
    for variables in (each for each in waves if each.can_count(name)):
        variate = variables[name]
        shares = {} if variate.kind.is_number else overall_shares(variate, variables.design)
        if variate.answered.any():
            readings.append(_Reading(variables, variate, shares))
    if all(reading.variate.has_numbers for reading in readings):
        return readings
    return [reading for reading in readings if not reading.variate.kind.is_number]


def _has_one_scale(readings: Sequence[_Reading]) -> bool:
    """Whether means can be compared: each answer counts as the same number in every wave."""
    variates = [reading.variate for reading in readings]
    if not all(variate.has_numbers for variate in variates):
        return False
    if any(variate.kind.is_number for variate in variates):
        return all(variate.is_numeric for variate in variates)
    return any(variate.is_scale for variate in variates) and bool(shared_list([v.answer_list for v in variates]))


def _share_changes(before: _Reading, after: _Reading) -> Iterator[Row]:
    sides = before.shares, after.shares
    if not all(sides):
        return
    answers = list(dict.fromkeys([*before.shares, *after.shares]))
    given = [answer for answer in answers if any(answer in side and side[answer].count for side in sides)]
    is_binary = len(given) == 2 and after.variate.has_one_choice
    mirror = (given[0] if given[1].casefold() == "yes" else given[1]) if is_binary else None
    # An answer that one wave does not list may be part of its "Other answers".
    hidden = {answer for answer in answers for side in sides if answer not in side and OTHER_ANSWERS in side}
    hidden |= set() if before.shares.keys() == after.shares.keys() else {OTHER_ANSWERS}
    matched = _matched(before.variables, after.variables)
    for answer in (answer for answer in answers if answer not in hidden):
        if matched:
            design = after.variables.design.take(matched[1])
            change = paired_shares(before.marks(answer)[matched[0]], after.marks(answer)[matched[1]], design)
        else:
            is_weighted = before.variables.design.is_weighted or after.variables.design.is_weighted
            change = between_shares(before.share(answer), after.share(answer), is_weighted)
        change |= {} if answer in given else {"p": np.nan}
        yield {"answer": answer, **change, "mirror": answer == mirror and hidden.isdisjoint(given)}


def _mean_change(before: _Reading, after: _Reading) -> Row:
    first, second = before.variate.numbers, after.variate.numbers
    if matched := _matched(before.variables, after.variables):
        return paired_means(first[matched[0]], second[matched[1]], after.variables.design.take(matched[1]))
    return between_means(first, second, (before.variables.design, after.variables.design))


def _matched(before: Variables, after: Variables) -> tuple[np.ndarray, np.ndarray] | None:
    """In a panel, the rows in each wave of the people who are in both."""
    if before.wave.persons is None or after.wave.persons is None:
        return None
    earlier = before.person_index.get_indexer(after.person_index)
    return earlier[earlier >= 0], np.flatnonzero(earlier >= 0)


def _corrected(rows: list[Row]) -> pd.DataFrame:
    if (changes := pd.DataFrame(rows)).empty:
        return changes
    mirror = changes["mirror"]
    corrected = changes["p"].mask(mirror).groupby(changes["main"]).transform(holm)
    twin = corrected.groupby([changes[name] for name in ("question", "first", "second")]).transform("min")
    return changes.assign(p_holm=corrected.mask(mirror, twin))


def _as_themes(changes: pd.DataFrame, latest: Variables) -> pd.DataFrame:
    """A theme's change stands under the question that was coded, as one of its answers."""
    if changes.empty:
        return changes
    changes = changes[~changes["question"].isin(list(latest.themes)) | (changes["answer"] == "Yes")]
    labels = changes["question"].map({name: latest[name].text for name in latest.themes}).astype("str")
    questions = changes["question"].replace({name: theme.question for name, theme in latest.themes.items()})
    return changes.assign(question=questions, answer=labels.fillna(changes["answer"])).reset_index(drop=True)


def _retention(waves: Sequence[Variables]) -> Iterator[Row]:
    first, seen = set(waves[0].person_index), set()
    last, always = first, first
    for variables in waves:
        people = set(variables.person_index)
        always = always & people
        yield {
            "wave": variables.wave.name,
            "respondents": len(people),
            "new": len(people - seen),
            "lost": len(last - people),
            "from_first": len(people & first),
            "retained": len(people & first) / (len(first) or np.nan),
            "in_all": len(always),
        }
        last, seen = people, seen | people
