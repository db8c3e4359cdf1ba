import errno
import mimetypes
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pandas as pd
import pytest
from coding_studies import code, edit, fill, make_study, response, stored, write_codes

from altruism.survey import agreement, coding_sheet, final_codes, merge_codes, merge_sheet, read_codebook, themes
from altruism.survey.estimates.sources.waves import load_variables


def prices(study):
    return final_codes(study)["why", "price"].fillna(-1).tolist()


def test_only_the_printed_address_is_answered(study, serve):
    tab = serve(study)
    assert tab.request("")[0] == 200
    assert tab.request("", Host="example.org")[0] == 403
    assert tab.request("api/overview", b"{}", Origin="http://example.org")[0] == 403
    assert "cannot be read" in tab("answer", 400, row=999, kind="all")["error"]
    assert response(0) not in str(tab("answer", row=0, kind="all"))
    tab.address = tab.address[:-2] + "/"
    assert tab.request("")[0] == tab.request("api/overview", b"{}")[0] == 403


def test_she_can_start_on_the_page_and_finish_in_a_workbook_and_back(study, serve, tmp_path):
    tab = serve(study)
    tab.mark(0, "price")
    tab("note", row=0, text="=unsure", before="")
    workbook = coding_sheet(study, tmp_path / "a.xlsx", "a").path
    assert list(openpyxl.load_workbook(workbook)["Answers"].values)[1][4:10] == (1, 0, 0, None, None, "=unsure")
    merge_sheet(study, edit(workbook, E2=0, E3=1, J2="ask b"), revise=True)
    assert tab("answer", row=0, kind="all")["note"] == "=unsure / ask b"
    assert tab("queue", kind="all", size=1)["states"][:3] == [2, 1, 0]
    tab.mark(1)
    assert prices(study)[:3] == [0, 0, -1]


def test_marks_from_another_tool_can_be_revised_and_the_step_undone(study, serve):
    write_codes(study, (0, "A", "price", 1))
    tab = serve(study)
    first, second = tab.mark(0, "staff")["step"], tab.mark(0, "price")["step"]
    assert "cannot be undone" in tab("undo", 400, step=first)["error"]
    tab("undo", step=second)
    assert prices(study)[0] == 0
    tab("undo", step=first)
    assert final_codes(study)["why"].iloc[0].fillna(-1).tolist() == [1, -1, -1]


def test_a_tab_that_is_behind_overwrites_nothing(study, serve):
    tab = serve(study)
    serve(study).mark(0, "price")
    tab("mark", 409, row=0, kind="all", marks={"price": 0}, before={})
    merge_codes(study, ["parking"], "price")
    tab("mark", 409, row=1, kind="all", marks={"price": 0}, before={})
    assert prices(study)[:2] == [1, -1]


