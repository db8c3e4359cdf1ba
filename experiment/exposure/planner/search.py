"""The clicks that lift the most users' margins above zero.

1. The items that are nearest to many users' lists are each tried with the whole budget, and the best are kept.
2. Drafts are made: some spend the budget on one item, click by click, and some in blocks, each where it wins the most.
3. In the best drafts, clicks are taken back and spent again, as the count is smoothed less and fewer drafts stay in.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from .levers import Levers
from .margins import Margins
from .pushes import AIMS, NOBODY, Backdrop, Push, judging_width, largest

_ITEMS_TRIED, _ITEMS_KEPT, _ITEMS_ALONE, _NEAREST_USERS = 60, 12, 4, 50
_BLOCKS = (1, 2, 3, 4, 6, 8, 16)
_ROUNDS = ((6, 2), (4, 1), (2, 0.5), (1, 0.25), (1, 0.12))
"""How many drafts stay in, and the width as a share of one click's sway."""
_LAST_WIDTH = 0.01
_STEPS = 128
"""A draft on one item is built in at most so many steps."""
_MOVES, _MOST_SINGLE_CLICKS = 64, 512
"""Each round takes back this many clicks. In a larger budget than the second, single clicks matter too little."""
_LEAST_SWAY, _LEAST_GAIN = 1e-6, 1e-6


@dataclass(frozen=True, eq=False)
class _Draft:
    pushes: tuple[Push, ...]
    elsewhere: np.ndarray

    def behind(self, place: int) -> Backdrop:
        others = [*self.pushes[:place], *self.pushes[place + 1 :]]
        margins = functools.reduce(np.maximum, (push.margins for push in others), self.elsewhere)
        return Backdrop(margins, np.concatenate([NOBODY, *(push.members for push in others)]))

    def but(self, place: int, push: Push) -> Self:
        return replace(self, pushes=(*self.pushes[:place], push, *self.pushes[place + 1 :]))

    def reached(self, width: float) -> float:
        return self.pushes[0].reached(self.behind(0), width)

    @property
    def clicks(self) -> list[tuple[int, int]]:
        return [(place, member) for place, push in enumerate(self.pushes) for member in push.members.tolist()]


def best_clicks(margins: Margins, levers: Levers, free: Callable[[int], np.ndarray], clicks: int) -> np.ndarray:
    """At most this many columns of a user and an item. `free` says which users may add an item."""
    as_it_is = Backdrop(np.maximum(margins.table.max(axis=0), margins.elsewhere), NOBODY)
    rows = _nearest_items(margins, as_it_is, free)
    if not rows.size:
        return np.empty((2, 0), int)
    pushes = [
        Push(item, levers(item), free(item), before, before, NOBODY)
        for item, before in zip(margins.items[rows].tolist(), margins.table[rows], strict=True)
    ]

    @functools.cache
    def sway(count: int) -> float:
        return max(_LEAST_SWAY, *(push.sway(as_it_is, count) for push in pushes[:3]))

    tried = (push.with_block(as_it_is, clicks, sway(clicks), AIMS[:2]) for push in pushes)
    kept = largest(np.array([push.reached(as_it_is, judging_width(sway(clicks))) for push in tried]), _ITEMS_KEPT)
    elsewhere = np.vstack([np.delete(margins.table, rows[kept], axis=0), margins.elsewhere]).max(axis=0)
    empty = _Draft(tuple(pushes[place] for place in kept), elsewhere)

    drafts = [_in_blocks(empty, clicks, count, sway(clicks // count)) for count in _BLOCKS if count <= clicks]
    drafts += [_on_one_item(empty, place, clicks, sway) for place in range(min(_ITEMS_ALONE, len(kept)))]
    leaders = drafts
    for staying, width in _ROUNDS if clicks <= _MOST_SINGLE_CLICKS else ():
        ranked = sorted(leaders, key=lambda draft: -draft.reached(width * sway(1)))
        leaders = [_respent(draft, width * sway(1), sway(1)) for draft in ranked[:staying]]
        drafts = leaders + drafts  # what gains in a smooth count can lose in the true one
    best = max(drafts, key=lambda draft: draft.reached(_LAST_WIDTH * sway(1)))
    return np.array([(member, best.pushes[place].item) for place, member in best.clicks], int).reshape(-1, 2).T


def _nearest_items(margins: Margins, as_it_is: Backdrop, free: Callable[[int], np.ndarray]) -> np.ndarray:
    """The rows of the items that someone can add and that come nearest to the lists of users who are not reached."""
    missed = np.where(as_it_is.margins > 0, -np.inf, margins.table)
    nearest = np.sort(missed, axis=1)[:, -_NEAREST_USERS:]
    is_open = np.isfinite(nearest)
    nearness = np.where(is_open, nearest, nearest[is_open].min(initial=0)).mean(axis=1)
    usable = is_open.any(axis=1) & np.array([free(item).any() for item in margins.items.tolist()])
    return largest(np.where(usable, nearness, -np.inf), _ITEMS_TRIED)


def _in_blocks(draft: _Draft, clicks: int, count: int, sway: float) -> _Draft:
    """An item is tried again only while its last gain is the highest, as gains mostly shrink."""
    gains, width = np.full(len(draft.pushes), np.inf), judging_width(sway)
    for block in np.array_split(np.arange(clicks), count):
        so_far, tried = draft.reached(width), {}
        while (place := int(gains.argmax())) not in tried:
            backdrop = draft.behind(place)
            tried[place] = draft.pushes[place].with_block(backdrop, len(block), sway)
            gains[place] = tried[place].reached(backdrop, width) - so_far
        if gains[place] > _LEAST_GAIN:
            draft = draft.but(place, tried[place])
    return draft


def _on_one_item(draft: _Draft, place: int, clicks: int, sway: Callable[[int], float]) -> _Draft:
    """Early clicks aim at users who are far off, since later ones can still bring them in.

    It stops where it reached the most, as each member is one user fewer to reach.
    """
    push, backdrop = draft.pushes[place], draft.behind(place)
    best, most = push, -np.inf
    for step in np.array_split(np.arange(clicks, 0, -1), min(clicks, _STEPS)):
        width = max(sway(1) / 2, sway(clicks) / 4 * step[0] / clicks)
        push = push.with_best(backdrop, len(step), width, width)
        if (reached := push.reached(backdrop, sway(1) / 2)) > most:
            best, most = push, reached
    return draft.but(place, best)


def _respent(draft: _Draft, width: float, sway: float) -> _Draft:
    """Each click in turn stays, moves to where it wins more, or is dropped if it wins nothing."""
    clicks, reached = draft.clicks, draft.reached(width)
    for place, member in clicks[:: -(-len(clicks) // _MOVES) or 1]:
        push = draft.pushes[place]
        less = draft.but(place, push.by(push.members[push.members != member]))
        if (without := less.reached(width)) > reached - _LEAST_GAIN:
            draft, reached = less, without
        for other in sorted({place for place, _ in clicks}):
            backdrop = less.behind(other)
            moved = less.pushes[other].with_best(backdrop, 1, width, max(width, sway / 2))
            if (found := moved.reached(backdrop, width)) > reached + _LEAST_GAIN:
                draft, reached = less.but(other, moved), found
    return draft
