import csv
import shutil
import subprocess

import openpyxl
import pytest
from coding_studies import code, codes_file, edit, fill, make_study, response, stored, truth
from hypothesis import given, settings
from hypothesis import strategies as st

from altruism.data.errors import InputError
from altruism.survey import coding_sheet, final_codes, load_wave, merge_sheet
from altruism.survey.coding.store.notes import read_notes

AWKWARD = [
    "=1+1",
    "007",
    "NA",
    "<r>x</r>",
    "a\nb\tc  d",
    "bell\x07",
    "_x000D_ _x0041_",
    "😀 مرحبا 你好",
    "long " * 8000,
]


@pytest.fixture
def workbook(study, tmp_path):
    return coding_sheet(study, tmp_path / "first.xlsx", "first").path


def assert_truthful(study):
    final, answers = final_codes(study), load_wave(study).texts
    for question, name in final:
        assert final[question, name].dropna().tolist() == [truth(text, name) for text in answers[question].dropna()]


def test_a_sorted_filtered_and_annotated_workbook_gives_the_same_marks(study, workbook):
    book = openpyxl.load_workbook(fill(workbook))
    header, *rows = book["Answers"].values
    del book["Answers"]
    sheet = book.create_sheet("Mine")
    sheet.append(["Done on Tuesday"])
    for row in [header, *sorted(rows, key=lambda row: row[3])]:
        sheet.append(["Thoughts" if row is header else "hm", *reversed(row)])
    sheet.row_dimensions[4].hidden = True
    book.save(workbook)
    merged = merge_sheet(study, workbook)
    assert (merged.added, merged.notes) == (44, ("Thoughts",))
    assert_truthful(study)


def test_comments_on_cells_are_kept_as_notes(study, workbook, caplog):
    book = openpyxl.load_workbook(fill(workbook))
    thread = "[Threaded comment]\n\nLearn more: https://go.microsoft.com/fwlink/?linkid=870924\n\nComment:\n    Irony?"
    for cell, text in {"E1": "On a heading", "E2": "Not\nsure", "F2": "=1+1", "E3": thread}.items():
        book["Answers"][cell].comment = openpyxl.comments.Comment(text, "")
    book.save(workbook)
    assert merge_sheet(study, workbook).notes == ("Comments on cells",)
    assert "comments on other rows are not kept (1)" in caplog.text
    assert read_notes(load_wave(study).folder) == {
        (response(0), "why", "first"): "Comments on cells: Not sure (price); =1+1 (staff)",
        (response(1), "why", "first"): "Comments on cells: Comment: Irony? (price)",
    }
    assert_truthful(study)


def test_blank_means_not_coded_unless_the_row_says_that_the_rest_are_0(study, workbook):
    merge_sheet(study, edit(workbook, E2=1, F3=1, H3=1, H17=1))
    marks = stored(study)[["response", "question", "code", "value"]].to_numpy().tolist()
    assert marks == [
        [response(0), "why", "price", 1],
        *([response(1), "why", name, value] for name, value in (("price", 0), ("staff", 1), ("parking", 0))),
        *([response(3), "wish", name, 0] for name in ("price", "parking")),
    ]


def test_merging_twice_or_merging_blanks_changes_nothing(study, workbook, tmp_path):
    blank = shutil.copy(workbook, tmp_path / "blank.xlsx")
    merge_sheet(study, fill(workbook))
    before = codes_file(study).read_bytes()
    assert merge_sheet(study, workbook).unchanged == 44
    assert merge_sheet(study, blank).added == 0
    assert codes_file(study).read_bytes() == before


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"D3": "tidied up"}, "cell D3: 'tidied up' is not this respondent's answer"),
        ({"E1": "prize"}, "cell E1: unknown code 'prize'. Did you mean 'price'"),
        ({"G1": "price"}, "cell G1: 'price' heads two columns"),
        ({"E4": 2, "G9": "x"}, "cell E4: '2' is neither 0 nor 1.\n  cell G9: 'x'"),
        ({"A5": "P-nobody"}, "cell A5: 'P-nobody' is no respondent"),
        ({"B5": "who"}, "cell B5: 'who' is not a question"),
        ({"F17": 1}, "cell F17: 'staff' is not a code of this row's question"),
        ({"D1": "Text"}, "no sheet has the headings"),
    ],
)
def test_a_problem_is_reported_by_cell_and_nothing_is_merged(study, workbook, cells, message):
    with pytest.raises(InputError, match=message):
        merge_sheet(study, edit(fill(workbook), **cells))
    assert not codes_file(study).exists()


def test_a_copied_row_may_not_contradict_its_original(study, workbook):
    sheet = openpyxl.load_workbook(workbook)["Answers"]
    copy = {f"{column}20": sheet[f"{column}2"].value for column in "ABCD"}
    with pytest.raises(InputError, match="cell E20: contradicts another row"):
        merge_sheet(study, edit(workbook, E2=1, E20=0, **copy))
    assert merge_sheet(study, edit(workbook, E2=None)).added == 1


