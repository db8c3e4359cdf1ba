"""A treatment's effect through mediators."""

from pydantic import Field

from .patterns import QuestionNames
from .subgroups import Named, SubgroupSettings


class MediationSettings(SubgroupSettings):
    """How much of a treatment's effect runs through one or more mediators."""

    outcome: str = Field(description="The question to explain.")
    treatment: str = Field(description="The cause, such as the arm.")
    mediators: QuestionNames = Field(min_length=1, description="What the effect may run through.")

    def named(self) -> Named:
        yield from (*super().named(), *((name,) for name in (self.outcome, self.treatment, *self.mediators)))
