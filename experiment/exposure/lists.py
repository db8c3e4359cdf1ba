"""Top-N lists: each user's best-scored unseen items, with ties going to the earlier column."""

import numpy as np
from scipy import sparse

from ...data.errors import InputError
from .blocks import blocks
from .learners.protocol import Scorer, Scores

EMPTY = -1
"""A place in a list for which no item is left."""

_GROUPS_PER_PLACE = 12


def top_lists(scorer: Scorer, seen: sparse.csr_array, users: np.ndarray, top: int) -> np.ndarray:
    """A row of `top` item positions for each of these users, best first."""
    lists = np.empty((len(users), top), np.int32)
    for block in blocks(len(users), seen.shape[1]):
        lists[block], _ = best_unseen(scorer(users[block]), seen[users[block]], top)
    return lists


def best_unseen(scores: Scores, seen: sparse.csr_array, top: int) -> tuple[np.ndarray, np.ndarray]:
    """The lists of a block of users, and the scores of their places."""
    table = _own_table(scores, seen.shape)
    table[seen.nonzero()] = -np.inf
    least = np.finfo(table.dtype).tiny if sparse.issparse(scores) else np.finfo(table.dtype).min
    rows, items = _contenders(table, np.maximum(_floors(table, top), least), top)

    # Each user's candidates stay in column order, so a stable sort gives ties to the earlier column.
    places = np.arange(len(rows)) - np.searchsorted(rows, np.arange(len(table)))[rows]
    shape = len(table), max(top, places.max(initial=0) + 1)
    contenders, values = np.full(shape, EMPTY), np.full(shape, -np.inf)
    contenders[rows, places], values[rows, places] = items, table[rows, items]
    order = np.argsort(-values, axis=1, kind="stable")[:, :top]
    return np.take_along_axis(contenders, order, 1), np.take_along_axis(values, order, 1)


def _own_table(scores: Scores, shape: tuple[int, ...]) -> np.ndarray:
    """Dense floats that may be written to: a learner may have handed over a view of its own state."""
    table = (
        np.array(scores, order="C") if not isinstance(scores, sparse.sparray | sparse.spmatrix) else scores.toarray()
    )
    if table.shape != shape:
        raise InputError(f"The learner gave scores of shape {table.shape}. It must give {shape}: users by items.")
    return table if table.dtype.kind == "f" else table.astype(float)


def _floors(table: np.ndarray, top: int) -> np.ndarray:
    """A score that `top` items of each row reach, found among the maxima of groups of items, without a sort.

    `fmax` passes over NaN, which reaches no floor.
    """
    users, items = table.shape
    if items <= top:
        maxima = table
    else:
        groups = min(items, _GROUPS_PER_PLACE * top)
        whole = items - items % groups
        maxima = np.hstack([np.fmax.reduce(table[:, :whole].reshape(users, -1, groups), axis=1), table[:, whole:]])
    return np.sort(np.fmax(maxima, -np.inf), axis=1)[:, -min(top, items)]


def _contenders(table: np.ndarray, floors: np.ndarray, top: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns of the scores that reach their floor. Of those equal to it, the first `top` are kept."""
    cells = np.flatnonzero(table >= floors[:, None])
    rows, items = np.divmod(cells, table.shape[1])
    tied = table.ravel()[cells] == floors[rows]
    earlier_ties = np.concatenate([[0], np.cumsum(tied)])
    starts = np.searchsorted(rows, np.arange(len(table)))
    kept = ~tied | (earlier_ties[:-1] - earlier_ties[starts][rows] < top)
    return rows[kept], items[kept]
