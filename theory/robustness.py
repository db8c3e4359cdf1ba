"""How wrong the inputs of Algorithm 1 may be (Theorem 3.4, Corollary D.1 and Figure 2)."""

import math
from collections.abc import Sequence
from dataclasses import astuple, replace
from typing import Literal, NamedTuple

import numpy as np

from .matrices import as_matrix, dense
from .precision import TOLERANCE
from .provable_eta import Parameters, algorithm_1

Standing = Literal["declined", "unproved", "proved"]


class Answer(NamedTuple):
    """What Algorithm 1 returns for an estimate, and whether Corollary 3.2 proves it effective at the true values.

    Far more answers are proved than certified, which asks that the truth lie within the `certified_radius`.
    """

    eta: float
    standing: Standing


def certified_radius(ratings: np.ndarray, estimate: Parameters) -> float:
    """f / L of Theorem 3.4: the eta computed from `estimate` works if the truth is nearer than this.

    L has eta squared where the paper prints eta, as its gradient requires. The radius is 0 where Algorithm 1
    declines, and where the estimate lies outside the region D on which L bounds the gradient.
    """
    ratings = dense(as_matrix(ratings))
    eta, items = algorithm_1(estimate), ratings.shape[1]
    spectral_norm, column_norm = (float(np.linalg.norm(ratings, order)) for order in (2, 1))
    in_region = (
        0 < estimate.alpha < estimate.sigma <= spectral_norm * (1 + TOLERANCE)
        and 1 <= estimate.n_popular <= items
        and estimate.av <= column_norm * (1 + TOLERANCE)
    )
    if eta == 0 or not in_region:
        return 0.0
    shared_terms = 4 * spectral_norm**2 + (eta * column_norm) ** 2 / 4 + eta**2 * items
    return estimate.slack(eta) / math.sqrt(shared_terms + max(4 * spectral_norm**2, 1 + eta**4))


def is_certified(ratings: np.ndarray, estimate: Parameters, truth: Parameters) -> bool:
    """Whether `truth` lies within the certified radius of `estimate`. Both must have the same, public, kappa.

    With only `size` and `av` wrong this is Corollary D.1, on the distance and not on its square.
    """
    if estimate.kappa != truth.kappa:
        raise ValueError(f"Theorem 3.4 takes kappa as known, but it is {truth.kappa} and estimated {estimate.kappa}.")
    return math.dist(astuple(estimate), astuple(truth)) < certified_radius(ratings, estimate)


def robustness_grid(truth: Parameters, sigmas: Sequence[float], sizes: Sequence[float]) -> list[list[Answer]]:
    """Figure 2: the answer for each estimated sigma (row) and size (column), with the other inputs known."""
    etas = [[algorithm_1(replace(truth, sigma=sigma, size=size)) for size in sizes] for sigma in sigmas]
    return [[Answer(eta, _standing(truth, eta)) for eta in row] for row in etas]


def _standing(truth: Parameters, eta: float) -> Standing:
    if eta == 0:
        return "declined"
    return "proved" if truth.slack(eta) > 0 else "unproved"
