"""Wilson's interval for a share. statsmodels has it too, but takes longer to import than a count takes to run."""

from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

_Z = NormalDist().inv_cdf(0.975)


def wilson(count: ArrayLike, base: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The 95% interval of `count` out of `base`, and NaN where the base is zero."""
    count, base = np.asarray(count, float), np.asarray(base, float)
    base = np.where(base > 0, base, np.nan)

    def lower_end(count: np.ndarray) -> np.ndarray:
        spread = _Z * np.sqrt(np.maximum(count * (base - count) / base, 0) + _Z**2 / 4)
        # In this form of (count + z^2/2 - spread) / (base + z^2), a count of 0 gives exactly 0.
        return count**2 / base / (count + _Z**2 / 2 + spread)

    return lower_end(count), 1 - lower_end(base - count)
