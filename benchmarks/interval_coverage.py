"""How often weighted and paired 95% intervals cover the truth, in generated samples whose weights matter."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy.stats import norm

from altruism.survey.estimates import fitting
from altruism.survey.estimates.design import Design, unweighted
from altruism.survey.estimates.differences import between_means, between_shares, paired_means, paired_shares
from altruism.survey.estimates.inference import t_test
from altruism.survey.estimates.means import group_means
from altruism.survey.estimates.shares import share_of

DRAWS, TARGET = 4000, 0.94
# The young are a third of the population and two thirds of the sample, and the old score higher.
OLD_IN_POPULATION, OLD_IN_SAMPLE, AGE_GAP, CHANGE = 2 / 3, 1 / 3, 0.8, 0.3


def sample(random: np.random.Generator, size: int) -> tuple[np.ndarray, np.ndarray, Design]:
    """Two correlated scores for each person, and weights with a design effect of about 1.75."""
    old = random.random(size) < OLD_IN_SAMPLE
    weights = np.where(old, OLD_IN_POPULATION / OLD_IN_SAMPLE, (1 - OLD_IN_POPULATION) / (1 - OLD_IN_SAMPLE))
    first, second = random.multivariate_normal([0, CHANGE], [[1, 0.7], [0.7, 1]], size).T + AGE_GAP * old
    return first, second, Design(weights * random.lognormal(0, 0.4, size), is_weighted=True)


def true_share(shift: float, old: float) -> float:
    return old * norm.sf(1 - shift - AGE_GAP) + (1 - old) * norm.sf(1 - shift)


SHARES = {old: (true_share(0, old), true_share(CHANGE, old)) for old in (OLD_IN_POPULATION, OLD_IN_SAMPLE)}


def intervals(random: np.random.Generator, size: int) -> Iterator[tuple[str, float, float, float]]:
    (first, second, design), (_, other, other_design) = sample(random, size), sample(random, size)
    marks, (before, after) = [(score > 1) * 1.0 for score in (first, second, other)], SHARES[OLD_IN_POPULATION]
    share, mean = share_of(marks[0], design), group_means(first, design).against_zero()
    yield "weighted share", share.low, before, share.high
    yield "weighted mean", mean.low[0], AGE_GAP * OLD_IN_POPULATION, mean.high[0]
    plain, plain_change = unweighted(size), np.diff(SHARES[OLD_IN_SAMPLE])[0]
    for name, row, truth in (
        ("weighted shares' difference", between_shares(share, share_of(marks[2], other_design), True), after - before),
        ("weighted means' difference", between_means(first, other, (design, other_design)), CHANGE),
        ("paired shares", paired_shares(marks[0], marks[1], plain), plain_change),
        ("paired means", paired_means(first, second, plain), CHANGE),
        ("weighted paired shares", paired_shares(marks[0], marks[1], design), after - before),
        ("weighted paired means", paired_means(first, second, design), CHANGE),
    ):
        yield name, row["low"], truth, row["high"]
    x = random.normal(size=size)
    slope = t_test(*fitting.linear(first + CHANGE * x, np.column_stack([x, np.ones(size)]), design, "HC3")[:3])
    yield "weighted slope", slope.low[0], CHANGE, slope.high[0]


def main() -> None:
    for size in (50, 200, 1000):
        random, covered = np.random.default_rng(size), defaultdict(int)
        for _ in range(DRAWS):
            for name, low, truth, high in intervals(random, size):
                covered[name] += low <= truth <= high
        for name, count in covered.items():
            print(f"n = {size}, {name}: {count / DRAWS:.1%} ({'met' if count / DRAWS >= TARGET else 'MISSED'})")


if __name__ == "__main__":
    main()
