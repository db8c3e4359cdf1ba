"""Waves side by side: each one's shares and means, and the changes between them."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd

from ....data import document as doc
from ....data.document import COUNT, PERCENT, POINTS, Block, Format, Paragraph, Reference, numbers, prose, series, texts
from ..disclosure.people import ABOUT, People, each_group, each_pair
from ..estimators.differences import mean_differences, share_differences
from ..estimators.inference import LEVEL, Row, holm
from ..estimators.means import group_means, rows_of
from ..estimators.shares import shares_of
from ..sources.asked import Asked
from ..sources.pooled import PooledVariables, pooled_waves
from ..sources.waves import WaveVariables
from ..variables.variates import Variate
from .analysis import Analysis, Jobs, as_tidy, frame_of
from .apa import ci_clause, p_clause
from .declared import declares_analyses
from .wording import (
    CHANGE,
    HOLM,
    MEAN,
    MOST_FINDINGS,
    difference_columns,
    difference_note,
    ends_note,
    generated_waves,
    once,
    verdict,
    wording,
)

_LATEST_STEPS, _MOST_WAVES_ON_THE_PAGE, _MOST_LINES = 3, 8, 5


def _trends(asked: Asked) -> "Trends":
    """Follow every tabulated variable and theme through the waves that have it."""
    now = asked.now
    pool = cache(pooled_waves)
    found = {"shares": [], "means": [], "changes": [], "mean_changes": []}
    items = {item for keyed in now.wave.scale_items.values() for item in keyed.columns}
    for name in dict.fromkeys([*(name for variables, name in asked.tabulated if not variables.subgroup), *now.themes]):
        if len(waves := _comparable(asked.history, name)) > 1:
            for part, row in _followed(pool(waves), name, is_item=name in items):
                found[part].append(row)
    changes = _as_themes(_corrected(found["changes"]), now)
    shares = frame_of(found["shares"])
    means = frame_of(found["means"])
    mean_changes = _corrected(found["mean_changes"])
    return Trends(
        variables=now, history=asked.history, shares=shares, means=means, changes=changes, mean_changes=mean_changes
    )


def _comparable(history: Sequence[WaveVariables], name: str) -> tuple[WaveVariables, ...]:
    """The waves that have answers to a variable: as numbers in all of them, or else as choices."""
    waves = [each for each in history if each.can_count(name) and each[name].answered.any()]
    are_numbers = all(each[name].has_numbers and each[name].is_numeric for each in waves)
    return tuple(each for each in waves if are_numbers or not each[name].kind.is_number)


def _followed(pooled: PooledVariables, name: str, is_item: bool) -> Iterator[tuple[str, Row]]:
    """The rows of one variable, each with the frame that it belongs to."""
    variate, by, design, size = pooled[name], pooled.by_wave, pooled.design, len(pooled.waves)
    has_mean = variate.has_numbers and (variate.kind.is_number or variate.is_scale)
    steps = [*itertools.pairwise(range(size)), *([(0, size - 1)] if by.role == "occasions" and size > 2 else [])]
    first, second = np.array(steps).T
    is_main = (np.arange(len(steps)) >= len(steps) - _LATEST_STEPS) & (not is_item)

    def told(is_mean: bool) -> tuple[list[Row], list[Row]]:
        """The labels and the people of each wave and each change. Other tables may give a wave's total too."""
        groups = each_group(pooled, name, by, is_mean)
        own = [(People(wave, name, is_mean=is_mean), group) for wave, group in zip(pooled.waves, groups, strict=True)]
        pairs = each_pair(groups, by, first, second)
        abouts = pairs if by.role == "occasions" else [own[one] + own[other] for one, other in steps]
        waves = [{"question": name, "wave": wave, ABOUT: about} for wave, about in zip(by.choices, own, strict=True)]
        labels = ({"first": by.choices[one], "second": by.choices[other]} for one, other in steps)
        return waves, [{"question": name, **step, ABOUT: about} for step, about in zip(labels, abouts, strict=True)]

    if has_mean:
        means, (waves, pairs) = group_means(variate.numbers, design, by), told(is_mean=True)
        yield from (("means", wave | row) for wave, row in zip(waves, means.rows(), strict=True))
        changes = rows_of(mean_differences(means, first, second) | {"main": is_main})
        yield from (("mean_changes", pair | row | {"mirror": False}) for pair, row in zip(pairs, changes, strict=True))
    if variate.choices:
        table, (waves, pairs) = shares_of(variate.shown, design, by), told(is_mean=False)
        yield from (("shares", wave | row) for place, wave in enumerate(waves) for row in table.rows(place))
        changes, answers = share_differences(table, first, second), np.array(table.variate.choices, object)
        for place, pair in enumerate(pairs):
            is_given = table.cells.people[:, steps[place]].any(axis=1)
            rows = {"answer": answers, "mirror": answers == _mirror(answers[is_given], variate)}
            rows |= {part: values[:, place] for part, values in changes.items()}
            rows |= {"p": np.where(is_given, rows["p"], np.nan)}
            yield from (("changes", pair | row | {"main": is_main[place] and not has_mean}) for row in rows_of(rows))


