"""The answer lists that a study declares, and the drafts that wait for the analyst."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Self

from pydantic import Field, FiniteFloat, model_validator

from ...data.errors import fits, name_key
from ...data.study.settings import Names, Settings
from ..answer_list import usual_scores


class AnswerListSettings(Settings):
    """What each answer counts as in a mean, for all the questions that share these answers."""

    questions: Names = Field(min_length=1, description="Its questions. `*` stands for any text, as in `Q7_*`.")
    points: Names = Field(
        default=[], description="The answers from low to high. Without any, numbers count as they are."
    )
    scores: list[FiniteFloat] = Field(
        default=[], description="Each point's score. By default 1, 2, 3, or the points themselves if they are numbers."
    )
    unscored: Names = Field(default=[], description='Answers that no mean counts, such as "Don\'t know" or 99.')
    confirmed: bool = Field(default=True, description="False in a draft, whose questions get no mean.")

    @model_validator(mode="after")
    def _each_point_has_one_score(self) -> Self:
        if self.scores and len(self.scores) != len(self.points):
            raise ValueError(f"has {len(self.points)} `points` and {len(self.scores)} `scores`. Give each point one.")
        answers = [" ".join(answer.casefold().split()) for answer in (*self.points, *self.unscored)]
        if repeated := [answer for answer in answers if answers.count(answer) > 1]:
            raise ValueError(f"lists {repeated[0]!r} twice. An answer is either one of the `points` or `unscored`.")
        return self

    @property
    def scoring(self) -> dict[str, float]:
        return dict(zip(self.points, self.scores or usual_scores(self.points), strict=True))


class ListIndex:
    """Finds the lists that name a question. A confirmed one comes before a draft, and an exact name before a `*`."""

    def __init__(self, lists: Mapping[str, AnswerListSettings]) -> None:
        self._lists = lists
        self._by_key: dict[str, list[str]] = defaultdict(list)
        self._by_pattern: list[tuple[str, str]] = []
        for name, each in lists.items():
            for spelt in each.questions:
                self._by_key[_key(spelt)].append(name)
                self._by_pattern += [(spelt, name)] if "*" in spelt else []

    def naming(self, names: Collection[str], with_patterns: bool) -> list[str]:
        """The lists that have the best claim to a question which goes by any of these names."""
        exact = [found for name in names for found in self._by_key.get(_key(name), ())]
        matched = [found for spelt, found in self._by_pattern if with_patterns and matches(spelt, names)]
        claims = (
            [found for found in lists if self._lists[found].confirmed == confirmed]
            for confirmed in (True, False)
            for lists in (exact, matched)
        )
        return list(dict.fromkeys(next(filter(None, claims), [])))


def matches(pattern: str, names: Collection[str]) -> bool:
    """Whether a name with `*` in it stands for any of these."""
    return any(fits(pattern, name) for name in names)


def _key(name: str) -> str:
    return name if "*" in name else name_key(name)
