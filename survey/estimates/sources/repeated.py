"""Repeated measures as variables, with a row for each person and occasion."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self, cast

import numpy as np

from ....data.errors import InputError, listing, name_key
from ...answer_list import AnswerList, Basis, is_numeral, shared_list
from ...intake.scale_scores import mean_of_items
from ...kinds import Kind
from ...question import PERSON
from ...settings.conditions import Conditions
from ...settings.repeated import Measure, Occasion, RepeatedSettings, Within
from ..variables.joining import joined, unanswered
from ..variables.variables import Variables
from ..variables.variates import NO_ANSWER, Variate, are_occasions
from .waves import answers_of, subgroup_of


@dataclass(frozen=True, eq=False, kw_only=True)
class RepeatedVariables(Variables):
    """All the rows of `wide`, once for each of the `occasions`, which the `within` variables describe."""

    wide: Variables
    occasions: Sequence[Occasion]
    within: Mapping[str, Within]
    measures: Mapping[str, Measure]
    randomised: Sequence[str]

    def name(self, spelt: str) -> str:
        own = {name_key(name): name for name in (*self.measures, *self.within)}
        return own.get(name_key(spelt)) or self.wide.name(spelt)

    def quoted(self, name: str) -> str:
        return self.wide.quoted(name) if name in self.wide.wordings else super().quoted(name)

    def is_randomised(self, name: str) -> bool:
        """Whether a variable is randomised. One that groups the levels of a randomised variable is too."""
        if name not in self.within:
            return super().is_randomised(name)
        pairs = ((self.within[own], self.within[name]) for own in self.randomised)
        return any(len({*zip(own.by_occasion, it.by_occasion, strict=True)}) == len(own.levels) for own, it in pairs)

    def countable(self) -> list[str]:
        return list(self.measures)

    def totals(self) -> list[np.ndarray]:
        return np.split(np.arange(len(self.design)), len(self.occasions))

    def meeting(self, conditions: Conditions) -> Self:
        """Its rows that meet these conditions on measures and within variables."""
        return subgroup_of(self, conditions, lambda name: answers_of(self[name]))

    def _keys(self, spelt: str) -> np.ndarray:
        if name_key(spelt) in map(name_key, (*self.measures, *self.within)):
            return super()._keys(spelt)
        return np.tile(self.wide.keys(spelt), len(self.occasions))

    def origins(self, name: str, rows: np.ndarray) -> Iterator[tuple[Variables, str, np.ndarray]]:
        """The columns that these rows came from, if they hold all their people's answers on their occasions."""
        places, own = np.divmod(rows, len(self.wide.design))
        every = (np.unique(places)[:, None] * len(self.wide.design) + np.unique(own)).ravel()
        if np.count_nonzero(self[name].answered[every]) > np.count_nonzero(self[name].answered[rows]):
            return
        if name in self.measures:
            for place in np.unique(places):
                for question in self.measures[name].get(self.occasions[place], ()):
                    yield self.wide, question, own[places == place]
        elif name not in self.within:
            yield self.wide, name, np.unique(own)

    def _read(self, name: str) -> Variate:
        size = len(self.wide.design)
        if name in self.within:
            return self._within(name)
        if name not in self.measures:
            return self.wide[name].take(np.tile(np.arange(size), len(self.occasions)))
        asked = {occasion: self._measured(questions) for occasion, questions in self.measures[name].items()}
        parts = asked.values()
        is_mixed = len({variate.kind.is_number or variate.is_numeric for variate in parts}) > 1
        if is_mixed or (all(each.points for each in parts) and not shared_list([each.answer_list for each in parts])):
            asked = {occasion: _mean_of([variate]) for occasion, variate in asked.items()}
        blank = unanswered(next(iter(asked.values())), size)
        return replace(joined([asked.get(occasion, blank) for occasion in self.occasions]), name=name)

    def _measured(self, questions: Sequence[str]) -> Variate:
        first, *others = map(self.wide.__getitem__, questions)
        return _mean_of([first, *others]) if others else first

    def _within(self, name: str) -> Variate:
        """Its level on each row. Where occasions share a level, a person may have several rows at it."""
        levels, by_occasion = self.within[name]
        listed = AnswerList(Basis.NUMBERS, levels, tuple(map(float, levels))) if all(map(is_numeral, levels)) else None
        values = np.repeat(list(map(levels.index, by_occasion)), len(self.wide.design))
        variate = Variate(name, name, Kind.SINGLE, values, levels, listed, "occasions")
        if len(levels) == len(self.occasions):
            return variate
        # In a counterbalanced design, each person is asked on just one of a level's occasions.
        was_asked = np.any([self[measure].answered for measure in self.measures], axis=0)
        counterbalanced = replace(variate, values=np.where(was_asked, values, NO_ANSWER))
        return counterbalanced if are_occasions(counterbalanced, self.design) else replace(variate, role="")


