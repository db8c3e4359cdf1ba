"""What a collective did to the target's reach, in sentences."""

import pandas as pd

from ....data.document import Paragraph, clauses, percent, prose, series, visible_percent
from ....experiment.exposure.tallies import FALLS, NO_EFFECT, RISES
from .stories import Story, learner_name, reach_of

REACH = percent(2)


def reach_finding(story: Story) -> Paragraph:
    """The verdicts at the first size, and then the learners that show an effect only at another size."""
    headline = reach_of(story.headline)
    unmoved = headline.loc[headline["verdict"] == NO_EFFECT, "learner"]
    moved = _moved(reach_of(story.effects))
    elsewhere = moved[moved["learner"].isin(unmoved)].sort_values("fraction", kind="stable").drop_duplicates("learner")
    text = reach_verdicts(story, headline, "headline")
    if elsewhere.empty:
        return text
    sizes = (
        prose(
            "{least_size} under {learner} ({verdict})",
            least_size=visible_percent(row["fraction"], 3),
            learner=learner_name(row["learner"]),
            verdict=row["verdict"],
        )
        for _, row in elsewhere.iterrows()
    )
    return text + prose("Of the other sizes run, the smallest with an effect is {sizes}.", sizes=clauses(sizes))


def reach_verdicts(story: Story, reach: pd.DataFrame, name: str) -> Paragraph:
    """Every learner's verdict at one size. `name` goes into the names of the numbers."""
    opening = prose(
        "With {fraction} of {pool} {acting} {target},",
        fraction=visible_percent(reach["fraction"].iloc[0], 3),
        pool=story.pool,
        acting=story.acting,
        target=story.target,
    )
    if (reach["verdict"] == NO_EFFECT).all():
        return opening + prose("there is no detectable effect on its reach under any learner that was run.")
    if (moved := _moved(reach)).empty:
        return opening + prose("too few users are left to test its reach.")
    outcomes = (_outcome(row, f"{story.action}_{name}_{row['learner']}") for _, row in moved.iterrows())
    text = opening + prose("its reach among non-members {outcomes}.", outcomes=clauses(outcomes))
    if unmoved := [learner_name(each) for each in reach.loc[reach["verdict"] == NO_EFFECT, "learner"]]:
        text += prose("There is no detectable effect under {learners}.", learners=series(unmoved, "or"))
    return text


def _moved(reach: pd.DataFrame) -> pd.DataFrame:
    return reach[reach["verdict"].isin([RISES, FALLS])]


def _outcome(row: pd.Series, name: str) -> Paragraph:
    return prose(
        "{verdict} from {before} to {after} under {learner}",
        verdict=row["verdict"],
        learner=learner_name(row["learner"]),
        **{when: REACH(row[when], f"{name}_{when}") for when in ("before", "after")},
    )
