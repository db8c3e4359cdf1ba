import tomllib

import numpy as np
import pytest
from surveys import repeated, write_table

from altruism.data.errors import InputError
from altruism.survey import analyse, answer_lists, init_study, load_wave

HEAT = ["Bland", "Fiery", "Mild", "Spicy"]


def study_of(tmp_path, columns):
    return init_study(tmp_path / "study", write_table(tmp_path / "e.csv", dict(zip("abcdefgh", columns, strict=False))))


def drafts(study):
    lists = tomllib.loads(study.file.read_text(encoding="utf-8"))["survey"].get("answers", {})
    return {"".join(draft["questions"]): draft["points"] for draft in lists.values()}


def battery(counts):
    """Columns with these counts of the points, in which other people give the rare answers each time."""
    return [np.roll(repeated(HEAT, own), 3 * place).tolist() for place, own in enumerate(counts)]


@pytest.fixture
def columns():
    return battery([(2, 0, 6, 4), (0, 2, 4, 6), (2, 2, 3, 5), (2, 1, 3, 6), (0, 0, 6, 6)])


def test_questions_with_few_answers_each_show_their_list_together(tmp_path, columns):
    study = study_of(tmp_path, columns)
    assert drafts(study) == {"abcde": HEAT}
    wave = load_wave(study)
    assert wave.answers["c"].value_counts().to_dict() == {"Spicy": 5, "Other answers": 7}
    assert wave.questions["e"].choices == ("Mild", "Spicy")
    assert wave.unconfirmed == tuple("abcde")
    assert analyse(study).numbers.empty
    answer_lists(study, confirm="bland_to_spicy")
    assert analyse(study).numbers["mean"].tolist() == pytest.approx([3, 40 / 12, 35 / 12, 37 / 12, 3.5])


def test_what_one_person_typed_in_every_box_stays_in_the_study(tmp_path, columns):
    study = study_of(tmp_path, [[*column, "Ask my sister"] for column in columns])
    assert drafts(study) == {"abcde": HEAT}
    assert "sister" not in study.file.read_text(encoding="utf-8") + load_wave(study).answers.to_csv()
    with pytest.raises(InputError, match="'Ask my sister' is not a choice"):
        answer_lists(study, confirm="bland_to_spicy")


def test_a_name_is_not_shown_because_other_columns_have_it(tmp_path, columns):
    study = study_of(tmp_path, [*columns, ["Mild", "Spicy", *[""] * 10]])
    assert drafts(study) == {"abcde": HEAT}
    assert load_wave(study).released["f"] == "no"


def test_an_address_that_five_people_typed_is_in_no_draft(tmp_path, columns):
    typed = [["ann@example.org" if row == place else "Mild" for row in range(5)] for place in range(5)]
    study = study_of(tmp_path, [column + more for column, more in zip(columns, typed, strict=True)])
    assert drafts(study) == {"abcde": HEAT}


def test_a_short_list_that_borrows_the_words_of_a_longer_scale_gets_no_scores(tmp_path):
    points = ["Muy en desacuerdo", "En desacuerdo", "Algo de acuerdo", "De acuerdo", "Muy de acuerdo"]
    study = study_of(tmp_path, [repeated(points, [1, 2, 1, 2, 5])])
    assert drafts(study) == {"a": points}
    assert analyse(study).numbers.empty


def test_a_battery_without_a_point_of_the_next_gets_its_own_draft(tmp_path, altruism):
    study = study_of(tmp_path, battery([(20, 0, 18, 2)] * 3 + [(20, 3, 15, 2)] * 3))
    assert drafts(study) == {"abc": ["Bland", "Mild", "Spicy"], "def": HEAT}
    assert "bland_to_spicy (waits, in alphabetical order)" in altruism("survey", "lists", study.folder).out
