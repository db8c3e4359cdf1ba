"""Whether answers differ between groups, between paired questions and between block orders, or go together."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from ..settings.estimates import OrderSettings, PairSettings
from .crosstab import crosstab
from .design import Design, ratio
from .differences import between_shares, paired_means, paired_shares, signed_rank_p, with_holm
from .independence import box_tests, independence
from .inference import t_test
from .means import ranks
from .shares import Row, shares_in
from .variables import Variables


def crosstabs(asked: Iterable[tuple[Variables, str, str]], seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each question's shares by group, and its tests: one for a single choice, one per box for several."""
    shares, tests = [], []
    for variables, name, by in asked:
        variables[by].require_groups()
        table = crosstab(variables[name], variables.design, variables[by])
        labels, subgroup = {"question": table.variate.name, "by": table.by.name}, {"subgroup": variables.subgroup}
        for group, answers in shares_in(table).items():
            shares += [labels | {"group": group, "answer": a} | share.row() | subgroup for a, share in answers.items()]
        found = {"": independence(table, seed)} if table.variate.has_one_choice else box_tests(table, seed)
        base = int(table.bases.people.sum())
        tests += [labels | {"answer": box, "base": base} | test._asdict() | subgroup for box, test in found.items()]
    return pd.DataFrame(shares), with_holm(tests)


def paired(everyone: Variables, pairs: Sequence[PairSettings]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The pairs whose shares are compared, and those whose means are, among those who answered both."""
    shares, means = [], []
    for pair in pairs:
        variables = everyone.where(pair.where)
        first, second, design = variables[pair.first], variables[pair.second], variables.design
        labels = {"title": pair.title or f"{first.text}, {second.text}", "subgroup": variables.subgroup}
        if pair.answer or not (first.has_order and second.has_order):
            answer = pair.answer or "Yes"
            row = paired_shares(first.gave(answer), second.gave(answer), design)
            shares.append(labels | {"answer": answer, "base": row["first_base"]} | row)
        else:
            row = paired_means(first.numbers, second.numbers, design)
            rank_p = signed_rank_p(first.numbers, second.numbers, design)
            names = {"first": first.name, "second": second.name}
            means.append(labels | {"base": row["first_base"]} | row | {"rank_p": rank_p} | names)
    return with_holm(shares), with_holm(means)


def order_effects(variables: Variables, order: OrderSettings, questions: Sequence[str]) -> pd.DataFrame:
    """Each later order against the first."""
    (by := variables[order.by]).require_groups()
    rows = []
    for variate in map(variables.__getitem__, questions):
        shares, answer = shares_in(crosstab(variate, variables.design, by)), variate.choice(order.answer)
        for first, other in itertools.product(by.choices[:1], by.choices[1:]):
            labels = {"question": variate.name, "answer": order.answer, "first": first, "second": other}
            change = between_shares(shares[first][answer], shares[other][answer], variables.design.is_weighted)
            rows.append(labels | change)
    return with_holm(rows)


def correlations(variables: Variables, method: str, questions: Sequence[str]) -> pd.DataFrame:
    """A row for each two questions, among those who answered both."""
    return with_holm(_correlations(variables, method, questions))


def _correlations(variables: Variables, method: str, questions: Sequence[str]) -> Iterator[Row]:
    for first, second in itertools.combinations(map(variables.__getitem__, questions), 2):
        both = ~np.isnan(first.numbers + second.numbers)
        x, y, design = first.numbers[both], second.numbers[both], variables.design.take(both)
        sides = (ranks(x, design), ranks(y, design)) if method == "spearman" else (x, y)
        labels = {"first": first.name, "second": second.name, "method": method, "base": len(x)}
        yield labels | _correlation(*sides, design, method) | {"subgroup": variables.subgroup}


def _correlation(x: np.ndarray, y: np.ndarray, design: Design, method: str) -> Row:
    """The interval is Fisher's, with Bonett and Wright's variance for ranks, and a linearised one under weights."""
    if (size := len(x)) < 4 or not (np.ptp(x) and np.ptp(y)):
        return dict.fromkeys(("r", "low", "high", "p"), np.nan)
    weights = design.weights / design.weights.sum()
    x, y = (side - weights @ side for side in (x, y))
    x, y = (side / np.sqrt(weights @ side**2) for side in (x, y))
    r = float(np.clip(weights @ (x * y), -1 + 1e-15, 1 - 1e-15))
    if design.is_weighted:
        influence = weights * (x * y - r * (x**2 + y**2) / 2) / (1 - r**2)
        df = np.sum(influence**2) ** 2 / (np.sum(influence**4) or np.nan)
        z = test = t_test(np.arctanh(r), np.sqrt(design.correction * influence @ influence), df)
    else:
        z = t_test(np.arctanh(r), np.sqrt((1 + r**2 / 2 if method == "spearman" else 1) / (size - 3)), np.inf)
        test = t_test(r, np.sqrt(ratio(1 - r**2, size - 2)), size - 2)
    return {"r": r, "low": float(np.tanh(z.low)), "high": float(np.tanh(z.high)), "p": float(test.p)}
