"""What a recommender must offer, and what the built-in ones have in common."""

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

        An item is never shown if its score is minus infinity or, in a sparse block, not above zero.
        """
        ...


@runtime_checkable
class Learner(Protocol):
    """Any object with `fit(interactions, seed)`, which returns a function from a block of users to their scores.

    `interactions` is a SciPy CSR array of ones, users by items. `fit` must leave it and the learner unchanged, and
    give the same scores for the same seed. A learner that uses no seed may say `seeded = False` to save refits.
    """

    def fit(self, interactions: sparse.csr_array, seed: int) -> Scorer: ...


class BuiltInLearner(Settings):
    """A learner whose fields are its settings."""

    model_config = ConfigDict(allow_inf_nan=False)

    seeded: ClassVar[bool] = False

    def fit(self, interactions: sparse.csr_array, seed: int) -> Scorer:
        raise NotImplementedError

    def bytes_needed(self, users: int, items: int) -> int:
        """The memory of a truthful fit and a refit together."""
        return 0


def is_seeded(learner: Learner) -> bool:
    return getattr(learner, "seeded", True)
