"""What columns are taken for, as `count` and a drafted study show it."""

import pandas as pd
import pyreadstat
import pytest
from surveys import counts, decisions, write_columns, write_export, write_table

from altruism.data.errors import InputError
from altruism.survey import analyse, banner_book, compare, count, init_study, load_wave

AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def plain(tmp_path, cells, separator=","):
    return write_table(tmp_path / "e.csv", {"id": range(len(cells)), "q": cells}, separator)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["0,5", "1", "1,5", "2"], {"0.5": 1, "1": 1, "1.5": 1, "2": 1}),
        (["1,25", "2,75", "3"], {"1.25": 1, "2.75": 1, "3": 1}),
        (["1,3", "1,7", "2,3", "2,7", "3"], {"1.3": 1, "1.7": 1, "2.3": 1, "2.7": 1, "3": 1}),
        (["1,2,3", "2", "1,3"], {"1": 2, "2": 2, "3": 2}),
        (["1,2", "1,3", "2,3", "3,4", "4"], {"1": 2, "2": 2, "3": 3, "4": 2}),
        (["Tea;Milk;", "Tea;", "Milk;Juice;", "Juice;"], {"Juice": 2, "Milk": 2, "Tea": 2}),
        (["Tea;Milk", "Tea;Milk", "Tea", "x;y"], {"Milk": 2, "Tea": 3, "x": 1, "y": 1}),
        (["Tea", "Tea", "tea.", "Ｔｅａ"], {"Tea": 4}),
        (["１２.５", "12.5", "30"], {"12.5": 2, "30": 1}),
        (["Tea;", "Milk;", "Tea;"], {"Milk": 1, "Tea": 2}),
        (["Dawn|Noon", "Dusk", "Noon|Dusk", "Dawn"], {"Dawn": 2, "Dusk": 2, "Noon": 2}),
        (["Amazon", "Etsy", "Amazon, Etsy", "Amazon, eBay", "Etsy, eBay"], {"Amazon": 3, "eBay": 2, "Etsy": 3}),
        (["A|B|C", "C|B|A", "B|A|C"], {"A|B|C": 1, "B|A|C": 1, "C|B|A": 1}),
        (["Yes", "Yes, often", "No", "No, never"], {"No": 1, "No, never": 1, "Yes": 1, "Yes, often": 1}),
    ],
)
def test_ticks_are_told_from_numbers_and_whole_choices(tmp_path, cells, expected):
    assert counts(plain(tmp_path, cells, ";"), "q") == expected


@pytest.mark.parametrize(("own_item_every", "kind"), [(1, "text"), (6, "multiple")])
def test_typed_lists_are_text_and_ticks_with_some_typed_answers_are_not(tmp_path, own_item_every, kind):
    common = ["numpy, pandas", "pandas, xarray", "xarray, numpy"]
    cells = [common[row % 3] + (f", own{row}" if row % own_item_every == 0 else "") for row in range(180)]
    study = init_study(tmp_path / "study", plain(tmp_path, cells))
    assert load_wave(study, release=["q"]).questions["q"].kind == kind


@pytest.mark.parametrize(("finished", "status", "warned"), [("1", "0", True), ("True", "IP Address", False)])
def test_the_codes_of_a_numeric_download_get_no_mean_unless_asked(tmp_path, finished, status, warned):
    rows = [{"Q1": code, "Finished": finished, "Status": status} for code in "4578"]
    rows = [row | {"Q2": group} for row in rows for group in "ababab"]
    notes = (study := init_study(tmp_path / "study", write_export(tmp_path / "e.csv", rows))).notes
    assert analyse(study).numbers.empty == warned and analyse(study).nets.empty
    assert ("Mean" not in set(banner_book(study, "Q2").cells["answer"])) == warned
    assert compare(study, "Q1", "Q2").groups["mean"].tolist() == pytest.approx([6, 6])
    assert any("numeric codes in place of choice text, as in 'Q1'" in note for note in notes) == warned


def test_choices_that_share_their_halves_stay_whole(tmp_path):
    choices = [f"{job}, {hours}" for job in ("Employed", "Student") for hours in ("Full-time", "Part-time")]
    assert counts(plain(tmp_path, [*choices, "Retired"] * 2), "q") == dict.fromkeys([*choices, "Retired"], 2)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["0,5 Stunden", "1,5 Stunden"], {"0,5 Stunden": 1, "1,5 Stunden": 1}),
        (["Under 18,18-24", "18-24", "Under 18"], {"Under 18": 2, "18-24": 2}),
        (["$1,000,$2,000", "$1,000"], {"$1,000": 2, "$2,000": 1}),
        (["1,5", "2,5", "5"], {"1": 1, "2": 1, "5": 3}),
        (["0,5", "1", "1,5"], {"0,5": 1, "1": 1, "1,5": 1}),
    ],
)
def test_in_a_qualtrics_list_a_comma_between_digits_joins_only_answers(tmp_path, cells, expected):
    assert counts(write_export(tmp_path / "e.csv", [{"Q1": cell} for cell in cells]), "Q1") == expected


