"""Questions' shares by group, with a test of each."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, product
from typing import Any

import pandas as pd

from ....data import document as doc
from ....data.document import CORRELATION, COUNT, Block, Paragraph, numbers, prose, texts
from ....data.errors import slug
from ..disclosure.people import ABOUT, each_choice, each_group, large_groups, tested
from ..estimators.differences import choice_tests, tested_base
from ..estimators.inference import LEVEL, Row, Significance
from ..estimators.shares import shares_of
from ..sources.asked import Asked
from ..sources.opening import DataSource, as_names, open_variables
from ..variables.variables import MOST_GROUPS, Variables
from .analysis import Analysis, Jobs, as_tidy, frame_of, published, with_holm
from .apa import degrees, statistic_clause
from .family_findings import family_findings
from .wording import HOLM, MEAN, among, each, leading, once, p_columns, share_columns

_MOST_SERIES, _MOST_PANELS = 8, 12


def crosstab(
    data: DataSource,
    question: str | Sequence[str],
    by: str | Sequence[str],
    wave: str | None = None,
    *,
    weights: str | None = None,
    person: str | None = None,
    **reading: Any,
) -> "Crosstabs":
    """Give the share of each answer in each group, and test whether the groups differ.

    Args:
        data, wave, weights, person, reading: See `altruism.survey`.
        question: One question or several.
        by: The question whose answers are the groups, or several.

    Returns:
        A `Crosstabs`, whose `tidy()` has a row for each group and answer.

    Example:
        >>> frame = pd.DataFrame({"arm": ["a", "a", "b", "b"], "agrees": [True, False, True, True]})
        >>> crosstab(frame, "agrees", by="arm").tidy().query("term == 'True'")["estimate"].tolist()
        [0.5, 1.0]
    """
    questions, groups = as_names(question), as_names(by)
    variables = open_variables(data, [*questions, *groups], wave=wave, weights=weights, person=person, **reading)
    questions, groups = variables.matching(questions), variables.matching(groups)
    return published(_crossed(variables, [(variables, name, group) for name in questions for group in groups]))[0]


def _crossed(everyone: Variables, wanted: Iterable[tuple[Variables, str, str]]) -> "Crosstabs":
    shares, tests = [], []
    for variables, name, by in wanted:
        variate, groups, design = variables[name].as_levels(MOST_GROUPS), variables.groups(by), variables.design
        groups.require_groups()
        labels, subgroup = {"question": variate.name, "by": groups.name}, {"subgroup": variables.subgroup}
        table = shares_of(variate.shown, design, groups.shown)
        people = each_group(variables, variate.name, groups.shown)
        choices = each_choice(variables, variate.shown, groups)
        for place, (group, own) in enumerate(zip(groups.shown.choices, people, strict=True)):
            for row, others in zip(table.rows(place), choices, strict=True):
                shares.append(labels | {"group": group} | row | subgroup | {ABOUT: (own, *others)})
        large = large_groups(groups, each_group(variables, variate.name, groups) if groups.withheld else people)
        counted = table if large is table.by and variate is table.variate else shares_of(variate, design, large)
        about, base = {ABOUT: (*tested(people, large), *chain(*choices))}, tested_base(counted)
        for box, test in choice_tests(counted, variables.seed).items():
            tests.append(labels | {"answer": box, "base": base} | test._asdict() | subgroup | about)
    return Crosstabs(
        variables=everyone,
        shares=frame_of(
            shares, ["question", "by", "group", "answer", "count", "base", "share", "low", "high", "subgroup"]
        ),
        tests=with_holm(frame_of(tests, ["question", "by", "answer", "base", *Significance._fields, "subgroup"])),
    )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Crosstabs(Analysis):
    """`shares` has a row for each group and answer, with Wilson's interval.

    `tests` has one for each question and `by`, or for each box where people give several answers. Its `effect` is
    Cramér's V. `tidy()` has the shares, each with the `p` of its test.
    """

    section, setting = "Comparisons", "crosstab"
    shares: pd.DataFrame
    tests: pd.DataFrame

    @classmethod
    def declared(cls, asked: Asked) -> Jobs:
        """Those on the rows of one wave share a table, as do those on all waves' or on one set of repeated measures."""
        by_rows = defaultdict(list)
        for settings in asked.settings.crosstab:
            for name, by in product(settings.questions, settings.by):
                if variables := asked.rows_for(settings, name, by):
                    by_rows[tuple(variables.wordings)].append((variables, name, by))
        # The wave's own come first, so that their table keeps its key.
        for wanted in sorted(by_rows.values(), key=lambda own: own[0][0].whole is not asked.now):
            yield partial(_crossed, wanted[0][0].whole, wanted)

    @property
    def _key(self) -> str:
        return self.numbered("group_tests")

    def tidy(self) -> pd.DataFrame:
        keys = ["question", "by", "subgroup", "answer"]
        p = {tuple(key): p for *key, p in self.tests[[*keys, "p"]].to_numpy()}
        own = [p.get(tuple(key), p.get((*key[:3], ""))) for key in self.shares[keys].to_numpy()]
        rows = self.shares.assign(p=pd.Series(own, dtype=float))
        return as_tidy(rows.drop(columns="answer"), rows["answer"], "share")

    def findings(self) -> list[Paragraph]:
        by_groups = self.tests.assign(name=self._names(self.tests)).groupby(["by", "subgroup"], sort=False)
        return [
            finding
            for (by, subgroup), tests in by_groups
            for finding in family_findings(
                tests, self._key, f"shares by {self.variables.quoted(str(by))}{among(str(subgroup))}", self._finding
            )
        ]

    def _finding(self, row: Row) -> Paragraph:
        name = "_".join(filter(None, ["by_group", row["question"], row["answer"], row["by"]]))
        test = Significance(*(row[part] for part in Significance._fields))
        claim = "The {shares} " + ("differed" if row["p_holm"] < LEVEL else "did not differ") + " significantly"
        return prose(
            claim + " by {by}{subgroup}, {test}" + ", *V* = {effect}" * pd.notna(test.effect),
            shares=(f"share of “{row['answer']}” in " if row["answer"] else "answers to ")
            + self.variables.quoted(row["question"]),
            by=self.variables.quoted(row["by"]),
            subgroup=among(row["subgroup"]),
            test=statistic_clause(test, name, row["base"]),
            effect=CORRELATION(test.effect, f"{name}_v"),
        )

    def blocks(self) -> list[Block]:
        tests, wordings, design = self.tests, self.variables.texts, self.variables.design
        if not design.is_simple:
            method = "The test is Rao and Scott's, or for two shares the score test at their effective sizes."
        else:
            method = "The test is chi-squared where every expected count is at least five, and otherwise Fisher's."
        if any(self.variables.groups(by).role == "occasions" for by in set(tests["by"])):
            method += " Occasions are compared among those who answered on all."
        note = prose(f"Base: those who answered both questions. {method} *V* is Cramér's. {HOLM}")
        if any(self.variables[name].withheld for name in (*tests["question"], *tests["by"])):
            note += prose("The tests keep apart the rare answers that the tables count as one.")
        columns = (
            texts(
                "Question", once(wordings[name] + among(who) for name, who in tests[["question", "subgroup"]].values)
            ),
            *([texts("Answer", tests["answer"])] if tests["answer"].any() else []),
            texts("By", (wordings[by] for by in tests["by"])),
            numbers("Base", tests["base"], COUNT),
            texts("Test", tests["test"]),
            numbers("Statistic", tests["statistic"], MEAN),
            texts("df", map(degrees, tests["df"], tests["df_error"])),
            numbers("V", tests["effect"], CORRELATION),
            *p_columns(tests),
        )
        by_question = self.shares.groupby(["question", "subgroup"], sort=False)
        return [
            sum(self.findings(), Paragraph()),
            self.table(self._key, "Tests of differences between groups", columns, note, tests["hidden"]),
            *(self._shares_table(str(name), str(subgroup), rows) for (name, subgroup), rows in by_question),
        ]

    def figure(self) -> doc.Figure | None:
        """A panel for each question by its first groups. Reports leave it out, as they may have very many."""
        shown = self.shares[~self.shares["hidden"]]
        tables = [
            own for _, own in shown[shown["by"].isin(shown["by"][:1])].groupby(["question", "subgroup"], sort=False)
        ]
        panels = tuple(map(self._bars, tables[:_MOST_PANELS]))
        return (
            doc.Figure("by_group", self.caption("Shares by group"), "Each group's shares.", panels) if panels else None
        )

    def _bars(self, shares: pd.DataFrame) -> doc.Bars:
        rows = pd.DataFrame(leading(self.variables, shares.to_dict("records")))
        question, by = (self.variables.texts[rows[part].iloc[0]] for part in ("question", "by"))
        groups = {f"{by}: {group}": own for group, own in list(rows.groupby("group", sort=False))[:_MOST_SERIES]}
        values = {group: own["share"].tolist() for group, own in groups.items()}
        ends = {group: (own["low"].tolist(), own["high"].tolist()) for group, own in groups.items()}
        return doc.Bars(list(rows["answer"].unique()), values, "Answer", "Share", doc.percent(0), ends, question)

    def _names(self, tests: pd.DataFrame) -> list[str]:
        quoted = self.variables.quoted
        return [
            (f"“{box}” in " if box else "") + f"{quoted(name)} by {quoted(by)}{among(subgroup)}"
            for name, box, by, subgroup in tests[["question", "answer", "by", "subgroup"]].to_numpy()
        ]

    def _shares_table(self, name: str, subgroup: str, shares: pd.DataFrame) -> doc.Table:
        # A third answer is in the test, so it is in the table too.
        rows = leading(self.variables, shares.to_dict("records"), most_answers=2)
        columns = (
            texts("Group", once(f"{self.variables.texts[row['by']]}: {row['group']}" for row in rows)),
            texts("Answer", each(rows, "answer")),
            numbers("Count", each(rows, "count"), COUNT),
            numbers("Base", each(rows, "base"), COUNT),
            *share_columns(rows),
        )
        note = prose("Base: those in each group who answered{subgroup}.", subgroup=among(subgroup))
        if any(self.variables.groups(by).role == "occasions" for by in set(shares["by"])):
            note += prose("The test is among those who answered on all occasions, whose own shares may move otherwise.")
        key = self.numbered("_".join(filter(None, ["by_group", name, slug(self.variables.in_full(subgroup))])))
        caption = f"{self.variables.quoted(name)}, by group"
        return self.table(key, caption + among(subgroup), columns, note, shares["hidden"])
