"""The ratings that the experiment runs on: Tables 6 and 7, and Figure 3."""

import pandas as pd

from ....data.document import (
    COUNT,
    GENERAL,
    Bars,
    Figure,
    Paragraph,
    Reference,
    Section,
    Table,
    numbers,
    percent,
    plural,
    prose,
    texts,
)
from ....experiment import Experiment
from .wording import MOST_GROUPS, amounts, called, cut_note, shown_groups


def population_section(experiment: Experiment) -> Section:
    return Section(
        "Ratings",
        [
            _groups_text(experiment),
            _popularity_table(experiment),
            _split_table(experiment),
            _spectrum_text(experiment),
            _spectrum_figure(experiment),
        ],
    )


def _groups_text(experiment: Experiment) -> Paragraph:
    groups, users = experiment.groups, len(experiment.ratings.users)
    popular, minority = groups["majority"].sum(), groups["users"][~groups["majority"]].sum()
    unrated = users - groups["users"].sum()
    text = prose(
        "The matrix holds the ratings of {user_count} {users} for {item_count} items. A user is a fan of the item "
        "that she rates highest, and the fans of an item form its group ({popularity}). The majority side is the "
        + ("most rated item" if popular == 1 else "{popular_count} most rated items")
        + " and the minority side is the rest ({split}). The minority's fans number "
        "{minority_users}, or {minority_share} of users.",
        user_count=COUNT(users),
        users=plural(users, "user"),
        item_count=COUNT(len(groups)),
        popularity=Reference("item_popularity"),
        popular_count=COUNT(popular),
        split=Reference("item_split"),
        minority_users=COUNT(minority),
        minority_share=percent(2)(minority / users),
    )
    if unrated:
        text += prose(
            "{unrated_users} {have} no rating at all and no group.",
            unrated_users=COUNT(unrated),
            have=plural(unrated, "user has", "users have"),
        )
    for note in experiment.ratings.notes:
        text += prose("In reading the file: {note}", note=note)
    if experiment.ratings.credit:
        text += prose("Source: {credit}.", credit=experiment.ratings.credit.rstrip("."))
    return text


def _popularity_table(experiment: Experiment) -> Table:
    groups = experiment.groups
    if len(groups) > MOST_GROUPS + 1:
        rest = groups.iloc[MOST_GROUPS:]
        pooled = {"item": [f"{len(rest):,} other items"], "users": rest["users"].sum(), "total": rest["total"].sum()}
        groups = pd.concat([groups.head(MOST_GROUPS), pd.DataFrame(pooled)])
    columns = (
        texts("Item", map(called, groups["item"])),
        numbers("Fans", groups["users"], COUNT),
        numbers("Total rating", groups["total"], amounts(groups["total"])),
    )
    note = prose(
        "Base: {rated_users} users with a rating. One who rates several items highest is a fan of the most popular.",
        rated_users=COUNT(groups["users"].sum()),
    )
    return Table("item_popularity", "Popularity of the items", columns, note, number="6")


def _split_table(experiment: Experiment) -> Table:
    groups = shown_groups(experiment)
    columns = (
        numbers("Index", groups["number"], COUNT),
        texts("Item", map(called, groups["item"])),
        texts("Side", ("majority" if majority else "minority" for majority in groups["majority"])),
    )
    note = prose("The index is the item's place by total rating. Items without fans are left out.")
    return Table("item_split", "Majority and minority items", columns, note + cut_note(experiment, groups), number="7")


def _spectrum_text(experiment: Experiment) -> Paragraph:
    first, second = [*experiment.singular_values, 0][:2]
    headline = experiment.summary.iloc[0]
    return prose(
        "The two largest singular values are {first_singular_value} and {second_singular_value} ({spectrum}). "
        "With its tolerance α at {alpha}, the learner keeps {truthful_rank} {dimensions} of the truthful ratings.",
        first_singular_value=GENERAL(first),
        second_singular_value=GENERAL(second),
        spectrum=Reference("singular_values"),
        alpha=GENERAL(headline["alpha"]),
        truthful_rank=COUNT(headline["rank_before"]),
        dimensions=plural(headline["rank_before"], "dimension"),
    )


def _spectrum_figure(experiment: Experiment) -> Figure:
    values = experiment.singular_values.head(10)
    chart = Bars(list(map(str, values.index)), {"Singular value": values.tolist()}, "Dimension", "Singular value")
    whole = len(values) == min(len(experiment.ratings.users), len(experiment.ratings.items))
    return Figure(
        "singular_values",
        f"{'Singular' if whole else 'Leading singular'} values of the truthful ratings",
        f"Bars for {len(values)} singular values, from {GENERAL(values.iloc[0])} down to {GENERAL(values.iloc[-1])}.",
        (chart,),
        number="3",
    )
