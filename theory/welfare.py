"""The welfare that Theorems 3.1 and 3.2 predict for a majority-minority matrix, and their conditions."""

import math

import numpy as np
from numpy.typing import ArrayLike

from .blocks import Blocks
from .conditions import Verdict, below, without_exception
from .matrices import positions, top_ratings
from .provable_eta import Parameters


def truthful_welfare(blocks: Blocks) -> float:
    """Theorem 3.1: with alpha in the gap, the majority get their top items and the minority get nothing."""
    return float(top_ratings(blocks.ratings)[blocks.majority].sum())


def altruistic_welfare(blocks: Blocks, item: int) -> float:
    """Theorem 3.2: under an effective uprating of the picky `item`, its fans get their top item as well."""
    if item not in blocks.picky_items:
        raise ValueError(
            f"Item {item} is not a picky minority item. Those are {np.ravel(blocks.picky_items).tolist()}."
        )
    return truthful_welfare(blocks) + float(blocks.ratings[:, [item]].sum())


def rho(blocks: Blocks, item: int) -> float:
    """Corollary 3.1: welfare after an effective uprating, divided by welfare before."""
    return altruistic_welfare(blocks, item) / truthful_welfare(blocks)


def parameters(blocks: Blocks, item: int, members: ArrayLike, alpha: float) -> Parameters:
    """The inputs of Algorithm 1, when the users at the positions `members` uprate `item`."""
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
    """Definition 3.2: the ends of the range of alpha in which this uprating is sure to work. It may be empty."""
    squared_end = parameters(blocks, item, members, alpha=0).squared_bound(eta)
    return blocks.singular_value_gap[0], math.sqrt(max(squared_end, 0))


def sufficient_conditions(blocks: Blocks, item: int, members: ArrayLike, eta: float, alpha: float) -> Verdict:
    """Every assumption and condition of Corollary 3.2. Where all hold, welfare is `altruistic_welfare`."""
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
