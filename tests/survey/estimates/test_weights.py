"""Weights reach every estimate, with svy as a second opinion."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import svy
from scipy import stats
from surveys import write_study

from altruism.data.errors import InputError
from altruism.survey import analyse, compare, respondent_data, themes

COLUMN = '[survey.weights]\ncolumn = "w"\n'


@pytest.fixture
def people():
    random = np.random.default_rng(1)
    group, x = random.choice(["a", "b", "c"], 300), random.normal(size=300).round(3)
    score = (x + (group == "b") + random.normal(size=300)).round(3)
    answers = {"group": group, "x": x, "score": score, "said": np.where(score > 0.5, "Yes", "No")}
    return pd.DataFrame(answers | {"level": np.digitize(score, [-1, 0, 1]) + 1, "w": random.lognormal(0, 0.6, 300)})


def test_means_and_the_rao_scott_test_agree_with_svy(study_of, people):
    study = study_of(COLUMN + '[[survey.crosstab]]\nquestions = "said"\nby = "group"', people)
    sample = svy.Sample(pl.from_pandas(people), svy.Design(wgt="w"))
    theirs = sample.estimation.mean("score", by="group").to_polars().sort("group")
    ours = compare(study, "score", "group").groups
    assert ours[["mean", "se"]].to_numpy() == pytest.approx(theirs.select("est", "se").to_numpy())
    expected, test = sample.categorical.tabulate("said", "group").stats.f, analyse(study).crosstab_tests.iloc[0]
    assert test[["statistic", "df", "p"]].tolist() == pytest.approx([expected.value, expected.df_num, expected.p_value])


def test_whole_weights_give_the_estimates_of_repeated_rows(study_of, people):
    people["w"] = np.ceil(people["w"]).clip(1, 3).astype(int)
    settings = """[survey.headline]\nquestion = "said"
[[survey.correlation]]\nquestions = ["x", "score"]\nmethod = "spearman"
[[survey.paired]]\nfirst = "x"\nsecond = "score"
[[survey.regression]]\noutcome = "level"\nmodel = "ordinal"\npredictors = ["x", "group"]\nreference = { group = "a" }
"""

    def estimates(survey):
        slopes = survey.regressions[0].terms["estimate"]
        return [survey.headline["share"], *survey.correlations[0]["r"], *survey.paired_means["difference"], *slopes]

    weighted = estimates(analyse(study_of(COLUMN + settings, people)))
    repeated = people.loc[people.index.repeat(people["w"])]
    assert weighted == pytest.approx(estimates(analyse(study_of(settings, repeated))), abs=1e-4)
    assert weighted[1] == pytest.approx(stats.spearmanr(repeated["x"], repeated["score"]).statistic)


def test_an_ordinal_model_of_two_answers_is_the_logistic_one(study_of, people):
    people["level"] = (people["score"] > 0) + 1
    model = '[[survey.regression]]\noutcome = "level"\npredictors = "x"\n'
    ordinal, logistic = analyse(study_of(f'{COLUMN}{model}model = "ordinal"\n{model}answer = 2', people)).regressions
    parts = ["estimate", "se", "low"]
    assert ordinal.terms.iloc[0][parts].tolist() == pytest.approx(logistic.terms.iloc[0][parts].tolist(), rel=1e-3)


def test_trimmed_weights_keep_their_bounds_and_their_mean(study_of):
    settings = "[survey.weights]\ntrim = [0.5, 3]\nmargins = { q = { a = 1, b = 1, c = 1 } }"
    weighting = analyse(study_of(settings, {"q": ["a"] * 5 + ["b"] * 40 + ["c"] * 55})).weighting
    assert [weighting.weights.max(), weighting.weights.mean(), weighting.trimmed] == pytest.approx([3, 1, 5])
    assert weighting.margins["weighted"].tolist() == pytest.approx([0.15, 0.425, 0.425])


def test_a_respondent_without_a_weight_is_an_error(study_of, people):
    people.loc[3, "w"] = np.nan
    with pytest.raises(InputError, match="1 of 300 respondents have no weight"):
        analyse(study_of(COLUMN, people))


def test_naming_a_typed_number_releases_its_summaries_only(study_of, people):
    study = study_of("", people)
    assert compare(study, "w", "group").groups["mean"].tolist() == pytest.approx(people.groupby("group")["w"].mean())
    assert "w" not in respondent_data(study).data


def test_themes_follow_the_weights(sample_study):
    file = sample_study / "study.toml"
    file.write_text(file.read_text(encoding="utf-8").replace("apply = false", ""), encoding="utf-8")
    data = respondent_data(sample_study).data.dropna(subset="others_interact_example_creators")
    expected = np.average(data["others_interact_example_creators"], weights=data["weight"])
    assert analyse(sample_study).themes.prevalence["share"].iloc[0] == pytest.approx(expected)
    assert themes(sample_study).prevalence["share"].iloc[0] == pytest.approx(expected)
    assert expected != pytest.approx(16 / 20)


def test_a_change_between_waves_is_weighted(study_of, people):
    later = people.assign(w=people["w"][::-1].to_numpy(), x=people["x"] + 1)
    change = analyse(study_of(COLUMN, people, later)).changes.query("answer == 'Yes'").iloc[0]
    expected = [np.average(wave["said"] == "Yes", weights=wave["w"]) for wave in (people, later)]
    assert change[["first_share", "second_share"]].tolist() == pytest.approx(expected)


def test_one_large_weight_leaves_a_subgroup_the_degrees_of_freedom_of_rs_survey():
    rows = [("A", 1 + n % 5, 0.5 + n / 200) for n in range(200)] + [("B", 1 + n % 5, 0.5) for n in range(14)]
    frame = pd.DataFrame([*rows, ("B", 4, 5)], columns=["g", "x", "w"])
    found = compare(frame, "x", "g", weights="w")
    # R: b <- subset(w, g == "B"); confint(svymean(~x, b), df = degf(b)); svyttest(x ~ g, w)
    assert found.groups.iloc[1][["low", "high"]].tolist() == pytest.approx([2.5662617, 4.10040496])
    assert [found.test.df, found.test.p] == pytest.approx([213, 0.386472279])


def test_groups_that_share_people_get_the_tests_of_rs_survey():
    rows = np.arange(60)
    frame = pd.DataFrame({"id": rows // 5, "g": rows % 7 % 3, "y": rows * rows % 11 + rows // 20, "w": 1 + rows % 4})
    # R: svyttest(y ~ g, subset(w, g < 2)), and regTermTest(svyglm(y ~ factor(g), w), ~factor(g)), with ids = ~id
    for weights, expected in {"w": [0.606174324, 0.187294529], None: [0.881706308, 0.828137749]}.items():
        found = compare(frame, "y", "g", weights=weights, person="id")
        assert [found.contrasts["p"][0], found.test.p] == pytest.approx(expected)


@pytest.mark.parametrize("lacking", ["", "0"])
def test_the_advice_on_a_missing_weight_mends_it(tmp_path, lacking):
    people = [{"Q1": "Yes", "w": f"1.{n}5"} for n in range(9)] + [{"Q1": "No", "w": lacking}]
    study = write_study(tmp_path, people, '[survey.weights]\ncolumn = "w"\n')
    with pytest.raises(InputError, match="no weight") as error:
        analyse(study)
    with (study / "study.toml").open("a") as file:
        file.write("\n" + str(error.value).rpartition("under ")[2].replace(": ", "\n"))
    assert len(analyse(study).weighting.weights) == 9
