import re
import tomllib

import pytest
from surveys import pid, snapshot, write_export, write_prolific, write_rows, write_study

from altruism.data.errors import InputError
from altruism.data.tables import TableFile
from altruism.reports.composing import compose
from altruism.survey import add_wave, analyse, init_study, load_wave, load_waves, payments, themes

YES, NO = {"Q1": "Yes", "why_TEXT": "It helps"}, {"Q1": "No", "why_TEXT": "It is slow"}


@pytest.fixture
def study(tmp_path):
    return init_study(tmp_path / "my étude", write_export(tmp_path / "first.csv", [YES, NO])).folder


def test_a_study_drafted_from_an_export_works_as_it_is(study, tmp_path):
    assert (study / "waves/2025-06/first.csv").read_bytes() == (tmp_path / "first.csv").read_bytes()
    assert analyse(study).shares[["answer", "hidden"]].values.tolist() == [["Yes", True], ["No", True]]


def test_adding_the_same_file_twice_changes_nothing(study, tmp_path, altruism):
    before = snapshot(study)
    assert "unchanged" in altruism("survey", "add", study, tmp_path / "first.csv").out
    assert snapshot(study) == before


def test_a_larger_download_keeps_the_coding_and_the_older_one_cannot_undo_it(study, tmp_path):
    (study / "codebook.csv").write_text("code,label\ngood,Good\n")
    (study / "waves/2025-06/codes.csv").write_text(f"response,question,coder,code,value\nR_{1:015},why_TEXT,a,good,1\n")
    older = (tmp_path / "first.csv").rename(tmp_path / "older.csv")
    assert add_wave(study, write_export(tmp_path / "first.csv", [YES, NO, NO])).outcome == "updated"
    assert add_wave(study, older).outcome == "unchanged"
    assert (study / "waves/2025-06/first.csv").read_bytes() == older.read_bytes()
    assert themes(study).prevalence[["count", "answers"]].values.tolist() == [[1, 3]]


def test_a_download_that_lacks_responses_is_refused(study, tmp_path):
    before = snapshot(study)
    with pytest.raises(InputError, match="lacks 1 of the 2"):
        add_wave(study, write_export(tmp_path / "part.csv", [YES]))
    assert snapshot(study) == before


def test_another_table_with_the_same_row_numbers_is_no_later_download(tmp_path):
    study = init_study(tmp_path / "s", write_rows(tmp_path / "a.csv", [["id", "q"], [1, "x"], [2, "y"]]))
    other = write_rows(tmp_path / "b.csv", [["id", "q"], [1, "y"], [2, "x"], [3, "x"]])
    with pytest.raises(InputError, match="--wave"):
        add_wave(study, other)
    assert len(add_wave(study, other, wave="two").wave.answers) == 3


def declare(study, settings):
    with (study / "study.toml").open("a") as file:
        file.write(f"\n{settings}\n")


def test_a_wave_with_an_answer_that_the_study_does_not_list_is_not_added(study, tmp_path, altruism):
    declare(study, '[survey.question.Q1]\nchoices = ["Yes", "No"]')
    before = snapshot(study)
    run = altruism("survey", "add", study, write_export(tmp_path / "b.csv", [{"Q1": "Maybe", "why_TEXT": ""}], first=9))
    assert (run.status, snapshot(study)) == (2, before)
    assert "'Maybe' is not a choice" in run.err


def test_a_new_wave_keeps_the_files_comments_and_notes_a_reworded_question(study, tmp_path):
    text = (study / "study.toml").read_text()
    added = add_wave(study, write_export(tmp_path / "b.csv", [YES], first=9, texts={"Q1": "Q1?"}))
    assert (study / "study.toml").read_text().startswith(text.rstrip())
    assert [wave.name for wave in load_waves(study)] == ["2025-06", "2025-06-2"]
    assert "now reads 'Q1?'" in added.notes[-1]


def test_a_cumulative_download_as_a_new_wave_counts_nobody_twice(study, tmp_path):
    wave = add_wave(study, write_export(tmp_path / "b.csv", [YES, NO, YES]), wave="two").wave
    assert len(wave.answers) == 1