def _mirror(given: np.ndarray, variate: Variate) -> str | None:
    """Of only two answers, the one whose change just mirrors the other's."""
    return (
        given[int(given[1] != variate.event and given[1].casefold() != "yes")]
        if len(given) == 2 and variate.has_one_choice
        else None
    )


def _corrected(rows: list[Row]) -> pd.DataFrame:
    if (changes := frame_of(rows)).empty:
        return changes
    corrected = changes["p"].mask(mirror := changes["mirror"]).groupby(changes["main"]).transform(holm)
    twin = corrected.groupby([changes[name] for name in ("question", "first", "second")]).transform("min")
    return changes.assign(p_holm=corrected.mask(mirror, twin))


def _as_themes(changes: pd.DataFrame, latest: WaveVariables) -> pd.DataFrame:
    """A theme's change stands under the question that was coded, as one of its answers."""
    if changes.empty:
        return changes
    changes = changes[~changes["question"].isin(list(latest.themes)) | (changes["answer"] == "Yes")]
    labels = changes["question"].map({name: latest[name].text for name in latest.themes}).astype("str")
    questions = changes["question"].replace({name: theme.question for name, theme in latest.themes.items()})
    return changes.assign(question=questions, answer=labels.fillna(changes["answer"]))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Trends(Analysis):
    """`shares` and `means` have a row for each wave, and `changes` and `mean_changes` one for each two in a row.

    In a panel, a change is that of the people who answered both times, and the first wave is set against the last
    too. A change is `main` if it is among the latest, and is neither one answer of a question that has a mean nor an
    item of a scale. Holm's correction takes the main ones and the others apart. The second answer of a question with
    only two is the `mirror` of the first, and no test of its own.
    """

    section = "Change between waves"
    variables: WaveVariables  # pyright: ignore[reportIncompatibleVariableOverride]
    history: Sequence[WaveVariables]
    shares: pd.DataFrame
    means: pd.DataFrame
    changes: pd.DataFrame
    mean_changes: pd.DataFrame

    @classmethod
    def declared(cls, asked: Asked) -> Jobs:
        return [lambda: _trends(asked)]

    def tidy(self) -> pd.DataFrame:
        rows = pd.concat([self.mean_changes, self.changes], ignore_index=True)
        return as_tidy(rows, rows.get("question", []), "difference", "second_base")

    def findings(self) -> list[Paragraph]:
        """The clearest changes that are significant after correction, except those against a generated wave.

        Beside declared analyses, only the analyst's own measures count: her headline and her scales.
        """
        if any(wave.generated for wave in self.history):
            return []
        return self._clearest(self.mean_changes, "mean_changes", CHANGE) + self._clearest(
            self.changes, "changes", POINTS
        )

    def blocks(self) -> list[Block]:
        blocks = []
        if len(means := self.means):
            blocks += self._side_by_side(means.assign(answer=""), "mean", MEAN, "Means by wave")
            blocks += self._changes(self.mean_changes, "mean_changes", "Change in means between waves")
        if len(shares := self.shares):
            leads = [
                self.variables[name].event in ("", answer) for name, answer in shares[["question", "answer"]].values
            ]
            rows = shares[~shares["question"].isin(means.get("question", [])) & np.array(leads)]
            blocks += self._side_by_side(rows, "share", PERCENT, "Shares by wave") if len(rows) else []
            blocks += self._changes(self.changes[~self.changes["mirror"]], "changes", "Change in shares between waves")
        return blocks

    @property
    def _cautions(self) -> Paragraph:
        names = [each.wave.name for each in self.history if each.unweighted_because]
        return prose("Wave {names} could not be weighted." if names else "", names=series(names)) + generated_waves(
            self.history
        )

    def _side_by_side(self, rows: pd.DataFrame, part: str, shown: Format, caption: str) -> list[Block]:
        lines = pd.MultiIndex.from_frame(rows[["question", "answer"]].drop_duplicates())
        waves = [each.wave.name for each in self.history if each.wave.name in set(rows["wave"])]
        grid = rows.pivot(index=["question", "answer"], columns="wave", values=[part, "low", "high"]).reindex(lines)
        sizes = " to ".join(str(COUNT(size)) for size in rows["base"].astype(float).agg(["min", "max"]).unique())
        note = prose("Base: those who answered in each wave ({sizes}).", sizes=sizes)
        note += ends_note(self.variables, rows["question"] if part == "mean" else ()) + self._cautions

        def table(key: str, names: Sequence[str], workbook_only: bool = False) -> doc.Table:
            answers = [texts("Answer", lines.get_level_values(1))] if part == "share" else []
            by_wave = (numbers(f"Wave {name}" if name.isdigit() else name, grid[part, name], shown) for name in names)
            columns = (texts("Question", wording(self.variables, lines.get_level_values(0))), *answers, *by_wave)
            title = caption if names == waves else f"{caption}: the latest {len(names)}"
            return self.table(key, title, columns, note, rows["hidden"], workbook_only=workbook_only)

        key, latest = f"{part}_trend", waves[-_MOST_WAVES_ON_THE_PAGE:]
        whole = [table(f"{key}_whole", waves, workbook_only=True)] if latest != waves else []
        timeline = self._timeline(grid.reindex(columns=waves, level=1), part, shown)
        alt = f"Lines through {len(waves)} waves, for {series(curve.label for curve in timeline.curves)}."
        note_of_figure = prose("Base: as in {table}. Bands are 95% intervals.", table=Reference(key)) + generated_waves(
            self.history
        )
        return [
            table(key, latest),
            *whole,
            doc.Figure(f"{key}_figure", self.caption(caption), alt, (timeline,), note_of_figure),
        ]

    def _timeline(self, grid: pd.DataFrame, part: str, shown: Format) -> doc.Timeline:
        """The scales or the headline if there are any, and else all. Means on unlike scales are not mixed."""
        now = self.variables
        names = grid.index.get_level_values(0)
        waves = list(grid[part].columns)
        curves = []
        first, headline = now[names[0]], now.settings.headline
        if part == "share":
            drawn = [name for name in names if headline and name == headline.question] or list(names)
        else:
            alike = [name for name in names if now[name].points == first.points] if first.points else [first.name]
            drawn = [name for name in names if name in now.wave.scale_items] or alike
        for key, line in grid[names.isin(drawn)].head(_MOST_LINES).iterrows():
            name, answer = key  # pyright: ignore[reportGeneralTypeIssues]
            label = now.texts[name] + (f": {answer}" if answer else "")
            curves.append(doc.Curve(label, range(len(waves)), line[part], (line["low"], line["high"])))
        return doc.Timeline(waves, curves, "Wave", curves[0].label if len(curves) == 1 else part.capitalize(), shown)

    def _subject(self, row: pd.Series) -> str:
        return (f"“{row['answer']}” to " if "answer" in row else "") + self.variables.quoted(row["question"])

    def _changes(self, changes: pd.DataFrame, key: str, caption: str) -> list[Block]:
        blocks: list[Block] = []
        if len(rows := changes[changes["main"]]):
            names = [f"{self._subject(row)} from wave {row['first']} to {row['second']}" for _, row in rows.iterrows()]
            blocks += [verdict(rows, names, key, "the waves"), self._change_table(rows, key, caption)]
        if len(rows := changes[~changes["main"]]):
            table = self._change_table(rows, f"other_{key}", f"{caption}: items, single answers and earlier waves")
            blocks.append(replace(table, workbook_only=True))
        return blocks

    def _change_table(self, rows: pd.DataFrame, key: str, caption: str) -> doc.Table:
        is_share, is_panel = "answer" in rows, bool(self.variables.settings.panel)
        bases = {"Base": "first_base"} if is_panel else {"Base, first": "first_base", "Base, second": "second_base"}
        columns = (
            texts(
                "Question",
                once(rows["question"].map(self.variables.texts) + (": " + rows["answer"] if is_share else "")),
            ),
            texts("Waves", rows["first"] + " to " + rows["second"]),
            *(numbers(header, rows[name], COUNT) for header, name in bases.items()),
            *difference_columns(rows),
        )
        note = difference_note(self.variables, is_share, is_panel) + prose(HOLM)
        note += ends_note(self.variables, () if is_share else rows["question"]) + self._cautions
        return self.table(key, caption, columns, note, rows["hidden"])

    def _clearest(self, changes: pd.DataFrame, key: str, shown: Format) -> list[Paragraph]:
        if changes.empty:
            return []
        clear = changes[changes["main"] & ~changes["mirror"] & (changes["p_holm"] < LEVEL)]
        if declares_analyses(settings := self.variables.settings):
            headline = [self.variables.wave.present_name(settings.headline.question)] if settings.headline else []
            clear = clear[clear["question"].isin([*headline, *settings.scale])]
        return [
            prose(
                "From wave {first} to {second}, {who}{subject} changed by {difference}{unit}, {interval}, Holm's {p} "
                "({table}).",
                first=row["first"],
                second=row["second"],
                who="among those who answered both times, " * bool(settings.panel),
                subject=self._subject(row),
                unit=" points" if "answer" in row else "",
                p=p_clause(row["p_holm"], key),
                table=Reference(key),
                difference=shown(row["difference"], f"{key}_difference"),
                interval=ci_clause(row["low"], row["high"], shown, key),
            )
            for _, row in clear.nsmallest(MOST_FINDINGS, "p_holm").iterrows()
        ]
