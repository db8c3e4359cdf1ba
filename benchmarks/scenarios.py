"""Scenarios per second, against a plain SVD and argmax for each, on a matrix of genres and on one of books.

Run `python benchmarks/scenarios.py`. The matrix of books is real where `../shared` has the goodbooks sample.
"""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import svds
from timing import best_seconds, print_ratio

from altruism.data.ratings import Ratings
from altruism.data.ratings.source import study_ratings
from altruism.experiment import item_groups, simulate
from altruism.experiment.groups import favourites

GOODBOOKS = Path(__file__).parents[2] / "shared/data/ratings/goodbooks_ratings.csv.gz"
STRENGTH = 2 / 3
BASELINE_DRAWS = 400

Matrix = np.ndarray | sparse.csr_array


def dense_welfare(ratings: np.ndarray, members: np.ndarray, target: int, eta: np.ndarray, alpha: float) -> float:
    revealed = ratings.copy()
    revealed[members, target] = np.maximum(revealed[members, target], eta)
    return argmax_welfare(ratings, *np.linalg.svd(revealed, full_matrices=False), alpha)


def sparse_welfare(ratings: sparse.csr_array, members: np.ndarray, target: int, eta: np.ndarray, alpha: float) -> float:
    """Told in advance that the rank is at most 2, which spares it a third singular value."""
    positions = members.astype(np.int32), np.full(len(members), target, np.int32)
    revealed = ratings.maximum(sparse.csr_array((eta, positions), shape=ratings.shape))
    left, values, right = svds(revealed, 2, rng=0)
    return argmax_welfare(ratings, left[:, ::-1], values[::-1], right[::-1], alpha)


def argmax_welfare(ratings: Matrix, left: np.ndarray, values: np.ndarray, right: np.ndarray, alpha: float) -> float:
    rank = max(1, np.count_nonzero(values > alpha * (1 + 1e-9)))
    shown = ((left[:, :rank] * values[:rank]) @ right[:rank]).argmax(axis=1)
    return ratings[np.arange(len(shown)), shown].sum()


def compare(work: str, ratings: Ratings, targets: int, fractions: list[float], draws: int, goal: float) -> None:
    """The largest group uprates minority items. Our time covers the whole call, the baseline's only its scenarios."""
    groups, values = item_groups(ratings), ratings.values
    source = groups["item"][groups["users"].idxmax()]
    to = groups["item"][~groups["majority"]].head(targets).tolist()
    fans = np.flatnonzero(favourites(values) == ratings.item_position(source))
    own, columns = values[:, [ratings.item_position(source)]].sum(axis=1), ratings.items.get_indexer(to)
    plain: Callable[..., float] = sparse_welfare if sparse.issparse(values) else dense_welfare

    def ours() -> pd.DataFrame:
        return simulate(ratings, source, to, fraction=fractions, strength=STRENGTH, draws=draws).draws

    def baseline() -> list[float]:
        queues = [fans[np.random.default_rng([0, draw]).random(len(fans)).argsort()] for draw in range(draws)]
        drawn = [queue[: int(fraction * len(fans) + 1e-9)] for fraction in fractions for queue in queues]
        return [plain(values, members, to, STRENGTH * own[members], alpha) for to in columns for members in drawn]

    found = ours()
    alpha = found["alpha"].iloc[0]
    np.testing.assert_allclose(found["welfare_after"], baseline(), rtol=1e-12)
    seconds = best_seconds({"ours": ours, "baseline": baseline})
    rises = (found["rank_after"] > found["rank_before"]).mean()
    label = f"{len(found):,} {work}, {values.shape[0]:,} x {values.shape[1]:,}, rank rises in {rises:.0%}"
    name = "svds and dense argmax" if sparse.issparse(values) else "NumPy SVD and argmax"
    print_ratio(label, seconds["ours"], name, seconds["baseline"], goal)


def through_the_command(ratings: Ratings) -> None:
    """What each further draw costs a user, CSV included, and whether a second worker ever costs her time."""
    source, target = ratings.item_position("romance"), ratings.item_position("children")
    fans, random = np.flatnonzero(favourites(ratings.values) == source), np.random.default_rng(0)
    command = [sys.executable, "-m", "altruism.cli", "simulate", str(ratings.files[0]), "--csv"]
    command += ["--from", "romance", "--to", "children"]
    alpha = np.linalg.svd(ratings.values, compute_uv=False)[1]

    def run(count: int, workers: int) -> Callable[[], object]:
        options = ["--draws", str(count), "--workers", str(workers)]
        return lambda: subprocess.run([*command, *options], capture_output=True, check=True)

    def baseline() -> None:
        for _ in range(BASELINE_DRAWS):
            members = random.choice(fans, len(fans) // 2, replace=False)
            dense_welfare(ratings.values, members, target, STRENGTH * ratings.values[members, source], alpha)

    jobs = {f"{draws:,} draws, {n} worker(s)": (draws, run(draws, n)) for draws in (4_000, 40_000) for n in (1, 2)}
    seconds = best_seconds({"start": run(1, 1), "baseline": baseline} | {name: job for name, (_, job) in jobs.items()})
    for name, (draws, _) in jobs.items():
        further, theirs = seconds[name] - seconds["start"], seconds["baseline"] * draws / BASELINE_DRAWS
        print_ratio(f"{name} by the command, without its start", further, "NumPy SVD and argmax", theirs, 10)


def labelled(values: Matrix) -> Ratings:
    return Ratings(values, *(pd.RangeIndex(size).astype(str) for size in values.shape))


def books(users: np.ndarray, items: np.ndarray, stars: np.ndarray) -> Ratings:
    positions = tuple(pd.factorize(labels)[0].astype(np.int32) for labels in (users, items))
    return labelled(sparse.csr_array((stars.astype(float), positions)))


def generated_books(users: int, items: int = 10_000, each: int = 110) -> Ratings:
    """Readers of eight tastes, each with its own best sellers."""
    random = np.random.default_rng(0)
    reader = np.repeat(np.arange(users), each)
    taste = np.where(random.random(len(reader)) < 0.5, 0, random.geometric(0.3, users).clip(max=8)[reader])
    place = (items ** random.random(len(reader)) ** 0.6).astype(int)
    pairs = np.unique(reader * items + (place + 1_111 * taste) % items)
    return books(pairs // items, pairs % items, random.integers(1, 6, len(pairs)))


def main() -> None:
    # Once it has freed a large block, glibc keeps smaller ones. Until then, page faults can double the baseline's time.
    np.ones(30_000_000, np.uint8)
    genres = study_ratings()
    through_the_command(genres)
    compare("scenarios of a grid", genres, 4, np.linspace(0.1, 1, 25, endpoint=False).tolist(), 10, goal=10)
    compare("draws of one scenario", genres, 1, [0.5], 1000, goal=10)
    compare("draws at ten times the users", labelled(np.tile(genres.values, (10, 1))), 1, [0.5], 100, goal=10)
    if GOODBOOKS.exists():
        goodbooks = books(*pd.read_csv(GOODBOOKS).to_numpy().T)
        compare("scenarios on goodbooks", goodbooks, 5, [0.5, 0.9], 5, goal=3)
    compare("scenarios on generated books", generated_books(2_500), 2, [0.5, 0.9], 5, goal=3)
    compare("scenarios at ten times the readers", generated_books(25_000), 2, [0.5, 0.9], 3, goal=3)


if __name__ == "__main__":
    main()
