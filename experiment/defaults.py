"""The default collective and targets, chosen from the ratings when a study names none."""

import pandas as pd

from ..data.errors import InputError
from ..data.ratings import Ratings
from .cautions import by_single_items
from .groups import SMALL_GROUP, mostly_tied

_TARGETS = 3
_ASK = "so there is no default scenario. Set `members` to a file of user ids, and `to` to an item or a file of items."


def default_source(ratings: Ratings, groups: pd.DataFrame) -> str:
    """The item with the most fans."""
    if mostly_tied(ratings.values):
        raise InputError(f"most users rate several items highest and belong to no clear group, {_ASK}")
    return groups["item"].iloc[groups["users"].argmax()]


def default_targets(ratings: Ratings, groups: pd.DataFrame, source: str) -> list[str]:
    """Minority items with fans, as in the paper; failing that any minority items, or the least popular item."""
    others = groups[groups["item"] != source]
    minority = others[~others["majority"]]
    if by_single_items(ratings.values):
        choices = [minority[minority["users"] >= SMALL_GROUP]]
    else:
        choices = [minority[minority["users"] > 0], minority, others.tail(1)]
    for found in choices:
        if not found.empty:
            return found["item"].head(_TARGETS).tolist()
    raise InputError(f"no minority item has {SMALL_GROUP} fans, {_ASK}")
