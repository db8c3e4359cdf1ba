import dataclasses

import dense_exposure as dense
import numpy as np
import pytest
from scipy import sparse

from altruism.experiment.exposure.collectives import Crowd
from altruism.experiment.exposure.control import control_edit
from altruism.experiment.exposure.feedback import Feedback
from altruism.experiment.scenarios import Target

VALUES = dense.tastes(100, 200)
SEEN, TARGET, NOBODY = sparse.csr_array(VALUES), np.arange(6), np.empty(0, int)
CROWD = Crowd(Target("six", TARGET), "add", "random", np.arange(100), False, 0.29, None, 1)


def act(**changes):
    collective, random = dataclasses.replace(CROWD, **changes), np.random.default_rng(0)
    collective = dataclasses.replace(collective, rating=float(collective.action == "add"))
    members = collective.members(SEEN, Feedback(0, 0, 1, 1), NOBODY, random)
    return collective, members, collective.edit(SEEN, members, np.random.default_rng(1))


def change_of(edit):
    return edit.applied_to(SEEN) - SEEN


@pytest.mark.parametrize(("action", "step"), [("add", 1), ("avoid", -1)])
@pytest.mark.parametrize("per_member", [None, 2])
def test_each_member_acts_on_as_many_target_items_as_she_may_and_can(action, step, per_member):
    _, members, edit = act(action=action, per_member=per_member)
    change = change_of(edit)
    possible = (VALUES[members][:, TARGET] == (action == "avoid")).sum(axis=1)
    assert len(members) == 29
    assert (step * change.toarray()[members][:, TARGET].sum(axis=1) == np.minimum(possible, per_member or 6)).all()
    assert change.nnz == np.minimum(possible, per_member or 6).sum()
    assert set(np.unique(VALUES + change.toarray())) == {0, 1}


def test_a_larger_collective_does_all_that_a_smaller_one_does():
    (_, few, small), (_, _, large) = act(fraction=0.1, per_member=2), act(fraction=0.5, per_member=2)
    assert (change_of(small)[few] != change_of(large)[few]).nnz == 0


@pytest.mark.parametrize(("recruit", "sign"), [("nearest", 1), ("farthest", -1)])
def test_members_are_recruited_by_their_mean_cosine_with_the_fans(recruit, sign):
    unit = VALUES / np.linalg.norm(VALUES, axis=1, keepdims=True)
    nearness = (unit @ unit[VALUES[:, TARGET].any(axis=1)].T).mean(axis=1)
    assert set(act(recruit=recruit)[1]) == set(np.argsort(-sign * nearness)[:29])


@pytest.mark.parametrize("action", ["add", "avoid"])
def test_the_control_spends_each_members_effort_on_other_items_as_popular(action):
    collective, _, edit = act(action=action, per_member=1)
    change = change_of(edit)
    control = change_of(control_edit(collective, edit, SEEN, np.arange(200) >= 6, np.random.default_rng(2)))
    popularity = VALUES.sum(axis=0)
    assert (control.sum(axis=1) == change.sum(axis=1)).all()
    assert control.indices.min() >= 6 and set(np.unique(VALUES + control.toarray())) == {0, 1}
    if action == "add":
        assert np.sort(popularity[np.unique(control.indices)]) == pytest.approx(np.sort(popularity[TARGET]), abs=2)
    else:
        assert popularity[control.indices] == pytest.approx(popularity[change.indices], rel=0.3, abs=3)
