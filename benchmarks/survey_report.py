"""CPU seconds of the report on a very wide survey and on a very long tracker. Both are generated."""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from altruism.survey import init_study

ANSWERS = (["Yes", "No"], ["Never", "Rarely", "Sometimes", "Often", "Always"], ["Red", "Green", "Blue"])


def write_export(path: Path, people: int, questions: int, seed: int) -> Path:
    random = np.random.default_rng(seed)
    columns = {f"Q{number}": random.choice(ANSWERS[number % 3], people) for number in range(questions)}
    pd.DataFrame({"ResponseId": [f"R_{seed:03}{row:012}" for row in range(people)]} | columns).to_csv(path, index=False)
    return path


def cpu_seconds(folder: Path, waves: int, questions: int) -> float:
    study = init_study(folder / "study", write_export(folder / "first.csv", 300, questions, 0))
    with study.file.open("a") as file:
        for wave in range(1, waves):
            export = write_export(study.folder / f"{wave}.csv", 300, questions, wave)
            file.write(f'\n[[survey.wave]]\nname = "w{wave}"\nexport = "{export.name}"\n')
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = ["report", study.folder, "--out", folder / "report", "--format", "html,xlsx"]
    subprocess.run([sys.executable, "-m", "altruism.cli", *command], check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main() -> None:
    for waves, questions, target in ((1, 1000, 10), (40, 40, 8)):
        with tempfile.TemporaryDirectory() as folder:
            seconds = cpu_seconds(Path(folder), waves, questions)
        verdict = "met" if seconds < target else "MISSED"
        print(f"Waves: {waves}, questions: {questions:,}. CPU: {seconds:.1f} s (target {target} s, {verdict})")


if __name__ == "__main__":
    main()
