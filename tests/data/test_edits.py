"""Every output that was edited by hand is kept when its command runs again."""

import openpyxl
import pytest
from surveys import write_export, write_study

from altruism.data.files.edits import WRITTEN_FILE, keeping_edits

PEOPLE = [{"Q1": "Yes", "Q2": "Tea"}, {"Q1": "No", "Q2": "Coffee"}] * 6


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("command", [["export"], ["survey", "banner", "--by", "Q2"]])
def test_an_edited_output_is_kept_and_an_untouched_one_is_replaced(tmp_path, altruism, caplog, command, suffix):
    study, out = write_study(tmp_path / "s", PEOPLE), tmp_path / "out" / f"mine{suffix}"
    for more in range(2):
        write_export(study / "export.csv", PEOPLE + PEOPLE[:more])
        assert altruism(*command, study, "--out", out).status == 0
    assert not list(out.parent.glob("*edited*"))
    if suffix == ".xlsx":
        (book := openpyxl.load_workbook(out)).create_sheet("Mine")["A1"] = "my own"
        book.save(out)
    else:
        out.write_text("".join(f"{line},my own\n" for line in out.read_text().splitlines()))
    edited = out.read_bytes()
    assert altruism(*command, study, "--out", out).status == 0
    assert out.with_stem("mine-edited").read_bytes() == edited != out.read_bytes()
    assert f"kept as mine-edited{suffix}" in caplog.text


@pytest.mark.parametrize("record", [None, "[1]", "not JSON"])
def test_without_a_sound_record_a_file_is_kept_unless_it_stays_the_same(tmp_path, record):
    (file := tmp_path / "a.csv.gz").write_text("old")
    for content, copies in (("old", []), ("new", ["a-edited.csv.gz"])):
        (tmp_path / WRITTEN_FILE).write_text(record) if record else (tmp_path / WRITTEN_FILE).unlink(missing_ok=True)
        with keeping_edits(file):
            file.write_text(content)
        assert [copy.name for copy in tmp_path.glob("*edited*")] == copies


def test_a_write_that_fails_leaves_no_copy(tmp_path):
    (file := tmp_path / "a.csv").write_text("old")
    with pytest.raises(OSError, match="full"), keeping_edits(file):
        raise OSError("full")
    assert list(tmp_path.iterdir()) == [file]
