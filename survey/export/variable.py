"""A column of an exported data set."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from ..answer_list import is_numeral
from ..question import OTHER_ANSWERS


@dataclass(frozen=True)
class Variable:
    """`codes` has the source's number for those of the `choices` that have one.

    `question` names the question that it answers, and is "" for a column that nobody was asked. `scores` has
    what each choice counts as in a mean, where that is known. A column of scores that `repeats_codes` is only
    written beside labels. A number that `may_hold_codes` for no answer has no mean.
    """

    name: str
    label: str
    kind: Literal["choice", "0/1", "number", "text"]
    choices: tuple[str, ...] = ()
    codes: Mapping[str, float] = field(default_factory=dict, hash=False)
    ordered: bool = False
    question: str = ""
    scores: Mapping[str, float] = field(default_factory=dict, hash=False)
    repeats_codes: bool = False
    may_hold_codes: bool = False

    @property
    def measure(self) -> str:
        return "scale" if self.kind == "number" else "ordinal" if self.ordered else "nominal"

    @cached_property
    def hides_numbers(self) -> bool:
        """Whether "Other answers" stands for rare numbers, so that any code for it would enter their mean."""
        others = set(self.choices) - {OTHER_ANSWERS}
        return 0 < len(others) < len(self.choices) and all(map(is_numeral, others))

    @property
    def codes_are_scores(self) -> bool:
        return self.numbers() == {choice: self.scores.get(choice) for choice in self.numbers()}

    @property
    def needs_score_column(self) -> bool:
        """Whether the mean of its labels or of its codes would differ from that of its scores."""
        return bool(self.scores) and not (self.codes_are_scores and all(map(is_numeral, self.choices)))

    def value_labels(self) -> dict[float, str]:
        if self.kind == "0/1":
            return {0: "No", 1: "Yes"}
        return {number: choice for choice, number in self.numbers().items()}

    def joined(self, later: "Variable") -> "Variable":
        """The variable over two waves. Where they took the question for different kinds, it is text."""
        if later.kind != self.kind:
            return Variable(self.name, self.label, "text", question=self.question)
        # A later wave's scale may have points that nobody chose in this one.
        first, second = (later, self) if set(self.choices) < set(later.choices) else (self, later)
        choices, scores = tuple(dict.fromkeys(first.choices + second.choices)), {**later.scores, **self.scores}
        return replace(
            self,
            choices=choices,
            codes={**later.codes, **self.codes},
            scores=scores,
            may_hold_codes=self.may_hold_codes or later.may_hold_codes,
        )

    def numbers(self) -> dict[str, float]:
        """A distinct number for each choice: the source's, the one that it spells, or else the next that is free."""
        choices = [choice for choice in self.choices if not (self.hides_numbers and choice == OTHER_ANSWERS)]
        spelt = {choice: float(choice) for choice in choices if is_numeral(choice)}
        numbers: dict[str, float] = {}
        for choice, code in (self.codes or self.scores or spelt).items():
            if code not in numbers.values():
                numbers[choice] = code
        free = itertools.count(int(max([0, *numbers.values()])) + 1)
        return {choice: numbers[choice] if choice in numbers else next(free) for choice in choices}
