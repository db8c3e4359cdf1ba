"""Whom to recruit for a shared eta that is below every member's own top rating."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Literal, get_args

import numpy as np
from scipy import sparse

from ..provable_eta import algorithm_1
from ..welfare import parameters
from .campaign import Campaign
from .greedy import Candidates, candidates_of
from .threshold import passing_heights

Objective = Literal["members", "uprating"]

_JUST_UNDER = 1 - 1e-6
_FINE_STEPS = 8


def recruit(
    campaign: Campaign, minimise: Objective = "members", progress: Callable[[int, int], None] = lambda done, total: None
) -> np.ndarray:
    """Search for a collective that raises the learner's rank.

    The search is greedy, at a range of ceilings on eta. Only `fewest_possible` can prove a collective smallest.

    Args:
        campaign: See `altruism.theory`.
        minimise: Look for the fewest "members" or the least total "uprating".
        progress: A function that is called with the work done so far and the work in all.

    Returns:
        The members' positions, which are empty if no collective is found.

    Example:
        >>> recruit(Campaign(one_item_each([100, 100, 10, 10]), items=2, alpha=15**0.5)).size
        6
    """
    if minimise not in get_args(Objective):
        raise ValueError(f"minimise is 'members' or 'uprating', not {minimise!r}.")
    if campaign.obstacle or not (candidates := candidates_of(campaign)).users.size:
        return np.empty(0, int)
    # The more candidates are let in, the wider the choice of members and the lower their shared ceiling.
    search = _Recruiter(candidates, minimise)
    coarse = np.geomspace(1, candidates.users.size, 2 + int(2 * math.log2(candidates.users.size)))
    for done, count in enumerate(coarse, 1):
        search.admit(count)
        progress(done, coarse.size + _FINE_STEPS)
    if search.best.size:
        fine = np.linspace(search.admitted / 1.5, search.admitted * 1.5, _FINE_STEPS)
        for done, count in enumerate(fine, coarse.size + 1):
            search.admit(count)
            progress(done, coarse.size + _FINE_STEPS)
    return np.sort(candidates.users[search.best])


class _Recruiter:
    """The best collective so far, by the objective first and by the other measure among equals."""

    def __init__(self, candidates: Candidates, minimise: Objective) -> None:
        self.candidates, self.by_size = candidates, minimise == "members"
        self.best, self.cost, self.admitted = np.empty(0, int), (math.inf, math.inf), 0
        self.tried: set[float] = set()

    def admit(self, count: float) -> None:
        """Try the ceiling that lets in this many users, unless it has been tried."""
        ceiling = float(self.candidates.ceilings[min(max(round(count), 1), self.candidates.users.size) - 1])
        if ceiling not in self.tried:
            self.tried.add(ceiling)
            self._try(ceiling)

    def _try(self, ceiling: float) -> None:
        candidates, admitted = self.candidates, int(np.count_nonzero(self.candidates.ceilings >= ceiling))
        reports = np.full(admitted, ceiling * _JUST_UNDER)
        lifts = reports - candidates.heights[:admitted]
        costs = np.ones(admitted) if self.by_size else np.where(lifts > 0, lifts, 1)
        for chosen in candidates.collectives(reports, costs, budget=self.cost[0]):
            least, _ = passing_heights(candidates.test, candidates.users[chosen]) or (ceiling, ceiling)
            lifts = least - candidates.heights[chosen]
            size, uprating = int((lifts > 0).sum()), float(lifts[lifts > 0].sum())
            if (cost := (size, uprating) if self.by_size else (uprating, size)) < self.cost:
                self.best, self.cost, self.admitted = chosen[lifts > 0], cost, admitted


def fewest_possible(campaign: Campaign) -> int:
    """Give a proved lower bound on the size of a collective that raises the learner's rank.

    N members need q eta^2 > alpha^2 - ASV, and eta is below the N-th highest top rating. Their rows add up to a vector
    a with q <= N - |a|^2 / (sigma_1^2 - alpha^2), and |a|^2 is at least its sum squared over n bar.

    Args:
        campaign: See `altruism.theory`.

    Returns:
        The bound. It is just 1 unless the target is one picky item and alpha lies in the singular value gap.

    Example:
        >>> fewest_possible(Campaign(one_item_each([100, 100, 10, 10]), items=2, alpha=15**0.5))
        6
    """
    if campaign.departure:
        return 1
    blocks, alpha = campaign.blocks, campaign.alpha
    ceilings = np.sort(campaign.tops[blocks.majority])[::-1]
    least_sums = np.cumsum(np.sort(campaign.ratings.sum(axis=1)[blocks.majority]))
    overlap = least_sums**2 / blocks.popular.sum() / (campaign.factors.singular_values[0] ** 2 - alpha**2)
    most_added = (np.arange(1, ceilings.size + 1) - overlap) * ceilings**2
    enough = most_added > alpha**2 - (campaign.ratings[:, campaign.items] ** 2).sum()
    return int(np.append(enough, True).argmax()) + 1


def recruit_for_algorithm_1(campaign: Campaign) -> np.ndarray:
    """Find a small collective that Algorithm 1 accepts, spread evenly over the popular items to keep AV low.

    Args:
        campaign: See `altruism.theory`.

    Returns:
        The members' positions, which are empty if no collective is found.

    Example:
        >>> recruit_for_algorithm_1(Campaign(one_item_each([100, 100, 10, 10]), items=2, alpha=15**0.5)).size
        18
    """
    if campaign.departure or not campaign.blocks.membership:
        return np.empty(0, int)
    users = np.flatnonzero(campaign.blocks.majority)
    users = users[np.argsort(campaign.ratings.sum(axis=1)[users], kind="stable")]
    rows = sparse.csr_array(campaign.ratings[users])
    favourites = sparse.csr_array((campaign.tops[users], (np.arange(users.size), rows.argmax(axis=1))), rows.shape)
    order = np.argsort(_running_totals(favourites), kind="stable")
    known = parameters(campaign.blocks, campaign.items[0], users, campaign.alpha)
    for size, av in enumerate(np.maximum.accumulate(_running_totals(rows[order])).tolist(), start=1):
        if size * known.kappa > math.sqrt(known.n_popular) * av and algorithm_1(replace(known, size=size, av=av)):
            return np.sort(users[order[:size]])
    return np.empty(0, int)


def _running_totals(rows: sparse.csr_array) -> np.ndarray:
    """For each row, the largest total that one of its items has reached down to that row."""
    columns = rows.tocsc()
    totals = np.cumsum(columns.data)
    columns.data = totals - np.repeat(np.append(0, totals)[columns.indptr[:-1]], np.diff(columns.indptr))
    return columns.max(axis=1).toarray()
