import json

import openpyxl
import pytest
from surveys import counts, decisions, declare, pid, write_columns, write_prolific, write_rows, write_table

from altruism.data.errors import InputError
from altruism.survey import add_wave, count, init_study, load_wave, load_waves
from altruism.survey.platforms.export import open_export

TIMES = [f"2025/06/02 10:{minute:02}:07" for minute in range(12)]
IDS = [f"R_{number:015}" for number in range(12)]


@pytest.mark.parametrize(
    ("columns", "platform"),
    [
        ({"id": range(12), "Status": [0, 1] * 6}, "a plain table"),
        ({"StartDate": TIMES, "WHAT_TO_DO": "ab" * 6}, "a plain table"),
        ({"ResponseId": IDS, "Q1": "ab" * 6}, "Qualtrics"),
        ({"RecordedDate": TIMES, "Q1": "ab" * 6}, "Qualtrics"),
        ({"Horodateur": TIMES, "Thé ?": "ab" * 6}, "Google Forms"),
        ({"Tímastimpill": TIMES, "Te?": "ab" * 6}, "Google Forms"),
        ({"Response ID": range(12), "Last page": [2] * 12}, "LimeSurvey"),
    ],
)
def test_a_table_is_read_by_the_platform_that_wrote_it(tmp_path, columns, platform):
    assert open_export(write_table(tmp_path / "e.csv", columns)).header.platform.name == platform


def test_a_timestamp_in_another_language_dates_the_wave(tmp_path):
    wave = load_wave(init_study(tmp_path / "s", write_table(tmp_path / "e.csv", {"Zeitstempel": TIMES, "q": "ab" * 6})))
    assert (wave.name, list(wave.released)) == ("2025-06", ["q"])


def test_a_qualtrics_download_without_its_second_and_third_rows_is_still_one(tmp_path):
    columns = {"Status": [1] + [0] * 11, "Finished": [1] * 11 + [0], "ResponseId": IDS, "Q1": ["a; b", "a; c", "b"] * 4}
    columns |= {f"Q2_{part}": "xy" * 6 for part in ("Browser", "Resolution", "Page Submit")} | {"Q3": [1, 2, 3] * 4}
    study = init_study(tmp_path / "s", write_table(tmp_path / "e.csv", columns))
    wave = load_wave(study)
    assert (len(wave.answers), {name: q.kind for name, q in wave.questions.items()}) == (
        10,
        {"Q1": "single", "Q3": "single"},
    )
    assert any("numeric codes in place of choice text, as in 'Q3'" in note for note in study.notes)


@pytest.mark.parametrize("import_id", ["QID2", "WOULD_DO_AGAIN"])
def test_a_name_with_do_in_it_is_no_display_order(tmp_path, import_id):
    export = write_columns(tmp_path / "e.csv", {("WOULD_DO_AGAIN", "Again?", import_id): ["Yes", "No"] * 3})
    assert decisions(tmp_path, export).loc["WOULD_DO_AGAIN", "role"] == "question"


def test_a_status_code_that_is_not_known_stops_the_command(tmp_path):
    columns = {("Status", "", "status"): [0, 256], ("DistributionChannel", "", "distributionChannel"): ["email"] * 2}
    with pytest.raises(InputError, match="'Status': '256' is not a value that Qualtrics"):
        count(write_columns(tmp_path / "e.csv", columns | {("Q1", "", "QID1"): "ab"}), "Q1")


def test_a_blank_finished_leaves_it_to_the_progress(tmp_path):
    columns = {("Progress", "", "progress"): [100, 40, ""], ("Q1", "", "QID1"): "abc"}
    assert counts(write_columns(tmp_path / "e.csv", columns, finished=""), "Q1") == {"a": 1, "c": 1}


def test_a_score_needs_no_leading_zero(tmp_path):
    columns = {("Q_RecaptchaScore",) * 3: [".1", ",4", ".9", "1"], ("Q1", "", "QID1"): "aaaa"}
    assert len(load_wave(init_study(tmp_path / "s", write_columns(tmp_path / "e.csv", columns))).answers) == 2


def test_two_questions_with_one_tag_keep_their_own_boxes(tmp_path):
    ids = [json.dumps({"ImportId": question, "choiceId": box}) for question in ("QID1", "QID2") for box in "12"]
    texts = ["Pets? - Cat", "Pets? - Dog", "Trees? - Oak", "Trees? - Elm"]
    export = write_rows(tmp_path / "e.csv", [["Q1_1", "Q1_2"] * 2, texts, ids, [1, "", 1, 1], [1, "", "", 1]])
    assert [row[:2] for row in count(export, "Q1").rows] == [("Cat", 2), ("Dog", 0)]
    assert counts(export, "Q1 (2)") == {"Oak": 1, "Elm": 2}


def test_a_screener_finds_one_of_several_languages(tmp_path):
    languages = ["English", "German, English", "Czech, English, Slovak", "German"] * 3
    export = write_columns(tmp_path / "e.csv", {("PROLIFIC_PID",) * 3: [pid(n) for n in range(12)]})
    people = {n: {"Fluent languages": each, "Country": "Korea, Republic of"} for n, each in enumerate(languages)}
    study = init_study(tmp_path / "s", export, write_prolific(tmp_path / "p.csv", people))
    wave = load_wave(declare(study, '[survey.exclude.screeners]\nprolific_fluent_languages = "English"'))
    assert (len(wave.answers), wave.questions["prolific_country"].choices) == (9, ("Korea, Republic of",))


