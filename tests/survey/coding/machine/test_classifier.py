import numpy as np
import pytest
from coding_studies import PHRASES, generated_answers, truth

from altruism.survey import read_codebook
from altruism.survey.coding.machine.classifier import probabilities
from altruism.survey.coding.machine.encoder import Encoder
from altruism.survey.coding.machine.features import features_of
from altruism.survey.coding.machine.ridge import Ridge

TEXTS = generated_answers(60)
TRUTH = np.array([[truth(text, name) for name in PHRASES] for text in TEXTS], float)


@pytest.fixture
def features(study, encoder):
    return features_of(TEXTS, read_codebook(study).codes, Encoder(encoder).encode)


def test_an_answers_own_marks_do_not_bear_on_its_score(features):
    marks = np.where(np.arange(60)[:, None] < 30, TRUTH, np.nan)
    before = probabilities(features, marks)
    marks[7] = 1 - marks[7]
    after = probabilities(features, marks)
    np.testing.assert_array_equal(after[7], before[7])
    assert not np.allclose(after[40], before[40])


def test_leave_one_out_scores_equal_those_of_refitting(features):
    rows, random = np.r_[0:20, 60:63], np.random.default_rng(0)
    targets = random.random((23, 3))
    kept = np.arange(23) % 5 != 4
    whole, clause = Ridge.on(features, rows, 1).keeping(kept).left_out_scores(targets[kept])
    kept[3] = False
    kernel = features.kernel(np.arange(63)) + 0.1
    weights = np.linalg.solve(kernel[np.ix_(rows[kept], rows[kept])] + np.eye(kept.sum()), targets[kept])
    assert whole[3] == pytest.approx(kernel[3, rows[kept]] @ weights, abs=1e-4)
    clauses = features.clauses[features.parts[[3]].indices]
    assert clause[3] == pytest.approx((clauses @ features.meaning[rows[kept]].T @ weights).max(axis=0), abs=1e-4)


@pytest.mark.parametrize("marks", [[[0, 0, 0]], [[1, 1, 1]] * 3, [[0, 0, 0]] * 25, [[1, np.nan, 0], [0, np.nan, 0]]])
def test_scant_or_one_sided_coding_still_gives_probabilities(features, marks):
    chances = probabilities(features, np.vstack([marks, np.full((60 - len(marks), 3), np.nan)]))
    assert ((chances >= 0) & (chances <= 1)).all()
