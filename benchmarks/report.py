"""The sample report and `--help`, each beside the imports that a notebook would pay before doing anything."""

import subprocess
import sys
import tempfile

from timing import best_seconds, print_ratio


def python(*arguments: str) -> None:
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def report(*options: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        python("-m", "altruism.cli", "report", "--out", folder, *options)


def main(written: str) -> None:
    python("-m", "altruism.cli", "report", "--out", written)
    seconds = best_seconds(
        {
            "imports": lambda: python("-c", "import pandas, seaborn, statsmodels.api, openpyxl"),
            "two": lambda: report("--format", "html,xlsx"),
            "all": report,
            "again": lambda: python("-m", "altruism.cli", "report", "--out", written),
            "pandas": lambda: python("-c", "import pandas"),
            "help": lambda: python("-m", "altruism.cli", "--help"),
        },
        rounds=7,
    )
    imports = "importing pandas, seaborn, statsmodels.api and openpyxl"
    print_ratio("HTML and Excel report", seconds["two"], imports, seconds["imports"], target=1 / 2)
    print_ratio("Report in all formats", seconds["all"], imports, seconds["imports"], target=1 / 2)
    print_ratio("The same again", seconds["again"], "the first run", seconds["all"], target=2)
    print_ratio("altruism --help", seconds["help"], "importing pandas", seconds["pandas"], target=1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
