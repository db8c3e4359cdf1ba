"""How the experiment is run, and what it cannot show."""

import math

from ....data.document import (
    COUNT,
    GENERAL,
    Bullets,
    Paragraph,
    Section,
    plural,
    prose,
    series,
    visible_percent,
)
from ....experiment import Experiment
from ....experiment.groups import SMALL_GROUP
from .wording import called, collective, effort_kind, name, ratio


def method_section(experiment: Experiment) -> Section:
    summary, pool = experiment.summary, experiment.pool
    targets = [
        called(target.name) if len(target.items) == 1 else f"{target.name} ({len(target.items):,} items together)"
        for target in experiment.targets
    ]
    draws = summary["draws"].iloc[0]
    chance = prose(
        " Who joins is a matter of chance, so each scenario is run with {draw_count} random {collectives}.",
        draw_count=COUNT(draws),
        collectives=plural(draws, "collective"),
    )
    scenario = prose(
        "In {each} scenario {share} of {collective} ({pool_size} {users}) uprates one target: "
        "{targets}. A member reports {effort} for the target, or her true rating if that is higher. The learner "
        "then chooses its rank afresh and shows each user the item with her highest estimate.{chance}",
        each="each" if len(summary) > 1 else "the",
        share=f"a fraction ({series(map(ratio, summary['fraction'].unique()), 'or')})"
        if _is_random(experiment)
        else "each",
        chance=chance if _is_random(experiment) else "",
        collective=collective(experiment),
        pool_size=COUNT(len(pool.users)),
        users=plural(len(pool.users), "user"),
        targets=series(targets, "or"),
        effort=_effort(experiment),
    )
    measures = prose(
        "Welfare is the sum of the users' true ratings of what they are shown, and the gain is its relative change. "
        "The rank gain is what the learner's new rank would give on the truthful ratings, with no uprating at all."
    )
    if "control_gain_percent" in summary:
        measures += prose("In the control, the same members uprate a random other target in the same way.")
    return Section("Method", [scenario, measures])


def _is_random(experiment: Experiment) -> bool:
    return bool((experiment.summary["fraction"] < 1).any())


def _effort(experiment: Experiment) -> Paragraph:
    headline = experiment.summary.iloc[0]
    if effort_kind(experiment.summary) == "eta":
        return prose("a rating of {eta}", eta=GENERAL(headline["eta"]))
    own = prose("top rating") if experiment.pool.source is None else prose("rating of {of}", of=name(headline["from"]))
    times = "of" if headline["strength"] < 1 else "times"
    return prose("{strength} {times} her {own}", strength=ratio(headline["strength"]), times=times, own=own)


def limits_section(experiment: Experiment) -> Section:
    limits = (
        _tolerance_limit(experiment),
        *(prose("{caution}", caution=each) for each in experiment.cautions.sentences()),
        _small_groups_limit(experiment),
        prose(
            "The spread is over random collectives on one fixed matrix. It is no confidence interval for other "
            "users, and real collectives do not form at random."
        ),
        prose(
            "The learner truncates a singular value decomposition once, and ratings are taken to be true preferences. "
            "A real platform does more, and may react to uprating."
        ),
    )
    return Section("Limits", [Bullets(tuple(limit for limit in limits if limit.inlines))])


def _tolerance_limit(experiment: Experiment) -> Paragraph:
    summary = experiment.summary
    text = prose("The gains hold for one tolerance α, which no platform publishes.")
    if any(math.isclose(summary["alpha"].iloc[0], value) for value in experiment.singular_values):
        text += prose("It sits exactly on a singular value, so no learner of the same rank is easier to tip.")
    if (widest := (summary["alpha_high"] / summary["alpha_low"] - 1).max()) < math.inf:
        text += prose("The widest window spans {widest_window} of α.", widest_window=visible_percent(widest, 4))
    return text


def _small_groups_limit(experiment: Experiment) -> Paragraph:
    small = experiment.groups["users"].between(1, SMALL_GROUP - 1).sum()
    if not small:
        return Paragraph()
    return prose(
        "{small_groups} {have} fewer than {small_group_size} users, so one recommendation can move {their} gain far.",
        small_groups=COUNT(small),
        have=plural(small, "group has", "groups have"),
        small_group_size=COUNT(SMALL_GROUP),
        their=plural(small, "its", "their"),
    )
