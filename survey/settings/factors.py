"""An exploratory factor analysis."""

from typing import Literal

from pydantic import Field

from .patterns import QuestionNames
from .subgroups import Named, SubgroupSettings


class FactorSettings(SubgroupSettings):
    """Which items go together."""

    items: QuestionNames = Field(min_length=1, description="Three or more numbers, or choices that lie on a scale.")
    count: int | None = Field(default=None, ge=1, description="How many factors. By default, parallel analysis says.")
    rotation: Literal["oblimin", "varimax", "none"] = Field(
        default="oblimin", description="Oblimin lets the factors correlate, and varimax does not."
    )

    def named(self) -> Named:
        yield from (*super().named(), *((name,) for name in self.items))
