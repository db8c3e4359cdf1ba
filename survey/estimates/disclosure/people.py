"""The people behind each row of a result, and the step that hides rows which would reveal a few people's answers.

A frame says so in its column `ABOUT`, with a tuple of `People` for each row. It leaves `disclosed` without that column
and with `hidden` in its place.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import chain, compress

import numpy as np
import pandas as pd

from ..estimators.differences import matched
from ..variables.variables import Variables
from ..variables.variates import Variate
from .subtraction import PeopleSets, are_few

ABOUT = "about"


@dataclass(frozen=True, eq=False)
class People:
    """Those of the `members` who answered a variable, or for a mean who have a score. By default, everyone.

    They are only counted, and not checked for subtraction, unless their row `tells_sum` of the variable. Their
    row `is_beside_total` if its own table shows the variable's total. A coefficient tells a sum `under` a
    weight for each member.
    """

    variables: Variables
    name: str
    members: np.ndarray | None = None
    is_mean: bool = False
    tells_sum: bool = True
    is_beside_total: bool = False
    under: np.ndarray | None = None

    @cached_property
    def variate(self) -> Variate:
        return self.variables.whole[self.name]

    @property
    def topic(self) -> tuple[Variables, str]:
        """A key shared by figures that could be subtracted from each other."""
        return self.variables.whole, self.name

    @property
    def is_guarded(self) -> bool:
        variables = self.variables
        is_wanted = self.variate.is_held_back or not variables.allows_subtraction
        return self.tells_sum and variables.is_confidential and is_wanted and not self.is_few

    @property
    def base(self) -> np.ndarray:
        return ~np.isnan(self.variate.numbers) if self.is_mean else self.variate.answered

    @cached_property
    def rows(self) -> np.ndarray:
        """The members' rows in the whole sample, whether or not they answered."""
        own = np.arange(len(self.variables.design)) if self.members is None else self.members
        return own if self.variables.rows is None else self.variables.rows[own]

    @cached_property
    def parts(self) -> list["People"]:
        """These people, split by the question and wave that their rows came from, where other tables show those too."""
        origins = self.variables.whole.origins(self.name, self.rows) if self.under is None else ()
        taken = [replace(self, variables=own, name=name, members=rows) for own, name, rows in origins]
        return [part for each in taken for part in each.parts] or [self, *filter(None, [self.in_source])]

    @property
    def in_source(self) -> "People | None":
        """The same people in the held-back number that this is a multiple of. Its sum is a weighted sum of that."""
        if not (multiple := self.variables.whole.multiple(self.name)):
            return None
        times = multiple.times[self.rows] * (1 if self.under is None else self.under)
        return replace(self, name=multiple.source, under=times)

    @cached_property
    def is_few(self) -> bool:
        """Whether they are too few to be shown. Nothing is hidden from a source that is not confidential."""
        if not self.variables.is_confidential:
            return False
        rows, design = self.rows[self.base[self.rows]], self.variables.whole.design
        # A total that is nearly all zeros is that of the few others.
        is_sum = self.variate.is_held_back and self.variate.kind.is_number
        return are_few(rows, design) or (is_sum and are_few(rows[self.variate.values[rows] != 0], design))


def each_group(variables: Variables, name: str, by: Variate, is_mean: bool = False) -> list[People]:
    members = map(np.flatnonzero, by.ticks.T) if variables.is_confidential else [None] * len(by.choices)
    return [People(variables, name, rows, is_mean) for rows in members]


def each_choice(variables: Variables, variate: Variate, by: Variate) -> list[tuple[People, ...]]:
    """The people behind each row of a table such as gender by an opinion, which also reveals each row's opinions."""
    if variate.describes_people and by.name and by.role != "arms":
        return [(replace(people, is_beside_total=True),) for people in each_group(variables, by.name, variate)]
    return [()] * len(variate.choices)


