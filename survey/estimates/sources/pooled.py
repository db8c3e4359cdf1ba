"""Several waves as one sample, in which `wave` is a variable."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ....data.errors import name_key
from ...kinds import Kind
from ..variables.design import pooled
from ..variables.joining import joined, unanswered
from ..variables.variables import Multiple, Variables
from ..variables.variates import Variate
from .waves import WaveVariables

WAVE = "wave"


@dataclass(frozen=True, eq=False, kw_only=True)
class PooledVariables(Variables):
    """A wave that lacks a question has no answers to it. `by_wave` has the wave of each row."""

    waves: Sequence[WaveVariables]
    by_wave: Variate

    def name(self, spelt: str) -> str:
        return super().name(spelt if spelt in self else self.waves[-1].wave.present_name(spelt))

    def quoted(self, name: str) -> str:
        asked = [wave for wave in self.waves if name in wave.wordings]
        return asked[-1].quoted(name) if asked else super().quoted(name)

    def countable(self) -> list[str]:
        """Those of the latest wave first."""
        return list(dict.fromkeys(name for wave in self.waves[::-1] for name in wave.countable()))

    def can_count(self, name: str) -> bool:
        return any(wave.can_count(name) for wave in self.waves)

    def origins(self, name: str, rows: np.ndarray) -> Iterator[tuple[Variables, str, np.ndarray]]:
        """The wave that these rows came from, if it is only one. Only then may its own tables show the same sum."""
        for wave, own in zip(self.waves, self.totals(), strict=True):
            if name in wave and 0 < len(places := np.flatnonzero(np.isin(own, rows))) == len(rows):
                yield wave.whole, name, places if wave.rows is None else wave.rows[places]

    def incomplete(self, name: str) -> np.ndarray:
        return np.concatenate([wave.incomplete(name) for wave in self.waves])

    def multiple(self, name: str) -> Multiple | None:
        each = [wave.multiple(name) if name in wave else None for wave in self.waves]
        times = [own.times if own else np.zeros(len(wave.design)) for own, wave in zip(each, self.waves, strict=True)]
        return next((Multiple(own.source, np.concatenate(times)) for own in each if own), None)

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
