import openpyxl
import pytest
from coding_studies import code, edit, truth, write_codes

from altruism.data.errors import InputError
from altruism.survey import adjudication_sheet, agreement, coding_sheet, final_codes, merge_codes, merge_sheet, themes


def contrary(text, name):
    return truth(text, name) ^ (name == "staff" and text.endswith(("(visit 2)", "(visit 5)")))


def test_disagreements_stay_open_until_they_are_adjudicated(study, tmp_path):
    code(study, "first")
    code(study, "second", contrary)
    before = agreement(study)
    staff = before.statistics.set_index("code").loc["staff"]
    assert (staff["answers"], staff["agreement"], staff["unresolved"]) == (12, pytest.approx(10 / 12), 2)
    assert before.disagreements["final"].isna().tolist() == [True, True]
    assert themes(study).prevalence.loc[1, ["base", "unresolved"]].tolist() == [10, 2]

    path = adjudication_sheet(study, tmp_path / "disputes.xlsx").path
    header, *rows = openpyxl.load_workbook(path)["Answers"].values
    assert header[4:] == ("Marks in dispute", "staff", "Your notes")
    assert [row[4] for row in rows] == ["staff: " + marks for marks in before.disagreements["marks"]]

    merge_sheet(study, edit(path, F2=1))
    after = agreement(study)
    assert after.statistics["unresolved"].sum() == 1
    assert after.statistics["kappa"].equals(before.statistics["kappa"])
    assert final_codes(study)["why", "staff"].iloc[2] == 1


RULED = [(0, "a", "price", 1), (0, "b", "price", 0), (0, "adjudicated", "price", 0)]


def revise(study, coder, value):
    path = coding_sheet(study, study.parent / f"{coder} {value}.xlsx", coder).path
    merge_sheet(study, edit(path, E2=value), revise=True)
    return final_codes(study)["why", "price"].iloc[0]


@pytest.mark.parametrize("merged", [False, True])
def test_a_ruling_comes_up_for_review_when_a_coder_revises(study, tmp_path, merged):
    write_codes(study, *RULED, (0, "a", "parking", 0), (0, "b", "parking", 0))
    if merged:
        merge_codes(study, ["parking"], "price")
    assert str(revise(study, "b", 1)) == "nan"
    assert agreement(study).disagreements[["marks", "review"]].to_numpy().tolist() == [["a 1, b 1", 0]]
    merge_sheet(study, edit(adjudication_sheet(study, tmp_path / "review.xlsx").path, F2=1))
    assert final_codes(study)["why", "price"].iloc[0] == 1


def test_a_ruling_needs_no_review_when_the_coders_come_round_to_it_or_another_joins(study):
    write_codes(study, *RULED)
    assert revise(study, "a", 0) == 0
    assert revise(study, "a", 1) == 0
    assert revise(study, "c", 1) == 0


def test_a_ruling_settles_only_the_marks_that_its_workbook_showed(study, tmp_path):
    write_codes(study, *RULED[:2])
    rulings = edit(adjudication_sheet(study, tmp_path / "rulings.xlsx").path, F2=0)
    revise(study, "b", 1)
    merge_sheet(study, rulings)
    assert agreement(study).statistics["unresolved"].sum() == 1


def test_without_disagreement_there_is_no_workbook(study, tmp_path):
    code(study, "first")
    assert agreement(study).statistics["answers"].sum() == 0
    with pytest.raises(InputError, match="no unresolved"):
        adjudication_sheet(study, tmp_path / "disputes.xlsx")
