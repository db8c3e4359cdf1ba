import csv
import io
import json
import subprocess
import sys
import tracemalloc
import zipfile

import openpyxl
import pandas as pd
import pyreadstat
import pytest
from surveys import counts, csv_text, qualtrics_rows, write_export, write_rows

from altruism.data.errors import InputError
from altruism.survey import count


def test_every_expected_count_of_the_real_exports(shared, altruism):
    folder = shared / "data" / "surveys"
    expected = pd.read_csv(folder / "expected.csv", dtype=str, keep_default_na=False)
    for (file, question, rows), wanted in expected.groupby(["file", "question", "rows"]):
        run = altruism("survey", "count", folder / file, question, "--csv", *["--all-rows"] * (rows == "all"))
        printed = {row["answer"]: row["count"] for row in csv.DictReader(io.StringIO(run.out)) if row["count"] != "0"}
        assert printed == {a: c for a, c in zip(wanted["answer"], wanted["count"], strict=True) if c != "0"}, (
            file,
            question,
        )


def test_real_split_questions_agree_between_tsv_and_sav(shared):
    tsv, sav = (shared / "data" / "surveys" / f"qualtreats_demo.{suffix}" for suffix in ("tsv", "sav"))
    for question in ("QID6", "QID7", "QID11_2"):
        assert counts(tsv, question, all_rows=True) == counts(sav, question, all_rows=True) != {}


def test_a_real_definition_labels_recoded_values(shared):
    folder = shared / "data" / "surveys"
    for file in ("single_answer_2_headers.csv", "single_answer_3_headers.csv"):
        found = counts(folder / file, "Q4", all_rows=True, definition=folder / "single_answer.qsf")
        assert found == {f"Click to write Statement {n}": times for n, times in ((1, 1), (2, 1), (3, 3))}


RESPONSES = [
    {"Q1": "Café"},
    {"Q1": "NA"},
    {"Q1": "None"},
    {"Q1": "Café \n\n"},
    {"Q1": "-99"},
    {"Q1": "Tea", "Status": "Survey Preview"},
    {"Q1": "Tea", "Finished": "False"},
]
COUNTS = {"Café": 2, "NA": 1, "None": 1}


def test_the_command_prints_the_fixed_columns_with_wilson_intervals(tmp_path, altruism):
    run = altruism("survey", "count", write_export(tmp_path / "e.csv", RESPONSES), "q1", "--csv")
    table = pd.read_csv(io.StringIO(run.out), keep_default_na=False)
    assert list(table.columns) == ["answer", "count", "percent", "low", "high"]
    assert table.iloc[0].tolist() == ["Café", 2, 50, pytest.approx(15.0039, abs=1e-4), pytest.approx(84.9961, abs=1e-4)]


def test_all_rows_counts_previews_and_unfinished(tmp_path):
    assert counts(write_export(tmp_path / "e.csv", RESPONSES), "Q1", all_rows=True) == {**COUNTS, "Tea": 2}


@pytest.mark.parametrize("dropped", [(), (2,), (1,), (1, 2)])
@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8-sig"), ("\t", "utf-16"), (";", "cp1252")])
def test_any_number_of_header_rows_in_any_saved_form(tmp_path, dropped, separator, encoding):
    rows = qualtrics_rows(RESPONSES, {"Q1": "What do\nyou drink?"})
    rows = [["Wave one"], [], *(row for number, row in enumerate(rows) if number not in dropped)]
    assert counts(write_rows(tmp_path / "e.csv", rows, separator, encoding), "Q1") == COUNTS


def test_zip_workbook_and_dataframe(tmp_path):
    rows = qualtrics_rows(RESPONSES)
    with zipfile.ZipFile(tmp_path / "e.zip", "w") as archive:
        archive.writestr("My survey.csv", csv_text(rows))
    book = openpyxl.Workbook()
    for row in (rows[0], rows[1], *rows[3:]):
        book.active.append([{"True": True, "False": False}.get(cell, cell) for cell in row])
    book.save(tmp_path / "e.xlsx")
    frame = pd.DataFrame(rows[3:], columns=rows[0])
    assert [counts(source, "Q1") for source in (tmp_path / "e.zip", tmp_path / "e.xlsx", frame)] == [COUNTS] * 3


def test_spss_values_take_their_labels_and_long_text_stays_whole(tmp_path):
    frame = pd.DataFrame(
        {"ResponseId": ["R_a", "R_b", "R_c"], "Status": [0, 0, 1], "Q1": [1, 3, 2], "Q2": ["é" * 400, "", ""]}
    )
    pyreadstat.write_sav(frame, tmp_path / "e.sav", variable_value_labels={"Q1": {1: "Yes", 2: "No"}})
    assert counts(tmp_path / "e.sav", "Q1") == {"Yes": 1, "3": 1}
    assert counts(tmp_path / "e.sav", "Q2") == {"é" * 400: 1}


