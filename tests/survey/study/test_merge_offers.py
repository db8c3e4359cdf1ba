"""The draft offers to merge blocks that are plainly alternatives."""

import re

import pytest
from surveys import write_export

from altruism.survey import init_study, load_wave

AGREE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
WORDINGS = {"blame": "It is to blame", "trust": "I trust it"}


def blocks(*arms):
    return [{f"{arms[n % len(arms)]}_{item}": AGREE[(n + len(item)) % 5] for item in WORDINGS} for n in range(60)]


def offer(study):
    text = study.file.read_text(encoding="utf-8")
    return re.findall(r"^# (\[survey.question\..*\n)# ((?:answered|first_of) = .*\n)", text, re.MULTILINE)


@pytest.mark.parametrize("is_worded", [True, False])
def test_the_offer_changes_nothing_until_it_is_taken_up(tmp_path, is_worded):
    rows = blocks("a", "b", "c")
    rows[0]["a_blame"] = ""
    texts = {f"{arm}_{item}": text for arm in "abc" for item, text in WORDINGS.items() if is_worded}
    study = init_study(tmp_path / "study", write_export(tmp_path / "export.csv", rows, texts=texts))
    assert "arms of an experiment" in study.notes[-1] and not load_wave(study).settings.derived
    text = study.file.read_text(encoding="utf-8")
    for heading, setting in offer(study):
        text = text.replace(f"# {heading}# {setting}", heading + setting)
    study.file.write_text(text, encoding="utf-8")
    answers = load_wave(study).answers
    assert answers["arm"].tolist() == ["a_blame", "b_blame", "c_blame"] * 20
    assert answers[["blame", "trust"]].count().tolist() == [59, 60]


def test_a_wording_that_recurs_does_not_pair_one_trial_with_another(tmp_path):
    rows = [{f"{'ab'[n % 2]}_{trial}": AGREE[(n + trial) % 5] for trial in (1, 2, 3)} for n in range(60)]
    texts = dict.fromkeys([*rows[0], *rows[1]], "It is right") | {"a_1": "It is right!!"}
    study = init_study(tmp_path / "study", write_export(tmp_path / "export.csv", rows, texts=texts))
    assert [setting for _, setting in offer(study)[1:]] == [f'first_of = ["a_{n}", "b_{n}"]\n' for n in (1, 2, 3)]


@pytest.mark.parametrize(
    "rows",
    [
        [*blocks("a", "b"), blocks("a")[0] | blocks("b")[0]],
        [{"pet": ["Cat", "Dog"][n % 4 // 2]} if n % 2 else {"view": AGREE[n % 5]} for n in range(60)],
        blocks("a"),
    ],
    ids=["somebody answered both", "other answers", "one block"],
)
def test_nothing_is_offered_for_blocks_that_are_no_alternatives(tmp_path, rows):
    assert not offer(init_study(tmp_path / "study", write_export(tmp_path / "export.csv", rows)))
