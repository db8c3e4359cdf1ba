"""The analyst's page, on which she confirms answer lists, labels and the rule on consent."""

import tomllib

import pandas as pd
import pytest

from altruism.survey import init_study, load_wave
from altruism.survey.page.cards import list_card
from altruism.survey.settings.answer_lists import AnswerListSettings

SIZE, MOOD = ["Bucket", "Cup", "Thimble", "Whatever"], ["Bleak", "Cheery", "Flat"]
CONSENT, RARE = "Do you consent to take part?", "My uncle Bartholomew decides"


@pytest.fixture
def study(tmp_path):
    answers = {
        CONSENT: ["Sure thing"] * 50 + ["Rather not"] * 10,
        "How much do you drink?": SIZE * 15,
        "How do you feel?": [*(MOOD * 20)[:-1], RARE],
        "Email": [f"person{number}@example.org" for number in range(60)],
    }
    pd.DataFrame(answers).iloc[::-1].assign(**{CONSENT: answers[CONSENT]}).to_csv(tmp_path / "export.csv", index=False)
    init_study(tmp_path / "study", export=tmp_path / "export.csv")
    file = tmp_path / "study" / "study.toml"
    file.write_text(file.read_text().replace("confirmed = false", "# ask Ann\nconfirmed = false"))
    return tmp_path / "study"


def settings(study):
    return tomllib.loads((study / "study.toml").read_text())["survey"]


def test_she_settles_consent_lists_and_labels_and_her_comments_stay(study, serve, visit):
    comments = [line for line in (study / "study.toml").read_text().splitlines() if line.startswith("#")]
    page = visit(serve(study, None).address)
    page.get_by_label("Sure thing").check()
    assert "analyses 50 of 60" in page.push("Save the rule").text("main")[0]

    page.push("Answer lists")
    assert page.text(".point > span[dir]") == SIZE
    page.press("ArrowDown", "ArrowDown", "ArrowDown", "x", "f", "a", "barrel", "Enter")
    page.locator(".point", has_text="Cup").drag_to(page.locator(".point").first)
    page.idle().press("Shift+ArrowDown", "Enter")
    scoring = load_wave(study).questions["How much do you drink?"].answer_list.scoring
    assert scoring == {"Thimble": 1, "Cup": 2, "Bucket": 3, "barrel": 4}

    assert "lacks" in page.press("ArrowDown", "3", "Enter").text("#problem")[0]
    assert RARE not in page.content()
    page.press("n", "]").get_by_label("Label of How do you feel?").fill("Mood")
    assert "Email" in page.press("Enter", "Escape", "[", "[").text("main")[0]
    assert (settings(study)["labels"], len(settings(study)["answers"])) == ({"How do you feel?": "Mood"}, 1)
    assert not load_wave(study).unconfirmed
    assert [line for line in (study / "study.toml").read_text().splitlines() if line in comments] == comments


def test_a_list_that_was_changed_meanwhile_is_not_replaced_and_a_step_can_be_undone(study, serve):
    tab, before = serve(study, None), (study / "study.toml").read_text()
    card = tab("lists")["lists"][0]
    assert card["counts"].keys() == set(SIZE)
    values = {"name": card["name"], "points": SIZE, "unscored": [], "before": card["stored"]}
    assert "Give each point one" in tab("confirm", 400, scores=[1], **values)["error"]
    step = tab("confirm", scores=[9, 4, 1, 0], **values)["step"]
    tab("confirm", 409, scores=[1, 2, 3, 4], **values)
    assert settings(study)["answers"][card["name"]]["scores"] == [9, 4, 1, 0]
    tab("undo", step=step)
    assert (study / "study.toml").read_text() == before


def test_typed_answers_are_sent_only_when_she_asks(study, serve):
    tab = serve(study, None)
    shown = str([tab(action) for action in ("lists", "columns", "consent")])
    assert RARE not in shown and "@example" not in shown
    assert tab("rare_answers", name=tab("lists")["lists"][1]["name"])["answers"] == {RARE: 1}


def test_a_coders_page_has_no_questions_view(study, serve):
    serve(study, None)("rule_consent", rule={}, before={})
    tab = serve(study, questions=["How do you feel?"])
    for action in ("lists", "rare_answers", "columns", "consent", "confirm", "no_scale", "label", "rule_consent"):
        tab(action, 404)


def test_undo_takes_back_the_latest_step_saved_or_not_and_keeps_the_work_before_it(study, serve, visit):
    page = visit(serve(study, None).address)
    page.get_by_label("Sure thing").check()
    assert page.push("Save the rule").push("Undo").get_by_label("Sure thing").is_checked()
    assert not page.push("Undo").get_by_label("Sure thing").is_checked()

    before = settings(study)
    page.push("Answer lists").press("f", "Enter", "a", "elated", "Enter", "Control+z")
    assert (page.text(".point > span[dir]"), page.text("#unsaved")) == (MOOD, [])
    assert settings(study) != before
    assert page.press("Control+z").text(".unsaved .point > span[dir]") == SIZE[::-1]
    assert settings(study) == before
    assert (page.press("Control+z").text(".point > span[dir]"), page.text("#unsaved")) == (SIZE, [])


def test_a_score_stays_with_its_point_through_every_edit_or_the_card_asks(tmp_path, serve, visit):
    votes = {"disapprove (-1)": -1, "neutral (0)": 0, "approve (1)": 1}
    pd.DataFrame({"Vote": [*votes] * 20}).to_csv(tmp_path / "export.csv", index=False)
    init_study(study := tmp_path / "study", export=tmp_path / "export.csv")
    page = visit(serve(study, None).address)
    assert page.press("ArrowDown", "x").text(".point b") == ["-1", "1"]
    assert page.press("x").text(".point b") == ["-1", "0", "1"]
    assert page.press("f", "Shift+ArrowUp").text(".point b") == ["0", "1", "-1"]
    assert "“adore” needs a score" in page.press("a", "adore", "Enter", "Enter").text("#problem")[0]
    page.get_by_label("Other scores").press_sequentially("4 ")
    assert page.press("Escape", "Control+z").text(".point b") == ["0", "1", "-1", "?"]
    page.get_by_label("Other scores").fill("0 1 -1 +2")
    page.press("Escape", "1", "Enter")
    assert load_wave(study).questions["Vote"].answer_list.scoring == votes | {"adore": 2}


@pytest.mark.parametrize(
    ("points", "confirmed", "scores"),
    [
        (["Low (1)", "Mild", "Fair", "Strong", "High (5)"], False, [1, 2, 3, 4, 5]),
        (["No idea", "Bad (0)", "Good (1)"], False, [None, 0, 1]),
        (["Bad (0)", "Good (1)"], True, [1, 2]),
        (["Under 18", "18-24", "25-64", "65 or older"], False, [None] * 4),
    ],
)
def test_labels_with_numbers_give_a_list_scores_of_its_own(points, confirmed, scores):
    card = list_card("list", AnswerListSettings(questions=["Q"], points=points, confirmed=confirmed), {})
    assert list(map(dict(card["scores"]).get, points)) == scores
