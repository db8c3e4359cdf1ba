"""The `[survey]` section of the study file."""

from functools import cached_property

from .banner import BannerSection
from .coding import CodingSettings
from .estimates import EstimateSettings
from .intake import IntakeSettings
from .labels import LabelSettings


class SurveySettings(BannerSection, CodingSettings, EstimateSettings, LabelSettings, IntakeSettings):
    """How waves are read and cleaned, what is estimated from them, and how their text is coded."""

    def compares(self, question: str) -> bool:
        """Whether a question's answers are compared across waves, or used by a rule."""
        listed = (*(table.questions for table in self.table), *(scale.items for scale in self.scale.values()))
        return question in self.question or not self.table or any(question in names for names in listed)

    def only_sorts(self, question: str) -> bool:
        """Whether a question sorts people, as arms, weights and checks do, and needs no mean."""
        checks = (self.exclude.screeners | self.exclude.attention).get(question)
        is_weight = self.weights is not None and question == self.weights.column
        return question in self.randomised or is_weight or bool(checks and checks.one_of)

    @cached_property
    def named(self) -> dict[str, list[str]]:
        """Each question that an estimate or a rule names, with the answers to it that are named too."""
        named: dict[str, list[str]] = {}
        for question, *answers in (*self.named_in_estimates(), *self.named_in_rules(), *self.banner.named()):
            named.setdefault(question, []).extend(answers)
        return named
