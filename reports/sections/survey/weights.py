"""How the wave is weighted."""

from ....data.document import COUNT, PERCENT, Block, Reference, Table, numbers, prose, texts
from ....survey.estimates.analyses.wording import MEAN, wording
from ....survey.estimates.sources.weighting import Weighting
from ....survey.estimates.survey import Survey


def weighting_blocks(survey: Survey) -> list[Block]:
    if (weighting := survey.weighting) is None:
        reason = survey.variables.unweighted_because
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
        texts("Question", wording(survey.variables, rows["question"])),
        texts("Answer", rows["answer"]),
        numbers("Count", rows["count"], COUNT),
        numbers("Unweighted", rows["share"], PERCENT),
        numbers("Weighted", rows["weighted"], PERCENT),
        numbers("Target", rows["target"], PERCENT),
    )
    note = prose("Base: those who gave an answer that has a target. The targets are the study's settings.")
    return Table("margins", "The sample, unweighted and weighted, beside its target margins", columns, note)
