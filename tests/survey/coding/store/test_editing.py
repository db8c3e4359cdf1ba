import numpy as np
import pandas as pd
import pytest
from coding_studies import code, codes_file, edit, fill, response, stored, write_codes

from altruism.data.errors import InputError
from altruism.survey import (
    add_code,
    adjudication_sheet,
    coding_sheet,
    delete_code,
    final_codes,
    load_wave,
    merge_codes,
    merge_sheet,
    read_codebook,
    rename_code,
    restore_code,
    themes,
)
from altruism.survey.coding.store.coded import open_coding
from altruism.survey.coding.store.editing import unmerge_code
from altruism.survey.coding.store.recording import record


def test_a_renamed_code_keeps_its_marks_and_workbooks_that_are_still_out(study, tmp_path):
    code(study, "first")
    before = final_codes(study)
    out = fill(coding_sheet(study, tmp_path / "second.xlsx", "second").path)
    rename_code(study, "price", "value")
    rename_code(study, "value", "cost", label="Cost")
    assert merge_sheet(study, out).added == 44
    assert set(stored(study)["code"]) == {"cost", "staff", "parking"}
    pd.testing.assert_frame_equal(final_codes(study), before.rename(columns={"price": "cost"}))
    assert rename_code(study, "cost", "price").codebook.find("price").formerly == ("value", "cost")


def test_a_merged_code_is_0_only_where_every_part_is(study):
    pairs = [(1, 0), (0, 1), (0, 0), (1, ""), (0, ""), (1, 1)]
    write_codes(
        study, *((n, "a", name, pair[j]) for n, pair in enumerate(pairs) for j, name in enumerate(["price", "parking"]))
    )
    change = merge_codes(study, ["parking"], "price")
    assert (change.codebook.names, change.reopened) == (["price", "staff"], 1)
    np.testing.assert_array_equal(final_codes(study)["why", "price"][:6], [1, 1, 0, 1, np.nan, 1])


def test_a_workbook_with_the_old_columns_merges_by_the_same_rule(study, tmp_path):
    out = coding_sheet(study, tmp_path / "first.xlsx", "first").path
    merge_codes(study, ["price", "parking"], "practical")
    merge_sheet(study, edit(out, E2=0, G2=1, E3=0, G3=0, E4=0))
    np.testing.assert_array_equal(final_codes(study)["why", "practical"][:3], [1, 0, np.nan])


def test_merging_in_a_code_from_another_question_reopens_nothing(study, tmp_path):
    code(study, "first")
    out = fill(coding_sheet(study, tmp_path / "second.xlsx", "second").path)
    assert merge_codes(study, ["staff"], "price").reopened == 0
    assert merge_sheet(study, out).added == 44


def test_a_new_code_is_blank_on_answers_already_coded(study, tmp_path):
    code(study, "first")
    add_code(study, "range", description="The choice of goods.", questions=["wish"])
    final = final_codes(study)
    assert (final["wish", "range"].count(), final["wish", "price"].count()) == (0, 4)
    assert len(coding_sheet(study, tmp_path / "rest.xlsx", "first", uncoded=True).answers) == 4


def test_the_first_code_starts_a_codebook(study):
    (study / "codebook.csv").unlink()
    add_code(study, "price")
    assert read_codebook(study).names == ["price"]


def test_the_analysts_own_columns_in_the_codebook_survive(study):
    (study / "codebook.csv").write_text("code,example\nprice,so cheap\n")
    rename_code(study, "price", "cost")
    assert pd.read_csv(study / "codebook.csv").loc[0, ["label", "example"]].tolist() == ["cost", "so cheap"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda study: add_code(study, "Price"), "taken by 'price'"),
        (lambda study: add_code(study, "range", questions=["whish"]), "Did you mean 'wish'"),
        (lambda study: rename_code(study, "price", "staff"), "taken by 'staff'"),
        (lambda study: rename_code(study, "prize", "cost"), "Did you mean 'price'"),
        (lambda study: merge_codes(study, ["price"], "cost"), "at least two"),
        (lambda study: add_code(None, "range"), "sample study cannot be changed"),
    ],
)
def test_a_refused_change_leaves_the_codebook_alone(study, change, message):
    before = (study / "codebook.csv").read_bytes()
    with pytest.raises(InputError, match=message):
        change(study)
    assert (study / "codebook.csv").read_bytes() == before


