"""Several waves as one sample, in which `wave` is a variable."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ....data.errors import InputError, name_key
from ...answer_list import shared_list
from ...coding.prevalence import EVIDENCE
from ...kinds import Kind
from ..variables.design import pooled
from ..variables.variables import Variables
from ..variables.variates import NO_ANSWER, Variate
from .waves import WaveVariables

WAVE = "wave"


@dataclass(frozen=True, eq=False, kw_only=True)
class PooledVariables(Variables):
    """A wave that lacks a question has no answers to it. `by_wave` has the wave of each row."""

    waves: Sequence[WaveVariables]
    by_wave: Variate

    def name(self, spelt: str) -> str:
        return super().name(spelt if spelt in self else self.waves[-1].wave.present_name(spelt))

    def countable(self) -> list[str]:
        """Those of the latest wave first."""
        return list(dict.fromkeys(name for wave in self.waves[::-1] for name in wave.countable()))

    def can_count(self, name: str) -> bool:
        return any(wave.can_count(name) for wave in self.waves)

    def origins(self, name: str, rows: np.ndarray) -> Iterator[tuple[Variables, str, np.ndarray]]:
        for wave, own in zip(self.waves, self.totals(), strict=True):
            if name in wave and len(places := np.flatnonzero(np.isin(own, rows))):
                yield wave.whole, name, places if wave.rows is None else wave.rows[places]

    def totals(self) -> list[np.ndarray]:
        return list(map(np.flatnonzero, self.by_wave.ticks.T))

    def _read(self, name: str) -> Variate:
        if not (asked := [w for w in self.waves if name in w] or [w for w in self.waves if name in w.wordings]):
            return self.by_wave
        latest = asked[-1][name]
        return joined([wave[name] if name in wave else unanswered(latest, len(wave.design)) for wave in self.waves])


def pooled_waves(waves: Sequence[WaveVariables]) -> PooledVariables:
    labels, sizes = tuple(each.wave.name for each in waves), [len(each.design) for each in waves]
    role = "occasions" if waves[-1].settings.panel else ""
    return PooledVariables(
        wordings={WAVE: "Wave"} | {name: text for wave in waves for name, text in wave.wordings.items()},
        labels={name: label for wave in waves for name, label in wave.texts.items()},
        design=pooled([wave.design for wave in waves]),
        place=waves[-1].place,
        is_confidential=True,
        generated=any(wave.generated for wave in waves),
        allows_subtraction=waves[-1].allows_subtraction,
        seed=waves[-1].seed,
        subgroup=waves[-1].subgroup,
        waves=waves,
        by_wave=Variate(WAVE, "Wave", Kind.SINGLE, np.repeat(range(len(waves)), sizes), labels, role=role),
    )


def waves_of(variables: Variables) -> Sequence[WaveVariables]:
    """The waves that these variables come from: none for a file or a DataFrame."""
    if isinstance(variables, PooledVariables):
        return variables.waves
    return [variables] if isinstance(variables, WaveVariables) else []


def names_the_wave(names: Iterable[str], waves: Sequence[WaveVariables]) -> bool:
    """Whether the waves are asked for as groups. A question named "wave" is used in their place."""
    return WAVE in map(name_key, names) and not any(WAVE in map(name_key, wave.wordings) for wave in waves)


def unanswered(like: Variate, size: int) -> Variate:
    blank = NO_ANSWER if like.has_one_choice else np.nan if like.kind.is_number else False
    evidence = None if like.evidence is None else np.zeros((size, 1), EVIDENCE)
    return replace(like, values=np.full((size, *like.values.shape[1:]), blank), evidence=evidence)


def joined(parts: Sequence[Variate]) -> Variate:
    """One variable over several waves, with the choices of them all. What one wave may show, all may."""
    last = parts[-1]
    if any(part.kind.is_number for part in parts):
        if not all(part.is_numeric or not part.answered.any() for part in parts):
            raise InputError(f"{last.name!r} is not of one kind in all waves. Give it a `kind` in study.toml.")
        waiting = next((part for part in parts if part.answer_list and part.answer_list.is_draft), None)
        values = np.concatenate([part.values if part.kind.is_number else part.numbers for part in parts])
        number = Variate(last.name, last.text, Kind.NUMBER, values, (), (waiting or last).answer_list)
        return replace(number, is_held_back=any(part.is_held_back for part in parts))
    if any(part.kind.has_ticks for part in parts):
        parts = [replace(part, kind=Kind.MULTIPLE, values=part.ticks, answer_list=None) for part in parts]
    fullest = max(reversed(parts), key=lambda part: len(part.choices))
    choices = tuple(dict.fromkeys(choice for part in (fullest, *parts) for choice in part.choices))
    evidence = [part.evidence for part in parts if part.evidence is not None]
    return replace(
        fullest,
        values=np.concatenate([part.among(choices).values for part in parts]),
        choices=choices,
        answer_list=shared_list([part.answer_list for part in parts if part.answered.any()]),
        evidence=np.concatenate(evidence) if len(evidence) == len(parts) else None,
        withheld=frozenset(choices).difference(*(set(part.choices) - part.withheld for part in parts)),
    )
