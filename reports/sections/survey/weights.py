"""Weights, and the size of the next wave."""

from ....data.document import COUNT, PERCENT, Block, Reference, Table, decimals, numbers, percent, prose, texts
from ....survey.estimates.analysis import Survey
from ....survey.estimates.weighting import Weighting
from .columns import MEAN, quoted, wording


def weighting_blocks(survey: Survey) -> list[Block]:
    if (weighting := survey.weighting) is None:
        reason = survey.unweighted_because
        return [prose("This wave cannot be weighted: {reason}.", reason=reason)] if reason else []
    column = survey.variables.weight_column
    text = prose(
        ("The column “{column}”" if column else "Raking to the margins of {table}")
        + " gives weights from {least_weight} to {greatest_weight}. The design effect is {design_effect}, so the "
        "weighted wave is worth a simple random sample of {effective_size}.",
        column=column,
        table=Reference("margins"),
        least_weight=MEAN(weighting.weights.min()),
        greatest_weight=MEAN(weighting.weights.max()),
        design_effect=MEAN(weighting.design_effect),
        effective_size=COUNT(len(weighting.weights) / weighting.design_effect),
    )
    if weighting.trimmed:
        text += prose(
            "Trimming cut {trimmed} of them, so the margins are met less closely.", trimmed=COUNT(weighting.trimmed)
        )
    text += prose(
        "Shares, means, tests and models use the weights; counts and bases are of people."
        if survey.is_weighted
        else "The study does not apply them, so every result here is unweighted."
    )
    return [text] if column else [text, _margins_table(survey, weighting)]


def _margins_table(survey: Survey, weighting: Weighting) -> Table:
    rows = weighting.margins
    columns = (
        texts("Question", wording(survey, rows["question"])),
        texts("Answer", rows["answer"]),
        numbers("Count", rows["count"], COUNT),
        numbers("Unweighted", rows["share"], PERCENT),
        numbers("Weighted", rows["weighted"], PERCENT),
        numbers("Target", rows["target"], PERCENT),
    )
    note = prose("Base: those who gave an answer that has a target. The targets are the study's settings.")
    return Table("margins", "The sample, unweighted and weighted, beside its target margins", columns, note)


def sample_size_blocks(survey: Survey) -> list[Block]:
    if survey.sample_sizes.empty:
        return []
    goal, size = survey.settings.next_wave, survey.sample_sizes.iloc[0]
    kept = len(survey.wave.answers) / survey.wave.flow["remaining"].iloc[0]
    points = decimals(0 if round(100 * goal.margin, 6) % 1 == round(100 * goal.change, 6) % 1 == 0 else 1)
    return [
        prose(
            "To estimate {what} within {margin} points, a wave needs {size_for_margin} respondents. To detect a "
            "change of {change} points with {power} power, each of two waves needs {size_for_change}.{weights} "
            "In this wave {kept} of the downloaded rows were kept.",
            what="any share" if size["question"] == "any" else f"the share for {quoted(survey, size['question'])}",
            margin=points(100 * goal.margin),
            change=points(100 * goal.change),
            power=percent(0)(goal.power),
            size_for_margin=COUNT(size["for_margin"]),
            size_for_change=COUNT(size["for_change"]),
            weights=" Both allow for the design effect." if survey.is_weighted else "",
            kept=percent(0)(kept),
        )
    ]
