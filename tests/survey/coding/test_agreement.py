import openpyxl
import pytest
from coding_studies import code, edit, truth

from altruism.data.errors import InputError
from altruism.survey import adjudication_sheet, agreement, final_codes, merge_sheet, themes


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


def test_without_disagreement_there_is_no_workbook(study, tmp_path):
    code(study, "first")
    assert agreement(study).statistics["answers"].sum() == 0
    with pytest.raises(InputError, match="no unresolved"):
        adjudication_sheet(study, tmp_path / "disputes.xlsx")
