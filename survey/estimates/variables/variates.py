"""One variable as arrays, with an entry for each respondent."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from ....data.errors import InputError, find_name, listing
from ...answer_list import LEAST_POINTS, AnswerList, Basis, NoScoresError, known_scores, requested_scores
from ...kinds import Kind
from ...question import OTHER_ANSWERS, Question
from .design import Design

NO_ANSWER = -1
_YES_AND_NO = ("yes", "no"), ("true", "false")
_PEEK = 5000


class NotEstimableError(InputError):
    """The answers at hand do not support an estimate, though nothing is wrong with how it was asked for."""


class Advice(NamedTuple):
    """For its source, how to give a variable `scores`, make `groups` of a number, and settle possible `codes`."""

    scores: str = ""
    groups: str = 'In study.toml, give it `kind = "single"`, or derive a question from it with `of` and `bands`.'
    codes: str = ""


@dataclass(frozen=True, eq=False)
class Variate:
    """The true answers to a question, or anything else that can be counted or averaged.

    `values` holds, by the `kind`: floats, with NaN for no answer (number); a row of ticks for each person
    (multiple); or the position of her choice, with -1 for none. `choices` leave out those that stand apart, and
    `answer_list` says what each counts as. Their `role` may be randomised "arms", a platform's "codes", or
    "occasions" on which the same people answered. For themes, `evidence[row, choice]` says how each was coded.
    Models compare the other choices with the first if the analyst listed them so, which `starts_at_reference` says.

    The rest is for disclosure. No table may name the `withheld` choices, or give a single value of a number that
    `is_held_back`. Where a variable `describes_people`, its rare choices are small groups.
    """

    name: str
    text: str
    kind: Kind
    values: np.ndarray
    choices: tuple[str, ...] = ()
    answer_list: AnswerList | None = None
    role: Literal["", "arms", "codes", "occasions"] = ""
    starts_at_reference: bool = False
    evidence: np.ndarray | None = None
    advice: Advice = Advice()  # noqa: RUF009
    withheld: frozenset[str] = frozenset()
    is_held_back: bool = False
    describes_people: bool = False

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
    def is_scale(self) -> bool:
        """Whether it has known scores, on a scale that is long enough for a mean to say more than its shares."""
        return bool(self.answer_list and self.points) and max(len(self.points), len(self.steps)) >= LEAST_POINTS

    @property
    def steps(self) -> tuple[float, ...]:
        """The scores of its whole scale, if its ends are known."""
        return self.answer_list.steps if self.answer_list else ()

    @property
    def ends(self) -> str:
        """What its mean runs from and to, in words. Empty where that is not known, or may be a withheld answer."""
        listed = self.shown.answer_list
        return listed.ends() if listed and (self.steps or (listed.scores and not self.withheld)) else ""

    @cached_property
    def yes(self) -> str:
        """The Yes or True of a yes-or-no question, as it is spelled there, and "" for any other question."""
        folded = {choice.casefold(): choice for choice in self.choices}
        for yes, no in _YES_AND_NO if self.has_one_choice else ():
            if folded.keys() in ({yes}, {no}) or (len(folded) <= 3 and {yes, no} <= folded.keys()):
                return folded.get(yes, yes.title())
        return ""

    @property
    def event(self) -> str:
        """The answer whose share is its mean: Yes, or the 1 of 0 and 1. Any other variable has none."""
        is_zero_or_one = set(self.choices) == {"0", "1"} and self.points in ({}, {"0": 0, "1": 1})
        return "1" if is_zero_or_one and self.has_one_choice else self.yes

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
        """What a mean is taken of: NaN for no answer, and for one that is off the scale. Yes counts as 1."""
        if self.kind.is_number and self.has_numbers:
            return self.values
        if not self.answered.any():
            return np.full(len(self.values), np.nan)
        if self.kind.has_ticks:
            raise InputError(f"{self.name!r} is a {self.kind} question, so it has no mean.")
        if self.yes and not self.points:
            return self.gave(self.yes)
        scores = self._requested_scores()
        return np.array([*(scores.get(choice, np.nan) for choice in self.choices), np.nan])[self.values]

    def _requested_scores(self) -> dict[str, float]:
        try:
            return requested_scores(self.name, self.answer_list)
        except NoScoresError:
            if len(self.choices) == 1:
                raise NotEstimableError(f"everyone gave the same answer to “{self.text}”") from None
            if not self.advice.scores:
                raise
        if (listed := self.answer_list) and listed.basis is Basis.CODES:
            doubt = f"{listing(listed.unscored)} may be a code for no answer. {self.advice.codes}"
        else:
            doubt = f"it is not known what its answers count as. {self.advice.scores}"
        raise InputError(f"{self.name!r} has no mean, as {doubt}")

    def gave(self, *answers: str) -> np.ndarray:
        """1.0 for those who gave any of these answers, 0.0 for the rest of the base, and NaN outside it."""
        self.require_choices()
        wanted = set(map(self.choice, answers))
        return np.where(self.answered, self.ticks[:, [c in wanted for c in self.choices]].any(axis=1), np.nan)

    def choice(self, answer: str) -> str:
        """The choice that `answer` names. Yes is accepted where all said No, and any answer where nobody answered."""
        if self.yes and answer.casefold() == "yes":
            return self.yes
        return find_name(f"answer to {self.name}", answer, self.choices) if self.choices else answer

    def marking(self, answer: str) -> "Variate":
        """Whether each person gave this answer, as a yes-or-no variable."""
        is_first = self.evidence is not None and self.choice(answer) == self.choices[0]
        return replace(yes_or_no(self.name, self.text, self.gave(answer)), evidence=self.evidence if is_first else None)

    def nets(self) -> dict[str, tuple[str, ...]]:
        """The answers in the bottom and in the top boxes. A net has none if nobody chose its points."""
        nets = self.answer_list.nets().items() if self.answer_list and self.kind.has_nets else ()
        return {net: tuple(point for point, score in self.points.items() if score in scores) for net, scores in nets}

    def among(self, choices: Sequence[str], rest: str = "") -> "Variate":
        """The variate with these choices, in this order. Any other counts as the `rest`, or as no answer."""
        if tuple(choices) == self.choices:
            return self
        place = {choice: place for place, choice in enumerate(choices)}
        places = [place.get(choice, place.get(rest, NO_ANSWER)) for choice in self.choices]
        if self.has_one_choice:
            values = np.array([*places, NO_ANSWER])[self.values]
        else:
            values = self.values @ (np.array(places, int)[:, None] == np.arange(len(choices)))
        return replace(self, values=values, choices=tuple(choices), evidence=None)

    def as_levels(self, most: int) -> "Variate":
        """A number with at most so many values as a single choice, which keeps its mean. Anything else is as it was."""
        if not (self.kind.is_number and self.has_numbers) or self.is_held_back:
            return self
        if len(np.unique(self.values[:_PEEK])) > most + 1:  # enough to spare most numbers a pass over all rows
            return self
        positions, distinct = pd.factorize(self.values, sort=True)
        if len(distinct) > most:
            return self
        labels = tuple(map(_numeral, distinct))
        listed = AnswerList(Basis.NUMBERS, labels, tuple(distinct.tolist()))
        return replace(self, kind=Kind.SINGLE, values=positions, choices=labels, answer_list=listed)

    def occupied(self, among: np.ndarray | slice = slice(None)) -> "Variate":
        """Without the choices that none of these rows gave."""
        return self.among(list(compress(self.choices, self.take(among).sizes)))

    @property
    def sizes(self) -> np.ndarray:
        """How many gave each choice."""
        self.require_choices()
        if self.kind.has_ticks:
            return self.values.sum(axis=0)
        return np.bincount(self.values + 1, minlength=len(self.choices) + 1)[1:]

    @cached_property
    def shown(self) -> "Variate":
        """What the rows of a table count: its choices, with the withheld ones as one. Take no mean of it."""
        if not self.withheld:
            return self
        choices = [*(c for c in self.choices if c not in self.withheld and c != OTHER_ANSWERS), OTHER_ANSWERS]
        listed = self.answer_list and self.answer_list.among(choices)
        return replace(self.among(choices, OTHER_ANSWERS), answer_list=listed, withheld=frozenset())

    def take(self, rows: np.ndarray | slice) -> "Variate":
        return replace(self, values=self.values[rows], evidence=None if self.evidence is None else self.evidence[rows])

    def require_choices(self) -> None:
        if self.kind.is_number:
            raise InputError(
                f"{self.name!r} is a number, so it has no choices to count or group by. {self.advice.groups}"
            )

    def require_groups(self) -> None:
        self.require_choices()
        if not self.has_one_choice:
            raise InputError(f"{self.name!r} is a {self.kind} question. Groups need a single-choice question.")


def _numeral(number: float) -> str:
    """A fraction that was stored with 32 bits has no more digits than those hold."""
    is_short = number % 1 and np.float32(number).item() == number
    return np.format_float_positional(np.float32(number) if is_short else number + 0.0, trim="-")


def variate_of(question: Question, distinct: Sequence[Any], positions: np.ndarray) -> Variate:
    """A question's answers, from the `distinct` ones and the position of each row's among them, or -1 for none."""
    if not question.kind.can_be_counted:
        raise InputError(
            f"{question.name!r} is a text question, so it has no choices to count. "
            'If it has, give it `kind = "single"` in study.toml.'
        )
    choices = tuple(choice for choice in question.choices if choice not in question.apart)
    if question.kind.is_number:
        values = np.array([*distinct, None], float)
    elif question.kind.has_ticks:
        values = np.array([[choice in (ticks or ()) for choice in choices] for ticks in (*distinct, ())], bool)
    else:
        place = {choice: place for place, choice in enumerate(choices)}
        values = np.array([*(place.get(answer, NO_ANSWER) for answer in distinct), NO_ANSWER])
    role = "codes" if question.bare_codes else ""
    return Variate(question.name, question.text, question.kind, values[positions], choices, question.answer_list, role)


def yes_or_no(name: str, text: str, marks: np.ndarray) -> Variate:
    """A variate from 1.0, 0.0 and NaN."""
    return Variate(name, text, Kind.SINGLE, np.nan_to_num(1 - marks, nan=NO_ANSWER).astype(int), ("Yes", "No"))


def everyone(size: int, label: str = "All") -> Variate:
    """The one group that holds all respondents."""
    return Variate("", label, Kind.SINGLE, np.zeros(size, int), (label,))


def are_occasions(by: Variate, design: Design) -> bool:
    """Whether some people are in several of these groups, and nobody has two rows in one."""
    if not (design.repeats_people and by.has_one_choice):
        return False
    people, groups = design.units[by.answered], by.values[by.answered]
    return not pd.Index(people).is_unique and pd.Index(people * len(by.choices) + groups).is_unique
