"""Suggested codes on real comments: quality beside two baselines, and answers a second.

    python benchmarks/suggestions.py [FOLDER]

FOLDER holds nhs_fft.csv (`id, text, codes`, all coded) and nhs_fft_codebook.csv: Friends and Family Test
comments, labelled by NHS England's analysts. The method was chosen on splits other than these.
"""

import os
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import huggingface_hub
import numpy as np
import onnxruntime
import pandas as pd
import tokenizers
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier
from timing import best_seconds, print_ratio

from altruism.survey import read_codebook, suggest_codes
from altruism.survey.settings.coding import DEFAULT_ENCODER

FOLDER = Path(__file__).parents[2] / "shared" / "data" / "coding"
TARGETS = {0: (0.35, 0.40), 100: (0.43, 0.64), 300: (0.52, 0.68)}
SEEDS = range(5)
ANSWERS_A_SECOND = 500


def marks_of(codes: pd.Series, names: list[str]) -> np.ndarray:
    return codes.str.get_dummies().reindex(columns=names, fill_value=0).to_numpy()


def partly_coded(answers: pd.DataFrame, count: int, seed: int) -> pd.DataFrame:
    coded = answers.index.isin(np.random.default_rng(seed).permutation(len(answers))[:count])
    return answers[["id", "text"]].assign(codes=answers["codes"].where(coded, ""))


def whole_answer_vectors(texts: list[str]) -> np.ndarray:
    """The same encoder as it is usually run: full precision, whole answers, in batches of like length."""
    tokenizer = tokenizers.Tokenizer.from_pretrained(DEFAULT_ENCODER)
    tokenizer.enable_padding()
    tokenizer.enable_truncation(256)
    session = onnxruntime.InferenceSession(huggingface_hub.hf_hub_download(DEFAULT_ENCODER, "onnx/model.onnx"))
    vectors = np.empty((len(texts), 384))
    for rows in np.array_split(np.argsort(list(map(len, texts))), len(texts) // 32):
        batch = tokenizer.encode_batch([texts[row] for row in rows])
        ids, mask = np.array([e.ids for e in batch]), np.array([e.attention_mask for e in batch])
        hidden = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
        vectors[rows] = (hidden * mask[:, :, None]).sum(axis=1)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def logistic(known: np.ndarray, marks: np.ndarray, unknown: np.ndarray) -> np.ndarray:
    with warnings.catch_warnings(action="ignore"):  # about codes that no coded answer has
        return OneVsRestClassifier(LogisticRegression(class_weight="balanced")).fit(known, marks).predict(unknown)


def quality(answers: pd.DataFrame, codebook: Path) -> None:
    names = read_codebook(codebook).names
    truth, vectors = marks_of(answers["codes"], names), whole_answer_vectors(answers["text"].tolist())
    for count, target in TARGETS.items():
        scores, caught = {}, []
        for seed in SEEDS:
            table = partly_coded(answers, count, seed)
            rest = (table["codes"] == "").to_numpy()
            ranked = suggest_codes(table, codebook, seed=seed).suggestions.set_index("id")["codes"]
            found = {"ours": marks_of(ranked[table["id"][rest]], names)}
            if count:
                words = TfidfVectorizer(sublinear_tf=True).fit(table["text"][~rest]).transform(table["text"])
                found["TF-IDF + logistic"] = logistic(words[~rest], truth[~rest], words[rest])
                found["encoder + logistic"] = logistic(vectors[~rest], truth[~rest], vectors[rest])
            for name, marks in found.items():
                f1 = [f1_score(truth[rest], marks, average=mean, zero_division=0) for mean in ("macro", "micro")]
                scores.setdefault(name, []).append(f1)
            errors = pd.Series((found["ours"] != truth[rest]).sum(axis=1), table["id"][rest])[ranked.index]
            caught.append(errors[: len(errors) // 5].sum() / errors.sum())
        means = {name: np.mean(runs, axis=0) for name, runs in scores.items()}
        figures = "; ".join(f"{name} {macro:.3f} / {micro:.3f}" for name, (macro, micro) in means.items())
        verdicts = " / ".join("met" if met else "MISSED" for met in means["ours"] >= target)
        print(f"{count} coded, macro / micro F1: {figures} (target {target[0]} / {target[1]}: {verdicts})")
        print(f"  the first fifth of the ranking holds {np.mean(caught):.0%} of the wrong marks")


def speed(answers: pd.DataFrame, codebook: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        file, out = Path(scratch, "answers.csv"), Path(scratch, "out.csv")
        partly_coded(answers, 300, 0).to_csv(file, index=False)
        ours = [sys.executable, "-m", "altruism.cli", "survey", "suggest", file, "--codebook", codebook, "--out", out]

        def run(command: list, cache: str) -> None:
            subprocess.run(command, check=True, capture_output=True, env={**os.environ, "HF_ASSETS_CACHE": cache})

        seconds = best_seconds(
            {
                "first": lambda: run(ours, tempfile.mkdtemp(dir=scratch)),
                "again": lambda: run(ours, scratch),
                "script": lambda: run([sys.executable, __file__, "--script", file, codebook], scratch),
            }
        )
    rate = len(answers) / seconds["first"]
    verdict = "met" if rate >= ANSWERS_A_SECOND else "MISSED"
    print(f"whole command, nothing cached: {rate:,.0f} answers a second (target {ANSWERS_A_SECOND}, {verdict})")
    for name in ("first", "again"):
        print_ratio(f"survey suggest, {name}", seconds[name], "encoder + logistic script", seconds["script"], 2)


def script(file: str, codebook: str) -> None:
    table = pd.read_csv(file, dtype=str, keep_default_na=False)
    vectors, coded = whole_answer_vectors(table["text"].tolist()), (table["codes"] != "").to_numpy()
    logistic(vectors[coded], marks_of(table["codes"][coded], pd.read_csv(codebook)["code"].tolist()), vectors[~coded])


def nhs_comments() -> tuple[pd.DataFrame, Path]:
    folder = Path(sys.argv[1]) if sys.argv[1:] else FOLDER
    if not (folder / "nhs_fft.csv").exists():
        sys.exit(f"{folder} does not hold nhs_fft.csv. Name the folder that does.")
    answers = pd.read_csv(folder / "nhs_fft.csv", dtype=str, keep_default_na=False)
    return answers.assign(codes=answers["codes"].replace("", "none")), folder / "nhs_fft_codebook.csv"


if __name__ == "__main__":
    if sys.argv[1:2] == ["--script"]:
        script(*sys.argv[2:])
    else:
        quality(*nhs_comments())
        speed(*nhs_comments())
