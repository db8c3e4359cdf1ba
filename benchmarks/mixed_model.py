"""A mixed model with crossed random terms, as a whole command, against Rscript with lmerTest.

Run `python benchmarks/mixed_model.py`. It needs `Rscript` with lmerTest. The data is generated.
"""

import io
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timing import best_seconds, print_ratio

FORMULA = "y ~ x + (1 + x | person) + (1 | item)"
IN_R = f"""
suppressMessages(library(lmerTest))
found <- coef(summary(lmer({FORMULA}, read.csv(commandArgs(TRUE)[1]))))
write.csv(data.frame(term = rownames(found), estimate = found[, 1], se = found[, 2], df = found[, 3]))
"""


def generated(people: int, items: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    person, item = np.divmod(np.arange(people * items), items)
    x, (intercepts, slopes) = random.normal(size=len(person)), random.normal(size=(2, people))
    y = intercepts[person] + (0.3 + 0.4 * slopes[person]) * x + 0.5 * random.normal(size=items)[item]
    ids = {"person": np.char.add("p", person.astype(str)), "item": np.char.add("i", item.astype(str))}
    return pd.DataFrame({**ids, "x": x.round(3), "y": (y + random.normal(size=len(y))).round(3)})


def printed(*command: object) -> pd.DataFrame:
    output = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True).stdout
    return pd.read_csv(io.StringIO(output)).set_index("term")[["estimate", "se", "df"]].sort_index()


def main(people: int = 1000, items: int = 40) -> None:
    with tempfile.TemporaryDirectory() as folder:
        generated(people, items).to_csv(file := Path(folder, "trials.csv"), index=False)
        contenders = {
            "ours": lambda: printed(sys.executable, "-m", "altruism.cli", "survey", "regress", file, FORMULA, "--csv"),
            "R": lambda: printed("Rscript", "-e", IN_R, file),
        }
        pd.testing.assert_frame_equal(contenders["ours"](), contenders["R"](), rtol=0.01)
        seconds = best_seconds(contenders)
    print_ratio(f"{people:,} people x {items} items", seconds["ours"], "Rscript with lmerTest", seconds["R"], 3)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
