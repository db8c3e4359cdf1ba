"""The frames of a comparison: its groups, their contrasts and the overall tests."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from .....data.document import PERCENT, POINTS, Format, series
from ....settings.estimates import CompareSettings
from ...disclosure.people import ABOUT, each_group, each_pair, large_groups, tested
from ...estimators.differences import (
    d_interval,
    equal_means,
    equal_ranks,
    equal_shares,
    mean_differences,
    rank_differences,
    share_differences,
)
from ...estimators.inference import NOTHING_TO_TEST, Row, Significance, holm
from ...estimators.means import Means, group_means, quantiles
from ...estimators.null_results import with_limits
from ...estimators.shares import shares_of
from ...variables.design import ratio
from ...variables.variables import MOST_GROUPS, Variables
from ...variables.variates import NotEstimableError, Variate
from ..analysis import Analysis, as_tidy, frame_of, with_holm, with_people
from ..wording import MOST_FINDINGS, among, precise_enough

MOST_GROUPS_DRAWN = 20
QUESTION = "Question asked"
"""The groups of a battery, whose questions are compared with each other."""
_LEVELS, _LEAST_FOR_A_SHAPE = np.linspace(0.01, 0.99, 50), 10
_CONTRAST = ["first", "second", "difference", "se", "low", "high", "t", "df", "p", "d"]
_CONTRAST += ["first_base", "second_base", "first_mean", "second_mean"]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ComparedMeans(Analysis):
    """`groups` has each group's mean, and its difference from the first with an uncorrected `p` and Cohen's `d`.

    `contrasts` has every pair, with Holm's p, the 90% interval, the `detectable` difference and, without weights, the
    interval of `d`; for occasions also the signed-rank test's `rank_p`, and with a bound `p_equivalent`.
    `test` asks whether all means are equal, and its effect is eta squared; `rank_test` asks the same of the ranks.
    For a yes-or-no question or a theme, a mean is the share of `answer`. `shapes` has evenly spaced quantiles of each
    group that is large enough to hide its members. `ends` says what the means run from and to. `tidy()` has the means
    and then the contrasts.
    """

    question: str
    by: str
    bound: float | None = None
    reference: str = ""
    means: pd.DataFrame
    contrasts: pd.DataFrame
    overall: pd.DataFrame
    explained: pd.DataFrame
    _all: Means
    _large: Means

    @classmethod
    def of(cls, variables: Variables, question: str, by: str, settings: CompareSettings) -> Self:
        variate, groups = variables[question], variables.groups(by)
        groups.require_groups()
        leader = settings.reference and groups.choice(settings.reference)
        values = variate.gave(variate.event) if variate.event else variate.numbers
        groups = groups.occupied(~blank if (blank := np.isnan(values)).any() else slice(None))
        if len(groups.choices) > MOST_GROUPS:
            raise NotEstimableError(f"“{groups.text}” has more than {MOST_GROUPS} groups to compare")
        people = each_group(variables, variate.name, groups, is_mean=not variate.event)
        # The others are set against the first group, which should therefore be one that can be shown.
        order = np.lexsort([[each.is_few for each in people], [group != leader for group in groups.choices]])
        pairs = np.array(np.triu_indices(len(order), 1))
        if is_planned := settings.pairs == "reference":
            pairs = pairs[:, pairs[0] == 0]
        if is_planned and leader not in [groups.choices[place] for place in order[:1]]:
            raise NotEstimableError(f"too few in the reference group, “{leader}”, answered “{variate.text}”")
        first, second = order[pairs]

        means = group_means(values, variables.design, groups)
        if variate.event:
            rows, steps = _of_shares(variate, means, first, second)
        else:
            rows, steps = pd.DataFrame(means.rows(), columns=Means.COLUMNS), mean_differences(means, first, second)
        large = large_groups(groups, people)
        among_large = means if large is groups else group_means(values, variables.design, large)
        if variate.event:
            test = equal_shares(shares_of(variate.marking(variate.event), variables.design, large), variables.seed)
        else:
            test = equal_means(among_large, reference=large.choices.index(leader) if leader in large.choices else 0)
        labels = np.array(groups.choices, object)
        contrasts = with_holm(
            pd.DataFrame(steps | {"first": labels[first], "second": labels[second]}, columns=_CONTRAST)
        )
        contrasts = with_limits(contrasts, "difference", settings.bound)
        contrasts["d_low"], contrasts["d_high"] = d_interval(steps, means) if not variate.event else (np.nan, np.nan)
        if groups.role == "occasions" and not variate.event:
            contrasts["rank_p"] = ranked = rank_differences(means, first, second)
            contrasts["rank_p_holm"] = holm(ranked)
        contrasts = with_people(contrasts, each_pair(people, groups, first, second))
        is_named = ~np.isin(labels, list(groups.withheld))
        return cls(
            variables=variables,
            question=variate.name,
            by=groups.name,
            bound=settings.bound,
            reference=leader,
            means=with_people(rows.assign(group=labels), zip(people)).iloc[order[is_named[order]]],
            contrasts=contrasts[is_named[first] & is_named[second]],
            overall=frame_of([test._asdict() | {ABOUT: tested(people, large)}]),
            explained=frame_of([{"eta_squared": _eta_squared(means), ABOUT: tuple(people)}]),
            _all=means,
            _large=among_large,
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
        *test, is_hidden = self.overall.iloc[0]
        found = NOTHING_TO_TEST if is_hidden else Significance(*test)
        return found._replace(effect=self.explained["eta_squared"].item())

    @cached_property
    def rank_test(self) -> Significance:
        """Like `shapes`, it sorts every row, so it waits until it is asked for."""
        return NOTHING_TO_TEST if self.answer or self.overall["hidden"].item() else equal_ranks(self._large)

    @property
    def answer(self) -> str:
        return self.variables[self.question].event

    @property
    def ends(self) -> str:
        return "" if self.answer else self.variables[self.question].ends

    @cached_property
    def shapes(self) -> dict[str, np.ndarray]:
        variate, means = self.variables[self.question], self._all
        is_private = variate.is_held_back or variate.withheld
        if self.answer or is_private or len(variate.choices) == 2 or len(means.bases) > MOST_GROUPS_DRAWN:
            return {}
        shown = self.means[~self.means["hidden"] & (self.means["base"] >= _LEAST_FOR_A_SHAPE)]
        rows = {group: means.by.values == means.by.choices.index(group) for group in shown["group"]}
        return {group: quantiles(means.numbers[own], means.design.take(own), _LEVELS) for group, own in rows.items()}

    def tidy(self) -> pd.DataFrame:
        means = as_tidy(self.means.drop(columns="group"), self.means["group"], "mean").assign(kind="mean")
        steps = self.contrasts.drop(
            columns=["first", "second", "first_base", "second_base", "first_mean", "second_mean"]
        )
        steps["base"] = self.contrasts["first_base"] + (0 if self.is_paired else self.contrasts["second_base"])
        terms = (f"{second} - {first}" for first, second in self.contrasts[["first", "second"]].to_numpy())
        both = pd.concat([means, as_tidy(steps, terms, "difference").assign(kind="difference")], ignore_index=True)
        return as_tidy(both, both["term"], "estimate")

    @property
    def key(self) -> str:
        return f"means_{self.position}"

    @property
    def is_paired(self) -> bool:
        return self.variables.groups(self.by).role == "occasions"

    @property
    def subject(self) -> str:
        if self.by == QUESTION:
            labels = [f"“{label}”" for label in self.variables[QUESTION].choices]
            ends = f"{len(labels)} questions ({labels[0]} to {labels[-1]})"
            some = series(labels) if len(labels) <= MOST_FINDINGS else ends
            return f"Answers to {some}{among(self.subgroup)}"
        return f"{self.variables.quoted(self.question)} by {self.variables.quoted(self.by)}{among(self.subgroup)}"

    @property
    def formats(self) -> tuple[str, Format, Format]:
        """What its values are called, and how they and their differences are shown."""
        if self.answer:
            return f"Share “{self.answer}”", PERCENT, POINTS
        shown = precise_enough(self.means["se"])
        return "Mean", shown, replace(shown, signed=True)

    @property
    def unit(self) -> str:
        return " points" if self.answer else ""


def _of_shares(variate: Variate, means: Means, first: np.ndarray, second: np.ndarray) -> tuple[pd.DataFrame, Row]:
    """The share of Yes has the intervals and tests that a crosstab or a change between waves gives it."""
    table = shares_of(variate.marking(variate.event), means.design, means.by)
    share, low, high, _ = (part[0] for part in table.estimate)
    rows = pd.DataFrame(means.rows(), columns=Means.COLUMNS)
    steps = {part: both[0] for part, both in share_differences(table, first, second).items()}
    steps |= {f"{side}_mean": steps[f"{side}_share"] for side in ("first", "second")}
    steps |= {part: own for part, own in mean_differences(means, first, second).items() if part in ("se", "d")}
    return rows.assign(mean=share, low=low, high=high, df=np.nan), steps


def _eta_squared(means: Means) -> float:
    """The share of the variance that lies between the groups."""
    gaps = means.values - means.values[:1]  # exactly zero where all are alike
    between = means.weights @ (gaps - ratio(means.weights @ gaps, means.weights.sum())) ** 2
    return float(ratio(between, between + means.spread.sum()))
