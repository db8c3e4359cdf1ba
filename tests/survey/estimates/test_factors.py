"""Factor analysis and omega, on items whose correlations are exactly those of a known model."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from altruism.data.errors import InputError
from altruism.reports.sections.survey import survey_part
from altruism.survey import Factors, analyse, factors, scales
from altruism.survey.estimates.estimators.factors import parallel_analysis
from altruism.survey.estimates.variables.variates import NotEstimableError

PATTERN = np.array([[0.8, 0], [0.7, 0], [0.8, 0], [-0.6, 0], [0, 0.7], [0, 0.6], [0, 0.5]])
BETWEEN = np.array([[1, 0.4], [0.4, 1]])
DECLARED = '[[survey.factors]]\nitems = "q*"\n'


def implied(pattern, between=None):
    common = pattern @ (np.eye(pattern.shape[1]) if between is None else between) @ pattern.T
    return common + np.diag(1 - common.diagonal())


def exactly(correlations, size=400):
    noise = np.random.default_rng(0).normal(size=(size, len(correlations)))
    square = np.linalg.qr(noise - noise.mean(axis=0))[0] * size**0.5
    return pd.DataFrame(square @ np.linalg.cholesky(correlations).T).add_prefix("q")


@pytest.fixture
def frame():
    return exactly(implied(PATTERN, BETWEEN))


def test_an_oblique_model_is_recovered(frame):
    found = factors(frame, "q*")
    np.testing.assert_allclose(found.loadings, PATTERN, atol=1e-4)
    np.testing.assert_allclose(found.correlations, BETWEEN, atol=1e-4)
    np.testing.assert_allclose(found.uniquenesses, 1 - np.sum(PATTERN**2, axis=1), atol=1e-5)
    np.testing.assert_allclose(found.variance, np.mean(PATTERN**2, axis=0), atol=1e-4)
    assert found.summary[["df", "p", "suggested"]].iloc[0].tolist() == pytest.approx([8, 1, 2])
    assert "2 factors explained 46.1%" in str(found.findings()[0]) and not str(found.warnings())
    assert found.tidy().pivot(index="term", columns="factor", values="estimate").equals(found.loadings)


def test_varimax_recovers_unrelated_factors():
    found = factors(exactly(implied(PATTERN)), "q*", 2, rotation="varimax")
    np.testing.assert_allclose(found.loadings, PATTERN, atol=1e-4)
    np.testing.assert_allclose(found.correlations, np.eye(2), atol=1e-9)


@given(st.integers(0, 10**6), st.integers(1, 3), st.sampled_from(["oblimin", "varimax", "none"]))
def test_a_fit_solves_the_likelihood_equations_under_any_rotation(seed, count, rotation):
    random = np.random.default_rng(seed)
    values = random.normal(size=(80, 2)) @ random.normal(size=(2, 7)) + random.normal(size=(80, 7))
    found = factors(pd.DataFrame(values).add_prefix("q"), "q*", count, rotation=rotation)
    loadings, observed = found.loadings.to_numpy(), np.corrcoef(values.T)
    model = loadings @ found.correlations.to_numpy() @ loadings.T + np.diag(found.uniquenesses)
    slope = np.linalg.solve(model, model - observed) @ np.linalg.inv(model)
    assert np.abs(slope @ loadings).max() < 1e-6
    assert np.abs(slope.diagonal()[~found.loadings.index.isin(found.heywood)]).max() < 1e-3
    misfit = np.linalg.slogdet(model)[1] - np.linalg.slogdet(observed)[1] + np.trace(np.linalg.solve(model, observed))
    assert found.summary["statistic"].item() == pytest.approx((79 - 19 / 6 - 2 * count / 3) * (misfit - 7))
    assert found.variance.is_monotonic_decreasing and (loadings.sum(axis=0) >= 0).all()


def test_kmo_is_its_definition_by_residuals(frame):
    values, plain, partial = frame.to_numpy(), 0, 0
    for pair in zip(*np.triu_indices(7, 1), strict=True):
        others, both = np.delete(values, pair, axis=1), values[:, pair]
        plain += np.corrcoef(both.T)[0, 1] ** 2
        partial += np.corrcoef((both - others @ np.linalg.lstsq(others, both, rcond=None)[0]).T)[0, 1] ** 2
    assert factors(frame, "q*").kmo == pytest.approx(plain / (plain + partial))


def test_chance_is_what_rows_of_unrelated_items_give():
    rows = np.random.default_rng(1).normal(size=(3000, 6, 40))
    expected = np.quantile([np.linalg.eigvalsh(np.corrcoef(each))[::-1] for each in rows], 0.95, axis=0)
    first, again, other = (parallel_analysis(np.eye(6), 40, seed).chance for seed in (0, 0, 1))
    np.testing.assert_allclose(first, expected, atol=0.03)
    assert first.tolist() == again.tolist() != other.tolist()


def test_a_count_that_another_seed_could_change_is_called_borderline(frame):
    loading = ((parallel_analysis(np.eye(4), 400, 0).chance[0] - 1) / 3 + 1e-6) ** 0.5
    assert "borderline" in repr(factors(exactly(implied(np.full((4, 1), loading))), "q*"))
    assert "borderline" not in repr(factors(frame, "q*"))


def test_whole_weights_count_as_copies_and_the_caption_says_so(frame):
    weights = np.arange(400) % 3 + 1
    found = factors(frame.assign(w=weights), "q*", 2, weights="w")
    np.testing.assert_allclose(
        found.loadings, factors(frame.loc[frame.index.repeat(weights)], "q*", 2).loadings, atol=1e-4
    )
    assert "(weighted)" in repr(found) and "exact fit" not in repr(found)


def test_a_persons_repeats_do_not_lower_chance(frame):
    twice = factors(pd.concat([frame.assign(who=range(400))] * 2), "q*", person="who")
    np.testing.assert_allclose(twice.eigenvalues["chance"], factors(frame, "q*").eigenvalues["chance"])


def test_a_heywood_case_is_named(altruism, tmp_path):
    """The first item's loading would be the root of 0.8 x 0.8 / 0.5, which is above 1."""
    frame = exactly(np.array([[1, 0.8, 0.8], [0.8, 1, 0.5], [0.8, 0.5, 1]]))
    found = factors(frame, "q*")
    assert found.heywood == ["q0"] and "leaves “q0” with no unique variance" in str(found.findings()[0])
    assert "Heywood" in repr(scales(frame))
    frame.to_csv(tmp_path / "items.csv", index=False)
    assert "Heywood" in altruism("survey", "factors", tmp_path / "items.csv", "q*", "--csv").err


