"""How two groups differ in a mean or a share, and whether several do.

Groups that are occasions, such as a panel's waves, are compared among the people who answered on both.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy import special

from ..variables.design import Design, ratio
from ..variables.variates import Variate
from .independence import LEAST_EXPECTED, association, independence, independence_test
from .inference import LEVEL, NOTHING_TO_TEST, Row, Significance, t_test
from .means import Means, are_apart, group_means, ranks
from .shares import Shares, shares_of

_NO_SPREAD = 1e-6
"""Rounding leaves answers that are all alike a spread of about this share of the others', or less."""
_Z = special.ndtri(1 - LEVEL / 2)


def matched(design: Design, by: Variate, known: np.ndarray, groups: np.ndarray | list[int]) -> np.ndarray:
    """A line for each of these occasions, with the rows of the people who have a `known` answer on all of them."""
    rows = np.full((len(groups), design.people), -1)
    for line, group in zip(rows, groups, strict=True):
        own = np.flatnonzero(known & (by.values == group))
        line[design.units[own]] = own
    return rows[:, (rows >= 0).all(axis=0)]


def _pairs(design: Design, by: Variate, known: np.ndarray, first: np.ndarray, second: np.ndarray) -> list[tuple]:
    """For each two occasions, the matched rows on each. They have the weights of the later one."""
    pairs = [(matched(design, by, known, [one, other]), one < other) for one, other in zip(first, second, strict=True)]
    return [(*rows, design.take(rows[int(is_rising)])) for rows, is_rising in pairs]


def _on_all(design: Design, by: Variate, known: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, Design]:
    """The rows of those who answered on all these occasions, under the weights of the last."""
    rows = matched(design, by, known, groups)
    return rows.ravel(), design.take(np.tile(rows[-1], len(groups)))


def _stacked(rows: list[Row]) -> Row:
    return {part: np.stack([row[part] for row in rows], axis=-1) for part in rows[0]}


def mean_differences(means: Means, first: np.ndarray, second: np.ndarray) -> Row:
    """For each pair of groups, the second minus the first: Welch's t, the design-based t, or the paired t.

    `d` is in pooled standard deviations, or for occasions in those of the change.
    """
    design, numbers = means.design, means.numbers
    if means.by.role == "occasions" and len(first):
        pairs = _pairs(design, means.by, ~np.isnan(numbers), first, second)
        return _stacked([paired_means(numbers[one], numbers[other], own) for one, other, own in pairs])
    pair = np.array([first, second])
    variances, own_df, shared = means.variances[pair], means.df[pair], means.covariance[first, second]
    welch = ratio(variances.sum(axis=0) ** 2, ratio(variances**2, own_df).sum(axis=0))
    in_both = means.people[first, second]
    df = np.where(in_both, own_df.min(axis=0), welch) if design.is_simple else own_df.sum(axis=0) - in_both
    values, bases = means.values[pair], means.bases[pair]
    test = t_test(values[1] - values[0], np.sqrt((variances.sum(axis=0) - 2 * shared).clip(0)), df)
    pooled = np.sqrt(ratio(((bases - 1) * means.sd[pair] ** 2).sum(axis=0), (bases - 1).sum(axis=0)))
    return _sides("mean", values, bases) | test._asdict() | {"d": ratio(test.difference, pooled)}


def d_interval(pairs: Row, means: Means) -> tuple[np.ndarray, np.ndarray]:
    """The ends for Cohen's d, from the noncentral t. It has none under weights or clustering."""
    first, second, is_paired = pairs["first_base"], pairs["second_base"], means.by.role == "occasions"
    size, df = (first, first - 1) if is_paired else (ratio(first * second, first + second), first + second - 2)
    applies = not means.design.is_weighted if is_paired else means.design.is_simple
    t = np.where(applies, pairs["d"] * np.sqrt(size), np.nan)
    low, high = (ratio(special.nctdtrinc(df, tail, t), np.sqrt(size)) for tail in (1 - LEVEL / 2, LEVEL / 2))
    return low, high


def paired_means(first: np.ndarray, second: np.ndarray, design: Design) -> Row:
    """The paired t test, among those who have both numbers."""
    change, both = group_means(second - first, design), ~np.isnan(second - first)
    values = ratio(np.array([first[both], second[both]]) @ design.weights[both], design.weights[both].sum())
    test = {part: value[0] for part, value in change.against_zero()._asdict().items()}
    return _sides("mean", values, change.bases[[0, 0]]) | test | {"d": ratio(change.values, change.sd)[0]}


def _sides(part: str, values: np.ndarray, bases: np.ndarray) -> Row:
    return {f"first_{part}": values[0], "first_base": bases[0], f"second_{part}": values[1], "second_base": bases[1]}


