"""`survey count`, `survey add` and a wide report on generated Qualtrics exports, as whole processes."""

import csv
import io
import json
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timing import best_seconds, print_ratio

from altruism.data.files import StrPath

SCALE = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]
JOINED = ["Books", "Books,Films", "Films,Music", "Books,Films,Music", "Music"]
TEXTS = ["I like what small creators post, so that it spreads.", 'Two lines,\nand a "quote".', "Café reviews"]
KINDS = [SCALE] * 5 + [["Yes", "No", "Unsure"]] * 2 + [[str(number) for number in range(100)], JOINED, TEXTS]

PANDAS = """
import sys, pandas
rows = pandas.{}
print(rows.loc[rows["Finished"], "Q1"].value_counts().to_csv())
"""
SCRIPTS = {
    "read_csv and value_counts": PANDAS.format("read_csv(sys.argv[1], skiprows=[1, 2])"),
    "the same with usecols": PANDAS.format('read_csv(sys.argv[1], skiprows=[1, 2], usecols=["Finished", "Q1"])'),
    "Polars": """
import sys, polars
rows = polars.scan_csv(sys.argv[1], skip_rows_after_header=2, infer_schema=False)
print(rows.filter(Finished="True").group_by("Q1").len("count").drop_nulls().collect().write_csv())
""",
}
READ_EXCEL = PANDAS.format("read_excel(sys.argv[1], skiprows=[1, 2])")


def generated_export(responses: int, columns: int) -> tuple[list[list[str]], pd.DataFrame]:
    """Three header rows, and responses that leave a tenth of their answers blank."""
    random = np.random.default_rng(0)
    cells = {
        "StartDate": pd.Timestamp("2025-05-07") + pd.to_timedelta(random.integers(0, 10**6, responses), "s"),
        "Status": "IP Address",
        "Duration (in seconds)": random.integers(200, 1000, responses),
        "Finished": random.random(responses) < 0.98,
        "ResponseId": [f"R_generated{number:06}" for number in range(responses)],
        "PROLIFIC_PID": [random.bytes(12).hex() for _ in range(responses)],
    }
    import_ids = ["startDate", "status", "duration", "finished", "_recordId", "PROLIFIC_PID"]
    for number in range(columns - len(cells)):
        answers = random.choice(np.array(KINDS[number % len(KINDS)], object), responses)
        cells[f"Q{number + 1}"] = np.where(random.random(responses) < 0.1, "", answers)
        import_ids.append(f"QID{number + 1}")
    wording = [f"Generated question {name}" if name.startswith("Q") else name for name in cells]
    return [list(cells), wording, [json.dumps({"ImportId": name}) for name in import_ids]], pd.DataFrame(cells)


def write_export(path: Path, responses: int, columns: int) -> Path:
    header, body = generated_export(responses, columns)
    if path.suffix == ".xlsx":
        pd.DataFrame([*header, *body.to_numpy(object)]).to_excel(path, header=False, index=False)
        return path
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(header)
        body.to_csv(file, header=False, index=False, lineterminator="\r\n")
    return path


def python(*arguments: StrPath) -> str:
    return subprocess.run([sys.executable, *arguments], check=True, capture_output=True, encoding="utf-8").stdout


def altruism(*arguments: StrPath) -> str:
    return python("-m", "altruism.cli", *arguments)


def race(export: Path, scripts: dict[str, str], **more: object) -> dict[str, float]:
    """The seconds of `survey count` and of each script, once their counts are known to agree."""
    contenders = {name: lambda script=script: python("-c", script, export) for name, script in scripts.items()}
    contenders["count"] = lambda: altruism("survey", "count", export, "Q1", "--csv")
    first, *others = (pd.read_csv(io.StringIO(run()), index_col=0)["count"].to_dict() for run in contenders.values())
    assert all(counts == first for counts in others)
    return best_seconds(contenders | more, rounds=5)


def large_csv(folder: Path) -> None:
    export, study = write_export(folder / "export.csv", 80_000, 240), folder / "study"

    def add() -> None:
        shutil.rmtree(study, ignore_errors=True)
        study.mkdir()
        (study / "study.toml").write_text("format = 1")
        altruism("survey", "add", study, export)

    seconds = race(export, SCRIPTS, add=add)
    print(f"80,000 generated responses x 240 columns, {export.stat().st_size / 1e6:.0f} MB")
    for name in SCRIPTS:
        print_ratio("survey count", seconds["count"], name, seconds[name], target=2)
    plain = next(iter(SCRIPTS))
    print_ratio("survey add", seconds["add"], plain, seconds[plain], target=1 / 2)


def workbook(folder: Path) -> None:
    seconds = race(write_export(folder / "export.xlsx", 5_000, 200), {"read_excel": READ_EXCEL})
    print_ratio("survey count, 5,000 x 200 xlsx", seconds["count"], "read_excel", seconds["read_excel"], target=2)


def wide_report(folder: Path) -> None:
    altruism("init", folder / "wide", "--from", write_export(folder / "wide.csv", 1_000, 1_000))
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    altruism("report", folder / "wide", "--out", folder / "report")
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    print(f"report in all formats, 1,000 responses x 1,000 columns: {seconds:.1f} s of CPU")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for benchmark in (large_csv, workbook, wide_report):
            benchmark(Path(scratch))
