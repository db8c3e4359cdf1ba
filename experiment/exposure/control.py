"""The control: the same members spend the same effort on other items of the same popularity."""

import numpy as np
from scipy import sparse

from .collectives import Collective, Crowd, acts_on
from .edits import WITHHELD, Edit


def control_edit(
    collective: Collective, edit: Edit, seen: sparse.csr_array, allowed: np.ndarray, random: np.random.Generator
) -> Edit:
    """What the members do in place of `edit`, using only the items that are `allowed`.

    Those who give a rating share one set of stand-ins for the items. A member can withhold only what she has, so those
    who avoid each take their own.
    """
    popularity, parts = np.log1p(np.bincount(seen.indices, minlength=seen.shape[1])), []
    items = collective.target.items if isinstance(collective, Crowd) else np.unique(edit.items)
    given = edit.only(edit.ratings != WITHHELD)
    if len(given):
        members, efforts = np.unique(given.users, return_counts=True)
        stand_ins = _stand_ins(items, np.flatnonzero(allowed), popularity, random)
        action = "add" if collective.action == "add" else "rate"
        parts.append(acts_on(seen, members, stand_ins, action, float(np.median(given.ratings)), efforts, random))
    withheld = edit.only(edit.ratings == WITHHELD).marked(seen.shape)
    for member in np.flatnonzero(np.diff(withheld.indptr)).tolist():
        own = _items_of(seen, member)
        stand_ins = _stand_ins(_items_of(withheld, member), own[allowed[own]], popularity, random)
        parts.append(Edit.alike(np.full(len(stand_ins), member), stand_ins, WITHHELD))
    return Edit.joined(parts)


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
