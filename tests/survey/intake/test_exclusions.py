import json

import pytest
from surveys import pid, qualtrics_rows, write_export, write_rows, write_study

from altruism.data.errors import InputError
from altruism.survey import add_wave, load_wave

SOUND = {"Q1": "Yes", "check": "Blue", "M_1": "a", "M_2": "b", "M_3": "a", "phase": "main"}
RULES = """
opened = 2025-06-02
[survey.exclude]
consent = { Q1 = "yes" }
attention = { check = "Blue" }
pilot_if = { phase = "pilot" }
min_seconds = 60
straight_lining = ["M"]
screeners = { prolific_sex = "Female" }
"""


def test_each_dropped_row_has_its_reasons_and_the_flow_adds_up(tmp_path):
    changes = [
        ({}, None),
        ({"Status": "Survey Test"}, "preview, test or spam"),
        ({"Finished": "False", "check": ""}, "unfinished; failed attention check"),
        ({"Q1": "No"}, "no consent"),
        ({}, "consent revoked"),
        ({"phase": "pilot"}, "pilot participant"),
        ({"PROLIFIC_PID": pid(6)}, "pilot participant"),
        ({"StartDate": "2025-06-01 23:59:00"}, "pilot participant"),
        ({"PROLIFIC_PID": f" {pid(1).upper()}@email.prolific.com"}, "duplicate"),
        ({}, "screened out"),
        ({"Duration (in seconds)": 59}, "speeder"),
        ({"M_2": "a"}, "straight-lining"),
        ({"PROLIFIC_PID": pid(3)}, None),  # her first try was unfinished
        ({"PROLIFIC_PID": "{{%PROLIFIC_PID%}}"}, None),
        ({"PROLIFIC_PID": "{{%PROLIFIC_PID%}}"}, None),
        ({}, None),
    ]
    prolific = {1: {}, 5: {"Sex": "CONSENT_REVOKED"}, 10: {"Sex": "Male"}, 16: {"Sex": "DATA_EXPIRED"}, 99: {}}
    wave = load_wave(write_study(tmp_path, [SOUND | change for change, _ in changes], RULES, prolific))
    expected = {row: reason for row, (_, reason) in enumerate(changes, 4) if reason}
    assert dict(zip(wave.excluded["row"], wave.excluded["reasons"], strict=True)) == expected
    assert (wave.flow["dropped"].sum(), wave.flow["remaining"].iloc[-1], len(wave.answers)) == (11, 5, 5)
    assert wave.questions["prolific_sex"].choices == ("Female",)
    assert wave.unmatched.values.tolist()[-1] == ["Prolific file", 6, "awaiting review"]


def test_the_earlier_response_stands_however_the_file_is_sorted(tmp_path):
    later = {"PROLIFIC_PID": pid(1), "StartDate": "2025-06-03 09:00:00", "Q1": "No"}
    wave = load_wave(write_study(tmp_path, [later, {"PROLIFIC_PID": pid(1), "Q1": "Yes"}]))
    assert wave.answers["Q1"].tolist() == ["Yes"]


def test_a_typed_id_stands_in_where_the_link_failed(tmp_path):
    responses = [{"PROLIFIC_PID": "", "Q9": pid(2)}, {"Q9": "idk"}]
    wave = load_wave(write_study(tmp_path, responses, texts={"Q9": "What is your Prolific ID?"}))
    assert wave.excluded["reasons"].tolist() == ["duplicate"]


def test_pilot_files_and_earlier_waves(tmp_path):
    write_export(tmp_path / "pilot.csv", [{}], first=3)
    write_export(tmp_path / "two.csv", [{"PROLIFIC_PID": pid(1)}, {}, {}], first=2)
    more = '[[survey.wave]]\nname = "two"\nexport = "two.csv"\n[survey.exclude]\npilot_files = "pilot.csv"'
    wave = load_wave(write_study(tmp_path, [{}], more))
    assert wave.excluded["reasons"].tolist() == ["took an earlier wave", "pilot participant"]


