"""The `[exposure]` section of a study."""

from typing import Any

from pydantic import Field

from ...data.study.settings import Names, Settings
from ..settings import Amount, Shares
from .measuring import DRAWS, HOLDOUT, MEMORY, TOP


class _CollectiveSettings(Settings):
    members: str | None = Field(default=None, description="A file of user ids to draw from, in place of all users.")
    recruit: str = Field(
        default="random",
        description='Who joins first: users at "random", or those "nearest" to or "farthest" from the target\'s fans.',
    )
    per_member: int | None = Field(
        default=None, ge=1, description="How many of the target's items each member acts on. By default, all."
    )
    rating: Amount | None = Field(default=None, description='The rating that members give with the action "rate".')


class RivalSettings(_CollectiveSettings):
    """A second collective that acts at the same time."""

    to: str | None = Field(default=None, description="Its target. By default, that of the first collective.")
    action: str | None = Field(
        default=None, description='"add", "avoid" or "rate". By default the opposite of the first, or with `to`, "add".'
    )
    fraction: Amount | None = Field(default=None, description="Its size. By default 5% of users, or all of `members`.")


class ExposureSettings(_CollectiveSettings):
    """Collectives against the recommenders that platforms run. The report always runs the control."""

    to: Names = Field(min_length=1, description="The targets: files of items that are acted on together, or items.")
    learners: Names = Field(
        default=["ease", "svd", "popular"], description='Any of "ease", "svd", "popular", "als", "bpr", "knn" and "mf".'
    )
    set: dict[str, Any] = Field(
        default={}, description="The learners' settings, such as `{ penalty = 200, als.factors = 64 }`."
    )
    actions: Names = Field(default=["add", "avoid"], description='Any of "add", "avoid" and "rate".')
    fractions: Shares = Field(
        default=[0.05, 0.01, 0.1, 0.25, 0.5],
        min_length=1,
        description="The sizes of the collective, as shares of all users or of `members`. The first is the headline.",
    )
    clicks: int | None = Field(
        default=None,
        ge=0,
        description="The budget of the planned collective that is set beside those who add. By default, a click for "
        "each member of the headline collective. With 0, none is planned.",
    )
    liked: Amount | None = Field(
        default=None,
        description="The least rating that counts as liked. By default, the top fifth of a scale of grades does.",
    )
    learn_from: str | None = Field(
        default=None,
        description='Whether learners that ignore the values of ratings learn from "all", or the "liked" ones. '
        'By default "liked" if `liked` is set, and else "all".',
    )
    top: int = Field(default=TOP, ge=1, description="The length of a user's list.")
    holdout: Amount = Field(default=HOLDOUT, description="The share of each user's ratings that is held out.")
    split: str = Field(default="random", description='Which are held out: any at "random", or her "latest".')
    time_column: str | None = Field(default=None, description="The column of times, if it is not found by its name.")
    draws: int = Field(default=DRAWS, ge=2, description="How many splits and collectives each scenario is run with.")
    memory: Amount = Field(default=MEMORY, description="The gigabytes that learners may take.")
    labels: str | None = Field(default=None, description="A file of item ids and titles, by which items are shown.")
    engage_question: str | None = Field(
        default=None,
        description="The survey's question on engaging with content for others. Its share is marked on the curves "
        "of adding. If neither question is named, the survey's headline share is marked.",
    )
    avoid_question: str | None = Field(
        default=None, description="The question on avoiding content for others, for the curves of avoiding."
    )
    answer: str = Field(default="Yes", description="The answer to those questions that counts.")
    rival: RivalSettings | None = Field(default=None, description="A second collective.")
