"""Kernel ridge regression on answers, with the closed forms that make leaving some out cheap."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy.linalg

from .features import Features

_INTERCEPT = 0.1


@dataclass(frozen=True, eq=False)
class Ridge:
    """Regression on the `examples`, which are rows of the features: answers first, then any codes."""

    features: Features
    examples: np.ndarray
    inverse: np.ndarray

    @classmethod
    def on(cls, features: Features, examples: np.ndarray, penalty: float) -> Self:
        kernel = features.kernel(examples) + _INTERCEPT
        kernel[np.diag_indices_from(kernel)] += penalty
        return cls(features, examples, scipy.linalg.inv(kernel))

    @property
    def answers(self) -> np.ndarray:
        return self.examples[self.examples < self.features.answers]

    def keeping(self, kept: np.ndarray) -> "Ridge":
        """The regression on only the `kept` examples, by a Schur complement and not a new inverse."""
        inverse, out = self.inverse, ~kept
        across = inverse[np.ix_(out, kept)]
        correction = across.T @ np.linalg.solve(inverse[np.ix_(out, out)], across)
        return Ridge(self.features, self.examples[kept], inverse[np.ix_(kept, kept)] - correction)

    def scores(self, targets: np.ndarray) -> np.ndarray:
        """Every answer's scores, given a row of `targets` for each example."""
        return self._scores(self._weights(targets))

    def left_out_scores(self, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Every answer's scores as a whole and in its best clause, each example's as if it had been left out."""
        features, rows, weights = self.features, self.answers, self._weights(targets)
        residuals = (weights / self.inverse.diagonal()[:, None])[: len(rows)]
        whole = self._scores(weights)
        whole[rows] = targets[: len(rows)] - residuals
        meaning, parts = features.meaning[self.examples], features.parts[rows]
        scores = features.clauses @ (meaning.T @ weights)
        owner = np.repeat(np.arange(len(rows)), np.diff(parts.indptr))
        leverage = np.einsum("ij,ij->i", features.clauses[parts.indices], (self.inverse @ meaning)[owner])
        clause = features.best_clause(scores)
        clause[rows] = np.maximum.reduceat(
            scores[parts.indices] - leverage[:, None] * residuals[owner], parts.indptr[:-1]
        )
        return whole, clause

    def _weights(self, targets: np.ndarray) -> np.ndarray:
        return self.inverse @ targets.astype(self.inverse.dtype)

    def _scores(self, weights: np.ndarray) -> np.ndarray:
        return self.features.similarity(self.examples, weights) + _INTERCEPT * weights.sum(axis=0)
