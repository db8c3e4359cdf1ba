import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from surveys import snapshot, write_export, write_rows, write_study

from altruism.data.errors import InputError
from altruism.reports import check_report, folder, write_report

PEOPLE = [{"Q1": "Yes"}] * 5 + [{"Q1": "No"}] * 6


@pytest.fixture
def study(tmp_path):
    return write_study(tmp_path / "study", PEOPLE)


@pytest.fixture
def out(tmp_path, study):
    write_report(study, tmp_path / "out", "html,xlsx")
    return tmp_path / "out"


def change_an_answer(study):
    write_export(study / "export.csv", [*PEOPLE[:-1], {"Q1": "Yes"}])


def test_the_same_inputs_give_the_same_bytes_in_another_process_and_place(tmp_path, sample_study):
    write_report(None, tmp_path / "a")
    elsewhere = {**os.environ, "PYTHONHASHSEED": "7", "TZ": "Asia/Tokyo"}
    command = [sys.executable, "-m", "altruism.cli", "report", ".", "--out", tmp_path / "b é"]
    subprocess.run(command, check=True, cwd=sample_study, env=elsewhere, capture_output=True)
    first, second = snapshot(tmp_path / "a"), snapshot(tmp_path / "b é")
    assert [name for name in {*first, *second} if first.get(name) != second.get(name)] == []
    assert {f"report.{suffix}" for suffix in ("html", "xlsx", "pdf", "docx", "tex", "md")} < set(first)
    assert {f"figures/figure-1.{suffix}" for suffix in ("pdf", "svg", "png")} < set(first)
    inputs = json.loads(first["provenance.json"])["inputs"]
    assert set(inputs) == set(snapshot(sample_study))


def test_check_and_a_rerun_say_what_changed(study, out, altruism):
    assert altruism("report", study, "--out", out, "--check").status == 0
    change_an_answer(study)
    before = snapshot(out)
    assert altruism("report", study, "--out", out, "--check").status == 1
    assert snapshot(out) == before
    said = altruism("report", study, "--out", out, "--format", "html").out
    assert "Input export.csv changed." in said and "Table S2 changed." in said
    assert "survey.q1_yes_count: 5 -> 6" in said


def test_check_notices_edited_missing_and_unwritten_files(study, out, tmp_path):
    (out / "report.html").write_text("edited")
    (out / "report.xlsx").unlink()
    assert len(check_report(study, out, "pdf")) == 3
    assert check_report(study, tmp_path / "nowhere") == [f"{tmp_path / 'nowhere'} holds no report."]


def test_a_rerun_removes_only_stale_files_that_it_made(study, out):
    (out / "notes.txt").write_text("mine")
    write_report(study, out, "html")
    assert (out / "report.xlsx").exists()
    change_an_answer(study)
    assert write_report(study, out, "html").removed == (out / "report.xlsx",)
    assert set(snapshot(out)) == {"notes.txt", "provenance.json", "report.html"}


def test_a_report_that_someone_edited_is_kept(study, out):
    (out / "report.html").write_text("my additions")
    assert [copy.read_text() for copy in write_report(study, out, "html").kept] == ["my additions"]


def test_provenance_cannot_point_the_cleaning_at_other_files(study, out):
    record = json.loads((out / "provenance.json").read_text())
    record["outputs"]["../study/study.toml"] = record["inputs"]["study.toml"]
    (out / "provenance.json").write_text(json.dumps(record))
    change_an_answer(study)
    write_report(study, out, "html")
    assert (study / "study.toml").exists()


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device"), PermissionError()])
def test_a_run_that_fails_half_way_leaves_the_last_report_whole(study, out, monkeypatch, failure):
    change_an_answer(study)
    before, take = snapshot(out), folder._take

    def failing(source: Path, target: Path):
        if (source.parent.name, target.name) == ("new", "report.xlsx"):
            raise failure
        take(source, target)

    monkeypatch.setattr(folder, "_take", failing)
    with pytest.raises(InputError if isinstance(failure, PermissionError) else type(failure)):
        write_report(study, out, "html,xlsx")
    assert snapshot(out) == before


def test_a_full_disk_names_the_report_folder_and_no_draft(study, out, monkeypatch):
    def full(_descriptor):
        raise OSError(28, "No space left on device")

    change_an_answer(study)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space left") as raised:
        write_report(study, out, "html,xlsx")
    assert raised.value.filename == str(out)


def test_a_workbook_that_is_open_in_excel_gets_a_clear_message(study, out, altruism):
    change_an_answer(study)
    (out / "~$report.xlsx").touch()
    before = snapshot(out)
    run = altruism("report", study, "--out", out, "--format", "xlsx", "--format", "html")
    assert (run.status, snapshot(out)) == (2, before)
    assert "open in Excel" in run.err


@pytest.mark.parametrize(
    ("rows", "settings", "message"),
    [
        (None, "", "no such file"),
        ([[1, 1, -2]], "", "negative"),
        ([[1, 1, ""]], "", "blank"),
        ([[1, 1, "x"]], "", "not a number"),
        ([[1, 1, 2], [1, 2, 1]], "", "repeats"),
        ([[1, 1, 2], [2, 2, 1]], '[experiment]\nfrom = "romanse"', "Did you mean 'romance'"),
        ([[1, 1, 2], [2, 2, 1]], '[experiment]\nfractions = ["3/2"]', "fraction"),
        ([[1, 1, 2], [2, 2, 1]], '[[survey.table]]\nquestions = "Q2"', "unknown question 'Q2'"),
        ([[1, 1, 2], [2, 2, 1]], '[report]\ntitel = "x"', "Did you mean 'title'"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_the_output_alone(study, out, altruism, rows, settings, message):
    if rows:
        write_rows(study / "ratings.csv", [["user", "romance", "poetry"], *rows])
    write_study(study, PEOPLE, f"[ratings]\n{settings}")
    before = snapshot(out)
    run = altruism("report", study, "--out", out)
    assert (run.status, run.out, run.err.count("\n"), snapshot(out)) == (2, "", 1, before)
    assert message in run.err


def test_an_edited_file_of_a_format_that_is_no_longer_written_does_not_pass_for_current(study, out):
    (out / "report.xlsx").write_text("my additions")
    change_an_answer(study)
    assert [copy.read_text() for copy in write_report(study, out, "html").kept] == ["my additions"]
    assert not (out / "report.xlsx").exists()
