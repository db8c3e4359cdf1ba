"""One variable's mean by group: intervals, contrasts, effect sizes and tests."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ....data import document as doc
from ....data.document import COUNT, PERCENT, POINTS, Block, Format, Paragraph, Reference, numbers, prose, texts
from ....data.tables import cell_text
from ..disclosure.people import ABOUT, each_group, each_pair, large_groups, tested
from ..estimators.differences import equal_means, equal_ranks, equal_shares, mean_differences, share_differences
from ..estimators.inference import LEVEL, NOTHING_TO_TEST, Row, Significance
from ..estimators.means import Means, group_means, quantiles
from ..estimators.shares import shares_of
from ..sources.asked import Asked
from ..sources.opening import DataSource, open_variables
from ..variables.design import ratio
from ..variables.variables import MOST_GROUPS, Variables
from ..variables.variates import NotEstimableError, Variate
from .analysis import Analysis, Jobs, as_tidy, frame_of, published, telling_of, with_holm
from .apa import degrees, p_clause
from .wording import (
    MEAN,
    MOST_FINDINGS,
    among,
    dots_of,
    interval,
    method_note,
    p_columns,
    precise_enough,
)

_LEVELS, _LEAST_FOR_A_SHAPE = np.linspace(0.01, 0.99, 50), 10
_MOST_GROUPS_DRAWN, _MOST_FIGURES, _MOST_CONTRASTS_ON_THE_PAGE = 20, 8, 28
_CONTRAST = ["first", "second", "difference", "se", "low", "high", "t", "df", "p", "d", "first_base", "second_base"]
_CLAIMS = {
    (True, True): "The randomised {by} had an effect on {question}",
    (True, False): "No effect of the randomised {by} on {question} was found",
    (False, True): "{question} differed by {by}",
    (False, False): "No difference in {question} by {by} was found",
}
"""By whether the groups are randomised, and whether they differ."""


def compare(
    study: DataSource,
    question: str,
    by: str,
    wave: str | None = None,
    *,
    reference: str = "",
    weights: str | None = None,
    person: str | None = None,
    **reading: Any,
) -> "Comparison":
    """Compare the mean of a number or a rating, or the share of Yes, between the groups of `by`.

    `study` is a study, a table's path or a DataFrame. In a study, `by` may be a theme or "wave". The group named by
    `reference` comes first.

    >>> frame = pd.DataFrame({"arm": ["a", "a", "a", "b", "b", "b"], "trust": [1, 2, 3, 3, 4, 8]})
    >>> compare(frame, "trust", by="arm").tidy()[["term", "estimate"]].values.tolist()
    [['a', 2.0], ['b', 5.0], ['b - a', 3.0]]
    """
    variables = open_variables(study, [question, by], wave=wave, weights=weights, person=person, **reading)
    return published(_compared(variables, question, by, reference))[0]


def _compared(variables: Variables, question: str, by: str, reference: str) -> "Comparison":
    variate, groups = variables[question], variables.groups(by)
    groups.require_groups()
    leader = groups.choice(cell_text(reference)) if reference != "" else ""
    values = variate.gave(variate.yes) if variate.yes else variate.numbers
    groups = groups.occupied(~np.isnan(values))
    if len(groups.choices) > MOST_GROUPS:
        raise NotEstimableError(f"“{groups.text}” has more than {MOST_GROUPS} groups to compare")
    people = each_group(variables, variate.name, groups, is_mean=not variate.yes)
    # The others are set against the first group, which should therefore be one that can be shown.
    order = np.lexsort([[each.is_few for each in people], [group != leader for group in groups.choices]])
    first, second = order[np.array(np.triu_indices(len(order), 1))]

    means = group_means(values, variables.design, groups)
    rows, steps = (_of_shares if variate.yes else _of_means)(variate, means, first, second)
    large = large_groups(groups, people)
    tests = _overall(
        variate, means if large is groups else group_means(values, variables.design, large), variables.seed
    )
    labels = np.array(groups.choices, object)
    contrasts = with_holm(pd.DataFrame(steps | {"first": labels[first], "second": labels[second]}, columns=_CONTRAST))
    contrasts = telling_of(contrasts, each_pair(variables, variate.name, people, groups, first, second))
    is_named = ~np.isin(labels, list(groups.withheld))
    return Comparison(
        variables=variables,
        question=variate.name,
        by=groups.name,
        means=telling_of(rows.assign(group=labels), zip(people)).iloc[order[is_named[order]]],
        contrasts=contrasts[is_named[first] & is_named[second]],
        overall=frame_of([test._asdict() | {ABOUT: tested(people)} for test in tests]),
        explained=frame_of([{"eta_squared": _eta_squared(means), ABOUT: tuple(people)}]),
    )


def _of_means(variate: Variate, means: Means, first: np.ndarray, second: np.ndarray) -> tuple[pd.DataFrame, Row]:
    """The groups and their contrasts."""
    rows = pd.DataFrame(means.rows(), columns=Means.COLUMNS).assign(shape=None)
    if len(rows) <= _MOST_GROUPS_DRAWN and len(variate.choices) != 2 and not (variate.is_held_back or variate.withheld):
        for group in np.flatnonzero(means.bases >= _LEAST_FOR_A_SHAPE).tolist():
            own = means.by.values == group
            rows.at[group, "shape"] = quantiles(means.numbers[own], means.design.take(own), _LEVELS)  # pyright: ignore[reportArgumentType]
    return rows, mean_differences(means, first, second)


def _of_shares(variate: Variate, means: Means, first: np.ndarray, second: np.ndarray) -> tuple[pd.DataFrame, Row]:
    """The share of Yes has the intervals and tests that a crosstab or a change between waves gives it."""
    table = shares_of(variate.marking(variate.yes), means.design, means.by)
    share, low, high, _ = (part[0] for part in table.estimate)
    rows = pd.DataFrame(means.rows(), columns=Means.COLUMNS)
    steps = {part: both[0] for part, both in share_differences(table, first, second).items()}
    steps |= {part: own for part, own in mean_differences(means, first, second).items() if part in ("se", "d")}
    return rows.assign(mean=share, low=low, high=high, df=np.nan, shape=None), steps


def _overall(variate: Variate, means: Means, seed: int) -> tuple[Significance, Significance]:
    if not variate.yes:
        return equal_means(means), equal_ranks(means)
    return equal_shares(shares_of(variate.marking(variate.yes), means.design, means.by), seed), NOTHING_TO_TEST


def _eta_squared(means: Means) -> float:
    """The share of the variance that lies between the groups."""
    rows = means.by.answered & ~np.isnan(means.numbers)
    weights, values = means.design.weights[rows], means.numbers[rows]
    centre = ratio(weights @ values, weights.sum())
    return float(ratio(weights @ (means.values[means.by.values[rows]] - centre) ** 2, weights @ (values - centre) ** 2))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Comparison(Analysis):
    """`groups` has each group's mean, and its difference from the first with an uncorrected `p` and Cohen's `d`.

    `contrasts` has every pair, with Holm's p. `test` asks whether all means are equal, and its effect is eta squared;
    `rank_test` asks the same of the ranks. For a yes-or-no question or a theme, a mean is the share of `answer`.
    `shapes` has evenly spaced quantiles of each group that is large enough to hide its members. `ends` says what the
    means run from and to. `tidy()` has the means and then the contrasts.
    """

    section = "Comparisons"
    question: str
    by: str
    means: pd.DataFrame
    contrasts: pd.DataFrame
    overall: pd.DataFrame
    explained: pd.DataFrame

    @classmethod
    def declared(cls, asked: Asked) -> Jobs:
        for settings, variables in asked.subgroups(asked.settings.compare):
            for name in asked.among(*settings.questions):
                yield from (
                    partial(_compared, variables, name, by, settings.reference) for by in asked.among(*settings.by)
                )

    @property
    def groups(self) -> pd.DataFrame:
        steps = self.contrasts[self.contrasts["first"].isin(self.means["group"][:1])].set_index("second")
        steps = steps.rename(columns={"low": "difference_low", "high": "difference_high"})
        steps = steps[["difference", "difference_low", "difference_high", "p", "d"]]
        own = self.means.rename(columns={"base": "n"})[["group", "n", "mean", "se", "low", "high"]]
        return own.join(steps, "group").assign(overall_p=self.test.p, sd=self.means["sd"], hidden=self.means["hidden"])

    @property
    def test(self) -> Significance:
        return self._overall(0)._replace(effect=self.explained["eta_squared"].item())

    @property
    def rank_test(self) -> Significance:
        return self._overall(1)

    def _overall(self, place: int) -> Significance:
        *test, is_hidden = self.overall.iloc[place]
        return NOTHING_TO_TEST if is_hidden else Significance(*test)

    @property
    def answer(self) -> str:
        return self.variables[self.question].yes

    @property
    def ends(self) -> str:
        return "" if self.answer else self.variables[self.question].ends

    @property
    def shapes(self) -> dict[str, np.ndarray]:
        shown = self.means[~self.means["hidden"]].dropna(subset="shape")
        return dict(zip(shown["group"], shown["shape"], strict=True))

    def tidy(self) -> pd.DataFrame:
        means = as_tidy(self.means.drop(columns=["shape", "group"]), self.means["group"], "mean").assign(kind="mean")
        steps = self.contrasts.drop(columns=["first", "second", "first_base", "second_base"])
        steps["base"] = self.contrasts["first_base"] + (0 if self._is_paired else self.contrasts["second_base"])
        terms = (f"{second} - {first}" for first, second in self.contrasts[["first", "second"]].to_numpy())
        both = pd.concat([means, as_tidy(steps, terms, "difference").assign(kind="difference")], ignore_index=True)
        return as_tidy(both, both["term"], "estimate")

    def findings(self) -> list[Paragraph]:
        """The first few are given whatever they found, so that the summary is not biased."""
        return [self._sentence()] if self.position <= MOST_FINDINGS else []

    def blocks(self) -> list[Block]:
        text, ranked = self._sentence(), self.rank_test
        if pd.notna(ranked.p):
            text += prose("On the ranks, {p} ({test}).", p=p_clause(ranked.p, f"{self._key}_rank"), test=ranked.test)
        blocks: list[Block] = [text, self._groups_table()] if len(self.means) else [text]
        blocks += [self._contrasts_table()] if len(self.contrasts) else []
        is_drawn = self.position <= _MOST_FIGURES and 1 < self.means["mean"].count() <= _MOST_GROUPS_DRAWN
        return [*blocks, self._figure()] if is_drawn else blocks

    @property
    def _key(self) -> str:
        return f"means_{self.position}"

    @property
    def _is_paired(self) -> bool:
        return self.variables.groups(self.by).role == "occasions"

    @property
    def _subject(self) -> str:
        return f"{self.variables.quoted(self.question)} by {self.variables.quoted(self.by)}{among(self.subgroup)}"

    @property
    def _formats(self) -> tuple[str, Format, Format]:
        """What its values are called, and how they and their differences are shown."""
        if self.answer:
            return f"Share “{self.answer}”", PERCENT, POINTS
        shown = precise_enough(self.means["se"])
        return "Mean", shown, replace(shown, signed=True)

    def _sentence(self) -> Paragraph:
        if self.overall["hidden"].any():
            return prose("The test of {subject} is hidden, to protect fewer than five people.", subject=self._subject)
        if pd.isna((test := self.test).p):
            return prose("The answers leave nothing to test in {subject}.", subject=self._subject)
        claim = _CLAIMS[self.variables[self.by].role == "arms", test.p < LEVEL]
        statistic = "({df}) = {statistic}" if pd.notna(test.statistic) else ""
        text = prose(
            claim + "{subgroup} ({test}" + statistic + ", {p}; {table}).",
            question=self.variables.quoted(self.question),
            by=self.variables.quoted(self.by),
            subgroup=among(self.subgroup),
            test="weighted; " * self.weighted + test.test,
            df=degrees(test.df, test.df_error),
            statistic=MEAN(test.statistic, f"{self._key}_statistic"),
            p=p_clause(test.p, self._key),
            table=Reference(self._key),
        )
        return text + self._contrasts_said()

    def _contrasts_said(self) -> Paragraph:
        """The only contrast, or else the largest of those that are significant after correction."""
        rows, change = self.contrasts.dropna(subset="p"), self._formats[2]
        is_only = len(self.contrasts) == 1
        rows = rows if is_only else rows[rows["p_holm"] < LEVEL].sort_values("d", key=abs, ascending=False)
        if rows.empty:
            if self.contrasts["hidden"].any():
                return prose("Differences that would give away fewer than five people are not shown.")
            return prose("No single pair differs after Holm's correction." if self.test.p < LEVEL else "")
        said = [
            prose(
                "“{second}” minus “{first}” was {difference}{unit} (95% interval {low} to {high}; d = {d})",
                first=row["first"],
                second=row["second"],
                unit=" points" if self.answer else "",
                d=MEAN(row["d"], f"{self._key}_d"),
                **{part: change(row[part], f"{self._key}_{part}") for part in ("difference", "low", "high")},
            )
            for row in rows.head(MOST_FINDINGS).to_dict("records")
        ]
        lead = "" if is_only else "Of the pairs that differ after Holm's correction, "
        lead += f"{'Among' if is_only else 'among'} those who answered both times, " * self._is_paired
        return prose("{lead}{contrasts}.", lead=lead, contrasts=doc.clauses(said))

    def _groups_table(self) -> doc.Table:
        rows, (name, shown, _) = self.means, self._formats
        columns = [texts("Group", rows["group"]), numbers("n", rows["base"], COUNT), numbers(name, rows["mean"], shown)]
        columns += [] if self.answer else [numbers("SD", rows["sd"], shown)]
        note = prose("Base: those in each group who answered.")
        note += prose("Means count from {ends}." if self.ends else "", ends=self.ends)
        if pd.notna(self.test.effect):
            explained = PERCENT(self.test.effect, f"{self._key}_eta_squared")
            note += prose("The groups account for {explained} of the variance (eta squared).", explained=explained)
        if rows["hidden"].any() or self.variables[self.by].withheld:
            note += prose("Groups of fewer than five are left out of the overall tests, and may have no row.")
        return self.table(self._key, self._subject, [*columns, interval(rows, shown)], note, rows["hidden"])

    def _contrasts_table(self) -> doc.Table:
        rows, change = self.contrasts, self._formats[2]
        columns = [texts("Contrast", (f"{second} − {first}" for first, second in rows[["first", "second"]].to_numpy()))]
        columns += [numbers("n", rows["first_base"], COUNT)] if self._is_paired else []
        columns += [
            numbers("Difference", rows["difference"], change),
            interval(rows, change),
            numbers("d", rows["d"], MEAN),
        ]
        note = method_note(self.variables, is_share=bool(self.answer), is_paired=self._is_paired)
        note += prose("Holm's p corrects for all the pairs.")
        # The text gives a single contrast in full.
        is_on_page = 1 < len(rows) <= _MOST_CONTRASTS_ON_THE_PAGE
        key, caption = f"{self._key}_contrasts", f"Contrasts in {self._subject}"
        return self.table(
            key, caption, [*columns, *p_columns(rows)], note, rows["hidden"], workbook_only=not is_on_page
        )

    def _figure(self) -> doc.Figure:
        rows = self.means[~self.means["hidden"]]
        (name, shown, _) = self._formats
        wordings = self.variables.texts
        label = name if self.answer else wordings[self.question]
        dots = dots_of(
            rows["group"], rows[["mean", "low", "high"]], wordings[self.by], label, shown, shapes=self.shapes
        )
        note = prose("Base: as in {table}. Dots are means, with 95% intervals.", table=Reference(self._key))
        shapes = "Behind them is the smoothed spread of each group's answers." if self.shapes else ""
        least, most = map(shown, rows["mean"].agg(["min", "max"]))
        alt = f"The mean of each of {len(rows)} groups, from {least} to {most}."
        key, caption = f"{self._key}_figure", self.caption(self._subject)
        return doc.Figure(key, caption, alt, (dots,), note, picture_note=shapes)
