"""UCSD-size files to a matrix: `altruism matrix` beside Polars and pandas, each as a whole process.

The files are generated on the first run and kept in the temporary folder. `--scale 10` has ten times the reviews.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import pandas as pd
import psutil
from matrix_inputs import GENRES, generated_files
from timing import best_seconds, print_ratio

TARGETS = {"Polars by JSON": 1.5, "Polars by regex": 1.5, "pandas": 20}
MEMORY_TARGET_MB = 300

# Two ways to take the ids: Polars' JSON parser, and a regular expression, which is faster and checks no JSON.
POLARS = f"""
import sys, polars as pl
way, reviews, books, out = sys.argv[1:]
genres, line = {GENRES[1:]}, pl.col("line")
def lines(path):
    return pl.scan_csv(path, separator="\\x01", has_header=False, quote_char=None, schema={{"line": pl.String}})
def value(key):
    found = line.str.json_path_match("$." + key) if way == "JSON" else line.str.extract(f'"{{key}}": *"([^"]+)"')
    return found.alias(key)
if way == "JSON":
    reviews = pl.scan_ndjson(reviews, schema={{"user_id": pl.String, "book_id": pl.String}}).collect()
else:
    reviews = lines(reviews).select(value("user_id"), value("book_id")).collect()
reviewed = pl.col("book_id").is_in(reviews["book_id"].unique().implode())
books = lines(books).with_columns(value("book_id")).filter(reviewed)
shelves = line.str.json_decode(pl.Struct({{"genres": pl.Struct(dict.fromkeys(genres, pl.Int32))}})).struct["genres"]
books = books.select("book_id", shelves).unnest("genres").select("book_id", pl.col(genres).is_not_null())
matrix = reviews.lazy().join(books, on="book_id", how="left").group_by("user_id").agg(pl.col(genres).sum())
matrix.collect(engine="streaming").write_csv(out)
"""
PANDAS = """
import sys, pandas as pd
def read(path, columns):
    return pd.concat(part[columns] for part in pd.read_json(path, lines=True, dtype=False, chunksize=20_000))
reviews, books = read(sys.argv[1], ["user_id", "book_id"]), read(sys.argv[2], ["book_id", "genres"])
books = books[books["book_id"].isin(reviews["book_id"].unique())]
books = books.assign(genres=books["genres"].map(list)).explode("genres")
matrix = reviews.merge(books).groupby(["user_id", "genres"]).size().unstack(fill_value=0).drop(columns="fiction")
matrix.reindex(reviews["user_id"].unique(), fill_value=0).to_csv(sys.argv[3])
"""
UNPACK = """
import sys
from isal import igzip
with igzip.open(sys.argv[1]) as file:
    while file.read(1 << 20): pass
"""


def run(arguments: list[object], peaks: dict[str, float], name: str) -> None:
    """Run Python, and note the most memory that it and its children held together."""
    environment = {key: value for key, value in os.environ.items() if key != "OMP_NUM_THREADS"}
    quiet = subprocess.DEVNULL
    process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=quiet, stderr=quiet, env=environment)
    family, looks = [process], 0
    while process.poll() is None:
        with suppress(psutil.Error):
            if (looks := looks + 1) % 25 == 0:  # listing processes is slow enough to disturb the timing
                family = [process, *process.children(recursive=True)]
            peaks[name] = max(peaks.get(name, 0), sum(member.memory_info().rss for member in family) / 1e6)
        time.sleep(0.01)
    if process.returncode:
        raise SystemExit(f"{name} failed with status {process.returncode}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--no-pandas", action="store_true", help="leave out the slowest contender")
    options = parser.parse_args()
    reviews, genres = generated_files(Path(tempfile.gettempdir(), "altruism-benchmarks"), options.scale)
    with tempfile.TemporaryDirectory() as folder:
        outs = {name: Path(folder, f"{name}.csv") for name in ("altruism", *TARGETS)}
        command = ["-m", "altruism.cli", "matrix", reviews, "--genres", genres, "--drop", "fiction", "--out"]
        scripts = {
            "altruism": [*command, outs["altruism"]],
            "Polars by JSON": ["-c", POLARS, "JSON", reviews, genres, outs["Polars by JSON"]],
            "Polars by regex": ["-c", POLARS, "regex", reviews, genres, outs["Polars by regex"]],
            "unpacking alone": ["-c", UNPACK, reviews],
        }
        peaks: dict[str, float] = {}
        seconds = best_seconds({name: partial(run, script, peaks, name) for name, script in scripts.items()})
        if not options.no_pandas:
            script = ["-c", PANDAS, reviews, genres, outs["pandas"]]
            seconds |= best_seconds({"pandas": partial(run, script, peaks, "pandas")}, rounds=1)
        ours, *others = (pd.read_csv(out, index_col=0) for name, out in outs.items() if name in seconds)
    for theirs in others:
        pd.testing.assert_frame_equal(ours, theirs, check_like=True, check_names=False)

    work = f"{reviews.stat().st_size / 1e6:,.0f} MB of generated reviews to a {len(ours):,} x {ours.shape[1]} matrix"
    for baseline, target in TARGETS.items():
        if baseline in seconds:
            print_ratio(work, seconds["altruism"], baseline, seconds[baseline], target)
    print(f"Unpacking the reviews alone, which one core must do: {seconds['unpacking alone']:.3f} s")
    verdict = "met" if peaks["altruism"] < MEMORY_TARGET_MB else "MISSED"
    memory = ", ".join(f"{name} {peaks[name]:,.0f} MB" for name in outs if name in peaks)
    print(f"Peak memory: {memory} (target under {MEMORY_TARGET_MB} MB, {verdict})")


if __name__ == "__main__":
    main()
