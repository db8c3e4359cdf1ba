"""Who gains and who loses: the users, by measure, and the items."""

import pandas as pd

from ....data.document import (
    COUNT,
    PERCENT,
    Block,
    Column,
    Format,
    Paragraph,
    Reference,
    Table,
    decimals,
    numbers,
    prose,
    ranges,
    series,
    texts,
)
from ....experiment.exposure import Exposure
from ....experiment.exposure.tallies import FALLS, RISES, verdict_in_words
from .findings import REACH
from .stories import Story, learner_name

_POINTS, _MEAN_COUNT = Format("points", 2, signed=True), decimals(1)
_MEASURES = {"reach": "Reach", "exposure": "Exposure", "recall": "Recall", "ndcg": "NDCG"}
_GROUPS = {"all": "all", "fans": "fans", "others": "others", "target": "on target"}
_LOSERS_SHOWN = 5


def effects_tables(story: Story) -> list[Block]:
    """A table for each learner, after a sentence on the users' recall."""
    blocks: list[Block] = []
    for learner, effects in story.headline.groupby("learner", sort=False):
        name, key = learner_name(learner), f"{story.key}_{learner}"
        mean = story.draws[story.draws["learner"] == learner].mean(numeric_only=True)
        note = prose(
            "Means over the draws, for {members} members and {non_members} non-members. Change and noise are in "
            "points. The collective replaces {replaced} of the listed items, the control {by_control} and retraining "
            "alone {by_retraining}. The control makes {control_changes} changes, and the collective {changes}.",
            **{fact: COUNT(mean[fact]) for fact in ("members", "non_members", "changes", "control_changes")},
            replaced=PERCENT(mean["replaced_after"]),
            by_control=PERCENT(mean["replaced_control"]),
            by_retraining=PERCENT(mean["replaced_retrained"]),
        )
        caption = f"{name}, {story.acting} {story.target}: who gains and loses"
        blocks += [_welfare_text(effects, name, key), Table(key, caption, _effect_columns(effects), note)]
    return blocks


def _welfare_text(effects: pd.DataFrame, learner: str, key: str) -> Paragraph:
    whose = {"all": "all non-members' recall", "fans": "the fans' recall", "target": "the fans' recall of the target"}
    recall = effects[effects["measure"] == "recall"]
    moved = [
        f"{whose[row['group']]} {row['verdict']}" for _, row in recall.iterrows() if row["verdict"] in (RISES, FALLS)
    ]
    if recall.empty:
        outcome = "recall cannot be measured, as nothing is held out"
    else:
        outcome = series(moved) if moved else "there is no detectable effect on recall"
    return prose("Under {learner}, {outcome} ({table}).", learner=learner, outcome=outcome, table=Reference(key))


def _effect_columns(effects: pd.DataFrame) -> tuple[Column, ...]:
    return (
        texts("Measure", effects["measure"].map(_MEASURES) + ", " + effects["group"].map(_GROUPS)),
        *(numbers(column.capitalize(), effects[column], REACH) for column in ("before", "after", "control")),
        ranges("Change, 95% interval", effects["low"], effects["high"], _POINTS),
        numbers("Noise", effects["noise"], Format("points", 2)),
        numbers("Users who gain", effects["winners"], _MEAN_COUNT),
        numbers("Users who lose", effects["losers"], _MEAN_COUNT),
        texts("Verdict", map(verdict_in_words, effects["verdict"], effects["unbeaten"])),
    )


def items_table(story: Story) -> list[Block]:
    """The other items that lose the most places to an added target, or gain the most from an avoided one."""
    sign, verb = (-1, "lose") if story.action == "add" else (1, "gain")
    others = story.items[~story.items["is_target"] & (sign * story.items["change"] > 0)]
    if others.empty:
        return []
    shown = pd.concat(
        items.sort_values("change", key=abs, ascending=False, kind="stable").head(_LOSERS_SHOWN)
        for _, items in others.groupby("learner", sort=False)
    )
    columns = (
        texts("Learner", map(learner_name, shown["learner"])),
        texts("Item", shown["item"]),
        numbers("Lists before", shown["places_before"], _MEAN_COUNT),
        numbers("Lists after", shown["places_after"], _MEAN_COUNT),
        numbers("Change", shown["change"], decimals(1, signed=True)),
    )
    note = prose("Means over the draws. They are not tested, and a learner that is fitted again moves items by chance.")
    caption = f"The other items that {verb} the most places: {story.acting} {story.target}"
    return [Table(f"{story.key}_items", caption, columns, note)]


def workbook_table(exposure: Exposure) -> Table:
    effects = exposure.effects
    scenario = (
        texts("Learner", map(learner_name, effects["learner"])),
        texts("Target", effects["to"]),
        texts("Action", effects["action"]),
        numbers("Fraction", effects["fraction"], PERCENT),
    )
    columns = (*scenario, *_effect_columns(effects))
    return Table("exposure_effects", "Every measure at every size of collective", columns, workbook_only=True)
