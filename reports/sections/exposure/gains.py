"""Who gains and who loses: the users, by measure, and the items."""

import pandas as pd

from ....data.document import (
    COUNT,
    P_VALUE,
    PERCENT,
    Block,
    Column,
    Format,
    Table,
    decimals,
    numbers,
    prose,
    ranges,
    series,
    texts,
)
from ....experiment.exposure import Exposure
from .findings import AUC, REACH
from .stories import Story, learner_name, reach_of

POINTS = Format("points", 2, signed=True)

_SPREAD, _MEAN_COUNT = Format("points", 2), decimals(1)
_LEVELS = {"before": "Before", "after": "After", "control": "Control", "unopposed": "Without rival"}
_MEASURES = {"reach": "Reach", "exposure": "Exposure", "recall": "Recall", "ndcg": "NDCG"}
_GROUPS = {"all": "all", "fans": "fans", "others": "others", "target": "on target"}
_LOSERS_SHOWN = 5


def effects_tables(story: Story) -> list[Block]:
    """A table for each learner."""
    blocks: list[Block] = []
    for learner, effects in story.headline.effects.groupby("learner", sort=False):
        mean = story.headline.draws[story.headline.draws["learner"] == learner].mean(numeric_only=True)
        note = prose(
            "Means over the draws, for {members} members and {non_members} users who are measured. Changes and their "
            "standard errors are in points, and intervals and p-values are corrected. The collective replaces "
            "{replaced} of the listed items, the control {by_control} and retraining alone {by_retraining}. The "
            "control makes {control_changes} changes, and the collective {changes}.",
            **{fact: COUNT(mean[fact]) for fact in ("members", "non_members", "changes", "control_changes")},
            replaced=PERCENT(mean["replaced_after"]),
            by_control=PERCENT(mean["replaced_control"]),
            by_retraining=PERCENT(mean["replaced_retrained"]),
        )
        caption = f"{learner_name(learner)}, {story.acting} {story.target}: who gains and loses"
        blocks.append(
            Table(
                f"{story.key}_{learner}",
                caption,
                (_measures(effects), *_levels(effects), *_tests(effects), *_head_counts(effects)),
                note,
            )
        )
    return blocks


def planned_table(story: Story) -> list[Block]:
    """Under each learner, the planned collective beside the headline one."""
    if story.planned is None:
        return []
    scenes = story.headline, story.planned
    reach = reach_of(pd.concat(scene.effects for scene in scenes)).sort_values("scenario")
    facts = pd.concat(scene.draws for scene in scenes).groupby("scenario")[["members", "changes", "auc"]].mean()
    columns = (
        texts("Collective", reach["learner"].map(learner_name) + ", " + reach["recruit"]),
        numbers("Members", facts["members"], COUNT),
        numbers("Clicks", facts["changes"], COUNT),
        *(numbers(f"Reach {when}", reach[when], REACH) for when in ("before", "after")),
        *(column for column in _tests(reach) if column.header != "SE"),
        numbers("AUC", facts["auc"], AUC),
    )
    note = prose(
        "Means over the draws. Changes are in points, and intervals and p-values are "
        "corrected. The AUC says how well a detector tells members from other users: 0.5 is chance, "
        "and 0 or 1 gives them all away."
    )
    stand_ins = story.planned.effects.query("planned_on != learner")["learner"].unique()
    if len(stand_ins):
        note += prose("The plans for {learners} are made on EASE.", learners=series(map(learner_name, stand_ins)))
    return [
        Table(f"{story.key}_planned", f"A planned collective beside the unplanned one: {story.target}", columns, note)
    ]


def _measures(effects: pd.DataFrame) -> Column:
    return texts("Measure", effects["measure"].map(_MEASURES) + ", " + effects["group"].map(_GROUPS))


def _levels(effects: pd.DataFrame) -> list[Column]:
    return [numbers(label, effects[column], REACH) for column, label in _LEVELS.items() if column in effects]


def _tests(effects: pd.DataFrame) -> list[Column]:
    return [
        ranges("Change, interval", effects["low_adjusted"], effects["high_adjusted"], POINTS),
        numbers("SE", effects["se"], _SPREAD),
        numbers("p", effects["p_adjusted"], P_VALUE),
        texts("Verdict", effects["verdict"]),
        texts("Control does the same", effects["control_same"]),
    ]


def _head_counts(effects: pd.DataFrame) -> list[Column]:
    return [
        numbers("Users who gain", effects["winners"], _MEAN_COUNT),
        numbers("Users who lose", effects["losers"], _MEAN_COUNT),
    ]


def items_table(story: Story) -> list[Block]:
    """The other items that lose the most places to a promoted target, or gain the most from a demoted one."""
    sign, verb = (-1, "lose") if story.lifts else (1, "gain")
    items = story.headline.items
    others = items[~items["is_target"] & (sign * items["change"] > 0)]
    if others.empty:
        return []
    shown = pd.concat(
        own.sort_values("change", key=abs, ascending=False, kind="stable").head(_LOSERS_SHOWN)
        for _, own in others.groupby("learner", sort=False)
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
        texts("Recruited", effects["recruit"]),
        numbers("Fraction", effects["fraction"], PERCENT),
    )
    more = (
        ranges("Uncorrected 95% interval", effects["low"], effects["high"], POINTS),
        numbers("Uncorrected p", effects["p"], P_VALUE),
        numbers("Noise", effects["noise"], _SPREAD),
        *_head_counts(effects),
    )
    columns = (*scenario, _measures(effects), *_levels(effects), *_tests(effects), *more)
    return Table("exposure_effects", "Every measure at every size of collective", columns, workbook_only=True)
