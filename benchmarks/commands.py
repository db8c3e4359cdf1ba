"""Every command and its Python function on a small generated input, a large one, and ten times that.

    python benchmarks/commands.py [WORD]    # only the commands that contain WORD

`fetch` is `matrix` after a download. `survey serve`, `propose` and our own `suggest` have other benchmarks.
"""

import contextlib
import functools
import itertools
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from altruism import data, experiment, reports, survey

SIZES = {"small": (100, 1_000, 10_000), "large": (3_000, 100_000, 1_000_000), "x10": (30_000, 1_000_000, 10_000_000)}
"""Respondents, users and events."""
WAVE = Path("study/waves/2025-05")
ITEMS = ["Q35_1", "Q35_2", "Q35_3", "Q35_4"]


def write_survey(respondents: int, random: np.random.Generator) -> None:
    """The sample study with more people, drawn from its own, and all of their text coded by two coders."""
    survey.init_study("study")
    export, prolific = (
        pd.read_csv(WAVE / name, dtype=str, na_filter=False) for name in ("qualtrics.csv", "prolific.csv")
    )
    people = export[2:].sample(respondents, replace=True, random_state=random)
    people["ResponseId"] = [f"R_generated{number:06}" for number in range(respondents)]
    people["PROLIFIC_PID"] = [random.bytes(12).hex() for _ in range(respondents)]
    pd.concat([export[:2], people]).to_csv(WAVE / "qualtrics.csv", index=False)
    prolific = prolific.sample(respondents, replace=True, random_state=random)
    prolific.assign(**{"Participant id": people["PROLIFIC_PID"].array}).to_csv(WAVE / "prolific.csv", index=False)
    marks = itertools.product(
        people["ResponseId"][people["Q27"] != ""], ["others_interact_example"], "ab", ["creators", "charity"]
    )
    codes = pd.DataFrame(marks, columns=["response", "question", "coder", "code"])
    codes.assign(value=random.integers(0, 2, len(codes))).to_csv(WAVE / "codes.csv", index=False)
    machine = codes[codes["coder"] == "a"].drop(columns="coder")
    machine.assign(score=random.random(len(machine))).to_csv("machine.csv", index=False)


