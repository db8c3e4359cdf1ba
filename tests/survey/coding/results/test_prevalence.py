import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from scipy.stats import binomtest
from statsmodels.stats.proportion import proportion_confint

from altruism.survey.coding.results.prevalence import evidence_of, prevalence, theme_share, with_parts

_ = np.nan


def estimate(final, unresolved=(), sampled=(), scores=None):
    positions = np.arange(len(final))
    return prevalence(
        evidence_of(np.array(final, float), np.isin(positions, sampled), scores), np.isin(positions, unresolved)
    )


def wilson(count, base):
    return tuple(binomtest(count, base).proportion_ci(method="wilson"))


def test_when_everything_is_coded_suggestions_play_no_part():
    found = estimate([1] * 16 + [0] * 4, sampled=range(20), scores=np.linspace(0, 1, 20))
    assert (found.share, found.method) == (0.8, "all answers")
    assert (found.low, found.high) == pytest.approx(wilson(16, 20))


def test_the_interval_covers_either_outcome_of_unresolved_answers():
    found = estimate([1] * 6 + [0] * 10 + [_] * 4, unresolved=range(16, 20))
    assert (found.count, found.base, found.unresolved) == (6, 16, 4)
    assert (found.low, found.high) == pytest.approx((wilson(6, 20)[0], wilson(10, 20)[1]))


def test_answers_that_were_not_drawn_at_random_give_bounds_and_no_share():
    found = estimate([1] * 30 + [0] * 10 + [_] * 160, scores=np.linspace(1, 0, 200))
    assert (found.method, found.uncoded) == ("incomplete", 160)
    assert np.isnan(found.share)
    assert (found.low, found.high) == pytest.approx((wilson(30, 200)[0], wilson(190, 200)[1]))


@pytest.mark.parametrize("scores", [None, np.full(400, 0.9), np.r_[np.zeros(10), np.ones(390)]])
def test_without_useful_suggestions_the_sample_stands_alone(scores):
    found = estimate([1] * 10 + [0] * 30 + [1] * 20 + [_] * 340, sampled=range(40), scores=scores)
    assert found.share == 0.25
    assert (found.low, found.high) == pytest.approx(
        (proportion_confint(9.75, 40, method="wilson")[0], proportion_confint(10.25, 40, method="wilson")[1])
    )


@pytest.mark.parametrize(("share", "most_width"), [(0.3, 0.8), (0.1, 0.9), (0.02, 1)])
def test_biased_suggestions_narrow_the_interval_and_it_still_covers(share, most_width):
    random, covered, widths = np.random.default_rng(0), [], []
    for _run in range(300):
        truth = random.random(2000) < share
        scores = expit(2 * (3 * truth + random.normal(size=2000)) - 3)
        found = estimate(np.r_[truth[:200], [_] * 1800], sampled=range(200), scores=scores)
        covered.append(found.low <= share <= found.high)
        alone = estimate(truth[:200])
        widths.append((found.high - found.low) / (alone.high - alone.low))
    assert np.mean(covered) >= 0.94
    assert np.mean(widths) < most_width


@pytest.mark.parametrize(
    ("share", "finds", "adds"), [(0.02, 0.99, 0.04), (0.3, 0.9, 0.02), (0.3, 0.5, 0), (0.3, 0.3, 0.3)]
)
def test_it_covers_with_a_machines_1_and_0_even_if_the_sample_draws_few_of_them(share, finds, adds):
    random, covered = np.random.default_rng(0), []
    for _run in range(800):
        truth = random.random(1000) < share
        codes = random.random(1000) < np.where(truth, finds, adds)
        found = estimate(np.r_[truth[:50], [_] * 950], sampled=range(50), scores=codes.astype(float))
        covered.append(found.low <= share <= found.high)
    assert np.mean(covered) >= 0.94


@given(st.lists(st.tuples(st.sampled_from([0, 1, _]), st.booleans(), st.floats(0, 1)), min_size=1, max_size=40))
def test_a_share_lies_in_its_interval_and_that_in_0_to_1(answers):
    final, sampled, scores = map(np.array, zip(*answers, strict=True))
    found = estimate(final, sampled=np.flatnonzero(sampled), scores=scores)
    assert 0 <= found.low < found.high <= 1
    assert found.method == "incomplete" or found.low <= found.share <= found.high


@pytest.mark.parametrize("seed", range(20))
def test_a_net_lies_between_its_largest_theme_and_their_sum_in_any_group(seed):
    random = np.random.default_rng(seed)
    sampled, weights = np.arange(1000) < 150, random.lognormal(0, 0.5, 1000)
    common = random.random(1000) < 0.15
    rare = common & (random.random(1000) < 0.2) if seed % 2 else ~common & (random.random(1000) < 0.1)
    truths = {"common": common, "rare": rare, "net": common | rare}
    guesses = {name: 1.0 * (truths[name] ^ (random.random(1000) < 0.1)) for name in ("common", "rare")}
    guesses["net"] = np.maximum(*guesses.values())
    found = {name: evidence_of(np.where(sampled, own, np.nan), sampled, guesses[name]) for name, own in truths.items()}
    net = with_parts(found.pop("net"), found)
    for group in (slice(None), slice(None, None, 3)):
        shares = [theme_share(own[group], weights[group]).share for own in found.values()]
        share, low, high, _ = theme_share(net[group], weights[group])
        assert max(shares) <= share <= sum(shares) and low <= share <= high
