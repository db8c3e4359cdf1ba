"""Repeated measures: which columns become rows."""

import re
from collections.abc import Iterable, Iterator
from typing import Self

from pydantic import Field, model_validator

from ...data.errors import InputError, listing
from ...data.study.settings import Settings
from ..answer_list import is_numeral
from ..question import PERSON
from .subgroups import Named

Occasion = tuple[str, ...]
"""A level of each within variable."""
_PLACEHOLDER = re.compile(r"\{([^{}]+)}")
_MOST_PLACEHOLDERS = 4


class RepeatedSettings(Settings):
    """A row for each person and occasion, made from questions that were asked several times."""

    measures: dict[str, str | dict[str, str]] = Field(
        min_length=1,
        description='Each measure with its questions: a pattern such as `"reaction_{day}"`, or a table such as '
        '`{ Before = "Q4", After = "Q9" }`.',
    )
    within: str = Field(default="occasion", description="What the keys of such a table are called.")
    release: bool = Field(default=False, description="Let its questions' typed answers into exports and tables.")

    @model_validator(mode="after")
    def _measures_share_their_occasions(self) -> Self:
        first, *others = (sorted(self._within(own)) for own in self.measures.values())
        if not 0 < len(set(first)) == len(first) <= _MOST_PLACEHOLDERS:
            raise ValueError('a pattern names what varies once, in braces, as in "reaction_{day}".')
        if any(other != first for other in others):
            raise ValueError("all `measures` need the same names in braces, or the one that `within` gives.")
        if len({*self.names, PERSON}) <= len(self.names):
            raise ValueError(f"each measure and each name in braces needs a name of its own, other than {PERSON!r}.")
        return self

    def _within(self, questions: str | dict[str, str]) -> list[str]:
        return _PLACEHOLDER.findall(questions) if isinstance(questions, str) else [self.within]

    @property
    def varying(self) -> list[str]:
        """The within variables, whose levels tell the occasions apart."""
        return self._within(next(iter(self.measures.values())))

    @property
    def names(self) -> list[str]:
        """The variables that only its rows have."""
        return [*self.measures, *self.varying]

    def named(self) -> Named:
        for own in self.measures.values():
            yield from [(_PLACEHOLDER.sub("*", own),)] if isinstance(own, str) else zip(own.values())

    def questions(self, measure: str, known: Iterable[str], place: str) -> dict[Occasion, str]:
        """A measure's question on each occasion. A pattern must fit two of the `known` ones."""
        if not isinstance(own := self.measures[measure], str):
            return {(level,): name for level, name in own.items()}
        if len(found := dict(self._fitting(own, known))) < 2:
            raise InputError(
                f"{place}: the repeated measure {measure!r} needs two or more questions with choices or numbers, "
                f"and {own!r} fits {listing(found.values()) if found else 'none'}."
            )
        return found

    def _fitting(self, pattern: str, names: Iterable[str]) -> Iterator[tuple[Occasion, str]]:
        fits = re.compile("(.+?)".join(map(re.escape, _PLACEHOLDER.split(pattern)[::2])), re.IGNORECASE).fullmatch
        for name in names:
            if found := fits(name):
                levels = dict(zip(self._within(pattern), found.groups(), strict=True))
                yield tuple(map(levels.__getitem__, self.varying)), name


def levels_of(occasions: Iterable[Occasion]) -> list[tuple[str, ...]]:
    """The levels of each within variable: numbers from low to high, and words in the order of their questions."""
    distinct = (tuple(dict.fromkeys(levels)) for levels in zip(*occasions, strict=True))
    return [tuple(sorted(levels, key=float)) if all(map(is_numeral, levels)) else levels for levels in distinct]
