"""Real answers, analysed from a study, a file and a DataFrame, against what R's psych, survey and sandwich give."""

import json

import pandas as pd
import pytest

from altruism.survey import (
    add_wave,
    analyse,
    banner_book,
    compare,
    crosstab,
    init_study,
    regress,
    respondent_data,
    scales,
)

BFI = """
[survey.scale.agreeable]
items = ["A1", "A2", "A3", "A4", "A5"]
reverse = ["A1"]
range = [1, 6]
"""
WEIGHTED = """
[survey.weights]
column = "weight"
[[survey.crosstab]]
questions = "A3"
by = "gender"
[[survey.regression]]
outcome = "agreeable"
predictors = ["gender", "age"]
reference = { gender = "Man" }
[[survey.regression]]
outcome = "A3"
answer = 6
predictors = ["gender", "age"]
reference = { gender = "Man" }
"""
GARCIA = """
[[survey.regression]]
outcome = "liking"
predictors = "protest*sexism"
errors = "classical"
[[survey.regression]]
outcome = "liking"
predictors = ["protest", "sexism", "protest:sexism"]
"""


def close(expected):
    return pytest.approx(expected, rel=2e-5, abs=0)


@pytest.fixture
def expected(shared):
    return json.loads((shared / "data/scales/expected.json").read_text())


@pytest.fixture
def drafted(shared, tmp_path):
    def draft(name, settings):
        study = init_study(tmp_path / "study", shared / f"data/scales/{name}.csv")
        study.file.write_text(study.file.read_text(encoding="utf-8") + settings, encoding="utf-8")
        return study.folder

    return draft


def assert_groups(comparison, expected):
    for group in comparison.groups.to_dict("records"):
        assert {part: group[part] for part in expected[group["group"]]} == close(expected[group["group"]])


def assert_terms(fit, expected):
    found = {term.replace("[", "").replace("]", ""): row for term, row in fit.terms.set_index("term").iterrows()}
    assert found.keys() == expected.keys()
    for term, parts in expected.items():
        assert found[term][list(parts)].to_dict() == close(parts)


def test_a_scale_and_its_means(drafted, expected):
    study, expected = drafted("bfi", BFI), expected["bfi"]
    found, scale = scales(study), expected["agreeable"]
    assert found.reliability.iloc[0][["n", "alpha"]].tolist() == close([scale["n"], scale["alpha"]])
    assert found.items.set_index("item")["item_rest"].to_dict() == close(scale["item_rest"])
    by_gender, welch = compare(study, "agreeable", "gender"), expected["agreeable_by_gender"]["welch"]
    assert_groups(by_gender, expected["agreeable_by_gender"])
    assert by_gender.contrasts.iloc[0][list(welch)].to_dict() == close(welch)
    by_education, anova = compare(study, "agreeable", "education"), expected["agreeable_by_education"]["welch_anova"]
    assert_groups(by_education, expected["agreeable_by_education"])
    assert list(by_education.test[1:5]) == close([anova["F"], *anova["df"], anova["p"]])


def test_weighted_means_shares_and_models(drafted, expected):
    study, expected = drafted("bfi", BFI + WEIGHTED), expected["bfi"]["weighted"]
    means, by_gender = compare(study, "agreeable", "gender"), expected["agreeable_by_gender"]
    assert_groups(means, by_gender)
    assert [means.test.statistic, means.test.df, means.test.p] == close([by_gender[part] for part in ("t", "df", "p")])
    survey, table = analyse(study), expected["A3_by_gender"]
    assert (100 * survey.crosstabs["share"]).tolist() == close([*table["Man"].values(), *table["Woman"].values()])
    test, rao_scott = survey.crosstab_tests.iloc[0], table["rao_scott"]
    assert test[["statistic", "df", "df_error", "p"]].tolist() == close(
        [rao_scott["F"], *rao_scott["df"], rao_scott["p"]]
    )
    assert_terms(survey.regressions[0], expected["linear_agreeable"])
    assert_terms(survey.regressions[1], expected["logistic_A3_is_6"])


def test_an_experiment(drafted, expected):
    study, expected = drafted("garcia", GARCIA), expected["garcia"]
    assert_groups(by_arm := compare(study, "liking", "arm"), expected["liking_by_arm"])
    assert "None" in by_arm.groups["group"].tolist()
    welch = expected["protest_welch"]
    assert compare(study, "liking", "protest").contrasts.iloc[0][list(welch)].to_dict() == close(welch)
    classical, robust = analyse(study).regressions
    assert_terms(classical, expected["linear_classical"])
    assert_terms(robust, expected["linear_hc3"])


