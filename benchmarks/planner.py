"""The exact planner against brute force: does it find an eta whenever there is one, and how much sooner?"""

import functools
from collections import Counter

import numpy as np
import pandas as pd
from timing import best_seconds, print_ratio

from altruism import theory
from altruism.data.ratings import Ratings
from altruism.data.ratings.source import study_ratings
from altruism.experiment.planning import plan

CASES, GRID = 1000, 400


def plain_learner(revealed: np.ndarray, alpha: float) -> np.ndarray:
    """Protocol 1 from its definition, on one matrix or a stack: each user's top item."""
    _, values, directions = np.linalg.svd(revealed, full_matrices=False)
    kept = directions * (values > alpha)[..., None]
    estimate = revealed @ (kept.mT @ kept)
    tied = estimate >= estimate.max(axis=-1, keepdims=True) - 1e-10
    return np.where(tied, np.abs(estimate).sum(axis=-2, keepdims=True), -1).argmax(axis=-1)


def effective(ratings: np.ndarray, item: int, alpha: float, members: np.ndarray, etas: np.ndarray) -> np.ndarray:
    """For each eta, whether the majority and the item's fans all get a top item. The popular items come first."""
    revealed = np.repeat(ratings[None], len(etas), axis=0)
    revealed[:, members, item] = etas[:, None]
    utilities = ratings[np.arange(len(ratings)), plain_learner(revealed, alpha)]
    return (utilities >= ratings[:, : item + 1].max(axis=1)).all(axis=1)


def random_case(seed: int) -> tuple[np.ndarray, int, float, np.ndarray]:
    random = np.random.default_rng(seed)
    users, popular, unpopular = (int(random.integers(*span)) for span in ((40, 200), (1, 7), (1, 5)))
    ratings = theory.random_majority_minority(
        random, users=users, popular=popular, unpopular=unpopular, overlap=random.uniform(0, 0.7)
    )
    blocks = theory.majority_minority(ratings, range(popular))
    majority = np.flatnonzero(blocks.majority)
    members = random.choice(majority, random.integers(1, majority.size + 1), replace=False)
    return ratings, popular, random.uniform(*blocks.singular_value_gap), members


def completeness() -> None:
    counts = Counter[str]()
    for seed in range(CASES):
        ratings, item, alpha, members = case = random_case(seed)
        campaign = theory.Campaign(ratings, item, alpha)
        found = theory.eta_range(campaign, members)
        exists = effective(*case, np.linspace(0, 1.5, GRID + 1)[1:]).any()
        counts["brute force finds an eta"] += exists
        counts["the planner finds one"] += found.low is not None
        counts["  of these, without a higher rank"] += found.promise == "effective, by search"
        counts["Algorithm 1 finds one"] += bool(theory.algorithm_1_answer(campaign, members)[0])
        counts["missed by the planner (target 0)"] += exists and found.low is None
        etas = [] if found.low is None else [found.eta, *np.linspace(found.low, found.high, 7)[1:-1]]
        counts["its eta, or one of 5 across its range, is ineffective (target 0)"] += (
            bool(etas) and not effective(*case, np.array(etas)).all()
        )
    print(f"{CASES:,} random majority-minority cases, against the learner at {GRID} values of eta:")
    for name, count in counts.items():
        print(f"  {name}: {count}")


def bisected(ratings: np.ndarray, item: int, alpha: float, members: np.ndarray) -> float:
    """The least eta that raises the rank, to 1e-6, from the singular values alone."""
    revealed, low, high = ratings.copy(), 0.0, float(ratings.max())
    rank = (np.linalg.svd(ratings, compute_uv=False) > alpha).sum()
    while high - low > 1e-6:
        revealed[members, item] = np.maximum(ratings[members, item], middle := (low + high) / 2)
        low, high = (low, middle) if np.linalg.svd(revealed, compute_uv=False)[rank] > alpha else (middle, high)
    return high


def bisected_plan(ratings: np.ndarray, item: int, alpha: float, members: np.ndarray) -> list[float]:
    """That eta, and welfare before and after."""
    eta, revealed, users = bisected(ratings, item, alpha, members), ratings.copy(), np.arange(len(ratings))
    revealed[members, item] = np.maximum(ratings[members, item], eta)
    return [eta, *(ratings[users, plain_learner(reports, alpha)].sum() for reports in (ratings, revealed))]


def speed(name: str, ratings: np.ndarray, item: int, alpha: float, members: np.ndarray) -> None:
    users, items = (pd.Index(np.arange(size).astype(str)) for size in ratings.shape)
    labelled, ids, case = Ratings(ratings, users, items), users[members].tolist(), (ratings, item, alpha, members)
    found, (eta, *welfare) = plan(labelled, str(item), alpha, ids), bisected_plan(*case)
    np.testing.assert_allclose(found.eta_low, eta, rtol=0, atol=1.1e-6)
    # The plan rounds its eta up to four digits, which outside the block class moves a few users.
    np.testing.assert_allclose([found.welfare_before, found.welfare_after], welfare, rtol=1e-4)
    seconds = best_seconds(
        {
            "range": lambda: theory.eta_range(theory.Campaign(ratings, item, alpha), members),
            "bisection": lambda: bisected(*case),
            "plan": lambda: plan(labelled, str(item), alpha, ids),
            "bisected plan": lambda: bisected_plan(*case),
        }
    )
    print_ratio(f"{name}, the range of eta", seconds["range"], "bisection", seconds["bisection"], 20)
    print_ratio(f"{name}, the confirmed plan", seconds["plan"], "bisection and learner", seconds["bisected plan"], 20)


def growth() -> None:
    """Recruiting from the sample's readers, copied and jittered, at two sizes."""
    sample, seconds = study_ratings(), []
    for copies in (5, 53):
        values = np.tile(sample.values, (copies, 1))
        values *= np.random.default_rng(0).uniform(0.9, 1.1, values.shape).round(2)
        ratings = Ratings(values, pd.RangeIndex(len(values)).astype(str), sample.items)
        recruiting = functools.partial(plan, ratings, "children", 5200 * copies**0.5)
        seconds.append(best_seconds({"plan": recruiting})["plan"] / len(values))
        print(f"recruiting from {len(values):,} users: {seconds[-1] * len(values):.2f} s")
    print(f"  time for each user grows {seconds[1] / seconds[0]:.2f}x (linear is 1x)")


if __name__ == "__main__":
    completeness()
    growth()
    random = np.random.default_rng(0)
    blocks = theory.random_majority_minority(random, users=100_000, popular=10, unpopular=10)
    gap = theory.majority_minority(blocks, range(10)).singular_value_gap
    speed("100,000 x 20 in blocks", blocks, 10, gap[0] * 1.2, random.choice(90_000, 5000, replace=False))
    counts = random.poisson(random.gamma(1, 1, (100_000, 3)) @ random.gamma(1, 1, (3, 20))).astype(float)
    alpha = np.linalg.svd(counts, compute_uv=False)[2] * 1.1
    speed("100,000 x 20 counts", counts, 19, alpha, random.choice(100_000, 5000, replace=False))
