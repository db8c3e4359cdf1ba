"""Whether answers differ between groups, between paired questions, between block orders and between waves."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from ...data.errors import InputError
from ..intake.wave import OTHER_ANSWERS, Wave
from ..settings.estimates import OrderSettings, PairSettings
from .shares import gave, shares_of, wave_picks

_RESAMPLES = 9_999


def independence_test(counts: np.ndarray, seed: int = 0) -> tuple[str, float]:
    """The name and p-value of the test that suits a table's cell sizes."""
    from scipy import stats

    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    if min(counts.shape) < 2:
        return "nothing to test", np.nan
    if stats.contingency.expected_freq(counts).min() >= 5:
        return "chi-squared", float(stats.chi2_contingency(counts, correction=False)[1])  # pyright: ignore[reportArgumentType]
    if counts.shape == (2, 2):
        return "Fisher's exact", float(stats.fisher_exact(counts)[1])  # pyright: ignore[reportArgumentType]
    # fisher_exact can simulate this too, but mistakes the shape of very sparse and very full tables.
    tables = stats.random_table(counts.sum(axis=1), counts.sum(axis=0), seed=np.random.default_rng(seed))
    as_extreme = tables.logpmf(tables.rvs(size=_RESAMPLES)) <= tables.logpmf(counts) + 1e-9
    return "Fisher's, simulated", (1 + int(as_extreme.sum())) / (1 + _RESAMPLES)


def with_holm(tests: pd.DataFrame) -> pd.DataFrame:
    """Add `p_holm`: each p-value corrected for all the tests in the frame."""
    from statsmodels.stats.multitest import multipletests

    if tests.empty:
        return tests
    p = tests["p"].dropna()
    return tests.assign(p_holm=pd.Series(multipletests(p, method="holm")[1] if len(p) else [], p.index, float))


def difference(first: pd.Series, second: pd.Series) -> dict[str, float]:
    """How much more often `second` is true than `first`, in separate samples, with Newcombe's interval."""
    from statsmodels.stats.proportion import confint_proportions_2indep

    low, high = np.nan, np.nan
    if len(first) and len(second):
        low, high = confint_proportions_2indep(second.sum(), len(second), first.sum(), len(first), method="newcomb")
    counts = np.array([[side.sum(), len(side) - side.sum()] for side in (first, second)])
    return {
        "first_share": first.mean(),
        "first_base": len(first),
        "second_share": second.mean(),
        "second_base": len(second),
        "difference": second.mean() - first.mean(),
        "low": low,
        "high": high,
        "p": independence_test(counts)[1],
    }


def _groups(wave: Wave, by: str) -> pd.DataFrame:
    if not (question := wave.question(by)).has_one_choice:
        raise InputError(f"{by!r} is a {question.kind} question. Groups need a single-choice question.")
    return wave_picks(wave, by)


def crosstabs(wave: Wave, pairs: Iterable[tuple[str, str]], seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each question's shares by group, and its tests: one for a single choice, one per box for several."""
    shares, tests = [], []
    for name, by in pairs:
        name, by = wave.question(name).name, wave.question(by).name
        given, groups = wave_picks(wave, name).align(_groups(wave, by), join="inner", axis="index")
        counts = pd.DataFrame(groups.to_numpy(int).T @ given.to_numpy(int), groups.columns, given.columns)
        bases = groups.to_numpy(int).sum(axis=0)
        labels = {"question": name, "by": by}
        for (group, row), base in zip(counts.iterrows(), bases, strict=True):
            shares += [{**labels, "group": group, **share} for share in shares_of(row, base).to_dict("records")]
        tables = {"": counts.to_numpy()}
        if wave.questions[name].kind == "multiple":
            tables = {box: np.column_stack([ticks, bases - ticks]) for box, ticks in counts.items()}
        for answer, table in tables.items():
            test, p = independence_test(table, seed)
            tests.append({**labels, "answer": answer, "base": len(given), "test": test, "p": p})
    return pd.DataFrame(shares), with_holm(pd.DataFrame(tests))


def paired(wave: Wave, pairs: Sequence[PairSettings]) -> pd.DataFrame:
    """McNemar's exact test among those who answered both questions."""
    from statsmodels.stats.contingency_tables import mcnemar

    rows = []
    for pair in pairs:
        first, second = gave(wave, pair.first, pair.answer).align(gave(wave, pair.second, pair.answer), join="inner")
        only_first, only_second = int((first & ~second).sum()), int((second & ~first).sum())
        rows.append(
            {
                "title": pair.title or f"{pair.first}, {pair.second}",
                "answer": pair.answer,
                "base": len(first),
                "first_share": first.mean(),
                "second_share": second.mean(),
                "only_first": only_first,
                "only_second": only_second,
                "p": mcnemar([[0, only_first], [only_second, 0]], exact=True).pvalue if len(first) else np.nan,  # pyright: ignore[reportAttributeAccessIssue]
            }
        )
    return with_holm(pd.DataFrame(rows))


def order_effects(wave: Wave, order: OrderSettings, questions: Sequence[str]) -> pd.DataFrame:
    """Each later order against the first."""
    groups = _groups(wave, order.by)
    rows = []
    for name in questions:
        said, among = gave(wave, name, order.answer).align(groups, join="inner", axis="index")
        for other in groups.columns[1:]:
            labels = {
                "question": wave.question(name).name,
                "answer": order.answer,
                "first": groups.columns[0],
                "second": other,
            }
            rows.append(labels | difference(said[among[groups.columns[0]]], said[among[other]]))
    return with_holm(pd.DataFrame(rows))


def wave_changes(
    waves: Sequence[Wave], questions: Sequence[str], themes: Sequence[Mapping[tuple[str, str], pd.Series]]
) -> pd.DataFrame:
    """The change in every answer's share from each wave to the next that asked the question, and in each theme's."""
    rows = [row for name in questions for row in _changes(waves, name)]
    for (before, first), (after, second) in pairwise(zip(waves, themes, strict=False)):
        for name, theme in (key for key in second if key in first):
            labels = {"question": name, "answer": f"Theme: {theme}", "first": before.name, "second": after.name}
            rows.append(labels | difference(first[name, theme], second[name, theme]))
    return with_holm(pd.DataFrame(rows))


def _changes(waves: Sequence[Wave], name: str) -> Iterator[dict[str, str | float]]:
    for before, after in pairwise(
        wave for wave in waves if name in wave.questions and wave.questions[name].has_choices
    ):
        first, second = wave_picks(before, name), wave_picks(after, name)
        alike = set(first.columns) == set(second.columns)
        for answer in dict.fromkeys([*first.columns, *second.columns]):
            # An answer that one wave does not list may lie among its rare ones.
            is_hidden = any(answer not in side and OTHER_ANSWERS in side for side in (first, second))
            if not is_hidden and (alike or answer != OTHER_ANSWERS):
                labels = {"question": name, "answer": answer, "first": before.name, "second": after.name}
                yield labels | difference(*(side.get(answer, pd.Series(False, side.index)) for side in (first, second)))
