"""Means by group, and correlations."""

from dataclasses import replace

import pandas as pd

from ....data.document import (
    COUNT,
    P_VALUE,
    PERCENT,
    POINTS,
    Block,
    Dots,
    Figure,
    Format,
    Paragraph,
    Reference,
    Table,
    clauses,
    numbers,
    prose,
    texts,
)
from ....survey.estimates.analysis import Survey
from ....survey.estimates.comparison import Comparison
from ....survey.estimates.inference import LEVEL
from .columns import HOLM, MEAN, among, interval, p_clause, p_columns, precise_enough, quoted, stated, text_of, wording

_MOST_FIGURES = 8
_MOST_GROUPS_DRAWN = 20
_MOST_CONTRASTS_NAMED = 3
_MOST_CONTRASTS_ON_THE_PAGE = 28


def comparison_blocks(survey: Survey) -> list[Block]:
    blocks: list[Block] = []
    for position, comparison in enumerate(survey.comparisons, 1):
        key = f"means_{position}"
        blocks += [comparison_sentence(survey, comparison, key) + _ranks(comparison, key)]
        blocks += [_groups_table(survey, comparison, key)] if len(comparison.groups) else []
        blocks += [_contrasts_table(survey, comparison, key)] if len(comparison.contrasts) else []
        if position <= _MOST_FIGURES and 1 < len(comparison.groups) <= _MOST_GROUPS_DRAWN:
            blocks.append(_figure(survey, comparison, key))
    return blocks


def _formats(comparison: Comparison) -> tuple[str, Format, Format]:
    """What its values are called, and how they and their differences are shown."""
    if comparison.answer:
        return f"Share “{comparison.answer}”", PERCENT, POINTS
    shown = precise_enough(comparison.groups["se"])
    return "Mean", shown, replace(shown, signed=True)


def _subject(survey: Survey, comparison: Comparison) -> str:
    return f"{quoted(survey, comparison.question)} by {quoted(survey, comparison.by)}{among(comparison.subgroup)}"


def comparison_sentence(survey: Survey, comparison: Comparison, key: str) -> Paragraph:
    """Only randomised groups are said to have an effect."""
    if pd.isna(comparison.test.p):
        return prose("The answers leave nothing to test in {subject}.", subject=_subject(survey, comparison))
    if comparison.by in survey.settings.randomised:
        claims = (
            "The randomised {by} had an effect on {question}",
            "No effect of the randomised {by} on {question} was found",
        )
    else:
        claims = "{question} differed by {by}", "No difference in {question} by {by} was found"
    text = prose(
        (claims[0] if comparison.test.p < LEVEL else claims[1]) + "{subgroup} ({weighted}{test}; {table}).",
        question=quoted(survey, comparison.question),
        by=quoted(survey, comparison.by),
        subgroup=among(comparison.subgroup),
        weighted="weighted; " if comparison.weighted else "",
        test=stated(comparison.test, key),
        table=Reference(key),
    )
    return text + _contrasts(comparison, key)


def _contrasts(comparison: Comparison, key: str) -> Paragraph:
    """The only contrast, or else the largest of those that are significant after correction."""
    rows, change = comparison.contrasts, _formats(comparison)[2]
    if len(rows) > 1:
        rows = rows[rows["p_holm"] < LEVEL].sort_values("d", key=abs, ascending=False)
    if rows.empty:
        return prose("No single pair differs after Holm's correction.") if comparison.test.p < LEVEL else Paragraph()
    said = [
        prose(
            "“{second}” minus “{first}” was {difference}{unit} (95% interval {low} to {high}; d = {d})",
            first=row["first"],
            second=row["second"],
            unit=" points" if comparison.answer else "",
            d=MEAN(row["d"], f"{key}_d"),
            **{part: change(row[part], f"{key}_{part}") for part in ("difference", "low", "high")},
        )
        for row in rows.head(_MOST_CONTRASTS_NAMED).to_dict("records")
    ]
    lead = "" if len(comparison.contrasts) == 1 else "Of the pairs that differ after Holm's correction, "
    return prose("{lead}{contrasts}.", lead=lead, contrasts=clauses(said))


def _ranks(comparison: Comparison, key: str) -> Paragraph:
    if pd.isna((test := comparison.rank_test).p):
        return Paragraph()
    return prose("On the ranks, {p} ({test}).", p=p_clause(test.p, f"{key}_rank"), test=test.test)


