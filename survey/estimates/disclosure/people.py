"""Whom a row of a tidy frame tells about, and the one step that hides the rows which would give a few people away.

A frame says so in its column `ABOUT`, with a tuple of `People` for each row. It leaves `disclosed` without that column
and with `hidden` in its place.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..estimators.differences import matched
from ..variables.variables import Variables
from ..variables.variates import Variate
from .subtraction import PeopleSets, are_few

ABOUT = "about"
FIRST, ASKED_FOR, USUAL = np.inf, 5.0, 1.0
"""What a row is worth for each of its people, when one of several must go. So a group that the analyst asked for is
kept before its total if it has a fifth of the people. A row that is worth 0 is only checked for its size."""


@dataclass(frozen=True, eq=False)
class People:
    """Those of the `members` who answered a variable, or for a mean who have a score. By default, everyone."""

    variables: Variables
    name: str
    members: np.ndarray | None = None
    is_mean: bool = False
    worth: float = USUAL

    @cached_property
    def variate(self) -> Variate:
        return self.variables.whole[self.name]

    @property
    def topic(self) -> tuple[Variables, str]:
        """Figures on one topic can be subtracted from each other."""
        return self.variables.whole, self.variate.source or self.name

    @property
    def base(self) -> np.ndarray:
        return ~np.isnan(self.variate.numbers) if self.is_mean else self.variate.answered

    @cached_property
    def rows(self) -> np.ndarray:
        """The members' rows in the whole sample, whether or not they answered."""
        own = np.arange(len(self.variables.design)) if self.members is None else self.members
        return own if self.variables.rows is None else self.variables.rows[own]

    @cached_property
    def is_few(self) -> bool:
        """Whether they are too few to be shown. Nothing is hidden from a source that is not confidential."""
        return self.variables.is_confidential and are_few(self.rows[self.base[self.rows]], self.variables.whole.design)


def each_group(
    variables: Variables, name: str, by: Variate, is_mean: bool = False, worth: float = ASKED_FOR
) -> list[People]:
    members = map(np.flatnonzero, by.ticks.T) if variables.is_confidential else [None] * len(by.choices)
    return [People(variables, name, rows, is_mean, worth) for rows in members]


def base_of(
    variables: Variables, name: str, members: np.ndarray, tells_sum: bool = True, is_group: bool = False
) -> People:
    """Those who answered all that a pair or a model needs. Unless they are a group, they say little of the rest.

    So only their number is checked, unless a sum is told of a number that is held back.
    """
    worth = ASKED_FOR if is_group or (tells_sum and variables[name].is_held_back) else 0
    return People(variables, name, np.flatnonzero(members) if members.dtype == bool else members, worth=worth)


def each_pair(
    variables: Variables, name: str, groups: Sequence[People], by: Variate, first: np.ndarray, second: np.ndarray
) -> list[tuple[People, ...]]:
    """The people behind each difference between two groups. For occasions, they are those who answered on both."""
    if by.role != "occasions" or not (variables.is_confidential and len(first)):
        return [(groups[one], groups[other]) for one, other in zip(first, second, strict=True)]
    pairs = (matched(variables.design, by, groups[0].base, list(pair)) for pair in zip(first, second, strict=True))
    return [tuple(base_of(variables, name, rows) for rows in both) for both in pairs]


def tested(groups: Sequence[People]) -> tuple[People, ...]:
    """What hides a test of these groups: that it has a few people on one side, and only one other group."""
    few = [group for group in groups if group.is_few]
    return tuple(few) if len(groups) - len(few) < 2 else ()


def disclosed(frames: Sequence[pd.DataFrame]) -> list[pd.DataFrame]:
    """Frames that are read together, with no number in the rows that must be hidden."""
    hidden = {people for people, is_hidden in decided(frames).items() if is_hidden}
    return [_blanked(frame, hidden) for frame in frames]


def decided(frames: Sequence[pd.DataFrame]) -> dict[People, bool]:
    """Whether each set of people that these frames tell about must be hidden."""
    told = dict.fromkeys(people for frame in frames for about in frame[ABOUT] for people in about)
    hidden, by_variable = {people: people.is_few for people in told}, defaultdict(list)
    for people in told:
        if people.worth and people.variables.is_confidential and not people.is_few:
            by_variable[people.topic].append(people)
    for sets in by_variable.values():
        sets.sort(key=lambda people: -people.worth * max(len(people.rows), 1))
        hidden |= zip(sets, _subtractable(sets).tolist(), strict=True)
    return hidden


def hidden_beside(shown: Sequence[People], wanted: Sequence[People]) -> np.ndarray:
    """Which of the `wanted` sets of one variable, the most wanted first, to hide where others are `shown` already."""
    known = [people for people in shown if people.worth and people.topic == wanted[0].topic]
    return _subtractable([*known, *wanted])[len(known) :] | [people.is_few for people in wanted]


def _subtractable(sets: Sequence[People]) -> np.ndarray:
    design, hidden = sets[0].variables.whole.design, np.zeros(len(sets), bool)
    if all(len(people.rows) == len(design) for people in sets):
        return hidden
    members = np.zeros((len(design), len(sets)), bool)
    for column, people in zip(members.T, sets, strict=True):
        column[people.rows] = True
    # A mean leaves out "Don't know", and a scale those who skipped its items, so the sets are tried in each base.
    for people in {(people.name, people.is_mean): people for people in sets}.values():
        hidden[~hidden] = PeopleSets(members[:, ~hidden], design).hidden(people.base)
    return hidden


def _blanked(frame: pd.DataFrame, hidden: set[People]) -> pd.DataFrame:
    is_hidden = np.array([not hidden.isdisjoint(people) for people in frame[ABOUT]], bool)
    frame = frame.drop(columns=ABOUT)
    for name in frame.select_dtypes("number") if is_hidden.any() else ():
        # Counts stay whole numbers beside a blank.
        frame[name] = frame[name].astype(float if frame[name].dtype.kind == "f" else object).mask(is_hidden)
    return frame.assign(hidden=is_hidden).reset_index(drop=True)
