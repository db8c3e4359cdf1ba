"""The survey's free text: each theme's share, who coded it, how well they agreed, and the picked quotes."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

import pandas as pd

from ....data.document import (
    COUNT,
    PERCENT,
    Bars,
    Block,
    Figure,
    Paragraph,
    Quote,
    Reference,
    Table,
    clauses,
    numbers,
    percent,
    plural,
    prose,
    ranges,
    series,
    texts,
)
from ...questionnaire.rarity import HIDDEN
from ..store.marks import ADJUDICATED
from .agreement import COEFFICIENT, agreement_table

if TYPE_CHECKING:
    from .themes import Themes

_RELIABLE_ALPHA = 2 / 3
_NAMED_THEMES = 3
_MOST_FIGURES, _FEWEST_BARS, _MOST_BARS = 4, 3, 20
_RULES = {"unanimous": "all who marked it agreed", "majority": "more than half of those who marked it agreed"}
_METHODS = {
    "all answers": "Intervals are Wilson's.",
    "random sample": "Shares come from a random sample of the answers, with continuity-corrected Wilson intervals.",
    "sample and suggestions": "Shares correct a machine's scores for all answers by a random sample that was "
    "coded blind to them (a difference estimator), so they can differ from the coded answers' own.",
    "incomplete": "No share is given where the coded answers are neither nearly all nor a random sample.",
}


def theme_blocks(themes: "Themes") -> list[Block]:
    """The blocks of a section on the coded answers, or none if nothing is coded or quoted."""
    if themes.prevalence.empty:
        return list(_quotes(themes, themes.quotes))
    how = " (weighted)" * themes.weighted
    compared = themes.agreement[themes.agreement["answers"] > 0].merge(themes.prevalence[["question", "code", "label"]])
    blocks: list[Block] = [_coders(themes) + _reliability(compared, themes.rule) + _uncounted(themes.uncounted)]
    for place, (question, rows) in enumerate(themes.prevalence.groupby("question", sort=False)):
        wording = themes.wording[str(question)]
        blocks += [
            _findings(rows[~rows["is_net"]], str(question), wording, themes.weighted),
            _prevalence_table(rows, str(question), wording, how),
        ]
        blocks += _figure(rows[~rows["is_net"]], str(question), wording, how) if place < _MOST_FIGURES else []
        blocks += _quotes(themes, themes.quotes[themes.quotes["question"] == question])
    blocks += _quotes(themes, themes.quotes[~themes.quotes["question"].isin(themes.prevalence["question"])])
    return blocks + (
        [agreement_table(compared, themes.wording, " (unweighted)" * themes.weighted)] if len(compared) else []
    )


def _coders(themes: "Themes") -> Paragraph:
    names = _names(themes.prevalence)
    return prose(
        "Free-text answers were marked against a codebook, in which an answer can have several themes or none, "
        "by {coder_count} {coders} ({names}).",
        coder_count=COUNT(len(names)),
        coders=plural(len(names), "coder"),
        names=series(names),
    )


def _reliability(compared: pd.DataFrame, rule: str) -> Paragraph:
    if compared.empty:
        return prose("No answer was coded twice, so the reliability of the coding is unknown.")
    text = prose("A code is final where it was adjudicated or {rule}.", rule=_RULES[rule])
    alphas = compared["alpha"].dropna()
    if len(alphas):
        same = str(COEFFICIENT(alphas.min())) == str(COEFFICIENT(alphas.max()))
        text += prose(
            "Before adjudication, Krippendorff's alpha "
            + ("was {alpha_least}" if same else "ran from {alpha_least} to {alpha_greatest}")
            + " ({table}).",
            alpha_least=COEFFICIENT(alphas.min(), "theme_alpha_least"),
            alpha_greatest=COEFFICIENT(alphas.max(), "theme_alpha_greatest"),
            table=Reference("theme_agreement"),
        )
    if weak := list(dict.fromkeys(compared["label"][compared["alpha"] < _RELIABLE_ALPHA])):
        labels = series(f"“{label}”" for label in weak)
        text += prose("It was below the customary minimum of two thirds for {labels}.", labels=labels)
    unresolved = compared["unresolved"].sum()
    return text + prose(
        "In all, {unresolved_codes} {remain} unresolved." if unresolved else "No disagreement remains unresolved.",
        unresolved_codes=COUNT(unresolved),
        remain=plural(unresolved, "disagreement remains", "disagreements remain"),
    )


def _uncounted(marks: int) -> Paragraph:
    if not marks:
        return Paragraph()
    return prose(
        "The counts leave out {uncounted_marks} {noun} on responses or questions that are not analysed.",
        uncounted_marks=COUNT(marks),
        noun=plural(marks, "mark"),
    )


def _findings(rows: pd.DataFrame, question: str, wording: str, weighted: bool) -> Paragraph:
    answers, key = rows["answers"].astype(float).max(), _key(question)
    text = prose(
        "The question “{wording}” drew {answers} {noun} ({table}).",
        answers=COUNT(answers, f"{key}_answers"),
        noun=plural(answers, "answer"),
        wording=wording,
        table=Reference(f"themes_{key}"),
    )
    if pd.isna(answers):
        return prose(
            "The themes of “{wording}” are not shown, as fewer than five people's answers are coded.", wording=wording
        )
    if rows["share"].isna().all():
        return text + prose("The coding so far supports no estimate of any theme.")
    shares = (
        prose(
            "“{label}” was in {share} of the answers (95% CI [{low}, {high}])"
            if place == 0
            else "“{label}” in {share} ({low} to {high})",
            label=row["label"],
            **{part: PERCENT(row[part], f"{key}_{_key(row['code'])}_{part}") for part in ("share", "low", "high")},
        )
        for place, row in enumerate(rows.dropna(subset="share").nlargest(_NAMED_THEMES, "share").to_dict("records"))
    )
    lead = "Of the most common themes," if rows["share"].count() > _NAMED_THEMES else "The theme"
    return text + prose("{lead} {shares}{how}.", lead=lead, shares=clauses(shares), how=", weighted" * weighted)


def _prevalence_table(rows: pd.DataFrame, question: str, wording: str, how: str) -> Table:
    gaps = [numbers(gap.capitalize(), rows[gap], COUNT) for gap in ("unresolved", "uncoded") if (rows[gap] > 0).any()]
    methods = list(dict.fromkeys(rows["method"]))
    columns = (
        texts("Theme", rows["label"]),
        numbers("With theme", rows["count"], COUNT),
        numbers("Coded", rows["base"], COUNT),
        *gaps,
        numbers("Share", rows["share"], PERCENT),
        ranges("95% interval", rows["low"], rows["high"], PERCENT),
        *([texts("Basis", rows["method"])] if len(methods) > 1 else []),
    )
    answers = rows["answers"].astype(float).max()
    note = prose(
        "Base: {answers} {noun}. {coders}: {names}. {methods}{gaps}",
        answers=COUNT(answers, f"{_key(question)}_answers"),
        noun=plural(answers, "answer"),
        coders=plural(len(_names(rows)), "Coder"),
        names=series(_names(rows)),
        methods=" ".join(_METHODS[method] for method in methods),
        gaps=" Each interval is widened to cover any outcome of the answers without a final code." if gaps else "",
    )
    note += prose("A net counts the answers with any theme of its group." if rows["is_net"].any() else "")
    note += prose(HIDDEN if "hidden" in rows and rows["hidden"].any() else "")
    note = prose(HIDDEN) if pd.isna(answers) else note
    return Table(f"themes_{_key(question)}", f"Themes in the answers to “{wording}”{how}", columns, note)


def _figure(rows: pd.DataFrame, question: str, wording: str, how: str) -> list[Figure]:
    if len(top := rows.dropna(subset="share").nlargest(_MOST_BARS, "share")) < _FEWEST_BARS:
        return []
    name, key = "Share of answers", f"themes_{_key(question)}"
    labels, shares, lows, highs = (top[column].tolist() for column in ("label", "share", "low", "high"))
    bars = Bars(labels, {name: shares}, "Theme", name, percent(0), {name: (lows, highs)})
    alt = f"Bars of each theme's share, led by “{labels[0]}” at {PERCENT(shares[0])}."
    note = prose("Base: as in {table}. Lines are 95% intervals.", table=Reference(key))
    return [Figure(f"{key}_figure", f"The commonest themes in the answers to “{wording}”{how}", alt, (bars,), note)]


def _quotes(themes: "Themes", quotes: pd.DataFrame) -> Iterator[Quote]:
    labels = dict(zip(themes.prevalence["code"], themes.prevalence["label"], strict=True))
    for respondent, code, text in quotes[["respondent", "code", "text"]].to_numpy():
        yield Quote(text, f"Respondent {respondent}" + (f", on “{labels[code]}”" if code in labels else ""))


def _names(rows: pd.DataFrame) -> list[str]:
    return sorted({name for names in rows["coders"] for name in names} - {ADJUDICATED})


def _key(name: str) -> str:
    return re.sub(r"\W", "_", name)
