"""Waves side by side, and the changes between them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ....data.document import (
    COUNT,
    PERCENT,
    POINTS,
    Block,
    Curve,
    Figure,
    Format,
    Paragraph,
    Reference,
    Table,
    Timeline,
    numbers,
    prose,
    series,
    texts,
)
from ....survey.estimates.analysis import Survey
from ....survey.estimates.inference import LEVEL
from .columns import CHANGE, HOLM, MEAN, ends_note, generated_waves, once, p_clause, p_columns, quoted, text_of, wording
from .comparisons import difference_columns
from .sentences import verdict

_MOST_WAVES_ON_THE_PAGE = 8
_MOST_LINES = 5
_MOST_FINDINGS = 3


def change_blocks(survey: Survey) -> list[Block]:
    trends, blocks = survey.trends, []
    if len(means := trends.means):
        blocks += _trend_blocks(survey, means, "mean", MEAN, "Means by wave")
        blocks += _change_blocks(survey, trends.mean_changes, "mean_changes", "Change in means between waves")
    if len(shares := trends.shares):
        variates = shares["question"].map(survey.variables.__getitem__)
        leads = [variate.yes in ("", answer) for variate, answer in zip(variates, shares["answer"], strict=True)]
        has_mean = shares["question"].isin(means["question"] if len(means) else [])
        blocks += _trend_blocks(survey, shares[~has_mean & np.array(leads)], "share", PERCENT, "Shares by wave")
    if len(changes := trends.changes):
        blocks += _change_blocks(survey, changes[~changes["mirror"]], "changes", "Change in shares between waves")
    return blocks


def _trend_blocks(survey: Survey, rows: pd.DataFrame, part: str, shown: Format, caption: str) -> list[Block]:
    if rows.empty:
        return []
    rows = rows if "answer" in rows else rows.assign(answer="")
    lines = pd.MultiIndex.from_frame(rows[["question", "answer"]].drop_duplicates())
    waves = [wave.name for wave in survey.waves if wave.name in set(rows["wave"])]
    grid = rows.pivot(index=["question", "answer"], columns="wave", values=[part, "low", "high", "base"]).reindex(lines)
    bases = rows["base"].agg(["min", "max"]).unique()
    note = prose("Base: those who answered in each wave ({sizes}).", sizes=" to ".join(str(COUNT(n)) for n in bases))
    note += ends_note(survey, rows["question"]) if part == "mean" else Paragraph()
    note += _unweighted_waves(survey) + generated_waves(survey)

    def table(key: str, names: Sequence[str], workbook_only: bool = False) -> Table:
        answers = [texts("Answer", lines.get_level_values(1))] if part == "share" else []
        by_wave = (numbers(f"Wave {name}" if name.isdigit() else name, grid[part, name], shown) for name in names)
        columns = (texts("Question", wording(survey, lines.get_level_values(0))), *answers, *by_wave)
        title = caption if names == waves else f"{caption}: the latest {len(names)}"
        return Table(key, title, columns, note, workbook_only=workbook_only)

    key, latest = f"{part}_trend", waves[-_MOST_WAVES_ON_THE_PAGE:]
    whole = [table(f"{key}_whole", waves, workbook_only=True)] if latest != waves else []
    timeline = _timeline(survey, grid.reindex(columns=waves, level=1), part, shown)
    alt = f"Lines through {len(waves)} waves, for {series(curve.label for curve in timeline.curves)}."
    figure_note = prose("Base: as in {table}. Bands are 95% intervals.", table=Reference(key)) + generated_waves(survey)
    return [table(key, latest), *whole, Figure(f"{key}_figure", caption, alt, (timeline,), figure_note)]


def _drawn(survey: Survey, names: Sequence[str], part: str) -> list[str]:
    """The scales or the headline if there are any, and else all. Means on unlike scales are not mixed."""
    first = survey.variables[names[0]]
    if part == "share":
        return [name for name in names if survey.headline is not None and name == survey.headline["question"]] or [
            *names
        ]
    alike = [name for name in names if survey.variables[name].points == first.points] if first.points else [first.name]
    return [name for name in names if name in survey.wave.scale_items] or alike


def _timeline(survey: Survey, grid: pd.DataFrame, part: str, shown: Format) -> Timeline:
    names, waves = grid.index.get_level_values(0), list(grid[part].columns)
    grid, curves = grid[names.isin(_drawn(survey, list(names), part))].head(_MOST_LINES), []
    for (name, answer), (_, line) in zip(grid.index, grid.iterrows(), strict=True):
        label, band = text_of(survey, name) + (f": {answer}" if answer else ""), (line["low"], line["high"])
        curves.append(Curve(label, range(len(waves)), line[part], band))
    return Timeline(waves, curves, "Wave", curves[0].label if len(curves) == 1 else part.capitalize(), shown)


def _unweighted_waves(survey: Survey) -> Paragraph:
    names = [each.wave.name for each in survey.history if each.unweighted_because]
    return prose("Wave {names} could not be weighted.", names=series(names)) if names else Paragraph()


def _subject(survey: Survey, row: pd.Series) -> str:
    return (f"“{row['answer']}” to " if "answer" in row else "") + quoted(survey, row["question"])


def _change_blocks(survey: Survey, changes: pd.DataFrame, key: str, caption: str) -> list[Block]:
    blocks: list[Block] = []
    if len(rows := changes[changes["main"]]):
        names = [f"{_subject(survey, row)} from wave {row['first']} to {row['second']}" for _, row in rows.iterrows()]
        blocks += [verdict(rows, names, key, "the waves"), _change_table(survey, rows, key, caption)]
    if len(rows := changes[~changes["main"]]):
        table = _change_table(survey, rows, f"other_{key}", f"{caption}: items, single answers and earlier waves")
        blocks.append(replace(table, workbook_only=True))
    return blocks


def _change_table(survey: Survey, rows: pd.DataFrame, key: str, caption: str) -> Table:
    is_share, is_panel = "answer" in rows, survey.settings.panel
    bases = {"Base": "first_base"} if is_panel else {"Base, first": "first_base", "Base, second": "second_base"}
    subjects = rows["question"].map(survey.variables.texts) + (": " + rows["answer"] if is_share else "")
    columns = (
        texts("Question", once(subjects)),
        texts("Waves", rows["first"] + " to " + rows["second"]),
        *(numbers(header, rows[name], COUNT) for header, name in bases.items()),
        *difference_columns(rows),
        *p_columns(rows),
    )
    if is_panel:
        method = (
            "McNemar's test, with Bonett and Price's interval"
            if is_share
            else "Paired t tests; d is in standard deviations of the change"
        )
    else:
        method = (
            "Newcombe's intervals" if is_share else "t tests for unequal variances; d is in pooled standard deviations"
        )
    who = "in both waves" if is_panel else "in each wave"
    note = prose(f"Base: those who answered {who}. {method}. Intervals are not corrected. {HOLM}")
    note += Paragraph() if is_share else ends_note(survey, rows["question"])
    return Table(key, caption, columns, note + _unweighted_waves(survey) + generated_waves(survey))


def change_findings(survey: Survey) -> list[Paragraph]:
    """The clearest changes that are significant after correction, except those against a generated wave."""
    if survey.generated:
        return []
    means = _clearest(survey, survey.trends.mean_changes, "mean_changes", CHANGE)
    return means + _clearest(survey, survey.changes, "changes", POINTS)


def _clearest(survey: Survey, changes: pd.DataFrame, key: str, shown: Format) -> list[Paragraph]:
    if changes.empty:
        return []
    clear = changes[changes["main"] & ~changes["mirror"] & (changes["p_holm"] < LEVEL)]
    return [
        prose(
            "From wave {first} to {second}, {subject} changed by {difference}{unit} (95% interval {low} to {high}; "
            "Holm's {p}; {table}).",
            first=row["first"],
            second=row["second"],
            subject=_subject(survey, row),
            unit=" points" if "answer" in row else "",
            p=p_clause(row["p_holm"], key),
            table=Reference(key),
            **{part: shown(row[part], f"{key}_{part}") for part in ("difference", "low", "high")},
        )
        for _, row in clear.nsmallest(_MOST_FINDINGS, "p_holm").iterrows()
    ]
