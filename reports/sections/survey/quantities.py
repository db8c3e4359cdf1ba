"""Numeric answers, Net Promoter Scores and scales."""

from ....data.document import (
    COUNT,
    GENERAL,
    PERCENT,
    POINTS,
    Block,
    Paragraph,
    Reference,
    Table,
    clauses,
    numbers,
    plural,
    prose,
    series,
    texts,
)
from ....survey.estimates.analysis import Survey
from .columns import MEAN, among, ends_note, interval, precise_enough, quoted, text_of, wording


def number_blocks(survey: Survey) -> list[Block]:
    return [*_numbers_table(survey), *_promoters_table(survey)]


def _numbers_table(survey: Survey) -> list[Block]:
    if (rows := survey.numbers).empty:
        return []
    rows = rows[[survey.variables[name].kind.is_number for name in rows["question"]]]
    shown = precise_enough(rows["se"])
    columns = (
        texts("Question", (text_of(survey, name) + among(who) for name, who in rows[["question", "subgroup"]].values)),
        numbers("Base", rows["base"], COUNT),
        numbers("Mean", rows["mean"], shown),
        interval(rows, shown),
        numbers("SD", rows["sd"], shown),
        *(numbers(h, rows[n], GENERAL) for n, h in {"min": "Least", "median": "Median", "max": "Greatest"}.items()),
    )
    note = prose("Base: those who answered.") + ends_note(survey, rows["question"])
    return [Table("numeric_answers", "Numeric answers", columns, note)] if len(rows) else []


def _promoters_table(survey: Survey) -> list[Block]:
    if (rows := survey.promoters).empty:
        return []
    columns = (
        texts("Question", wording(survey, rows["question"])),
        numbers("Base", rows["base"], COUNT),
        *(numbers(kind.capitalize(), rows[kind], PERCENT) for kind in ("detractors", "passives", "promoters")),
        numbers("NPS", rows["score"], POINTS),
        interval(rows, POINTS),
    )
    note = prose("Base: those who answered. The score is the share who gave 9 or 10, minus the share who gave 0 to 6.")
    return [Table("nps", "Net Promoter Score", columns, note)]


def scale_blocks(survey: Survey) -> list[Block]:
    scales, items = survey.scales.reliability, survey.scales.items
    if scales.empty:
        return []
    scale_columns = (
        texts("Scale", wording(survey, scales["scale"])),
        numbers("Items", scales["items"], COUNT),
        numbers("Base", scales["n"], COUNT),
        numbers("Alpha", scales["alpha"], MEAN),
        interval(scales, MEAN),
    )
    labels = (text_of(survey, name) + " (reversed)" * turned for name, turned in items[["item", "reversed"]].values)
    item_columns = (
        texts("Scale", wording(survey, items["scale"])),
        texts("Item", labels),
        numbers("Item-rest correlation", items["item_rest"], MEAN),
        numbers("Alpha without it", items["alpha_without"], MEAN),
    )
    base = prose("Base: those who answered every item of the scale.")
    return [
        _reliability(survey) + _backwards(survey),
        Table("scales", "Reliability of the scales", scale_columns, base + prose("Intervals are Feldt's.")),
        Table("scale_items", "The items of each scale", item_columns, base),
    ]


def _reliability(survey: Survey) -> Paragraph:
    alphas = (
        prose(
            "{alpha} for {scale} ({items} items)",
            alpha=MEAN(row["alpha"], f"{row['scale']}_alpha"),
            scale=quoted(survey, row["scale"]),
            items=COUNT(row["items"], f"{row['scale']}_items"),
        )
        for row in survey.scales.reliability.to_dict("records")
    )
    return prose(
        "A scale's score is the mean of its items, for those who answered at least half of them. Cronbach's alpha "
        "was {alphas} ({table}).",
        alphas=clauses(alphas),
        table=Reference("scales"),
    )


def _backwards(survey: Survey) -> Paragraph:
    items = survey.scales.items
    if not (names := [quoted(survey, name) for name in items["item"][items["backwards"]]]):
        return Paragraph()
    return prose(
        "{names} {run} backwards against the rest of the scale ({table}), and may be keyed the wrong way.",
        names=series(names),
        run=plural(len(names), "runs", "run"),
        table=Reference("scale_items"),
    )
