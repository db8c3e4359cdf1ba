"""A column of an exported data set."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal


@dataclass(frozen=True)
class Variable:
    """`codes` has the source's number for those of the `choices` that have one."""

    name: str
    label: str
    kind: Literal["choice", "0/1", "number", "text"]
    choices: tuple[str, ...] = ()
    codes: Mapping[str, float] = field(default_factory=dict, hash=False)
    ordered: bool = False

    def joined(self, later: "Variable") -> "Variable":
        """The variable over two waves. Where they took the question for different kinds, it is text."""
        if later.kind != self.kind:
            return Variable(self.name, self.label, "text")
        # A later wave's scale may have points that nobody chose in this one.
        first, second = (later, self) if set(self.choices) < set(later.choices) else (self, later)
        return replace(
            self, choices=tuple(dict.fromkeys(first.choices + second.choices)), codes={**later.codes, **self.codes}
        )

    def numbers(self) -> dict[str, float]:
        """A distinct number for each choice: the source's, or else the next that is free."""
        numbers: dict[str, float] = {}
        for choice, code in self.codes.items():
            if code not in numbers.values():
                numbers[choice] = code
        free = itertools.count(int(max([0, *numbers.values()])) + 1)
        return {choice: numbers[choice] if choice in numbers else next(free) for choice in self.choices}
