from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from surveys import write_study

from altruism.survey import banner_book
from altruism.survey.estimates.design import unweighted
from altruism.survey.estimates.variates import Variate
from altruism.survey.export.banner.columns import header_of
from altruism.survey.export.banner.sample import BannerSample
from altruism.survey.export.banner.suppression import suppressed
from altruism.survey.kinds import Kind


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


class Sample(BannerSample):
    def __getitem__(self, name):
        return self.waves[0].variates[name]


@given(st.integers(0, 10**6), st.integers(8, 90))
def test_no_small_group_follows_from_the_columns_that_are_shown(seed, size):
    random, labels = np.random.default_rng(seed), tuple("xyz")
    variates = {
        name: Variate(name, name, Kind.SINGLE, random.choice(3, size, p=[0.6, 0.3, 0.1]), labels) for name in "ab"
    }
    variates["c"] = Variate("c", "c", Kind.MULTIPLE, random.random((size, 3)) < [0.9, 0.5, 0.05], labels)
    wave = SimpleNamespace(design=unweighted(size), variates=variates, themes={}, wave=SimpleNamespace(released="abc"))
    header, in_base = header_of(sample := Sample([wave]), ["a", "b", "c", "a > b"]), random.random(size) < 0.9
    members = header.members[in_base].astype(int)
    hidden = suppressed(sample, header, in_base, bases := members.sum(axis=0))
    shown = members[:, ~hidden]
    for small in np.flatnonzero((bases > 0) & (bases < 5) & (bases[0] >= 5)):
        assert np.linalg.matrix_rank(np.column_stack([shown, members[:, small]])) > np.linalg.matrix_rank(shown)
    assert hidden[0] == (bases[0] < 5)
