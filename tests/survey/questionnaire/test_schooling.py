import pytest

from altruism.survey.questionnaire.ordering import in_order


@pytest.mark.parametrize(
    "choices",
    [
        "Less than high school|High school degree|Some college or Associate degree|Bachelor degree|Graduate degree",
        "Some high school|High school|Some college|College|Graduate degree|Prefer not to say",
        "Secondary education (GCSE)|Technical/community college|Undergraduate degree (BA)|Graduate degree (MA)|PhD",
        "High school graduate|College graduate|Master's degree|Doctorate|Other",
        "Army|College|High school|Primary school",
    ],
)
def test_levels_of_education_run_from_low_to_high_if_all_choices_are_such(choices):
    assert in_order(sorted(choices.split("|"), reverse=True)) == choices.split("|")
