"""Each user's top item (Section 2.1.2), found from the factors of the estimate without forming it.

The estimate is `tastes.T @ directions`: `tastes` has a column for each user and `directions` one for each item.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from .factors import NARROW
from .precision import ACCURACY, TOLERANCE

Choices = np.ndarray | sparse.csr_array
"""Each user's item; or, if a tie remains for anyone, each user's chance of each item."""
Pairs = tuple[np.ndarray, np.ndarray]
"""Users, and an item for each."""

_CELLS_AT_ONCE = 2**17
_STEEPEST = 100
_CLEAR_LEAD = 2 * _STEEPEST * TOLERANCE


def choose(tastes: np.ndarray, directions: np.ndarray) -> Choices:
    """What each user is shown, under the tie rule of `top_items`. `directions` has orthonormal rows."""
    (rank, user_count), item_count = tastes.shape, directions.shape[1]
    few = rank <= 2 and item_count <= 2 * NARROW
    items = _clear_choices(tastes, directions) if few else np.full(user_count, -1)
    if items.min() >= 0:
        return items
    users, best = _most_popular(_best_by_norm(tastes, directions, np.flatnonzero(items < 0)), tastes, directions)
    if len(users) == np.count_nonzero(items < 0):
        items[users] = best
        return items
    clear = np.flatnonzero(items >= 0)
    users, best = np.concatenate([clear, users]), np.concatenate([items[clear], best])
    return sparse.csr_array((1 / np.bincount(users)[users], (users, best)), shape=(user_count, item_count))


def tie_slack(row_sizes: np.ndarray, matrix_size: float) -> np.ndarray:
    """How far apart a user's estimates may be and still tie, from the largest size in her row and in the matrix.

    A row that is zero in exact arithmetic holds only noise, which is on the scale of the whole matrix.
    """
    return np.maximum(TOLERANCE * row_sizes, ACCURACY * matrix_size)


def popularity(tastes: np.ndarray, directions: np.ndarray, items: np.ndarray) -> np.ndarray:
    """What breaks a tie: the L1 norm of each of these items' columns of the estimate."""
    blocks = _blocks(items, tastes.shape[1])
    return np.concatenate([np.abs(directions[:, block].T @ tastes).sum(axis=1) for block in blocks])


def popularity_slack(popularities: np.ndarray) -> np.ndarray:
    """How far from each of these another item's popularity may be and still tie with it."""
    return TOLERANCE * popularities


def as_chances(choices: Choices, item_count: int) -> sparse.csr_array:
    if not isinstance(choices, np.ndarray):
        return choices
    users = len(choices)
    return sparse.csr_array((np.ones(users), choices, np.arange(users + 1)), shape=(users, item_count))


def _clear_choices(tastes: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """At rank 1 or 2, the top item of each user who is nowhere near a tie, and -1 for the others."""
    numbers = _leader(directions[0]) if len(tastes) == 1 else _leaders_by_slope(tastes, directions)
    # Below this size, the allowance for the whole matrix's rounding noise exceeds the clear lead.
    sizeable = tastes[0] > 2 * ACCURACY / _CLEAR_LEAD * max(tastes.max(), -tastes.min())
    return sizeable.view(np.int8) * numbers - 1


def _leader(heights: np.ndarray) -> int:
    """At rank 1, all users rank the items alike. The best item, counted from 1, or 0 if it has no clear lead."""
    best = int(heights.argmax())
    return best + 1 if np.count_nonzero(heights >= heights[best] - _CLEAR_LEAD) == 1 else 0


def _leaders_by_slope(tastes: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """The same for each user at rank 2, where it depends only on the ratio of her two tastes (the slope)."""
    height, tilt = directions
    shortfall, gain = _CLEAR_LEAD + height - height[:, None], tilt[:, None] - tilt
    shortfall.flat[:: len(height) + 1] = -1  # no item has to beat itself
    with np.errstate(all="ignore"):
        slopes, crossings = tastes[1] / tastes[0], shortfall / gain
    falling = np.signbit(gain)
    starts = crossings.max(axis=1, where=~falling, initial=-_STEEPEST).tolist()
    ends = crossings.min(axis=1, where=falling, initial=_STEEPEST).tolist()
    numbers = np.zeros(len(slopes), np.int8)
    for number, (start, end) in enumerate(zip(starts, ends, strict=True), 1):
        if start < end:
            numbers += ((start < slopes) & (slopes < end)).view(np.int8) * number
    return numbers


def _best_by_norm(tastes: np.ndarray, directions: np.ndarray, users: np.ndarray) -> Pairs:
    """The best items of these users, ties included. No estimate exceeds the product of its two norms."""
    sizes, norms = _norms(tastes), _norms(directions)
    order, width = np.argsort(-norms), NARROW
    heaviest = np.argpartition(sizes, -min(NARROW, len(sizes)))[-NARROW:]
    largest = np.abs(tastes[:, heaviest].T @ directions[:, order[: NARROW**2]]).max()
    blank = 2 * sizes[users] * norms.max() <= ACCURACY * largest
    found = [_all_tied(tastes, directions, users[blank])] if blank.any() else []
    users = users[~blank]
    while users.size:
        candidates, beyond = order[:width], norms[order[width]] if width < len(order) else None
        unsettled = []
        for block in _blocks(users, len(candidates)):
            estimate = directions[:, candidates].T @ tastes[:, block]
            best = estimate.max(axis=0)
            least = best - tie_slack(np.maximum(best, -estimate.min(axis=0)), largest)
            open_ = np.zeros(len(block), bool) if beyond is None else sizes[block] * beyond >= least
            places, columns = np.divmod(np.flatnonzero(estimate >= np.where(open_, np.inf, least)), len(block))
            found.append((block[columns], candidates[places]))
            unsettled.append(block[open_])
        users, width = np.concatenate(unsettled), 4 * width
    return np.concatenate([users for users, _ in found]), np.concatenate([items for _, items in found])


def _all_tied(tastes: np.ndarray, directions: np.ndarray, users: np.ndarray) -> Pairs:
    """For users whose estimates are all zero, every item ties, so each gets the most popular."""
    bounds = np.abs(tastes).sum(axis=1) @ np.abs(directions)
    reached = popularity(tastes, directions, bounds.argmax(keepdims=True))
    items = np.flatnonzero(bounds >= reached - 2 * popularity_slack(reached))
    _, items = _most_popular((np.zeros(len(items), int), items), tastes, directions)
    return users.repeat(len(items)), np.tile(items, len(users))


def _most_popular(pairs: Pairs, tastes: np.ndarray, directions: np.ndarray) -> Pairs:
    """Of each user's items, those whose column of the estimate has the largest L1 norm."""
    users, items = pairs
    contested = np.unique(items[np.bincount(users)[users] > 1])
    if not contested.size:
        return pairs
    norms, most = np.zeros(directions.shape[1]), np.zeros(tastes.shape[1])
    norms[contested] = popularity(tastes, directions, contested)
    np.maximum.at(most, users, norms[items])
    kept = norms[items] >= most[users] - popularity_slack(most[users])
    return users[kept], items[kept]


def _norms(columns: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ij,ij->j", columns, columns))


def _blocks(positions: np.ndarray, cells_each: int) -> Iterator[np.ndarray]:
    step = max(1, _CELLS_AT_ONCE // cells_each)
    return (positions[start : start + step] for start in range(0, len(positions), step))