def test_her_earlier_mark_changes_only_when_she_revises_it(study, workbook):
    merge_sheet(study, edit(workbook, E2=1))
    with pytest.raises(InputError, match="cell E2: contradicts the mark that first gave"):
        merge_sheet(study, edit(workbook, E2=0, E3=1))
    assert stored(study)["value"].tolist() == [1]
    merged = merge_sheet(study, workbook, revise=True)
    assert (merged.added, merged.revised, stored(study)["value"].tolist()) == (1, 1, [0, 1])


def test_marks_of_a_response_excluded_meanwhile_are_kept_for_later(study, workbook):
    make_study(study, wish=4, unfinished=[0])
    merge_sheet(study, fill(workbook))
    make_study(study, wish=4)
    assert_truthful(study)


def test_the_analysts_own_columns_in_the_codes_file_survive(study):
    codes_file(study).write_text(f"response,question,coder,code,value,memo\n{response(0)},why,old,price,1,sure\n")
    code(study, "first")
    assert stored(study)["memo"].dropna().tolist() == ["sure"]


def test_a_workbook_saved_as_csv_needs_its_coder(study, workbook, tmp_path):
    with (tmp_path / "first.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows(openpyxl.load_workbook(fill(workbook))["Answers"].values)
    with pytest.raises(InputError, match="--coder"):
        merge_sheet(study, tmp_path / "first.csv")
    merge_sheet(study, tmp_path / "first.csv", coder="first")
    assert_truthful(study)


def test_a_sample_saved_as_csv_is_still_a_sample(study, tmp_path):
    workbook = fill(coding_sheet(study, tmp_path / "sample.xlsx", "first", sample=5).path)
    with (tmp_path / "first.csv").open("w", newline="") as file:
        csv.writer(file).writerows(openpyxl.load_workbook(workbook)["Answers"].values)
    merge_sheet(study, tmp_path / "first.csv", coder="first")
    assert set(stored(study)["picked"]) == {"random 0"}


def test_a_newer_format_is_refused(study, workbook):
    book = openpyxl.load_workbook(workbook)
    book["About"]["B4"] = 2
    book.save(workbook)
    with pytest.raises(InputError, match="has format 2"):
        merge_sheet(study, workbook)


def coded_by_hand(folder, texts):
    """Marks go in through `codes.csv`, so that only our own writer has touched the workbook."""
    study = make_study(folder / "study", why=texts)
    lines = [f"{response(number)},why,first,price,1\n" for number in range(len(texts))]
    codes_file(study).write_text("response,question,coder,code,value\n" + "".join(lines))
    return study, coding_sheet(study, folder / "first.xlsx", "first").path


@settings(max_examples=8)
@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=30), min_size=60, max_size=60))
def test_any_answer_is_recognised_when_it_comes_back(tmp_path_factory, texts):
    study, path = coded_by_hand(tmp_path_factory.mktemp("text"), [*AWKWARD[:-1], *texts])
    assert merge_sheet(study, path).unchanged == load_wave(study).texts["why"].count()


@pytest.mark.skipif(not shutil.which("libreoffice"), reason="needs LibreOffice")
def test_a_workbook_saved_by_libreoffice_merges(tmp_path):
    study, path = coded_by_hand(tmp_path, AWKWARD)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["libreoffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", tmp_path / "saved", path]
    subprocess.run(command, check=True, capture_output=True)
    assert merge_sheet(study, tmp_path / "saved" / path.name).unchanged == len(AWKWARD)


def test_a_workbook_with_no_codes_brings_back_a_codebook(study, tmp_path):
    (study / "codebook.csv").unlink()
    workbook = coding_sheet(study, tmp_path / "a.xlsx", "a", questions=["why"], uncoded=True).path
    edit(workbook, F2="Low price, staff", E2=1, F3="low  Price", E4=1)
    assert merge_sheet(study, workbook).proposed == ("Low price", "staff")
    assert not (study / "codebook.csv").exists()
    assert merge_sheet(study, workbook, add_codes=True).added == 5
    assert final_codes(study)["why"][:3].fillna(-1).to_numpy().tolist() == [[1, 1], [1, -1], [0, 0]]
    assert merge_sheet(study, workbook, add_codes=True).unchanged == 5


def test_an_added_column_becomes_a_code_and_a_proposal_makes_no_zeros(study, workbook):
    edit(workbook, K1="range", K2=1, I2="hours, price", H2=1, H3=1)
    with pytest.raises(InputError, match="--add-codes"):
        merge_sheet(study, workbook)
    assert merge_sheet(study, workbook, add_codes=True).new_codes == ("range", "hours")
    assert final_codes(study)["why"][:2].fillna(-1).to_numpy().tolist() == [[1, 0, 0, 1, 1], [0, 0, 0, 0, -1]]


def test_a_refused_workbook_adds_no_code(study, workbook):
    before = (study / "codebook.csv").read_bytes()
    with pytest.raises(InputError, match="cell E3"):
        merge_sheet(study, edit(workbook, I2="hours", E3=7), add_codes=True)
    assert (study / "codebook.csv").read_bytes() == before