def test_a_panel(drafted, expected, shared):
    expected = expected["anxiety"]
    items = (shared / "data/scales/anxiety_1.csv").read_text().splitlines()[0].split(",")[1:]
    scale = f"[survey.scale.anxiety]\nitems = {items}\nreverse = {expected['reverse']}\nrange = {expected['range']}"
    study = drafted("anxiety_1", f"\n[survey]\npanel = true\n{scale}\n")
    for wave in "23":
        add_wave(study, shared / f"data/scales/anxiety_{wave}.csv", wave=wave)
    trends, change = analyse(study).trends, expected["wave_2_minus_1"]
    assert trends.means.query("question == 'anxiety'")["mean"].tolist() == close(expected["means"])
    assert trends.mean_changes.iloc[0][list(change)].to_dict() == close(change)
    assert respondent_data(study).data["person"].nunique() == 170


def read(shared, name):
    return pd.read_csv(shared / f"data/scales/{name}.csv", keep_default_na=False, na_values=[""])


@pytest.fixture(params=["DataFrame", "file"])
def held(request, tmp_path):
    """A table as the analyst may hold it."""

    def hold(frame):
        frame.to_csv(tmp_path / "held.csv", index=False)
        return frame if request.param == "DataFrame" else tmp_path / "held.csv"

    return hold


def test_a_scale_its_means_and_weighted_results_without_a_study(shared, expected, held):
    frame, expected, scale = read(shared, "bfi"), expected["bfi"], expected["bfi"]["agreeable"]
    found = scales(held(frame), **{part: scale[part] for part in ("items", "reverse", "range")})
    assert found.tidy().iloc[0][["n", "estimate"]].tolist() == close([scale["n"], scale["alpha"]])
    assert found.items.set_index("item")["item_rest"].to_dict() == close(scale["item_rest"])
    data, welch = (
        held(frame.assign(agreeable=found.scores["scale"].to_numpy())),
        expected["agreeable_by_gender"]["welch"],
    )
    assert compare(data, "agreeable", "gender").contrasts.iloc[0][list(welch)].to_dict() == close(welch)
    by_education, anova = compare(data, "agreeable", "education"), expected["agreeable_by_education"]["welch_anova"]
    assert_groups(by_education, expected["agreeable_by_education"])
    assert list(by_education.test[1:5]) == close([anova["F"], *anova["df"], anova["p"]])

    expected, table = expected["weighted"], expected["weighted"]["A3_by_gender"]
    assert_groups(means := compare(data, "agreeable", "gender", weights="weight"), expected["agreeable_by_gender"])
    assert [means.test.df, means.test.p] == close([expected["agreeable_by_gender"][part] for part in ("df", "p")])
    shares, percents = (
        crosstab(data, "A3", "gender", weights="weight").tidy(),
        [*table["Man"].values(), *table["Woman"].values()],
    )
    assert [*(100 * shares["estimate"]), shares["p"][0]] == close([*percents, table["rao_scott"]["p"]])
    cells = banner_book(data, "gender", weights="weight").cells.query(
        "question == 'A3' and by == 'gender' and kind == 'answer'"
    )
    assert cells.sort_values("group", kind="stable")["percent"].tolist() == close(percents)
    for formula, name in {"agreeable": "linear_agreeable", "I(A3 == 6)": "logistic_A3_is_6"}.items():
        assert_terms(
            regress(data, f"{formula} ~ gender + age", reference={"gender": "Man"}, weights="weight"), expected[name]
        )


def test_an_experiment_without_a_study(shared, expected, held):
    data, expected = held(read(shared, "garcia")), expected["garcia"]
    assert_groups(compare(data, "liking", "arm"), expected["liking_by_arm"])
    assert compare(data, "liking", "protest").test.p == close(expected["protest_welch"]["p"])
    assert_terms(regress(data, "liking ~ protest * sexism"), expected["linear_hc3"])
    assert_terms(regress(data, "liking ~ protest * sexism", errors="classical"), expected["linear_classical"])


def test_a_panel_without_a_study(shared, expected, held):
    frame, expected = pd.concat([read(shared, f"anxiety_{n}").assign(wave=n) for n in (1, 2, 3)]), expected["anxiety"]
    items = frame.drop(columns=["id", "wave"])
    frame["anxiety"] = scales(items, reverse=expected["reverse"], range=expected["range"]).scores["scale"]
    found, change = compare(held(frame), "anxiety", "wave", person="id"), expected["wave_2_minus_1"]
    assert found.groups["mean"].tolist() == close(expected["means"])
    assert found.contrasts.iloc[0][list(change)].to_dict() == close(change)