@pytest.mark.parametrize(
    ("cells", "base"), [(["Yes", "No", "-"], 2), (["--", "-", "0", "+", "++"], 5), (["x", "-", "-"], 3)]
)
def test_a_dash_is_no_answer_unless_it_is_one_of_the_choices(tmp_path, cells, base):
    assert (
        count(write_table(tmp_path / "e.csv", {"id": range(len(cells)), "q": cells}), "q", multiple=False).base == base
    )


@pytest.mark.parametrize(("stray", "kind"), [("20 anos", "number"), ("65 ou mais", "single"), ("20-29", "single")])
def test_ages_with_a_unit_are_numbers_and_bands_are_choices(tmp_path, stray, kind):
    export = write_table(tmp_path / "e.csv", {"idade": [*range(18, 30)] * 3 + [stray] * 4})
    assert decisions(tmp_path, export).loc["idade", "kind"] == kind


def test_an_untitled_last_question_is_a_question(tmp_path):
    rows = [[time, "Yes", "No" * (row < 5)] for row, time in enumerate(TIMES)]
    export = write_rows(tmp_path / "e.csv", [["Timestamp", "Tea?", ""], *rows])
    assert (counts(export, "Tea?"), counts(export, "column 3")) == ({"Yes": 12}, {"No": 5})


def test_filling_a_merged_cell_changes_no_response_id(tmp_path):
    ids = []
    for name, merged in (("apart", ()), ("merged", ["A2:A4"])):
        book = openpyxl.Workbook()
        for row in [["arm", "q"], ["Control", "a"], [None, "b"], [None, "c"]]:
            book.active.append(row)
        for cells in merged:
            book.active.merge_cells(cells)
        book.save(tmp_path / f"{name}.xlsx")
        ids.append(load_wave(init_study(tmp_path / name, tmp_path / f"{name}.xlsx")).response_ids.tolist())
    assert ids[0] == ids[1] and counts(tmp_path / "merged.xlsx", "arm") == {"Control": 3}


@pytest.mark.parametrize("has_ids", [True, False])
def test_the_flow_says_when_duplicates_could_not_be_checked(tmp_path, altruism, has_ids):
    columns = {("Q1", "", "QID1"): "ab" * 3} | ({("PROLIFIC_PID",) * 3: list(map(pid, range(6)))} if has_ids else {})
    study = init_study(tmp_path / "s", write_columns(tmp_path / "e.csv", columns))
    assert ("Duplicate (not checked: no participant id)" in altruism("survey", "tables", study.folder).out) != has_ids


def test_two_columns_of_one_question_are_never_read_as_the_first(tmp_path):
    study = init_study(tmp_path / "s", write_table(tmp_path / "e.csv", {"a": ["x", ""] * 4, "b": ["", "y"] * 4}))
    with pytest.raises(InputError, match="has both 'a' and 'b'"):
        load_wave(declare(study, '[survey.question.blame]\ncolumn = ["a", "b"]'))


def test_limesurveys_headings_with_their_codes_are_its_own(tmp_path):
    columns = {"id. Response ID": range(12), "submitdate. Date submitted": ["2025-06-02 10:00:00"] * 10 + ["", ""]}
    columns |= {"lastpage. Last page": [2] * 12, "G1Q1. Tea?": ["Yes", "No"] * 6}
    wave = load_wave(init_study(tmp_path / "s", write_table(tmp_path / "e.csv", columns)))
    assert list(wave.questions) == ["G1Q1. Tea?"] and len(wave.respondents) == 10


def test_mturk_ids_find_repeats_though_one_has_no_digit_and_hit_ids_stay_in_the_study(tmp_path):
    workers = ["AXPZAPQRZYWPB", *(f"A{number}KQ7ZZW81XB" for number in range(18)), "AXPZAPQRZYWPB"]
    columns = {"workerID": workers, "hitID": ["3M47JKRKCXXE5H29", "3PC41JKQCXAE5H77"] * 10, "Tea": ["Yes", "No"] * 10}
    wave = load_wave(init_study(tmp_path / "s", write_table(tmp_path / "e.csv", columns)))
    assert (len(wave.respondents), list(wave.questions)) == (19, ["Tea"])


def test_limesurveys_matrices_without_a_wording_and_its_date_for_no_date(tmp_path):
    def download(name, answers):
        own = {"Response ID": range(1, 21), "Date submitted": ["1980-01-01 00:00:00"] * 20, "Last page": [2] * 20}
        return write_table(tmp_path / name, own | dict.fromkeys([" [Tea]", " [Milk]", "Age", " [Rain]"], answers))

    study = init_study(tmp_path / "study", download("first.csv", ["Hot", "Cold"] * 10))
    add_wave(study, download("second.csv", ["Cold", "Hot"] * 10), wave="2")
    first, second = load_waves(study)
    assert (first.name, first.fieldwork, len(second.answers)) == ("1", None, 20)
    assert [question.matrix for question in first.questions.values()] == ["[Tea]", "[Tea]", "", ""]
