"""One variable as arrays, with an entry for each respondent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ...data.errors import InputError, find_name
from ..answer_list import LEAST_POINTS, AnswerList, known_scores, requested_scores, shared_list
from ..kinds import Kind
from ..question import Question

NO_ANSWER = -1


@dataclass(frozen=True, eq=False)
class Variate:
    """A question, a derived question, a scale score or a coded theme.

    `values` holds, by the `kind`: floats, with NaN for no answer (number); a row of ticks for each person
    (multiple); or the position of her choice, with -1 for none. `choices` leave out those that stand apart, and
    `answer_list` says what each counts as.
    """

    name: str
    text: str
    kind: Kind
    values: np.ndarray
    choices: tuple[str, ...] = ()
    answer_list: AnswerList | None = None

    @property
    def has_one_choice(self) -> bool:
        return self.kind.has_one_choice

    @cached_property
    def points(self) -> dict[str, float]:
        """The choices whose scores are known, from low to high."""
        return {choice: score for choice, score in known_scores(self.answer_list).items() if choice in self.choices}

    @property
    def has_numbers(self) -> bool:
        """Whether it has a mean that nobody need ask for."""
        is_draft = self.answer_list is not None and self.answer_list.is_draft
        return (self.kind.is_number and not is_draft) or bool(self.points)

    @property
    def has_order(self) -> bool:
        """Whether an estimate that names no answer is of its mean or its order, and not of its share of Yes."""
        return self.has_numbers or (self.answer_list is not None and "yes" not in map(str.casefold, self.choices))

    @property
    def is_numeric(self) -> bool:
        """Whether its answers are bare numbers, be they typed or picked."""
        return self.kind.is_number or bool(self.answer_list and self.answer_list.points and self.answer_list.is_numeric)

    @property
    def is_quantity(self) -> bool:
        """Whether a mean describes it better than shares do: numbers with more than two values."""
        return self.kind.is_number or (self.is_numeric and len(self.points) > 2)

    @property
    def is_scale(self) -> bool:
        """Whether it has known scores, on a scale that is long enough for a mean to say more than its shares."""
        return bool(self.answer_list and self.points) and max(len(self.points), len(self.steps)) >= LEAST_POINTS

    @property
    def steps(self) -> tuple[float, ...]:
        """The scores of its whole scale, if its ends are known."""
        return self.answer_list.steps if self.answer_list else ()

    @property
    def ends(self) -> str:
        """What its mean runs from and to, in words. Empty for a number with no known ends."""
        return self.answer_list.ends() if self.answer_list and (self.steps or self.answer_list.scores) else ""

    @cached_property
    def yes(self) -> str:
        """The Yes of a yes-or-no question, as it is spelled there, and "" for any other question."""
        folded = {choice.casefold(): choice for choice in self.choices}
        return folded["yes"] if self.has_one_choice and len(folded) <= 3 and {"yes", "no"} <= folded.keys() else ""

    @cached_property
    def answered(self) -> np.ndarray:
        """Who is in the base."""
        if self.kind.has_ticks:
            return np.asarray(self.values.any(axis=1))
        return ~np.isnan(self.values) if self.kind.is_number else self.values != NO_ANSWER

    @property
    def ticks(self) -> np.ndarray:
        """A row for each person and a column for each choice, True where she gave it."""
        self.require_choices()
        return self.values if self.kind.has_ticks else self.values[:, None] == np.arange(len(self.choices))

    @cached_property
    def numbers(self) -> np.ndarray:
        """What a mean is taken of: NaN for no answer, and for one that is off the scale. A draft is an error."""
        if self.kind.is_number and self.has_numbers:
            return self.values
        if not self.answered.any():
            return np.full(len(self.values), np.nan)
        if self.kind.has_ticks:
            raise InputError(f"{self.name!r} is a {self.kind} question, so it has no mean.")
        scores = requested_scores(self.name, self.answer_list)
        return np.array([*(scores.get(choice, np.nan) for choice in self.choices), np.nan])[self.values]

    def gave(self, *answers: str) -> np.ndarray:
        """1.0 for those who gave any of these answers, 0.0 for the rest of the base, and NaN outside it."""
        self.require_choices()
        columns = [self.choices.index(self.choice(answer)) for answer in answers]
        return np.where(self.answered, self.ticks[:, columns].any(axis=1), np.nan)

    def choice(self, answer: str) -> str:
        return find_name(f"answer to {self.name}", answer, self.choices)

    def nets(self) -> dict[str, tuple[str, ...]]:
        """The answers in the bottom and in the top boxes. A net has none if nobody chose its points."""
        if not (self.answer_list and self.kind.has_nets):
            return {}
        nets = self.answer_list.nets().items()
        return {net: tuple(point for point, score in self.points.items() if score in scores) for net, scores in nets}

    def net_wording(self, net: str) -> list[str]:
        """What a net holds: each point by its label, or by its score if nobody chose it."""
        listed = self.answer_list
        return [listed.label(score) for score in listed.nets()[net]] if listed else []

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
        if self.kind.is_number:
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
    if not question.kind.can_be_counted:
        raise InputError(
            f"{question.name!r} is a text question, so it has no choices to count. "
            'If it has, give it `kind = "single"` in study.toml.'
        )
    if question.kind.is_number:
        return Variate(question.name, question.text, Kind.NUMBER, answers.to_numpy(float), (), question.answer_list)
    choices = tuple(choice for choice in question.choices if choice not in question.apart)
    rows, distinct = answers.array.factorize()
    if question.kind.has_ticks:
        patterns = [[choice in ticks for choice in choices] for ticks in (*distinct, ())]
        values = np.array(patterns, bool)[rows]
    else:
        position = {choice: place for place, choice in enumerate(choices)}
        values = np.array([*(position.get(answer, NO_ANSWER) for answer in distinct), NO_ANSWER])[rows]
    return Variate(question.name, question.text, question.kind, values, choices, question.answer_list)


def yes_or_no(name: str, text: str, marks: np.ndarray) -> Variate:
    """A variate from 1.0, 0.0 and NaN."""
    return Variate(name, text, Kind.SINGLE, np.nan_to_num(1 - marks, nan=NO_ANSWER).astype(int), ("Yes", "No"))


def everyone(size: int, label: str = "All") -> Variate:
    """The one group that holds all respondents."""
    return Variate("", label, Kind.SINGLE, np.zeros(size, int), (label,))


def consecutive_groups(name: str, sizes: Mapping[str, int]) -> Variate:
    """Groups of these sizes, one after the other, as the waves are in `joined`."""
    return Variate(
        name, name.capitalize(), Kind.SINGLE, np.repeat(range(len(sizes)), list(sizes.values())), tuple(sizes)
    )


def joined(parts: Sequence[Variate]) -> Variate:
    """One variable over several waves, one wave after the other, with the choices of them all."""
    last = parts[-1]
    if any(part.kind.is_number for part in parts) and all(part.is_numeric or not part.answered.any() for part in parts):
        waiting = next((part for part in parts if part.answer_list and part.answer_list.is_draft), None)
        values = np.concatenate([part.values if part.kind.is_number else part.numbers for part in parts])
        return Variate(last.name, last.text, Kind.NUMBER, values, (), (waiting or last).answer_list)
    if len({(part.kind.is_number, part.kind.has_ticks) for part in parts}) > 1:
        raise InputError(f"{last.name!r} is not of one kind in all waves. Give it a `kind` in study.toml.")
    fullest = max(reversed(parts), key=lambda part: len(part.choices))
    choices = tuple(dict.fromkeys(choice for part in (fullest, *parts) for choice in part.choices))
    values = np.concatenate([part.among(choices).values for part in parts])
    answer_list = shared_list([part.answer_list for part in parts if part.answered.any()])
    return replace(fullest, values=values, choices=choices, answer_list=answer_list)
