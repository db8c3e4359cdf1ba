"""What a collective did to the target's reach and to users' welfare, in sentences."""

import pandas as pd

from ....data.document import COUNT, Paragraph, clauses, decimals, percent, plural, prose, series, visible_percent
from ....experiment.exposure.verdicts import FALLS, NO_EFFECT, RISES
from .stories import Scene, Story, learner_name, reach_of

REACH, AUC = percent(2), decimals(2)

_WHOSE = {"all": "all non-members' recall", "fans": "the fans' recall", "target": "the fans' recall of the target"}
_AS_THE_CONTROL = {"yes": "as in the control", "partly": "in part as in the control"}


def story_findings(story: Story) -> list[Paragraph]:
    """Reach and welfare at the first size, what only another size moves, and the planned collective."""
    naive = size_verdicts(story, story.headline.effects, "headline") + _other_sizes(story)
    return [naive] if story.planned is None else [naive, _planned_finding(story, story.planned)]


def size_verdicts(story: Story, effects: pd.DataFrame, name: str) -> Paragraph:
    """Every learner's verdicts at one size. `name` goes into the names of the numbers."""
    opening = prose(
        "With {fraction} of {pool} {acting} {target},",
        fraction=visible_percent(effects["fraction"].iloc[0], 3),
        pool=story.pool,
        acting=story.acting,
        target=story.target,
    )
    opening += _against(story)
    return opening + _reach(reach_of(effects), f"{story.action}_{name}") + _welfare(effects, f"{story.action}_{name}")


def _against(story: Story) -> Paragraph:
    return prose("while a rival collective {deed},", deed=story.rival) if story.rival else Paragraph()


def _planned_finding(story: Story, planned: Scene) -> Paragraph:
    clicks = int(planned.effects["clicks"].iloc[0])
    opening = prose(
        "With {planned_clicks} planned {clicks} on {target}, "
        "in place of the {naive_clicks} that the unplanned collective makes,",
        planned_clicks=COUNT(clicks),
        clicks=plural(clicks, "click"),
        target=story.target,
        naive_clicks=COUNT(story.headline.draws["changes"].mean()),
    )
    text = (
        opening + _against(story) + _reach(reach_of(planned.effects), "planned") + _welfare(planned.effects, "planned")
    )
    aucs = planned.draws.groupby("learner")["auc"].mean().dropna()
    if aucs.empty or story.headline.draws["auc"].isna().all():
        return text
    least, most = AUC(aucs.min()), AUC(aucs.max())
    return text + prose(
        "A detector tells the unplanned members from other users with an AUC of {naive_auc}, and the planned ones with "
        + ("{least_auc}." if str(least) == str(most) else "{least_auc} to {most_auc}."),
        naive_auc=AUC(story.headline.draws["auc"].mean()),
        least_auc=least,
        most_auc=most,
    )


def _reach(reach: pd.DataFrame, name: str) -> Paragraph:
    if (reach["verdict"] == NO_EFFECT).all():
        return prose("there is no detectable effect on its reach under any learner that was run.")
    if (moved := _moved(reach)).empty:
        return prose("too few users are left to test its reach.")
    outcomes = (
        _outcome(row, f"{name}_{row['learner']}", f" under {learner_name(row['learner'])}")
        for _, row in moved.iterrows()
    )
    text = prose("its reach among non-members {outcomes}.", outcomes=clauses(outcomes))
    if unmoved := [learner_name(each) for each in reach.loc[reach["verdict"] == NO_EFFECT, "learner"]]:
        text += prose("There is no detectable effect on reach under {learners}.", learners=series(unmoved, "or"))
    return text


def _welfare(effects: pd.DataFrame, name: str) -> Paragraph:
    recall = effects[effects["measure"] == "recall"]
    if recall.empty:
        return prose("Welfare cannot be measured, as nothing that users like is held out.")
    if (moved := _moved(recall)).empty:
        return prose("There is no detectable effect on welfare, as measured by recall.")
    text = Paragraph()
    for learner, rows in moved.groupby("learner", sort=False):
        outcomes = (
            prose("{whose}", whose=_WHOSE[row["group"]]) + _outcome(row, f"{name}_{learner}_recall_{row['group']}")
            for _, row in rows.iterrows()
        )
        text += prose(
            "As for welfare under {learner}, {outcomes}.", learner=learner_name(learner), outcomes=clauses(outcomes)
        )
    return text


def _other_sizes(story: Story) -> Paragraph:
    """For each learner, the smallest size that moves a measure in a way that the first size does not."""
    effect, text = ["learner", "measure", "group", "verdict"], Paragraph()
    moved = _moved(story.effects).sort_values("fraction", kind="stable").drop_duplicates(effect)
    untold = moved[~moved.set_index(effect).index.isin(story.headline.effects.set_index(effect).index)]
    recall = untold[untold["measure"] == "recall"]
    subjects = {"reach": reach_of(untold)} | {
        whose: recall[recall["group"] == group] for group, whose in _WHOSE.items()
    }
    for subject, rows in subjects.items():
        sizes = [
            prose(
                "{least_size} under {learner} ({verdict})",
                least_size=visible_percent(row["fraction"], 3),
                learner=learner_name(row["learner"]),
                verdict=row["verdict"],
            )
            for _, row in rows.iterrows()
        ]
        opening = (
            "On {subject}, it is"
            if text.inlines
            else "Of the other sizes run, the smallest with an effect on {subject} is"
        )
        text += prose(opening + " {sizes}.", subject=subject, sizes=clauses(sizes)) if sizes else Paragraph()
    return text


def _moved(effects: pd.DataFrame) -> pd.DataFrame:
    return effects[effects["verdict"].isin([RISES, FALLS])]


def _outcome(row: pd.Series, name: str, where: str = "") -> Paragraph:
    asides = ["{unopposed} without the rival" * ("unopposed" in row), _AS_THE_CONTROL.get(row["control_same"])]
    return prose(
        "{verdict} from {before} to {after}{where}" + (f" ({'; '.join(filter(None, asides))})" if any(asides) else ""),
        verdict=row["verdict"],
        where=where,
        **{when: REACH(row[when], f"{name}_{when}") for when in ("before", "after", "unopposed") if when in row},
    )
