import pytest
from hypothesis import given
from hypothesis import strategies as st

from altruism.survey.questionnaire.ordering import in_order

SCALES = [
    "Strongly oppose|Somewhat oppose|Neutral|Somewhat support|Strongly support",
    "Very bitter|Somewhat bitter|Neither bitter nor sweet|Somewhat sweet|Very sweet",
    "Extremely unlikely|Slightly unlikely|Slightly likely|Extremely likely",
    "Disagree strongly|Disagree a little|Neither agree nor disagree|Agree a little|Agree strongly",
    "Much worse|Somewhat worse|About the same|Somewhat better|Much better",
    "Definitely not|Probably not|Might or might not|Probably yes|Definitely yes",
    "Very unimportant|Unimportant|Important|Very important",
    "Very inconvenient|Inconvenient|Neutral|Convenient|Very convenient",
    "Very boring|Somewhat boring|Somewhat interesting|Very interesting",
    "Not at all useful|Slightly useful|Moderately useful|Very useful|Extremely useful",
    "Never|Rarely|Sometimes|Often|Always",
    "1 - Not at all|2|3|4|5 - Very much",
]


@given(st.sampled_from(SCALES).flatmap(lambda scale: st.tuples(st.just(scale), st.permutations(scale.split("|")))))
def test_a_scale_is_ordered_by_its_form_whatever_its_topic(case):
    scale, shuffled = case
    assert "|".join(find_scale(shuffled, ()).points) == scale


def test_a_two_sided_scale_gets_the_points_that_nobody_chose():
    found = find_scale(["Agree", "Don't know", "Strongly agree", "Disagree"], ())
    assert (found.points, found.aside) == (
        ("Strongly disagree", "Disagree", "Agree", "Strongly agree"),
        ("Don't know",),
    )


@pytest.mark.parametrize("answers", [["Tea", "Milk"], ["very sad", "somewhat sad", "Zubab"], ["Yes, my doctor said"]])
def test_other_words_make_no_scale(answers):
    assert find_scale(answers, ()) is None


def test_a_rare_comment_does_not_join_the_scale_of_the_common_answers():
    assert find_scale(["No", "Yes", "Yes, since my operation"], {"No"}).points == ("Yes", "No")


@pytest.mark.parametrize(
    "choices",
    [
        ["Under 18", "18-24", "25-64", "65 or older", "Prefer not to say"],
        ["Less than $9,999", "$10,000-$99,999", "$100,000 or more"],
        ["-2", "-1.5", "0", "10"],
        ["Not sure at all 0%", "10", "90", "Certain 100%"],
    ],
)
def test_bands_and_numbers_are_in_order(choices):
    assert in_order(reversed(choices)) == choices