@pytest.mark.parametrize("cells", [["1,2", "1", "2,3"], ["Paris", "Paris, Texas", "London", "London, Texas"]])
def test_two_readings_stop_the_count_until_an_option_chooses(tmp_path, cells):
    path = plain(tmp_path, cells)
    with pytest.raises(InputError, match="--single or --multiple"):
        count(path, "q")
    assert (
        sum(counts(path, "q", multiple=False).values()) == len(cells) < sum(counts(path, "q", multiple=True).values())
    )


def test_two_readings_stop_a_study_until_a_setting_chooses(tmp_path):
    study = init_study(tmp_path / "s", plain(tmp_path, ["1,2", "1", "2,3"] * 3))
    assert "set its kind" in study.notes[-1]
    with pytest.raises(InputError, match=r'survey.question."q"'):
        load_wave(study.folder)
    study.file.write_text(study.file.read_text() + '\n[survey.question.q]\nkind = "multiple"\n')
    assert load_wave(study.folder).answers["q"].iloc[0] == ("1", "2")


@pytest.mark.parametrize(
    ("cells", "answered"),
    [
        ([1, 2, 5, -99], 3),
        ([1, 2, 3, -999.0], 3),
        ([0, 30, 100, -77], 3),
        ([18, 25, 31, 40, -1], 5),
        ([-3, 0, 2, 3, -99], 4),
        ([-3, 0, 2, 3, -9], 4),
        (["Tea", "Milk", -5], 2),
        ([12.5, 30, "NA"], 2),
        ([-1, 0, 1], 3),
        ([-2, -1, 1, 2], 4),
        ([-5, 3, 10, 20], 4),
        ([-100, -99, -98, -50, 0, 33, 100], 7),
        (["EU", "NA", "Asia"], 3),
    ],
)
def test_a_code_for_no_answer_stands_apart_from_the_answers(tmp_path, cells, answered):
    assert count(plain(tmp_path, cells), "q").base == answered


def test_a_heap_of_minus_99_among_real_values_is_not_guessed(tmp_path):
    path = plain(tmp_path, [-100, -98, -42, 7, 63, 100, *[-99] * 9])
    with pytest.raises(InputError, match="--unanswered=-99"):
        count(path, "q")
    assert (count(path, "q", unanswered=["-99"]).base, count(path, "q", unanswered=[]).base) == (6, 15)


def test_the_code_that_one_column_shows_holds_in_the_others(tmp_path):
    columns = {"age": [20, "NA", 31], "region": ["EU", "NA", "EU"], "why": ["Fun", -1, "Dull"], "score": [0, -1, 1]}
    path = write_table(tmp_path / "e.csv", columns)
    assert (counts(path, "region"), counts(path, "score")) == ({"EU": 2}, {"0": 1, "1": 1})


def test_any_negative_code_in_a_box_is_no_tick(tmp_path):
    boxes = {(f"Q7_{n}", f"Which? - {name}", "QID7", n): [1, -3, 1 if n == 1 else -3] for n, name in enumerate("AB", 1)}
    counted = count(write_columns(tmp_path / "e.csv", boxes), "Q7")
    assert (counted.base, counted.table["count"].tolist()) == (2, [2, 1])


def test_zeros_are_answers_unless_the_columns_are_named_as_boxes(tmp_path):
    path = write_table(tmp_path / "e.csv", {"quiz_1": [1, 1, 0, 0], "quiz_2": [1, 0, 0, 0]})
    assert count(path, "quiz_1").table["percent"].tolist() == [50, 50]
    assert counts(path, "quiz") == {"1": 2, "2": 1}


@pytest.mark.parametrize(
    ("columns", "kinds"),
    [
        ({("Q1", "How many pets?", "QID1_TEXT"): [0, 1, 2, 1]}, ["number"]),
        ({("a", "Warm - a", "QID1_1"): [0, 5, 5], ("b", "Warm - b", "QID1_2"): [3, 50, 99]}, ["number"] * 2),
        ({("Q1_1", "Rate - a", "QID1_1"): [1, 1, 1, 1], ("Q1_2", "Rate - b", "QID1_2"): [1, 2, 3, 5]}, ["ordinal"] * 2),
        ({("Q1", "Age", "QID1_TEXT"): [21, 22, "thirty", 40, 41, 42]}, ["number"]),
        ({("Q1", "Pets", "QID1"): [0, 1, "2 or more", 1]}, ["single"]),
        ({(f"r{n}", "Rank", f"QID1_{n}"): [(n + row) % 3 + 1 for row in range(6)] for n in (1, 2, 3)}, ["rank"] * 3),
    ],
)  # fmt: skip
def test_kinds(tmp_path, columns, kinds):
    table = decisions(tmp_path, write_columns(tmp_path / "e.csv", columns))
    assert table.loc[table["role"] == "question", "kind"].tolist() == kinds