def write_ratings(users: int, events: int, random: np.random.Generator) -> float:
    """Returns an alpha just above the matrix's second singular value."""
    counts = random.poisson(random.gamma(1, 1, (users, 3)) @ random.gamma(1, 1, (3, 12)))
    ids = pd.Index([f"generated-{user}" for user in range(users)], name="user")
    pd.DataFrame(counts, ids, list("abcdefghijkl")).to_csv("matrix.csv")
    Path("members.txt").write_text("\n".join(ids[: users // 20]))
    pairs = {"user_id": random.integers(0, events // 100, events), "item_id": random.integers(0, 5000, events)}
    pd.DataFrame(pairs).to_csv("events.csv", index=False)
    pd.DataFrame({"item_id": range(5000), "genres": random.choice(["a", "b|c", "d"], 5000)}).to_csv(
        "genres.csv", index=False
    )
    return round(1.05 * np.linalg.svd(counts, compute_uv=False)[1])


def jobs(alpha: float) -> dict[str, Callable[[], object]]:
    """Each command with its function. `out` is cleared before each."""
    export, prolific = (WAVE / "qualtrics.csv").as_posix(), (WAVE / "prolific.csv").as_posix()
    return {
        f"init out --from {export}": lambda: survey.init_study("out", export),
        f"survey add out/empty {export} --prolific {prolific}": lambda: survey.add_wave("out/empty", export, prolific),
        f"survey count {export} Q9": lambda: survey.count(export, "Q9"),
        "survey questions study": lambda: survey.questions("study"),
        "survey tables study": lambda: survey.analyse("study"),
        "survey scales study": lambda: survey.scales("study"),
        "survey compare study willing --by arm": lambda: survey.compare("study", "willing", "arm"),
        "survey crosstab study Q9 --by arm": lambda: survey.crosstab("study", "Q9", "arm"),
        f"survey correlate study {' '.join(ITEMS)}": lambda: survey.correlate("study", ITEMS),
        "survey regress study willing~arm*age": lambda: survey.regress("study", "willing~arm*age"),
        "survey mediate study Q35_1 arm Q35_2": lambda: survey.mediate("study", "Q35_1", "arm", "Q35_2"),
        f"survey factors study {' '.join(ITEMS)} --count 1": lambda: survey.factors("study", ITEMS, 1),
        "survey lists study": lambda: survey.answer_lists("study"),
        "survey payments study --out out": lambda: survey.payments("study").write("out"),
        "survey sheet study --coder a --out out/a.xlsx": lambda: survey.coding_sheet("study", "out/a.xlsx", "a"),
        "survey merge study coded.xlsx": lambda: survey.merge_sheet("study", "coded.xlsx"),
        "survey suggest study --from machine.csv": lambda: survey.suggest_wave("study", machine_codes="machine.csv"),
        "survey agreement study": lambda: survey.agreement("study"),
        "survey themes study": lambda: survey.themes("study"),
        "survey banner study --by gender --by age --out out/b.xlsx": lambda: survey.banner_book(
            "study", ["gender", "age"]
        ).write("out/b.xlsx"),
        "export study --out out/a.xlsx": lambda: survey.respondent_data("study").write("out/a.xlsx"),
        "export study --out out/a.sav": lambda: survey.respondent_data("study").write("out/a.sav"),
        "report study --out out": lambda: reports.write_report("study", "out"),
        "survey forget study R_generated000000": lambda: survey.forget("study", "R_generated000001"),
        "matrix events.csv --genres genres.csv --out out/m.csv": lambda: data.write_ratings(
            data.build_matrix("events.csv", "genres.csv").ratings, "out/m.csv"
        ),
        "simulate matrix.csv --from a --to l": lambda: experiment.simulate("matrix.csv", "a", "l"),
        "tipping matrix.csv --from a --to l": lambda: experiment.tipping("matrix.csv", "a", "l"),
        "exposure matrix.csv --to l --learner ease --top 1 --draws 1": lambda: experiment.measure_exposure(
            "matrix.csv", "l", "ease", top=1, draws=1
        ),
        "campaign matrix.csv --to l --top 1 --clicks 50 --out out/plan.csv": lambda: experiment.plan_campaign(
            "matrix.csv", "l", clicks=50, top=1
        ),
        f"plan matrix.csv --item l --alpha {alpha} --members members.txt": lambda: experiment.plan(
            "matrix.csv", "l", alpha, "members.txt"
        ),
        f"plan matrix.csv --item l --alpha {alpha}": lambda: experiment.plan("matrix.csv", "l", alpha),
    }


def seconds(run: Callable[[], object]) -> float:
    shutil.rmtree("out", ignore_errors=True)
    Path("out/empty").mkdir(parents=True)
    Path("out/empty/study.toml").write_text("format = 1")
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


def label(command: str) -> str:
    words = command.split()
    name = " ".join(words[: 1 + (words[0] == "survey")])
    if name == "export":
        return f"export to {Path(words[-1]).suffix}"
    return f"{name} --members" if "--members" in words else name


def main(wanted: str = "") -> None:
    times: dict[str, list[str]] = {}
    for size, (respondents, users, events) in SIZES.items():
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            random = np.random.default_rng(0)
            write_survey(respondents, random)
            survey.coding_sheet("study", "coded.xlsx", "a")
            for command, function in jobs(write_ratings(users, events, random)).items():
                if wanted in command:
                    line = [sys.executable, "-m", "altruism.cli", *command.split()]
                    if size == "small":
                        seconds(function)  # so that imports are not counted
                    both = (
                        seconds(functools.partial(subprocess.run, line, check=True, capture_output=True)),
                        seconds(function),
                    )
                    times.setdefault(label(command), []).append("{:.1f} / {:.2f}".format(*both))
    print(f"Seconds, command / function\n| | {' | '.join(SIZES)} |")
    for name, row in times.items():
        print(f"| `{name}` | {' | '.join(row)} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
