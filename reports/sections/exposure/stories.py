"""The results cut into what one section tells: one action on one target, at every size and under every learner."""

from dataclasses import dataclass

import pandas as pd

from ....experiment.exposure import Exposure
from ..experiment.wording import called

_LEARNER_NAMES = {"ease": "EASE", "svd": "SVD", "popular": "Popular", "als": "ALS", "bpr": "BPR", "knn": "Neighbours"}


@dataclass(frozen=True, eq=False)
class Story:
    """`effects` holds every size. `headline`, `draws` and `items` hold the first, and `key` is unique in the part."""

    key: str
    target: str
    action: str
    listed: bool
    effects: pd.DataFrame
    headline: pd.DataFrame
    draws: pd.DataFrame
    items: pd.DataFrame

    @property
    def acting(self) -> str:
        return "adding" if self.action == "add" else "avoiding"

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
    stories = []
    first = exposure.contests[0].own
    for number, ((target, action), effects) in enumerate(exposure.effects.groupby(["to", "action"], sort=False), 1):
        headline, draws, items = (
            frame[(frame["to"] == target) & (frame["action"] == action) & (frame["fraction"] == first.fraction)]
            for frame in (exposure.effects, exposure.draws, exposure.items)
        )
        name = called(target)
        stories.append(Story(f"exposure_{number}", name, str(action), first.listed, effects, headline, draws, items))
    return stories
