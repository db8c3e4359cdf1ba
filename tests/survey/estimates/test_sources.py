"""A study, a file and a DataFrame give the same variables, and so the same results and the same tables."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score
from surveys import write_export, write_study

from altruism.data import InputError
from altruism.data.document import Table, walk
from altruism.reports.sections.survey import survey_part
from altruism.survey import agreement, analyse, banner_book, compare, correlate, crosstab, regress, scales

AGREE = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]
CALLS = {
    "compare": lambda data, **options: compare(data, "view", by="arm", **options),
    "compare a share": lambda data, **options: compare(data, "said", by="arm", **options),
    "crosstab": lambda data, **options: crosstab(data, ["view", "said"], by="arm", **options),
    "correlate": lambda data, **options: correlate(data, ["age", "view", "said"], **options),
    "scales": lambda data, **options: scales(data, items=["view", "other"], reverse="other", **options),
    "regress": lambda data, **options: regress(data, "view ~ arm + log(age)", **options),
    "banner_book": lambda data, **options: banner_book(data, "arm", questions=["view", "age"], **options),
}


@pytest.fixture
def people():
    random, size = np.random.default_rng(0), 150
    choices = {"arm": ["a", "b", "c"], "view": AGREE, "other": AGREE, "said": ["Yes", "No"], "age": range(18, 60)}
    return pd.DataFrame({name: random.choice(own, size) for name, own in choices.items()}).assign(
        w=random.lognormal(size=size)
    )


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
@pytest.mark.parametrize("weights", [None, "w"])
def test_every_analysis_gives_the_same_from_all_three(study_of, people, call, weights):
    study = study_of('[survey.weights]\ncolumn = "w"' if weights else "", people)
    expected = call(study)
    for data in (people, study / "1.csv"):
        found = call(data, weights=weights)
        pd.testing.assert_frame_equal(found.tidy(), expected.tidy(), check_dtype=False)
        assert found._repr_html_().rpartition("</table>")[0] == expected._repr_html_().rpartition("</table>")[0] != ""


def test_the_terminal_the_notebook_and_the_report_show_one_table(study_of, people, altruism):
    study = study_of('[survey.weights]\ncolumn = "w"\n[[survey.compare]]\nquestions = "age"\nby = "arm"', people)
    table = next(
        block
        for block in walk(survey_part(analyse(study)).blocks)
        if isinstance(block, Table) and block.key == "means_1"
    )
    found, printed = compare(study, "age", "arm"), altruism("survey", "compare", study, "age", "--by", "arm").out
    assert table in found.blocks() and table.caption.endswith("(weighted)")
    for shown in (printed, repr(found), found._repr_html_()):
        assert all(text in shown for text in (table.caption, *(str(cell) for row in table.rows for cell in row)))


@pytest.mark.parametrize("name", ["compare", "crosstab", "correlate", "regress"])
def test_a_result_draws_its_figure_and_keeps_users_text_as_text(people, name):
    found = CALLS[name](people.replace({"arm": {"b": "<b>$5 and $x^{</b>"}}))
    assert found.plot()._repr_png_().startswith(b"\x89PNG") and "<b>" not in found._repr_html_()


def test_a_frames_types_are_its_declarations():
    words, arms = ["Rough", "Fine", "Smooth", "Fine", "Don't know", "Smooth"], ["a", "b"] * 3
    frame = pd.DataFrame({"arm": arms, "words": words, "flag": pd.array([True, False, None, True, True, True])})
    frame["ordered"] = pd.Categorical(words, ["Smooth", "Fine", "Rough", "Don't know"], ordered=True)
    frame["ticks"], frame["day"] = [["x"], ["x", "y"], [], ["y"], None, ["y"]], pd.date_range("1970-01-01", periods=6)
    for name, means in {"ordered": [2, 5 / 3], "flag": [1, 2 / 3], "day": [2, 3]}.items():
        assert compare(frame, name, "arm").groups["mean"].tolist() == pytest.approx(means)
    assert crosstab(frame, "ticks", "arm").tidy()["estimate"].tolist() == pytest.approx([1, 0, 1 / 3, 1])
    with pytest.raises(InputError, match="ordered categorical"):
        compare(frame, "words", "arm")


def test_a_download_leaves_out_what_count_leaves_out_and_knows_questions_by_their_wording(tmp_path, altruism):
    rows = [{"Q1": "ab"[n % 2], "Q2": AGREE[n % 5], "Finished": str(n < 20)} for n in range(23)]
    file = write_export(tmp_path / "e.csv", rows, texts={"Q2": "Do you agree?"})
    assert compare(file, "do you agree?", "q1").groups["n"].tolist() == [10, 10]
    assert "ended early: 3" in altruism("survey", "crosstab", file, "Q2", "--by", "Q1").err


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda people: compare(people, "agee", "arm"), "Did you mean 'age'"),
        (lambda people: compare(pd.concat([people, people.assign(w=people["w"] + 1)]), "view", "w"), "pandas.cut"),
        (lambda people: compare(people, "age", "arm", wave="one"), "`wave` does not apply"),
        (lambda people: compare(None, "willing", "arm", weights="w"), "`weights` does not apply"),
        (lambda people: compare(people, "age", "arm", weights=people["w"]), "name of a column"),
        (lambda people: compare(people.assign(w=people["w"][1:]), "age", "arm", weights="w"), "1 of 150 rows"),
        (lambda people: compare(people.to_dict(), "age", "arm"), "not a builtins.dict"),
        (lambda people: compare(people.assign(age=np.inf), "age", "arm"), "infinite"),
        (lambda people: compare(people, ["age", "w"], "arm"), "one text"),
        (lambda people: compare(people[:0], "age", "arm"), "no rows"),
        (lambda people: compare(people, "age", "arm", weight="w"), "takes 'weights'"),
        (lambda people: regress(people, "age ~ arm", reference="a"), "each predictor"),
        (lambda people: regress(people.assign(arm=people["arm"].map(list)), "age ~ arm"), "multiple question"),
        (lambda people: scales(people, items=["age", "w"], reverse="w").scores, "its `range`"),
        (lambda people: correlate(people, ["age"]), "two questions"),
        (lambda people: regress(people, "arm ~ age"), "Name the `answer`"),
        (lambda people: scales(people, items=["view", "age"], range=(1, 5)), "outside"),
        (lambda people: agreement(people), "name the columns of two coders"),
    ],
)
def test_what_cannot_be_done_is_said(people, call, message):
    with pytest.raises(InputError, match=message):
        call(people)


def test_agreement_takes_a_column_for_each_coder_or_a_row_for_each_mark(tmp_path, altruism):
    first, second = np.random.default_rng(0).choice(["price", "taste", "other"], (2, 40))
    wide = pd.DataFrame({"id": range(40), "AB": first, "CD": np.where(np.arange(40) % 2, first, second)})
    wide.melt("id", var_name="Rater", value_name="Label").to_csv(tmp_path / "long.csv", index=False)
    expected = pytest.approx(cohen_kappa_score(wide["AB"], wide["CD"]))
    for found in (
        agreement(wide, coders=["AB", "CD"]),
        agreement(wide[["AB", "CD"]]),
        agreement(tmp_path / "long.csv"),
    ):
        assert (found.statistics["kappa"].item(), len(found.disagreements)) == (expected, sum(wide["AB"] != wide["CD"]))
    assert "Cohen's" in altruism("survey", "agreement", tmp_path / "long.csv").out


EVERYTHING = """
[survey.question]\nQ1.randomised = true\nQ3.kind = "number"
[survey.headline]\nquestion = "Q2"
[survey.describe]\nquestions = ["Q2", "Q3"]
[survey.order]\nby = "Q1"\nquestions = "Q2"
[[survey.compare]]\nquestions = ["Q2", "Q3"]\nby = "Q1"
[[survey.crosstab]]\nquestions = "Q2"\nby = "Q1"
[[survey.correlation]]\nquestions = ["Q2", "Q3"]
[[survey.paired]]\nfirst = "Q2"\nsecond = "Q4"
[[survey.regression]]\nformula = "Q2 ~ Q1 * Q3"
[[survey.regression]]\nformula = "Q3 ~ Q1 + Q2"
"""


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.sampled_from([1, 3, 6, 14]), st.booleans())
def test_answers_that_support_no_estimate_do_not_stop_the_report(tmp_path_factory, seed, size, is_weighted):
    random = np.random.default_rng(seed)
    choices = {"Q1": ["a", "b", "c", ""], "Q2": ["Yes", "No", ""], "Q3": ["0", "1.5", "7", ""], "Q4": ["Yes", "No", ""]}
    cells = {name: random.choice(random.choice(own, random.integers(1, 4)), size) for name, own in choices.items()}
    rows = pd.DataFrame(cells).assign(w=random.integers(1, 9, size) + 0.5).to_dict("records")
    weights = '[survey.weights]\ncolumn = "w"' * is_weighted
    survey = analyse(write_study(tmp_path_factory.mktemp("thin"), rows, EVERYTHING + weights))
    assert survey_part(survey).findings and all(isinstance(result.tidy(), pd.DataFrame) for result in survey.results)


def test_a_result_that_cannot_be_computed_says_why_in_its_place(tmp_path):
    rows = [{"Q1": "ab"[n % 2], "Q2": "Blue"} for n in range(12)]
    part = survey_part(analyse(write_study(tmp_path, rows, '[[survey.compare]]\nquestions = "Q2"\nby = "Q1"')))
    (said,) = next(section for section in part.blocks if section.title == "Comparisons").blocks
    assert "everyone gave the same answer to “Q2”" in str(said)


def test_groups_may_be_numbers_dates_or_truth_values_in_a_frame_and_its_file(tmp_path):
    frame = pd.DataFrame({"week": np.tile(np.arange(15), 4), "y": np.arange(60.0), "on": [True, False] * 30})
    frame["day"], frame["dose"] = pd.to_datetime(["2024-06-01", "2024-01-01"] * 30), np.float32([0.1, 0.25] * 30)
    frame.to_csv(tmp_path / "t.csv", index=False)
    labels = {"week": [*map(str, range(15))], "day": ["2024-01-01", "2024-06-01"], "dose": ["0.1", "0.25"]}
    for data in (frame, tmp_path / "t.csv"):
        assert {by: compare(data, "y", by).groups["group"].tolist() for by in labels} == labels
        assert compare(data, "on", "dose", reference=0.25).groups["mean"].tolist() == [0, 1]
        assert compare(data, "y", "on", reference=False).contrasts["difference"].item() == -1
        assert len(regress(data, "y ~ as.factor(week) + I(on == TRUE & np.log1p(week) > 2)").terms) == 16


def test_a_files_possible_codes_are_named_and_can_be_taken_as_they_are(tmp_path):
    pd.DataFrame({"g": ["a", "b"] * 10, "x": [*range(1, 6)] * 3 + [99] * 5}).to_csv(
        file := tmp_path / "t.csv", index=False
    )
    with pytest.raises(InputError, match="'99' may be a code"):
        compare(file, "x", "g")
    assert compare(file, "x", "g", as_is=True).groups["mean"].mean() == pytest.approx(27)


def test_an_id_is_the_same_as_a_number_and_as_text_and_occasions_have_one_test():
    before, after = np.random.default_rng(0).random((2, 40)) < [[0.3], [0.6]]
    long = pd.DataFrame({"id": [*range(40), *map(str, range(40))], "time": [1] * 40 + [2] * 40, "y": [*before, *after]})
    expected = pytest.approx(binomtest(np.sum(after & ~before), np.sum(after != before)).pvalue)
    assert compare(long, "y", "time", person="id").test.p == expected
    assert crosstab(long, "y", "time", person="id").tests["p"].item() == expected


def test_a_table_of_marks_knows_a_coder_in_any_spelling():
    marks = pd.DataFrame({"response": [1, 1, 2, 2, 3, 3], "coder": ["AB", "CD"] * 3, "value": [1, 1, 0, 0, 1, 0]})
    typed = marks.assign(coder=["AB", "CD", "ab", "CD", "AB", "Cd"])
    pd.testing.assert_frame_equal(agreement(typed).statistics, agreement(marks).statistics)
    with pytest.raises(InputError, match="holds no marks"):
        agreement(marks.assign(value=None))


def test_na_as_r_writes_it_is_no_answer_though_no_number_has_it(tmp_path):
    frame = pd.DataFrame({"job": ["Paid", "Unpaid", None] * 10, "pet": ["Cat", None, "Dog", "Cat", "Dog"] * 6})
    frame.to_csv(file := tmp_path / "r.csv", index=False, na_rep="NA")
    assert crosstab(file, "job", "pet").tests["base"].item() == len(frame.dropna())


def test_decimals_beside_a_lone_one_are_no_tick_boxes(study_of):
    frame = pd.DataFrame(
        {"calm_1": np.arange(1, 21) / 7 + 0.01, "calm_2": [1.0, *(np.arange(1, 20) / 9 + 0.01)]}
    ).round(3)
    assert compare(study_of("", frame), "calm_*").means["mean"].tolist() == pytest.approx(frame.mean().tolist())


def test_yes_and_no_make_a_scale_in_a_study_as_in_a_frame(study_of):
    frame = pd.DataFrame(np.where(np.random.default_rng(0).random((40, 3)) < 0.5, "Yes", "No"), columns=list("abc"))
    study = study_of('[survey.scale.y]\nitems = ["a", "b", "c"]', frame)
    assert scales(study).reliability["alpha"].item() == pytest.approx(
        scales(frame, items=list("abc")).reliability["alpha"].item()
    )


def test_two_weighted_shares_have_one_p():
    frame = pd.DataFrame({"y": ["Yes"] * 9 + ["No"] * 51, "g": ["a"] * 8 + ["b", "a"] * 26, "w": np.arange(60) % 5 + 1})
    found = compare(frame, "y", "g", weights="w")
    assert found.contrasts["p"].item() == found.test.p == crosstab(frame, "y", "g", weights="w").tests["p"].item()


@pytest.mark.parametrize("design", [{"weights": "w"}, {"person": "id"}, {"weights": "w", "person": "id"}])
def test_two_shares_have_one_test_wherever_it_is_asked_for(design):
    random, size = np.random.default_rng(3), 240
    frame = pd.DataFrame({"g": np.repeat(["a", "b", "c"], size // 3), "id": np.arange(size) // 2})
    frame = frame.assign(y=random.random(size) < 0.2, w=np.repeat(random.lognormal(0, 0.7, size // 2), 2))
    two = frame[frame["g"] != "c"]
    expected = pytest.approx(compare(frame, "y", "g", **design).contrasts["p"][0], rel=0.01)
    pair = compare(two, "y", "g", **design)
    assert pair.test.p == pair.contrasts["p"].item() == crosstab(two, "y", "g", **design).tests["p"].item() == expected


def test_zeros_and_ones_are_compared_as_a_crosstab_compares_them():
    frame = pd.DataFrame({"y": np.random.default_rng(0).integers(2, size=90), "g": list("ab" * 45)})
    assert compare(frame, "y", "g").test.p == crosstab(frame, "y", "g").tests["p"].item()


def test_a_test_between_occasions_counts_those_who_answered_on_both():
    long = pd.DataFrame({"id": [*range(40), *range(25)], "time": [1] * 40 + [2] * 25, "y": list("abc" * 22)[:65]})
    assert crosstab(long, "y", "time", person="id").tests["base"].item() == 25


@pytest.mark.parametrize(("person", "ends"), [(None, [-0.0955, 1.7388]), ("id", [0.4146, 2.118])])
def test_the_interval_of_d_is_that_of_the_noncentral_t(person, ends):
    """Student's sleep data. The ends are from solving R's `pt` for its `ncp`."""
    extra = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2, 1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
    frame = pd.DataFrame({"extra": extra, "drug": np.repeat(["a", "b"], 10), "id": [*range(10)] * 2})
    found = compare(frame, "extra", "drug", person=person).contrasts
    assert found[["d_low", "d_high"]].iloc[0].tolist() == pytest.approx(ends, abs=1e-3)


def test_a_weighted_correlation_has_the_interval_of_the_delta_method():
    """The ends are R's, from `svycontrast` on the five weighted moments."""
    n = np.arange(40)
    frame = pd.DataFrame({"x": n % 7, "y": n % 7 + n % 5 * 2, "w": 1 + n % 3})
    found = correlate(frame, ["x", "y"], weights="w").tidy()
    assert found[["low", "high"]].iloc[0].tolist() == pytest.approx([0.2393145, 0.7267665], rel=1e-6)


@pytest.mark.parametrize("returning", [3, 20, 45])
def test_groups_that_share_some_people_are_paired_only_if_that_is_plain_or_asked_for(returning):
    ids, values = np.r_[0:60, 60 - returning : 120 - returning], np.random.default_rng(0).normal(size=120)
    long = pd.DataFrame({"id": ids, "time": np.repeat(["a", "b"], 60), "y": values})
    paired = stats.ttest_rel(values[60 : 60 + returning], values[60 - returning : 60]).pvalue
    assert compare(long, "y", "time", person="id", panel=True).test.p == pytest.approx(paired)
    assert compare(long, "y", "time", person="id", panel=False).test.test == "design-based t"
    if returning == 20:
        with pytest.raises(InputError, match="20 people are in several groups of 'time'"):
            compare(long, "y", "time", person="id")
    else:
        assert compare(long, "y", "time", person="id").is_paired == (returning == 45)
