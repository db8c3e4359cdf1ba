"""Do the intervals of themes and of agreement cover the truth, and how wide are they?

    python benchmarks/prevalence.py [FOLDER]

The last part runs the real classifier on the comments that benchmarks/suggestions.py describes.
"""

import itertools

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from suggestions import marks_of, nhs_comments

from altruism.survey import read_codebook
from altruism.survey.coding.machine.classifier import probabilities, thresholds
from altruism.survey.coding.machine.encoder import Encoder
from altruism.survey.coding.machine.features import features_of
from altruism.survey.coding.results.prevalence import evidence_of, prevalence
from altruism.survey.coding.results.reliability import reliability
from altruism.survey.intervals import wilson
from altruism.survey.settings.coding import DEFAULT_ENCODER

ANSWERS = 3_000
RUNS, REAL_RUNS = 2_000, 40
SEPARATIONS = {"useless": 0, "fair": 2, "good": 3}
"""How many standard deviations lie between the scores of answers with a theme and without."""
MACHINES = {
    "nearly perfect": (0.98, 0.005),
    "good": (0.9, 0.02),
    "adds codes": (0.98, 0.2),
    "misses codes": (0.5, 0.002),
    "useless": (0.3, 0.3),
    "contrary": (0.1, 0.9),
}
"""How often an imported 1 or 0 gives the code to an answer with the theme, and to one without."""
TARGET = 0.94


def trial(truth: np.ndarray, sampled: np.ndarray, scores: np.ndarray, cut: float, share: float) -> dict[str, float]:
    ours = prevalence(evidence_of(np.where(sampled, truth, np.nan), sampled, scores), np.zeros_like(sampled))
    counted = np.where(sampled, truth, scores >= cut).sum()
    lows, highs = wilson([truth[sampled].sum(), counted], [sampled.sum(), len(truth)])
    alone, naive = (lows <= share) & (share <= highs)
    covered = {"covers": ours.low <= share <= ours.high, "sample alone": alone, "machine codes counted": naive}
    return {**covered, "width": ours.high - ours.low, "width alone": highs[0] - lows[0]}


def summarise(title: str, trials: list[dict], by: list[str]) -> None:
    means = pd.DataFrame(trials).groupby(by, sort=False).mean()
    means["narrower by"] = 1 - means.pop("width") / means.pop("width alone")
    least = means["covers"].min()
    print(f"{title}\n{means.to_string(float_format='{:.1%}'.format)}")
    print(f"least coverage {least:.1%} (target {TARGET:.0%}, {'met' if least >= TARGET else 'MISSED'})\n")


def generated(random: np.random.Generator) -> None:
    trials = []
    for coded, share, (name, gap) in itertools.product((100, 300), (0.01, 0.05, 0.25), SEPARATIONS.items()):
        for _ in range(RUNS):
            truth = random.random(ANSWERS) < share
            # Too high by one on the logit scale, as a classifier's scores may well be.
            scores = expit(max(gap, 0.5) * (gap * (truth - 0.5) + random.normal(size=ANSWERS)) + logit(share) + 1)
            found = trial(truth, np.arange(ANSWERS) < coded, scores, 0.5, share)
            trials.append({"coded": coded, "share": f"{share:.0%}", "suggestions": name, **found})
    summarise(f"Generated answers, {RUNS:,} runs a row", trials, ["coded", "share", "suggestions"])


def imported(random: np.random.Generator) -> None:
    trials = []
    for (name, rates), coded, share in itertools.product(MACHINES.items(), (50, 100, 300), (0.02, 0.1, 0.3, 0.6)):
        for _ in range(RUNS):
            truth = random.random(ANSWERS) < share
            codes = (random.random(ANSWERS) < np.where(truth, *rates)).astype(float)
            found = trial(truth, np.arange(ANSWERS) < coded, codes, 0.5, share)
            trials.append({"machine": name, "coded": coded, "share": f"{share:.0%}", **found})
    summarise(f"Generated machine codes of 1 and 0, {RUNS:,} runs a row", trials, ["machine", "coded", "share"])


def agreement(random: np.random.Generator, slips: float = 0.05) -> None:
    print("Coverage of alpha's interval; each coder slips on 5% of answers")
    for answers, coders, share in itertools.product((30, 200), (2, 3), (0.1, 0.4)):
        ones = share * (1 - slips) + (1 - share) * slips
        alpha = 1 - slips * (1 - slips) / (ones * (1 - ones))
        marks = (random.random((500, answers, 1)) < share) ^ (random.random((500, answers, coders)) < slips)
        found = [figures for figures in map(reliability, marks.astype(float)) if not np.isnan(figures.alpha)]
        covered = np.mean([figures.alpha_low <= alpha <= figures.alpha_high for figures in found])
        print(f"{answers} answers, {coders} coders, share {share:.0%}: {covered:.1%}")
    print()


def real(random: np.random.Generator) -> None:
    answers, file = nhs_comments()
    codebook = read_codebook(file)
    truth = marks_of(answers["codes"], codebook.names)
    features = features_of(answers["text"].tolist(), codebook.codes, Encoder(DEFAULT_ENCODER).encode)
    trials = []
    for coded, _ in itertools.product((100, 300), range(REAL_RUNS)):
        sampled = random.permutation(len(truth)) < coded
        marks = np.where(sampled[:, None], truth, np.nan)
        scores = probabilities(features, marks)
        for has, score, cut in zip(truth.T, scores.T, thresholds(scores, marks), strict=True):
            kind = "5% or more" if has.mean() >= 0.05 else "under 5%"
            trials.append({"coded": coded, "codes": kind, **trial(has, sampled, score, cut, has.mean())})
    summarise(f"Real comments, {REAL_RUNS} samples of each size, {truth.shape[1]} codes", trials, ["coded", "codes"])


if __name__ == "__main__":
    for part in (generated, imported, agreement, real):
        part(np.random.default_rng(0))
