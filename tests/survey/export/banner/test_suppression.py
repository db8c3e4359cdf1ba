from surveys import write_study

from altruism.survey import banner_book


def hidden_groups(folder, sizes, by, question="Q3"):
    rows = [{"Q1": one, "Q2": two} for (one, two), size in sizes.items() for _ in range(size)]
    cells = banner_book(
        write_study(folder, [row | {"Q3": ["Yes", "No"][n % 2]} for n, row in enumerate(rows)]), by
    ).cells
    hidden = cells[(cells["flag"] == "suppressed") & (cells["question"] == question)]
    assert hidden[["base", "effective_base", "count", "percent", "value"]].isna().all(axis=None)
    return set(hidden["group"])


def test_the_next_smallest_group_is_hidden_with_a_tiny_one(tmp_path):
    sizes = {("Big", "In"): 60, ("Middle", "In"): 20, ("Middle", "Out"): 20, ("Tiny", "Out"): 3}
    assert hidden_groups(tmp_path, sizes, ["Q1", "Q2"]) == {"Tiny", "Middle"}
    assert hidden_groups(tmp_path, sizes, ["Q1", "Q2"], question="Q1") == {"Big", "Middle", "Tiny", "In", "Out"}


def test_two_tiny_groups_cover_for_each_other(tmp_path):
    assert hidden_groups(tmp_path, {("Big", "In"): 60, ("Few", "In"): 3, ("Rare", "In"): 4}, "Q1") == {"Few", "Rare"}


def test_a_nested_group_is_not_given_back_by_its_parts(tmp_path):
    sizes = {("North", "In"): 3, ("North", "Out"): 30, ("South", "In"): 40, ("South", "Out"): 50}
    assert hidden_groups(tmp_path, sizes, ["Q1 > Q2"]) == {"North: In", "North: Out"}
    assert len(hidden_groups(tmp_path, sizes, ["Q1", "Q2", "Q1 > Q2"])) >= 4


def test_those_in_no_group_are_no_cover_if_another_variable_lacks_them_too(tmp_path):
    sizes = {("Big", "In"): 60, ("Middle", "In"): 20, ("Tiny", "In"): 3, ("", ""): 20}
    assert hidden_groups(tmp_path, sizes, ["Q1"]) == {"Tiny"}
    assert hidden_groups(tmp_path, sizes, ["Q1", "Q2"]) == {"Tiny", "Middle"}


def test_those_who_skipped_the_banner_question_are_a_group_too(tmp_path):
    assert hidden_groups(tmp_path, {("Big", "In"): 60, ("Middle", "In"): 20, ("", "In"): 1}, "Q1") == {"Middle"}
    assert hidden_groups(tmp_path, {("Big", "In"): 60, ("Middle", "In"): 20, ("", "In"): 5}, "Q1") == set()


def test_two_variables_that_differ_in_one_person_do_not_give_her_away(tmp_path):
    sizes = {("Woman", "Female"): 40, ("Woman", "Male"): 1, ("Man", "Male"): 50}
    assert hidden_groups(tmp_path, sizes, ["Q1", "Q2"]) == {"Man", "Woman"}
