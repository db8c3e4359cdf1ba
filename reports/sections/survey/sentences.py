"""What the answers and tests come to, in words."""

from collections.abc import Sequence

import pandas as pd

from ....data.document import COUNT, PERCENT, Number, Paragraph, Reference, clauses, plural, prose, series
from ....survey.estimates.analysis import Survey
from ....survey.estimates.inference import LEVEL
from ....survey.estimates.shares import Row
from .columns import among, leading, quoted

_MOST_NAMED = 4
_LONG_WORDING = 150
_SAME_SHARE = 1e-6


def headline(survey: Survey, share: pd.Series) -> Paragraph:
    question = quoted(survey, share["question"])
    meaning = survey.settings.headline and survey.settings.headline.meaning
    if not share["base"]:
        return prose("Nobody answered {question}.", question=question)
    return prose(
        "In the survey, {headline_count} of {headline_base} respondents {meaning}: {headline_share}{weighted}, with a "
        "95% interval of {headline_low} to {headline_high}.",
        **{f"headline_{name}": COUNT(share[name]) for name in ("count", "base")},
        **{f"headline_{name}": PERCENT(share[name]) for name in ("share", "low", "high")},
        meaning=meaning or f"answered “{share['answer']}” to {question}",
        weighted=_weighted(survey),
    )


def _weighted(survey: Survey) -> str:
    """A weighted share is not the count divided by the base, so the sentence must say that it is weighted."""
    return " weighted" if survey.is_weighted else ""


def commonest(survey: Survey, answers: Sequence[Row], table: str = "") -> Paragraph:
    """One sentence on a question: how many said yes, or else what most said."""
    name, rows = answers[0]["question"], leading(survey, answers)
    most = max(row["share"] for row in rows)
    top = [row for row in rows if not row["share"] < most - _SAME_SHARE]
    if not answers[0]["base"]:
        template = "Nobody answered {question}"
    elif survey.variables[name].yes:
        template = "To {question}, {count} of {base} said yes ({share}{table})"
    elif len(top) > 1 and survey.is_weighted:
        template = "No answer to {question} had a larger share than {answers} ({share}{table})"
    elif len(top) > _MOST_NAMED:
        template = "No answer to {question} came from more than {count} of {base} ({share}{table})"
    elif len(top) > 1:
        template = "The commonest answers to {question} were {answers}, each from {count} of {base} ({share}{table})"
    else:
        template = "The commonest answer to {question} was {answers}, from {count} of {base} ({share}{table})"
    question = quoted(survey, name)
    if table and len(question) > _LONG_WORDING:  # the table below gives it
        question = "the next question"
    return prose(
        template + ".",
        question=question + among(answers[0]["subgroup"]),
        answers=series(f"“{row['answer']}”" for row in top),
        table=prose("{how}; {table}" if table else "{how}", how=_weighted(survey), table=Reference(table)),
        **named_share(top[0]),
    )


def across_questions(survey: Survey, shares: Sequence[Row], labels: list[str], table: str) -> Paragraph:
    """One answer's share in several questions: in each if they are few, and otherwise at the extremes."""
    rows = sorted(
        (row | {"label": label} for row, label in zip(shares, labels, strict=True) if row["base"]),
        key=lambda row: row["share"],
        reverse=True,
    )
    if not rows:
        return prose("Nobody answered the questions of {table}.", table=Reference(table))
    named = [
        prose(
            "{count} of {base} ({share}{how}) for “{label}”", label=r["label"], how=_weighted(survey), **named_share(r)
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


def named_share(row: Row) -> dict[str, Number]:
    """A row of shares under the names by which an analyst quotes them, such as `own_aware_yes_share`."""
    question = f"{row['question']} where {row['subgroup']}" if row["subgroup"] else row["question"]
    stem = f"{question}_{row['answer']}"
    return {
        "count": COUNT(row["count"], f"{stem}_count"),
        "base": COUNT(row["base"], f"{question}_base"),
        **{part: PERCENT(row[part], f"{stem}_{part}") for part in ("share", "low", "high")},
    }


def verdict(tests: pd.DataFrame, names: Sequence[str], key: str, subject: str) -> Paragraph:
    """What a family of tests found, once corrected for their number."""
    run = int(tests["p_holm"].count())
    found = [name for name, p in zip(names, tests["p_holm"], strict=True) if p < LEVEL]
    opening = prose("{table} compares {subject}.", table=Reference(key), subject=subject)
    if not run:
        return opening + prose("The answers leave nothing to test.")
    if not found:
        return opening + prose(
            "No difference is significant at the 5% level ({tests} {noun}), which does not show that there is none.",
            tests=COUNT(run, f"{key}_tests"),
            noun=plural(run, "test"),
        )
    if len(found) == run:
        subject = "The difference is" if run == 1 else "All {tests} differences are"
    else:
        subject = "{significant} of {tests} differences " + plural(len(found), "is", "are")
    return opening + prose(
        subject + " significant at the 5% level{corrected}{which}.",
        significant=COUNT(len(found), f"{key}_significant"),
        tests=COUNT(run, f"{key}_tests"),
        corrected=" after correction" if run > 1 else "",
        which=f": {series(found)}" if len(found) <= _MOST_NAMED + 1 and len(found) < run else "",
    )
