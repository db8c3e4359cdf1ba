"""The conditions of a definition or theorem, checked one by one."""

from dataclasses import dataclass

from .precision import TOLERANCE


@dataclass(frozen=True)
class Condition:
    """What is required, and whether it is so. `shortfall` says by how much it fails, and `detail` in words."""

    statement: str
    holds: bool
    shortfall: float
    detail: str

    def __str__(self) -> str:
        return f'"{self.statement}" {"holds" if self.holds else "fails"} ({self.detail})'


@dataclass(frozen=True)
class Verdict:
    """Conditions that must all hold. A verdict is true if they do, and prints as one line for each."""

    conditions: tuple[Condition, ...]

    @property
    def failures(self) -> tuple[Condition, ...]:
        return tuple(condition for condition in self.conditions if not condition.holds)

    def __bool__(self) -> bool:
        return not self.failures

    def __str__(self) -> str:
        return "\n".join(map(str, self.conditions))


def below(statement: str, smaller: float, larger: float) -> Condition:
    """The condition `smaller < larger`, which rounding noise alone cannot meet."""
    holds = larger > smaller and larger - smaller > TOLERANCE * min(abs(smaller), abs(larger))
    shortfall = float(smaller - larger) if smaller > larger else 0.0
    return Condition(statement, bool(holds), shortfall, f"needs {smaller:.6g} < {larger:.6g}")


def without_exception(statement: str, exceptions: int) -> Condition:
    return Condition(statement, bool(exceptions == 0), float(exceptions), f"exceptions: {exceptions:,}")
