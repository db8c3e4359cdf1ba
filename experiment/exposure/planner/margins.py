"""How far each target item is from each user's list."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..blocks import blocks
from ..learners.protocol import DECIMALS, Scorer
from ..lists import best_unseen

_TIE = 10.0 ** -(DECIMALS + 1)
_MOST_CELLS = 20_000_000


class Margins(NamedTuple):
    """A margin is a user's score for an item, less that of the last item in her list if the target is left out.

    She is reached if one of her margins is above zero. `table` is `items` by users, with minus infinity where she has
    rated the item. `elsewhere` is her best margin among the target's other items.
    """

    items: np.ndarray
    table: np.ndarray
    elsewhere: np.ndarray


def margins_of(fit: Scorer, rated: sparse.csr_array, target: np.ndarray, top: int) -> Margins:
    """Where the whole target would take too much memory, its most rated items get the rows."""
    users, width = rated.shape
    target = target[np.argsort(-np.bincount(rated.indices, minlength=width)[target], kind="stable")]
    items, is_other = target[: max(1, _MOST_CELLS // users)], ~np.isin(np.arange(width), target)
    table, elsewhere = np.empty((len(items), users)), np.empty(users)
    for block in blocks(users, width):
        scores = fit(np.arange(users)[block])
        if isinstance(scores, np.ndarray):
            own, others, least = scores[:, target], np.where(is_other, scores, -np.inf), scores.min() - 1
        else:
            own, others, least = scores[:, target].toarray(), sparse.csr_array(scores * is_other), 0
        listed, values = best_unseen(others, rated[block], top)
        bars, ties = np.maximum(values[:, -1:], least), np.where(target < listed[:, -1:], _TIE, -_TIE)
        margins = own.astype(float) - bars + ties
        margins[rated[block][:, target].nonzero()] = -np.inf
        table[:, block] = margins[:, : len(items)].T
        elsewhere[block] = margins[:, len(items) :].max(axis=1, initial=-np.inf)
    return Margins(items, table, elsewhere)
