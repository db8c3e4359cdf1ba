"""The coding page in Chromium: how soon it is ready, and the time from a key to the next answer.

    python benchmarks/coding_page.py

The large study is generated: 100,000 answers and 30 codes, with 10,000 of the answers coded already.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Page, sync_playwright

from altruism.data.study import SAMPLE_FOLDER

ANSWERS, CODES, CODED, STEPS = 100_000, 30, 10_000, 100
TARGET_SECONDS, TARGET_MS = 3, 100
STUDY = """format = 1
[[survey.wave]]
name = "one"
export = "waves/one/export.csv"
"""
# The time runs until the frame that shows the next answer.
TIMED_STEP = """async () => {
    const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    const shown = () => document.querySelector(".answer").textContent;
    const before = shown();
    press("1");
    const start = performance.now();
    press("Enter");
    while (shown() === before) await new Promise(requestAnimationFrame);
    return performance.now() - start;
}"""


def large_study(folder: Path) -> Path:
    (wave := folder / "waves" / "one").mkdir(parents=True)
    (folder / "study.toml").write_text(STUDY)
    ids, names = [f"R_generated{number:06}" for number in range(ANSWERS)], [f"code_{n}" for n in range(CODES)]
    texts = [f"Generated answer {number}, which is about as long as people make theirs" for number in range(ANSWERS)]
    pd.DataFrame({"ResponseId": ids, "why": texts}).to_csv(wave / "export.csv", index=False)
    pd.DataFrame({"code": names, "questions": "why"}).to_csv(folder / "codebook.csv", index=False)
    marks = pd.MultiIndex.from_product([ids[:CODED], names], names=["response", "code"]).to_frame(index=False)
    marks.assign(question="why", coder="generated", value=0).to_csv(wave / "codes.csv", index=False)
    return folder


@contextmanager
def ready_page(page: Page, study: Path) -> Iterator[float]:
    """Yield the seconds from the command to the first answer on the page."""
    start = time.perf_counter()
    command = [Path(sys.executable).with_name("altruism"), "survey", "serve", study, "--coder", "generated"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            page.goto(server.stdout.readline())
            page.wait_for_selector(".answer")
            yield time.perf_counter() - start
        finally:
            server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        with ready_page(page, Path(shutil.copytree(SAMPLE_FOLDER, Path(folder, "sample")))) as seconds:
            print(f"sample study: ready in {seconds:.1f} s (target {TARGET_SECONDS})")
        with ready_page(page, large_study(Path(folder, "large"))) as seconds:
            median, most = np.percentile([page.evaluate(TIMED_STEP) for _ in range(STEPS)], [50, 95])
            print(f"{ANSWERS:,} answers: ready in {seconds:.1f} s")
            print(f"key to next answer: median {median:.0f} ms, 95% within {most:.0f} ms (target {TARGET_MS})")
