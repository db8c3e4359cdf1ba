"""The `[experiment]` section of a study."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from ..data.study.settings import Names, Settings
from .quantities import quantities, quantity

Amount = Annotated[float, BeforeValidator(lambda given: quantity(given, "the value"))]
Amounts = Annotated[list[float], BeforeValidator(lambda given: quantities(given, "the value"))]
Shares = Annotated[list[float], BeforeValidator(lambda given: quantities(given, "the fraction", 1))]


class ExperimentSettings(Settings):
    """Who uprates what. Numbers may be written as 0.5, "1/2" or "50%". The first of each list is the headline."""

    source: str | None = Field(
        default=None,
        alias="from",
        description="The genre or item whose fans form the collective. By default, the one with the most fans.",
    )
    members: str | None = Field(
        default=None, description="A file of user ids from which the collective is drawn, in place of those fans."
    )
    to: Names = Field(
        default=[],
        description="The targets: genres, items, or files of items that are uprated together. "
        "By default, the three most popular minority items that have fans. Among single items, they need 30.",
    )
    fractions: Shares = Field(
        default=[], description="The shares of the group that join. By default 1/2 and 1/3, or all of `members`."
    )
    strength: Amount | None = Field(
        default=None,
        description="A member reports at least this share of her rating of `from` (without `from`, of her top "
        "rating). By default 2/3.",
    )
    eta: Amount | None = Field(default=None, description="A fixed rating to report, in place of `strength`.")
    rank: int | None = Field(
        default=None, ge=1, description="How many dimensions the learner keeps of the truthful ratings. By default 1."
    )
    alpha: Amount | None = Field(
        default=None, description="The learner keeps the singular values above this. Give it in place of `rank`."
    )
    popular: int | None = Field(
        default=None,
        ge=1,
        description="How many of the most rated items are majority items. "
        "By default, the fewest that hold 90% of all ratings.",
    )
    draws: int | None = Field(
        default=None,
        ge=1,
        description="How many random collectives each scenario is run with. By default 500, or as few as 20 on large "
        "ratings. The findings never rest on fewer than that default.",
    )
    margins: Amounts = Field(
        default=[],
        description="How far above the least alpha of its rank the learner is tried, for the tipping points. "
        "By default 0, 0.1%, 1%, 5% and 10%.",
    )
    labels: str | None = Field(default=None, description="A file of item ids and titles, by which items are shown.")
    map_fractions: Shares = Field(
        default=[0.2, 0.4, 0.6, 0.8, 1], min_length=1, description="The fractions of the heat map."
    )
    map_strengths: Amounts = Field(
        default=[],
        description="The strengths (with `eta`, the ratings) of the heat map. "
        "By default 1/4, 1/2, 1 and 3/2 of the headline's.",
    )
