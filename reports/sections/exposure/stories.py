"""The results cut into what one section tells: one action on one target, at every size and under every learner."""

from dataclasses import dataclass

import pandas as pd

from ....experiment.exposure import Exposure
from ....experiment.exposure.collectives import PLANNED, Crowd
from ..experiment.wording import called

_LEARNER_NAMES = {"ease": "EASE", "popular": "Popular", "knn": "Neighbours"}
_LEARNER_NAMES |= {name: name.upper() for name in ("svd", "als", "bpr", "mf")}
_ACTING = {"add": "adding", "avoid": "avoiding", "rate": "rating"}


@dataclass(frozen=True, eq=False)
class Scene:
    """One collective under every learner: its rows of the three frames of `Exposure`."""

    effects: pd.DataFrame
    draws: pd.DataFrame
    items: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Story:
    """`effects` holds every size, and `headline` the first. `key` is unique in the part.

    `planned` stands beside those who add. `lifts` says whether the members mean the target to rise. `rival` says what
    a second collective does, if there is one.
    """

    key: str
    target: str
    action: str
    listed: bool
    lifts: bool
    effects: pd.DataFrame
    headline: Scene
    planned: Scene | None
    rival: str

    @property
    def acting(self) -> str:
        return "down-rating" if self.action == "rate" and not self.lifts else _ACTING[self.action]

    @property
    def title(self) -> str:
        return f"{self.acting.capitalize()} {self.target}"

    @property
    def pool(self) -> str:
        return "the listed users" if self.listed else "users"


def learner_name(learner: object) -> str:
    return _LEARNER_NAMES.get(str(learner), str(learner))


def reach_of(effects: pd.DataFrame) -> pd.DataFrame:
    return effects.query("measure == 'reach' and group == 'all'")


def stories_of(exposure: Exposure) -> list[Story]:
    stories, crowds = [], [contest.own for contest in exposure.contests if isinstance(contest.own, Crowd)]
    for number, ((target, action), effects) in enumerate(exposure.effects.groupby(["to", "action"], sort=False), 1):
        first = next(crowd for crowd in crowds if crowd.action == action)
        headline = _scene(exposure, effects[effects["fraction"] == first.fraction])
        is_planned = effects["recruit"] == PLANNED
        planned = _scene(exposure, effects[is_planned]) if is_planned.any() else None
        lifts, key = first.rating > 0 and first.rating >= exposure.liked, f"exposure_{number}"
        rival = next(
            each.rival for each in exposure.contests if (each.own.target.name, each.own.action) == (target, action)
        )
        scenes = effects[~is_planned], headline, planned
        stories.append(Story(key, called(target), first.action, first.listed, lifts, *scenes, _deed(rival, target)))
    return stories


def _deed(rival: Crowd | None, own_target: object) -> str:
    if rival is None:
        return ""
    target = "it" if rival.target.name == own_target else called(rival.target.name)
    return f"gives {target} the rating {rival.rating:g}" if rival.action == "rate" else f"{rival.action}s {target}"


def _scene(exposure: Exposure, effects: pd.DataFrame) -> Scene:
    draws, items = (frame[frame["scenario"].isin(effects["scenario"])] for frame in (exposure.draws, exposure.items))
    return Scene(effects, draws, items)
