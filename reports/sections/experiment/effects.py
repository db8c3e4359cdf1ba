"""Who wins and who loses: the groups (Figure 1), single users, and the learner."""

import pandas as pd

from ....data.document import (
    COUNT,
    SIGNED_PERCENT,
    Bars,
    Block,
    Figure,
    Paragraph,
    Reference,
    Table,
    numbers,
    prose,
    texts,
)
from ....experiment import Experiment
from ....experiment.groups import SMALL_GROUP
from .wording import amounts, called, cut_note, gain, gain_range, gains, name, ratio, scenario_columns, shown_groups

_MOST_PANELS = 2
_MOST_SERIES = 3
_CLEAR_LEAD, _LEAST_PERCENT = 1.25, 1


def effects_blocks(experiment: Experiment) -> list[Block]:
    summary, by_group = experiment.summary, experiment.by_group
    headline = by_group.head(len(by_group) // len(summary)).set_index("group")
    return [
        _groups_text(experiment, headline),
        _groups_figure(experiment),
        _groups_table(experiment, headline),
        _users_text(summary.iloc[0]) + _learner_text(summary.iloc[0]),
        _users_table(experiment),
        _learner_table(summary),
    ]


def _groups_text(experiment: Experiment, groups: pd.DataFrame) -> Paragraph:
    headline, large = experiment.summary.iloc[0], groups[groups["users"] >= SMALL_GROUP]
    text = prose(
        "{figure} splits the gain by group, and {table} does so for the first scenario (a fraction of {share}, "
        "uprating {target}).",
        figure=Reference("group_gains"),
        table=Reference("group_welfare"),
        share=ratio(headline["fraction"]),
        target=name(headline["to"]),
    )
    if experiment.cautions.tied:
        return text + prose("Most users' favourites are ties, so these groups say little.")
    text += _spread_text(large["gain_percent"].dropna())
    if len(large) < len(groups):
        text += prose(
            "Groups of fewer than {small_group_size} users are too small to draw a conclusion from.",
            small_group_size=COUNT(SMALL_GROUP),
        )
    if headline["to"] not in groups.index and len(experiment.targets[0].items) == 1:
        text += prose("The target itself has no fans.")
    return text


def _spread_text(changes: pd.Series) -> Paragraph:
    """The least and greatest gain of the large groups. A group is named only if it clearly differs from the next."""
    if changes.empty:
        return Paragraph()
    text = prose(
        "The groups of at least {small_group_size} users have gains {range}.",
        small_group_size=COUNT(SMALL_GROUP),
        range=gain_range(changes, "group_gain"),
    )
    for sign, sentence in ((1, "The fans of {group} gain most."), (-1, "The fans of {group} lose most.")):
        ends = (sign * changes).nlargest(2)
        if ends.iloc[0] > max(_CLEAR_LEAD * ends.iloc[1:].sum(), _LEAST_PERCENT):
            text += prose(sentence, group=name(ends.index[0]))
    return text


def _groups_figure(experiment: Experiment) -> Figure:
    shown, summary = shown_groups(experiment), experiment.summary
    targets, fractions = summary["to"].unique(), summary["fraction"].unique()
    change = experiment.by_group.pivot(index="group", columns=["fraction", "to"], values="gain_percent") / 100
    change = change.loc[shown["item"]]
    panels = tuple(
        Bars(
            [f"{called(item)} ({users:,})" for item, users in zip(shown["item"], shown["users"], strict=True)],
            {f"Target: {called(target)}": change[fraction, target].tolist() for target in targets[:_MOST_SERIES]},
            "Fans of",
            "Change in the group's welfare",
            SIGNED_PERCENT,
            title=f"Fraction {ratio(fraction)}",
        )
        for fraction in fractions[:_MOST_PANELS]
    )
    note = prose("Means over the draws, with each group's size in brackets.") + cut_note(experiment, shown)
    if len(targets) > _MOST_SERIES or len(fractions) > _MOST_PANELS:
        note += prose("Only the first targets and fractions are drawn.")
    if change.isna().any(axis=None):
        note += prose("A group that had no welfare before has no bar.")
    alt = f"Bars for the change in welfare of {len(shown)} groups of fans, by target and by fraction."
    return Figure("group_gains", "Change in welfare, by group", alt, panels, note, number="1")


def _groups_table(experiment: Experiment, groups: pd.DataFrame) -> Table:
    shown = groups.loc[shown_groups(experiment)["item"]]
    before, after = (shown[column] / shown["users"] for column in ("welfare_before", "welfare_after"))
    scale = amounts([*before, *after], 3)
    columns = (
        texts("Fans of", map(called, shown.index)),
        numbers("Users", shown["users"], COUNT),
        numbers("Truthful", before, scale),
        numbers("With uprating", after, scale),
        gains("Gain", shown["gain_percent"]),
    )
    note = prose("A user's true rating of what she is shown, averaged over her group and the draws.")
    caption = "Welfare per user in the first scenario, by group"
    return Table("group_welfare", caption, columns, note + cut_note(experiment, shown))


def _users_text(headline: pd.Series) -> Paragraph:
    shown, before = headline["target_shown_after"], headline["target_shown_before"]
    members = headline["members_shown_after"]
    text = prose(
        "In that scenario, the mean number of users who are better off is {winners}, against {losers} who are "
        "worse off ({table}).",
        winners=COUNT(headline["winners"]),
        losers=COUNT(headline["losers"]),
        table=Reference("winners_and_losers"),
    )
    if shown == before == 0:
        return text + prose("The target is recommended to nobody, with uprating or without.")
    return text + prose(
        "The target's audience is {target_audience} with uprating, of whom the members make up "
        "{member_audience}, and {truthful_target_audience} without.",
        member_audience=amounts([members], 2)(members),
        target_audience=amounts([shown], 2)(shown),
        truthful_target_audience=amounts([before], 2)(before),
    )


def _learner_text(headline: pd.Series) -> Paragraph:
    return prose(
        "A benevolent learner's utility is welfare, so it changes by {benevolent_gain}; an engagement-based "
        "learner's is the sum of all reported ratings, which changes by {engagement_gain} ({table}).",
        benevolent_gain=gain(headline["gain_percent"]),
        engagement_gain=SIGNED_PERCENT(headline["engagement_after"] / headline["engagement_before"] - 1),
        table=Reference("scenario_utilities"),
    )


def _users_table(experiment: Experiment) -> Table:
    summary = experiment.summary
    columns = (
        *scenario_columns(summary),
        numbers("Better off", summary["winners"], COUNT),
        numbers("Worse off", summary["losers"], COUNT),
        numbers("Audience before", summary["target_shown_before"], COUNT),
        numbers("Audience after", summary["target_shown_after"], COUNT),
        numbers("Of them, members", summary["members_shown_after"], COUNT),
    )
    note = prose(
        "Users, as means over the draws. The audience is those who are shown the target. Base: {compared_users} "
        "users with a rating.",
        compared_users=COUNT(experiment.groups["users"].sum()),
    )
    return Table("winners_and_losers", "Winners, losers and the target's audience", columns, note)


def _learner_table(summary: pd.DataFrame) -> Table:
    scale, first = amounts(summary["engagement_after"]), summary.iloc[0]
    columns = (
        *scenario_columns(summary),
        numbers("Benevolent", summary["benevolent_after"], scale),
        gains("Change", summary["gain_percent"]),
        numbers("Engagement-based", summary["engagement_after"], scale),
        numbers("Change", summary["engagement_after"] / summary["engagement_before"] - 1, SIGNED_PERCENT),
    )
    note = prose(
        "Means over the draws. Base: truthful utilities of {truthful_benevolent} and {truthful_engagement}.",
        truthful_benevolent=scale(first["benevolent_before"]),
        truthful_engagement=scale(first["engagement_before"]),
    )
    return Table("scenario_utilities", "The learner's utility with uprating", columns, note)
