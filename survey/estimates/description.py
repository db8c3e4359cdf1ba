"""The sample, overall and by arm: who is in it, whether the arms are alike, and whom each arm lost."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...data.results import Result
from .crosstab import crosstab
from .design import Design, ratio
from .independence import box_tests, independence, independence_test
from .inference import holm
from .means import group_means
from .shares import Row, shares_in
from .variables import Variables
from .variates import Variate, everyone


@dataclass(frozen=True, eq=False)
class Description(Result):
    """`rows` has a mean and SD, or each answer's count and share, in each group; the group "" is the whole sample.

    `sizes` counts the people in each. Where the groups are randomised arms, `balance` has each question's test and
    its largest standardised difference between two arms.
    """

    by: str
    sizes: dict[str, int]
    rows: pd.DataFrame
    balance: pd.DataFrame
    subgroup: str = ""


def describe(variables: Variables, questions: Sequence[str], by: str, seed: int) -> Description:
    design, groupings = variables.design, [everyone(len(variables.design), "")]
    if by:
        variables[by].require_groups()
        groupings.append(variables[by])
    by, variates = groupings[-1].name, [variables[name] for name in questions]
    variates = [variate for variate in variates if variate.name != by]
    sizes = {
        group: int(size) for each in groupings for group, size in zip(each.choices, each.ticks.sum(axis=0), strict=True)
    }
    rows = [row for variate in variates for groups in groupings for row in _rows(variate, groups, design)]
    tested = variates if by in variables.settings.randomised else []
    balance = pd.DataFrame(_balance(variate, groupings[-1], design, seed) for variate in tested)
    return Description(by, sizes, pd.DataFrame(rows), balance, variables.subgroup)


def _rows(variate: Variate, groups: Variate, design: Design) -> Iterator[Row]:
    if variate.is_quantity:
        means = group_means(variate.numbers, design, groups)
        for group, base, mean, sd in zip(groups.choices, means.bases, means.values, means.sd, strict=True):
            yield {"question": variate.name, "answer": "", "group": group, "base": base, "mean": mean, "sd": sd}
        return
    for group, answers in shares_in(crosstab(variate, design, groups)).items():
        yield from ({"question": variate.name, "answer": a, "group": group} | s.row() for a, s in answers.items())


def _balance(variate: Variate, arms: Variate, design: Design, seed: int) -> Row:
    if variate.is_quantity:
        means = group_means(variate.numbers, design, arms)
        p, values, variances = means.equality().p, means.values[None], means.sd[None] ** 2
    else:
        table = crosstab(variate, design, arms)
        tests = [independence(table, seed)] if variate.has_one_choice else box_tests(table, seed).values()
        p = np.fmin.reduce(holm([test.p for test in tests]), initial=np.nan)
        values, variances = table.shares, table.shares * (1 - table.shares)
    first, second = np.triu_indices(len(arms.choices), 1)
    gaps = ratio(
        np.abs(values[:, first] - values[:, second]), np.sqrt((variances[:, first] + variances[:, second]) / 2)
    )
    return {"question": variate.name, "largest_gap": np.fmax.reduce(gaps.ravel(), initial=np.nan), "p": p}


def arm_attrition(variables: Variables, seed: int) -> pd.DataFrame:
    """For each arm, how many were put into it and how many are analysed. `p` asks whether the arms lost alike."""
    rows = []
    for name, assigned in variables.wave.assigned.items():
        analysed = variables.wave.answers[name].value_counts().reindex(list(assigned), fill_value=0).to_numpy()
        sizes = np.array(list(assigned.values()), int)
        p = independence_test(np.array([analysed, sizes - analysed]), seed).p
        rows += [(name, *arm, 1 - arm[2] / arm[1], p) for arm in zip(assigned, sizes, analysed, strict=True)]
    return pd.DataFrame(rows, columns=["question", "arm", "assigned", "analysed", "lost", "p"])