def test_a_killed_server_loses_nothing_even_in_the_middle_of_a_line(study, serve, open_tab):
    command = [sys.executable, "-m", "altruism.cli", "survey", "serve", study, "--coder", "a"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            open_tab(server.stdout.readline().strip()).mark(0, "price")
        finally:
            server.kill()
    with (study / "waves" / "spring" / "codes.jsonl").open("a") as journal:
        journal.write('[["R_0')
    assert prices(study)[:2] == [1, -1]
    serve(study).mark(1, "price")
    code(study, "b", rows=1)
    assert stored(study)["coder"].value_counts().to_dict() == {"a": 6, "b": 3}


def test_a_merge_at_the_same_time_loses_nothing(study, serve, tmp_path):
    tab, workbook = serve(study), fill(coding_sheet(study, tmp_path / "b.xlsx", "b").path)
    with ThreadPoolExecutor() as threads:
        merging = threads.submit(merge_sheet, study, workbook)
        for row in range(12):
            tab.mark(row, "price")
    assert merging.result().added == 44
    assert agreement(study).statistics["answers"].tolist()[:3] == [12] * 3


def test_a_full_disk_is_reported(study, serve, monkeypatch):
    def full(descriptor):
        os.ftruncate(descriptor, 20)
        raise OSError(errno.ENOSPC, "No space left on device")

    tab = serve(study)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert "No space" in tab.mark(0, "price", status=507)["error"]
    tab.mark(1, "price")
    assert prices(study)[:2] == [-1, 1]


def test_bulk_marks_count_in_no_agreement_and_leave_blind_marks_alone(tmp_path, serve):
    study = make_study(tmp_path / "study", why=["Cheap", "cheap ", "it is cheap", "cheap talk", "far"])
    code(study, "b", lambda text, name: 1)
    tab = serve(study)
    tab.mark(3)
    found = tab("search", words="CHEAP")["found"]
    assert [each["copies"] for each in found] == [2, 1, 1]
    states = {each["row"]: each["state"] for each in found}
    done = tab("mark_found", states=states, marks={"price": 1})
    assert (done["answers"], done["kept"]) == (3, 1)
    tab("mark_found", 409, states=states, marks={"price": 0})
    assert prices(study) == [1, 1, 1, -1, 1]
    assert agreement(study).statistics["answers"].tolist()[:3] == [1, 1, 1]


def test_aided_marks_are_gaps_in_a_sample_until_she_codes_them_blind(tmp_path, serve, monkeypatch):
    monkeypatch.setattr("altruism.survey.page.aids.missing_extra", lambda: "Install it.")
    study = make_study(tmp_path / "study", why=200)
    scores = "".join(f"{response(number)},why,0.9\n" for number in range(200))
    (study / "waves" / "spring" / "suggestions.csv").write_text(f"response,question,score of price\n{scores}")
    tab = serve(study)
    first, *others = tab("queue", kind="sample", size=12)["rows"]
    assert tab("answer", row=first, kind="all", suggest=True)["chances"] == {"price": 0.9}
    tab.mark(first, "price")
    for row in others:
        tab.mark(row, kind="sample", suggest=True)
    assert themes(study).prevalence.loc[0, ["count", "base", "uncoded"]].tolist() == [0, 11, 1]
    assert load_variables(study)[-1]["why_price"].answered.sum() == 11
    shown = tab("answer", row=first, kind="sample", suggest=True)
    assert (shown["marks"], shown["chances"]) == ({}, {})
    tab.mark(first, "price", kind="sample")
    assert themes(study).prevalence.loc[0, ["count", "base", "uncoded"]].tolist() == [1, 12, 0]


def test_she_sees_others_marks_only_at_the_price_of_her_blindness(study, serve):
    write_codes(study, (0, "b", "price", 1), (0, "c", "price", 0), (1, "b", "price", 1))
    tab = serve(study)
    assert tab("disputes") == {"disputes": [], "open": 1, "hidden": 1}
    assert tab("theme", question="why", code="price")["answers"] == []
    assert "count" not in tab("themes")["themes"][0]
    assert tab("themes", counts=True)["themes"][0]["count"] == 1
    (shown,) = tab("disputes", reveal=True)["disputes"]
    assert (shown["marks"], shown["unblinded"]) == ("b 1, c 0", True)
    assert tab("theme", question="why", code="price")["answers"] == []
    later = serve(study)
    assert [later("answer", row=row, kind="sample")["unblinded"] for row in (0, 1)] == [True, False]
    later.mark(0, "price")
    later.mark(1, "price")
    assert agreement(study).statistics.loc[1, "answers"] == 0
    assert agreement(study).statistics.loc[0, "agreement"] == pytest.approx(0.5)


def test_a_ruling_can_be_undone_and_comes_up_for_review(study, serve):
    write_codes(study, (0, "a", "price", 1), (0, "b", "price", 0))
    tab = serve(study, "b")
    ruling = {"row": 0, "code": "price", "value": 0, "settles": "a 1, b 0"}
    tab("undo", step=tab("rule", **ruling)["step"])
    tab("rule", **ruling)
    assert tab("rule", **ruling)["answers"] == 0
    tab("rule", 409, **ruling | {"value": 1})
    assert prices(study)[0] == 0
    tab.mark(0, "price")
    assert [(each["marks"], each["review"]) for each in tab("disputes")["disputes"]] == [("a 1, b 1", 0)]
    assert "changed her mark" in tab("rule", 409, **ruling)["error"]


def test_a_later_download_reaches_an_open_page(study, serve):
    tab = serve(study)
    tab.mark(0, "price")
    make_study(study, why=["something else"])
    tab("answer", 409, row=0, kind="all")
    tab.refresh()
    assert tab("answer", row=0, kind="all")["marks"] == {}


def test_quotes_go_into_the_study_file_and_out_again(study, serve):
    code(study, "a", lambda text, name: 1)
    tab = serve(study)
    tab("quote", row=0, code="price", excerpt="visit 0")
    tab("quote", row=1, code="price")
    assert "does not say" in tab("quote", 400, row=2, code="price", excerpt="made up")["error"]
    tab("unquote", row=1, code="price")
    assert themes(study).quotes["text"].tolist() == ["visit 0"]
    assert [(each["excerpt"], each["fault"]) for each in tab("quotes")["quotes"]] == [("visit 0", "")]
    tab.mark(0)
    assert "does not have this theme" in tab("quotes")["quotes"][0]["fault"]
    tab("unquote", row=0, code="price")
    assert themes(study).quotes.empty


def test_a_question_that_only_the_journal_names_is_being_coded(study, serve):
    (study / "codebook.csv").write_text("code\nprice\n")
    serve(study, questions=["why"]).mark(0, "price")
    assert prices(study)[0] == 1
    assert read_codebook(study).find("price").questions == ()


def test_themes_on_the_page_follow_the_studys_weights(study, serve):
    export = study / "waves" / "spring" / "export.csv"
    pd.read_csv(export).assign(w=[2.5] + [0.5] * 11).to_csv(export, index=False)
    with (study / "study.toml").open("a") as file:
        file.write('\n[survey.weights]\ncolumn = "w"\n')
    write_codes(study, *((n, "a", "price", int(n == 0)) for n in range(12)))
    found = serve(study)("themes")
    assert found["weighted"] and found["themes"][0]["share"] == pytest.approx(2.5 / 8)


def test_scripts_are_scripts_whatever_the_system_calls_them(study, serve, monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    assert serve(study).request("main.js")[2].get_content_type() == "text/javascript"


def test_identical_answers_are_corrected_together(tmp_path, serve):
    study = make_study(tmp_path / "study", why=["fine", "Fine", "fine ", "far"])
    tab = serve(study)
    tab.mark(0, "price", twins=True)
    assert tab.mark(0, "staff", twins=True)["answers"] == 3
    assert final_codes(study)["why"].iloc[:3].to_numpy().tolist() == [[0, 1, 0]] * 3


@pytest.mark.parametrize(
    ("words", "matches"),
    [
        ("car", [["car"]]),
        ("car*", [["car"], ["care"], ["Carers"]]),
        ("didn't", [["didn’t"], ["didn't"]]),
        ('"didn’t care"', [["didn’t care"]]),
        ("park car", [["car", "park"]]),
        ("価格", [["価格"]]),
        ("(", []),
    ],
)
def test_search_finds_whole_words_and_phrases(tmp_path, serve, words, matches):
    texts = ["the car park", "they didn’t care", "Carers didn't come", "a scar", "この価格は高い"]
    found = serve(make_study(tmp_path / "study", why=texts))("search", words=words)["found"]
    assert [each["pieces"][1::2] for each in found] == matches


def test_a_new_code_has_a_queue_of_the_answers_that_lack_it(study, serve):
    tab = serve(study)
    for row in (1, 3):
        tab.mark(row)
    tab("create", label="Queues", question="why")
    tab.refresh()
    tab.mark(1)
    assert tab("queue", kind="lacking", size=1)["rows"] == [3]


def test_an_answer_that_has_only_a_merged_codes_1_lacks_a_code_after_unmerging(study, serve):
    tab = serve(study)
    tab("merge", codes=["price", "staff", "parking"], label="Any")
    tab.refresh()
    tab.mark(1)
    tab.mark(2, "any")
    assert tab("unmerge", code="any") == {"reopened": 1}
    tab.refresh()
    assert tab("queue", kind="lacking", size=1)["rows"] == [2]


def test_an_edit_of_a_code_replaces_only_what_the_tab_showed(study, serve):
    tab = serve(study)
    tab(
        "edit",
        code="price",
        changes={"description": "Money."},
        before={"description": tab.study["codes"][0]["description"]},
    )
    tab("edit", code="price", changes={"label": "Cost"}, before={"label": "Price"})
    tab("edit", 409, code="price", changes={"label": "Value"}, before={"label": "Price"})
    price = read_codebook(study).find("price")
    assert (price.label, price.description) == ("Cost", "Money.")