def test_waves_written_inline_are_extended_in_place(tmp_path):
    (tmp_path / "study.toml").write_text("format = 1\n[survey]\nwave = []\n")
    add_wave(tmp_path, write_export(tmp_path / "a.csv", [YES]))
    assert tomllib.loads((tmp_path / "study.toml").read_text())["survey"]["wave"][0]["export"] == "waves/2025-06/a.csv"


@pytest.mark.parametrize("name", ["../outside", "a/b", "x:"])
def test_a_wave_name_cannot_leave_the_folder(study, tmp_path, name):
    with pytest.raises(InputError, match="cannot name a folder"):
        add_wave(study, write_export(tmp_path / "b.csv", [YES], first=9), wave=name)


def test_another_surveys_export_points_to_init(sample_study, tmp_path):
    with pytest.raises(InputError, match="init DIR --from"):
        add_wave(sample_study, write_export(tmp_path / "b.csv", [YES]))


def test_a_prolific_file_with_no_rows_is_refused(study, tmp_path):
    with pytest.raises(InputError, match=r"p\.csv: has a header and no rows"):
        add_wave(study, tmp_path / "first.csv", write_rows(tmp_path / "p.csv", [["Participant id", "Status"]]))


def test_another_studys_prolific_file_is_refused(study, tmp_path):
    with pytest.raises(InputError, match="shares no participant"):
        add_wave(study, tmp_path / "first.csv", write_prolific(tmp_path / "p.csv", {77: {}}))


def test_init_overwrites_nothing(study, altruism):
    before = snapshot(study)
    assert (altruism("init", study).status, snapshot(study)) == (2, before)


def test_init_writes_the_sample_study(tmp_path, altruism):
    assert altruism("init", tmp_path / "new").status == 0
    assert load_wave(tmp_path / "new").generated


def test_payment_lists_name_each_person_once_in_prolifics_form(tmp_path, altruism):
    responses = [{"extra": "0.5"}, {"PROLIFIC_PID": pid(1), "extra": "9"}, {"Duration (in seconds)": 5}, {}, {}]
    prolific = {1: {}, 3: {}, 4: {"Status": "APPROVED"}, 5: {"Status": "RETURNED", "Sex": "CONSENT_REVOKED"}, 6: {}}
    study = write_study(tmp_path, responses, "[survey.exclude]\nmin_seconds = 60", prolific)
    altruism("survey", "payments", study, "--out", tmp_path / "pay", "--bonus", 1, "--bonus-column", "extra")
    assert (tmp_path / "pay/approve.txt").read_text() == f"{pid(5001)}\n"
    assert (tmp_path / "pay/bonus.csv").read_text() == f"{pid(1)},1.50\n{pid(4)},1.00\n"
    assert payments(study).review["reason"].tolist() == ["speeder", "no response"]


def test_a_column_that_now_holds_another_question_must_be_mapped(study, tmp_path):
    export = write_export(
        tmp_path / "b.csv", [YES | {"Q8": "No"}], first=9, texts={"Q1": "Do you own a dog?", "Q8": "Q1"}
    )
    with pytest.raises(InputError, match="Q1 now reads 'Do you own a dog"):
        add_wave(study, export, wave="two")
    with (study / "study.toml").open("a") as file:
        file.write('\n[[survey.wave]]\nname = "two"\ncolumns = { Q1 = "Q8" }\n')
    assert add_wave(study, export).wave.answers[["Q1", "Q1 (2)"]].values.tolist() == [["No", "Yes"]]


def test_an_older_prolific_file_cannot_undo_a_revocation(study, tmp_path):
    add_wave(
        study, tmp_path / "first.csv", write_prolific(tmp_path / "new.csv", {1: {}, 2: {"Sex": "CONSENT_REVOKED"}})
    )
    with pytest.raises(InputError, match="revocations"):
        add_wave(study, tmp_path / "first.csv", write_prolific(tmp_path / "old.csv", {1: {}, 2: {}}))


