import json

import pyreadstat
import pytest
from surveys import counts, write_columns

from altruism.survey import count, init_study, load_wave, respondent_data


def shown(**labels):
    return {key.lstrip("_"): {"Display": label} for key, label in labels.items()}


def question(number, form, selector="SAVR", **more):
    return {
        "QuestionID": f"QID{number}",
        "DataExportTag": f"Q{number}",
        "QuestionType": form,
        "Selector": selector,
    } | more


YES_NO, APPS = shown(_1="Yes", _2="No"), shown(_1="Netflix", _3="TikTok")
CARRIED = {"Locator": "q://QID1/ChoiceGroup/SelectedChoices"}
QUESTIONS = [
    question(1, "MC", "MAVR", Choices=APPS),
    question(2, "MC", Choices=YES_NO, RecodeValues={"1": "7", "2": "0"}),
    question(3, "Matrix", "Likert", QuestionText="Use", Choices=APPS, ChoiceOrder=[3, 1], Answers=YES_NO),
    question(4, "MC", Choices=[], DynamicChoices=CARRIED),
    question(5, "Matrix", "Likert", QuestionText="Like", Choices=[], DynamicChoices=CARRIED, Answers=YES_NO),
    question(6, "Slider", "HSLIDER", Choices=APPS),
    question(7, "MC", Choices=shown(_1="0", _2="1", _3="2")),
    question(8, "Matrix", "Likert", Choices=APPS, Answers=YES_NO, ChoiceDataExportTags={"1": "flix", "3": "tok"}),
    question(9, "HeatMap"),
]


@pytest.fixture
def qsf(tmp_path):
    (tmp_path / "s.qsf").write_text(
        json.dumps({"SurveyElements": [{"Element": "SQ", "Payload": q} for q in QUESTIONS]})
    )
    return tmp_path / "s.qsf"


@pytest.mark.parametrize(
    ("column", "cells", "wording", "expected"),
    [
        (("Q3_1", "Q3_1", "QID3_3"), [1, 1, 2], "Use - TikTok", {"Yes": 2, "No": 1}),
        (("renamed", "Q2 again", "QID2"), [7, 0, 0], "Q2 again", {"Yes": 1, "No": 2}),
        (("2_Q2", "Hulu - Good?", "2_QID2"), [7], "Hulu - Good?", {"Yes": 1}),
        (("Q4", "Best?", "QID4"), [3, 3, 1], "Best?", {"Netflix": 1, "TikTok": 2}),
        (("Q5_1", "Q5_1", "QID5_x3"), [2], "Like - TikTok", {"No": 1}),
        (("tok", "Tagged - TikTok", "QID8_3"), [1], "Tagged - TikTok", {"Yes": 1}),
        (("tok", "Tagged - TikTok", ""), [1], "Tagged - TikTok", {"Yes": 1}),
        (("Q3_1", "Use - TikTok", ""), [2], "Use - TikTok", {"No": 1}),
    ],
)
def test_a_column_gets_its_own_rows_wording_and_labels(tmp_path, qsf, column, cells, wording, expected):
    export = write_columns(tmp_path / "e.csv", {column: cells})
    assert counts(export, column[0], definition=qsf) == expected
    assert count(export, column[0], definition=qsf).question == f"{column[0]}: {wording}"


@pytest.mark.parametrize(("finished", "expected"), [("True", {"1": 1, "2": 1}), ("1", {"0": 1, "1": 1})])
def test_choices_that_look_like_codes_are_read_as_the_export_was_made(tmp_path, qsf, finished, expected):
    export = write_columns(tmp_path / "e.csv", {("Q7", "Pets?", "QID7"): [1, 2]}, finished=finished)
    assert counts(export, "Q7", definition=qsf) == expected


def test_a_slider_is_a_number_and_what_has_no_labels_is_named(tmp_path, qsf):
    columns = {(f"Q{name}", "?", f"QID{name}"): [1, 2, 2] for name in ("6_1", "9_1", "77", "2")}
    study = init_study(tmp_path / "s", write_columns(tmp_path / "e.csv", columns), definition=qsf)
    assert load_wave(study).questions["Q6_1"].kind == "number"
    assert "does not label 'Q9_1', 'Q77'" in " ".join(study.notes)
    assert "'Q2' has '2', '1', which the .qsf does not label" in " ".join(study.notes)


@pytest.mark.parametrize("cells", [[7, 0, 0], ["Yes", "No", "No"]])
def test_the_sources_codes_reach_spss_from_either_form_of_export(tmp_path, qsf, cells):
    export = write_columns(tmp_path / "e.csv", {("Q2", "Good?", "QID2"): cells})
    respondent_data(init_study(tmp_path / "s", export, definition=qsf)).write(tmp_path / "out.sav")
    frame, about = pyreadstat.read_sav(tmp_path / "out.sav")
    assert (frame["Q2"].tolist(), about.variable_value_labels["Q2"]) == ([7, 0, 0], {7: "Yes", 0: "No"})
