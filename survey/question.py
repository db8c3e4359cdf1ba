"""A question, and the words for what a column can be."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from .answer_list import AnswerList
from .kinds import Kind

Role = Literal["question", "identifier", "platform"]
PERSON = "person"
"""What a model calls the respondent, where she has several rows."""
OTHER_ANSWERS = "Other answers"
"""The one label of a question's answers that are too rare to be shown."""


@dataclass(frozen=True)
class Question:
    """A question under the study's name for it. `choices` are in display order, and `codes` has each one's number.

    Those who gave a choice in `apart` are left out of its base. `aliases` are the names that it has had, and
    `matrix` names the matrix that it is a row of. With `bare_codes`, its choices are the platform's numbers for
    answers whose words and order are unknown. `answer_list` says what each answer counts as in a mean.
    `as_asked` is the export's wording, which `text` may replace.
    """

    name: str
    text: str
    kind: Kind
    choices: tuple[str, ...] = ()
    apart: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    codes: Mapping[str, float] = field(default_factory=dict, hash=False)
    matrix: str = ""
    bare_codes: bool = False
    answer_list: AnswerList | None = None
    as_asked: str = ""

    @property
    def has_one_choice(self) -> bool:
        return self.kind.has_one_choice

    @property
    def has_choices(self) -> bool:
        return self.kind.has_choices
