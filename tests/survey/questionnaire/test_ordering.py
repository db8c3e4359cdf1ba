import pytest

from altruism.survey.questionnaire.ordering import in_order


@pytest.mark.parametrize(
    "choices",
    [
        ["Under 18", "18-24", "25-64", "65 or older", "Prefer not to say"],
        ["Less than $9,999", "$10,000-$99,999", "$100,000 or more"],
        ["-2", "-1.5", "0", "10"],
        ["Not sure at all 0%", "10", "90", "Certain 100%"],
        ["Very bad", "2", "3", "4", "Very good"],
        ["Yes", "Maybe", "No", "Don't know"],
        ["Not at all keen", "Not very keen", "Moderately keen", "Extremely keen", "Only on Sundays"],
    ],
)
def test_choices_are_put_in_a_likely_order(choices):
    assert in_order(reversed(choices)) == choices
