"""Which sets of people to hide, so that no sum or difference of the others leaves a few people by themselves.

A set is a column of ones and zeros, or in a model of any numbers. What a table says of a set, it says of any linear
combination of the sets that it shows. So sets are admitted one by one, unless that would bring a column of a few people
into their span.
"""

import itertools

import numpy as np

from ...questionnaire.rarity import FEWEST_SHOWN
from ..variables.design import Design

_FEW, _SUSPECTS, _ROUNDING = FEWEST_SHOWN - 1, 12, 1e-6
_NEARLY_ALL = 0.95


def are_few(rows: np.ndarray, design: Design) -> bool:
    """Whether these rows belong to somebody, and to too few people to be shown."""
    return 0 < len(set(design.units[rows[: FEWEST_SHOWN * design.most_rows]].tolist())) < FEWEST_SHOWN


class PeopleSets:
    """`members` has a row for each of the design's and a column for each set, the most wanted first."""

    def __init__(self, members: np.ndarray, design: Design) -> None:
        self.members, self.design = members, design
        self._columns = np.asfortranarray(members)
        self._overlaps = _overlaps(members)

    def hidden(self, base: np.ndarray) -> np.ndarray:
        """Which sets to hide in a table of the rows in `base`."""
        if 2 * np.count_nonzero(base) > len(base):
            overlaps = self._overlaps - _overlaps(self.members[~base])
        else:
            overlaps = _overlaps(self.members[base])
        hidden, most_rows = np.zeros(len(overlaps), bool), self.design.most_rows
        # Each row of the basis combines the admitted sets into a column of length 1, at right angles to the others.
        basis, rank = np.zeros_like(overlaps), 0
        for new, overlap in enumerate(overlaps):
            if overlap[new] < FEWEST_SHOWN * most_rows:
                hidden[new] = are_few(np.flatnonzero((self._columns[:, new] != 0) & base), self.design)
            along = basis[:rank] @ overlap
            distance = overlap[new] - along @ along
            if hidden[new] or distance < _ROUNDING:  # the latter tells nothing new
                continue
            basis[rank] = -along @ basis[:rank]
            basis[rank, new] += 1
            basis[rank] /= np.sqrt(distance)
            # Only a set that lies near the span can differ from it in a few people, each counted once or twice.
            is_near = distance <= 4 * _FEW * most_rows or self.members.dtype != bool
            hidden[new] = is_near and self._isolates(basis[: rank + 1], base)
            rank += not hidden[new]
        return hidden

    def _isolates(self, basis: np.ndarray, base: np.ndarray) -> bool:
        """Whether a combination of the sets isolates a few people. They would stand out in the newest direction."""
        weighty = np.abs(basis[-1]) > 0.01 * np.abs(basis[-1]).max()
        pull = np.abs(self._columns[:, weighty] @ basis[-1, weighty].astype(np.float32)) * base
        pull = self.design.by_person(pull[:, None])[:, 0]
        suspects = np.argpartition(-pull, min(_SUSPECTS, len(pull) - 1))[:_SUSPECTS]
        units = self.design.units
        rows = [np.flatnonzero((units == person) & base) for person in suspects[np.argsort(-pull[suspects])]]
        places = [self.members[own] @ basis.T for own in rows]
        # A weighted sum is seldom of a few people exactly, and gives them away if it nearly is.
        whole = 1 - _ROUNDING if self.members.dtype == bool else _NEARLY_ALL
        # A column of length 1 on a few people gives each of them at least this leverage.
        places = [place for place in places if np.sum(place**2) > whole / _FEW]

        def are_isolated(people: list[np.ndarray] | tuple[np.ndarray, ...]) -> bool:
            together = np.vstack(people)
            return np.linalg.eigvalsh(together @ together.T)[-1] > whole

        subsets = itertools.combinations(places, min(_FEW, len(places)))
        return bool(places) and are_isolated(places) and any(map(are_isolated, subsets))


def _overlaps(members: np.ndarray) -> np.ndarray:
    """How many rows each two sets share."""
    columns = members.astype(np.float32 if members.dtype == bool and len(members) < 2**24 else float)
    return (columns.T @ columns).astype(float)
