"""Repeated measures as variables, with a row for each person and occasion."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ....data.errors import InputError, listing, name_key
from ...answer_list import AnswerList, Basis, is_numeral
from ...kinds import Kind
from ...question import PERSON
from ...settings.repeated import Occasion, RepeatedSettings, levels_of
from ..variables.variables import Variables
from ..variables.variates import Variate
from .pooled import joined, unanswered


@dataclass(frozen=True, eq=False, kw_only=True)
class RepeatedVariables(Variables):
    """All the rows of `wide`, once for each of the `occasions`. `measures` has each one's question on each."""

    wide: Variables
    varying: Sequence[str]
    occasions: Sequence[Occasion]
    measures: Mapping[str, Mapping[Occasion, str]]

    def name(self, spelt: str) -> str:
        own = {name_key(name): name for name in (*self.measures, *self.varying)}
        return own.get(name_key(spelt)) or self.wide.name(spelt)

    def countable(self) -> list[str]:
        return list(self.measures)

    def totals(self) -> list[np.ndarray]:
        return np.split(np.arange(len(self.design)), len(self.occasions))

    def _keys(self, spelt: str) -> np.ndarray:
        if name_key(spelt) in map(name_key, (*self.measures, *self.varying)):
            return super()._keys(spelt)
        return np.tile(self.wide.keys(spelt), len(self.occasions))

    def origins(self, name: str, rows: np.ndarray) -> Iterator[tuple[Variables, str, np.ndarray]]:
        places, own = np.divmod(rows, len(self.wide.design))
        if name in self.measures:
            questions = self.measures[name]
            for place in np.unique(places):
                if question := questions.get(self.occasions[place]):
                    yield self.wide, question, own[places == place]
        elif name not in self.varying:
            yield self.wide, name, np.unique(own)

    def _read(self, name: str) -> Variate:
        size = len(self.wide.design)
        if name in self.varying:
            return self._within(name).take(np.repeat(range(len(self.occasions)), size))
        if name not in self.measures:
            return self.wide[name].take(np.tile(np.arange(size), len(self.occasions)))
        asked = {occasion: self.wide[question] for occasion, question in self.measures[name].items()}
        if len({variate.kind.is_number or variate.is_numeric for variate in asked.values()}) > 1:
            asked = {occasion: _as_number(variate) for occasion, variate in asked.items()}
        blank = unanswered(next(iter(asked.values())), size)
        return replace(joined([asked.get(occasion, blank) for occasion in self.occasions]), name=name)

    def _within(self, name: str) -> Variate:
        """Its level on each occasion. Beside another within variable, a person has several rows at each level."""
        place = self.varying.index(name)
        levels = levels_of(self.occasions)[place]
        values = np.array([levels.index(occasion[place]) for occasion in self.occasions])
        listed = AnswerList(Basis.NUMBERS, levels, tuple(map(float, levels))) if all(map(is_numeral, levels)) else None
        return Variate(name, name, Kind.SINGLE, values, levels, listed, "occasions" if len(self.varying) == 1 else "")


def _as_number(variate: Variate) -> Variate:
    is_held_back = variate.is_held_back or bool(variate.withheld)
    return Variate(variate.name, variate.text, Kind.NUMBER, variate.numbers, is_held_back=is_held_back)


def measures_of(wide: Variables, settings: RepeatedSettings) -> dict[str, dict[Occasion, str]]:
    """Each measure's question on each occasion."""
    if taken := [name for name in settings.names if name in wide.wordings]:
        raise InputError(f"{wide.place}: {taken[0]!r} names a question, and also a part of the repeated measures.")
    known = wide.matching(name for name, *_ in settings.named())
    return {
        measure: {occasion: wide.name(q) for occasion, q in settings.questions(measure, known, wide.place).items()}
        for measure in settings.measures
    }


def in_rows(wide: Variables, settings: RepeatedSettings) -> RepeatedVariables:
    """The repeated measures of a sample or of a subgroup."""
    whole = wide.whole
    measures = measures_of(whole, settings)
    occasions = list(dict.fromkeys(occasion for questions in measures.values() for occasion in questions))
    own = {name: whole.labels.get(name, name) for name in settings.names}
    rows = RepeatedVariables(
        wordings={**whole.wordings, **own},
        labels={**whole.texts, **own},
        design=whole.design.repeated(len(occasions)),
        place=whole.place,
        is_confidential=whole.is_confidential,
        allows_subtraction=whole.allows_subtraction,
        generated=whole.generated,
        seed=whole.seed,
        notes=wide.notes,
        subgroup=whole.subgroup,
        wide=whole,
        varying=settings.varying,
        occasions=occasions,
        measures=measures,
    )
    if wide.rows is None:
        return rows
    return rows.among(np.tile(np.isin(np.arange(len(whole.design)), wide.rows), len(occasions)), wide.subgroup)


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
