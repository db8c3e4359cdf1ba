import numpy as np
import pytest
from coding_studies import codes_file, make_study, response, write_codes

from altruism.data.errors import InputError
from altruism.survey import final_codes, themes

SPLIT = [(0, "a", 1), (0, "b", 1), (1, "a", 1), (1, "b", 0), (2, "a", 0), (2, "b", 1), (2, "c", 1), (3, "a", 0)]
SPLIT += [(4, "a", 1), (4, "b", 0), (4, "adjudicated", 0), (5, "a", "")]


@pytest.mark.parametrize(
    ("rule", "expected"), [("unanimous", [1, np.nan, np.nan, 0, 0, np.nan]), ("majority", [1, np.nan, 1, 0, 0, np.nan])]
)
def test_the_rule_gives_the_final_code(study, rule, expected):
    write_codes(study, *((number, coder, "price", value) for number, coder, value in SPLIT))
    with (study / "study.toml").open("a") as file:
        file.write(f'[survey.coding]\nrule = "{rule}"\n')
    np.testing.assert_array_equal(final_codes(study)["why", "price"][:6], expected)


def test_nothing_coded_is_all_missing_under_each_questions_own_codes(study):
    final = final_codes(study)
    assert list(final["why"]) == ["price", "staff", "parking"]
    assert list(final["wish"]) == ["price", "parking"]
    assert len(final) == 12
    assert final.isna().all(axis=None)


def test_a_study_without_a_codebook_has_no_columns_and_no_themes(study):
    (study / "codebook.csv").unlink()
    assert final_codes(study).shape == (12, 0)
    assert themes(study).prevalence.empty


def test_marks_of_excluded_responses_are_not_counted(study):
    write_codes(study, (0, "a", "price", 1), (1, "a", "price", 1))
    make_study(study, unfinished=[0])
    assert final_codes(study)["why", "price"].sum() == 1
    assert themes(study).uncounted == 1


def test_marks_under_a_question_that_the_wave_lacks_are_not_passed_over(study):
    write_codes(study, (0, "a", "price", 1))
    with codes_file(study).open("a") as file:
        file.write(f"{response(1)},gone,a,price,1\n")
    with pytest.raises(InputError, match="marks for 'gone'"):
        themes(study)


def test_spellings_of_a_coder_code_or_value_are_one(study):
    write_codes(
        study, (0, "A", "Price", "TRUE"), (0, "a", "price", "1.0"), (1, "a", "PRICE", "no"), (2, "a", "price", "１")
    )
    assert final_codes(study)["why", "price"][:3].tolist() == [1, 0, 1]
    assert themes(study).prevalence["coders"][0] == ("A",)


@pytest.mark.parametrize(
    ("mark", "message"),
    [
        ((1, "a", "price", 2), "row 3, column 'value': '2' is neither"),
        ((1, "a", "cost", 1), "row 3, column 'code': 'cost' is not in"),
        ((0, "a", "price", 0), "row 3: contradicts"),
        ((1, "", "price", 0), "row 3, column 'coder': is blank"),
    ],
)
def test_a_bad_mark_is_reported_by_row(study, mark, message):
    write_codes(study, (0, "a", "price", 1), mark)
    with pytest.raises(InputError, match=message):
        final_codes(study)
