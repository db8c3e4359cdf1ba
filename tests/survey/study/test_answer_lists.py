import json
import re
import tomllib

import pytest
from surveys import declare, repeated, scores_in, snapshot, write_columns, write_questions, write_table

from altruism.data.errors import InputError
from altruism.survey import add_wave, analyse, answer_lists, compare, init_study, load_wave, questions

TRUST = ["Nula", "Escasa", "Firme", "Ciega"]
LIST = '[survey.answers.trust]\nquestions = {}\npoints = ["Nula", "Escasa", "Firme", "Ciega"]\n'


@pytest.fixture
def study(tmp_path):
    columns = [repeated([*TRUST[1:], "No sabe"], [10, 10, 20, 6]), repeated(TRUST, [2, 4, 10, 30]), ["Yes", "No"] * 9]
    return init_study(tmp_path / "study", write_questions(tmp_path / "e.csv", columns)[0])


def drafts_in(study):
    return list(tomllib.loads(study.file.read_text(encoding="utf-8"))["survey"].get("answers", {}).values())


def test_a_list_is_drafted_once_for_the_questions_that_share_it(study, altruism):
    assert drafts_in(study) == [
        {"questions": ["Q1", "Q2"], "points": sorted(TRUST), "unscored": ["No sabe"], "confirmed": False}
    ]
    assert any(note.startswith("1 answer list waits") for note in study.notes)
    assert "Means are left out for “Q1” and “Q2”" in altruism("survey", "tables", study.folder).out
    scores = questions(study).table.set_index("column")["scores"]
    assert (scores["Q1"], scores["Q3"]) == ("none until survey.answers.ciega_to_nula is confirmed", "none")


def test_a_draft_takes_the_definitions_order_and_is_confirmed_by_a_command(tmp_path, altruism):
    choices = [*TRUST, "Sin base"]
    export, qsf = write_questions(tmp_path / "e.csv", [choices[1:] * 5], [choices], AnalyzeChoices={"5": "No"})
    study = init_study(tmp_path / "study", export, definition=qsf)
    assert "1 = Nula, 2 = Escasa, 3 = Firme, 4 = Ciega" in altruism("survey", "lists", study.folder).out
    assert altruism("survey", "lists", study.folder, "--confirm", "nula_to_ciega").status == 0
    assert analyse(study).numbers[["mean", "ends"]].to_numpy().tolist() == [[3, "1 (Nula) to 4 (Ciega)"]]


@pytest.mark.parametrize("names", ['["Q1", "q2"]', '["Q1*", "*2"]'])
def test_a_confirmed_list_wins_over_a_draft(study, names):
    declare(study, LIST.format(names) + 'scores = [0, 1, 2, 3]\nunscored = ["No sabe"]')
    assert analyse(study).numbers["mean"].tolist() == pytest.approx([2.25, 114 / 46])
    assert load_wave(study).unconfirmed == ()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (LIST.format('["Q9"]'), "unknown question 'Q9'"),
        (LIST.format('["Q9_*"]'), r"unknown question 'Q9_\*'"),
        (LIST.format('["Q3"]'), r"row 4: 'Yes' is not a choice of 'Q3'.*\[survey.answers.trust\]"),
        (LIST.format('["Q1"]') + "scores = [1, 2]", "has 4 `points` and 2 `scores`"),
        (LIST.format('["Q1"]') + 'unscored = ["nula"]', "lists 'nula' twice"),
        (LIST.format('["Q1"]') + LIST.format('["Q1"]').replace("trust", "faith"), "'trust', 'faith' both name 'Q1'"),
        ('[survey.answers.trust]\nquestions = ["Q1"]', "needs its `points`"),
    ],
)
def test_a_wrong_list_says_what_is_wrong(study, settings, message):
    with pytest.raises(InputError, match=message):
        load_wave(declare(study, settings))


def test_a_draft_holds_no_typed_answer_and_is_not_confirmed_over_one(tmp_path):
    cells = repeated([*TRUST, "Ask Zubab"], [5, 5, 5, 5, 1])
    study = init_study(tmp_path / "study", write_table(tmp_path / "e.csv", {"q": cells}))
    before = snapshot(study.folder)
    assert b"Zubab" not in before["study.toml"] + before["waves/1/e.csv.columns.json"]
    with pytest.raises(InputError, match="'Ask Zubab' is not a choice"):
        answer_lists(study, confirm="ciega_to_nula")
    assert snapshot(study.folder) == before


def later(study, *columns):
    return add_wave(study, write_questions(study.folder.parent / "later.csv", columns, first=900)[0], wave="later")


def test_a_later_wave_adds_its_answers_to_the_draft_and_keeps_the_analysts_order(study):
    text = study.file.read_text(encoding="utf-8")
    study.file.write_text(text.replace('"Ciega", "Escasa", "Firme", "Nula"', '"Nula", "Escasa", "Firme", "Ciega"'))
    later(study, [*TRUST, "Total", "No sabe"] * 4, TRUST * 4, ["Yes", "No"] * 9)
    assert [draft["points"] for draft in drafts_in(study)] == [[*TRUST, "Total"]]
    assert list(load_wave(study).questions["Q2"].choices) == TRUST


