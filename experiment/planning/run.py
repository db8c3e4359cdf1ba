"""`plan`: read the inputs, run the planner, and label its result."""

import math
from dataclasses import dataclass, field
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ... import theory
from ...data.errors import InputError, find_name
from ...data.ratings import Ratings, RatingsSource, ReadingOptions, read_ratings
from ...data.results import Progress, no_progress
from ...theory import Campaign, Outcome
from ...theory.matrices import dense
from ...theory.planner.wider_search import STEPS
from ..quantities import Quantity, quantity
from ..scenarios import Targets, targets_of
from ..selection import Selection, user_positions
from ..sweep import learning_from
from .result import Plan, effects_table, verdict_on

_NOBODY_FOUND = "No collective was found that raises the rank while each member stays below her own top rating."
_NO_NEED = "No fan of the target lacks a top item."
_NONE_AT_ALL = f"Every collective was tried at {STEPS} values of eta, and none serves the fans at no one's cost."
_NONE_TRIED = "Nor did parts of each group serve the fans at no one's cost, though not every collective was tried."
_NOT_SEARCHED = "The matrix is too large to try other collectives one by one."


@dataclass(frozen=True, eq=False)
class _Attempt:
    """Who would report what, with the outcome if that is a plan. `details` are fields of the `Plan`."""

    members: np.ndarray
    details: dict[str, Any]
    reports: np.ndarray | float = math.nan
    outcome: Outcome | None = None
    rejected: dict[str, Outcome] = field(default_factory=dict)


def plan(
    ratings: RatingsSource,
    to: Targets,
    alpha: Quantity,
    members: Selection | None = None,
    *,
    minimise: str = "members",
    general: bool = False,
    progress: Progress = no_progress,
    **reading: Unpack[ReadingOptions],
) -> Plan:
    """Find how hard a collective must uprate a target, or whom to recruit, for the learner to keep one more dimension.

    Every plan is confirmed by running the learner.

    Args:
        ratings, progress, reading: See `altruism.experiment`.
        to: A genre, an item or a file of items, or several of them to uprate together.
        alpha: The learner's tolerance: it keeps the singular values above this.
        members: The collective: a list of user ids, or a file with one a line. Without it, one is recruited.
        minimise: Recruit for the fewest "members" or the least total "uprating".
        general: Give each recruited member a rating of her own (the paper's Appendix F).

    Returns:
        A `Plan`, with the `collective`, the rating `eta` that it reports, and a `verdict` in words.

    Example:
        >>> ratings = pd.DataFrame(np.repeat(np.eye(4), [100, 100, 10, 10], axis=0), columns=["a", "b", "c", "d"])
        >>> found = plan(ratings, "c", alpha=15**0.5)
        >>> found.members, found.eta, found.welfare_before, found.welfare_after
        (6, 0.9295, 200.0, 210.0)
    """
    alpha, minimise = quantity(alpha, "alpha"), find_name("thing to minimise", minimise, ["members", "uprating"])
    if alpha == 0:
        raise InputError("At alpha 0 the learner keeps every dimension, so there is nothing to plan. Raise alpha.")
    if general and members is not None:
        raise InputError("The search for a general strategy chooses its own members. Leave out one of the two.")
    ratings = read_ratings(ratings, **reading)
    items = np.concatenate([target.items for target in targets_of(ratings, to)])
    given = None if members is None else user_positions(ratings, members)
    with learning_from(ratings):
        campaign = Campaign(ratings.values, items, alpha)
        if given is not None:
            attempt = _shared(campaign, given, {})
        else:
            attempt = _general(campaign) if general else _recruited(campaign, minimise, progress)
        return _labelled(ratings, campaign, attempt)


def _shared(campaign: Campaign, members: np.ndarray, details: dict[str, Any]) -> _Attempt:
    found = theory.eta_range(campaign, members)
    details |= {"promise": found.promise, "reason": found.reason, "eta_turning": found.turning}
    if found.eta is None:
        return _Attempt(members, details)
    eta, outcome = _confirmed(campaign, members, found.eta, found.promise.startswith("raises"))
    if found.low is None:
        return _Attempt(members, details, rejected={f"eta = {eta:g}": outcome})
    details |= {"eta": eta, "eta_low": found.low, "eta_high": None if found.high == math.inf else found.high}
    return _Attempt(members, details, eta, outcome)


