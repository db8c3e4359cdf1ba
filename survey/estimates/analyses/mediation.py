"""How much of a treatment's effect runs through mediators: the paths, and the direct, indirect and total effects."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd

from ....data import document as doc
from ....data.document import COUNT, Block, Paragraph, Reference, numbers, prose
from ....data.document.numbers import MISSING
from ....data.errors import InputError
from ....data.study.settings import validated
from ....data.tables import cell_text
from ...settings.mediation import MediationSettings
from ..estimators.inference import Row, Significance
from ..estimators.mediation import ends_at_zero
from ..estimators.monte_carlo import chosen_seed
from ..sources.asked import Asked
from ..sources.opening import DataSource, as_names, open_variables
from ..variables.variables import Variables
from ..variables.variates import NotEstimableError
from .analysis import Analysis, Jobs, as_tidy, published
from .apa import as_sentence, ci_clause, in_turn, statistic_clause
from .mediation_effects import mediated_effects
from .wording import among, dots_of, interval, precise_enough

_ASSUMED = (
    "To read these effects as causal, one must assume that nothing left out of the model sways two of the treatment, "
    "the mediators and the outcome (randomising the treatment does not ensure this for a mediator and the outcome); "
    "that each mediator comes before the outcome, is measured without error and sways no other mediator; and that "
    "the effects are linear, with no interaction of treatment and mediator."
)
_CLEAR, _BORDERLINE, _NOT_CLEAR = "significant", "borderline", "not significant"
_UNTESTED = "not tested (no interval)"
_MOST_LEVELS_IN_FULL = 2


def mediate(
    data: DataSource,
    outcome: str,
    treatment: str,
    mediators: Sequence[str] | str,
    wave: str | None = None,
    *,
    covariates: Sequence[str] | str = (),
    reference: object = "",
    resamples: int = 5000,
    errors: str = "HC3",
    seed: int | None = None,
    weights: str | None = None,
    person: str | None = None,
    **reading: Any,
) -> "Mediation":
    """Split a treatment's effect into the part that runs through each mediator, and the rest.

    Args:
        data, wave, weights, person, reading: See `altruism.survey`.
        outcome: The question to explain.
        treatment: The cause: a number, or a question with levels, such as the arm.
        mediators: One or more questions that the effect may run through, side by side.
        covariates: What every path is adjusted for.
        reference: The treatment's level to compare with. By default, its commonest.
        resamples: The size of the bootstrap. With `person`, whole people are resampled.
        errors: The standard errors of unweighted paths: "HC3" or "classical".
        seed: The seed of the bootstrap. By default the study's, or 0.

    Returns:
        A `Mediation`, whose `tidy()` has the paths and the indirect, direct and total effects.

    Example:
        >>> frame = pd.DataFrame({"dose": [0, 0, 1, 1] * 9, "calm": [1, 3, 3, 5] * 9, "sleep": [5, 7, 9, 9] * 9})
        >>> mediate(frame, "sleep", "dose", "calm").tidy().set_index("term")["estimate"].round(2).to_dict()
        {'a': 2.0, 'b': 0.5, 'indirect': 1.0, 'direct': 2.0, 'total': 3.0}
    """
    given = {"outcome": [outcome], "treatment": treatment, "reference": cell_text(reference)}
    given |= {"mediators": as_names(mediators), "covariates": as_names(covariates)}
    settings = validated(MediationSettings, given | {"resamples": resamples, "errors": errors}, "The mediation")
    variables = open_variables(data, settings.variables, wave=wave, weights=weights, person=person, **reading)
    try:
        return published(_mediated(variables, settings, chosen_seed(seed, variables.seed)))[0]
    except NotEstimableError as error:
        raise NotEstimableError(f"There is no mediation model, as {error}.") from None


def _mediated(variables: Variables, settings: MediationSettings, seed: int) -> "Mediation":
    effects, errors = mediated_effects(variables, settings := _with_exact_names(variables, settings), seed)
    return Mediation(variables=variables, settings=settings, errors=errors, effects=effects)


def _with_exact_names(variables: Variables, settings: MediationSettings) -> MediationSettings:
    single = {"outcome": list(map(variables.name, settings.outcome)), "treatment": variables.name(settings.treatment)}
    several = {part: variables.matching(getattr(settings, part)) for part in ("mediators", "covariates")}
    names = (settings := settings.model_copy(update=single | several)).variables
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"{twice[0]!r} can be only one of the outcome, the treatment, a mediator and a covariate.")
    return settings


def _verdict(row: Row) -> str:
    if pd.isna(row["low"]):
        return _UNTESTED
    if ends_at_zero(row["tail"], row["usable"]):
        return _BORDERLINE
    return _CLEAR if row["low"] > 0 or row["high"] < 0 else _NOT_CLEAR


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Mediation(Analysis):
    """`tidy()` has a row for each `effect`: the paths "a" and "b", then "indirect", "direct" and "total".

    Path a leads from the treatment to a `mediator`, and b from there to the outcome. An indirect effect with no
    mediator is that through all. A treatment with levels has its effects for each `level`, against the `reference`.
    An indirect effect has the percentile interval of its `resamples`, and no p. It is `borderline` if an end of the
    interval is within Monte Carlo error of zero.
    """

    section, setting = "Models", "mediation"
    settings: MediationSettings
    errors: str
    effects: pd.DataFrame

    @classmethod
    def declared(cls, asked: Asked) -> Jobs:
        for each in asked.settings.mediation:
            for settings in (each.model_copy(update={"outcome": [outcome]}) for outcome in each.outcome):
                if variables := asked.rows_for(settings, *settings.variables):
                    yield partial(_mediated, variables, settings, variables.seed)

    def tidy(self) -> pd.DataFrame:
        rows = self.effects
        own = rows.assign(borderline=ends_at_zero(rows["tail"].to_numpy(float), rows["usable"].to_numpy(float)))
        return as_tidy(own.drop(columns=["tail", "usable", "errors"]), map(self._term, self._rows), "estimate")

    def findings(self) -> list[Paragraph]:
        return [self._sentences(in_full=False)]

    def blocks(self) -> list[Block]:
        text, table = self._sentences(in_full=True), self._table()
        if self._has_many_levels:
            return [text, self._by_level(table), replace(table, key=f"{self._key}_paths", workbook_only=True)]
        if not (figure := self.figure()):
            return [text, table]
        return [text + prose("{figure} plots the effects.", figure=Reference(figure.key)), table, figure]

    def figure(self) -> doc.Figure | None:
        if (rows := self.effects.query("effect not in ('a', 'b')").dropna(subset="low")).empty:
            return None
        labels = map(self._label, rows.to_dict("records"))
        dots = dots_of(labels, rows[["estimate", "low", "high"]], "Effect", "Estimate", self._shown, no_effect=0)
        note = prose("Base and assumptions: as in {table}. Lines are 95% intervals.", table=Reference(self._key))
        alt = "The indirect, direct and total effects, each with its interval."
        return doc.Figure(f"{self._key}_figure", self.caption(f"Effects {self._subject}"), alt, (dots,), note)

    @property
    def _key(self) -> str:
        return f"mediation_{self.position}"

    @property
    def _rows(self) -> list[Row]:
        return self.effects.to_dict("records")

    @property
    def _shown(self) -> doc.Format:
        return precise_enough(self.effects["se"])

    @property
    def _subject(self) -> str:
        treatment, outcome = map(self.variables.quoted, (self.settings.treatment, *self.settings.outcome))
        return f"of {treatment} on {outcome}{among(self.subgroup)}"

    @property
    def _has_contrasts(self) -> bool:
        return len(set(self.effects["level"]) - {""}) > 1

    @property
    def _has_many_levels(self) -> bool:
        return len(set(self.effects["level"]) - {""}) > _MOST_LEVELS_IN_FULL

    def _term(self, row: Row) -> str:
        through = f"[{row['mediator']}]" if row["mediator"] and len(self.settings.mediators) > 1 else ""
        level = f":{self.settings.treatment}[{row['level']}]" if row["level"] and self._has_contrasts else ""
        return row["effect"] + through + level

    def _through(self, row: Row) -> str:
        return self.variables.quoted(row["mediator"]) if row["mediator"] else "all mediators"

    def _label(self, row: Row) -> str:
        quoted, settings, mediator = self.variables.quoted, self.settings, self._through(row)
        label = {
            "a": f"Path a: {quoted(settings.treatment)} to {mediator}",
            "b": f"Path b: {mediator} to {quoted(settings.outcome[0])}",
            "indirect": f"Indirect, through {mediator}",
            "direct": "Direct",
            "total": "Total",
        }[row["effect"]]
        return label + (f" ({row['level']})" if row["level"] and self._has_contrasts else "")

    def _sentences(self, in_full: bool) -> Paragraph:
        """The effects of each level that is shown. In brief, many levels go without their sizes."""
        shown = [row for row in self._rows if row["effect"] not in ("a", "b") and not row["hidden"]]
        about = {"subject": self._subject, "table": Reference(self._key)}
        if not shown:
            line = "The effects {subject} are hidden, to protect a group of fewer than five people ({table})."
            return prose(line, **about)
        text = prose("A mediation analysis ({table}) tested for an indirect effect {subject}.", **about)
        if self._has_many_levels:
            indirect = [row for row in shown if row["effect"] == "indirect"]
            for mediator in dict.fromkeys(row["mediator"] for row in indirect):
                text += self._across_levels([row for row in indirect if row["mediator"] == mediator], in_full)
        for level in () if self._has_many_levels else dict.fromkeys(row["level"] for row in shown):
            *indirect, direct, total = (row for row in shown if row["level"] == level)
            first, *others = map(self._indirect_clause, indirect)
            opening = f"for “{level}” against “{total['reference']}”, " * bool(level)
            text = sum(
                map(
                    as_sentence, [prose("{opening}{first}", opening=opening, first=first) if level else first, *others]
                ),
                text,
            )
            clauses = {row["effect"]: self._tested_clause(row) for row in (direct, total)}
            text += prose("The direct effect was {direct}, and the total effect {total}.", **clauses)
        if _BORDERLINE in map(_verdict, shown):
            text += prose("A borderline interval ends too near zero for the resamples to tell on which side.")
        return text

    def _across_levels(self, rows: Sequence[Row], with_sizes: bool) -> Paragraph:
        """For which levels the effect through one mediator was significant."""

        def level(row: Row) -> Paragraph:
            key = f"{self._key}_{self._term(row)}"
            value, ends = self._shown(row["estimate"], key), ci_clause(row["low"], row["high"], self._shown, key)
            size = " (*ab* = {value}, {ends})" if with_sizes and _verdict(row) == _CLEAR else ""
            return prose("“{level}”" + size, level=row["level"], value=value, ends=ends)

        said = (
            prose("{verdict} for {levels}", verdict=verdict, levels=doc.clauses(map(level, own)))
            for verdict in (_CLEAR, _BORDERLINE, _NOT_CLEAR, _UNTESTED)
            if (own := [row for row in rows if _verdict(row) == verdict])
        )
        if (verdicts := set(map(_verdict, rows))) == {_NOT_CLEAR} or (verdicts == {_CLEAR} and not with_sizes):
            said = [prose("significant for " + ("each" if _CLEAR in verdicts else "none") + " of the levels shown")]
        line = "Against “{reference}”, the effect through {mediator} was {said}."
        return prose(line, reference=rows[0]["reference"], mediator=self._through(rows[0]), said=in_turn(said))

    def _by_level(self, table: doc.Table) -> doc.Table:
        """The effects with a column for each level, which leaves the paths to the workbook."""
        shown, cells = self._shown, defaultdict(dict)
        for row in (row for row in self._rows if row["effect"] not in ("a", "b")):
            cell = f"{shown(row['estimate'])} [{shown(row['low'])}, {shown(row['high'])}]"
            cells[row["level"]][self._label(row | {"level": ""})] = MISSING if row["hidden"] else cell
        columns = [doc.texts("Effect", next(iter(cells.values())))]
        columns += [doc.texts(level, own.values()) for level, own in cells.items()]
        note = prose("Brackets hold 95% intervals. The paths are in the workbook, and in the CSV.") + table.note
        return replace(table, columns=tuple(columns), note=note)

    def _indirect_clause(self, row: Row) -> Paragraph:
        key = f"{self._key}_{self._term(row)}"
        return prose(
            "the indirect effect through {mediator} was "
            + ("{value} (no interval)" if pd.isna(row["low"]) else "{verdict}, *ab* = {value}, {ends}"),
            value=self._shown(row["estimate"], key),
            mediator=self._through(row),
            ends=ci_clause(row["low"], row["high"], self._shown, key),
            verdict=_verdict(row),
        )

    def _tested_clause(self, row: Row) -> Paragraph:
        value = self._shown(row["estimate"], key := f"{self._key}_{self._term(row)}")
        if not row["se"] > 0:
            return prose("{value}", value=value)
        test = statistic_clause(Significance("t", row["estimate"] / row["se"], row["df"], p=row["p"]), key)
        ends = ci_clause(row["low"], row["high"], self._shown, key)
        return prose("{value}, {ends}, {test}", value=value, test=test, ends=ends)

    def _table(self) -> doc.Table:
        rows, shown = self.effects, precise_enough(self.effects["se"], 3)
        columns = (
            doc.texts("Path or effect", map(self._label, self._rows)),
            numbers("Estimate", rows["estimate"], shown),
            numbers("SE", rows["se"], shown),
            interval(rows, shown),
            numbers("p", rows["p"], doc.P_VALUE),
        )
        note = self._model_note() + self._bootstrap_note() + prose(_ASSUMED)
        return self.table(self._key, f"Mediation of the effect {self._subject}", columns, note, rows["hidden"])

    def _model_note(self) -> Paragraph:
        settings, quoted = self.settings, self.variables.quoted
        base = self.effects["base"].astype(float).max()
        note = prose(
            "Base: " + ("those" if pd.isna(base) else "the {base}") + "{whose} answered every question. "
            "Paths are linear regressions{adjusted}, with {errors} standard errors.",
            whose=" rows in which people" if self.variables.design.repeats_people else " who",
            base=COUNT(base, f"{self._key}_base"),
            adjusted=f", adjusted for {doc.series(map(quoted, settings.covariates))}" if settings.covariates else "",
            errors=self.errors,
        )
        if reference := self.effects["reference"].max():
            which = "each level" if self._has_contrasts else f"“{self.effects['level'].max()}”"
            note += prose("Effects are of {which} against “{reference}”.", which=which, reference=reference)
        elif (self.effects["effect"] == "a").any():
            note += prose("Effects are for each unit more of {treatment}.", treatment=quoted(settings.treatment))
        if binary := [quoted(name) for name in (*settings.mediators, *settings.outcome) if self.variables[name].yes]:
            note += prose("In {names}, Yes counts as 1 and No as 0.", names=doc.series(binary))
        return note

    def _bootstrap_note(self) -> Paragraph:
        if (rows := self.effects.dropna(subset="resamples")).empty:
            return Paragraph()
        drawn = rows["resamples"].max()
        line = "Indirect effects have percentile intervals from {resamples} bootstrap resamples of people."
        if rows["usable"].min() < drawn:
            line += " Resamples that cannot estimate an effect, as they lack a small group, are left out of it."
        return prose(line, resamples=COUNT(drawn, f"{self._key}_resamples"))
