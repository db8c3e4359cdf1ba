"""Nested collectives against running sums of one Gram matrix and its eigenvalues, in plain NumPy.

Run `python benchmarks/tipping.py`. It needs the goodbooks sample in `../shared`.
"""

from pathlib import Path

import numpy as np
from timing import best_seconds, print_ratio

from altruism.data.ratings import read_ratings
from altruism.experiment import tipping
from altruism.experiment.groups import favourites
from altruism.experiment.tipping_point import MARGINS
from altruism.theory.nested import NestedCollectives

GOODBOOKS = Path(__file__).parents[2] / "shared/data/ratings/goodbooks_matrix.csv"
SOURCE, TARGET = "fantasy, paranormal", "comics, graphic"
DRAWS, SIZES, AT_ONCE = 2000, 100, 100


def main() -> None:
    ratings = read_ratings(GOODBOOKS)
    source, target = ratings.item_position(SOURCE), ratings.item_position(TARGET)
    is_fan = favourites(ratings.values) == source
    values, fans = ratings.values[np.argsort(~is_fan, kind="stable")], int(is_fan.sum())
    floors, sizes = 2 / 3 * values[:fans, source], np.arange(1, SIZES + 1) * fans // SIZES
    alphas = np.linalg.svd(values, compute_uv=False)[1] * (1 + np.array(MARGINS))

    def queues() -> np.ndarray:
        return np.random.default_rng(0).permuted(np.tile(np.arange(fans), (DRAWS, 1)), axis=1)

    def ours() -> np.ndarray:
        collectives = NestedCollectives(values, np.array([target]), floors)
        return np.vstack([collectives.ranks(some, sizes, alphas) > 1 for some in np.split(queues(), DRAWS // AT_ONCE)])

    def plain() -> np.ndarray:
        lifts, gram, tips = (floors - values[:fans, target]).clip(0), values.T @ values, []
        terms = lifts[:, None] * values[:fans]
        terms[:, target] += lifts**2 / 2
        for queue in queues():
            grams, sums = np.tile(gram, (SIZES, 1, 1)), terms[queue].cumsum(axis=0)[sizes - 1]
            grams[:, target] += sums
            grams[:, :, target] += sums
            tips.append(np.linalg.eigvalsh(grams)[:, [-2]] > (alphas * (1 + 1e-9)) ** 2)
        return np.array(tips)

    np.testing.assert_array_equal(ours(), plain())
    seconds = best_seconds({"ours": ours, "plain": plain, "whole": lambda: tipping(ratings, SOURCE, TARGET)})
    print_ratio(f"{DRAWS:,} draws x {SIZES} sizes", seconds["ours"], "Gram matrices in NumPy", seconds["plain"], 2)
    print(f"the whole curve, steady and with its null: {seconds['whole']:.2f} s")


if __name__ == "__main__":
    main()