def _confirmed(campaign: Campaign, members: np.ndarray, eta: float, must_rise: bool) -> tuple[float, Outcome]:
    """Check a plan by running the learner. Rounding can blur the threshold, so eta steps up until the rank rises."""
    for factor in (1, 1.001, 1.01, 1.1):
        outcome = theory.confirm(campaign, members, eta * factor)
        if outcome.rank > campaign.rank or not must_rise:
            return eta * factor, outcome
    return eta, theory.confirm(campaign, members, eta)


def _recruited(campaign: Campaign, minimise: str, progress: Progress) -> _Attempt:
    members = theory.recruit(campaign, "members" if minimise == "members" else "uprating", progress)
    if not members.size:
        return _searched_widely(campaign, minimise)
    details = {
        "fewest_possible": theory.fewest_possible(campaign),
        "algorithm_1_members": theory.recruit_for_algorithm_1(campaign).size or None,
    }
    return _shared(campaign, members, details)


def _general(campaign: Campaign) -> _Attempt:
    if (strategy := theory.search_strategy(campaign)) is None:
        return _searched_widely(campaign, "uprating")
    details = {"proposition_f4": _guarantee(campaign, strategy)}
    return _Attempt(strategy.members, details, strategy.reports, strategy.outcome)


def _searched_widely(campaign: Campaign, minimise: str) -> _Attempt:
    """Used when recruiting finds no plan. If this finds none either, the reason says how far the search went."""
    found = theory.search_widely(campaign, by_size=minimise == "members")
    if found is None or found.eta is None or found.interval is None:
        extent = _NOT_SEARCHED if found is None else _NONE_AT_ALL if found.exhaustive else _NONE_TRIED
        extent = extent if campaign.unserved.any() else _NO_NEED
        return _Attempt(np.empty(0, int), {"reason": f"{campaign.obstacle or _NOBODY_FOUND} {extent}"})
    low, high = found.interval
    details = {"promise": "effective, by search", "eta": found.eta, "eta_low": low, "eta_high": high}
    return _Attempt(found.members, details, found.eta, theory.confirm(campaign, found.members, found.eta))


def _guarantee(campaign: Campaign, strategy: theory.Strategy) -> str:
    if campaign.pair is None:
        return "not checked: it needs one unpopular target, in a dense matrix of ratings from 0 to 1"
    column = theory.uprate(campaign.pair.ratings[:, campaign.items], strategy.members, 0, strategy.reports)
    verdict = theory.general_conditions(campaign.pair, campaign.items[0], dense(column).ravel(), campaign.alpha)
    return "holds" if verdict else f"gives no guarantee: {verdict.failures[0]}"


def _labelled(ratings: Ratings, campaign: Campaign, attempt: _Attempt) -> Plan:
    truthful, outcome, members = theory.confirm(campaign), attempt.outcome, attempt.members
    outcomes = {"truthful": truthful} | attempt.rejected | ({"plan": outcome} if outcome else {})
    algorithm_1, why = theory.algorithm_1_answer(campaign, members)
    top_ratings = campaign.tops[members]
    verdict = verdict_on(outcome, truthful) if outcome else f"No effective plan was found. {attempt.details['reason']}"
    if beyond := np.count_nonzero(attempt.reports > top_ratings):
        verdict += f" It asks {beyond:,} of the {members.size:,} members for more than their own top rating."
    return Plan(
        verdict=verdict,
        items=tuple(ratings.items[campaign.items]),
        alpha=campaign.alpha,
        members=members.size,
        algorithm_1=algorithm_1,
        algorithm_1_reason=why,
        welfare_before=truthful.welfare,
        welfare_after=(outcome or truthful).welfare,
        effects=effects_table(campaign, outcomes, ratings.users),
        collective=pd.DataFrame({"user": ratings.users[members], "top_rating": top_ratings, "eta": attempt.reports}),
        generated=ratings.generated,
        **attempt.details,
    )
