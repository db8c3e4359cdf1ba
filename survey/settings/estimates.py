"""What is tabulated and tested."""

import re
from collections.abc import Iterator
from typing import Literal, Self

from pydantic import Field, PositiveFloat, model_validator

from ...data.study.settings import Names, Settings
from .conditions import Conditions, named_in
from .formulas import with_placeholders

Named = Iterator[tuple[str, ...]]
"""Questions, each followed by any of its answers that are named too."""


class SubgroupSettings(Settings):
    """What an estimate needs to be made for some of the respondents only."""

    where: Conditions = Field(default={}, description="Only those who meet all of these.")

    def named(self) -> Named:
        """By default, the questions in `where`, `questions` and `by`."""
        yield from named_in(self.where)
        for names in (getattr(self, "questions", []), getattr(self, "by", [])):
            yield from ((name,) for name in ([names] if isinstance(names, str) else names) if name)


class TableSettings(SubgroupSettings):
    """A table of answers. Without any, every closed question gets one."""

    questions: Names = Field(min_length=1, description="Its questions. Those that share their choices get a row each.")
    title: str = Field(default="", description="Its caption.")
    number: str = Field(
        default="",
        pattern=r"^[A-Za-z0-9.-]{0,12}$",
        description="Its number in the report, if it answers a table of the paper.",
    )
    figure: bool | None = Field(default=None, description="Draw it. By default, the first few batteries are drawn.")


class DescribeSettings(SubgroupSettings):
    """The sample table: mean and SD, or n and percent."""

    questions: Names = Field(min_length=1, description="What describes the sample.")
    by: str = Field(default="", description="The groups. By default, the arms of a randomised question.")


class CrosstabSettings(SubgroupSettings):
    """Questions by group, with a test of each."""

    questions: Names = Field(min_length=1, description="The questions to break down.")
    by: Names = Field(min_length=1, description="The single-choice questions that give the groups.")


class CompareSettings(CrosstabSettings):
    """Means by group, with tests, contrasts and effect sizes."""

    reference: str = Field(default="", description="The group that comes first, such as the control.")

    def named(self) -> Named:
        yield from super().named()
        yield from ((name, self.reference) for name in self.by if self.reference)


class CorrelationSettings(SubgroupSettings):
    """Correlations, each among those who answered both questions."""

    questions: Names = Field(min_length=2, description="Numbers, scales or ordinal questions.")
    method: Literal["pearson", "spearman"] = Field(default="pearson", description="Of the numbers, or of their ranks.")


class PairSettings(SubgroupSettings):
    """Two questions put to the same people: their shares of one answer, or their means."""

    first: str = Field(description="One question.")
    second: str = Field(description="The other.")
    answer: str = Field(default="", description="The answer whose shares are compared. By default Yes, or the means.")
    title: str = Field(default="", description="What the table calls this pair.")

    def named(self) -> Named:
        yield from (*super().named(), (self.first, self.answer or "Yes"), (self.second, self.answer or "Yes"))


class OrderSettings(Settings):
    """The effect of a randomised block order."""

    by: str = Field(description="The question that holds the order; give it the display-order column as its `column`.")
    questions: Names = Field(min_length=1, description="The questions that the order may sway.")
    answer: str = Field(default="Yes", description="The answer whose share is compared between orders.")

    def named(self) -> Named:
        yield from ((self.by,), *((question, self.answer) for question in self.questions))


class RegressionSettings(SubgroupSettings):
    """A linear, logistic or ordinal regression."""

    formula: str = Field(default="", max_length=10_000, description="The model, such as `trust ~ arm * log(age)`.")
    outcome: str = Field(default="", description="In place of a formula, the question to explain.")
    predictors: Names = Field(
        default=[], description="With `outcome`: single choices or numbers. `a:b` is an interaction, `a*b` all three."
    )
    model: Literal["linear", "logistic", "ordinal"] | None = Field(
        default=None, description="By default logistic for an `answer`, ordinal for a worded scale, and else linear."
    )
    answer: str = Field(default="", description="The answer whose odds are modelled. By default Yes, if there is one.")
    reference: dict[str, str] = Field(
        default={}, description="Each predictor's level to compare with. By default, its commonest."
    )
    errors: Literal["HC3", "classical"] = Field(
        default="HC3", description="The standard errors of an unweighted linear model."
    )

    @model_validator(mode="after")
    def _settings_fit_the_model(self) -> Self:
        if (bool(self.outcome), bool(self.predictors)) != (not self.formula,) * 2:
            raise ValueError("give either a `formula`, or an `outcome` with its `predictors`.")
        if self.answer and self.model == "ordinal":
            raise ValueError("an ordinal model takes all the answers in order, so it has no `answer`.")
        return self

    @property
    def written(self) -> str:
        """The formula, or the one that `outcome` and `predictors` stand for."""
        terms = (re.sub(r"[^*:]+", lambda name: f"`{name[0].strip()}`", term) for term in self.predictors)
        return self.formula or f"`{self.outcome}` ~ {' + '.join(terms)}"

    @property
    def variables(self) -> list[str]:
        """The outcome comes first."""
        return list(with_placeholders(self.written)[1].values())

    def named(self) -> Named:
        yield from (*super().named(), *self.reference.items(), *((name,) for name in self.variables))
        yield from ((name, self.answer or "Yes") for name in self.variables[:1])