def share_differences(table: Shares, first: np.ndarray, second: np.ndarray) -> Row:
    """For each choice and each pair of groups, the second minus the first, with Newcombe's interval.

    The test is Pearson's at the effective sizes, or Fisher's where a simple sample's counts are small.
    """
    design, variate = table.design, table.variate
    if table.by.role == "occasions" and len(first):
        ticks, pairs = variate.ticks, _pairs(design, table.by, variate.answered, first, second)
        return _stacked([paired_shares(ticks[one].T, ticks[other].T, own) for one, other, own in pairs])
    pair = np.array([first, second])
    shares, lows, highs, sizes = (part[:, pair].swapaxes(0, 1) for part in table.estimate)
    difference = (shares[1] - shares[0]).round(12)  # two groups of the same people differ by rounding alone
    overlap = 0 if are_apart(design, table.by) else table.correlation[:, first, second]

    def reach(one: np.ndarray, other: np.ndarray) -> np.ndarray:
        return np.sqrt((one**2 + other**2 - 2 * overlap * one * other).clip(0))

    both = ratio((shares * sizes).sum(axis=0), sizes.sum(axis=0))
    z = ratio(difference, np.sqrt((both * (1 - both)).clip(0)) * reach(*ratio(1, sizes) ** 0.5))
    p = special.chdtrc(1, z**2)
    bases = np.broadcast_to(table.bases.people[pair][:, None], shares.shape)
    if table.is_counted:
        counts = table.cells.people[:, pair].swapaxes(0, 1)
        expected = np.minimum(both, 1 - both) * bases.min(axis=0)
        for cell in map(tuple, np.argwhere((expected > 0) & (expected < LEAST_EXPECTED - 1e-9))):
            p[cell] = _exact_p(counts[0][cell], bases[0][cell], counts[1][cell], bases[1][cell])
    low = difference - reach(shares[1] - lows[1], highs[0] - shares[0])
    high = difference + reach(highs[1] - shares[1], shares[0] - lows[0])
    return _sides("share", shares, bases) | {"difference": difference, "low": low, "high": high, "z": z, "p": p}


@lru_cache(maxsize=4096)
def _exact_p(first: int, first_base: int, second: int, second_base: int) -> float:
    return independence_test(np.array([[first, first_base - first], [second, second_base - second]])).p


def paired_shares(first: np.ndarray, second: np.ndarray, design: Design) -> Row:
    """From ticks with a last axis of people: Bonett and Price's interval, and McNemar's test, exact if unweighted."""
    gained, lost, weights = second & ~first, first & ~second, design.weights
    total, moved_squares = weights.sum(), (gained | lost) @ design.squares
    size, change = ratio(total**2, design.squares.sum()), gained @ weights - lost @ weights
    if design.is_weighted:
        size = np.fmin(size, ratio(total * ((gained | lost) @ weights), moved_squares))
        p = special.chdtrc(1, np.nan_to_num(ratio(change**2, moved_squares)))
    else:
        fewer = np.minimum(gained.sum(axis=-1), lost.sum(axis=-1))
        p = np.minimum(1, 2 * special.bdtr(fewer, moved_squares.astype(int), 0.5))
    up, down = ((ratio(moved @ weights, total) * size + 1) / (size + 2) for moved in (gained, lost))
    reach = _Z * np.sqrt((up + down - (up - down) ** 2) / (size + 2))
    shares = ratio(np.array([first, second]) @ weights, total)
    return _sides("share", shares, np.full(shares.shape, len(design))) | {
        "difference": ratio(change, total)[()],
        "low": np.maximum(up - down - reach, -1),
        "high": np.minimum(up - down + reach, 1),
        "p": p * (1 if len(design) else np.nan),
        "only_first": lost.sum(axis=-1),
        "only_second": gained.sum(axis=-1),
    }


def equal_shares(table: Shares, seed: int = 0) -> Significance:
    """Whether a single choice has the same shares in all groups.

    Two answers in two groups get the pair's own test. Rao and Scott's rejects too often there when an answer is rare.
    """
    variate, by, groups = table.variate, table.by, np.flatnonzero(table.bases.people)
    variate.require_groups()
    by.require_groups()
    given, is_paired = np.flatnonzero(table.cells.people.any(axis=1)), by.role == "occasions"
    if len(groups) == len(given) == 2 and not table.is_counted:
        pair = {part: own[given[0], 0].item() for part, own in share_differences(table, groups[:1], groups[1:]).items()}
        if is_paired:
            return Significance("McNemar's test", p=pair["p"])
        _, v = association(table.cells.weights[np.ix_(given, groups)])
        return Significance("score χ²", pair["z"] ** 2, 1, p=pair["p"], effect=v)
    if not is_paired or len(groups) < 2:
        return independence(table, seed)
    rows, design = _on_all(table.design, by, variate.answered, groups)
    return independence(shares_of(variate.take(rows), design, by.take(rows)), seed)


def tested_base(table: Shares) -> int:
    """The rows behind a table's tests, or for occasions the people who answered on all."""
    if table.by.role != "occasions" or not table.bases.people.any():
        return int(table.bases.people.sum())
    return matched(table.design, table.by, table.variate.answered, np.flatnonzero(table.bases.people)).shape[1]