def test_a_draft_leaves_out_whoever_refused_consent(tmp_path):
    export = write_export(
        tmp_path / "e.csv", [{"Q1": "I agree"}, {"Q1": "I do not agree"}], texts={"Q1": "Do you consent?"}
    )
    assert load_wave(init_study(tmp_path / "s", export)).excluded["reasons"].tolist() == ["no consent"]


def test_a_drafted_question_may_turn_out_to_take_several_answers(study, tmp_path):
    added = add_wave(study, write_export(tmp_path / "b.csv", [YES, NO, *[{**YES, "Q1": "Yes,No"}] * 3]))
    assert added.wave.answers["Q1"].iloc[-1] == ("Yes", "No")


def test_coding_follows_a_question_that_is_renamed(study):
    (study / "codebook.csv").write_text("code,label,questions\ngood,Good,why_TEXT\n")
    (study / "waves/2025-06/codes.csv").write_text(f"response,question,coder,code,value\nR_{1:015},why_TEXT,a,good,1\n")
    declare(study, '[survey.question.reason]\ncolumn = "why_TEXT"')
    assert themes(study).prevalence[["question", "count"]].values.tolist() == [["reason", 1]]


def test_a_real_wave_in_the_sample_study_is_not_called_generated(sample_study, tmp_path):
    text = (sample_study / "waves/2025-05/qualtrics.csv").read_text(encoding="utf-8")
    text = re.sub(r"\b[0-9a-f]{24}\b", lambda found: found[0][::-1], text.replace("R_generated", "R_elsewhere"))
    (tmp_path / "june.csv").write_text(text, encoding="utf-8")
    added = add_wave(sample_study, tmp_path / "june.csv", wave="june")
    assert added.wave.unchecked == ("residence",) and "Wave 2025-05 is generated" in added.notes[-1]
    notes = {table.key: str(table.note) for table in compose(sample_study).exhibits}
    assert "Generated" in notes["changes"] and "Generated" not in notes["answers_1"]


def test_every_submission_that_awaits_review_is_on_one_list(tmp_path):
    again = {"Participant id": pid(1)}
    prolific = {7: {**again, "Status": "TIMED-OUT"}, 1: {}, 8: again, 2: {}, 9: {"Participant id": ""}}
    lists = payments(write_study(tmp_path, [{}, {}], prolific=prolific))
    assert lists.approve["submission"].tolist() == [pid(5001), pid(5002)]
    assert lists.review["submission"].tolist() == [pid(5008), pid(5009)]


def test_long_payment_lists_are_split_and_leave_no_stale_part(tmp_path):
    study = write_study(tmp_path / "s", [{}] * 1001, prolific={n: {} for n in range(1, 1002)})
    lines = {file.name: file.read_text().count("\n") for file in payments(study, bonus=1).write(tmp_path / "pay")}
    assert [lines[name] for name in ("approve.txt", "approve-2.txt", "bonus-5.csv", "bonus-6.csv")] == [1000, 1, 200, 1]
    payments(study).write(tmp_path / "pay")
    assert [file.name for file in (tmp_path / "pay").glob("bonus*")] == ["bonus.csv"]


def test_a_download_is_parsed_once(study, tmp_path, monkeypatch):
    parsed, read = [], TableFile.read
    monkeypatch.setattr(TableFile, "read", lambda file, *rest: parsed.append(file.source) or read(file, *rest))
    add_wave(study, write_export(tmp_path / "later.csv", [YES, NO, NO]))
    assert [sum(file.endswith(name) for file in parsed) for name in ("first.csv", "later.csv")] == [1, 1]


def test_a_study_that_was_opened_earlier_sees_a_wave_that_is_added(tmp_path):
    study = init_study(tmp_path / "study", write_export(tmp_path / "june.csv", [{"Q1": "Yes"}] * 4))
    add_wave(study, write_export(tmp_path / "july.csv", [{"Q1": "No"}] * 6, first=10, day="2025-07-01"))
    assert [len(wave.answers) for wave in load_waves(study)] == [4, 6]
