"""`tipping`: read the inputs, and find the tipping point for each margin."""

from dataclasses import dataclass
from typing import Unpack

import pandas as pd

from ...data.errors import InputError
from ...data.ratings import RatingsSource, ReadingOptions, read_ratings
from ...data.results import Progress, Result, no_progress
from ..baseline import Baseline
from ..cautions import cautions_of
from ..quantities import Quantities, Quantity, check_whole, quantities
from ..scenarios import Scenario, Targets, pool_and_targets
from ..selection import Selection
from ..simulation import alphas_of, efforts_of
from ..sweep import learning_from
from ..titles import Titles
from .tipper import MARGINS, TippingFinder

_MOST_MARGINS = 1000


@dataclass(frozen=True, eq=False)
class Tipping(Result):
    """`curve` has a row for each margin, at which the learner's alpha is 1 + margin times the least of its `rank`.

    `fraction` is the least share of the `pool_size` users that raises the rank in 95% of draws, or NaN if none does.
    `low` and `high` are its 95% interval, which is `steady` if it spans 2 points at most. `shown_before` and
    `shown_after` are how many users are shown the target without and with its `members`. The rank also rises if the
    users grow by the share `growth`, or `growth_users`, with the same tastes. The truthful learner keeps its rank up
    to the margin `span`. `cautions` say what in the ratings limits these figures.
    """

    curve: pd.DataFrame
    source: str
    to: str
    pool_size: int
    rank: int
    span: float
    cautions: tuple[str, ...]
    generated: bool


def tipping(
    ratings: RatingsSource,
    source: str | None = None,
    to: Targets = (),
    *,
    members: Selection | None = None,
    margin: Quantities | None = None,
    strength: Quantity | None = None,
    eta: Quantity | None = None,
    rank: int | None = None,
    seed: int = 0,
    labels: Titles | None = None,
    progress: Progress = no_progress,
    **reading: Unpack[ReadingOptions],
) -> Tipping:
    """Find what share of a group must uprate a target for the learner to keep one more dimension.

    Args:
        ratings, source, members, strength, eta, seed, labels, progress, reading: See `altruism.experiment`.
        to: The target: a genre, an item, or a file of items.
        margin: How far the learner's alpha lies above the least at which it keeps `rank` dimensions, or a list. By
            default 0, 0.1%, 1%, 5% and 10%.
        rank: The number of dimensions that the learner keeps when nobody uprates. By default 1.

    Returns:
        A `Tipping`, whose `curve` has the `fraction` for each margin, or NaN where no share is enough.

    Example:
        >>> ratings = pd.DataFrame({"pop": [3] * 100 + [0], "jazz": [0] * 100 + [9]})
        >>> tipping(ratings, "pop", "jazz", margin=["5%", "50%"]).curve[["margin", "alpha", "fraction"]]
           margin  alpha  fraction
        0    0.05   9.45      0.03
        1    0.50  13.50       NaN
    """
    check_whole(seed, "seed", 0)
    margins, efforts = quantities(margin, "margin"), efforts_of(strength, eta)
    if len(margins) > _MOST_MARGINS:
        raise InputError(f"{len(margins):,} margins are more than the limit of {_MOST_MARGINS:,}. Give fewer.")
    ratings, pool, targets = pool_and_targets(read_ratings(ratings, **reading), source, members, to, labels)
    with learning_from(ratings):
        baseline = Baseline(ratings, pool, seed)
        alphas = alphas_of(baseline, None, rank)
        if len(targets) * len(efforts) * len(alphas) > 1:
            raise InputError("A curve has one target, strength and rank. To uprate several items, list them in a file.")
        tipper = TippingFinder(baseline, Scenario(targets[0], 1, *efforts[0], alphas[0]))
        curve = tipper.curve(tipper.alphas(_checked(margins, tipper, ratings.source)), progress)
        cautions = cautions_of(baseline, tipper.rank).sentences()
    return Tipping(
        curve, pool.name, targets[0].name, len(pool.users), tipper.rank, tipper.span, cautions, ratings.generated
    )


def _checked(margins: list[float], tipper: TippingFinder, source: str) -> list[float]:
    """The margins to use. A margin beyond `span` lowers the truthful rank, so it is allowed only at rank 1."""
    if not tipper.least_alpha:
        raise InputError(f"{source}: has no dimension beyond rank {tipper.rank}, so alpha is 0 and has no margin.")
    beyond = [each for each in margins or MARGINS if each >= tipper.span and tipper.rank > 1]
    if margins and beyond:
        raise InputError(
            f"At a margin of {100 * beyond[0]:g}% the truthful learner no longer keeps {tipper.rank} dimensions. "
            f"Stay below {100 * tipper.span:.3g}%, or lower the rank."
        )
    return [each for each in margins or MARGINS if each not in beyond]
