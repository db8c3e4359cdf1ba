"""What an output of several waves lacks."""

from collections.abc import Sequence

from ..intake.wave import Wave, held_back


def withheld_from(waves: Sequence[Wave]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(column for wave in waves for column in wave.withheld))


def held_back_from(waves: Sequence[Wave]) -> str:
    states = {name: state for wave in waves for name, state in wave.released.items() if state != "yes"}
    return held_back(states, withheld_from(waves))  # pyright: ignore[reportArgumentType]
