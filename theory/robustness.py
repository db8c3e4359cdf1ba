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
    """f / L of Theorem 3.4: how wrong the inputs of Algorithm 1 may be while its eta still works.

    L has eta squared where the paper prints eta, as its gradient requires.

    Args:
        ratings: See `altruism.theory`.
        estimate: The `Parameters` that the collective believes.

    Returns:
        The distance from `estimate` within which the truth must lie. It is 0 where Algorithm 1 declines, and outside
        the region D on which L bounds the gradient.

    Example:
        >>> ratings = one_item_each([100, 100, 10, 10])
        >>> estimate = parameters(majority_minority(ratings), item=2, members=np.arange(50, 150), alpha=15**0.5)
        >>> round(certified_radius(ratings, estimate), 3)
        0.206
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
    """Check whether Theorem 3.4 guarantees the eta that was computed from an estimate.

    With only `size` and `av` wrong this is Corollary D.1, on the distance and not on its square.

    Args:
        ratings: See `altruism.theory`.
        estimate, truth: The `Parameters` that the collective believes, and the real ones. Both have the same `kappa`.

    Returns:
        Whether `truth` lies within the `certified_radius` of `estimate`.

    Example:
        >>> from dataclasses import replace
        >>> ratings = one_item_each([100, 100, 10, 10])
        >>> truth = parameters(majority_minority(ratings), item=2, members=np.arange(50, 150), alpha=15**0.5)
        >>> [is_certified(ratings, replace(truth, sigma=sigma), truth) for sigma in (9.99, 9)]
        [True, False]
    """
    if estimate.kappa != truth.kappa:
        raise ValueError(f"Theorem 3.4 takes kappa as known, but it is {truth.kappa} and estimated {estimate.kappa}.")
    return math.dist(astuple(estimate), astuple(truth)) < certified_radius(ratings, estimate)


def robustness_grid(truth: Parameters, sigmas: Sequence[float], sizes: Sequence[float]) -> list[list[Answer]]:
    """Figure 2: run Algorithm 1 on wrong estimates of sigma and of the collective's size.

    Args:
        truth: The real `Parameters`, from which the other inputs are taken.
        sigmas, sizes: The estimates to try.

    Returns:
        A row for each sigma and a column for each size. Each cell has the `eta`, and how it fares under the truth.

    Example:
        >>> truth = Parameters(sigma=10, alpha=15**0.5, n_popular=2, asv=10, av=50, kappa=1, size=100)
        >>> [round(answer.eta, 3) for answer in robustness_grid(truth, sigmas=[10], sizes=[50, 100, 150])[0]]
        [0.0, 0.886, 0.767]
    """
    etas = [[algorithm_1(replace(truth, sigma=sigma, size=size)) for size in sizes] for sigma in sigmas]
    return [[Answer(eta, _standing(truth, eta)) for eta in row] for row in etas]


def _standing(truth: Parameters, eta: float) -> Standing:
    if eta == 0:
        return "declined"
    return "proved" if truth.slack(eta) > 0 else "unproved"
