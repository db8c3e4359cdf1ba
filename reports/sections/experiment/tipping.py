"""The section on tipping points: the size that a collective needs at each alpha, and who is then shown the target."""

import pandas as pd

from ....data.document import (
    COUNT,
    GENERAL,
    Block,
    Column,
    Curve,
    Curves,
    Figure,
    Paragraph,
    Range,
    Reference,
    Section,
    Table,
    clauses,
    numbers,
    percent,
    plural,
    prose,
)
from ....experiment import Experiment
from ....experiment.tipping_point import RELIABLE, TippingMargin
from .wording import alpha_name, collective, name, two_digits


def tipping_section(experiment: Experiment) -> Section:
    curve = experiment.tipping.sort_values("alpha")
    text = prose(
        "The tipping point is the least share of the group that raises the learner's rank in {reliable_share} of "
        "draws by uprating {target}. It depends on the tolerance α, which no platform publishes, so {table} gives it "
        "for several margins above the most favourable one. A higher rank need not show the target to anyone, "
        "so the table says to how many it does. It also gives the growth in users that raises the rank by itself.",
        reliable_share=percent(0)(RELIABLE),
        target=name(experiment.summary["to"].iloc[0]),
        table=Reference("tipping_points"),
    )
    blocks: list[Block] = [text, _table(curve, len(experiment.pool.users))]
    if curve["fraction"].count() > 1:
        blocks.append(_figure(curve))
    return Section("The tipping point", blocks)


def tipping_finding(experiment: Experiment) -> Paragraph:
    curve = experiment.tipping.sort_values("alpha")
    tipped = curve.dropna(subset="fraction")
    if tipped.empty:
        return prose("No share of {collective} reliably raises the learner's rank.", collective=collective(experiment))
    own = experiment.tipping["alpha"].iloc[0]
    text = prose(
        "The share of {collective} that it takes to raise the learner's rank reliably is {points}.",
        collective=collective(experiment),
        points=clauses(_point(row, row["alpha"] == own) for _, row in tipped.iterrows()),
    )
    text += _shown_text(tipped)
    if len(tipped) < len(curve):
        text += prose(
            "With α {untipped_margin} higher, no share is enough.",
            untipped_margin=two_digits(curve["margin"][curve["fraction"].isna()].min()),
        )
    if not experiment.summary["members"].iloc[0]:
        return text
    reach = experiment.reach(experiment.summary["fraction"].iloc[0])
    return text + reach_text(experiment, reach, "The simulated collective")


def _shown_text(tipped: pd.DataFrame) -> Paragraph:
    least, most = (round(end) for end in tipped["shown_after"].agg(["min", "max"]))
    where = "At that point" if len(tipped) == 1 else "At those points"
    if not most:
        return prose("{where}, nobody is shown the target.", where=where)
    return prose(
        "{where}, the number of users who are shown the target is "
        + ("{shown_least}" if least == most else "between {shown_least} and {shown_most}")
        + ", against {shown_truthfully} without uprating.",
        where=where,
        shown_least=COUNT(least),
        shown_most=COUNT(most),
        shown_truthfully=COUNT(tipped["shown_before"].iloc[0]),
    )


def reach_text(experiment: Experiment, reach: TippingMargin, who: str) -> Paragraph:
    """How far above the most favourable alpha a collective still tips the learner, and the growth that does as much."""
    if not experiment.tipper.least_alpha:
        return Paragraph()
    if reach.margin is None:
        text = prose("{who} does not tip the learner reliably even at the most favourable α.", who=who)
    elif reach.margin == 0:
        text = prose("{who} tips the learner reliably at the most favourable α alone.", who=who)
    else:
        text = prose(
            "{who} tips the learner reliably until α lies about {reach_margin} above the most favourable one, which "
            "covers {reach_share} of the tolerances of rank {reach_rank}.",
            who=who,
            reach_margin=two_digits(reach.margin),
            reach_share=two_digits(reach.share),
            reach_rank=COUNT(experiment.tipper.rank),
        )
    if reach.margin:
        text += prose(
            "At that α, {growth} more users with the same tastes tip it too, with no uprating.",
            growth=two_digits(reach.growth),
        )
    return text


def _point(row: pd.Series, own: bool) -> Paragraph:
    return prose(
        ("{point}" if row["steady"] else "between {low} and {high}")
        + (" with α {margin} higher" if row["margin"] > 0 else " at {alpha}"),
        alpha=alpha_name(row["margin"]),
        point=two_digits(row["fraction"], "tipping_point" if own else "other_tipping_point"),
        low=two_digits(row["low"], "tipping_low"),
        high=two_digits(row["high"], "tipping_high"),
        margin=two_digits(row["margin"], "tipping_margin"),
    )


def _table(curve: pd.DataFrame, users: int) -> Table:
    columns = (
        Column("Margin", tuple(map(two_digits, curve["margin"]))),
        numbers("α", curve["alpha"], GENERAL),
        Column("Tipping point", tuple(map(two_digits, curve["fraction"]))),
        Column("95% interval", tuple(map(Range, map(two_digits, curve["low"]), map(two_digits, curve["high"])))),
        numbers("Members", curve["members"].astype(float), COUNT),
        numbers("Shown it before", curve["shown_before"], COUNT),
        numbers("Shown it after", curve["shown_after"], COUNT),
        Column("Growth that tips", tuple(map(two_digits, curve["growth"]))),
    )
    note = prose(
        "Base: {tipping_pool} {users} who could join. A margin is how far α lies above the least at which the "
        "truthful learner has its rank. The interval is for the luck of the draws.",
        tipping_pool=COUNT(users),
        users=plural(users, "user"),
    )
    if curve["fraction"].isna().any():
        note += prose("Where no share is enough, there is no value.")
    if not curve["steady"].all():
        note += prose("The draws ran out before every point was steady to 2 points of the group.")
    return Table("tipping_points", "The tipping point, by the learner's tolerance", columns, note)


def _figure(curve: pd.DataFrame) -> Figure:
    margins, points, lows, highs = (curve[column].tolist() for column in ("margin", "fraction", "low", "high"))
    chart = Curves(
        [Curve("Tipping point", margins, points, (lows, highs))],
        "Margin of α above the most favourable",
        "Share of the group needed",
        percent(1),
        percent(1),
    )
    least, greatest = two_digits(curve["fraction"].min()), two_digits(curve["fraction"].max())
    alt = f"The tipping point runs from {least} to {greatest} of the group as α grows."
    note = prose("The band is the 95% interval. Lines join the margins that were tried.")
    return Figure("tipping_curve", "The tipping point against the learner's tolerance", alt, (chart,), note)
