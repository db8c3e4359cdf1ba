from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from altruism.survey.questionnaire.joined import ANY_JOINER, JOINERS, find_joining, split
from altruism.survey.questionnaire.spelling import fold

CHOICES = ["Yes", "Yes, often", "often late", "$1,000", "000 club", "A;B", "No"]


@given(st.lists(st.sampled_from(CHOICES), min_size=1, unique=True), st.sampled_from([",", ";", ", ", "|"]))
def test_known_choices_come_back_from_any_join(ticked, separator):
    assert split(separator.join(ticked), ANY_JOINER, set(map(fold, CHOICES))) == tuple(ticked)


@given(st.lists(st.text("ab1,;| ", min_size=1, max_size=12), min_size=1, max_size=8), st.booleans(), st.booleans())
def test_splitting_loses_no_character_of_any_text(cells, closed, certain):
    def letters(text):
        return "".join(filter(str.isalnum, text))

    joining = find_joining(Counter(cells), JOINERS, closed, certain)
    ways = [(ANY_JOINER, ["a", "b,1"]), *([(joining.joiner, joining.whole)] if joining else [])]
    assert all(letters(cell) == letters("".join(split(cell, *way))) for cell in cells for way in ways)
