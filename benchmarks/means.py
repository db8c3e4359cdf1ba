"""Weighted means of six groups in a DataFrame of a million generated rows, beside svy. Each is the call alone."""

import numpy as np
import pandas as pd
import polars
import svy
from timing import best_seconds, print_ratio

from altruism.survey import compare

ROWS = 1_000_000


def main() -> None:
    random = np.random.default_rng(0)
    groups = random.choice([f"region {letter}" for letter in "ABCDEF"], ROWS)
    columns = {"region": groups, "weight": random.lognormal(0, 0.5, ROWS)}
    columns |= {"spending": random.gamma(2, 50, ROWS), "rating": random.integers(1, 8, ROWS)}
    ours, theirs = pd.DataFrame(columns), polars.DataFrame(columns)
    for question in ("spending", "rating"):

        def with_compare(question: str = question) -> pd.DataFrame:
            return compare(ours, question, by="region", weights="weight").groups

        def with_svy(question: str = question) -> polars.DataFrame:
            return svy.Sample(theirs, svy.Design(wgt="weight")).estimation.mean(question, by="region").to_polars()

        np.testing.assert_allclose(with_compare()[["mean", "se"]], with_svy().sort("region")[["est", "se"]])
        seconds = best_seconds({"ours": with_compare, "svy": with_svy}, rounds=7)
        print_ratio(f"compare, {question}, with its tests", seconds["ours"], "svy's means", seconds["svy"], target=2)


if __name__ == "__main__":
    main()
