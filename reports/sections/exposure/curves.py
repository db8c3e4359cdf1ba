"""The change in reach against the size of the collective, with its nulls and the survey's share."""

import pandas as pd

from ....data.document import PERCENT, Curve, Curves, Figure, Marker, Paragraph, prose
from ....data.results import SAMPLE_LABEL
from .findings import size_verdicts
from .gains import POINTS
from .stories import Story, learner_name, reach_of
from .survey_shares import SurveyShare

_PANELS_ON_A_PAGE = 4
_NULLS = {
    "before": "Nobody acts",
    "control": "Control",
    "retrained": "Retraining alone",
    "unopposed": "Without the rival",
}


def reach_figures(story: Story, share: SurveyShare | None) -> list[Figure]:
    markers = [Marker(f"Survey's {share.name}", share.share, (share.low, share.high))] if share else []
    x_label, by_learner = f"Share of {story.pool} who join", reach_of(story.effects).groupby("learner", sort=False)
    panels = [
        Curves(_curves(reach), x_label, "Change in reach, points", PERCENT, POINTS, markers, learner_name(learner))
        for learner, reach in by_learner
    ]
    stamp = f"Survey's share: {SAMPLE_LABEL.lower()}" if share and share.generated else ""
    starts = range(0, len(panels), _PANELS_ON_A_PAGE)
    return [
        _figure(story, number, panels[start : start + _PANELS_ON_A_PAGE], stamp)
        for number, start in enumerate(starts, 1)
    ]


def _figure(story: Story, number: int, panels: list[Curves], stamp: str) -> Figure:
    changes = [change for panel in panels for change in panel.curves[0].y]
    return Figure(
        f"{story.key}_reach_{number}",
        f"The change in reach against the size of the collective: {story.acting} {story.target}",
        f"A panel for each learner. The share of non-members who are reached changes by "
        f"{POINTS(min(changes))} to {POINTS(max(changes))} points.",
        tuple(panels),
        prose(
            "Straight lines join the sizes that were run, and each panel has its own scale. Bands are the corrected "
            "intervals: at a size that was run, an effect is detected just where the band leaves out zero. The dashed "
            "lines often cover each other."
        ),
        stamp=stamp,
    )


def _curves(reach: pd.DataFrame) -> list[Curve]:
    reach = reach.sort_values("fraction")
    x, band = reach["fraction"].tolist(), (reach["low_adjusted"].tolist(), reach["high_adjusted"].tolist())
    nulls = [
        Curve(label, x, (reach[column] - reach["before"]).tolist(), dashed=True)
        for column, label in _NULLS.items()
        if column in reach
    ]
    return [Curve("The collective acts", x, reach["change"].tolist(), band), *nulls]


def share_text(story: Story, share: SurveyShare) -> Paragraph:
    text = prose(
        "The survey's {name} is {share} ({low} to {high}).",
        name=share.name,
        **{part: PERCENT(getattr(share, part), f"{story.action}_{part}") for part in ("share", "low", "high")},
    )
    if (at_share := story.effects[story.effects["fraction"] == share.share]).empty:
        return text + prose("That is beyond the largest collective that was run, so the curves say nothing about it.")
    return text + size_verdicts(story, at_share, "at_share")
