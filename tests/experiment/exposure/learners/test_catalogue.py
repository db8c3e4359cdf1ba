import pytest

from altruism.data import InputError
from altruism.experiment.exposure.learners import from_implicit
from altruism.experiment.exposure.learners.catalogue import gigabytes_needed, learners_of
from altruism.experiment.exposure.learners.ease import Ease


@pytest.mark.parametrize("specific", [{"als.factors": "8"}, {"als": {"factors": 8}}])
def test_a_setting_goes_to_every_learner_that_has_it_unless_one_is_named(specific):
    pytest.importorskip("implicit")
    learners = learners_of(["ALS", "bpr", "ease"], specific | {"factors": 4, "Penalty": "50"})
    assert (learners["als"].factors, learners["bpr"].factors, learners["ease"].penalty) == (8, 4, 50)


@pytest.mark.parametrize(
    ("learners", "settings", "message"),
    [
        ("easy", {}, "Did you mean 'ease'"),
        ("ease", {"penalti": 1}, "Did you mean 'penalty'"),
        ("ease", {"rank": 1}, "unknown setting 'rank'"),
        ("ease", {"penalty": "nan"}, "ease, penalty: should be a finite number"),
        ("ease", {"penalty": 0}, "ease, penalty: should be greater"),
        ("svd", {"rank": 2, "alpha": 3}, "not both"),
        ([], {}, "Name a learner"),
        (Ease, {}, "is no learner"),
        ([Ease(), Ease(penalty=1)], {}, "Two learners are called"),
    ],
)
def test_a_wrong_learner_or_setting_is_named(learners, settings, message):
    with pytest.raises(InputError, match=message):
        learners_of(learners, settings)


def test_without_implicit_its_learners_say_what_to_install_and_the_others_work(monkeypatch):
    monkeypatch.setattr(from_implicit, "find_spec", lambda name: None)
    assert len(learners_of(["ease", "svd", "popular"], {})) == 3
    with pytest.raises(InputError, match=r'knn: .*clone of the project.*pip install "\.\[learners\]"'):
        learners_of("knn", {})


def test_ease_takes_20000_items_in_8_gigabytes_and_refuses_what_does_not_fit():
    assert gigabytes_needed({"ease": Ease()}, (100_000, 20_000), 8) == pytest.approx(6.4)
    with pytest.raises(InputError, match=r"ease needs 40\.0 GB .* --memory"):
        gigabytes_needed({"ease": Ease()}, (50_000, 60_000), 8)
