import shutil

import pytest
from coding_studies import code, edit, make_study, stored, write_codes

from altruism.data.errors import InputError
from altruism.survey import add_wave, coding_sheet, final_codes, merge_sheet, themes

TEXTS = ["it is cheap", "a real bargain, ask me at ann@example.org or at the till", "hard to say"]


def download(study, texts):
    later = make_study(study.parent / "later", why=texts)
    add_wave(study, later / "waves" / "spring" / "export.csv")
    shutil.rmtree(later)
    return final_codes(study)["why", "price"].fillna(-1).tolist()


@pytest.fixture
def study(tmp_path):
    return make_study(tmp_path / "study", why=TEXTS)


def test_marks_that_name_no_text_stay_with_the_download_that_they_were_made_on(study):
    write_codes(study, (0, "a", "price", 1), (1, "a", "price", 1), (2, "a", "price", 0))
    assert download(study, ["no parking space", TEXTS[1], "hard  to\nsay"]) == [-1, 1, 0]
    assert (themes(study).outdated, themes(study).uncounted) == (1, 1)


def test_adding_a_download_says_how_many_marks_it_outdates(study, tmp_path):
    def notes(name, texts):
        export = make_study(tmp_path / name, why=texts) / "waves" / "spring" / "export.csv"
        return " ".join(add_wave(study, export).notes)

    write_codes(study, (0, "a", "price", 1), (0, "b", "price", 1), (1, "a", "price", 1))
    assert "marks" not in notes("uncoded answer changed", [*TEXTS[:2], "habit"])
    assert "changes: 1. Their marks (2)" in notes("coded answer changed", ["no parking", TEXTS[1], "habit"])
    assert themes(study).outdated == 2
    assert "marks" not in notes("changed again", ["no parking space", TEXTS[1], "habit"])


def test_a_changed_answer_is_coded_afresh_and_keeps_the_marks_of_both_texts(study):
    code(study, "a")
    make_study(study, why=["no parking space", *TEXTS[1:]])
    assert code(study, "a", uncoded=True).added == 3
    assert final_codes(study)["why", "price"].tolist() == [0, 1, 0]
    assert len(stored(study)) == 12
    assert download(study, [*TEXTS, "habit"]) == [1, 1, 0, -1]


def test_removing_more_contact_details_outdates_no_mark_and_no_workbook(study, tmp_path, monkeypatch):
    code(study, "a")
    workbook = edit(coding_sheet(study, tmp_path / "b.xlsx", "b").path, E2=1, E3=1)

    def stricter(texts):
        return [
            text.replace("ann@example.org or at the till", "[removed]").replace("cheap", "[removed]") for text in texts
        ]

    monkeypatch.setattr("altruism.survey.intake.release.redacted", stricter)
    assert merge_sheet(study, workbook).added == 2
    assert final_codes(study)["why", "price"].tolist() == [1, 1, 0]
    with pytest.raises(InputError, match="cell D3"):
        merge_sheet(study, edit(workbook, D3="a real bargain, ask me at [removed] or not"))
