"""How variables go together, each two among those who answered both."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ....data import document as doc
from ....data.document import CORRELATION, COUNT, Block, Paragraph, numbers, prose, texts
from ....data.errors import InputError, find_name
from ..disclosure.correlations import correlated
from ..disclosure.people import ABOUT
from ..estimators.inference import Row, t_test
from ..estimators.means import ranks
from ..sources.asked import Asked
from ..sources.opening import DataSource, as_names, open_variables
from ..sources.repeated import repeated_for
from ..variables.design import Design, ratio
from ..variables.variables import Variables
from .analysis import Analysis, Jobs, as_tidy, frame_of, published, with_holm
from .apa import ci_clause, degrees, p_clause
from .family_findings import family_findings
from .wording import HOLM, MOST_FINDINGS, among, dots_of, interval, p_columns, wording

_MOST_DOTS = 21


def correlate(
    data: DataSource,
    questions: Sequence[str],
    method: str = "pearson",
    wave: str | None = None,
    *,
    weights: str | None = None,
    person: str | None = None,
    **reading: Any,
) -> "Correlations":
    """Correlate each pair of questions.

    Args:
        data, wave, weights, person, reading: See `altruism.survey`.
        questions: Two or more numbers, ratings or yes-or-no questions.
        method: "pearson" or "spearman".

    Returns:
        A `Correlations`, whose `tidy()` has a row for each pair.

    Example:
        >>> frame = pd.DataFrame({"age": [20, 30, 40, 50, 60], "trust": [1, 3, 2, 5, 4]})
        >>> correlate(frame, ["age", "trust"]).tidy()["estimate"].round(2).tolist()
        [0.8]
    """
    variables = open_variables(data, as_names(questions), wave=wave, weights=weights, person=person, **reading)
    if len(names := variables.matching(as_names(questions))) < 2:
        raise InputError("A correlation needs two questions or more.")
    return published(_correlated(variables, names, find_name("method", method, ["pearson", "spearman"])))[0]


def _correlated(variables: Variables, names: Sequence[str], method: str) -> "Correlations":
    rows = []
    for first, second in itertools.combinations(names, 2):
        both = ~np.isnan(variables[first].numbers + variables[second].numbers)
        design = variables.design.take(both)
        sides = [variables[name].numbers[both] for name in (first, second)]
        x, y = (ranks(side, design) for side in sides) if method == "spearman" else sides
        labels = {"first": first, "second": second, "method": method, "base": len(x)}
        people = (
            correlated(variables, name, np.flatnonzero(both), [other]) for name, other in ((first, y), (second, x))
        )
        about = {"subgroup": variables.subgroup, ABOUT: sum(people, ())}
        rows.append(labels | _correlation(x, y, design, method) | about)
    return Correlations(variables=variables, pairs=with_holm(frame_of(rows)))


def _correlation(x: np.ndarray, y: np.ndarray, design: Design, method: str) -> Row:
    """The interval is Fisher's, with Bonett and Wright's variance for ranks, and a linearised one under a design."""
    if (size := design.people) < 4 or not (np.ptp(x) and np.ptp(y)):
        return dict.fromkeys(("r", "low", "high", "p", "df"), np.nan)
    weights = design.weights / design.weights.sum()
    x, y = (side - weights @ side for side in (x, y))
    x, y = (side / np.sqrt(weights @ side**2) for side in (x, y))
    r = float(np.clip(weights @ (x * y), -1 + 1e-15, 1 - 1e-15))
    if not design.is_simple:
        influence = weights * (x * y - r * (x**2 + y**2) / 2) / (1 - r**2)
        z = test = t_test(
            np.arctanh(r), np.sqrt(design.correction * design.products(influence[:, None])[0, 0]), size - 2
        )
    else:
        z = t_test(np.arctanh(r), np.sqrt((1 + r**2 / 2 if method == "spearman" else 1) / (size - 3)), np.inf)
        test = t_test(r, np.sqrt(ratio(1 - r**2, size - 2)), size - 2)
    return {"r": r, "low": float(np.tanh(z.low)), "high": float(np.tanh(z.high)), "p": float(test.p), "df": size - 2.0}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Correlations(Analysis):
    """`pairs` has a row for each two questions: `r` with its interval, `p`, and Holm's p over all the pairs."""

    section, setting = "Comparisons", "correlation"
    pairs: pd.DataFrame

    @classmethod
    def declared(cls, asked: Asked) -> Jobs:
        for settings in asked.settings.correlation:
            is_repeated = repeated_for(settings.questions, asked.settings.repeated)
            names = settings.questions if is_repeated else asked.among(*settings.questions)
            if len(names) > 1 and (variables := asked.rows_for(settings, *names)):
                names = variables.matching(names)
                yield partial(_correlated, variables, names, settings.method)

    def tidy(self) -> pd.DataFrame:
        return as_tidy(self.pairs, self.pairs["first"] + " with " + self.pairs["second"], "r")

    def blocks(self) -> list[Block]:
        rows, variables, key = self.pairs, self.variables, self._key
        columns = (
            texts("Question", wording(variables, rows["first"])),
            texts("With", (variables.texts[name] for name in rows["second"])),
            numbers("Base", rows["base"], COUNT),
            numbers("r", rows["r"], CORRELATION),
            interval(rows, CORRELATION),
            *p_columns(rows),
        )
        caption = f"{rows['method'].iloc[0].capitalize()} correlations{among(self.subgroup)}"
        note = prose("Base: those who answered both questions. " + HOLM)
        if variables.design.repeats_people:
            note += prose("The base counts rows. Tests are clustered by person, and their df count people.")
        table = self.table(key, caption, columns, note, rows["hidden"])
        if rows["hidden"].all():
            return [prose("The correlations are hidden, to protect a group of fewer than five people.")]
        if rows["r"].isna().all():
            return [prose("Too few people answered, or their answers do not vary, so there is no correlation.")]
        strongest = rows.sort_values("r", key=abs, ascending=False).iloc[0].to_dict()
        text = prose(
            "{finding} ({table}).",
            finding=self._finding(strongest, key, "strongest " * (len(rows) > 1)),
            table=doc.Reference(key),
        )
        return [text, table]

    def findings(self) -> list[Paragraph]:
        def said(row: Row) -> Paragraph:
            return self._finding(row, f"{self._key}_{row['first']}_{row['second']}")

        first, second = (self.pairs[side].map(self.variables.quoted) for side in ("first", "second"))
        tests = self.pairs.assign(name=first + " with " + second)
        return family_findings(tests, self._key, "the correlations", said, MOST_FINDINGS)

    @property
    def _key(self) -> str:
        return f"correlations_{self.position}"

    def _finding(self, row: Row, name: str, which: str = "") -> Paragraph:
        return prose(
            "The {which}{ranks}correlation{comma} of {first} with {second}{subgroup}{rows} was "
            "*r*({df}) = {r}, {interval}, {p}",
            which=which,
            ranks="rank " * (row["method"] == "spearman"),
            **{side: self.variables.quoted(row[side]) for side in ("first", "second")},
            comma="," * bool(which),
            subgroup=among(self.subgroup) + "," * bool(which or self.subgroup),
            rows=prose(" over {n} rows, with errors clustered by person,", n=COUNT(row["base"], f"{name}_rows"))
            if self.variables.design.repeats_people
            else "",
            df=degrees(row["df"]),
            r=CORRELATION(row["r"], f"{name}_r"),
            interval=ci_clause(row["low"], row["high"], CORRELATION, name),
            p=p_clause(row["p"], name),
        )

    def figure(self) -> doc.Figure:
        if len(rows := self.tidy()) > _MOST_DOTS:
            names = list(dict.fromkeys([*rows["first"], *rows["second"]]))
            half = rows.pivot(index="first", columns="second", values="estimate").reindex(index=names, columns=names)
            values = np.where(np.eye(len(names)), 1, np.fmax(half.to_numpy(), half.to_numpy().T))
            labels = [self.variables.texts[name] for name in names]
            grid = doc.Heatmap(values[::-1].tolist(), labels, labels[::-1], "", "", "r", CORRELATION)
            return doc.Figure("correlations", self.caption("Correlations"), "A heat map of the correlations.", (grid,))
        pairs = rows["first"].map(self.variables.texts) + " with " + rows["second"].map(self.variables.texts)
        dots = dots_of(pairs, rows[["estimate", "low", "high"]], "Pair", "r", CORRELATION, no_effect=0)
        return doc.Figure("correlations", self.caption("Correlations"), "Each correlation with its interval.", (dots,))
