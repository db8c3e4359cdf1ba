"""Questions on one scale, and rankings: a row for each, with its percents, its mean and its nets."""

from collections.abc import Collection

from .....data import document as doc
from .....data.document import COUNT, PERCENT, Column, Paragraph, Reference, numbers, prose, series, texts
from ..wording import MEAN, each
from .layout import AnswerTable

_MOST_WITH_DECIMALS = 6


def _shares(table: AnswerTable) -> dict[str, list[float]]:
    """Each answer's share in each question: the points from low to high, and then the answers off the scale."""
    given = [{row["answer"]: row["share"] for row in rows} for rows in table.shares]
    answers = dict.fromkeys([*table.points, *(row["answer"] for row in table.rows if row["count"] > 0)])
    return {answer: [shares.get(answer, 0 * sum(shares.values())) for shares in given] for answer in answers}


def _nets(table: AnswerTable) -> dict[str, tuple[float, ...]]:
    return table.scale.nets() if table.scale and table.variates[0].kind.has_nets else {}


def _shares_at(table: AnswerTable, scores: Collection[float]) -> list[float]:
    """In each question, the share of the answers that have one of these scores."""
    return [sum(row["share"] * (table.points.get(row["answer"]) in scores) for row in rows) for rows in table.shares]


def battery_columns(table: AnswerTable) -> tuple[Column, ...]:
    shares = _shares(table)
    shown = PERCENT if len(shares) <= _MOST_WITH_DECIMALS else doc.percent(0)
    given = [{row["net"]: row["share"] for row in rows} for rows in table.nets]
    nets = {
        net: [own.get(net, share) for own, share in zip(given, _shares_at(table, scores), strict=True)]
        for net, scores in _nets(table).items()
    }
    return (
        texts("Question", table.labels),
        *(numbers(header, values, shown) for header, values in (shares | nets).items()),
        numbers("Mean", (rows[0]["mean"] for rows in table.means), MEAN),
        numbers("Base", (rows[0]["base"] for rows in table.shares), COUNT),
    )


def ranking_columns(table: AnswerTable) -> tuple[Column, ...]:
    firsts = [
        next((r["share"] for r in rows if v.points.get(r["answer"]) == 1), 0 * rows[0]["share"])
        for v, rows in zip(table.variates, table.shares, strict=True)
    ]
    items = (
        means | {"label": label, "first": first}
        for label, (means,), first in zip(table.labels, table.means, firsts, strict=True)
    )
    rows = sorted(items, key=lambda row: (not row["base"] > 0, row["mean"]))
    return (
        texts("Item", each(rows, "label")),
        numbers("Mean rank", each(rows, "mean"), MEAN),
        doc.ranges("95% interval", each(rows, "low"), each(rows, "high"), MEAN),
        numbers("Ranked first", each(rows, "first"), PERCENT),
        numbers("Base", each(rows, "base"), COUNT),
    )


def battery_note(table: AnswerTable) -> Paragraph:
    """How the answers were counted in the mean and the nets. A single question's note gives those figures too."""
    if table.is_ranking:
        return prose("Rank 1 is the first place.")
    if not ((scale := table.scale) and any(variate.is_scale for variate in table.variates)):
        return Paragraph()
    note = Paragraph()
    if len(table.variates) == 1:
        name = table.variates[0].name
        nets = (
            prose("{net}: {share}.", net=r["net"], share=PERCENT(r["share"], f"{name}_{r['net']}"))
            for r in table.nets[0]
        )
        note = sum(nets, prose("Mean: {mean}.", mean=MEAN(table.means[0][0]["mean"], f"{name}_mean")))
    note += prose("The mean counts from {ends}.", ends=scale.ends())
    if aside := [f"“{answer}”" for answer in _shares(table) if answer not in table.points]:
        note += prose("The mean leaves out {answers}.", answers=series(aside))
    if nets := _nets(table):
        named = {net: [f"“{p}”" for p in scale.points_at(scores)] for net, scores in nets.items()}
        unchosen = {net: [scale.label(s) for s in scores if s not in scale.scores] for net, scores in nets.items()}
        said = (f"{net} is {series([*named[net], *unchosen[net]], 'or')}" for net in nets)
        note += prose("{nets}.", nets="; ".join(said))
    return note


def battery_sentence(table: AnswerTable) -> Paragraph:
    means = sorted(
        (row["mean"], label) for label, (row,) in zip(table.labels, table.means, strict=True) if row["base"] > 0
    )
    if not means:
        return prose("Too few people answered the questions of {table}, or none.", table=Reference(table.key))
    return prose(
        "The {kind} ran from {least} for “{lowest}” to {most} for “{highest}” ({table}).",
        kind="mean rank" if table.is_ranking else "mean",
        least=MEAN(means[0][0], f"{table.key}_least_mean"),
        lowest=means[0][1],
        most=MEAN(means[-1][0], f"{table.key}_greatest_mean"),
        highest=means[-1][1],
        table=Reference(table.key),
    )


def battery_figure(table: AnswerTable, caption: str) -> doc.Figure:
    """Every point of the scale has its place and colour, whether or not anybody chose it."""
    scale = table.scale
    shares = {scale.label(step): _shares_at(table, [step]) for step in scale.steps} if scale else {}
    stacks = doc.Stacks(table.labels, shares, "Question", "Share of answers")
    low, *_, high = shares
    alt = f"Diverging bars of the answers to {len(table.labels)} questions, from “{low}” on the left to “{high}”."
    note = prose("Base: those who answered each question.")
    middle = "The line marks the middle of the scale."
    return doc.Figure(f"{table.key}_figure", caption, alt, (stacks,), note, picture_note=middle)
