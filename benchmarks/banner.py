"""`survey banner` beside pandas and svy, and `export` beside pandas, on generated answers. Each is a whole process."""

import argparse
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from timing import best_seconds, print_ratio

from altruism.survey import banner_book

SCALE = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]
GROUPS = {"gender": 2, "age": 4, "region": 6, "income": 5}
STUDY = """
format = 1
[[survey.wave]]
name = "generated"
export = "answers.csv"
[survey.weights]
column = "weight"
"""
OPENING = f"""
import sys, pandas
answers, groups = pandas.read_csv(sys.argv[1]), {list(GROUPS)}
questions = [name for name in answers if name.startswith("Q")]
"""
CROSSTAB = """
def percents(question, group):
    weights = answers["weight"]
    return 100 * pandas.crosstab(answers[question], answers[group], weights, aggfunc="sum", normalize="columns")
tables = {q: pandas.concat({group: percents(q, group) for group in groups}, axis="columns") for q in questions}
pandas.concat(tables).to_excel(sys.argv[2])
"""
SVY = """
import polars, svy
sample = svy.Sample(polars.read_csv(sys.argv[1]), svy.Design(wgt="weight"))
tables = [sample.categorical.tabulate(q, group, drop_nulls=True) for q in questions for group in groups]
"""
TO_EXCEL = "answers.to_excel(sys.argv[2], index=False)"


def write_study(folder: Path, respondents: int, questions: int) -> Path:
    random = np.random.default_rng(0)
    cells = {"ResponseId": [f"R_generated{number:06}" for number in range(respondents)]}
    cells |= {name: random.choice([f"{name} {c}" for c in "ABCDEF"[:n]], respondents) for name, n in GROUPS.items()}
    cells["weight"] = random.lognormal(0, 0.5, respondents).round(4)
    for number in range(1, questions + 1):
        cells[f"Q{number}"] = random.choice(np.array([*SCALE, None]), respondents, p=[0.19] * 5 + [0.05])
    folder.mkdir()
    pd.DataFrame(cells).to_csv(folder / "answers.csv", index=False)
    (folder / "study.toml").write_text(STUDY)
    return folder


def time_suppression(respondents: int = 2000) -> None:
    """Six times the banner variables, each with a group of a few people, should take six times as long at most."""
    random = np.random.default_rng(0)
    groups = {f"g{n}": random.choice(list("ABCD"), respondents, p=[0.4, 0.35, 0.249, 0.001]) for n in range(30)}
    frame = pd.DataFrame(groups | {f"Q{n}": random.choice(SCALE, respondents) for n in range(100)}).astype("category")
    questions = [name for name in frame if name not in groups]
    books = {str(n): partial(banner_book, frame, [*groups][:n], questions=questions) for n in (5, 30)}
    seconds = best_seconds(books)
    print_ratio("30 banner variables", seconds["30"], "six times the time of 5", 6 * seconds["5"], target=1)


def python(*arguments: object) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)


def banner(study: Path, name: str = "banner.xlsx") -> None:
    python("-m", "altruism.cli", "survey", "banner", study, *(f"--by={by}" for by in GROUPS), "--out", study / name)


def script(code: str, study: Path) -> None:
    python("-c", OPENING + code, study / "answers.csv", study / "theirs.xlsx")


def require_same_percents(study: Path) -> None:
    banner(study, "banner.csv")
    ours = pd.read_csv(study / "banner.csv").pivot(
        index=["question", "answer"], columns=["by", "group"], values="percent"
    )
    theirs = pd.read_excel(study / "theirs.xlsx", header=[0, 1], index_col=[0, 1], engine="openpyxl")
    np.testing.assert_allclose(ours.loc[theirs.index, theirs.columns], theirs)


def main(everything: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        study = write_study(Path(folder, "study"), 25_000, 120)
        seconds = best_seconds({"ours": lambda: banner(study), "pandas": lambda: script(CROSSTAB, study)})
        require_same_percents(study)
        print_ratio("Banner of 480 tables", seconds["ours"], "pandas.crosstab, no tests", seconds["pandas"], target=2)
        if not everything:
            return
        longer, wider = write_study(Path(folder, "long"), 250_000, 120), write_study(Path(folder, "wide"), 25_000, 1200)
        people = write_study(Path(folder, "people"), 30_000, 40)
        contenders = {
            "svy": lambda: script(SVY, study),
            "respondents": lambda: banner(longer),
            "questions": lambda: banner(wider),
            "export": lambda: python("-m", "altruism.cli", "export", people, "--out", people / "ours.xlsx"),
            "to_excel": lambda: script(TO_EXCEL, people),
        }
        seconds |= best_seconds(contenders, rounds=1)
    print_ratio("Banner of 480 tables", seconds["ours"], "svy, no file", seconds["svy"], target=10)
    for more in ("respondents", "questions"):
        print_ratio(f"Ten times the {more}", seconds[more], "ten times the time", 10 * seconds["ours"], target=1)
    print_ratio("Export of 30,000 to xlsx", seconds["export"], "pandas to_excel", seconds["to_excel"], target=2)
    time_suppression()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="also svy, ten times the size, and export: two minutes")
    main(parser.parse_args().all)