DISPUTED = [(0, "a", "price", 1), (0, "b", "price", 0), (0, "a", "parking", 0), (0, "b", "parking", 0)]


def test_merging_codes_keeps_what_was_adjudicated(study):
    agreed_part = [(1, coder, name, int(name == "parking" or coder == "a")) for _, coder, name, _ in DISPUTED]
    write_codes(study, *DISPUTED, *agreed_part, (0, "adjudicated", "price", 0), (1, "adjudicated", "price", 0))
    merge_codes(study, ["price", "parking"], "practical")
    assert final_codes(study)["why", "practical"][:2].tolist() == [0, 1]


def test_rulings_that_are_still_out_survive_a_merge_of_codes(study, tmp_path):
    write_codes(study, *DISPUTED)
    rulings = fill(adjudication_sheet(study, tmp_path / "rulings.xlsx").path, lambda text, code: 0)
    merge_codes(study, ["price", "parking"], "practical")
    merge_sheet(study, rulings)
    assert final_codes(study)["why", "practical"].iloc[0] == 0


def test_rulings_on_a_name_that_is_only_formerly_a_codes_are_refused(study, tmp_path):
    write_codes(study, *DISPUTED)
    rulings = fill(adjudication_sheet(study, tmp_path / "rulings.xlsx").path, lambda text, code: 0)
    (study / "codebook.csv").write_text("code,formerly\npractical,price|parking\n")
    with pytest.raises(InputError, match="since been merged into 'practical'"):
        merge_sheet(study, rulings)


@pytest.mark.parametrize("into", ["practical", "price"])
def test_merging_in_a_code_that_nobody_has_read_for_makes_no_zeros(study, tmp_path, into):
    write_codes(study, (0, "a", "price", 1), (1, "a", "price", 0))
    assert merge_codes(study, ["price", "parking"], into).reopened == 1
    np.testing.assert_array_equal(final_codes(study)["why", into][:2], [1, np.nan])
    merge_sheet(study, edit(coding_sheet(study, tmp_path / "a.xlsx", "a").path, E3=0))
    assert final_codes(study)["why", into][:2].tolist() == [1, 0]


def test_merges_are_undone_one_by_one_and_never_touch_the_marks(study):
    code(study, "first")
    marks, steps = codes_file(study).read_bytes(), []
    for part in ("staff", "parking"):
        steps.append((read_codebook(study), final_codes(study)))
        merge_codes(study, [part], "price")
    for codebook, final in reversed(steps):
        assert unmerge_code(study, "price").codebook == codebook == read_codebook(study)
        pd.testing.assert_frame_equal(final_codes(study), final)
    assert codes_file(study).read_bytes() == marks


def test_marks_from_another_tool_may_use_a_merged_codes_name(study):
    merge_codes(study, ["price", "parking"], "practical")
    write_codes(study, (0, "a", "practical", 0), (1, "a", "parking|price", 0))
    unmerge_code(study, "practical")
    merge_codes(study, ["price", "parking"], "other")
    assert final_codes(study)["why", "other"][:2].tolist() == [0, 0]


def test_a_mark_on_a_merged_code_is_never_taken_for_one_on_its_part(study, tmp_path):
    write_codes(study, (0, "a", "price", 1), (0, "a", "parking", 0))
    merge_codes(study, ["parking"], "price")
    workbook = edit(coding_sheet(study, tmp_path / "a.xlsx", "a").path, E2=0, E3=1)
    with pytest.raises(InputError, match="cell E2: contradicts"):
        merge_sheet(study, workbook)
    merge_sheet(study, workbook, revise=True)
    assert unmerge_code(study, "price").reopened == 1
    np.testing.assert_array_equal(final_codes(study)["why", "price"][:2], [0, np.nan])
    merge_codes(study, ["price", "parking"], "practical")
    assert final_codes(study)["why", "practical"][:2].tolist() == [0, 1]


def test_unmerging_and_merging_again_keep_her_latest_word(study):
    merge_codes(study, ["price", "parking"], "practical")
    readings = [(1, 0, 0), (0, 0, 1), (1, 0, 1), (0, "", 1)]
    names = ["price", "parking", "parking|price"]
    write_codes(study, *((n, "a", *mark) for n, row in enumerate(readings) for mark in zip(names, row, strict=True)))
    assert unmerge_code(study, "practical").reopened == 2
    parts = final_codes(study)["why"][["price", "parking"]][:4]
    assert parts.fillna(-1).to_numpy().tolist() == [[0, 0], [-1, -1], [1, 0], [0, -1]]
    assert themes(study).uncounted == 0
    later = pd.DataFrame({"response": [response(0), response(3)], "code": ["price", "parking"], "value": [1, 0]})
    record(open_coding(study), later.assign(question="why", coder="a"))
    merge_codes(study, ["price", "parking"], "practical")
    assert final_codes(study)["why", "practical"][:4].tolist() == [1, 1, 1, 0]


