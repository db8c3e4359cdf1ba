"""The part that compares the survey's share of people who act for others with the experiment's tipping point."""

import numpy as np
import pandas as pd

from ...data.document import (
    PERCENT,
    Bullets,
    Figure,
    Marker,
    Paragraph,
    Part,
    Reference,
    Section,
    percent,
    prose,
)
from ...experiment import Experiment
from ...survey.estimates.survey import Survey
from .experiment import alpha_name, reach_text, size_chart, two_digits

_ASSUMPTIONS = (
    "People do what they say: the survey's share is self-reported, and counts anyone who has acted even once.",
    "The share carries over from the survey's respondents to the users in the ratings, a different population.",
    "All who act do so at once, for the same target and as strongly as in the experiment. The survey shows no such "
    "coordination, and some acts that it counts may not raise any rating.",
    "The platform is the model's learner, and its tolerance α lies within the collective's reach.",
)


def joint_part(experiment: Experiment, survey: Survey) -> Part | None:
    """None where the survey has no headline share to place."""
    if (share := survey.headline) is None or not share["base"] > 0:
        return None
    verdict = _verdict(share, experiment.tipping.iloc[0])
    reach = reach_text(experiment, experiment.reach(share["share"]), "A collective of the survey's size")
    marker = Marker("Survey share, with its 95% interval", share["share"], (share["low"], share["high"]))
    figure = Figure(
        "joint_curve",
        "The survey's share on the curve of gain against collective size",
        f"The change in welfare as the collective grows, with the survey's share marked. {verdict}",
        (size_chart(experiment, [marker]),),
        prose("The curve is the experiment's first scenario, and its band is the spread between random collectives."),
    )
    opening = prose(
        "The experiment says how many users it takes to move the learner, and the survey how many people already act "
        "for others. {figure} puts the second on the first.",
        figure=Reference("joint_curve"),
    )
    limits = [
        prose("This is an illustration and no forecast. It holds only if all of the following do."),
        Bullets(tuple(map(prose, _ASSUMPTIONS))),
    ]
    blocks = [
        opening + verdict + reach + _gain(experiment, share),
        figure,
        Section("Assumptions", limits),
    ]
    caveat = prose("This assumes that self-reports hold in a different population, and that all act together.")
    generated = experiment.generated or survey.wave.generated
    return Part("joint", "Are there enough altruists?", blocks, (verdict + reach + caveat,), generated)


def _verdict(share: pd.Series, point: pd.Series) -> Paragraph:
    """The share is called above or below the tipping point only if their intervals do not overlap."""
    if np.isnan(point["fraction"]):
        relation = "passes no tipping point at {alpha}, where no collective reliably raises the learner's rank"
    elif share["low"] >= point["high"]:
        relation = "passes the tipping point of {tipping_point} at {alpha}"
    elif share["high"] < point["low"]:
        relation = "falls short of the tipping point of {tipping_point} at {alpha}"
    else:
        relation = "cannot be told from the tipping point of {tipping_point} at {alpha}, as their intervals meet"
    return prose(
        "The survey's share of {share} ({low} to {high}) " + relation + ".",
        tipping_point=two_digits(point["fraction"]),
        alpha=alpha_name(point["margin"]),
        **{name: PERCENT(share[name]) for name in ("share", "low", "high")},
    )


def _gain(experiment: Experiment, share: pd.Series) -> Paragraph:
    curve = experiment.curve
    gain = float(np.interp(share["share"], curve["fraction"], curve["gain_percent"])) / 100
    return prose(
        "Read off the curve, which is for the study's α, the collective changes welfare by about {gain} on average.",
        gain=percent(0, signed=True)(gain),
    )
