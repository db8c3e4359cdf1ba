import pytest
from surveys import snapshot, write_export, write_prolific

from altruism.survey import coding_sheet, init_study


@pytest.fixture
def place(tmp_path, monkeypatch):
    """A study beside its downloads, a coder's workbook, some events and someone's notes."""
    monkeypatch.chdir(tmp_path)
    export = write_export(tmp_path / "e.csv", [{"Q1": "Yes", "Q2_TEXT": "Fine"}] * 3)
    init_study("study", export, write_prolific(tmp_path / "p.csv", {1: {}}))
    (tmp_path / "study/codebook.csv").write_text("code,questions\nwarm,Q2_TEXT\n")
    coding_sheet("study", "ab.xlsx", "AB")
    (tmp_path / "events.csv").write_text("user_id,book_id\n1,10\n2,11\n")
    (tmp_path / "notes.csv").write_text("to do,when\nread,today\n")
    (tmp_path / "link").symlink_to(tmp_path / "study/waves")
    return tmp_path


COMMANDS = [("export", "study"), ("survey", "banner", "study", "--by", "Q1"), ("matrix", "events.csv")]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_no_command_replaces_what_it_did_not_make(place, altruism, command):
    before = snapshot(place)
    others = ["e.csv", "events.csv", "notes.csv", "ab.xlsx", "study/codebook.csv", "./study/../study/withdrawn.csv"]
    for out in [*others, "study/waves/2025-06/e.csv", "link/2025-06/codes.csv"]:
        run = altruism(*command, "--out", out)
        assert (run.status, out.removeprefix("./") in run.err) == (2, True), out
    assert snapshot(place) == before


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_a_command_replaces_its_own_output(place, altruism, command, suffix):
    assert [altruism(*command, "--out", f"study/out.{suffix}").status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("out", ["study/waves/2025-06/new.xlsx", "link/new.xlsx", "ab.xlsx"])
def test_a_workbook_goes_neither_into_a_wave_nor_over_another(place, altruism, out):
    before = snapshot(place)
    assert altruism("survey", "sheet", "study", "--coder", "CD", "--out", out).status == 2
    assert snapshot(place) == before


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "sav", "dta", "parquet"])
def test_an_export_replaces_an_export_of_any_format_with_its_codebook(place, altruism, suffix):
    command = ["export", "study", "--out", f"out.{suffix}", "--codebook", "book.xlsx"]
    assert [altruism(*command).status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("name", ["out.csv", "out-dictionary.csv"])
def test_an_export_spares_a_table_that_only_looks_like_its_own(place, altruism, name):
    (place / name).write_text("respondent,wave\n1,spring\n")
    before = snapshot(place)
    assert altruism("export", "study", "--out", "out.csv").status == 2
    assert snapshot(place) == before


def test_payment_lists_replace_only_payment_lists(place, altruism):
    assert [altruism("survey", "payments", "study", "--out", "pay", "--bonus", 1).status for _ in range(2)] == [0, 0]
    (place / "pay/bonus.csv").write_text("name,amount\nme,lots\n")
    assert altruism("survey", "payments", "study", "--out", "pay").status == 2


def test_a_report_does_not_replace_the_text_that_it_is_made_from(place, altruism):
    (place / "study/report.md").write_text("My words.")
    with (place / "study/study.toml").open("a") as file:
        file.write('\n[[report.text]]\nsection = "findings"\nfile = "report.md"\n')
    assert altruism("report", "study", "--out", "study", "--format", "md").status == 2
    assert (place / "study/report.md").read_text() == "My words."
