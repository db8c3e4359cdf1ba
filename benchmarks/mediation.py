"""`mediate` beside a loop of `lm.fit` in R, on generated answers. Each is the call alone, with 5,000 resamples."""

import argparse
import subprocess
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from timing import best_seconds, print_ratio

from altruism.survey import mediate

ROUNDS = 5
IN_R = """
d <- read.csv(commandArgs(TRUE)[1]); n <- nrow(d); m <- d$m; y <- d$y
first <- cbind(1, d$x); second <- cbind(first, m)
indirect <- function(i) lm.fit(first[i, ], m[i])$coefficients[2] * lm.fit(second[i, ], y[i])$coefficients[3]
set.seed(0)
seconds <- system.time(
  ends <- quantile(replicate(5000, indirect(sample.int(n, replace = TRUE))), c(0.025, 0.975))
)[["elapsed"]]
cat(seconds, ends)
"""


def answers(people: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    treatment = random.integers(2, size=people)
    mediator = 0.5 * treatment + random.normal(size=people)
    outcome = 0.2 * treatment + 0.4 * mediator + random.normal(size=people)
    return pd.DataFrame({"x": treatment, "m": mediator, "y": outcome})


def in_r(script: Path, table: Path) -> list[float]:
    """The seconds that R's loop took, and the ends of its interval."""
    printed = subprocess.run(["Rscript", script, table], check=True, capture_output=True, text=True).stdout
    return list(map(float, printed.split()))


def time_beside_r(people: int = 800) -> None:
    call = partial(mediate, frame := answers(people), "y", "x", "m")
    interval = call().tidy().set_index("term").loc["indirect", ["low", "high"]].to_numpy(float)
    ours = theirs = float("inf")
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(table := Path(folder, "answers.csv"), index=False)
        (script := Path(folder, "loop.R")).write_text(IN_R)
        for _ in range(ROUNDS):
            seconds, *ends = in_r(script, table)
            ours, theirs = min(ours, best_seconds({"ours": call}, rounds=1)["ours"]), min(theirs, seconds)
            np.testing.assert_allclose(interval, ends, atol=0.01)
    print_ratio(f"Mediation, {people} people", ours, "a loop of lm.fit in R", theirs, target=4)


def measure_memory(people: int = 100_000) -> None:
    frame = answers(people)
    tracemalloc.start()
    start = time.perf_counter()
    mediate(frame, "y", "x", "m")
    seconds, peak = time.perf_counter() - start, tracemalloc.get_traced_memory()[1]
    print(f"Mediation, {people:,} people: {seconds:.1f} s; at most {peak / 1e6:.0f} MB allocated")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="also the time and memory for 100,000 people")
    everything = parser.parse_args().all
    time_beside_r()
    if everything:
        measure_memory()
