"""Kills, a full disk, merges at once, and files from the first release."""

import errno
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from coding_studies import code, codes_file, fill, stored

from altruism.data.errors import InputError
from altruism.survey import coding_sheet, final_codes, merge_sheet, rename_code, themes

FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "coding-format-1"

DIE_AT_SECOND_WRITE = """
import itertools, os, sys
from altruism.survey import rename_code
writes = itertools.count(1)
os.fsync = lambda descriptor: next(writes) == 2 and os._exit(9)
rename_code(sys.argv[1], "parking", "cars")
"""


def test_merges_at_once_all_arrive(study, tmp_path):
    workbooks = [fill(coding_sheet(study, tmp_path / f"{coder}.xlsx", coder).path) for coder in "abcd"]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda workbook: merge_sheet(study, workbook), workbooks))
    assert stored(study)["coder"].value_counts().to_dict() == dict.fromkeys("abcd", 44)


def test_a_full_disk_leaves_the_earlier_coding(study, monkeypatch):
    code(study, "first")
    before = codes_file(study).read_bytes()
    workbook = fill(coding_sheet(study, study.parent / "second.xlsx", "second").path)

    def full(descriptor):
        os.ftruncate(descriptor, 100)
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        merge_sheet(study, workbook)
    assert codes_file(study).read_bytes() == before


def test_a_merge_never_makes_a_file_too_large_to_read_back(study, monkeypatch):
    code(study, "first")
    monkeypatch.setattr("altruism.data.limits.CELLS", 500)
    with pytest.raises(InputError, match=r"codes\.csv: more than the limit"):
        code(study, "second")
    assert final_codes(study).count().sum() == 44


def test_a_kill_between_the_codebook_and_the_marks_loses_nothing_and_holds_no_lock(study, tmp_path):
    code(study, "first")
    finished = shutil.copytree(study, tmp_path / "finished")
    rename_code(finished, "parking", "cars")
    assert subprocess.run([sys.executable, "-c", DIE_AT_SECOND_WRITE, study]).returncode == 9
    assert "parking" in set(stored(study)["code"])
    assert final_codes(study).equals(final_codes(finished))
    assert code(study, "second").added == 28


def test_a_study_and_a_workbook_of_format_1_still_open(tmp_path):
    """The fixtures are never made again. If this fails, mend the code."""
    study = shutil.copytree(FORMAT_1 / "study", tmp_path / "study")
    merged = merge_sheet(study, FORMAT_1 / "workbook.xlsx")
    assert (merged.wave, merged.coder, merged.added) == ("spring", "generated-b", 60)
    found = themes(study)
    assert found.prevalence[["code", "count", "base", "unresolved"]].to_numpy().tolist() == [
        ["cost", 8, 20, 0],
        ["staff", 2, 19, 1],
        ["parking", 6, 20, 0],
    ]
    assert set(found.prevalence["method"]) == {"sample and suggestions"}
    assert found.quotes["text"].tolist() == ["a real bargain, hard to say (visit 1)"]
