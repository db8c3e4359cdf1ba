import io

import pandas as pd
import pytest
from coding_studies import CODEBOOK, edit, fill, generated_answers, make_encoder, make_study, truth


@pytest.fixture(autouse=True)
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("huggingface_hub.cached_assets_path", lambda *names: tmp_path)
    return make_study(tmp_path / "study", why=20)


def test_two_coders_from_workbooks_to_themes(altruism, tmp_path):
    for coder, mark in (("a", truth), ("b", lambda text, name: truth(text, name) ^ text.endswith("(visit 3)"))):
        assert ": 20." in altruism("survey", "sheet", "study", "--coder", coder, "--out", f"{coder}.xlsx").out
        assert "60 added" in altruism("survey", "merge", "study", fill(tmp_path / f"{coder}.xlsx", mark)).out
    run = altruism("survey", "agreement", "study", "--out", "disputes.xlsx")
    assert "95% interval of kappa" in run.out
    assert "unanimous rule: 3." in run.err
    altruism("survey", "merge", "study", edit(tmp_path / "disputes.xlsx", F2=1, G2=1))
    assert pd.read_csv(io.StringIO(altruism("survey", "agreement", "study", "--csv").out))["unresolved"].sum() == 1
    assert pd.read_csv(io.StringIO(altruism("survey", "themes", "study", "--csv").out))["base"].tolist() == [20, 20, 19]


def test_a_bad_workbook_exits_with_2_and_names_the_cell(altruism, tmp_path):
    altruism("survey", "sheet", "study", "--coder", "a", "--out", "a.xlsx")
    run = altruism("survey", "merge", "study", edit(tmp_path / "a.xlsx", F7="maybe"))
    assert (run.status, run.out) == (2, "")
    assert "cell F7" in run.err


def test_codes_are_added_renamed_and_merged(altruism):
    altruism("survey", "code", "add", "study", "range", "--description", "The choice of goods.")
    altruism("survey", "code", "rename", "study", "price", "cost")
    assert (
        "now: cost, staff, shop."
        in altruism("survey", "code", "merge", "study", "parking", "range", "--into", "shop").out
    )


def test_suggest_takes_a_plain_file_or_a_study(altruism, tmp_path):
    encoder = ["--encoder", make_encoder(tmp_path / "encoder")]
    table = pd.DataFrame({"id": range(6), "text": generated_answers(6), "codes": ["price", "none", *[""] * 4]})
    table.to_csv("answers.csv", index=False)
    (tmp_path / "codes.csv").write_text(CODEBOOK)
    run = altruism("survey", "suggest", "answers.csv", "--codebook", "codes.csv", "--out", "out.csv", *encoder)
    assert "Cross-validated" in run.out
    assert sorted(pd.read_csv("out.csv")["id"]) == [2, 3, 4, 5]
    assert "codebook alone" in altruism("survey", "suggest", "study", *encoder).err
    assert altruism("survey", "suggest", "answers.csv").status == 2


def test_the_sample_says_that_it_is_generated_and_an_uncoded_study_that_it_is_uncoded(altruism):
    run = altruism("survey", "themes")
    assert "58.4% to 91.9%" in run.out
    assert "Generated sample data" in run.err
    assert "coded yet" in altruism("survey", "themes", "study").out
    assert "two coders yet" in altruism("survey", "agreement", "study").out


def test_themes_are_proposed_from_a_study_or_a_file(altruism, tmp_path):
    options = ["--themes", "4", "--encoder", make_encoder(tmp_path / "encoder")]
    assert "Machine-made" in altruism("survey", "propose", "study", *options).out
    draft = pd.read_csv("study/codebook.csv").dropna(subset="proposed")["code"].iloc[0]
    assert f"parking, {draft}." in altruism("survey", "code", "accept", "study", draft).out
    pd.DataFrame({"id": range(30), "text": generated_answers(30)}).to_csv("answers.csv", index=False)
    assert altruism("survey", "propose", "answers.csv", *options).status == 2
    altruism("survey", "propose", "answers.csv", "--out", "book.csv", "--assigned", "to.csv", *options)
    assert pd.read_csv("to.csv")["id"].tolist() == list(range(30))