def test_the_rows_of_a_matrix_share_their_points_and_none_is_made_up(tmp_path):
    rows = {("b_1", "Tea - tasty", "QID1_1"): AGREEMENT[1:], ("b_2", "Tea - dull", "QID1_2"): ["Agree"] * 4}
    wave = load_wave(init_study(tmp_path / "s", write_columns(tmp_path / "e.csv", rows)))
    assert [list(wave.questions[name].choices) for name in ("b_1", "b_2")] == [AGREEMENT[1:]] * 2


@pytest.mark.parametrize(
    ("name", "text", "import_id"),
    [
        ("Q2_Page Submit", "Timing - Page Submit", "QID2_PAGE_SUBMIT"),
        ("1_Q2_Click Count", "Zeit - Anzahl", "1_QID2_CLICK_COUNT"),
        ("Q2_First_Click", "Q2_First_Click", ""),
        ("Q2_3", "Timing-Page Submit", ""),
        ("Q3_Browser", "Browser Meta Info - Browser", "QID3_BROWSER"),
        ("Q3_Operating_System", "Browser Meta Info - Operating System", ""),
        ("Q_RecaptchaScore", "Q_RecaptchaScore", "Q_RecaptchaScore"),
        ("FL_5_DO", "Display Order", "FL_5_DO"),
    ],
)
def test_timers_browser_details_and_scores_belong_to_the_platform(tmp_path, name, text, import_id):
    export = write_columns(tmp_path / "e.csv", {("Q1", "Tea?", "QID1"): ["Yes"] * 4, (name, text, import_id): [1] * 4})
    assert decisions(tmp_path, export).at[name, "role"] == "platform"
    assert name not in (tmp_path / "study" / "study.toml").read_text()


@pytest.mark.parametrize(
    "columns",
    [
        {"pid": ["Democrat", "Republican", "Independent"] * 4},
        {"pid": [1, 2, 3, 4, 5, 6, 7, 1, 2, 3, 4, 5]},
        {"Response": ["Yes", "No"] * 6},
        {"id": [1, 1, 1, 2, 2, 2] * 2},
        {"Response ID": range(12), "Status": [0, 1] * 6},
        {"Book": list("abc") * 4, "Finished": ["Yes", "No"] * 6, "Progress": [100, 40] * 6},
        {"Start date": ["2025-01-01"] * 12, "End date": ["2025-01-02"] * 12, "Status": [1, 2] * 6},
        {"Date submitted": ["2025-01-01", ""] * 6},
    ],
)
def test_a_name_alone_drops_no_row(tmp_path, columns):
    export = write_table(tmp_path / "e.csv", {**columns, "tea": ["Yes"] * 12})
    assert len(load_wave(init_study(tmp_path / "s", export)).answers) == count(export, "tea").base == 12


def test_a_question_named_status_is_no_status(tmp_path):
    export = write_columns(tmp_path / "e.csv", {("Status", "Married?", "QID1"): [1, 2, 1]})
    assert counts(export, "Status") == {"1": 2, "2": 1}


@pytest.mark.parametrize(
    ("labels", "missing", "expected", "base"),
    [
        ({1: "Low", 5: "High"}, [], {"Low": 1, "2": 1, "3": 1, "High": 2}, 5),
        ({1: "Low", 2: ".", 3: ".", 5: "High"}, [], {"Low": 1, "2": 1, "3": 1, "High": 2}, 5),
        ({1: "No", 2: "Maybe", 3: "Maybe", 5: ""}, [], {"No": 1, "Maybe (2)": 1, "Maybe (3)": 1, "5": 2}, 5),
        ({1: "A", 2: "B", 3: "C", 5: "Refused"}, [5], {"A": 1, "B": 1, "C": 1, "Refused": 2}, 3),
        ({5: "Refused"}, [5], {"1": 1, "2": 1, "3": 1, "Refused": 2}, 3),
        ({1: "A", 2: "B", 3: "C"}, [5], {"A": 1, "B": 1, "C": 1}, 3),
    ],
)
def test_spss_labels_keep_their_order_and_missing_values_count_apart(tmp_path, labels, missing, expected, base):
    frame, ranges = pd.DataFrame({"q": [5.0, 3, 2, 1, 5]}), {"q": missing} if missing else None
    pyreadstat.write_sav(frame, tmp_path / "e.sav", variable_value_labels={"q": labels}, missing_ranges=ranges)
    assert list(counts(tmp_path / "e.sav", "q").items()) == list(expected.items())
    assert count(tmp_path / "e.sav", "q").base == base


def test_a_cleaned_qualtrics_file_is_known_by_the_columns_that_remain(tmp_path):
    columns = {"duration_in_seconds": [60, 5], "finished": [1, 0], "tea": ["Yes", "No"]}
    assert counts(write_table(tmp_path / "e.csv", columns), "tea") == {"Yes": 1}
