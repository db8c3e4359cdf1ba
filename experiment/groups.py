"""Users grouped by their favourite item, and items split into majority and minority (Appendix E.1.1)."""

import numpy as np
import pandas as pd
from scipy import sparse

from ..data.errors import InputError
from ..data.ratings import RatingsSource, read_ratings
from ..theory.factors import Matrix
from ..theory.matrices import top_ratings

NO_GROUP = -1
SMALL_GROUP = 30
"""With fewer users than this, one recommendation can move a group's gain far."""
_POPULAR_SHARE = 0.9


def favourites(ratings: Matrix) -> np.ndarray:
    """Each user's best-rated item, or `NO_GROUP` if she rated none. Ties go to the item with the larger total.

    >>> favourites(np.array([[2.0, 2.0], [1.0, 0.0], [0.0, 5.0], [0.0, 0.0]])).tolist()
    [1, 0, 1, -1]
    """
    order = np.argsort(-ratings.sum(axis=0), kind="stable")
    ranked = ratings[:, order]
    if isinstance(ranked, sparse.csr_array):
        ranked.sort_indices()  # so that the first of equal ratings is that of the most popular item
    return np.where(ratings.sum(axis=1) > 0, order[ranked.argmax(axis=1)], NO_GROUP)


def mostly_tied(ratings: Matrix) -> bool:
    """Whether most of the users who have a rating give their highest to several items."""
    tops = top_ratings(ratings)
    if isinstance(ratings, np.ndarray):
        best = (ratings == tops[:, None]).sum(axis=1)
    else:
        users = ratings.tocoo().row
        best = np.bincount(users[ratings.data == tops[users]], minlength=len(tops))
    return bool(2 * np.count_nonzero(best[tops > 0] > 1) > np.count_nonzero(tops))


def item_groups(ratings: RatingsSource, popular: int | None = None) -> pd.DataFrame:
    """Group users by their favourite item, and split the items into majority and minority.

    Args:
        ratings: See `altruism.experiment`.
        popular: The number of majority items. By default, the fewest that hold nine tenths of all ratings.

    Returns:
        A DataFrame with a row for each `item`, most popular first: the number of `users` whose favourite it is, its
        `total` rating, and whether it is a `majority` item.

    Example:
        >>> item_groups(pd.DataFrame({"pop": [3, 3, 3, 3, 0], "jazz": [0, 0, 0, 0, 2]}))
           item  users  total  majority
        0   pop      4   12.0      True
        1  jazz      1    2.0     False
    """
    ratings = read_ratings(ratings)
    groups = favourites(ratings.values)
    users = np.bincount(groups[groups != NO_GROUP], minlength=len(ratings.items))
    frame = pd.DataFrame({"item": ratings.items, "users": users, "total": ratings.values.sum(axis=0)})
    frame = frame.sort_values("total", ascending=False, kind="stable", ignore_index=True)
    if popular is None:
        held = frame["total"].cumsum().to_numpy()
        popular = min(int(np.searchsorted(held, _POPULAR_SHARE * held[-1])) + 1, len(frame) - 1)
    elif popular >= len(frame):
        raise InputError(f"popular = {popular} leaves no minority among the {len(frame):,} items. Lower it.")
    return frame.assign(majority=frame.index < popular)
