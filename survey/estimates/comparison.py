"""One variable's mean by group: intervals, contrasts, effect sizes and tests."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ...data.errors import name_key
from ...data.results import Result
from ...data.study import StudySource
from ..intervals import wilson
from .design import Design, pooled, ratio
from .inference import NOTHING_TO_TEST, Significance, holm
from .means import Means, group_means, quantiles, ranks
from .variables import Variables, load_variables
from .variates import Variate, consecutive_groups, joined

_LEVELS = np.linspace(0.01, 0.99, 50)
_LEAST_FOR_A_SHAPE = 10


@dataclass(frozen=True, eq=False)
class Comparison(Result):
    """`groups` has each group's mean, and its difference from the first with an uncorrected `p` and Cohen's `d`.

    `contrasts` has every pair, with Holm's p. `test` asks whether all means are equal, and its effect is eta squared;
    `rank_test` asks the same of the ranks. For a yes-or-no question or a theme, a mean is the share of `answer`.
    `shapes` has evenly spaced quantiles of each group that is large enough to hide its members. `ends` says what the
    means run from and to.
    """

    question: str
    by: str
    groups: pd.DataFrame
    contrasts: pd.DataFrame
    test: Significance
    rank_test: Significance
    weighted: bool
    answer: str = ""
    subgroup: str = ""
    generated: bool = False
    ends: str = ""
    shapes: dict[str, np.ndarray] = field(default_factory=dict, repr=False)


def compare(study: StudySource, question: str, by: str, wave: str | None = None) -> Comparison:
    """Compare the mean of a number, scale or ordinal question between the groups of `by`, under the study's weights.

    `by` is a single-choice question, a theme, or "wave".
    """
    waves = load_variables(study, wave, named=[question, by])
    if name_key(by) != "wave" or by in waves[-1]:
        return compare_groups(waves[-1], question, by)
    name = waves[-1].name(question)
    waves = [each for each in waves if name in each]
    by_wave = consecutive_groups("wave", {each.wave.name: len(each.design) for each in waves})
    found = _comparison(joined([each[name] for each in waves]), by_wave, pooled([each.design for each in waves]))
    return replace(found, generated=any(each.wave.generated for each in waves))


def compare_groups(variables: Variables, question: str, by: str, reference: str = "") -> Comparison:
    found = _comparison(variables[question], variables[by], variables.design, reference)
    return replace(found, subgroup=variables.subgroup, generated=variables.wave.generated)


def _comparison(variate: Variate, by: Variate, design: Design, reference: str = "") -> Comparison:
    by.require_groups()
    numbers = variate.gave(variate.yes) if variate.yes else variate.numbers
    present = [by.choices[group] for group in np.unique(by.values[by.answered & ~np.isnan(numbers)])]
    first = by.choice(reference) if reference else ""
    by = by.among(sorted(present, key=lambda group: group != first))
    means = group_means(numbers, design, by)
    test = means.equality()._replace(effect=_eta_squared(numbers, by, design, means))
    large = [group for group, base in enumerate(means.bases) if base >= _LEAST_FOR_A_SHAPE and not variate.yes]
    return Comparison(
        variate.name,
        by.name,
        _groups(means, by, test, is_share=bool(variate.yes)),
        _contrasts(means, by),
        test,
        NOTHING_TO_TEST if variate.yes else _rank_test(np.where(by.answered, numbers, np.nan), by, design),
        design.is_weighted,
        variate.yes,
        ends="" if variate.yes else variate.ends,
        shapes={by.choices[g]: quantiles(np.where(by.values == g, numbers, np.nan), design, _LEVELS) for g in large},
    )


def _groups(means: Means, by: Variate, test: Significance, is_share: bool) -> pd.DataFrame:
    own, others = means.against_zero(), np.arange(1, len(by.choices))
    low, high = wilson(means.values * means.effective_bases, means.effective_bases) if is_share else (own.low, own.high)
    groups = {"group": by.choices, "n": means.bases, "mean": means.values, "se": means.se, "low": low, "high": high}
    step = means.contrast(0, others)
    steps = {"difference": step.difference, "difference_low": step.low, "difference_high": step.high, "p": step.p}
    against_first = pd.DataFrame(steps | {"d": means.cohens_d(0, others)}, others)
    return pd.DataFrame(groups).join(against_first).assign(overall_p=test.p, sd=means.sd)


def _contrasts(means: Means, by: Variate) -> pd.DataFrame:
    first, second = np.triu_indices(len(by.choices), 1)
    step, labels = means.contrast(first, second), np.array(by.choices, object)
    pairs = {"first": labels[first], "second": labels[second], **step._asdict()}
    return pd.DataFrame(pairs | {"p_holm": holm(step.p), "d": means.cohens_d(first, second)})


def _eta_squared(numbers: np.ndarray, by: Variate, design: Design, means: Means) -> float:
    """The share of the variance that lies between the groups."""
    rows = by.answered & ~np.isnan(numbers)
    weights = design.weights[rows]
    centre = ratio(weights @ numbers[rows], weights.sum())
    return float(
        ratio(weights @ (means.values[by.values[rows]] - centre) ** 2, weights @ (numbers[rows] - centre) ** 2)
    )


def _rank_test(numbers: np.ndarray, by: Variate, design: Design) -> Significance:
    """Under a design, Lumley and Scott's test: a comparison of the mean weighted ranks."""
    from scipy import stats

    known = ~np.isnan(numbers)
    if len(by.choices) < 2 or not np.ptp(numbers[known]):
        return NOTHING_TO_TEST
    if design.is_weighted or design.repeats_people:
        return group_means(ranks(numbers, design), design, by).equality()._replace(test="design-based rank test")
    samples = [numbers[known & (by.values == group)].round(9) for group in range(len(by.choices))]
    if len(samples) == 2:
        found = stats.mannwhitneyu(samples[0], samples[1])
        return Significance("Mann-Whitney U", float(found.statistic), p=float(found.pvalue))
    found = stats.kruskal(*samples)
    return Significance("Kruskal-Wallis H", float(found.statistic), len(samples) - 1, p=float(found.pvalue))