def test_legacy_header_keeps_its_names_in_the_second_row(tmp_path):
    rows = [
        ["V1", "V7", "V10", "Q1", ""],
        ["ResponseID", "Status", "Finished", "Text", ""],
        ["R_a", 0, 1, 2, ""],
        ["R_b", 2, 1, 2, ""],
    ]
    assert counts(write_rows(tmp_path / "e.csv", rows), "Q1") == {"2": 1}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,2,3", "2", "1,3"], {"1": 2, "2": 2, "3": 2}),
        (["Yes, often,Never", "Yes, often"], {"Never": 1, "Yes, often": 2}),
        (["Under $1,000,Other", "Under $1,000"], {"Other": 1, "Under $1,000": 2}),
        (
            ["Yes, often", "Yes, rarely", "Yes", "No, never"],
            {"No, never": 1, "Yes": 1, "Yes, often": 1, "Yes, rarely": 1},
        ),
        (["2,5", "5,2", "2,5"], {"2,5": 2, "5,2": 1}),
        (["007", "7", "7.0"], {"007": 1, "7": 2}),
        (["yes", "Yes", "Yes "], {"Yes": 3}),
    ],
)
def test_joined_choices_are_split_and_single_ones_are_not(tmp_path, cells, expected):
    assert counts(write_export(tmp_path / "e.csv", [{"Q1": cell} for cell in cells]), "Q1") == expected


@pytest.mark.parametrize("joint", [";", ", "])
def test_google_forms_ticks(tmp_path, joint):
    ticks = [["Radio", "Books, mostly"], ["Radio"], ["Books, mostly", "TV"], ["Radio", "TV"], ["TV"]]
    rows = [["Timestamp", "Which media?"], *(["2020/01/31 2:30:00 PM MST", joint.join(row)] for row in ticks)]
    assert counts(write_rows(tmp_path / "e.csv", rows), "Which media?") == {"Books, mostly": 2, "Radio": 3, "TV": 3}


def test_free_text_is_not_cut_at_commas(tmp_path):
    rows = [["id", "why"], [1, "good,cheap"], [2, "It was slow, but fine"], [3, "good"]]
    assert len(counts(write_rows(tmp_path / "e.csv", rows), "why")) == 3


def test_split_boxes_are_one_question_with_everyone_who_answered_as_base(tmp_path):
    rows = [
        ["ResponseId", "Q7_1", "Q7_2", "Q7_2_TEXT", "Q7_DO_1"],
        ["Response ID", "Pets? - Selected Choice - Cat", "Pets? - Selected Choice - Other", "Text", "Display Order"],
        [
            json.dumps(ids)
            for ids in (
                {"ImportId": "_recordId"},
                *({"ImportId": "QID7", "choiceId": c} for c in "12"),
                {"ImportId": "QID7_2_TEXT"},
                {"ImportId": "QID7_DO", "choiceId": "1"},
            )
        ],
        ["a", 1, 1, "Newt", 1],
        ["b", 0, 1, "Owl", 2],
        ["c", -99, -99, -99, 1],
    ]
    path = write_rows(tmp_path / "e.csv", rows)
    assert counts(path, "Q7") == {"Cat": 1, "Other": 2}
    assert count(path, "Q7_1").table[["answer", "percent"]].values.tolist() == [["1", 50]]


def test_survey_monkey_questions_span_their_columns(tmp_path):
    rows = [
        ["RespondentID", "Fan?", "Seen?", "", "", "", "", ""],
        ["", "Response", *"ABCDEF"],
        [1, "Yes", "A", "B", "", "", "", "F"],
        [2, "No", "", "B", "", "", "", ""],
    ]
    path = write_rows(tmp_path / "e.csv", rows)
    assert (counts(path, "Fan?"), counts(path, "Seen?")) == ({"No": 1, "Yes": 1}, {"A": 1, "B": 2, "F": 1})


def test_repeated_column_names_are_both_kept(tmp_path):
    path = write_rows(tmp_path / "e.csv", [["id", "Q1", "Q1"], [1, "a", "b"]])
    assert (counts(path, "Q1"), counts(path, "Q1 (2)")) == ({"a": 1}, {"b": 1})


def test_a_plain_tables_status_is_a_question(tmp_path):
    assert counts(write_rows(tmp_path / "e.csv", [["id", "Status"], [1, 1], [2, 2]]), "Status") == {"1": 1, "2": 1}


