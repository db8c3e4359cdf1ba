"""Arms that had blocks of their own: `first_of` and `answered`."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from surveys import write_export, write_study

from altruism.data.errors import InputError
from altruism.survey import compare, load_wave

AGREE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
MERGE = '[survey.question.blame]\nfirst_of = ["Q4", "Q9"]\n'
ARM = '[survey.question.arm]\nanswered = { Control = "Q4", Told = "Q9" }\nrandomised = true\n'


def arms(control, told):
    return [{"Q4": answer, "Q9": ""} for answer in control] + [{"Q4": "", "Q9": answer} for answer in told]


@given(st.integers(0, 10_000), st.integers(2, 4))
def test_merged_items_their_scale_and_the_arm_agree_with_pandas(seed, count):
    random, blocks = np.random.default_rng(seed), "abcd"[:count]
    arm = random.choice(list(blocks), 60)
    scores = pd.DataFrame(
        {f"{b}_{i}": np.where(arm == b, random.integers(1, 6, 60), np.nan) for b in blocks for i in "12"}
    )
    scores = scores.mask(random.random(scores.shape) < 0.15)
    rows = scores.map(lambda score: "" if pd.isna(score) else AGREE[int(score) - 1]).to_dict("records")
    settings = f"""
        [survey.answers.agree]\nquestions = ["*_1", "*_2"]\npoints = {AGREE}
        [survey.question]
        one.first_of = "*_1"
        two.first_of = "*_2"
        arm.answered = {{ {", ".join(f'{b} = "{b}_*"' for b in blocks)} }}
        [survey.scale.both]\nitems = ["one", "two"]\nreverse = "t*"
    """
    with tempfile.TemporaryDirectory() as folder:
        answers = load_wave(write_study(Path(folder), rows, settings)).answers
    one, two = (scores.filter(like=end).max(axis="columns") for end in ("_1", "_2"))
    np.testing.assert_allclose(answers["both"], pd.concat([one, 6 - two], axis="columns").mean(axis="columns"))
    assert answers["arm"].fillna("").tolist() == np.where(one.notna() | two.notna(), arm, "").tolist()


def test_a_merged_question_keeps_its_scores_and_wording_whatever_the_case_of_its_answers(tmp_path):
    rows = arms(AGREE * 3, [answer.title() for answer in AGREE[1:]] * 3)
    study = write_study(tmp_path, rows, MERGE + ARM, texts=dict.fromkeys(["Q4", "Q9"], "It is to blame"))
    question = load_wave(study).questions["blame"]
    assert (question.choices, question.text) == (tuple(AGREE), "It is to blame")
    assert abs(compare(study, "blame", by="arm").tidy()["estimate"].iloc[-1]) == pytest.approx(0.5)


@pytest.mark.parametrize("settings", [MERGE, ARM])
def test_two_answers_stop_at_their_row_and_the_advice_mends_it(tmp_path, settings):
    rows = [*arms(AGREE, AGREE), {"Q4": "Agree", "Q9": "Agree"}, {"Q4": "Agree", "Q9": "Agree", "Status": "Spam"}]
    with pytest.raises(InputError, match=r"row 14.* answers both") as error:
        load_wave(write_study(tmp_path, rows, settings))
    wave = load_wave(write_study(tmp_path, rows, settings + str(error.value).split("\n\n")[1]))
    assert wave.excluded["reasons"].tolist() == ["Answered in two arms", "preview, test or spam"]


def test_a_draft_stays_a_draft_until_every_source_is_confirmed(tmp_path):
    words = ["Tepid", "Warmish", "Toasty"]
    rows, listed = arms(words * 5, words * 5), f"[survey.answers.heat]\npoints = {words}\nquestions = "
    for questions in ('["Q4", "Q9"]\nconfirmed = false', '["Q4"]'):
        study = write_study(tmp_path, rows, MERGE + ARM + listed + questions)
        assert load_wave(study).answers["blame"].value_counts().tolist() == [10, 10, 10]
        with pytest.raises(InputError, match="no mean until"):
            compare(study, "blame", by="arm")
    for questions in ('"Q*"', '"blame"'):
        assert len(compare(write_study(tmp_path, rows, MERGE + ARM + listed + questions), "blame", by="arm").tidy())


@pytest.mark.parametrize(
    ("told", "settings", "message"),
    [
        (AGREE, f'[survey.answers.back]\nquestions = "Q9"\npoints = {AGREE[::-1]}', "do not count alike"),
        (["Never", "Rarely", "Sometimes", "Often", "Always"], "", "no answer in common"),
        ([1.5, 20, 7, 11, 40], '[survey.question.Q9]\nkind = "number"', "give both the same `kind`"),
        (AGREE, "choices = ['a']", "does not apply"),
        (AGREE, '[survey.question.new]\nfirst_of = ["Q4", "Q4"]', "lists 'Q4' twice"),
        (AGREE, '[survey.question.new]\nanswered = { A = "Q4" }', "two or more arms"),
        (AGREE, '[survey.question.new]\nfirst_of = ["Q4", "IPAddress"]', "unknown question 'IPAddress'"),
    ],
)
def test_sources_that_are_not_one_question_are_refused(tmp_path, told, settings, message):
    with pytest.raises(InputError, match=message):
        compare(write_study(tmp_path, arms(AGREE * 3, told * 3), ARM + MERGE + settings), "blame", by="arm")


def test_codes_that_a_copied_block_numbers_anew_are_not_taken_for_an_effect(tmp_path):
    rows = arms([1, 2, 3] * 5, [4, 5, 6] * 5)
    with pytest.raises(InputError, match="no answer in common"):
        compare(write_study(tmp_path, rows, MERGE + ARM), "blame", by="arm")
    mended = write_study(tmp_path, rows, MERGE + ARM + "[survey.question.Q9]\nrelabel = { 4 = 1, 5 = 2, 6 = 3 }")
    assert load_wave(mended).answers["blame"].value_counts().to_dict() == {"1": 10, "2": 10, "3": 10}


def test_an_arm_with_few_distinct_numbers_joins_one_with_many(tmp_path):
    control, told = [1, 2, 3] * 10, list(np.arange(15) * 1.5) * 2
    assert (
        load_wave(write_study(tmp_path, arms(control, told), MERGE, closed=False)).answers["blame"].tolist()
        == control + told
    )


def test_typed_answers_stay_as_held_back_as_their_sources(tmp_path):
    texts = [f"I am person number {n}, write to p{n}@example.org" for n in range(20)]
    wave = load_wave(write_study(tmp_path, arms(texts[:10], texts[10:]), MERGE + ARM, closed=False))
    assert (wave.released["blame"], wave.released["arm"]) == ("no", "yes")
    wave = load_wave(write_study(tmp_path, arms(texts[:10], texts[10:]), MERGE + "release = true", closed=False))
    assert wave.answers["blame"].iloc[-1] == "I am person number 19, write to [removed]"
    codes = list(range(90_211, 90_231))
    wave = load_wave(write_study(tmp_path, arms(codes[:10], codes[10:]), MERGE, closed=False))
    assert {wave.released[name] for name in ("blame", "Q4", "Q9")} == {"no"}


def test_a_rare_typed_answer_is_not_named_by_the_merged_question(tmp_path):
    usual = ["Tea", "Milk"] * 10
    wave = load_wave(write_study(tmp_path, arms([*usual, "Ann's brew"], usual), MERGE, closed=False))
    assert wave.released["blame"] == "partly"
    assert wave.answers["blame"].value_counts().to_dict() == {"Tea": 20, "Milk": 20, "Other answers": 1}


def test_ticks_merge_even_if_nobody_in_one_arm_ticked_two(tmp_path):
    rows = arms(["Cat,Dog", "Cat", "Dog", "Fish", "Dog,Fish"] * 4, ["Cat", "Dog"] * 5)
    wave = load_wave(write_study(tmp_path, rows, MERGE + '[survey.question.count]\nticks_of = "blame"'))
    assert wave.answers["count"].tolist() == [2, 1, 1, 1, 2] * 4 + [1] * 10


def test_a_wave_may_lack_an_arm(tmp_path):
    write_export(tmp_path / "two.csv", [{"Q4": answer} for answer in AGREE * 3], first=100)
    second = '[[survey.wave]]\nname = "two"\nexport = "two.csv"\n'
    answers = load_wave(write_study(tmp_path, arms(AGREE * 3, AGREE * 3), second + MERGE + ARM)).answers
    assert (answers["blame"].tolist(), set(answers["arm"])) == (AGREE * 3, {"Control"})
