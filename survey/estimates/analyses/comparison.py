"""One variable's mean by group: intervals, contrasts, effect sizes and tests."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ....data import document as doc
from ....data.document import COUNT, PERCENT, POINTS, Block, Format, Paragraph, Reference, numbers, prose, texts
from ..disclosure.people import each_group, each_pair, tested
from ..estimators.differences import equal_means, equal_ranks, mean_differences, share_differences
from ..estimators.independence import independence
from ..estimators.inference import LEVEL, NOTHING_TO_TEST, Significance
from ..estimators.means import Means, group_means, quantiles
from ..estimators.shares import shares_of
from ..sources.asked import Asked
from ..sources.opening import DataSource, open_variables
from ..variables.design import ratio
from ..variables.variables import Variables
from ..variables.variates import NotEstimableError
from .analysis import Analysis, Jobs, as_tidy, published, telling_of, with_holm
from .wording import MEAN, MOST_FINDINGS, among, degrees, interval, method_note, p_clause, p_columns, precise_enough

_LEVELS, _LEAST_FOR_A_SHAPE = np.linspace(0.01, 0.99, 50), 10
_MOST_GROUPS, _MOST_GROUPS_DRAWN, _MOST_FIGURES, _MOST_CONTRASTS_ON_THE_PAGE = 200, 20, 8, 28
_CONTRAST = ["first", "second", "difference", "se", "low", "high", "t", "df", "p", "d", "first_base", "second_base"]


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
    variate, groups, design = variables[question], variables.groups(by), variables.design
    groups.require_groups()
    values, leader = (
        variate.gave(variate.yes) if variate.yes else variate.numbers,
        reference and groups.choice(reference),
    )
    sizes = np.bincount(groups.values[groups.answered & ~np.isnan(values)])
    groups = groups.among([groups.choices[group] for group in np.flatnonzero(sizes)])
    if len(groups.choices) > _MOST_GROUPS:
        raise NotEstimableError(f"“{groups.text}” has more than {_MOST_GROUPS} groups to compare")
    means, people = group_means(values, design, groups), each_group(variables, variate.name, groups, not variate.yes)
    order = np.lexsort([[each.is_few for each in people], [group != leader for group in groups.choices]])
    first, second = order[np.array(np.triu_indices(len(order), 1))]
    rows, steps = pd.DataFrame(means.rows(), columns=Means.COLUMNS), mean_differences(means, first, second)
    test = equal_means(means)
    if variate.yes:
        table = shares_of(variate.marking(variate.yes), design, groups)
        rows["mean"], rows["low"], rows["high"] = (part[0] for part in table.estimate[:3])
        shares = {part: both[0] for part, both in share_differences(table, first, second).items()}
        steps |= shares | {"t": np.nan, "df": np.nan}
        if groups.role != "occasions":
            test = independence(table, variables.seed)
        elif len(first) == 1:
            test = Significance("McNemar's test", p=shares["p"].item())
    labels, about = np.array(groups.choices, object), each_pair(variables, variate.name, people, groups, first, second)
    rows = rows.assign(group=labels, shape=pd.Series(_shapes(means, variate.yes or variate.is_held_back), dtype=object))
    contrasts = pd.DataFrame(steps | {"first": labels[first], "second": labels[second]}, columns=_CONTRAST)
    tests = [test, NOTHING_TO_TEST if variate.yes else equal_ranks(means), Significance("", effect=_eta_squared(means))]
    is_named = np.array([group not in groups.withheld for group in groups.choices], bool)
    return Comparison(
        variables=variables,
        question=variate.name,
        by=groups.name,
        means=telling_of(rows, zip(people)).iloc[order[is_named[order]]],
        contrasts=telling_of(with_holm(contrasts), about)[is_named[first] & is_named[second]],
        tests=telling_of(pd.DataFrame(tests), [tested(people), tested(people), tuple(people)]),
    )


def _shapes(means: Means, has_none: object) -> list[np.ndarray | None]:
    within = (np.where(means.by.values == group, means.numbers, np.nan) for group in range(len(means.bases)))
    drawn = (means.bases >= _LEAST_FOR_A_SHAPE) & (len(means.bases) <= _MOST_GROUPS_DRAWN) & (not has_none)
    return [
        quantiles(own, means.design, _LEVELS) if is_drawn else None for own, is_drawn in zip(within, drawn, strict=True)
    ]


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
    tests: pd.DataFrame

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
        steps = steps[["difference", "low", "high", "p", "d"]].rename(
            columns={e: f"difference_{e}" for e in ("low", "high")}
        )
        own = self.means.rename(columns={"base": "n"})[["group", "n", "mean", "se", "low", "high"]]
        return own.join(steps, "group").assign(overall_p=self.test.p, sd=self.means["sd"], hidden=self.means["hidden"])

    @property
    def test(self) -> Significance:
        return Significance(*self.tests.iloc[0, :5], self.tests["effect"].iloc[2])  # pyright: ignore[reportCallIssue]

    @property
    def rank_test(self) -> Significance:
        return Significance(*self.tests.iloc[1, :6])

    @property
    def answer(self) -> str:
        return self.variables[self.question].yes

    @property
    def ends(self) -> str:
        return "" if self.answer else self.variables[self.question].ends

    @property
    def shapes(self) -> dict[str, np.ndarray]:
        return dict(self.means[~self.means["hidden"]][["group", "shape"]].dropna().itertuples(index=False))  # pyright: ignore

    def tidy(self) -> pd.DataFrame:
        means = as_tidy(self.means.drop(columns=["shape", "group"]), self.means["group"], "mean").assign(kind="mean")
        steps = self.contrasts.assign(kind="difference", base=self.contrasts["first_base"])
        steps["base"] += 0 if self._is_paired else steps["second_base"]
        steps = as_tidy(steps, map("{0[1]} - {0[0]}".format, steps[["first", "second"]].to_numpy()), "difference")
        both = pd.concat([means, steps.drop(columns=_CONTRAST[:2] + _CONTRAST[-2:])], ignore_index=True)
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
        shown = precise_enough(self.means["se"])
        return (
            (f"Share “{self.answer}”", PERCENT, POINTS) if self.answer else ("Mean", shown, replace(shown, signed=True))
        )

    def _sentence(self) -> Paragraph:
        """Only randomised groups are said to have an effect."""
        if pd.isna((test := self.test).p):
            return prose("The answers leave nothing to test in {subject}.", subject=self._subject)
        if self.variables[self.by].role == "arms":
            found, none = (
                "The randomised {by} had an effect on {question}",
                "No effect of the randomised {by} on {question}",
            )
        else:
            found, none = "{question} differed by {by}", "No difference in {question} by {by}"
        statistic = "{df} = {statistic}" if pd.notna(test.statistic) else ""
        claim = found if test.p < LEVEL else f"{none} was found"
        return self._contrasts_after(
            prose(
                claim + "{subgroup} ({test}" + statistic + ", {p}; {table}).",
                question=self.variables.quoted(self.question),
                by=self.variables.quoted(self.by),
                subgroup=among(self.subgroup),
                test="weighted; " * self.weighted + test.test,
                df=f"({degrees(test.df, test.df_error)})",
                statistic=MEAN(test.statistic, f"{self._key}_statistic"),
                p=p_clause(test.p, self._key),
                table=Reference(self._key),
            )
        )

    def _contrasts_after(self, text: Paragraph) -> Paragraph:
        """Adds the only contrast, or else the largest of those that are significant after correction."""
        rows, change, is_only = self.contrasts.dropna(subset="p"), self._formats[2], len(self.contrasts) == 1
        rows = rows if is_only else rows[rows["p_holm"] < LEVEL].sort_values("d", key=abs, ascending=False)
        if rows.empty:
            is_whole = self.test.p < LEVEL and not self.contrasts["hidden"].any()
            return text + prose("No single pair differs after Holm's correction." if is_whole else "")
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
        return text + prose("{lead}{contrasts}.", lead=lead, contrasts=doc.clauses(said))

    def _groups_table(self) -> doc.Table:
        rows, (name, shown, _) = self.means, self._formats
        columns = [texts("Group", rows["group"]), numbers("n", rows["base"], COUNT), numbers(name, rows["mean"], shown)]
        columns += [] if self.answer else [numbers("SD", rows["sd"], shown)]
        note = prose("Base: those in each group who answered.")
        note += prose("Means count from {ends}." if self.ends else "", ends=self.ends)
        if pd.notna(self.test.effect):
            explained = PERCENT(self.test.effect, f"{self._key}_eta_squared")
            note += prose("The groups account for {explained} of the variance (eta squared).", explained=explained)
        note += prose("Groups with rare answers have no row." if self.variables[self.by].withheld else "")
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
        rows, (name, shown, _), wordings = self.means[~self.means["hidden"]], self._formats, self.variables.texts
        values = (rows[part].tolist() for part in ("group", "mean", "low", "high"))
        dots = doc.Dots(
            *values, wordings[self.by], name if self.answer else wordings[self.question], shown, self.shapes
        )  # pyright: ignore[reportCallIssue]
        note = prose("Base: as in {table}. Dots are means, with 95% intervals.", table=Reference(self._key))
        shapes = "Behind them is the smoothed spread of each group's answers." if self.shapes else ""
        alt = (
            f"The mean of each of {len(rows)} groups, from {shown(rows['mean'].min())} to {shown(rows['mean'].max())}."
        )
        return doc.Figure(f"{self._key}_figure", self.caption(self._subject), alt, (dots,), note, picture_note=shapes)
