import json
import math
from collections import Counter
from dataclasses import astuple, replace

import numpy as np
import pytest
from hypothesis import assume, given
from theory_cases import D1, D1_ALPHA, D1_MEMBERS, block_case, seeds

from altruism import theory

TRUTH = theory.parameters(theory.majority_minority(D1), 2, D1_MEMBERS, D1_ALPHA)
GRID = theory.robustness_grid(TRUTH, range(5, 16), range(50, 151, 10))


def test_figure_2_leaves_an_overestimated_size_unproved_though_effective():
    answers = [answer for row in GRID for answer in row]
    assert Counter(answer.standing for answer in answers) == {"proved": 46, "unproved": 13, "declined": 62}
    assert GRID[5][-1].standing == "unproved"
    for eta in {answer.eta for answer in answers} - {0}:
        assert theory.recommend(theory.uprate(D1, D1_MEMBERS, 2, eta), D1_ALPHA).welfare(D1) == 210


def test_figure_2_agrees_with_the_reference(shared):
    reference = json.loads((shared / "golden.json").read_text())["example_d1"]["figure_2"]
    letters = {"proved": "C", "unproved": "u", "declined": "-"}
    drawn = ["".join(letters[answer.standing] for answer in row) for row in GRID]
    assert drawn == [reference[str(sigma)] for sigma in range(5, 16)]


@pytest.mark.parametrize("wrong", [[1, 1, 1, 1, 1, 0, 1], [0, 0, 0, 0, 1, 0, 1]], ids=["theorem 3.4", "corollary D.1"])
@given(seed=seeds)
def test_a_certified_estimate_gives_an_effective_eta(wrong, seed):
    case = block_case(seed, provable=True)
    truth = theory.parameters(case.blocks, case.item, case.members, case.alpha)
    error = np.random.default_rng(seed).normal(size=7) * wrong
    error *= 0.9 * theory.certified_radius(case.ratings, truth) / np.linalg.norm(error)
    estimate = theory.Parameters(*(astuple(truth) + error))
    assume(theory.is_certified(case.ratings, estimate, truth))
    assert truth.slack(theory.algorithm_1(estimate)) > 0
    assert case.is_effective(case.members, theory.algorithm_1(estimate))


def test_the_radius_has_eta_squared_in_its_lipschitz_constant():
    eta = theory.algorithm_1(TRUTH)
    slack = 100 * eta**2 + 10 - eta * 2**0.5 * 50 - 15
    assert theory.certified_radius(D1, TRUTH) == pytest.approx(slack / math.sqrt(800 + 2500 * eta**2 + 4 * eta**2))


def test_the_distance_and_not_its_square_is_compared_with_the_radius():
    estimate = replace(TRUTH, size=100.3)
    assert 0.3**2 < theory.certified_radius(D1, estimate) < 0.3
    assert not theory.is_certified(D1, estimate, TRUTH)


@pytest.mark.parametrize("change", [{"sigma": 11}, {"n_popular": 0.5}, {"n_popular": 5, "av": 20}, {"size": 10}])
def test_there_is_no_certificate_outside_the_region_or_without_an_eta(change):
    assert theory.certified_radius(D1, replace(TRUTH, **change)) == 0
