"""Sentences that sum up a table of answers."""

from collections.abc import Sequence

from .....data.document import COUNT, PERCENT, Number, Paragraph, Reference, clauses, prose, series
from ...estimators.inference import Row
from ...variables.variables import Variables
from ..wording import among, leading

_MOST_NAMED = 4
_SAME_SHARE = 1e-6


def _weighted(variables: Variables) -> str:
    """A weighted share is not the count divided by the base, so the sentence must say that it is weighted."""
    return " weighted" if variables.design.is_weighted else ""


def commonest(variables: Variables, answers: Sequence[Row], table: str = "") -> Paragraph:
    """One sentence on a question: how many said yes, or else what most said."""
    name, rows = answers[0]["question"], leading(variables, answers)
    most = max(row["share"] for row in rows)
    top = [row for row in rows if not row["share"] < most - _SAME_SHARE]
    if answers[0]["hidden"]:
        template = "The answers to {question} are not shown, to protect a group of fewer than five people"
    elif not answers[0]["base"]:
        template = "Nobody answered {question}"
    elif variables[name].yes == rows[0]["answer"]:
        template = "To {question}, {count} of {base} said yes ({share}{table})"
    elif len(top) > 1 and variables.design.is_weighted:
        template = "No answer to {question} had a larger share than {answers} ({share}{table})"
    elif len(top) > _MOST_NAMED:
        template = "No answer to {question} came from more than {count} of {base} ({share}{table})"
    elif len(top) > 1:
        template = "The commonest answers to {question} were {answers}, each from {count} of {base} ({share}{table})"
    else:
        template = "The commonest answer to {question} was {answers}, from {count} of {base} ({share}{table})"
    return prose(
        template + ".",
        question=variables.quoted(name) + among(answers[0]["subgroup"]),
        answers=series(f"“{row['answer']}”" for row in top),
        table=prose("{how}; {table}" if table else "{how}", how=_weighted(variables), table=Reference(table)),
        **named_share(variables, top[0]),
    )


def across_questions(variables: Variables, shares: Sequence[Row], labels: list[str], table: str) -> Paragraph:
    """One answer's share in several questions: in each if they are few, and otherwise at the extremes."""
    rows = sorted(
        (row | {"label": label} for row, label in zip(shares, labels, strict=True) if row["base"] > 0),
        key=lambda row: row["share"],
        reverse=True,
    )
    if not rows:
        return prose("Too few people answered the questions of {table}, or none.", table=Reference(table))
    named = [
        prose(
            "{count} of {base} ({share}{how}) for “{label}”",
            label=r["label"],
            how=_weighted(variables),
            **named_share(variables, r),
        )
        for r in (rows if len(rows) <= _MOST_NAMED else [rows[0], rows[-1]])
    ]
    return prose(
        "The answer “{answer}” came from {all} ({table})."
        if len(named) == len(rows)
        else "The answer “{answer}” ranged from {most} to {least} ({table}).",
        answer=rows[0]["answer"],
        all=clauses(named),
        most=named[0],
        least=named[-1],
        table=Reference(table),
    )


def named_share(variables: Variables, row: Row) -> dict[str, Number]:
    """A row of shares under the names by which an analyst quotes them, such as `own_aware_yes_share`.

    No name holds a label, so that editing one breaks none of her text.
    """
    question = f"{row['question']} where {variables.in_full(row['subgroup'])}" if row["subgroup"] else row["question"]
    stem = f"{question}_{row['answer']}"
    return {
        "count": COUNT(row["count"], f"{stem}_count"),
        "base": COUNT(row["base"], f"{question}_base"),
        **{part: PERCENT(row[part], f"{stem}_{part}") for part in ("share", "low", "high")},
    }
