"""The welfare that Theorems 3.1 and 3.2 predict for a majority-minority matrix, and their conditions."""

import math

import numpy as np
from numpy.typing import ArrayLike

from .blocks import Blocks
from .conditions import Verdict, below, without_exception
from .matrices import positions, top_ratings
from .provable_eta import Parameters


def truthful_welfare(blocks: Blocks) -> float:
    """Theorem 3.1: the welfare when nobody uprates and alpha is in the singular value gap.

    Args:
        blocks: See `altruism.theory`.

    Returns:
        The sum of the majority's top ratings. The minority get nothing.

    Example:
        >>> truthful_welfare(majority_minority(one_item_each([100, 100, 10, 10])))
        200.0
    """
    return float(top_ratings(blocks.ratings)[blocks.majority].sum())


def altruistic_welfare(blocks: Blocks, item: int) -> float:
    """Theorem 3.2: the welfare after an effective uprating of a picky item, whose fans then get their top item too.

    Args:
        blocks, item: See `altruism.theory`.

    Returns:
        The sum of all users' utilities.

    Example:
        >>> altruistic_welfare(majority_minority(one_item_each([100, 100, 10, 10])), item=2)
        210.0
    """
    if item not in blocks.picky_items:
        raise ValueError(
            f"Item {item} is not a picky minority item. Those are {np.ravel(blocks.picky_items).tolist()}."
        )
    return truthful_welfare(blocks) + float(blocks.ratings[:, [item]].sum())


def rho(blocks: Blocks, item: int) -> float:
    """Corollary 3.1: the factor by which an effective uprating of a picky item raises welfare.

    Args:
        blocks, item: See `altruism.theory`.

    Returns:
        The welfare after it, divided by the welfare before.

    Example:
        >>> rho(majority_minority(one_item_each([100, 100, 10, 10])), item=2)
        1.05
    """
    return altruistic_welfare(blocks, item) / truthful_welfare(blocks)


def parameters(blocks: Blocks, item: int, members: ArrayLike, alpha: float) -> Parameters:
    """Compute the inputs of Algorithm 1 for a collective.

    Args:
        blocks, item, members, alpha: See `altruism.theory`.

    Returns:
        The `Parameters`.

    Example:
        >>> blocks = majority_minority(one_item_each([100, 100, 10, 10]))
        >>> known = parameters(blocks, item=2, members=np.arange(50, 150), alpha=15**0.5)
        >>> known.size, known.asv, known.av
        (100, 10.0, 50.0)
    """
    joined = np.zeros(blocks.ratings.shape[0])
    joined[positions(members)] = 1
    if not joined.any():
        raise ValueError("A collective needs at least one member.")
    return Parameters(
        sigma=blocks.singular_value_gap[1],
        alpha=alpha,
        n_popular=int(blocks.popular.sum()),
        asv=float((blocks.ratings[:, [item]] ** 2).sum()),
        av=float((joined @ blocks.ratings)[blocks.popular].max()),
        kappa=float(top_ratings(blocks.ratings)[blocks.majority].min()),
        size=int(joined.sum()),
    )


def sufficient_gap(blocks: Blocks, item: int, members: ArrayLike, eta: float) -> tuple[float, float]:
    """Definition 3.2: the range of alpha in which an uprating is sure to work.

    Args:
        blocks, item, members, eta: See `altruism.theory`.

    Returns:
        Its low and high ends. The range is empty unless the second is above the first.

    Example:
        >>> blocks = majority_minority(one_item_each([100, 100, 10, 10]))
        >>> [round(end, 2) for end in sufficient_gap(blocks, item=2, members=np.arange(50, 150), eta=0.886)]
        [3.16, 5.08]
    """
    squared_end = parameters(blocks, item, members, alpha=0).squared_bound(eta)
    return blocks.singular_value_gap[0], math.sqrt(max(squared_end, 0))


def sufficient_conditions(blocks: Blocks, item: int, members: ArrayLike, eta: float, alpha: float) -> Verdict:
    """Check every assumption and condition of Corollary 3.2. Where all hold, welfare is `altruistic_welfare`.

    Args:
        blocks, item, members, eta, alpha: See `altruism.theory`.

    Returns:
        A `Verdict`, which is true if all hold. Its `failures` are those that do not.

    Example:
        >>> blocks = majority_minority(one_item_each([100, 100, 10, 10]))
        >>> bool(sufficient_conditions(blocks, item=2, members=np.arange(50, 150), eta=0.886, alpha=15**0.5))
        True
    """
    low, high = sufficient_gap(blocks, item, members, eta)
    outsiders = int((~blocks.majority[positions(members)]).sum())
    return Verdict(
        (
            *blocks.membership.conditions,
            without_exception("the item is picky", int(item not in blocks.picky_items)),
            without_exception("all members are in the majority", outsiders),
            below("eta is positive", 0, eta),
            below("eta is below kappa", eta, parameters(blocks, item, members, alpha).kappa),
            below("alpha is above the minority's singular values", low, alpha),
            below("alpha is below the end of the sufficient gap", alpha, high),
        )
    )