def test_a_definition_settles_commas_html_and_matrix_scales(tmp_path):
    choices = {"1": {"Display": "<b>Red</b>,green"}, "2": {"Display": "Blue &amp; grey"}}
    questions = [
        {"QuestionID": "QID1", "DataExportTag": "Q1", "QuestionType": "MC", "Selector": "MAVR", "Choices": choices},
        {
            "QuestionID": "QID2",
            "DataExportTag": "Q2",
            "QuestionType": "Matrix",
            "Selector": "Likert",
            "Choices": choices,
            "Answers": {"1": {"Display": "No opinion"}},
            "RecodeValues": {"1": -99},
        },
    ]
    (tmp_path / "s.qsf").write_text(
        json.dumps({"SurveyElements": [{"Element": "SQ", "Payload": q} for q in questions]})
    )
    path = write_export(tmp_path / "e.csv", [{"Q1": "Red,green,Blue & grey", "Q2_1": "-99"}, {"Q1": "1,2"}])
    assert counts(path, "Q1", definition=tmp_path / "s.qsf") == {"Red,green": 2, "Blue & grey": 2}
    assert counts(path, "Q2_1", definition=tmp_path / "s.qsf") == {"No opinion": 1}


def test_an_unknown_question_names_the_nearest(tmp_path, altruism):
    run = altruism("survey", "count", write_export(tmp_path / "e.csv", [{"drink": "Tea"}]), "drnk")
    assert (run.status, run.out) == (2, "")
    assert "Did you mean 'drink'?" in run.err


def test_a_status_in_another_language_is_refused_not_guessed(tmp_path):
    with pytest.raises(InputError, match=r"row 4, column 'Status'.*Umfragevorschau"):
        count(write_export(tmp_path / "e.csv", [{"Q1": "a", "Status": "Umfragevorschau"}]), "Q1")


def test_typing_beside_survey_monkeys_other_is_a_tick(tmp_path):
    rows = [
        ["RespondentID", "Apps?", "", ""],
        ["", "A", "B", "Other (please specify)"],
        [1, "A", "B", ""],
        [2, "", "", "C"],
    ]
    counted = count(write_rows(tmp_path / "e.csv", rows), "Apps?")
    assert (counted.base, counted.table["answer"].tolist()) == (2, ["A", "B", "Other (please specify)"])


def test_a_no_opinion_code_is_counted_apart_from_the_base(tmp_path):
    labels = {"Q1": {1: "Good", 2: "Bad", -1: "No opinion"}}
    pyreadstat.write_sav(pd.DataFrame({"Q1": [1, 2, -1, -1, -1]}), tmp_path / "e.sav", variable_value_labels=labels)
    table = count(tmp_path / "e.sav", "Q1").table.set_index("answer").fillna(-1)
    assert table.loc[["Good", "No opinion"], ["count", "percent"]].values.tolist() == [[1, 50], [3, -1]]


def test_choices_that_excel_turned_into_dates_are_refused(tmp_path):
    with pytest.raises(InputError, match="'5-Mar' look like choices that Excel turned into dates"):
        count(write_export(tmp_path / "e.csv", [{"Q1": "5-Mar"}, {"Q1": "More than 5"}]), "Q1")


def test_status_and_finished_alone_count_as_qualtrics_only_if_their_values_do(tmp_path):
    for status, expected in (("Survey Preview", {"a": 1}), ("Single", {"a": 1, "b": 1})):
        rows = [["Status", "Finished", "Q1"], [0, 1, "a"], [status, 1, "b"]]
        assert counts(write_rows(tmp_path / "e.csv", rows), "Q1") == expected


def test_answers_that_all_differ_take_memory_only_for_themselves():
    frame = pd.DataFrame({"id": range(20_000), "why": [f"answer {number}" for number in range(20_000)]})
    tracemalloc.start()
    counted, (_, peak) = count(frame, "why"), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(counted.table) == counted.base == 20_000 and peak < 20_000**2 / 2


def test_counting_imports_neither_pandas_nor_statsmodels(tmp_path):
    path = write_export(tmp_path / "e.csv", [{"Q1": "1.5"}, {"Q1": "Yes"}])
    script = "import sys, altruism.survey as s; s.count(sys.argv[1], 'Q1'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True, check=True).stdout
    assert "pyarrow" in loaded.split() and {"pandas", "scipy", "statsmodels"}.isdisjoint(loaded.split())


def test_printed_csv_holds_no_formula_or_escape_code(tmp_path, altruism):
    path = write_rows(tmp_path / "e.csv", [["id", "q"], [1, "=1+1"], [2, "\x1b[31mred"]])
    printed = altruism("survey", "count", path, "q", "--csv").out
    assert "\n'=1+1," in printed and "\x1b" not in printed