class WeightSettings(Settings):
    """Weights, which then apply to every estimate: raked to known margins, or taken from a column."""

    margins: dict[str, dict[str, PositiveFloat]] = Field(
        default={}, description="For each question, its choices' population shares, percents or counts."
    )
    unweighted: Names = Field(default=[], description='Answers with no margin, such as "Prefer not to say".')
    trim: tuple[float, float] | None = Field(
        default=None, description="The least and the greatest raked weight, such as `[0.3, 3]`. Their mean is 1."
    )
    column: str = Field(default="", description="The column that holds a supplier's weights, in place of `margins`.")
    apply: bool = Field(default=True, description="If false, the weights are described and exported, but not used.")

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if bool(self.margins) == bool(self.column):
            raise ValueError("give either `margins` or a `column`.")
        if self.column and (self.trim or self.unweighted):
            raise ValueError("`trim` and `unweighted` apply to `margins`. A `column` is used as it is.")
        if self.trim and not 0 <= self.trim[0] < 1 < self.trim[1] < float("inf"):
            raise ValueError("`trim` needs a bound below 1 and one above, such as [0.3, 3].")
        return self

    def named(self) -> Named:
        yield from ((name, *shares, *self.unweighted) for name, shares in self.margins.items())
        yield from [(self.column,)] if self.column else []


class NextWaveSettings(Settings):
    """What the next wave should achieve."""

    margin: float = Field(default=0.05, gt=0, lt=0.5, description="The half-width of a 95% interval, as a share.")
    change: float = Field(default=0.1, gt=0, le=0.5, description="The change between two waves to detect, as a share.")
    power: float = Field(default=0.8, ge=0.5, lt=1, description="The chance of detecting that change.")


class HeadlineSettings(Settings):
    """The share of people who act for others, which the report sets against the experiment."""

    question: str = Field(description="The question, often a derived one.")
    answer: str = Field(default="Yes", description="The answer that counts.")
    meaning: str = Field(default="", description='Completes "32 of 100 respondents ...".')

    def named(self) -> Named:
        yield self.question, self.answer


class EstimateSettings(Settings):
    table: list[TableSettings] = Field(default=[], description="Tables of answers.")
    headline: HeadlineSettings | None = Field(default=None, description="The headline share.")
    describe: DescribeSettings | None = Field(default=None, description="The sample table.")
    crosstab: list[CrosstabSettings] = Field(default=[], description="Shares by group.")
    compare: list[CompareSettings] = Field(default=[], description="Means by group.")
    paired: list[PairSettings] = Field(default=[], description="Paired comparisons.")
    correlation: list[CorrelationSettings] = Field(default=[], description="Tables of correlations.")
    order: OrderSettings | None = Field(default=None, description="The effect of block order.")
    regression: list[RegressionSettings] = Field(default=[], description="Regressions.")
    weights: WeightSettings | None = Field(default=None, description="Weights.")
    next_wave: NextWaveSettings = Field(default_factory=NextWaveSettings, description="Planning the next wave.")
    summarise: Names = Field(default=[], description="Typed numbers whose summaries may leave the study.")
    allow_subtraction: bool = Field(
        default=False,
        description="Hide only the groups of fewer than five, and not the others from which a reader could subtract "
        "their answers. Numbers that are held back stay protected.",
    )

    def named_in_estimates(self) -> Named:
        yield from ((name,) for name in self.summarise)
        for field in EstimateSettings.model_fields:
            given = getattr(self, field)
            for each in given if isinstance(given, list) else [given]:
                yield from each.named() if hasattr(each, "named") else ()
