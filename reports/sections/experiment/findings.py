"""The experiment's main findings: the gain in welfare, and what causes it."""

import pandas as pd

from ....data.document import COUNT, Paragraph, percent, prose, visible_percent
from ....experiment import Experiment
from .evidence import brings_most, margin_of_error
from .wording import collective, gain, name, own_alpha, ratio

_ROUGH = 0.1
"""A mean that may be off by this many points is given without a decimal."""


def gain_finding(experiment: Experiment) -> Paragraph:
    draws, first = experiment.headline, experiment.summary.iloc[0]
    text = prose(
        "When {share} of {collective} uprate {target}, simulated welfare {moved}{basis}.",
        share="none" if not first["members"] else "all" if first["fraction"] == 1 else ratio(first["fraction"]),
        collective=collective(experiment),
        target=name(first["to"]),
        moved=_moved(draws["gain_percent"]),
        basis=prose(" (mean of {headline_draws} draws)", headline_draws=COUNT(len(draws)))
        if 0 < first["members"] < len(experiment.pool.users)
        else "",
    )
    text += own_alpha(experiment)
    if not (draws["rank_after"] > draws["rank_before"]).any():
        text += prose("The learner keeps its rank.")
    if experiment.cautions.already_rated is not None:
        text += prose("By single items, welfare only measures how well known ratings are reconstructed.")
    return text


def cause_finding(experiment: Experiment) -> Paragraph:
    """Whether the target is shown, and whether the gain is owed to it at all."""
    draws = experiment.headline
    text = _audience(draws)
    if brings_most(draws, "rank_gain_percent"):
        text += prose(
            "The gain comes from the added dimension: the higher rank alone, with no uprating, gives "
            "{headline_rank_gain}.",
            headline_rank_gain=gain(draws["rank_gain_percent"].mean()),
        )
    if "control_gain_percent" not in draws or not draws["control_gain_percent"].any():
        return text
    control = draws["control_gain_percent"]
    verdict = "does much the same, or better, with" if brings_most(draws, "control_gain_percent") else "gives"
    rough = margin_of_error(control) >= _ROUGH
    return text + prose(
        "A random other target " + verdict + " {about}{headline_control_gain}.",
        about="about " if rough else "",
        headline_control_gain=percent(0 if rough else 1, signed=True)(control.mean() / 100),
    )


def _moved(gains: pd.Series) -> Paragraph:
    change, doubt = gains.mean(), margin_of_error(gains)
    if not gains.any():
        return prose("does not change")
    if abs(change) <= doubt:
        return prose("shows no change that can be told from chance")
    rough = doubt >= _ROUGH and abs(change) >= 1
    return prose(
        "{moves} by {about}{headline_change}",
        moves="rises" if change > 0 else "falls",
        about="about " if doubt >= _ROUGH else "",
        headline_change=percent(0)(abs(change) / 100) if rough else visible_percent(abs(change) / 100, 4),
    )


def _audience(draws: pd.DataFrame) -> Paragraph:
    everyone = draws["target_shown_after"]
    others = everyone - draws["members_shown_after"]
    if others.mean() >= 0.5:
        return prose(
            "Outside the collective, the target's audience is {outside_audience} with uprating and "
            "{truthful_outside_audience} without.",
            outside_audience=COUNT(others.mean()),
            truthful_outside_audience=COUNT((draws["target_shown_before"] - draws["members_shown_before"]).mean()),
        )
    whom = "nobody" if everyone.mean() < 0.5 else "nobody outside the collective"
    return prose("The target itself is shown to " + whom + (", bar a few draws." if others.max() >= 0.5 else "."))