def choice_tests(table: Shares, seed: int = 0) -> dict[str, Significance]:
    """One test, under "", for a single choice. Where people give several answers, a test of each that is shown."""
    if table.variate.has_one_choice:
        return {"": equal_shares(table, seed)}
    boxes = {box: table.variate.shown.marking(box) for box in table.variate.shown.choices}
    return {box: equal_shares(shares_of(ticked, table.design, table.by), seed) for box, ticked in boxes.items()}


def equal_means(means: Means, tested: np.ndarray | bool = True, reference: int = 0) -> Significance:
    """Whether the means of the `tested` groups of two or more people are all the same.

    Of two groups, the t has the sign of the other minus the `reference`.
    """
    design, by = means.design, means.by
    groups, is_paired = np.flatnonzero((means.df > 0) & tested), by.role == "occasions"
    if len(groups) == 2:
        first, second = groups[::-1] if groups[1] == reference else groups
        pair = mean_differences(means, np.array([first]), np.array([second]))
        name = "paired t" if is_paired else "Welch's t" if design.is_simple else "design-based t"
        found = Significance(name, pair["t"].item(), pair["df"].item(), p=pair["p"].item())
        return NOTHING_TO_TEST if np.isnan(found.p) else found
    if is_paired and len(groups):
        rows, latest = _on_all(design, by, ~np.isnan(means.numbers), groups)
        means = group_means(means.numbers[rows], replace(latest, sampled=0), replace(by.take(rows), role=""))
    if len(groups) < 2 or not (means.sd[groups] > _NO_SPREAD * np.nanmax(means.sd[groups])).all():
        return NOTHING_TO_TEST
    df, steps = len(groups) - 1, np.diff(np.eye(len(groups)), axis=0)
    gaps, covariance = steps @ means.values[groups], steps @ means.covariance[np.ix_(groups, groups)] @ steps.T
    f = gaps @ np.linalg.pinv(covariance, hermitian=True) @ gaps / df
    if design.is_simple:
        precision = 1 / means.variances[groups]
        doubt = np.sum((1 - precision / precision.sum()) ** 2 / means.df[groups]) / (len(groups) ** 2 - 1)
        name, f, df_error = "Welch's F", f / (1 + 2 * (df - 1) * doubt), 1 / (3 * doubt)
    else:
        people = means.people_in(groups)
        name, df_error = "design-based F", people - len(groups)
        if is_paired:
            name, f, df_error = "Hotelling's F", f * (people - df) / (people - 1), people - df
    return Significance(name, float(f), df, float(df_error), float(special.fdtrc(df, df_error, f)))


def equal_ranks(means: Means) -> Significance:
    """The same question of the ranks. Under a design it is Lumley and Scott's test, of the mean weighted ranks."""
    from scipy import stats

    design, by, groups = means.design, means.by, np.flatnonzero(means.bases)
    numbers = np.where(by.answered, means.numbers, np.nan).round(9)
    if len(groups) < 2 or np.nanmin(numbers) == np.nanmax(numbers):
        return NOTHING_TO_TEST
    if by.role == "occasions" and len(groups) == 2:
        return Significance("signed-rank test", p=rank_differences(means, groups[:1], groups[1:]).item())
    if by.role == "occasions" and not design.is_weighted:
        return _friedman(numbers[matched(design, by, ~np.isnan(numbers), groups)])
    if not design.is_simple:
        return equal_means(group_means(ranks(numbers, design), design, by))._replace(test="design-based rank test")
    samples = [numbers[~np.isnan(numbers) & (by.values == group)] for group in groups]
    if len(samples) == 2:
        found = stats.mannwhitneyu(samples[0], samples[1])
        return Significance("Mann-Whitney U", float(found.statistic), p=float(found.pvalue))
    found = stats.kruskal(*samples)
    return Significance("Kruskal-Wallis H", float(found.statistic), len(samples) - 1, p=float(found.pvalue))


def _friedman(occasions: np.ndarray) -> Significance:
    """Among those who answered on all occasions, each of which is a row."""
    from scipy import stats

    if not (occasions.size and np.ptp(occasions, axis=0).any()):
        return NOTHING_TO_TEST
    found = stats.friedmanchisquare(*occasions)
    return Significance("Friedman's χ²", float(found.statistic), len(occasions) - 1, p=float(found.pvalue))


def rank_differences(means: Means, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For each two occasions, the p of the signed-rank test."""
    pairs = _pairs(means.design, means.by, ~np.isnan(means.numbers), first, second)
    return np.array([signed_rank_p(means.numbers[one], means.numbers[other], own) for one, other, own in pairs])


def signed_rank_p(first: np.ndarray, second: np.ndarray, design: Design) -> float:
    """Wilcoxon's test with a continuity correction, or under weights the design-based test of the signed ranks."""
    from scipy import stats

    change = (second - first).round(9)
    if not (moved := np.abs(change) > 0).any():
        return np.nan
    if not design.is_weighted:
        return float(stats.wilcoxon(change[moved], correction=True, method="approx").pvalue)
    signed = np.sign(change) * ranks(np.where(moved, np.abs(change), np.nan), design)
    return float(group_means(signed, design).against_zero().p[0])
