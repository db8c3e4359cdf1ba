"""From what a user asks for to checked scenarios."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ...data.errors import InputError, find_name, listing
from ...data.ratings import Ratings
from ...data.tables import TableSource
from ..quantities import Quantities, Quantity, check_whole, quantities, quantity
from ..scenarios import Target, Targets, targets_of
from ..selection import Selection, user_positions
from .collectives import ACTIONS, GIVEN, PLANNED, RECRUITMENTS, Collective, Crowd, Planned, Scripted
from .edits import WITHHELD
from .feedback import Feedback
from .plan_files import read_plan
from .planner.goals import AUDIENCES
from .planner.planning import check_budget
from .trials import Contest

FRACTION = 0.05


@dataclass(frozen=True)
class Rival:
    """A second collective that acts at the same time. Its fields are those of `measure_exposure`.

    Without a target `to` of its own, it works against the first: it avoids what they add, or adds what they avoid.
    With one, its `action` is by default to add. With a `rating`, it is to rate.
    """

    to: Targets | None = None
    action: str | None = None
    members: Selection | None = None
    fraction: Quantity | None = None
    recruit: str = "random"
    per_member: int | None = None
    rating: Quantity | None = None


@dataclass(frozen=True)
class Request:
    """The options of `measure_exposure` that say who does what, as they were given."""

    action: str | Iterable[str] = "add"
    members: Selection | None = None
    fraction: Quantities | None = None
    recruit: str | Iterable[str] | None = None
    per_member: int | None = None
    rating: Quantity | None = None
    plan: TableSource | None = field(default=None, repr=False)
    clicks: int | Iterable[int] | None = None
    audience: str = "all"
    sees: Quantity = 1


def collectives_of(ratings: Ratings, feedback: Feedback, targets: list[Target], asked: Request) -> list[Collective]:
    """For each target: every combination of action, way to recruit and fraction, then each budget, then the plan."""
    actions, fractions = _named("action", asked.action, ACTIONS), quantities(asked.fraction, "fraction", 1)
    budgets = list(dict.fromkeys(asked.clicks if isinstance(asked.clicks, Iterable) else [asked.clicks]))
    budgets = [check_budget(each) for each in budgets if each is not None]
    ways = _ways_to_recruit(asked, actions, bool(fractions), bool(budgets))
    given = {"add": feedback.added, "avoid": WITHHELD, "rate": _rating(asked, actions, feedback)}
    listed = asked.members is not None
    pool = np.arange(len(ratings.users)) if asked.members is None else user_positions(ratings, asked.members)
    fractions = fractions or [1.0 if listed else FRACTION]
    audience, sees = find_name("audience", asked.audience, AUDIENCES), quantity(asked.sees, "sees", 1)
    plan = None if asked.plan is None else read_plan(asked.plan, ratings, feedback)

    collectives: list[Collective] = []
    for target in targets:
        for action, way, share in itertools.product(actions, [way for way in ways if way != PLANNED], fractions):
            collectives.append(Crowd(target, action, way, pool, listed, share, asked.per_member, given[action]))
        collectives += [Planned(target, "add", PLANNED, pool, listed, clicks, audience, sees) for clicks in budgets]
        if plan is not None:
            action = "add" if (plan.ratings == feedback.added).all() else "rate" if plan.ratings.any() else "avoid"
            collectives.append(Scripted(target, action, GIVEN, np.unique(plan.users), True, plan))
    return collectives


def _named(kind: str, names: str | Iterable[str], known: Iterable[str]) -> list[str]:
    given = [names] if isinstance(names, str) else names
    if not (found := list(dict.fromkeys(find_name(kind, name, known) for name in given))):
        raise InputError(f"Name one {kind} or more: {listing(known)}.")
    return found


def _ways_to_recruit(asked: Request, actions: list[str], has_fraction: bool, has_budget: bool) -> list[str]:
    """An option that no collective would use is refused, as the results would seem to follow it."""
    if asked.per_member is not None:
        check_whole(asked.per_member, "per member", 1)
    for_a_crowd = has_fraction or asked.per_member is not None or actions != ["add"]
    if asked.recruit is not None:
        ways = _named("way to recruit", asked.recruit, RECRUITMENTS)
    elif has_budget:
        ways = ["random", PLANNED] if for_a_crowd else [PLANNED]
    else:
        ways = ["random"] if for_a_crowd or asked.plan is None or asked.members is not None else []
    if (PLANNED in ways) != has_budget:
        raise InputError(
            "A planned collective needs a budget, and no other has one. Give --recruit planned --clicks N."
        )
    if ways == [PLANNED] and for_a_crowd:
        raise InputError(
            "A planned collective adds the items that its planner picks, so it takes no fraction, action or "
            "per member. To set another collective beside it, add --recruit random."
        )
    if not has_budget and (asked.audience, asked.sees) != (Request.audience, Request.sees):
        raise InputError("--for and --sees are a planner's options. Add --recruit planned --clicks N, or drop them.")
    return ways


def _rating(asked: Request, actions: list[str], feedback: Feedback) -> float:
    if ("rate" in actions) != (asked.rating is not None):
        raise InputError("The action 'rate' needs a rating, and no other takes one. Give --action rate --rating R.")
    if asked.rating is None:
        return np.nan
    if not (rating := quantity(asked.rating, "rating", feedback.highest)):
        raise InputError("A rating of 0 is no rating. To withhold the items, choose the action 'avoid'.")
    return rating


def contests_of(
    ratings: Ratings,
    feedback: Feedback,
    collectives: list[Collective],
    rival: Rival | None,
    control: bool,
    titles: pd.Index,
) -> list[Contest]:
    contests = [Contest(own, rival and _rival_of(ratings, feedback, own, rival, titles)) for own in collectives]
    for contest in contests:
        _check_members(ratings, contest)
        targets = np.unique(np.concatenate([collective.target.items for collective in contest.collectives]))
        if control and len(ratings.items) - len(targets) < max(len(each.target.items) for each in contest.collectives):
            raise InputError(f"{ratings.source}: has too few other items for a control. Choose a smaller target.")
    return contests


def _rival_of(ratings: Ratings, feedback: Feedback, own: Collective, rival: Rival, titles: pd.Index) -> Crowd:
    targets = [own.target] if rival.to is None else targets_of(ratings, rival.to, titles=titles)
    against = "avoid" if rival.to is None and own.action == "add" else "add"
    action = rival.action or (against if rival.rating is None else "rate")
    recruit = find_name("way for a rival to recruit", rival.recruit, [way for way in RECRUITMENTS if way != PLANNED])
    asked = Request(action, rival.members, rival.fraction, recruit, rival.per_member, rival.rating)
    first, *more = collectives_of(ratings, feedback, targets, asked)
    if more or not isinstance(first, Crowd):
        raise InputError("A rival has one target, one action and one fraction. List its items in one file.")
    return first


def _check_members(ratings: Ratings, contest: Contest) -> None:
    own, rival, users = contest.own, contest.rival, len(ratings.users)
    if (members := sum(each.size for each in contest.collectives if isinstance(each, Crowd))) >= users:
        raise InputError(f"{members:,} members leave none of the {users:,} users to measure. Choose fewer members.")
    if rival is None:
        return
    if own.listed and rival.listed and (both := np.intersect1d(own.pool, rival.pool)).size:
        raise InputError(f"The collective and its rival both list {listing(ratings.users[both])}. Keep each in one.")
    if own.listed and rival.size > users - len(own.pool):
        raise InputError(f"The list of members leaves too few users for a rival of {rival.size:,}. Make it smaller.")
