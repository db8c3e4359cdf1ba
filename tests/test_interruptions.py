"""Each writing command, killed at each of its writes in turn and run on a disk that is full."""

import os
import shutil

import pytest
from coding_studies import generated_answers, make_encoder
from surveys import pid, snapshot, write_export

from altruism.reports import write_report
from altruism.survey import init_study, load_waves, themes

PEOPLE = [{"Q1": ["Yes", "No"][n % 2], "why_TEXT": text} for n, text in enumerate(generated_answers(12))]
CODEBOOK = """code,label,merged_into,proposed
good,Good,,
cost,Cost,,
cheap,Cheap,cost,
dear,Dear,cost,
draft,Draft,,machine-made from 3 answers
"""
CODES = f"""response,question,coder,code,value
R_{1:015},why_TEXT,a,good,1
R_{1:015},why_TEXT,a,cost,1
"""
COMMANDS = {
    "later download": ["survey", "add", "study", "larger.csv"],
    "new wave": ["survey", "add", "study", "next.csv"],
    "report": ["report", "study", "--out", "out", "--format", "html,md"],
    "export": ["export", "study", "--out", "out/data.csv"],
    "export to Stata, with a codebook": ["export", "study", "--out", "out/data.dta", "--codebook", "out/codebook.xlsx"],
    "export to Parquet": ["export", "study", "--out", "out/data.parquet"],
    "banner": ["survey", "banner", "study", "--by", "Q1", "--out", "out/banner.xlsx"],
    "forget": ["survey", "forget", "study", pid(2)],
    "accept": ["survey", "code", "accept", "study", "draft"],
    "propose": ["survey", "propose", "study", "--encoder", "../encoder", "--assigned", "out/assigned.csv"],
    "unmerge": ["survey", "code", "unmerge", "study", "cost"],
    "init": ["init", "other", "--from", "next.csv"],
}


@pytest.fixture
def desk(tmp_path, monkeypatch):
    (desk := tmp_path / "desk").mkdir()
    monkeypatch.chdir(desk)
    monkeypatch.setattr("huggingface_hub.cached_assets_path", lambda *names: tmp_path)
    make_encoder(tmp_path / "encoder")
    study = init_study("study", write_export(desk / "first.csv", PEOPLE)).folder
    write_report(study, "out", "html")
    (study / "codebook.csv").write_text(CODEBOOK)
    (study / "waves/2025-06/codes.csv").write_text(CODES)
    write_export(desk / "larger.csv", PEOPLE * 2)
    write_export(desk / "next.csv", PEOPLE, first=50, day="2025-07-01")
    return desk


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_whenever_it_dies_the_study_opens_and_a_rerun_finishes(desk, command, altruism, monkeypatch):
    """The folder is copied just before each rename, which is all that a kill at that moment would leave."""
    left, rename = [], os.replace

    def copy_and_rename(source, target):
        left.append(shutil.copytree(desk, desk.with_name(f"moment {len(left)}")))
        rename(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", copy_and_rename)
        assert altruism(*command).status == 0
    finished = {name: content for name, content in snapshot(desk).items() if "draft-" not in name}
    assert left
    for folder in left:
        monkeypatch.chdir(folder)
        counts = themes("study", load_waves("study")[0]).prevalence.set_index("code")["count"]
        assert counts[["good", "cost"]].tolist() == [1, 1]
        assert altruism(*command).status == 0
        assert {name: content for name, content in snapshot(folder).items() if "draft-" not in name} == finished


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_a_full_disk_is_one_message_and_changes_nothing(desk, command, altruism, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    before = snapshot(desk)
    monkeypatch.setattr(os, "fsync", full)
    run = altruism(*command)
    assert (run.status, run.err.count("\n"), snapshot(desk)) == (2, 1, before)
    assert "No space left on device" in run.err
