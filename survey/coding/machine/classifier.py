"""The chance that each code applies to each answer, from the codebook and whatever has been coded.

Each code's description gives a first guess. Kernel ridge regression learns from the coded answers, with the
descriptions as extra examples. One logistic regression, shared by all codes so that rare ones borrow from
common ones, turns its leave-one-out scores into probabilities. Similar answers then share their evidence.
"""

import numpy as np
from scipy.special import expit, logit, softmax
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from .features import Features
from .ridge import Ridge

FOLDS = 10
MOST_EXAMPLES = 3_000
"""Coded answers that are learnt from. Time grows with the cube of this, and quality has levelled off by then."""

_SHARPNESS = 20
_NO_CODE_SIMILARITY = 0.2
_GUESS_THRESHOLD = 0.2
_DESCRIPTION_WEIGHT = 2
_SMOOTHING_PENALTY = 3
_SMOOTHING_ANSWERS = 2_000
_GUESS_WORTH = 5
_SIGNAL_SCALE = 0.3**0.5
"""Scaling the inputs down strengthens the penalty, whose parameter differs between scikit-learn releases."""


@threadpool_limits.wrap(limits=1)  # on matrices this small, threads mostly wait for each other
def probabilities(features: Features, marks: np.ndarray, seed: int = 0) -> np.ndarray:
    """Answers by codes, like `marks`, which holds 1, 0 or NaN. No answer's own marks bear on its row.

    Ten models each leave out a tenth of the coded answers and score those. The rest get the models' mean.
    """
    random = np.random.default_rng(seed)
    smoother = Ridge.on(features, random.permutation(features.answers)[:_SMOOTHING_ANSWERS], _SMOOTHING_PENALTY)
    resemblance = _resemblance(features)
    no_code = np.full((features.answers, 1), _NO_CODE_SIMILARITY)
    guess = _smoothed(softmax(_SHARPNESS * np.hstack([resemblance, no_code]), axis=1)[:, :-1], smoother, 0.8)
    if not len(coded := _examples(marks, random)):
        return guess
    ridge = Ridge.on(features, np.concatenate([coded, features.answers + np.arange(marks.shape[1])]), penalty=1)
    folds = np.array_split(coded, min(FOLDS, len(coded)))
    mean, held_out = np.zeros(marks.shape), []
    for fold in folds:
        blind = ridge.keeping(~np.isin(ridge.examples, fold))
        learnt = _smoothed(_learn(blind, marks[blind.answers], resemblance, guess), smoother, 0.5)
        evidence = (~np.isnan(marks[blind.answers])).sum(axis=0)
        chances = guess + (learnt - guess) * evidence / (evidence + _GUESS_WORTH)
        mean += chances / len(folds)
        held_out.append(chances[fold])
    mean[coded] = np.vstack(held_out)
    return mean


def thresholds(chances: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """For each code, the cut with the highest expected F1. A code that has no marks yet gets a fixed one."""
    ranked = -np.sort(-chances, axis=0)
    expected_f1 = ranked.cumsum(axis=0) / (np.arange(1, len(ranked) + 1)[:, None] + ranked.sum(axis=0))
    best = ranked[expected_f1.argmax(axis=0), np.arange(ranked.shape[1])]
    # Some answer always ranks first, which is no reason to suggest a code that fits none.
    return np.where(np.isnan(marks).all(axis=0), _GUESS_THRESHOLD, best.clip(0.05, 0.5))


def _resemblance(features: Features) -> np.ndarray:
    """How like each code's description each answer is: as a whole, in its best clause, and in spelling."""
    answers, meaning, spelling = features.answers, features.meaning, features.spelling
    whole, clause = (
        meaning[:answers] @ meaning[answers:].T,
        features.best_clause(features.clauses @ meaning[answers:].T),
    )
    return (whole + clause) / 2 + (spelling[:answers] @ spelling[answers:].T).toarray() / 4


def _smoothed(chances: np.ndarray, smoother: Ridge, weight: float) -> np.ndarray:
    """Each answer's chances, moved by `weight` towards those of the answers like it, coded or not."""
    level = chances.mean(axis=0)
    smooth = (level + smoother.scores(chances[smoother.examples] - level)).clip(0, 1)
    return chances + weight * (smooth - chances)


def _examples(marks: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The coded answers, shuffled. If there are too many, those with a code's few marks are the last to go."""
    seen = ~np.isnan(marks)
    coded = random.permutation(np.flatnonzero(seen.any(axis=1)))
    scarcity = (seen[coded] / seen.sum(axis=0).clip(1)).max(axis=1)
    return random.permutation(coded[np.argsort(-scarcity, kind="stable")[:MOST_EXAMPLES]])


def _learn(ridge: Ridge, taught: np.ndarray, resemblance: np.ndarray, guess: np.ndarray) -> np.ndarray:
    rows, seen = ridge.answers, ~np.isnan(taught)
    ones, marked = np.nansum(taught, axis=0), seen.sum(axis=0)
    if not 0 < ones.sum() < marked.sum():
        return (ones + guess * _GUESS_WORTH) / (marked + _GUESS_WORTH)
    targets = np.vstack([np.where(seen, taught, guess[rows]), _DESCRIPTION_WEIGHT * np.eye(len(ones))])
    whole, clause = ridge.left_out_scores(targets)
    clause -= clause.mean(axis=0)
    signals = [
        whole,
        whole - whole.max(axis=1, keepdims=True),
        clause,
        clause / (clause.std(axis=0) + 1e-6),
        resemblance,
        guess,
        ridge.features.log_length[:, None],
        logit((ones + 1) / (marked + 2))[None, :],
    ]
    signals = [_SIGNAL_SCALE * (signal - signal.mean()) / (signal.std() + 1e-6) for signal in signals]
    signals = [np.broadcast_to(signal, guess.shape) for signal in signals]
    calibration = LogisticRegression().fit(np.column_stack([s[rows][seen] for s in signals]), taught[seen])
    return expit(sum(map(np.multiply, calibration.coef_[0], signals)) + calibration.intercept_)
