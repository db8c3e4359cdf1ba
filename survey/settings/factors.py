"""An exploratory factor analysis."""

from pydantic import Field

from .patterns import QuestionNames
from .subgroups import Named, SubgroupSettings


class FactorSettings(SubgroupSettings):
    """Which items go together."""

    items: QuestionNames = Field(min_length=1, description="Numbers, or choices that lie on a scale.")

    def named(self) -> Named:
        yield from (*super().named(), *((name,) for name in self.items))
