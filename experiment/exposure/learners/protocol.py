"""What a recommender must offer, and what the built-in ones have in common."""

from dataclasses import dataclass
from typing import ClassVar, Protocol, runtime_checkable

import numpy as np
from pydantic import ConfigDict
from scipy import sparse

from ....data.study.settings import Settings

Scores = np.ndarray | sparse.csr_array

DECIMALS = 9
"""Scores that come from exact algebra are rounded to this, so that rounding noise decides no tie."""


class Scorer(Protocol):
    """A fitted recommender."""

    def __call__(self, users: np.ndarray, /) -> Scores:
        """A row for each of these row numbers, and a column for each item.

        An item is never shown if its score is NaN or minus infinity or, in a sparse block, not above zero.
        """
        ...


@dataclass(frozen=True, eq=False)
class FactorFit:
    """A score is the user's row of `of_users` times the item's column of `of_items`."""

    of_users: np.ndarray
    of_items: np.ndarray
    decimals: int | None = None

    def __call__(self, users: np.ndarray) -> np.ndarray:
        scores = self.of_users[users] @ self.of_items
        return scores if self.decimals is None else scores.round(self.decimals)


@runtime_checkable
class Learner(Protocol):
    """Any object with `fit(ratings, seed)`, which returns a function from a block of users to their scores.

    `ratings` is a SciPy CSR array, users by items. A learner that says `binary = True` gets a one for each interaction
    in their place. `fit` must leave the learner unchanged, and give the same scores for the same seed. A learner that
    uses no seed may say `seeded = False` to save refits.
    """

    def fit(self, ratings: sparse.csr_array, seed: int, /) -> Scorer: ...


class BuiltInLearner(Settings):
    """A learner whose fields are its settings."""

    model_config = ConfigDict(allow_inf_nan=False)

    seeded: ClassVar[bool] = False
    binary: ClassVar[bool] = True

    def fit(self, ratings: sparse.csr_array, seed: int, /) -> Scorer:
        raise NotImplementedError

    def bytes_needed(self, users: int, items: int) -> int:
        """The memory of a truthful fit and a refit together."""
        return 0


def is_seeded(learner: Learner) -> bool:
    return getattr(learner, "seeded", True)


def is_binary(learner: Learner) -> bool:
    return getattr(learner, "binary", False)
