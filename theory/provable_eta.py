"""Algorithm 1: an effective eta from seven summary numbers (Theorem 3.3)."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Parameters:
    """All that Algorithm 1 knows of the ratings, the learner and the collective.

    `sigma` is the majority block's least positive singular value, `n_popular` the number of its items (n bar),
    `asv` the picky item's sum of squared ratings, `av` the members' largest total for one popular item,
    `kappa` the least top rating in the majority, and `size` the number of members.
    """

    sigma: float
    alpha: float
    n_popular: float
    asv: float
    av: float
    kappa: float
    size: float

    @property
    def overlap(self) -> float:
        """sqrt(n bar) AV: the paper's bound on the overlap of a unit of uprating with the popular items."""
        return math.sqrt(self.n_popular) * self.av

    def squared_bound(self, eta: float) -> float:
        """Lemma D.1's lower bound on the square of the singular value that uprating by `eta` adds."""
        return min(self.sigma**2, eta**2 * self.size + self.asv) - eta * self.overlap

    def slack(self, eta: float) -> float:
        """f(z; eta) of Theorem 3.4. Where it is positive, the learner is sure to keep one more dimension."""
        return self.squared_bound(eta) - self.alpha**2


def provable_range(known: Parameters) -> tuple[float, float] | None:
    """Find the values of eta that meet Corollary 3.2.

    Args:
        known: See `altruism.theory`.

    Returns:
        The ends of the open range, or `None` if it is empty. Of two ranges, it gives the upper one.

    Example:
        >>> known = Parameters(sigma=10, alpha=15**0.5, n_popular=2, asv=10, av=50, kappa=1, size=100)
        >>> [round(end, 3) for end in provable_range(known)]
        [0.772, 1]
    """
    if known.sigma <= known.alpha:
        return None
    ceiling = min((known.sigma**2 - known.alpha**2) / known.overlap, known.kappa)
    if (discriminant := _discriminant(known)) < 0:
        return 0.0, ceiling
    lower_root, upper_root = ((known.overlap + sign * math.sqrt(discriminant)) / (2 * known.size) for sign in (-1, 1))
    if upper_root < ceiling:
        return upper_root, ceiling
    return (0.0, min(lower_root, ceiling)) if lower_root > 0 else None


def algorithm_1(known: Parameters) -> float:
    """Algorithm 1: choose an eta that provably raises welfare.

    Args:
        known: See `altruism.theory`.

    Returns:
        That eta, or 0 where the paper's sufficient conditions cannot be met.

    Example:
        >>> known = Parameters(sigma=10, alpha=15**0.5, n_popular=2, asv=10, av=50, kappa=1, size=100)
        >>> round(algorithm_1(known), 3)
        0.886
    """
    if (provable := provable_range(known)) is None:
        return 0.0
    low, high = provable
    return ((high / 2 if _discriminant(known) < 0 else low) + high) / 2


def why_declined(known: Parameters) -> str:
    """Why Algorithm 1 returns 0 although alpha lies in the singular value gap."""
    if known.n_popular == 1:
        return "With one popular item, its bound can never be met."
    if known.overlap >= known.size * known.kappa:
        return "The members' ratings lean so much on one popular item that its bound can never be met."
    needed = (known.overlap + math.sqrt(_discriminant(known))) / (2 * known.size)
    if needed >= known.kappa:
        return f"Its bound needs eta above {needed:.6g}, but the majority's least top rating is {known.kappa:.6g}."
    return f"Its bound needs eta above {needed:.6g}, where it no longer shows that the popular items stay above alpha."


def _discriminant(known: Parameters) -> float:
    return known.overlap**2 + 4 * known.size * (known.alpha**2 - known.asv)
