import zipfile

import pytest
from surveys import pid, write_rows, write_study

from altruism.data.errors import InputError
from altruism.reports import write_report
from altruism.survey import add_wave, analyse, init_study, load_wave, respondent_data

TEXTS = {"Q2": "What is your full name?", "Q3": "Anything else?", "Q5": "Would you give an app your phone number?"}
RESPONSES = [
    {
        "Q1": "Yes",
        "Q2": f"Surname{n}",
        "Q3": f"me{n}@example.com",
        "Q4_TEXT": f"Mail me@example.net, id {pid(n)}, 555-010-0199.",
        "Q5": "No",
        "LocationLatitude": "41.125",
        "RecipientLastName": f"Surname{n}",
    }
    for n in range(1, 6)
]
SECRETS = ["Surname", "@example", "192.0.2", "41.125", "abcdefabcdef", "555-010", "R_0000"]


def contents(path):
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return b"".join(archive.read(name) for name in archive.namelist())
    return path.read_bytes()


def test_no_identifier_reaches_a_report_an_export_or_a_coding_workbook(tmp_path, altruism):
    study = write_study(tmp_path / "study", RESPONSES, prolific={1: {}, 9: {}}, texts=TEXTS, closed=False)
    (study / "codebook.csv").write_text("code,label\nx,X\n")
    out = tmp_path / "out"
    write_report(study, out, "html,xlsx,docx")
    for suffix in ("csv", "xlsx", "sav"):
        respondent_data(study).write(out / f"data.{suffix}")
    assert (
        altruism("survey", "sheet", study, "--coder", "a", "--question", "Q4_TEXT", "--out", out / "sheet.xlsx").status
        == 0
    )
    assert [(f.name, s) for f in out.iterdir() for s in SECRETS if s.encode() in contents(f)] == []
    assert list(load_wave(study).questions) == ["Q1", "Q5"]


def test_a_study_can_ask_for_an_identifier_or_hide_more(tmp_path):
    settings = '[survey]\nkeep_identifiers = ["recipientemail"]\nidentifiers = ["Q1"]'
    answers = load_wave(write_study(tmp_path, RESPONSES, settings, texts=TEXTS)).answers
    assert answers["RecipientEmail"].iloc[0] == "person1@example.org"
    assert "Q1" not in answers


def test_declaring_an_identifying_column_is_not_enough(tmp_path):
    with pytest.raises(InputError, match="keep_identifiers"):
        load_wave(write_study(tmp_path, RESPONSES, '[survey.question.who]\ncolumn = "PROLIFIC_PID"'))


def test_pseudonyms_are_stable_and_do_not_follow_from_a_participant_id(tmp_path):
    rows = [["id", "Q1"], [pid(1), "a"], [pid(2), "b"]]
    names = []
    for study in (tmp_path / "a", tmp_path / "b"):
        study.mkdir()
        (study / "study.toml").write_text("format = 1")
        first = add_wave(study, write_rows(tmp_path / "first.csv", rows[:2])).wave.answers.index
        add_wave(study, write_rows(tmp_path / "later.csv", rows))
        names.append(load_wave(study).answers.index)
        assert names[-1][0] == first[0]
    assert set(names[0]).isdisjoint(names[1])
    write_report(study, tmp_path / "out", "xlsx")
    key = (study / "study.toml").read_text().split('key = "')[1][:32]
    assert key not in (tmp_path / "out" / "provenance.json").read_text()


def test_a_drafted_study_holds_no_identifier_that_was_typed_as_a_choice(tmp_path):
    rows = [["id", "Q1"], *enumerate(["a"] * 4 + ["me@example.org"] * 3)]
    study = init_study(tmp_path / "study", write_rows(tmp_path / "e.csv", rows))
    assert load_wave(study).questions["Q1"].choices == ("[removed]", "a")
    assert "@" not in study.file.read_text()


@pytest.mark.parametrize(
    ("column", "text", "cell", "identifies"),
    [
        ("Q1_TEXT", "Name (optional)", "Surname{}", True),
        ("Q1_TEXT", "What should we call you?", "Someone {}", True),
        ("Q1_1", "Contact details - First", "Given {}", True),
        ("Q1_2", "Address - City/Town", "Place {}", True),
        ("Q1_TEXT", "Your Instagram handle", "the {}", True),
        ("psid", "psid", "a1B2c3d{}", True),
        ("Q1_TEXT", "Name a film that you like", "Film {}", False),
        ("Q1", "Do you live in a city?", "Yes", False),
        ("Phone", "Phone", "Android", False),
        ("Q1_TEXT", "How old are you?", "2{}", False),
    ],
)
def test_what_counts_as_identifying(tmp_path, column, text, cell, identifies):
    wave = load_wave(write_study(tmp_path, [{column: cell.format(n)} for n in range(5)], texts={column: text}))
    assert (column in wave.withheld, column in wave.released) == (identifies, not identifies)


def test_a_declared_question_can_be_withheld_and_a_misspelt_one_is_an_error(tmp_path):
    settings = '[survey]\nidentifiers = "{}"\n[survey.question.job]\ncolumn = "Q1"\n[[survey.table]]\nquestions = "job"'
    assert analyse(write_study(tmp_path, [{"Q1": "a"}], settings.format("job"))).shares.empty
    with pytest.raises(InputError, match="unknown column 'Q1x'"):
        load_wave(write_study(tmp_path, [{"Q1": "a"}], settings.format("Q1x")))
