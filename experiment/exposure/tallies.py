"""What the draws of one scenario add up to."""

import enum
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from .intervals import Crossed
from .measures import Measure, Yardstick, places_of

Key = TypeVar("Key")


class Condition(enum.StrEnum):
    BEFORE = "before"
    """Nobody acts."""
    AFTER = "after"
    """The collective acts, and so does any rival."""
    RETRAINED = "retrained"
    """Nobody acts, and the learner has another seed."""
    CONTROL = "control"
    """The same members act on other items."""
    UNOPPOSED = "unopposed"
    """The collective acts, and its rival does not."""


@dataclass(frozen=True, eq=False)
class Tally:
    """Sums over draws: each measure's table in each condition, its counts of users, and each item's places.

    `draws` has each draw's row of the results.
    """

    tables: Mapping[tuple[Measure, Condition], Crossed]
    users: Mapping[tuple[Measure, str], int]
    places: Mapping[Condition, np.ndarray]
    draws: tuple[dict[str, float], ...]

    @classmethod
    def of_draw(
        cls, lists: Mapping[Condition, np.ndarray], yardstick: Yardstick, items: int, facts: dict[str, float]
    ) -> "Tally":
        """`lists` are empty for users who are not measured."""
        values, tables, users = {condition: yardstick.values(each) for condition, each in lists.items()}, {}, {}
        for measure, counted in yardstick.counted.items():
            tables |= {(measure, each): Crossed.of_draw(values[each][measure], counted) for each in values}
            before, after = values[Condition.BEFORE][measure], values[Condition.AFTER][measure]
            groups = {"users": counted, "hits_before": before > 0, "hits_after": after > 0}
            groups |= {"winners": after > before, "losers": after < before}
            users |= {(measure, name): np.count_nonzero(who) for name, who in groups.items()}
        places = {each: places_of(lists[each], items) for each in (Condition.BEFORE, Condition.AFTER)}
        return cls(tables, users, places, (facts,))

    def __add__(self, later: "Tally") -> "Tally":
        tables, users = _added(self.tables, later.tables), _added(self.users, later.users)
        return Tally(tables, users, _added(self.places, later.places), self.draws + later.draws)

    def of(self, measure: Measure) -> dict[Condition, Crossed]:
        return {each: self.tables[measure, each] for each in Condition if (measure, each) in self.tables}

    def head_counts(self, measure: Measure) -> dict[str, float]:
        """In the mean draw."""
        return {name: count / len(self.draws) for (own, name), count in self.users.items() if own == measure}


def _added(first: Mapping[Key, Any], second: Mapping[Key, Any]) -> dict[Key, Any]:
    return {key: first[key] + second[key] for key in first}