def base_of(variables: Variables, name: str, rows: np.ndarray) -> People:
    """Those who answered all that a pair or a model needs.

    Nobody knows who is missing from them, so they are checked for subtraction only for a number that is held back.
    Otherwise they stand for their subgroup, whose members are known.
    """
    people = People(variables, name, rows, tells_sum=variables[name].is_held_back)
    return people if people.tells_sum or variables.rows is None or people.is_few else People(variables, name)


def each_pair(groups: Sequence[People], by: Variate, first: np.ndarray, second: np.ndarray) -> list[tuple[People, ...]]:
    """The people behind each difference between two groups. For occasions, they are those who answered on both."""
    if by.role != "occasions" or not (len(first) and groups[0].variables.is_confidential):
        return [(groups[one], groups[other]) for one, other in zip(first, second, strict=True)]
    return [_on_each(groups[0], by, pair) for pair in zip(first, second, strict=True)]


def large_groups(by: Variate, groups: Sequence[People]) -> Variate:
    """The groups that a test may use. Its statistic would help to work out the answers of a few people in it."""
    few = {group for group, people in zip(by.choices, groups, strict=True) if people.is_few}
    return by.among([group for group in by.choices if group not in few])


def tested(groups: Sequence[People], large: Variate) -> tuple[People, ...]:
    """The people behind a test of the `large` groups. It is hidden if one of them is, or if too few are left.

    A test of occasions also tells about those who answered on all.
    """
    if len(shown := tuple(group for group in groups if not group.is_few)) < 2:
        return tuple(groups)
    if large.role != "occasions" or not shown[0].variables.is_confidential:
        return shown
    return shown + _on_each(shown[0], large, np.unique(large.values[large.answered & _base_in_rows(shown[0])]))


def _on_each(people: People, by: Variate, occasions: Iterable[int]) -> tuple[People, ...]:
    """Those who answered on all these occasions, with their rows on each."""
    rows = matched(people.variables.design, by, _base_in_rows(people), list(occasions))
    return tuple(base_of(people.variables, people.name, own) for own in rows)


def _base_in_rows(people: People) -> np.ndarray:
    return people.base if people.variables.rows is None else people.base[people.variables.rows]


def disclosed(frames: Sequence[pd.DataFrame], beside_totals: bool) -> list[pd.DataFrame]:
    """Frames that are read together, with no number in the rows that must be hidden."""
    hidden = {people for people, is_hidden in decided(frames, beside_totals).items() if is_hidden}
    return [_blanked(frame, hidden) for frame in frames]


def decided(frames: Sequence[pd.DataFrame], beside_totals: bool) -> dict[People, bool]:
    """Whether each set of people that these frames tell about must be hidden.

    An earlier frame's sets are kept first, so that two results which clash do not spoil each other. In a frame, the
    larger ones are. A report stands `beside_totals`: a variable's total follows from so many of its tables, be it as
    the sizes of groups, an intercept or the items of a scale, that it counts as known.
    """
    rows = [list(frame[ABOUT]) for frame in frames]
    told = dict.fromkeys(people for own in rows for people in sorted(dict.fromkeys(chain(*own)), key=_larger_first))
    withdrawn = {people for people in told if people.is_few}
    in_topic = cache(partial(_hidden_in_topic, beside_totals=beside_totals))
    while True:
        hidden = _hidden([people for people in told if people not in withdrawn], in_topic)
        hidden |= dict.fromkeys(withdrawn, True)
        # A set that only hidden rows tell about must not keep later ones out.
        shown = {people for about in chain(*rows) if not any(map(hidden.get, about)) for people in about}
        idle = ({p for p in chain(*own) if p.is_guarded and p not in withdrawn and p not in shown} for own in rows)
        if not (first := next((own for own in idle if not all(map(hidden.get, own))), None)):
            return hidden
        withdrawn |= first


