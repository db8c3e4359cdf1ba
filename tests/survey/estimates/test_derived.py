"""Derived questions, scales and subgroups."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from altruism.data.errors import InputError
from altruism.survey import analyse, compare, load_wave, scales

AGREE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
PEOPLE = {
    "age": [17, 18, 29.5, 30, 250, None] * 3,
    "view": [*AGREE, "Don't know"] * 3,
    "pet": ["Cat", "Dog", "Fish", "Cat", None, None] * 3,
}
AGE = '[survey.question.age]\nkind = "number"\nrange = [0, 120]\n'


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ('of = "age"\nbands = [18, 30]', ["Under 18", "18 to under 30", "18 to under 30", "30 or more", "", ""]),
        ('of = "age"\nbands = { Young = 18, Old = 30 }', ["", "Young", "Young", "Old", "", ""]),
        ('of = "view"\ntop = 2', ["No", "No", "No", "Yes", "Yes", "No"]),
        ('of = "view"\nbottom = 1', ["Yes", "No", "No", "No", "No", "No"]),
        ('of = "pet"\nrecode = { Fur = ["cat", "Dog"], Fins = "Fish" }', ["Fur", "Fur", "Fins", "Fur", "", ""]),
        ('all_of = { pet = "Cat", age = { at_least = 18 } }', ["No", "No", "No", "Yes", "", ""]),
        ('any_of = { view = { contains = "STRONGLY" } }', ["Yes", "No", "No", "No", "Yes", "No"]),
    ],
)
def test_each_way_to_derive_a_question(study_of, settings, expected):
    wave = load_wave(study_of(f"[survey.question.new]\n{settings}\n{AGE}", PEOPLE))
    assert wave.answers["new"].fillna("").tolist()[:6] == expected
    assert wave.invalid == {"age": 3}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (AGE + "apart = 250", "`apart` applies to choices"),
        ("[survey.question.pet]\nrange = [1, 2]", "no mean until its answer list is confirmed"),
        ("[survey.question.new]\nbands = [1]", "Give both or neither"),
        ('[survey.question.new]\nof = "pet"\nbands = [1]', "no mean until its answer list is confirmed"),
        ('[survey.question.new]\nof = "pet"\nrecode = { Fur = "Cat" }', "does not list 'Dog', 'Fish'"),
        ('[survey.question.new]\nof = "new"\ntop = 1', "depends on itself"),
        ('[survey.question.pet]\nof = "view"\ntop = 1', "has a question 'pet' already"),
        ('[survey.scale.s]\nitems = ["age", "view"]\nreverse = "age"', "needs the scale's `range`"),
        ('[survey.scale.s]\nitems = ["age", "view"]\nrange = [1, 5]', "outside the scale's `range`"),
        ('[[survey.compare]]\nquestions = "pet"\nby = "view"', "has no mean"),
        ('[[survey.table]]\nquestions = "view"\nwhere = { pet = "Cats" }', "Did you mean 'Cat'"),
    ],
)
def test_a_setting_that_cannot_apply_is_an_error(study_of, settings, message):
    with pytest.raises(InputError, match=message):
        analyse(study_of(settings, PEOPLE))


def test_a_subgroup_has_its_own_base_and_a_mean_leaves_out_dont_know(study_of):
    tables = '[[survey.table]]\nquestions = "view"\n[[survey.table]]\nquestions = "view"\nwhere = { pet = "Cat" }'
    survey = analyse(study_of(tables, PEOPLE))
    assert survey.numbers[["subgroup", "base", "mean"]].values.tolist() == [["", 15, 3], ["“pet” is “Cat”", 6, 2.5]]
    assert survey.nets["share"].tolist() == pytest.approx([1 / 3, 1 / 3, 0.5, 0.5])


def test_a_scale_that_is_listed_from_the_top_still_counts_from_the_bottom(study_of):
    survey = analyse(study_of(f"[survey.question.q]\nchoices = {AGREE[::-1]}", {"q": ["Strongly agree", "Agree"] * 3}))
    assert (survey.numbers["mean"].tolist(), survey.nets["share"].tolist()) == ([4.5], [0, 1])


@pytest.mark.parametrize(("choices", "mean"), [(["Low", "Unsure", "High"], 9 / 4), (["Low", "High", "Unsure"], 5 / 3)])
def test_unsure_is_a_point_only_in_the_middle_of_a_scale(study_of, choices, mean):
    settings = f'[survey.question.q]\nkind = "ordinal"\nchoices = {choices}'
    survey = analyse(study_of(settings, {"q": ["Low", "Unsure", "High", "High"] * 2}))
    assert survey.numbers["mean"].tolist() == pytest.approx([mean])


def test_a_score_needs_half_its_items_and_can_be_banded(study_of):
    items = {"a": [1, 5, None, 2] * 3, "b": [5, None, None, 4] * 3, "c": [2, 4, 3, 2] * 3}
    scale = '[survey.scale.s]\nitems = ["a", "b", "c"]\nreverse = "b"\nrange = [1, 5]'
    answers = load_wave(study_of(f'[survey.question.high]\nof = "s"\nbands = [3]\n{scale}', items)).answers[:4]
    assert answers["s"].tolist() == pytest.approx([4 / 3, 4.5, np.nan, 2], nan_ok=True)
    assert answers["high"].fillna("").tolist() == ["Under 3", "3 or more", "", "Under 3"]


def test_alpha_is_the_anovas_and_an_unreversed_item_is_flagged(study_of):
    random = np.random.default_rng(0)
    items = pd.DataFrame(random.normal(size=(60, 1)) * [1, 1, 1, -1] + random.normal(size=(60, 4)), columns=[*"abcd"])
    found = scales(study_of('[survey.scale.s]\nitems = ["a", "b", "c", "d"]', items))
    residuals = (centred := items - items.mean()).sub(centred.mean(axis="columns"), axis="index")
    f = 4 * items.mean(axis="columns").var() / ((residuals**2).to_numpy().sum() / (59 * 3))
    ends = 1 - stats.f.ppf([0.975, 0.025], 59, 177) / f
    assert found.reliability.iloc[0][["alpha", "low", "high"]].tolist() == pytest.approx([1 - 1 / f, *ends])
    assert found.reliability["backwards"].tolist() == ["d"]


def test_the_net_promoter_score(study_of):
    survey = analyse(study_of("[survey.question.q]\nnps = true", {"q": [0, 6, 7, 8, 9, 10, 10, 10] * 3}))
    assert survey.promoters.iloc[0][["detractors", "passives", "score"]].tolist() == pytest.approx([0.25] * 3)


def test_rank_tests_and_correlations_agree_with_scipy(study_of):
    x, y = np.random.default_rng(0).integers(1, 6, (2, 60))
    settings = '[[survey.paired]]\nfirst = "x"\nsecond = "y"\n[[survey.correlation]]\nquestions = ["x", "y"]'
    survey = analyse(study := study_of(settings, {"x": x, "y": y, "arm": [*"abc"] * 20}))
    expected = [stats.ttest_rel(x, y).pvalue, stats.wilcoxon(x, y, correction=True).pvalue]
    assert survey.paired_means.iloc[0][["p", "rank_p"]].tolist() == pytest.approx(expected)
    pearson = stats.pearsonr(x, y)
    found = survey.correlations[0].iloc[0][["r", "p", "low", "high"]]
    assert found.tolist() == pytest.approx([*pearson, *pearson.confidence_interval()])
    assert compare(study, "x", "arm").rank_test.p == pytest.approx(stats.kruskal(*x.reshape(20, 3).T).pvalue)


def test_the_commands_print_their_fixed_columns(altruism, sample_study):
    assert altruism("survey", "scales", "--csv").out.startswith("scale,items,n,alpha,")
    header, *rows = altruism("survey", "compare", sample_study, "willing", "--by", "arm", "--csv").out.splitlines()
    assert header.startswith("group,n,mean,se,low,high,difference,difference_low,difference_high,p,d,overall_p")
    assert [row.split(",")[:2] for row in rows] == [["No message", "34"], ["Helps you", "33"], ["Helps others", "33"]]
