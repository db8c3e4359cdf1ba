"""What is tabulated and tested."""

from collections.abc import Iterator

from pydantic import Field, PositiveFloat

from ...data.study.settings import Names, Settings


class TableSettings(Settings):
    """A table of answers. Without any, every closed question gets one."""

    questions: Names = Field(min_length=1, description="Its questions. Those that share their choices get a row each.")
    title: str = Field(default="", description="Its caption.")
    number: str = Field(
        default="",
        pattern=r"^[A-Za-z0-9.-]{0,12}$",
        description="Its number in the report, if it answers a table of the paper.",
    )


class CrosstabSettings(Settings):
    """Questions by group, with a test of each."""

    questions: Names = Field(min_length=1, description="The questions to break down.")
    by: Names = Field(min_length=1, description="The single-choice questions that give the groups.")


class PairSettings(Settings):
    """Two questions put to the same people, compared by McNemar's test."""

    first: str = Field(description="One question.")
    second: str = Field(description="The other.")
    answer: str = Field(default="Yes", description="The answer whose shares are compared.")
    title: str = Field(default="", description="What the table calls this pair.")


class OrderSettings(Settings):
    """The effect of a randomised block order."""

    by: str = Field(description="The question that holds the order; give it the display-order column as its `column`.")
    questions: Names = Field(min_length=1, description="The questions that the order may sway.")
    answer: str = Field(default="Yes", description="The answer whose share is compared between orders.")


class RegressionSettings(Settings):
    """A logistic regression."""

    outcome: str = Field(description="The question to explain.")
    answer: str = Field(default="Yes", description="The answer whose odds are modelled.")
    predictors: Names = Field(min_length=1, description="Single-choice or numeric questions.")


class WeightSettings(Settings):
    """Raking to known margins."""

    margins: dict[str, dict[str, PositiveFloat]] = Field(
        min_length=1, description="For each question, its choices' population shares, percents or counts."
    )
    unweighted: Names = Field(default=[], description='Answers with no margin, such as "Prefer not to say".')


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


class EstimateSettings(Settings):
    table: list[TableSettings] = Field(default=[], description="Tables of answers.")
    headline: HeadlineSettings | None = Field(default=None, description="The headline share.")
    crosstab: list[CrosstabSettings] = Field(default=[], description="Breakdowns by group.")
    paired: list[PairSettings] = Field(default=[], description="Paired comparisons.")
    order: OrderSettings | None = Field(default=None, description="The effect of block order.")
    regression: list[RegressionSettings] = Field(default=[], description="Logistic regressions.")
    weights: WeightSettings | None = Field(default=None, description="Raking.")
    next_wave: NextWaveSettings = Field(default_factory=NextWaveSettings, description="Planning the next wave.")

    def named_in_estimates(self) -> Iterator[tuple[str, ...]]:
        """Each question that is named, followed by any of its answers that are."""
        for table in (*self.table, *self.crosstab):
            yield from zip([*table.questions, *getattr(table, "by", ())], strict=True)
        for pair in self.paired:
            yield from ((pair.first, pair.answer), (pair.second, pair.answer))
        for model in self.regression:
            yield from ((model.outcome, model.answer), *zip(model.predictors, strict=True))
        if self.headline:
            yield self.headline.question, self.headline.answer
        if self.order:
            yield from ((self.order.by,), *((question, self.order.answer) for question in self.order.questions))
        if self.weights:
            yield from ((name, *shares, *self.weights.unweighted) for name, shares in self.weights.margins.items())
