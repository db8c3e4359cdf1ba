"""The paper's truncated SVD, and the most popular items."""

from typing import Self

import numpy as np
from pydantic import Field, model_validator
from scipy import sparse

from ....data.errors import InputError
from ....theory.factors import factorise
from ....theory.lanczos import MOST_DIMENSIONS, RankLimitError
from ....theory.learner import chosen_rank
from .protocol import DECIMALS, BuiltInLearner, FactorFit, Scorer


class Svd(BuiltInLearner):
    """The paper's learner: the scores are the interactions, truncated to a low rank."""

    rank: int = Field(default=10, ge=1, le=MOST_DIMENSIONS, description="How many dimensions are kept.")
    alpha: float | None = Field(
        default=None, gt=0, description="In place of `rank`, keep the singular values above this, as the paper does."
    )

    @model_validator(mode="after")
    def _one_rule(self) -> Self:
        if self.model_fields_set >= {"rank", "alpha"}:
            raise ValueError("give `rank` or `alpha`, not both: each decides the other.")
        return self

    def fit(self, interactions: sparse.csr_array, seed: int) -> FactorFit:
        directions = self._directions(interactions)
        return FactorFit(interactions @ np.ascontiguousarray(directions.T), directions, DECIMALS)

    def _directions(self, interactions: sparse.csr_array) -> np.ndarray:
        if self.alpha is None:
            return factorise(interactions, count=self.rank).directions[: self.rank]
        try:
            factors = factorise(interactions, self.alpha)
        except RankLimitError as error:
            raise InputError(f"svd: {error}. Choose a higher alpha.") from None
        return factors.directions[: chosen_rank(factors.singular_values, self.alpha)]

    def bytes_needed(self, users: int, items: int) -> int:
        return 4 * 8 * (users + items) * (self.rank if self.alpha is None else MOST_DIMENSIONS)


class Popular(BuiltInLearner):
    """Everyone's score for an item is its number of interactions. It has no settings."""

    def fit(self, interactions: sparse.csr_array, seed: int) -> Scorer:
        counts = interactions.sum(axis=0)
        return lambda users: np.broadcast_to(counts, (len(users), len(counts)))