def test_a_ruling_on_a_merged_code_holds_for_the_parts_of_its_parts(study):
    rows = ["code,merged_into", "any,", "practical,any", "price,any|practical", "parking,any|practical", "staff,any"]
    (study / "codebook.csv").write_text("\n".join(rows))
    whole = [(0, coder, "parking|price|staff", 0) for coder in ("b", "adjudicated")]
    write_codes(study, (0, "a", "price", 1), (0, "b", "price", 1), *whole)
    for name in ("any", "practical"):
        unmerge_code(study, name)
    assert final_codes(study)["why"].iloc[0].tolist() == [0, 0, 0]


def test_names_that_excel_would_run_are_stored_as_text_and_read_back_as_typed(study):
    code(study, "@first")
    before = final_codes(study)
    rename_code(study, "price", "-ve", label="=1+1")
    for file in (study / "codebook.csv", codes_file(study)):
        assert not pd.read_csv(file, dtype="str").stack().str.match(r"[=@+-]").any()
    assert (read_codebook(study).find("price").name, read_codebook(study).find("-ve").label) == ("-ve", "=1+1")
    assert final_codes(study).equals(before.rename(columns={"price": "-ve"}))
    code(study, "@first")
    assert set(stored(study)["coder"]) == {"'@first"}


def quote_under(study, row, name):
    respondent = load_wave(study).texts.index[row]
    with (study / "study.toml").open("a") as file:
        file.write(f'\n[[survey.coding.quote]]  # vivid\nrespondent = "{respondent}"\nquestion = "why"\n')
        file.write(f'code = "{name}"\n')


@pytest.mark.parametrize("into", ["value", "parking"])
def test_unmerging_gives_each_code_its_place_back_and_each_quote_a_part(study, into):
    write_codes(study, (0, "a", "price", 0), (0, "a", "parking", 1), (1, "a", "price", 1), (1, "a", "parking", 0))
    merge_codes(study, ["parking", "price"], into)
    add_code(study, "queues")
    assert read_codebook(study).names == [into, "staff", "queues"]
    for row in (0, 1, 2):
        quote_under(study, row, into)
    assert themes(study).quotes["code"].tolist() == [into, into, ""]
    assert unmerge_code(study, into).codebook.names == ["price", "staff", "parking", "queues"]
    assert read_codebook(study).names == ["price", "staff", "parking", "queues"]
    assert themes(study).quotes["code"].tolist() == ["parking", "price", ""]
    assert (study / "study.toml").read_text().count("# vivid") == 3


def test_a_quote_is_not_under_a_theme_that_its_answer_has_lost(study):
    write_codes(study, (0, "a", "price", 1))
    quote_under(study, 0, "price")
    assert themes(study).quotes["code"].tolist() == ["price"]
    write_codes(study, (0, "a", "price", 0))
    assert themes(study).quotes["code"].tolist() == [""]


def test_a_deleted_code_is_in_no_output_and_comes_back_with_its_marks(study, tmp_path):
    code(study, "a")
    quote_under(study, 0, "staff")
    before, still_out = final_codes(study), fill(coding_sheet(study, tmp_path / "b.xlsx", "b").path)
    delete_code(study, "staff")
    merge_sheet(study, still_out)
    found = themes(study)
    assert "staff" not in {*found.prevalence["code"], *found.quotes["code"], *final_codes(study)["why"]}
    assert found.uncounted == 0
    with pytest.raises(InputError, match="was deleted"):
        add_code(study, "Staff")
    with pytest.raises(InputError, match="was deleted"):
        merge_codes(study, ["price"], "staff")
    restore_code(study, "staff")
    assert final_codes(study).equals(before)
    assert set(stored(study).query("code == 'staff'")["coder"]) == {"a", "b"}


def test_a_deleted_code_that_nothing_names_frees_its_name(study):
    assert delete_code(study, "staff").codebook.deleted == ()
    assert add_code(study, "staff").codebook.names == ["price", "parking", "staff"]
