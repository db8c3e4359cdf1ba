"""Values of eta that work without a higher rank, by turning the directions that the learner keeps.

A large collective ties the picky item to the popular ones. The directions that the learner keeps then turn
towards it, and may turn far enough for its fans to be shown it before any member is.
"""

import numpy as np

from ..matrices import dense
from ..precision import TOLERANCE
from .campaign import Campaign
from .outcome import confirm
from .threshold import Interval

_STEPS = 1000


def turning_interval(campaign: Campaign, members: np.ndarray, threshold: float) -> Interval | None:
    """The first run of effective values on a fine grid, up to the rank's `threshold` or twice the members' ratings.

    The learner is run at the ends and in the middle of a run. Whoever loses there rules out further values.
    """
    etas = np.linspace(0, min(threshold, 2 * campaign.ratings[members].max()), _STEPS + 1)[1:] * (1 - 1e-6)
    dropped = _dropped_directions(campaign, members, etas)

    def served(user: int) -> np.ndarray:
        truth = dense(campaign.ratings[[user]])
        reported = truth.repeat(etas.size, axis=0)
        reported[:, campaign.items[0]] += etas * (user in members)
        estimates = reported - dropped * (reported * dropped).sum(axis=1, keepdims=True)
        return truth[0, estimates.argmax(axis=1)] == truth.max()

    possible = served(int(campaign.fans.argmax()))
    while possible.any():
        first = int(possible.argmax())
        last = first + int(np.append(possible[first:], False).argmin()) - 1
        for step in (first, last, (first + last) // 2):
            shortfalls = campaign.tops - confirm(campaign, members, etas[step]).utilities
            shortfalls *= campaign.blocks.majority | campaign.fans
            if (shortfalls > TOLERANCE * campaign.tops).any():
                possible &= served(int(shortfalls.argmax()))
                possible[step] = False
                break
        else:
            return float(etas[first]), float(etas[last])
    return None


def _dropped_directions(campaign: Campaign, members: np.ndarray, etas: np.ndarray) -> np.ndarray:
    """For each eta, the weakest direction of the majority's block with the uprated item: the one that is dropped."""
    squares, kept = campaign.factors.singular_values[: campaign.rank] ** 2, campaign.factors.leading(campaign.rank)
    overlaps = etas[:, None] * (kept @ (np.bincount(members, minlength=campaign.fans.size) * 1.0 @ campaign.ratings))
    column_squares = etas**2 * members.size + (campaign.rank_test.truthful_column**2).sum()
    # The eigenvalue solves a concave equation, so Newton's method falls to it from alpha^2 without overshooting.
    eigenvalues, step = np.full(etas.size, campaign.alpha**2), np.full(1, np.inf)
    while True:
        slopes = overlaps / (squares - eigenvalues[:, None])
        if not step.max() > TOLERANCE * campaign.alpha**2:
            break
        step = (eigenvalues + (slopes * overlaps).sum(axis=1) - column_squares) / (1 + (slopes**2).sum(axis=1))
        eigenvalues -= step
    directions = campaign.rank_test.axis - slopes @ kept
    return directions / np.linalg.norm(directions, axis=1, keepdims=True)
