"""The sample table, and what randomisation and a panel add to it: balance and attrition."""

import pandas as pd

from ....data.document import COUNT, P_VALUE, PERCENT, Block, Paragraph, Reference, Table, numbers, prose, series, texts
from ....survey.estimates.analysis import Survey
from ....survey.estimates.description import Description
from ....survey.estimates.inference import LEVEL, holm
from ....survey.estimates.shares import Row
from .columns import MEAN, among, ends_note, p_clause, quoted, text_of, wording


def description_blocks(survey: Survey) -> list[Block]:
    blocks: list[Block] = []
    if (description := survey.description) and len(description.rows):
        blocks += [_balance(survey, description), *_sample_tables(survey, description)]
    for name, arms in survey.attrition.groupby("question", sort=False):
        blocks += _attrition(survey, str(name), arms)
    return [*blocks, *_retention(survey)]


def _cell(row: Row) -> str:
    return (
        f"{COUNT(row['count'])} ({PERCENT(row['share'])})"
        if row["answer"]
        else f"{MEAN(row['mean'])} ({MEAN(row['sd'])})"
    )


def _sample_tables(survey: Survey, description: Description) -> list[Block]:
    """A page joins two numbers in a cell, so the workbook also gets them apart."""
    rows = description.rows.reindex(columns=["question", "answer", "group", "base", "count", "share", "mean", "sd"])
    groups = {group: cells.to_dict("records") for group, cells in rows.groupby("group", sort=False)}
    lines, sizes = rows[rows["group"] == ""], description.sizes
    columns = [
        texts("Question", wording(survey, lines["question"])),
        texts("Answer", (answer or "Mean (SD)" for answer in lines["answer"])),
        *(texts(f"{g or 'All'} (n={COUNT(sizes[str(g)])})", map(_cell, cells)) for g, cells in groups.items()),
    ]
    note = prose("Base: those who answered each question. Cells give the mean (SD), or the count (share).")
    note += ends_note(survey, lines["question"][lines["answer"] == ""])
    if len(description.balance):
        tests = description.balance.set_index("question").reindex(
            lines["question"].mask(lines["question"].duplicated())
        )
        columns += [numbers("Largest gap", tests["largest_gap"], MEAN), numbers("p", tests["p"], P_VALUE)]
        note += prose("The gap is the largest standardised difference between two arms; p is not corrected.")
    caption = "The sample" + (f", by {quoted(survey, description.by)}" if description.by else "")
    caption += among(description.subgroup)
    tidy = (
        texts("Question", (text_of(survey, name) for name in rows["question"])),
        texts("Answer", rows["answer"]),
        texts("Group", (group or "All" for group in rows["group"])),
        *(numbers(part.capitalize(), rows[part], COUNT) for part in ("base", "count")),
        numbers("Share", rows["share"], PERCENT),
        numbers("Mean", rows["mean"], MEAN),
        numbers("SD", rows["sd"], MEAN),
    )
    return [
        Table("sample", caption, tuple(columns), note),
        Table("sample_numbers", f"{caption}, as numbers", tidy, prose("Base: those who answered."), workbook_only=True),
    ]


def _balance(survey: Survey, description: Description) -> Paragraph:
    text = prose("{table} describes the sample.", table=Reference("sample"))
    if (tests := description.balance).empty or tests["p"].isna().all():
        return text
    if uneven := [quoted(survey, name) for name in tests["question"][holm(tests["p"]) < LEVEL]]:
        return text + prose("The arms differ in {names} by more than chance readily explains.", names=series(uneven))
    return text + prose("After Holm's correction, the arms differ in none of these by more than chance.")


def _attrition(survey: Survey, name: str, arms: pd.DataFrame) -> list[Block]:
    key, p = f"attrition_{name}", arms["p"].iloc[0]
    text = prose(
        "People were put at random into the {arms} arms of {question}.",
        arms=COUNT(len(arms), f"{name}_arms"),
        question=quoted(survey, name),
    )
    if not arms["lost"].any():
        return [text + prose("No arm lost anyone who is in the export.")]
    if pd.notna(p):
        text += prose(
            "The arms lost different shares of them ({p}; {table}), which can bias every effect."
            if p < LEVEL
            else "No difference between the arms was found in the share that they lost ({p}; {table}).",
            p=p_clause(p, key),
            table=Reference(key),
        )
    columns = (
        texts("Arm", arms["arm"]),
        numbers("Assigned", arms["assigned"], COUNT),
        numbers("Analysed", arms["analysed"], COUNT),
        numbers("Lost", arms["lost"], PERCENT),
    )
    note = prose("Base: everyone with an arm, apart from tests, pilots, repeats and those without consent.")
    return [text, Table(key, f"Attrition by {quoted(survey, name)}", columns, note)]


def _retention(survey: Survey) -> list[Block]:
    if (rows := survey.trends.retention).empty:
        return []
    text = prose(
        "The study is a panel. Of the {panel_first} people in its first wave, {panel_kept} ({panel_retained}) are in "
        "the latest, and {panel_always} in every wave ({table}).",
        panel_first=COUNT(rows["respondents"].iloc[0]),
        panel_kept=COUNT(rows["from_first"].iloc[-1]),
        panel_retained=PERCENT(rows["retained"].iloc[-1]),
        panel_always=COUNT(rows["in_all"].iloc[-1]),
        table=Reference("retention"),
    )
    headers = {"respondents": "Respondents", "new": "New", "lost": "Lost since the wave before"}
    columns = (
        texts("Wave", rows["wave"]),
        *(numbers(header, rows[name], COUNT) for name, header in headers.items()),
        numbers("Of the first wave", rows["from_first"], COUNT),
        numbers("Retained", rows["retained"], PERCENT),
    )
    return [text, Table("retention", "Attrition in the panel", columns, prose("Base: each wave's respondents."))]