def _hidden(told: Sequence[People], in_topic: Callable[[tuple[People, ...]], list[bool]]) -> dict[People, bool]:
    """Whether each set, and each of its parts, could be subtracted from those before it."""
    hidden, by_topic = dict.fromkeys(told, False), defaultdict(list)
    guarded = {people: [part for part in people.parts if part.is_guarded] for people in told if people.is_guarded}
    for part in chain(*guarded.values()):
        by_topic[part.topic].append(part)
    for sets in by_topic.values():
        hidden |= zip(sets, in_topic(tuple(sets)), strict=True)
    return hidden | {people: any(map(hidden.get, parts)) for people, parts in guarded.items()}


def _hidden_in_topic(sets: tuple[People, ...], beside_totals: bool) -> list[bool]:
    whole = sets[0].variables.whole
    totals = [replace(sets[0], variables=whole, members=rows, under=None) for rows in whole.totals() if beside_totals]
    totals += [replace(people, members=None) for people in sets if people.is_beside_total]
    return _subtractable([*totals, *sets])[len(totals) :].tolist()


def _larger_first(people: People) -> int:
    return -len(people.variables.design if people.members is None else people.members)


def hidden_beside(shown: Sequence[People], wanted: Sequence[People]) -> np.ndarray:
    """Which of the `wanted` sets of one variable, the most wanted first, to hide where others are `shown` already."""
    known = [people for people in shown if people.topic == wanted[0].topic and people.is_guarded]
    hidden = _subtractable([*known, *wanted])[len(known) :] | [people.is_few for people in wanted]
    if multiples := [own for people in wanted if (own := people.in_source)]:
        # The source's own sums are taken as known, for everyone and for each set.
        sums = [replace(multiples[0], variables=multiples[0].variables.whole, members=None, under=None)]
        sums += [replace(own, under=None) for own in multiples]
        hidden[~hidden] = hidden_beside([*shown, *sums], list(compress(multiples, ~hidden))) if not hidden.all() else []
    return hidden


def _subtractable(sets: Sequence[People]) -> np.ndarray:
    whole, variate, hidden = sets[0].variables.whole, sets[0].variate, np.zeros(len(sets), bool)
    design, are_plain = whole.design, all(people.under is None for people in sets)
    if are_plain and not variate.is_held_back and all(len(people.rows) == len(design) for people in sets):
        return hidden
    members = np.zeros((len(design), len(sets)), bool if are_plain else float)
    for column, people in zip(members.T, sets, strict=True):
        column[people.rows] = True if people.under is None else _of_unit_size(people.under)
    # A mean leaves out "Don't know" and a share does not, so the sets are tried in each base.
    bases = [people.base for people in {people.is_mean: people for people in sets}.values()]
    if variate.is_held_back and variate.kind.is_number:
        # A sum is that of those who are not zero. With its terms' sums, it leaves over those who gave only some.
        bases = [whole.incomplete(variate.name), np.abs(variate.values) > 0, *bases]
    for base in filter(np.any, bases):
        hidden[~hidden] = PeopleSets(members[:, ~hidden], design).hidden(base)
    return hidden


def _of_unit_size(weights: np.ndarray) -> np.ndarray:
    weights = weights / (np.abs(weights).max(initial=0) or 1)  # else their squares could overflow
    return weights / np.sqrt(np.mean(weights**2)) if weights.any() else weights


def _blanked(frame: pd.DataFrame, hidden: set[People]) -> pd.DataFrame:
    is_hidden = np.array([not hidden.isdisjoint(people) for people in frame[ABOUT]], bool)
    frame = frame.drop(columns=ABOUT)
    for name in frame.select_dtypes("number") if is_hidden.any() else ():
        # Counts stay whole numbers beside a blank.
        frame[name] = frame[name].astype(float if frame[name].dtype.kind == "f" else object).mask(is_hidden)
    return frame.assign(hidden=is_hidden).reset_index(drop=True)
