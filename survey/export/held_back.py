"""A note on which answers are held back from an export of several waves."""

from collections.abc import Collection, Sequence

from ..intake.wave import Wave, held_back


def withheld_from(waves: Sequence[Wave]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(column for wave in waves for column in wave.withheld))


def held_back_from(waves: Sequence[Wave], whole: Collection[str] = ()) -> str:
    """The questions that are shown `whole` have no answer that is rare in every wave."""
    states = {name: state for wave in waves for name, state in wave.released.items() if state != "yes"}
    states = {name: state for name, state in states.items() if not (state == "partly" and name in whole)}
    return held_back(states, withheld_from(waves))  # pyright: ignore[reportArgumentType]
