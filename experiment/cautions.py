"""Warnings about ratings whose groups or welfare figures could mislead."""

from dataclasses import dataclass

import numpy as np

from ..theory.factors import Matrix
from .baseline import Baseline
from .groups import mostly_tied

_MOST_GENRES = 64


@dataclass(frozen=True)
class Cautions:
    """Whether most users' favourite is a tie; and by single items, the share of recommendations already rated."""

    tied: bool
    already_rated: float | None

    def sentences(self) -> tuple[str, ...]:
        found = []
        if self.tied:
            found.append("Most users rate several items highest, so who is a fan rests on ties.")
        if self.already_rated is not None:
            found.append(
                f"{self.already_rated:.0%} of the truthful recommendations are items that the user has already rated, "
                "and no other adds to welfare. So welfare measures how well known ratings are reconstructed."
            )
        return tuple(found)


def by_single_items(ratings: Matrix) -> bool:
    """Whether there are too many columns for them to be genres."""
    return ratings.shape[1] > _MOST_GENRES


def cautions_of(baseline: Baseline, rank: int) -> Cautions:
    ratings, already_rated = baseline.learner.ratings, None
    if by_single_items(ratings):
        known = baseline.truth(rank).recommendation.chances.multiply(ratings > 0)
        already_rated = float(known.sum() / np.sum(baseline.group_sizes))
    return Cautions(mostly_tied(ratings), already_rated)
