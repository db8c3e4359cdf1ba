"""Lists of questions, in which `*` stands for any text."""

from typing import Annotated

from ...data.study.settings import Names

QuestionNames = Annotated[Names, "questions"]
