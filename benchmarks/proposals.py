"""Proposed themes on real comments: how near they come to the analysts' codes, beside k-means, and how soon.

    python benchmarks/proposals.py [FILE]

FILE has `id, text, codes`. By default it is nhs_fft.csv: Friends and Family Test comments, labelled by NHS England's
analysts. The method was chosen on other text.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans

from altruism.survey.coding.machine.encoder import Encoder
from altruism.survey.coding.machine.features import features_of
from altruism.survey.coding.machine.grouping import theme_strengths
from altruism.survey.settings.coding import DEFAULT_ENCODER

FILE = Path(__file__).parents[2] / "shared" / "data" / "coding" / "nhs_fft.csv"
THEMES, LEAST_SHARE, TARGET_F1, TARGET_SECONDS = 30, 0.02, 0.35, 15


def best_f1(codes: np.ndarray, themes: np.ndarray) -> float:
    """Each code's best F1 with any theme, averaged."""
    both = codes.T.astype(float) @ themes
    return (2 * both / np.add.outer(codes.sum(axis=0), themes.sum(axis=0))).max(axis=1).mean()


def run_command(file: Path) -> tuple[np.ndarray, float]:
    """The command's themes and its seconds, with no vector cached."""
    with tempfile.TemporaryDirectory() as folder:
        assigned = Path(folder, "assigned.csv")
        command = [Path(sys.executable).with_name("altruism"), "survey", "propose", file, "--assigned", assigned]
        command += ["--out", Path(folder, "codebook.csv"), "--themes", str(THEMES)]
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True, env=os.environ | {"HF_ASSETS_CACHE": folder})
        seconds = time.perf_counter() - start
        return pd.read_csv(assigned)["codes"].str.get_dummies().drop(
            columns="none", errors="ignore"
        ).to_numpy(), seconds


if __name__ == "__main__":
    file = Path(sys.argv[1]) if len(sys.argv) > 1 else FILE
    answers = pd.read_csv(file, keep_default_na=False)
    codes = answers["codes"].str.get_dummies().drop(columns="none", errors="ignore")
    codes = codes.loc[:, codes.mean() >= LEAST_SHARE].to_numpy()
    features = features_of(answers["text"].tolist(), [], Encoder(DEFAULT_ENCODER).encode)
    themes, seconds = run_command(file)
    print(f"propose: F1 {best_f1(codes, themes):.4f} (target {TARGET_F1}) in {seconds:.1f} s (target {TARGET_SECONDS})")
    seeded = [best_f1(codes, theme_strengths(features, THEMES, seed) > 0) for seed in range(1, 6)]
    print(f"with five other seeds: {min(seeded):.3f} to {max(seeded):.3f}")
    groups = KMeans(THEMES, n_init=3, random_state=0).fit_predict(features.clauses)
    print(f"k-means on clauses: F1 {best_f1(codes, features.parts @ np.eye(THEMES)[groups] > 0):.3f}")
