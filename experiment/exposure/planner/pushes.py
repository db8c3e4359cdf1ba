"""The members who add one item, and who should join them next.

One click seldom wins anyone, so the count of users reached is flat nearly everywhere. A smoothed count stands in for
it, which gives part of a user for coming within about a `width` of her.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from .levers import Lever

NOBODY = np.empty(0, int)

AIMS = (0.5, 0.35, 0.25, 0.15)
"""The widths at which a block of members is aimed in turn, as shares of how far it can move a score."""

_AUDIENCE, _SHORTLIST, _LEAST_AUDIENCE = 256, 128, 20


class Backdrop(NamedTuple):
    """What the rest of a plan does: each user's best margin, and the members, who no longer count as reached."""

    margins: np.ndarray
    members: np.ndarray


@dataclass(frozen=True, eq=False)
class Push:
    """An item's `margins` once its `members` have added it. `free` says which users may."""

    item: int
    lever: Lever
    free: np.ndarray
    before: np.ndarray
    margins: np.ndarray
    members: np.ndarray

    def by(self, members: np.ndarray) -> Self:
        return replace(self, members=members, margins=self.before + self.lever.shift(members))

    def reached(self, backdrop: Backdrop, width: float) -> float:
        chances = _chances(np.maximum(backdrop.margins, self.margins), width)
        chances[self.members] = chances[backdrop.members] = 0
        return chances.sum()

    def sway(self, backdrop: Backdrop, clicks: int) -> float:
        """About how far this many clicks can move the margins of the users who are nearest to being reached."""
        missed = np.where(np.maximum(backdrop.margins, self.margins) > 0, -np.inf, self.margins)
        near = largest(missed, np.clip(2 * clicks, _LEAST_AUDIENCE, _AUDIENCE))
        if not near.size:
            return 0
        pulls = np.where(self.free, self.lever.pull(NOBODY, near, np.ones(len(near))), -np.inf)
        return np.quantile(np.abs(self.lever.shift(largest(pulls, clicks))[near]), 0.75)

    def with_block(self, backdrop: Backdrop, clicks: int, sway: float, aims: tuple[float, ...] = AIMS) -> Self:
        """With this many more members. Each try aims at the users whom the tries before it brought near."""
        tries, expected = [], self.margins
        for aim in aims:
            tries.append(self.by(np.append(self.members, self._recruits(backdrop, expected, aim * sway, clicks))))
            expected = (expected + tries[-1].margins) / 2 if tries[1:] else tries[0].margins
        return max(tries, key=lambda push: push.reached(backdrop, judging_width(sway)))

    def with_best(self, backdrop: Backdrop, clicks: int, width: float, lookout: float) -> Self:
        """With the members who each alone win the most of the users within about `lookout` of being reached."""
        recruits = self._recruits(backdrop, self.margins, lookout, _SHORTLIST + clicks)
        if not recruits.size:
            return self
        audience = largest(self._stakes(backdrop, self.margins, 2 * lookout), _AUDIENCE)
        moved = self.margins[audience] + self.lever.steps(self.members, recruits, audience)
        after = np.where(
            recruits[:, None] == audience, 0, _chances(np.maximum(moved, backdrop.margins[audience]), width)
        )
        lost = np.where(np.isin(recruits, audience), 0, self._worth(backdrop, self.margins, width)[recruits])
        return self.by(np.append(self.members, recruits[largest(after.sum(axis=1) - lost, clicks)]))

    def _recruits(self, backdrop: Backdrop, margins: np.ndarray, width: float, count: int) -> np.ndarray:
        """The users whose click raises the smoothed count most steeply, less what their own leaving costs it."""
        stakes = self._stakes(backdrop, margins, width)
        audience = largest(stakes, _AUDIENCE)
        gains = self.lever.pull(self.members, audience, stakes[audience] / width)
        gains = np.where(self.free, gains - self._worth(backdrop, margins, width), -np.inf)
        gains[self.members] = -np.inf
        return largest(gains, count)

    def _stakes(self, backdrop: Backdrop, margins: np.ndarray, width: float) -> np.ndarray:
        """How much each user's part of the count hangs on this item's margin."""
        chances = _chances(margins, width)
        stakes = chances * (1 - chances) * (1 - _chances(backdrop.margins, width))
        stakes[self.members] = stakes[backdrop.members] = -np.inf
        return stakes

    def _worth(self, backdrop: Backdrop, margins: np.ndarray, width: float) -> np.ndarray:
        """Each user's part of the count, which is lost if she joins."""
        worth = _chances(np.maximum(backdrop.margins, margins), width)
        worth[backdrop.members] = 0
        return worth


def judging_width(sway: float) -> float:
    return sway * AIMS[-1] / 2


def largest(values: np.ndarray, count: int | np.integer) -> np.ndarray:
    """The positions of at most this many values above minus infinity, the largest first and ties in order."""
    # Most stakes tie at zero, and then a partition takes ten times as long as a sort.
    floor = np.sort(values)[-count] if count < len(values) else -np.inf
    contenders = np.flatnonzero((values >= floor) & (values > -np.inf))
    return contenders[np.argsort(-values[contenders], kind="stable")[:count]]


def _chances(margins: np.ndarray, width: float) -> np.ndarray:
    """The logistic curve, by way of tanh, which is quicker and never overflows."""
    return (1 + np.tanh(margins / (2 * width))) / 2