def _mean_of(items: Sequence[Variate]) -> Variate:
    """As a scale's score is, for those who answered at least half."""
    means = mean_of_items(np.column_stack([item.numbers for item in items]))
    return Variate(items[0].name, "", Kind.NUMBER, means, is_held_back=any(item.is_held_back for item in items))


def _measures(wide: Variables, settings: RepeatedSettings) -> dict[str, Measure]:
    if taken := [name for name in settings.names if name in wide.wordings]:
        raise InputError(f"{wide.place}: {taken[0]!r} names a question, and also a part of the repeated measures.")
    known = wide.matching(name for name, *_ in settings.named())
    return {
        measure: {at: list(map(wide.name, own)) for at, own in settings.measure(measure, known, wide.place).items()}
        for measure in settings.measures
    }


def in_rows(wide: Variables, settings: RepeatedSettings) -> RepeatedVariables:
    """The repeated measures of a sample or of a subgroup."""
    # Disclosure compares the figures of one sample, so each set of rows is made once.
    made, key = wide.whole.reshaped, settings.model_dump_json()
    rows = made[key] = cast(RepeatedVariables, made.get(key)) or _stacked(wide.whole, settings)
    if wide.rows is None:
        return rows
    return rows.among(np.tile(wide.members, len(rows.occasions)), wide.subgroup)


def _stacked(whole: Variables, settings: RepeatedSettings) -> RepeatedVariables:
    measures = _measures(whole, settings)
    occasions = list(dict.fromkeys(occasion for questions in measures.values() for occasion in questions))
    own = {name: whole.labels.get(name, name) for name in settings.names}
    for name in (name for name in measures if settings.measures[name] == [name]):  # an item that has only its pattern
        own[name] = whole.labels.get(name) or f"{whole.texts[next(chain(*measures[name].values()))]} (on each occasion)"
    return RepeatedVariables(
        wordings={**whole.wordings, **own},
        labels={**whole.texts, **own},
        design=whole.design.repeated(len(occasions)),
        place=whole.place,
        is_confidential=whole.is_confidential,
        allows_subtraction=whole.allows_subtraction,
        generated=whole.generated,
        seed=whole.seed,
        notes=(*whole.notes, *_said(measures, settings)),
        subgroup=whole.subgroup,
        wide=whole,
        within=settings.within_variables(occasions, whole.place),
        occasions=occasions,
        measures=measures,
        randomised=settings.randomised,
    )


def _said(measures: Mapping[str, Measure], settings: RepeatedSettings) -> Iterator[str]:
    """Notes on what each pattern matched, since it may match more than was meant."""
    for name, own in measures.items():
        if isinstance(settings.measures[name], list):
            yield f"{name!r} has {len(own):,} occasions, from {listing(chain(*own.values()), 6)}."


def repeated_for(names: Iterable[str], declared: Mapping[str, RepeatedSettings]) -> RepeatedSettings | None:
    """The one set of repeated measures that has all that these names need, if they need any."""
    wanted = set(map(name_key, names)) - {PERSON}
    claims = {title: wanted.intersection(map(name_key, each.names)) for title, each in declared.items()}
    if not (needed := set().union(*claims.values())):
        return None
    if not (fitting := [title for title, claim in claims.items() if claim == needed]):
        sets = listing(title for title, claim in claims.items() if claim)
        raise InputError(f"One analysis cannot mix the repeated measures {sets}. Put its `measures` in one of them.")
    return declared[fitting[0]]