def _groups_table(survey: Survey, comparison: Comparison, key: str) -> Table:
    rows, (name, shown, _) = comparison.groups, _formats(comparison)
    columns = (
        texts("Group", rows["group"]),
        numbers("n", rows["n"], COUNT),
        numbers(name, rows["mean"], shown),
        *([] if comparison.answer else [numbers("SD", rows["sd"], shown)]),
        interval(rows, shown),
    )
    note = prose("Base: those in each group who answered.")
    note += prose("Means count from {ends}.", ends=comparison.ends) if comparison.ends else Paragraph()
    if pd.notna(comparison.test.effect):
        explained = PERCENT(comparison.test.effect, f"{key}_eta_squared")
        note += prose("The groups account for {explained} of the variance (eta squared).", explained=explained)
    return Table(key, _subject(survey, comparison), columns, note)


def _contrasts_table(survey: Survey, comparison: Comparison, key: str) -> Table:
    rows, change = comparison.contrasts, _formats(comparison)[2]
    columns = (
        texts("Contrast", (f"{second} − {first}" for first, second in rows[["first", "second"]].to_numpy())),
        numbers("Difference", rows["difference"], change),
        interval(rows, change),
        numbers("d", rows["d"], MEAN),
        *p_columns(rows),
    )
    note = prose(
        "Base: as in {table}. {test} t tests, with uncorrected intervals; d is in pooled standard deviations. "
        "Holm's p corrects for all the pairs.",
        table=Reference(key),
        test="Design-based" if comparison.weighted else "Welch's",
    )
    # The text gives a single contrast in full.
    is_on_page = 1 < len(rows) <= _MOST_CONTRASTS_ON_THE_PAGE
    caption = f"Contrasts in {_subject(survey, comparison)}"
    return Table(f"{key}_contrasts", caption, columns, note, workbook_only=not is_on_page)


def _figure(survey: Survey, comparison: Comparison, key: str) -> Figure:
    rows, (name, shown, _) = comparison.groups, _formats(comparison)
    label = name if comparison.answer else text_of(survey, comparison.question)
    values = (rows[part].tolist() for part in ("group", "mean", "low", "high"))
    dots = Dots(*values, text_of(survey, comparison.by), label, shown, shapes=comparison.shapes)  # pyright: ignore[reportCallIssue]
    note = prose("Base: as in {table}. Dots are means, with 95% intervals.", table=Reference(key))
    shapes = "Behind them is the smoothed spread of each group's answers." if comparison.shapes else ""
    alt = f"The mean of each of {len(rows)} groups, from {shown(rows['mean'].min())} to {shown(rows['mean'].max())}."
    return Figure(f"{key}_figure", _subject(survey, comparison), alt, (dots,), note, picture_note=shapes)


def correlation_blocks(survey: Survey) -> list[Block]:
    return [
        b for n, rows in enumerate(survey.correlations, 1) for b in _correlations(survey, rows, f"correlations_{n}")
    ]


def _correlations(survey: Survey, rows: pd.DataFrame, key: str) -> list[Block]:
    columns = (
        texts("Question", wording(survey, rows["first"])),
        texts("With", (text_of(survey, name) for name in rows["second"])),
        numbers("Base", rows["base"], COUNT),
        numbers("r", rows["r"], MEAN),
        interval(rows, MEAN),
        numbers("Holm's p", rows["p_holm"], P_VALUE),
    )
    caption = f"{rows['method'].iloc[0].capitalize()} correlations{among(rows['subgroup'].iloc[0])}"
    table = Table(key, caption, columns, prose("Base: those who answered both questions. " + HOLM))
    strongest = rows.sort_values("r", key=abs, ascending=False).iloc[0]
    text = prose(
        "The {which}correlation, of {first} with {second}, was {r} (95% interval {low} to {high}; {table}).",
        which="strongest " if len(rows) > 1 else "",
        **{side: quoted(survey, strongest[side]) for side in ("first", "second")},
        **{part: MEAN(strongest[part], f"{key}_{part}") for part in ("r", "low", "high")},
        table=Reference(key),
    )
    return [text, table] if pd.notna(strongest["r"]) else [table]