def test_more_factors_than_the_items_can_tell_apart_are_not_fitted():
    found = factors(exactly(implied(PATTERN[[0, 1, 4, 5]], BETWEEN / 2 + np.eye(2) / 2)), "q*")
    assert found.count == 1 and "suggested 2 factors" in repr(found) and "can tell apart" in repr(found)


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"count": 4}, "7 items can tell apart at most 3 factors"),
        ({"count": 0}, "count"),
        ({"items": ["q0", "q1", "Q1"]}, "three items or more"),
        ({"rotation": "promax"}, "'oblimin', 'varimax' or 'none'"),
        ({"seed": "x"}, "`seed` is a whole number"),
    ],
)
def test_bad_input_is_named(frame, asked, message):
    with pytest.raises(InputError, match=message):
        factors(frame, **{"items": "q*"} | asked)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda frame: frame.eval("q7 = q0 + q4"), "singular: one of “q0”, “q4” and “q7”"),
        (lambda frame: frame.assign(q2=1.5), "“q2” does not vary"),
        (lambda frame: frame.head(7), "more people than items"),
        (lambda frame: exactly(np.eye(5)), "no factor that beats chance"),
    ],
)
def test_data_that_cannot_support_it_says_why(frame, change, message):
    with pytest.raises(NotEstimableError, match=message):
        factors(change(frame), "q*")