def test_speeders_by_share_of_the_median(tmp_path):
    responses = [{"Duration (in seconds)": seconds} for seconds in (99, 100, 300, 300, 900)]
    assert (
        load_wave(write_study(tmp_path, responses, "[survey.exclude]\nmin_share_of_median = 0.3333")).seconds.min()
        == 100
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('[survey.exclude]\nconsent = { Q1 = "Yess" }', "unknown answer to Q1 'Yess'. Did you mean 'Yes'"),
        ('[survey.exclude]\nattention = { chek = "Blue" }', "Did you mean 'check'"),
        ('[survey.question]\nQ1 = {}\nb = { column = "chek" }', "unknown column 'chek'. Did you mean 'check'"),
        ("[survey.exclude]\nmin_secnds = 3", "Did you mean 'min_seconds'"),
        ('[survey.question.Q1]\nchoices = ["Agree"]', "row 4: 'Yes' is not a choice of 'Q1'"),
        ("[survey.exclude]\nscreeners = { Q1 = { at_least = 3 } }", "'Yes', which is no number"),
    ],
)
def test_a_rule_that_would_silently_misfire_is_an_error(tmp_path, settings, message):
    with pytest.raises(InputError, match=message):
        load_wave(write_study(tmp_path, [SOUND], settings))


def test_an_unknown_answer_in_a_dropped_row_is_no_error(tmp_path):
    responses = [SOUND, {"Q1": "Lorem", "Status": "Survey Test"}]
    assert len(load_wave(write_study(tmp_path, responses, '[survey.question.Q1]\nchoices = ["Yes"]')).answers) == 1


def test_a_screener_whose_column_is_missing_from_the_prolific_file_is_an_error(tmp_path):
    settings = (
        '[survey.exclude.screeners]\nland = "US"\n[survey.question]\nQ1 = {}\nland = { column = "prolific_land" }'
    )
    with pytest.raises(InputError, match="'land', which an exclusion rule needs"):
        load_wave(write_study(tmp_path, [SOUND], settings, {1: {}}))


def test_the_papers_screeners_on_approval_and_joining(tmp_path):
    settings = (
        "[survey.exclude.screeners]\nprolific_rate = { at_least = 95 }\nprolific_joined = { at_most = 2024-09-01 }"
    )
    people = [("95", "2024-09-01 18:00"), ("94.9", "2020-01-01 00:00"), ("100", "2024-09-02 00:00")]
    prolific = {number: {"Rate": rate, "Joined": joined} for number, (rate, joined) in enumerate(people, 1)}
    assert load_wave(write_study(tmp_path, [SOUND] * 3, settings, prolific)).excluded["row"].tolist() == [5, 6]


def test_straight_lining_takes_a_flat_list_of_questions(tmp_path):
    study = write_study(tmp_path, [SOUND], '[survey.exclude]\nstraight_lining = ["M_1", "M_3"]')
    assert load_wave(study).excluded["reasons"].tolist() == ["straight-lining"]


def test_quotas_screen_outs_bots_and_flagged_repeats_each_get_a_line_in_the_flow(tmp_path):
    changes = [
        {"Q_TerminateFlag": "QuotaMet"},
        {"Q_TerminateFlag": "Screened"},
        {"Q_RecaptchaScore": "0,4"},
        {"Q_RelevantIDFraudScore": 30},
        {"Q_DuplicateRespondent": "true"},
        {"Q_RecaptchaScore": 0.5, "Q_DuplicateRespondent": "false"},
        {"Finished": "False"},
        {"PROLIFIC_PID": pid(7), "Q_DuplicateRespondent": "true"},  # her first try was unfinished
    ]
    dropped = load_wave(write_study(tmp_path, changes)).flow.set_index("step")["dropped"]
    assert dropped[["ended by a quota or screen-out", "flagged as a bot", "flagged as a duplicate"]].tolist() == [
        2,
        2,
        1,
    ]
    kept = "[survey.exclude]\nended_early = false\nbots = false\nflagged_duplicates = false"
    assert len(load_wave(write_study(tmp_path, changes, kept)).answers) == 7


def in_zone(path, zone, *starts):
    rows = qualtrics_rows([{"StartDate": start} for start in starts])
    rows[2][0] = json.dumps({"ImportId": "startDate", "timeZone": zone})
    return write_rows(path, rows)


@pytest.mark.parametrize("opened", ["2025-06-02", "2025-06-02T00:00:00", "2025-06-02T07:00:00+01:00"])
def test_the_same_responses_are_pilots_in_whichever_zone_they_are_downloaded(tmp_path, opened):
    (tmp_path / "study.toml").write_text(f'format = 1\n[[survey.wave]]\nname = "one"\nopened = {opened}\n')
    denver = in_zone(tmp_path / "a.csv", "America/Denver", "2025-06-01 23:30:00", "2025-06-02 00:30:00")
    utc = in_zone(tmp_path / "b.csv", "Z", "2025-06-02 05:30:00", "2025-06-02 06:30:00")
    for export in (denver, utc):
        add_wave(tmp_path, export)
        assert load_wave(tmp_path).excluded["row"].tolist() == [4]
