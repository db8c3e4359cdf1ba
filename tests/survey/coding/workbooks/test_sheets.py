import zipfile

import openpyxl
import pytest
from coding_studies import CODEBOOK, code, make_study

from altruism.data.errors import InputError
from altruism.survey import coding_sheet


def marks_in(path):
    return [cell for row in list(openpyxl.load_workbook(path)["Answers"].values)[1:] for cell in row[4:7]]


def test_a_workbook_has_wrapped_answers_validated_codes_and_the_codebook(study, tmp_path):
    book = openpyxl.load_workbook(coding_sheet(study, tmp_path / "a.xlsx", "first").path)
    sheet = book["Answers"]
    assert [cell.value for cell in sheet[1]][4:7] == ["price", "staff", "parking"]
    assert (sheet.max_row, sheet["C2"].value, sheet["D2"].alignment.wrap_text) == (17, "Why do you shop here?", True)
    rules = {str(rule.sqref): rule.formula1 for rule in sheet.data_validations.dataValidation}
    assert [rules[f"{column}2:{column}17"] for column in "EFG"] == ['"0,1"'] * 3
    assert book["Codebook"]["C2"].value == "Says that it is cheap or expensive."


def test_a_long_answers_row_is_tall_enough_and_free_to_refit(tmp_path):
    path = coding_sheet(make_study(tmp_path, why=["word " * 100]), tmp_path / "a.xlsx", "first").path
    assert openpyxl.load_workbook(path)["Answers"].row_dimensions[2].height > 120
    with zipfile.ZipFile(path) as archive:
        assert b"customHeight" not in archive.read("xl/worksheets/sheet1.xml")


def test_a_coder_sees_her_own_marks_and_nobody_elses(study, tmp_path):
    code(study, "first", rows=2)
    assert set(marks_in(coding_sheet(study, tmp_path / "b.xlsx", "second").path)) == {None}
    assert sum(mark is not None for mark in marks_in(coding_sheet(study, tmp_path / "a.xlsx", "FIRST").path)) == 6


def test_no_response_id_leaves_the_study(study, tmp_path):
    with zipfile.ZipFile(coding_sheet(study, tmp_path / "a.xlsx", "first").path) as archive:
        assert not any(b"R_000" in archive.read(name) for name in archive.namelist())


def test_uncoded_leaves_out_what_anyone_has_coded(study, tmp_path):
    code(study, "first", rows=5)
    assert len(coding_sheet(study, tmp_path / "b.xlsx", "second", uncoded=True).answers) == 11
    assert len(coding_sheet(study, tmp_path / "c.xlsx", "second", questions=["Wish"]).answers) == 4


def test_a_sample_is_the_same_for_every_coder_and_grows_by_adding(tmp_path):
    study = make_study(tmp_path / "study", why=60)

    def drawn(name, **selection):
        return coding_sheet(study, tmp_path / f"{name}.xlsx", name, **selection).answers["text"].tolist()

    twenty = drawn("a", sample=20)
    assert drawn("b", sample=10) == twenty[:10] != drawn("c", sample=10, seed=1)
    code(study, "first", sample=10)
    assert drawn("d", sample=10, uncoded=True) == twenty[10:]


def test_a_workbook_is_never_written_over(study, tmp_path):
    (tmp_path / "a.xlsx").write_text("a day's work")
    with pytest.raises(InputError, match="someone's work"):
        coding_sheet(study, tmp_path / "a.xlsx", "first")
    assert (tmp_path / "a.xlsx").read_text() == "a day's work"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"coder": "Adjudicated"}, "cannot name a coder"),
        ({"sample": 0}, "at least 1"),
        ({"sample": 5, "uncertain": 5}, "not for both"),
        ({"uncertain": 5}, "no suggestions yet"),
        ({"questions": ["whyy"]}, "Did you mean 'why'"),
    ],
)
def test_a_request_that_cannot_be_met_says_why(study, tmp_path, given, message):
    with pytest.raises(InputError, match=message):
        coding_sheet(study, tmp_path / "a.xlsx", **{"coder": "first", **given})


def test_a_misspelt_question_in_the_codebook_stops_coding_before_it_starts(study, tmp_path):
    (study / "codebook.csv").write_text(CODEBOOK.replace(",why", ",whyy"))
    with pytest.raises(InputError, match="code 'price': unknown question 'whyy'"):
        coding_sheet(study, tmp_path / "a.xlsx", "first")
