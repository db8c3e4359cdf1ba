"""The control: the same members spend the same effort on other items of the same popularity."""

import numpy as np
from scipy import sparse

from .collectives import Collective, acts_on, change_of


def control_change(
    collective: Collective,
    change: sparse.csr_array,
    seen: sparse.csr_array,
    allowed: np.ndarray,
    random: np.random.Generator,
) -> sparse.csr_array:
    """What the members do in place of `change`, using only the items that are `allowed`.

    Those who add share one set of stand-ins for the target. A member can withhold only what she has, so those who
    avoid each take their own.
    """
    popularity, efforts = np.log1p(seen.sum(axis=0)), np.diff(change.indptr)
    members = np.flatnonzero(efforts)
    if collective.action == "add":
        stand_ins = _stand_ins(collective.target.items, np.flatnonzero(allowed), popularity, random)
        return acts_on(seen, members, stand_ins, "add", efforts[members], random)
    withheld = []
    for member in members.tolist():
        own = _items_of(seen, member)
        withheld.append(_stand_ins(_items_of(change, member), own[allowed[own]], popularity, random))
    users = np.repeat(members, [len(items) for items in withheld])
    return change_of(users, np.concatenate([np.empty(0), *withheld]), -1, seen.shape)


def _items_of(matrix: sparse.csr_array, user: int) -> np.ndarray:
    return matrix.indices[matrix.indptr[user] : matrix.indptr[user + 1]]


def _stand_ins(
    items: np.ndarray, others: np.ndarray, popularity: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """For each item, the unused one of `others` that is nearest in popularity, until `others` run out."""
    others = random.permutation(others)
    unused, chosen = popularity[others], []
    for item in items[: len(others)]:
        chosen.append(np.abs(unused - popularity[item]).argmin())
        unused[chosen[-1]] = np.inf
    return others[chosen]
