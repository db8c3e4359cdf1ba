"""A model's means at the levels of its predictors, and their contrasts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, product

import numpy as np
import pandas as pd

from .....data import document as doc
from .....data.document import COUNT, Block, Paragraph, Reference, numbers, prose, texts
from .....data.errors import find_name
from ...estimators.inference import LEVEL, Row, holm
from ...estimators.margins import Weights
from ..analysis import as_tidy
from ..apa import (
    against_zero,
    ci_clause,
    clear_sign,
    corrected_clause,
    difference_clause,
    none_significant,
    statistic_clause,
)
from ..wording import MEAN, df_format, dots_of, interval, once, p_columns, precise_enough
from .fitted import MOST_IN_FULL, MOST_LINES, MOST_SAID, Cell, FollowUp, curve_of


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MarginalMeans(FollowUp):
    """The model's `means` at each level of the predictors in `names`, and `contrasts` between those of the first.

    For a logistic model, the means are probabilities and the contrasts are in log odds. `tidy()` has both. The
    contrasts are `pairs` of levels, unless some are `planned` with weights. Those have their name as `second`.
    """

    names: Sequence[str]
    pairs: str = "all"
    planned: Mapping[str, Mapping[str, float]] = field(default_factory=dict)

    @cached_property
    def means(self) -> pd.DataFrame:
        cells = self._pairs()
        rows = self.fitted.predicted({**own.setting, **beside.setting} for own, beside in cells)
        return rows.assign(level=[own.label for own, _ in cells], within=[beside.label for _, beside in cells])

    @cached_property
    def contrasts(self) -> pd.DataFrame:
        rows, every_p = [], []
        for beside, (first, second, weights) in product(self.fitted.cells(self.names[1:]), self._weighted()):
            step = self.fitted.grid.estimate(setting := {**beside.setting, self.names[0]: weights})
            every_p.append(self.fitted.before_hiding.estimate(setting)["p"])
            rows.append(step | {"first": first, "second": second, "within": beside.label})
        found = pd.DataFrame(rows, columns=[*self.fitted.grid.COLUMNS, "first", "second", "within"])
        return found.assign(p_holm=np.where(found["p"].isna(), np.nan, holm(every_p)))

    def __post_init__(self) -> None:
        list(self._weighted())  # a misspelt level is an error at once

    def _weighted(self) -> Iterator[tuple[str, str, Weights]]:
        levels, kind = self.fitted.predictors[self.names[0]].levels, f"level of {self.names[0]}"
        for name, weights in self.planned.items():
            yield "", name, {levels[find_name(kind, spelt, levels)]: weight for spelt, weight in weights.items()}
        reference, *others = levels
        pairs = combinations(levels, 2) if self.pairs == "all" else product([reference], others)
        for first, second in () if self.planned else pairs:
            yield first, second, {levels[second]: 1, levels[first]: -1}

    def _labels(self, minus: str) -> pd.Series:
        return self.contrasts["second"] + ("" if self.planned else minus + self.contrasts["first"])

    def _pairs(self) -> list[tuple[Cell, Cell]]:
        own = self.fitted.cells(self.names[:1])
        return [(cell, beside) for beside in self.fitted.cells(self.names[1:]) for cell in own]

    def tidy(self) -> pd.DataFrame:
        steps = self.contrasts.assign(level=self._labels(" - "))
        both = pd.concat([self.means.assign(kind="mean"), steps.assign(kind="difference")], ignore_index=True)
        return as_tidy(both.drop(columns=["level", "first", "second"]), both["level"], "estimate")

    def speaks_for(self, term: Row) -> bool:
        is_its_own = [part.name for part in term["parts"] if part.level] == [term["predictor"]] == self.names
        return is_its_own and not self.planned and bool(self.contrasts["p"].count())

    def _clauses(self) -> list[Paragraph]:
        """A few contrasts are all given. Of more, the clearest are, and those that found nothing share a clause."""
        rows, shown = self.contrasts.dropna(subset="p"), precise_enough(self.contrasts["se"])
        clear = rows[rows["p_holm"] < LEVEL]
        is_few = len(rows) <= (MOST_SAID if self.planned or self.pairs != "all" else MOST_IN_FULL)
        given = rows if is_few else clear.nsmallest(MOST_SAID, "p").sort_index()
        said = [self._contrast_said(row, shown) for row in given.to_dict("records")]
        if len(given) < len(clear):
            counts = {"clear": COUNT(len(clear), f"{self._key}_clear"), "count": COUNT(len(rows), f"{self._key}_count")}
            said.append(prose("in all, {clear} of the {count} contrasts were significant", **counts))
        elif len(given) < len(rows):
            said.append(
                none_significant("contrast", list(rows["p_holm"].drop(clear.index)), self._key, bool(said), "Holm's ")
            )
        if not said:
            said = [prose("the contrasts of {names} need a term that is hidden or absent", names=self._by)]
        is_hidden = self.means["estimate"].isna().all() and not self.fitted.family.has_thresholds
        line = "the means themselves need a term that is hidden or absent" if len(rows) else "so do the means"
        return said + [prose(line)] * int(is_hidden)

    def _contrast_said(self, row: Row, shown: doc.Format) -> Paragraph:
        key = "_".join(filter(None, [self._key, row["second"], row["first"], row["within"]]))
        is_ratio = bool(self.fitted.family.ratio)
        value, low, high = self._effects(row).values()
        size = prose(
            "{difference}{unit}, {interval}, {p}",
            unit=" in log odds" * (is_ratio and not self._has_odds_ratios),
            difference=shown(value, key),
            interval=ci_clause(low, high, shown, key),
            p=(corrected_clause if len(self.contrasts) > 1 else statistic_clause)(against_zero(row, "p_holm"), key),
        )
        sign = clear_sign(row["estimate"], row["p_holm"])
        if self.planned:
            line = "the planned contrast “{name}” was {verdict}, ψ = {size}"
            clause = prose(line, name=row["second"], verdict="significant" if sign else "not significant", size=size)
        else:
            second, first = (self._level_said(row[side], row["within"]) for side in ("second", "first"))
            what = "chance" if self.fitted.family.is_binary else "answer" if is_ratio else "marginal mean"
            clause = difference_clause(what, second, first, size, sign, "odds ratio" if is_ratio else "difference")
        line = "with {by} at “{within}”, {clause}" if row["within"] else "{clause}"
        return prose(line, by=self.fitted.quoted(self.names[1:]), within=row["within"], clause=clause)

    @property
    def _has_odds_ratios(self) -> bool:
        return bool(self.fitted.family.ratio) and not self.planned

    def _effects(self, rows: Row | pd.DataFrame) -> Row:
        """One contrast or many, with the ends of the interval, as they are shown."""
        return {
            part: np.exp(rows[part]) if self._has_odds_ratios else rows[part] for part in ("estimate", "low", "high")
        }

    def _level_said(self, level: str, within: str) -> Paragraph:
        mean = self.means["estimate"][(self.means["level"] == level) & (self.means["within"] == within)].iloc[0]
        line = "" if pd.isna(mean) else " ({mean})" if self.fitted.family.is_binary else " (*M* = {mean})"
        key = "_".join(filter(None, [self._key, level, within]))
        return prose("“{level}”" + line, level=level, mean=self._outcome_format(self.means)(mean, key))

    def _exhibits(self) -> list[Block | None]:
        return [self._means_table(), self._contrasts_table(), self.figure()]

    @property
    def _key(self) -> str:
        return "_".join([self.fitted.key, "means", *self.names])

    @property
    def _subject(self) -> str:
        return f"{self.fitted.subject} by {self._by}"

    @property
    def _by(self) -> str:
        return self.fitted.quoted(self.names)

    def _within(self, rows: pd.DataFrame) -> list[doc.Column]:
        header = ", ".join(map(self.fitted.text, self.names[1:]))
        return [texts(header, once(rows["within"]))] if header else []

    def _means_table(self) -> doc.Table | None:
        if (rows := self.means)["estimate"].isna().all():
            return None
        shown = self._outcome_format(rows)
        columns = (
            *self._within(rows),
            texts(self.fitted.text(self.names[0]), rows["level"]),
            numbers("Probability" if self.fitted.family.is_binary else "Mean", rows["estimate"], shown),
            numbers("SE", rows["se"], shown),
            interval(rows, shown),
        )
        return self.table(self._key, f"Marginal means of {self._subject}", columns, self._note(rows, "From the model."))

    def _contrasts_table(self) -> doc.Table | None:
        if (rows := self.contrasts)["p"].isna().all():
            return None
        shown, effects = precise_enough(rows["se"]), rows.assign(**self._effects(rows))
        columns = (
            *self._within(rows),
            texts("Contrast", self._labels(" minus ")),
            numbers(self.fitted.family.estimate if self.fitted.family.ratio else "Difference", rows["estimate"], shown),
            *([numbers("Odds ratio", effects["estimate"], shown)] if self._has_odds_ratios else []),
            interval(effects, shown),
            numbers("t" if (has_df := np.isfinite(rows["df"]).any()) else "z", rows["estimate"] / rows["se"], MEAN),
            *([numbers("df", rows["df"], df_format(rows["df"]))] if has_df else []),
            *p_columns(rows),
        )
        has_means = bool(self.means["estimate"].count())
        key = f"{self._key}_contrasts" if has_means else self._key
        note = self._note(rows, "Holm's *p* corrects for all the rows, and the intervals are not corrected.")
        return self.table(
            key, f"Contrasts in {self._subject}", columns, note, workbook_only=has_means and len(rows) == 1
        )

    def figure(self) -> doc.Figure | None:
        rows, lines = self.means, self.means.groupby("within", sort=False)
        if rows["estimate"].isna().any() or len(lines) > MOST_LINES:
            return None
        axes = self.fitted.text(self.names[0]), "Marginal mean", self._outcome_format(rows)
        if len(self.names) == 1:
            chart = dots_of(rows["level"], rows[["estimate", "low", "high"]], *axes)
        else:
            curves = [curve_of(str(label), range(len(own)), own) for label, own in lines]
            chart = doc.Timeline(list(dict.fromkeys(rows["level"])), curves, *axes, as_bars=True)
        caption, alt = f"Marginal means of {self._subject}", f"{len(rows)} marginal means, with their intervals."
        note = prose("With 95% intervals, as in {table}.", table=Reference(self._key))
        return doc.Figure(f"{self._key}_figure", self.caption(caption), alt, (chart,), note)
