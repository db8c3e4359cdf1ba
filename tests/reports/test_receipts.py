import os
import shutil
import time

import pytest
from surveys import snapshot, write_export, write_study

from altruism.data.study import open_study
from altruism.reports import composing, write_report
from altruism.reports.receipts import Receipts

PEOPLE = [{"Q1": "Yes"}] * 5 + [{"Q1": "No"}] * 6
SWAPPED = [{"Q1": "Yes"}] * 5 + [{"Q1": "Si"}] * 6


@pytest.fixture
def study(tmp_path):
    return write_study(tmp_path / "study", PEOPLE)


@pytest.fixture
def out(tmp_path, study):
    write_report(study, tmp_path / "out", "xlsx")
    return tmp_path / "out"


def stands(study, out, formats=("xlsx",)):
    return Receipts(open_study(study), out, formats).standing() is not None


def test_an_unchanged_report_is_not_computed_again(study, out, altruism, monkeypatch):
    before = snapshot(out)
    again = write_report(study, out, "xlsx")
    assert [file.name for file in again.files] == ["report.xlsx", "provenance.json"]
    assert str(again.document.values["survey.q1_yes_count"]) == "5"
    monkeypatch.delattr(composing, "compose")
    run = altruism("report", study, "--out", out, "--format", "xlsx")
    assert run.status == 0 and "Nothing has changed" in run.err and snapshot(out) == before


def swap_answers_under_the_same_size_and_date(study, _):
    was = (study / "export.csv").stat()
    write_export(study / "export.csv", SWAPPED)
    os.utime(study / "export.csv", ns=(was.st_atime_ns, was.st_mtime_ns))
    assert (study / "export.csv").stat().st_size == was.st_size


def add_marks(study, _):
    (study / "waves/1").mkdir(parents=True, exist_ok=True)
    (study / "waves/1/codes.csv").touch()


CHANGES = {
    "answers": swap_answers_under_the_same_size_and_date,
    "a setting": lambda study, _: (study / "study.toml").write_text("seed = 4\n" + (study / "study.toml").read_text()),
    "a file that was not there": lambda study, _: (study / "withdrawn.csv").touch(),
    "a wave's new file": add_marks,
    "a conflicted copy": lambda study, _: shutil.copy(study / "study.toml", study / "study (1).toml"),
    "an edited output": lambda _, out: (out / "report.xlsx").write_text("mine"),
    "a deleted output": lambda _, out: (out / "provenance.json").unlink(),
}


@pytest.mark.parametrize("change", CHANGES)
def test_any_change_makes_the_report_be_written_again(study, out, change):
    assert stands(study, out)
    CHANGES[change](study, out)
    assert not stands(study, out)


def test_a_receipt_is_for_one_study_and_its_formats(study, out, tmp_path):
    assert not stands(study, out, ["html", "xlsx"])
    assert not stands(shutil.copytree(study, tmp_path / "copy"), out)


def test_a_file_outside_the_study_that_changes_during_the_run_gets_no_receipt(study, tmp_path, monkeypatch):
    (text := tmp_path / "text.md").write_text("First.")
    with (study / "study.toml").open("a") as settings:
        settings.write('\n[[report.text]]\nsection = "end"\nfile = "../text.md"\n')
    compose = composing.compose

    def edited_meanwhile(*arguments):
        document = compose(*arguments)
        text.write_text("Second.")
        os.utime(text, ns=(time.time_ns(),) * 2)
        return document

    monkeypatch.setattr(composing, "compose", edited_meanwhile)
    write_report(study, tmp_path / "out", "xlsx")
    assert not stands(study, tmp_path / "out")


def test_text_that_needs_the_machines_fonts_is_always_drawn_again(tmp_path):
    study = write_study(tmp_path / "study", [{"Q1": "是"}] * 5 + [{"Q1": "否"}] * 6)
    write_report(study, tmp_path / "out", "xlsx")
    assert not stands(study, tmp_path / "out")


def test_a_cache_that_cannot_be_written_stops_nothing(study, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("ALTRUISM_CACHE", str(tmp_path / "file"))
    assert write_report(study, tmp_path / "out", "xlsx").files[0].is_file()