def test_a_deleted_draft_does_not_come_back(study):
    document = study.file.read_text(encoding="utf-8")
    start, end = document.index("[survey.answers.ciega"), document.index("confirmed = false") + len("confirmed = false")
    study.file.write_text(document[:start] + document[end:])
    later(study, [*TRUST, "No sabe"] * 4, TRUST * 4, ["Yes", "No"] * 9)
    assert (drafts_in(study), len(answer_lists(study).table), load_wave(study).unconfirmed) == ([], 0, ())
    with pytest.raises(InputError, match="has no answer list"):
        compare(study, "Q1", "group")


def test_a_draft_holds_back_the_mean_of_a_standard_scale_too(tmp_path):
    scale = ["Never", "Rarely", "Sometimes", "Often", "Always"]
    study = init_study(tmp_path / "study", write_questions(tmp_path / "e.csv", [scale * 9])[0])
    declare(study, f"[survey.answers.mine]\nquestions = ['Q1']\npoints = {scale}\nconfirmed = false")
    assert scores_in(study)["Q1"] == {}


@pytest.mark.parametrize(
    "settings",
    [
        '[survey.scale.trust]\nitems = ["Q1", "Q2"]\n[survey.question.high]\nof = "trust"\nbands = [2]',
        '[survey.question.high]\nof = "Q2"\ntop = 1',
        "[survey.question.Q3]\nshown_if = { Q2 = { at_least = 2 } }",
        "[survey.exclude.screeners]\nQ2 = { at_least = 2 }",
    ],
)
def test_a_list_can_be_seen_and_confirmed_while_a_setting_waits_for_it(study, settings):
    declare(study, settings)
    with pytest.raises(InputError, match=r"Check \[survey.answers.ciega_to_nula\]"):
        analyse(study)
    assert len(questions(study).table) and answer_lists(study, confirm="ciega_to_nula").table["confirmed"].all()
    assert {"Q1", "Q2"} <= set(analyse(study).numbers["question"])


def test_a_draft_takes_no_point_from_a_longer_list(tmp_path):
    five = ["Disagree strongly", "Disagree somewhat", "Neutral", "Agree somewhat", "Agree strongly"]
    lists = [five, [*five[:2], *five[3:]], five[3:], TRUST, TRUST[1:]]
    export, qsf = write_questions(tmp_path / "e.csv", [choices * 9 for choices in lists], lists)
    for name, definition, drafted in [("a", qsf, lists[1:]), ("b", None, [lists[1], sorted(TRUST)])]:
        study = init_study(tmp_path / name, export, definition=definition)
        assert [draft["points"] for draft in drafts_in(study)] == drafted


def test_ratings_in_numbers_share_a_draft_whatever_nobody_chose(tmp_path):
    columns = {"a": [2, 4, 5] * 4, "b": [1, 3, 5] * 4, "c": [1, 2, 3] * 4}
    drafts = drafts_in(init_study(tmp_path / "study", write_table(tmp_path / "e.csv", columns)))
    assert [(draft["questions"], "".join(draft["points"])) for draft in drafts] == [
        (["a", "b"], "12345"),
        (["c"], "123"),
    ]


@pytest.mark.parametrize("confirmed", [False, True])
def test_a_definition_that_labels_a_numeric_download_later_keeps_its_rules_and_lists(tmp_path, confirmed):
    columns = {("Q1", "Go on?", "QID1"): [1] * 12 + [2] * 4, ("Q2_1", "Trust - tea", "QID2_1"): [1, 2, 3, 4] * 4}
    export = write_columns(tmp_path / "e.csv", columns, finished="1")
    study = init_study(tmp_path / "study", export, consent={"Q1": "1"})
    answer_lists(study, confirm=["1_to_4"] * confirmed)
    _, qsf = write_questions(tmp_path / "f.csv", [[1]], [["I agree", "I do not"], ["Tea"]])
    definition = json.loads(qsf.read_text())
    scale = {str(code): {"Display": label} for code, label in enumerate(TRUST, 1)}
    definition["SurveyElements"][1]["Payload"] |= {"QuestionType": "Matrix", "Selector": "Likert", "Answers": scale}
    qsf.write_text(json.dumps(definition))
    assert len(add_wave(study, export, definition=qsf).wave.answers) == 12
    assert [draft["points"] for draft in drafts_in(study)] == [list("1234") if confirmed else TRUST]
    assert list(scores_in(study)["Q2_1"]) == TRUST * confirmed


def test_a_deleted_draft_of_codes_does_not_come_back(tmp_path):
    study = init_study(tmp_path / "study", write_table(tmp_path / "e.csv", {"q": [1, 2, 3, 4, 9] * 4}))
    document = study.file.read_text(encoding="utf-8")
    study.file.write_text(re.sub(r"(?s)\[survey.answers.1_to_4.*?confirmed = false", "", document))
    assert answer_lists(study).table.empty