def test_a_study_a_file_a_frame_and_the_command_agree(frame, study_of, altruism):
    study = study_of(DECLARED, frame := frame.round(1))
    (declared,) = (survey := analyse(study)).of(Factors)
    printed = pd.read_csv(io.StringIO(altruism("survey", "factors", study / "1.csv", "q*", "--csv").out))
    for found in (declared.tidy(), factors(study, "q*").tidy(), printed):
        np.testing.assert_allclose(found["estimate"], factors(frame, "q*").tidy()["estimate"], atol=1e-6)
    assert any("factor analysis" in str(finding) for finding in survey_part(survey).findings)


def test_four_people_are_hidden(frame, study_of):
    (found,) = analyse(study_of(DECLARED + "count = 1", frame.iloc[:4, :3].round(2))).of(Factors)
    assert found.tidy()[["estimate", "uniqueness", "n"]].isna().all(axis=None) and np.isnan(found.kmo)
    assert "hidden" in str(found.findings()[0]) and found.figure() is None


def test_an_item_that_three_people_tick_is_hidden_with_all_that_would_give_it(frame, study_of):
    found = factors(study_of("", frame.round(1).assign(q7=["Yes"] * 3 + ["No"] * 397)), "q*", 2)
    assert found.uniquenesses.isna().tolist() == [False] * 7 + [True]
    assert found.variance.isna().all() and found.eigenvalues["eigenvalue"].isna().all() and "hidden" in repr(found)


def test_omega_is_the_common_share_of_the_standardised_sum(frame):
    found = scales(frame * np.arange(1, 8), items=["q0", "q1", "q2", "q3"], reverse="q3")
    assert found.reliability["omega"].item() == pytest.approx(2.9**2 / (2.9**2 + 4 - 2.13), abs=1e-6)
    assert "ω = .82" in repr(found)


def test_omega_is_alpha_where_the_loadings_are_equal():
    found = scales(exactly(implied(np.full((5, 1), 0.6)))).reliability
    assert found["omega"].item() == pytest.approx(found["alpha"].item(), abs=1e-6)


@pytest.mark.parametrize("third", [{}, {"q2": 1.5}, {"q2": lambda frame: frame["q0"]}], ids=["none", "same", "copy"])
def test_a_scale_without_an_omega_keeps_its_alpha(frame, third):
    found = scales(frame[["q0", "q1"]].assign(**third))
    assert found.reliability[["alpha", "omega"]].iloc[0].isna().tolist() == [False, True]
    assert "Omega needs three or more items" in repr(found)


def test_real_items_as_in_r(shared):
    expected = json.loads((shared / "data/models/expected.json").read_text())["bfi"]
    file, uniquenesses = shared / "data/scales/bfi.csv", expected["five_factor_uniquenesses"]
    found = factors(file, list(uniquenesses))
    assert found.uniquenesses.to_dict() == pytest.approx(uniquenesses, abs=2e-5)
    assert [found.summary["base"].item(), found.kmo] == pytest.approx([expected["n"], expected["kmo"]])
    agreeable = scales(file, items=list(uniquenesses)[:5], reverse="A1")
    assert agreeable.reliability["omega"].item() == pytest.approx(expected["agreeable_omega"], abs=2e-5)


R_LOADINGS = {
    "oblimin": {
        "A1": [0.19862, -0.39411, 0.04443, -0.16355, -0.03121],
        "E1": [-0.09005, -0.10416, 0.09392, 0.56368, -0.10435],
    },
    "varimax": {
        "A1": [0.10344, 0.04450, 0.00481, -0.39300, -0.05666],
        "E1": [0.03479, -0.58750, 0.03004, -0.11894, -0.06722],
    },
}
"""From `psych::fa(items, 5, fm = "ml")` and `factanal(items, 5, control = list(rotate = list(eps = 1e-12)))`."""


@pytest.mark.parametrize("rotation", R_LOADINGS)
def test_rotated_loadings_as_in_r(shared, rotation):
    items = [f"{trait}{number}" for trait in "ACENO" for number in range(1, 6)]
    found = factors(shared / "data/scales/bfi.csv", items, 5, rotation=rotation)
    np.testing.assert_allclose(found.loadings.loc[["A1", "E1"]], list(R_LOADINGS[rotation].values()), atol=5e-5)
    assert found.summary[["statistic", "df"]].iloc[0].tolist() == pytest.approx([1490.587, 185], abs=1e-3)
