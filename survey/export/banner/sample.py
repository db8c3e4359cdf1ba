"""The respondents of a banner book: those of one wave, or of all waves together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ....data.errors import find_name
from ...estimates.design import Design, pooled
from ...estimates.variables import Variables
from ...estimates.variates import NO_ANSWER, Variate, joined


@dataclass(frozen=True, eq=False)
class BannerSample:
    waves: Sequence[Variables]

    @cached_property
    def design(self) -> Design:
        return pooled([wave.design for wave in self.waves])

    @cached_property
    def names(self) -> dict[str, None]:
        return dict.fromkeys(name for wave in self.waves for name in (*wave.wave.released, *wave.themes))

    def name(self, spelt: str) -> str:
        return spelt if spelt in self.names else find_name("question", spelt, self.names, "banner")

    def __getitem__(self, spelt: str) -> Variate:
        """A wave that lacks the question has no answers to it."""
        name = self.name(spelt)
        asked = [wave for wave in self.waves if name in wave] or [w for w in self.waves if name in w.wave.released]
        latest = asked[-1][name]
        if len(self.waves) == 1:
            return latest
        return joined([wave[name] if name in wave else _unanswered(latest, len(wave.design)) for wave in self.waves])

    def people_in(self, members: np.ndarray) -> np.ndarray:
        """How many people each column of `members` holds. One who took several waves counts once."""
        if (persons := self.design.persons) is None or not self.design.repeats_people:
            return members.sum(axis=0)
        return np.array([len(set(persons[column])) for column in members.T])


def _unanswered(like: Variate, size: int) -> Variate:
    blank = NO_ANSWER if like.has_one_choice else np.nan if like.kind.is_number else False
    return replace(like, values=np.full((size, *like.values.shape[1:]), blank))
