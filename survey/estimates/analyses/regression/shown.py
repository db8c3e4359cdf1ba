"""A model's coefficients in tables and a figure, and what a reader must know of its fit."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from .....data import document as doc
from .....data.document import COUNT, Format, Paragraph, Reference, numbers, prose, series, texts
from ....question import PERSON
from ...estimators.formulas import INTERCEPT, ColumnFactor
from ...estimators.models import Cases
from ..apa import effect_columns
from ..null_results import limit_columns
from ..wording import MEAN, df_format, dots_of, once, other_answers, precise_enough
from .fitted import factor_label, factor_quoted

if TYPE_CHECKING:
    from .result import Regression

_EVENTS_PER_TERM = 10
_MOST_LOG_ODDS = 100
"""No axis can hold an odds ratio beyond this."""
_ERRORS = {
    "HC3": "Robust (HC3) standard errors",
    "classical": "Classical standard errors",
    "Wald": "Wald intervals",
    "design-based": "Design-based standard errors",
    "clustered": "Standard errors are clustered by {clusters}",
    "Satterthwaite": "Fitted by REML, with Satterthwaite's degrees of freedom",
    "Laplace": "Fitted by Laplace's approximation, with Wald intervals",
}
_IN_INTERACTION = "A predictor in an interaction has its coefficient where its partner is zero or at its reference."
_SINGULAR = (
    "The fit is singular: the data cannot tell all the random terms apart, so a variance is zero or a correlation is "
    "±1. The coefficients can be used, and a model with fewer random terms will fit as well."
)


@dataclass(frozen=True, eq=False)
class ShownModel:
    found: "Regression"
    cases: Cases

    @cached_property
    def slopes(self) -> pd.DataFrame:
        terms = self.found.terms
        return terms[terms["term"] != INTERCEPT].dropna(subset="p")

    @property
    def is_mixed(self) -> bool:
        return not self.found.random.empty

    @property
    def kind(self) -> str:
        return f"{self.found.model} {'mixed model' if self.is_mixed else 'regression'}"

    @property
    def _effect_parts(self) -> list[str]:
        return effect_columns(bool(self.found.family.ratio))

    def label(self, parts: Sequence[ColumnFactor]) -> str:
        """An interaction goes without the references, which its main effects give."""
        own = ((factor_label(self.found.variables, name), level) for name, level, _ in parts)
        named = [label if level in ("", label) else f"{label}: {level}" for label, level in own]
        against = f", against {parts[0].reference}" if len(parts) == 1 and parts[0].reference else ""
        return " × ".join(named) + against if parts else "Intercept"

    def cautions(self) -> Paragraph:
        found, text = self.found, prose(_SINGULAR if self.found.is_singular else "")
        if self.cases.groupings and not self.is_mixed:
            text += prose(
                "A mixed model takes no {what}, so this one has no random terms, and its errors are clustered by "
                "{clusters} instead.",
                what="sampling weights" if found.weighted else "ordinal outcome",
                clusters=self._clusters,
            )
        rarer = min(found.events, found.base - found.events)
        if found.family.is_binary and rarer < _EVENTS_PER_TERM * len(self.slopes):
            text += prose("The rarer outcome has fewer than ten cases for each term, so the estimates are rough.")
        return text

    @property
    def _clusters(self) -> str:
        return PERSON if (name := self.cases.clusters) == PERSON else f"“{name}”"

    def table(self) -> doc.Table:
        found, terms = self.found, self.found.terms
        # Each term has the decimals that its own unit needs.
        family, formats = found.family, [precise_enough([se], 3) for se in terms["se"]]
        effects = [precise_enough([se]) for se in terms["se"]] if family.ratio else formats
        value, low, high = (list(map(Format.__call__, effects, terms[part])) for part in self._effect_parts)
        columns = (
            texts("Term", map(self.label, terms["parts"])),
            doc.Column(family.estimate, tuple(map(Format.__call__, formats, terms["estimate"]))),
            doc.Column("SE", tuple(map(Format.__call__, formats, terms["se"]))),
            *([doc.Column(family.ratio, tuple(value))] if family.ratio else []),
            doc.Column("95% interval", tuple(map(doc.Range, low, high))),
            *([numbers("df", terms["df"], df_format(terms["df"]))] if found.errors == "Satterthwaite" else []),
            numbers("p", terms["p"], doc.P_VALUE),
            *limit_columns(
                terms, precise_enough(terms["se"], 3), found.settings.bound, ", log odds" * bool(family.ratio)
            ),
        )
        caption = f"{self.kind.capitalize()} of {found.subject}"
        return found.table(found.key, caption, columns, sum(self.notes(), self._base()) + self._ends(), terms["hidden"])

    def group_counts(self) -> dict[str, int]:
        """How many people, or values of other grouping variables, its rows come from, if they have several each."""
        counts = {
            "people" if own.name == PERSON else f"values of {factor_quoted(self.found.variables, own.name)}": len(
                np.unique(own.keys)
            )
            for own in self.cases.groupings
        }
        return counts or ({"people": self.cases.design.people} if self.cases.design.repeats_people else {})

    def _base(self) -> Paragraph:
        found, groups = self.found, [f"{count:,} {noun}" for noun, count in self.group_counts().items()]
        has_summary = not found.summary["hidden"].item() and (found.family.ratio or not self.is_mixed)
        return prose(
            ("Base: {base} rows from {groups}." if groups else "Base: the {base} who answered every question.")
            + f" {found.family.note}." * bool(has_summary),
            base=COUNT(found.base, f"{found.key}_base"),
            groups=series(groups),
            events=COUNT(found.events, f"{found.key}_events"),
            r_squared=doc.CORRELATION(found.r_squared, f"{found.key}_r_squared"),
        )

    def notes(self) -> list[Paragraph]:
        """How to read the coefficients."""
        found, terms = self.found, self.found.terms
        wanted = {
            _ERRORS[found.errors] + "; *p* is not corrected.": True,
            "A number's coefficient is for each unit more.": any(not p.level for own in terms["parts"] for p in own),
            _IN_INTERACTION: any(len(parts) > 1 for parts in terms["parts"]),
            "Any level of fewer than five people is in the model, and may have no row.": (
                found.summary["hidden"].item() and any(own.reference is not None for own in self.cases.factors.values())
            ),
            "A term that rests on one person has no robust standard error.": any(terms["se"].isna() & ~terms["hidden"]),
        }
        return [prose(line, clusters=self._clusters) for line, applies in wanted.items() if applies]

    def _ends(self) -> Paragraph:
        found = self.found
        if found.outcome not in found.variables or found.family.has_thresholds:
            return Paragraph()
        if found.answer:
            return other_answers(found.variables[found.outcome], found.answer)
        ends = found.variables[found.outcome].ends
        return prose("The outcome counts from {ends}." if ends else "", ends=ends)

    @cached_property
    def random(self) -> pd.DataFrame:
        """The standard deviations and correlations, with each `group` and `term` in words."""
        found, rows = self.found, self.found.random
        labels = dict(zip(found.terms["term"], map(self.label, found.terms["parts"]), strict=True))
        labels[INTERCEPT] = "Intercept"
        terms = [
            " with ".join(labels.get(term, "A rare level") for term in pair if term)
            for pair in rows[["term", "with"]].to_numpy()
        ]
        groups = [found.variables.texts.get(group, group) for group in map(str, rows["group"])]
        return rows.assign(group=groups, term=terms, is_sd=rows["with"] == "")

    def random_tables(self) -> list[doc.Table]:
        found, rows = self.found, self.random
        if rows["estimate"].isna().all():
            return []
        is_sd = rows["is_sd"]
        columns = [
            texts("Varies by", once(rows["group"])),
            texts("Term", rows["term"]),
            numbers("SD", rows["estimate"].where(is_sd), precise_enough(rows["estimate"][is_sd] / 10)),
            *([] if is_sd.all() else [numbers("Correlation", rows["estimate"].mask(is_sd), doc.CORRELATION)]),
        ]
        note = prose("In log odds." if found.family.ratio else "In the outcome's units.")
        return [found.table(f"{found.key}_random", f"Random effects on {found.subject}", columns, note)]

    def threshold_tables(self) -> list[doc.Table]:
        found, rows = self.found, self.found.thresholds
        if rows["estimate"].isna().all():
            return []
        shown, caption = precise_enough(rows["se"], 3), f"Thresholds of {found.subject}"
        columns = (
            texts("Between", rows["term"]),
            numbers("Log odds", rows["estimate"], shown),
            numbers("SE", rows["se"], shown),
        )
        note = prose("The log odds of the lower answer or below, where all the terms are zero.")
        return [found.table(f"{found.key}_thresholds", caption, columns, note, workbook_only=True)]

    def figure(self) -> doc.Figure | None:
        slopes = self.slopes
        if self.found.family.ratio:
            slopes = slopes[slopes[["low", "high"]].abs().max(axis="columns") < _MOST_LOG_ODDS]
        if slopes.empty:
            return None
        found, labels = self.found, list(map(self.label, slopes["parts"]))
        ratio, name = bool(found.family.ratio), found.family.ratio or "Coefficient"
        dots = dots_of(labels, slopes[self._effect_parts], "Term", name, MEAN, no_effect=int(ratio), log_x=ratio)
        note = prose("Base: as in {table}. Lines are 95% intervals.", table=Reference(found.key))
        alt = f"The {name.lower()} of each of {len(labels)} terms, with its interval."
        return doc.Figure(f"{found.key}_figure", found.caption(f"{name}s for {found.subject}"), alt, (dots,), note)
