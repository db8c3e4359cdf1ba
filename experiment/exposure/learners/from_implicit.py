"""ALS, BPR and item neighbours from the library implicit, with its defaults.

Each runs on one thread of the CPU, as threads race in BPR and the seed would no longer decide the result.
"""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any, ClassVar

import numpy as np
from pydantic import Field
from scipy import sparse

from ....data.errors import InputError, install_advice
from .protocol import BuiltInLearner, FactorFit


class ImplicitLearner(BuiltInLearner):
    def model_post_init(self, context: Any) -> None:
        if find_spec("implicit") is None:
            raise InputError(install_advice("learners"))


class _Factorisation(ImplicitLearner):
    seeded: ClassVar[bool] = True

    factors: int = Field(default=100, ge=1, description="How many dimensions are learnt.")
    regularization: float = Field(default=0.01, ge=0, description="The penalty on large factors.")

    def _fitted(self, algorithm: Any, interactions: sparse.csr_array, seed: int) -> FactorFit:
        from implicit.recommender_base import ModelFitError

        model = algorithm(**self.model_dump(), random_state=seed, num_threads=1)
        try:
            model.fit(_as_implicit_wants(interactions, np.float32), show_progress=False)
        except ModelFitError:
            raise InputError(f"The learner's fit diverged with {self}. Choose milder settings.") from None
        return FactorFit(model.user_factors, np.ascontiguousarray(model.item_factors.T))

    def bytes_needed(self, users: int, items: int) -> int:
        return 4 * 4 * self.factors * (users + items + self.factors)


class Als(_Factorisation):
    """Alternating least squares."""

    alpha: float = Field(default=1, gt=0, description="The weight of an interaction, where its absence has 1.")
    iterations: int = Field(default=15, ge=1, description="How many rounds are run.")

    def fit(self, interactions: sparse.csr_array, seed: int) -> FactorFit:
        from implicit.cpu.als import AlternatingLeastSquares

        return self._fitted(AlternatingLeastSquares, interactions, seed)


class Bpr(_Factorisation):
    """Bayesian personalised ranking."""

    learning_rate: float = Field(default=0.01, gt=0, description="The size of a step.")
    iterations: int = Field(default=100, ge=1, description="How many passes are made over the interactions.")

    def fit(self, interactions: sparse.csr_array, seed: int) -> FactorFit:
        from implicit.cpu.bpr import BayesianPersonalizedRanking  # pyright: ignore[reportMissingImports]

        return self._fitted(BayesianPersonalizedRanking, interactions, seed)


@dataclass(frozen=True, eq=False)
class NeighbourFit:
    """Each row of `similarity` holds an item's cosines with its neighbours."""

    interactions: sparse.csr_array
    similarity: sparse.csr_array

    def __call__(self, users: np.ndarray) -> sparse.csr_array:
        return self.interactions[users] @ self.similarity


class Knn(ImplicitLearner):
    """Item neighbours by cosine. An item is shown only if it is a neighbour of one that the user has."""

    neighbours: int = Field(default=20, ge=1, description="How many neighbours an item keeps, counting itself.")

    def fit(self, interactions: sparse.csr_array, seed: int) -> NeighbourFit:
        from implicit.nearest_neighbours import ItemItemRecommender

        # The same as CosineRecommender, which would warn about its own sparse format.
        normalised = _as_implicit_wants(interactions, np.float64)
        normalised.data /= np.sqrt(np.bincount(normalised.indices))[normalised.indices]
        model: Any = ItemItemRecommender(K=min(self.neighbours, interactions.shape[1]), num_threads=1)
        model.fit(normalised, show_progress=False)
        return NeighbourFit(interactions, sparse.csr_array(model.similarity))

    def bytes_needed(self, users: int, items: int) -> int:
        return 3 * 16 * items * min(self.neighbours, items)


def _as_implicit_wants(interactions: sparse.csr_array, kind: type) -> Any:
    positions = interactions.indices.astype(np.int32), interactions.indptr.astype(np.int32)
    return sparse.csr_matrix((interactions.data.astype(kind), *positions), interactions.shape)
