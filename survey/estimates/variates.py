"""One variable as arrays, with an entry for each respondent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ...data.errors import InputError, find_name
from ..intake.points import HOW_TO_SCORE, is_numeral, numerals, points
from ..question import Kind, Question

NO_ANSWER = -1


@dataclass(frozen=True, eq=False)
class Variate:
    """A question, a derived question, a scale score or a coded theme.

    `values` holds, by the `kind`: floats, with NaN for no answer (number); a row of ticks for each person
    (multiple); or the position of her choice, with -1 for none. `choices` leave out those that stand apart, and
    `points` gives those on a scale their numbers.
    """

    name: str
    text: str
    kind: Kind
    values: np.ndarray
    choices: tuple[str, ...] = ()
    points: Mapping[str, float] = field(default_factory=dict)

    @property
    def has_one_choice(self) -> bool:
        return self.kind not in ("number", "multiple")

    @property
    def has_numbers(self) -> bool:
        return self.kind == "number" or bool(self.points)

    @property
    def is_numeric(self) -> bool:
        """Whether its answers are bare numbers, be they typed or picked."""
        return self.kind == "number" or (bool(self.points) and all(map(is_numeral, self.points)))

    @property
    def is_quantity(self) -> bool:
        """Whether a mean describes it better than shares do: numbers with more than two values."""
        return self.is_numeric and not 0 < len(self.points) <= 2

    @cached_property
    def yes(self) -> str:
        """The Yes of a yes-or-no question, as it is spelled there, and "" for any other question."""
        folded = {choice.casefold(): choice for choice in self.choices}
        return folded["yes"] if self.has_one_choice and len(folded) <= 3 and {"yes", "no"} <= folded.keys() else ""

    @cached_property
    def answered(self) -> np.ndarray:
        """Who is in the base."""
        if self.kind == "multiple":
            return np.asarray(self.values.any(axis=1))
        return ~np.isnan(self.values) if self.kind == "number" else self.values != NO_ANSWER

    @property
    def ticks(self) -> np.ndarray:
        """A row for each person and a column for each choice, True where she gave it."""
        self.require_choices()
        return self.values if self.kind == "multiple" else self.values[:, None] == np.arange(len(self.choices))

    @cached_property
    def numbers(self) -> np.ndarray:
        """What a mean is taken of: NaN for no answer, and for one that is off the scale."""
        if self.kind == "number":
            return self.values
        # Bare codes are no scale, but count as their numbers for an analyst who asks for a mean.
        points = self.points or (numerals(self.choices) if self.has_one_choice else {})
        if not points and self.answered.any():
            raise InputError(f"{self.name!r} is a {self.kind} question, so it has no mean. {HOW_TO_SCORE}")
        if self.kind == "multiple":
            return np.full(len(self.values), np.nan)
        return np.array([*(points.get(choice, np.nan) for choice in self.choices), np.nan])[self.values]

    def gave(self, *answers: str) -> np.ndarray:
        """1.0 for those who gave any of these answers, 0.0 for the rest of the base, and NaN outside it."""
        self.require_choices()
        columns = [self.choices.index(self.choice(answer)) for answer in answers]
        return np.where(self.answered, self.ticks[:, columns].any(axis=1), np.nan)

    def choice(self, answer: str) -> str:
        return find_name(f"answer to {self.name}", answer, self.choices)

    def nets(self, size: int = 2) -> dict[str, tuple[str, ...]]:
        """The answers in the bottom and in the top boxes of a scale that is long enough to have both."""
        ordered = tuple(sorted(self.points, key=self.points.__getitem__))
        if self.kind == "rank" or len(ordered) < 2 * size:
            return {}
        return {f"Bottom {size}": ordered[:size], f"Top {size}": ordered[-size:]}

    def among(self, choices: Sequence[str]) -> "Variate":
        """The variate with these choices, in this order. Whoever gave none of them is out of its base."""
        places = [choices.index(choice) if choice in choices else NO_ANSWER for choice in self.choices]
        if self.has_one_choice:
            values = np.array([*places, NO_ANSWER])[self.values]
        else:
            values = self.values @ (np.array(places)[:, None] == np.arange(len(choices)))
        return replace(self, values=values, choices=tuple(choices))

    def take(self, rows: np.ndarray) -> "Variate":
        return replace(self, values=self.values[rows])

    def require_choices(self) -> None:
        if self.kind == "number":
            raise InputError(
                f"{self.name!r} is a number, so it has no choices to count or to group by. In study.toml, give it "
                '`kind = "single"`, or derive a question from it with `of` and `bands`.'
            )

    def require_groups(self) -> None:
        self.require_choices()
        if not self.has_one_choice:
            raise InputError(f"{self.name!r} is a {self.kind} question. Groups need a single-choice question.")


def variate_of(question: Question, answers: pd.Series) -> Variate:
    """A question's column of `Wave.answers` as a variate."""
    if question.kind == "text":
        raise InputError(
            f"{question.name!r} is a text question, so it has no choices to count. "
            'If it has, give it `kind = "single"` in study.toml.'
        )
    if question.kind == "number":
        return Variate(question.name, question.text, "number", answers.to_numpy(float))
    choices = tuple(choice for choice in question.choices if choice not in question.apart)
    rows, distinct = answers.array.factorize()
    if question.kind == "multiple":
        patterns = [[choice in ticks for choice in choices] for ticks in (*distinct, ())]
        values = np.array(patterns, bool)[rows]
    else:
        position = {choice: place for place, choice in enumerate(choices)}
        values = np.array([*(position.get(answer, NO_ANSWER) for answer in distinct), NO_ANSWER])[rows]
    return Variate(
        question.name, question.text, question.kind, values, choices, {} if question.bare_codes else points(question)
    )


def yes_or_no(name: str, text: str, marks: np.ndarray) -> Variate:
    """A variate from 1.0, 0.0 and NaN."""
    return Variate(name, text, "single", np.nan_to_num(1 - marks, nan=NO_ANSWER).astype(int), ("Yes", "No"))


def everyone(size: int, label: str = "All") -> Variate:
    """The one group that holds all respondents."""
    return Variate("", label, "single", np.zeros(size, int), (label,))


def consecutive_groups(name: str, sizes: Mapping[str, int]) -> Variate:
    """Groups of these sizes, one after the other, as the waves are in `joined`."""
    return Variate(name, name.capitalize(), "single", np.repeat(range(len(sizes)), list(sizes.values())), tuple(sizes))


def joined(parts: Sequence[Variate]) -> Variate:
    """One variable over several waves, one wave after the other, with the choices of them all."""
    last = parts[-1]
    if any(part.kind == "number" for part in parts) and all(part.has_numbers for part in parts):
        return Variate(last.name, last.text, "number", np.concatenate([part.numbers for part in parts]))
    if len({(part.kind == "number", part.kind == "multiple") for part in parts}) > 1:
        raise InputError(f"{last.name!r} is not of one kind in all waves. Give it a `kind` in study.toml.")
    fullest = max(reversed(parts), key=lambda part: len(part.choices))
    choices = tuple(dict.fromkeys(choice for part in (fullest, *parts) for choice in part.choices))
    scale = {choice: number for part in (*parts, fullest) for choice, number in part.points.items()}
    values = np.concatenate([part.among(choices).values for part in parts])
    return replace(fullest, values=values, choices=choices, points=scale if fullest.points else {})
