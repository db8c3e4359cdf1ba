"""One draft for questions that share a list, where each has too few answers to show it alone.

Among a few dozen people, most items of a battery have a point that one or two chose. Together they give the whole list.
Sharing is a guess: columns of colleagues' names look the same. So it only drafts, and no question shows one answer more
until the analyst confirms the list.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse, groupby

import numpy as np
from msgspec.structs import replace

from ...answer_list import MOST_POINTS, AnswerList, Basis, is_numeral
from ...kinds import Kind
from ...platforms.export import Tally
from ..answers import labeller
from ..catalogue import is_aside
from ..decision import Decision
from ..evidence import Evidence
from ..rarity import FEWEST_SHOWN, common_answers
from .drafts import drafted_list
from .given import GivenAnswers

_LEAST_QUESTIONS = 3
_SURELY_ABSENT = 5
"""A run of questions lacks a point if nobody chose it, where the other questions let us expect so many people."""


@dataclass(frozen=True, eq=False)
class _Item:
    """A question with a few worded answers that nothing lists. `labels` has the label of each of its cells."""

    name: str
    evidence: Evidence
    decision: Decision
    labels: Mapping[str, str]

    @cached_property
    def counts(self) -> Tally:
        counts = Tally()
        for cell, people in self.evidence.answers.items():
            counts[self.labels[cell]] += people
        return counts

    @cached_property
    def points(self) -> set[str]:
        return {answer for answer in self.counts if not is_aside(answer)}

    def has_other(self, draft: AnswerList) -> bool:
        """Whether it has enough answers to show a different list of its own."""
        own = self.decision.answer_list
        return own is not None and self.points <= common_answers(self.counts) and set(own.points) != set(draft.points)

    def gave(self, answers: Collection[str]) -> np.ndarray:
        cells, positions = self.evidence.export.cells.distinct(self.evidence.column.name)
        return np.array([self.labels.get(cell) in answers for cell in cells], bool)[positions]


def shared_drafts(evidence: Mapping[str, Evidence], decisions: Mapping[str, Decision]) -> dict[str, Decision]:
    """New decisions for those of these questions that share a list."""
    items = [_item(name, own, decisions[name]) for name, own in evidence.items() if _may_share(own, decisions[name])]
    shared = {}
    for battery in (part for group in _alike([item for item in items if item.points]) for part in _batteries(group)):
        if len(battery) >= _LEAST_QUESTIONS and (draft := _draft(battery)):
            members = (item for item in battery if _is_mostly_among(item.points, set(draft.points)))
            shared |= {
                item.name: replace(item.decision, answer_list=draft) for item in members if not item.has_other(draft)
            }
    return shared


def _may_share(evidence: Evidence, decision: Decision) -> bool:
    declared, found = evidence.declared, decision.answer_list
    is_listed = evidence.listed or declared.choices or declared.kind or declared.relabel or declared.apart
    is_open = decision.kind is Kind.SINGLE and not (decision.sensitive or decision.doubt or evidence.column.shows_order)
    is_short = len(evidence.answers) <= 2 * MOST_POINTS and not all(map(is_numeral, evidence.answers))
    return is_open and is_short and not is_listed and (found is None or found.basis is Basis.UNKNOWN)


def _item(name: str, evidence: Evidence, decision: Decision) -> _Item:
    label = labeller(decision)
    return _Item(name, evidence, decision, {cell: label(cell) for cell, _ in evidence.answers.most_common()})


def _points(items: Sequence[_Item]) -> set[str]:
    return set().union(*(item.points for item in items))


def _is_mostly_among(points: set[str], others: set[str]) -> bool:
    return 2 * len(points & others) > len(points)


def _people(items: Sequence[_Item], answers: Collection[str]) -> int:
    """How many gave one of these answers to any of the questions. One person may type the same in every box."""
    return int(np.any([item.gave(answers) for item in items], axis=0).sum())


def _alike(items: Sequence[_Item]) -> list[list[_Item]]:
    """Groups in which most of each question's points are those of the others, and any further one is rare."""
    groups: list[tuple[set[str], set[_Item]]] = []
    for item in sorted(items, key=lambda item: -len(item.points)):
        for points, members in groups:
            adds_rare_ones = all(item.counts[point] < FEWEST_SHOWN for point in item.points - points)
            if _is_mostly_among(item.points, points) and adds_rare_ones:
                points.update(item.points)
                members.add(item)
                break
        else:
            groups.append((set(item.points), {item}))
    return [[item for item in items if item in members] for _, members in groups if len(members) >= _LEAST_QUESTIONS]


def _batteries(group: list[_Item]) -> list[list[_Item]]:
    """The group, cut where a run of its questions plainly has a shorter list than the rest."""
    points = _points(group)
    for point in sorted(points):
        for run in _runs_without(point, group):
            rest = [item for item in group if item not in run]
            share = _people(rest, [point]) / _people(rest, points) * min(1, len(run) / len(rest))
            if share * _people(run, points) >= _SURELY_ABSENT:
                return _batteries(run) + _batteries(rest)
    return [group]


def _runs_without(point: str, group: Sequence[_Item]) -> list[list[_Item]]:
    runs = (list(run) for has_it, run in groupby(group, lambda item: point in item.points) if not has_it)
    return [run for run in runs if len(run) >= _LEAST_QUESTIONS]


def _draft(battery: Sequence[_Item]) -> AnswerList | None:
    """The answers that are known to be picked or that enough people gave, if they may be a scale."""
    picked = {choice.label for item in battery for choice in item.decision.choices}

    def may_be_named(answer: str) -> bool:
        if answer in picked or any(item.counts[answer] >= FEWEST_SHOWN for item in battery):
            return True
        return _people(battery, [answer]) >= FEWEST_SHOWN

    answers = dict.fromkeys(answer for item in battery for answer in item.counts)
    counts = Tally(dict.fromkeys(filter(may_be_named, answers), FEWEST_SHOWN))  # each stands as a common answer
    points, unscored = list(filterfalse(is_aside, counts)), list(filter(is_aside, counts))
    draft = drafted_list(GivenAnswers(battery[0].evidence, (), {}, counts, points, unscored, None), Kind.SINGLE)
    return draft and replace(draft, is_whole=True)
