import json
from dataclasses import asdict, replace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from theory_cases import D1, D1_ALPHA, D1_MEMBERS, block_case, seeds

from altruism import theory
from altruism.theory.provable_eta import why_declined

KNOWN = theory.Parameters(sigma=10, alpha=D1_ALPHA, n_popular=2, asv=10, av=50, kappa=1, size=100)


def test_example_d1_gives_the_published_eta_from_the_matrix_alone():
    known = theory.parameters(theory.majority_minority(D1), 2, D1_MEMBERS, D1_ALPHA)
    assert asdict(known) == pytest.approx(asdict(KNOWN))
    assert theory.algorithm_1(known) == pytest.approx(0.886, abs=5e-4)
    assert theory.provable_range(known) == pytest.approx((0.771883, 1), abs=1e-6)


def test_every_branch_agrees_with_the_reference(shared):
    for name, case in json.loads((shared / "golden.json").read_text())["algorithm_1"].items():
        assert theory.algorithm_1(theory.Parameters(**case["inputs"])) == pytest.approx(case["eta"], rel=1e-12), name


@given(st.builds(theory.Parameters, *[st.floats(0.5, 12)] * 7))
def test_it_declines_only_where_no_eta_meets_the_sufficient_conditions(known):
    if eta := theory.algorithm_1(known):
        assert 0 < eta < known.kappa
        assert known.slack(eta) > 0
    else:
        assert all(known.slack(eta) <= 0 for eta in np.linspace(0, known.kappa, 500)[1:-1])


@given(seeds)
def test_theorem_3_3_its_eta_is_effective(seed):
    case = block_case(seed, provable=True)
    eta = theory.algorithm_1(theory.parameters(case.blocks, case.item, case.members, case.alpha))
    assume(eta > 0)
    assert case.is_effective(case.members, eta)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"n_popular": 1, "av": 100}, "one popular item, its bound"),
        ({"size": 50}, "lean so much on one popular item"),
        ({"size": 10, "av": 5}, "least top rating is 1"),
        ({"sigma": 6}, "popular items stay above alpha"),
    ],
)
def test_it_says_why_it_declines(change, reason):
    assert theory.algorithm_1(replace(KNOWN, **change)) == 0
    assert reason in why_declined(replace(KNOWN, **change))
