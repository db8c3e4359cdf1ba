"""Matrix completion by least nuclear norm (Appendix C.1)."""

import numpy as np

_MOST_STEPS = 20_000


def complete(ratings: np.ndarray, observed: np.ndarray, tolerance: float = 1e-7) -> np.ndarray:
    """Problem 2: fill in unobserved ratings with the matrix of least nuclear norm.

    The method is ADMM, which shrinks the singular values and restores the observed entries in turn. As Theorem C.2
    says, an item whose fans have not been asked about it is estimated at 0 for everybody.

    Args:
        ratings: See `altruism.theory`.
        observed: A mask of the known ratings. The others are never read.
        tolerance: The relative error at which to stop.

    Returns:
        The completed matrix, which agrees with `ratings` wherever they are observed.

    Example:
        >>> ratings = np.repeat([[2.0, 1.0, 0.0], [0.0, 1.0, 3.0]], 4, axis=0)
        >>> bool(abs(complete(ratings, observed=ratings != 3)[:, 2]).max() < 1e-6)
        True
    """
    observed = np.asarray(observed, bool)
    known = np.where(observed, ratings, 0.0)
    scale = np.linalg.norm(known)
    estimate, correction, shrinkage = known, np.zeros_like(known), scale / 10
    for step in range(_MOST_STEPS):
        left, singular_values, right = np.linalg.svd(estimate - correction, full_matrices=False)
        low_rank = left * np.maximum(singular_values - shrinkage, 0) @ right
        previous, estimate = estimate, np.where(observed, known, low_rank)
        correction += low_rank - estimate
        misfit, movement = np.linalg.norm(low_rank - estimate), np.linalg.norm(estimate - previous)
        if misfit <= tolerance * scale and movement <= tolerance * shrinkage:
            return estimate
        # No one step size suits all matrices, so it is tuned to keep the two residuals level, less and less often.
        if step.bit_count() <= 2 and not 0.1 * movement * scale <= misfit * shrinkage <= 10 * movement * scale:
            factor = 0.5 if misfit * shrinkage > movement * scale else 2.0
            shrinkage, correction = shrinkage * factor, correction * factor
    raise ValueError(f"The completion has not settled to {tolerance:g} in {_MOST_STEPS:,} steps. Raise the tolerance.")
