"""Everything that a study declares about its survey, computed."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import pandas as pd

from ...data.errors import find_name
from ...data.results import Result
from ...data.study import StudySource, open_study
from ..coding.themes import Themes
from ..intake.wave import Wave
from ..intake.waves import load_waves
from ..platforms import prolific
from ..settings import SurveySettings
from ..settings.estimates import DescribeSettings, SubgroupSettings, TableSettings
from .associations import correlations, crosstabs, order_effects, paired
from .comparison import Comparison, compare_groups
from .description import Description, arm_attrition, describe
from .regression import Regression, regress
from .sample_size import next_wave_sizes
from .scales import Scales, scales_of
from .shares import net_rows, number_row, promoter_row, share_rows
from .tables import default_tables
from .theme_shares import weighted_themes
from .trends import Trends, trends
from .variables import Variables, load_variables
from .weighting import Weighting

_SHARE_COLUMNS = ["question", "answer", "count", "base", "share", "low", "high", "subgroup"]
_Settings = TypeVar("_Settings", bound=SubgroupSettings)
_Tabulated = Sequence[tuple[Variables, str]]


@dataclass(frozen=True, eq=False)
class Survey(Result):
    """The estimates of one wave, the last of `waves`, as tidy frames. A frame that nothing asks for is empty.

    `shares` has a row for each answer of each tabulated question, and `headline` is one such row. Shares run
    from 0 to 1, and `low` and `high` bound their 95% intervals. Counts and bases are people; all else is weighted
    if it `is_weighted`. A `subgroup` says in words whom a `where` kept, and is "" for everyone.
    """

    shares: pd.DataFrame
    headline: pd.Series | None
    numbers: pd.DataFrame
    nets: pd.DataFrame
    promoters: pd.DataFrame
    scales: Scales
    description: Description | None
    attrition: pd.DataFrame
    crosstabs: pd.DataFrame
    crosstab_tests: pd.DataFrame
    paired: pd.DataFrame
    paired_means: pd.DataFrame
    order_effects: pd.DataFrame
    trends: Trends
    sample_sizes: pd.DataFrame
    comparisons: tuple[Comparison, ...] = field(repr=False)
    correlations: tuple[pd.DataFrame, ...] = field(repr=False)
    regressions: tuple[Regression, ...] = field(repr=False)
    tables: tuple[TableSettings, ...] = field(repr=False)
    history: tuple[Variables, ...] = field(repr=False)
    themes: Themes = field(repr=False)

    @property
    def variables(self) -> Variables:
        return self.history[-1]

    @property
    def waves(self) -> tuple[Wave, ...]:
        return tuple(variables.wave for variables in self.history)

    @property
    def wave(self) -> Wave:
        return self.variables.wave

    @property
    def settings(self) -> SurveySettings:
        return self.variables.settings

    @property
    def weighting(self) -> Weighting | None:
        return self.variables.weighting

    @property
    def is_weighted(self) -> bool:
        return self.variables.design.is_weighted

    @property
    def raking(self) -> Weighting | None:
        """The weighting, if it was raked to margins."""
        return self.weighting if self.weighting and len(self.weighting.margins) else None

    @property
    def unweighted_because(self) -> str:
        return self.variables.unweighted_because

    @property
    def changes(self) -> pd.DataFrame:
        return self.trends.changes

    @property
    def generated(self) -> bool:
        return any(wave.generated for wave in self.waves)


@dataclass(frozen=True)
class _Asked:
    """What the latest wave has of the names in the settings. A name that no wave and no setting has is an error."""

    now: Variables
    known: Collection[str]
    place: str

    def among(self, *names: str) -> list[str]:
        present = (name if name in self.known else self.now.wave.present_name(name) for name in names)
        found = (name if name in self.now else find_name("question", name, self.known, self.place) for name in present)
        return list(dict.fromkeys(name for name in found if name in self.now))

    def has_all(self, *names: str) -> bool:
        return all(map(self.among, names))

    def subgroups(self, settings: Iterable[_Settings]) -> list[tuple[_Settings, Variables]]:
        """Each estimate with its subgroup, unless this wave lacks a question that defines the subgroup."""
        return [(each, self.now.where(each.where)) for each in settings if self.has_all(*each.where)]


def analyse(study: StudySource = None, wave: str | None = None, by: str | None = None) -> Survey:
    """Compute a study's tables, tests and models for its latest wave, or for the one named.

    With `by`, every tabulated question is broken down by that question, in place of the study's crosstabs and
    comparisons.
    """
    study = open_study(study)
    history = load_variables(study, wave, named=[by] if by else [])
    now, settings, waves = history[-1], history[-1].settings, [each.wave for each in history]
    known = {*now.wave.not_asked, *(name for each in history for name in (*each.wave.released, *each.themes))}
    asked = _Asked(now, known, str(study.file))
    tables = _tables(asked)
    tabulated = _tabulated(asked, tables)
    shares = [
        row for variables, name in tabulated if not now[name].kind.is_number for row in share_rows(variables, name)
    ]
    headline = _headline(asked)
    by_group, group_tests = crosstabs(_crossed(asked, tabulated, by), study.seed)
    pairs = [pair for pair in settings.paired if asked.has_all(pair.first, pair.second, *pair.where)]
    paired_shares, paired_means = paired(now, pairs)
    order = settings.order if settings.order and asked.has_all(settings.order.by) else None
    return Survey(
        shares=pd.DataFrame(shares) if shares else pd.DataFrame(columns=_SHARE_COLUMNS),
        headline=headline,
        numbers=pd.DataFrame(number_row(variables, name) for variables, name in tabulated if now[name].has_numbers),
        nets=pd.DataFrame(row for variables, name in tabulated for row in net_rows(variables, name)),
        promoters=pd.DataFrame(promoter_row(now, n) for n, each in settings.declared.items() if each.nps and n in now),
        scales=scales_of(now),
        description=_description(asked, study.seed),
        attrition=arm_attrition(now, study.seed),
        crosstabs=by_group,
        crosstab_tests=group_tests,
        paired=paired_shares,
        paired_means=paired_means,
        order_effects=order_effects(now, order, asked.among(*order.questions)) if order else pd.DataFrame(),
        trends=trends(history, [name for variables, name in tabulated if not variables.subgroup]),
        sample_sizes=next_wave_sizes(now, headline) if shares else pd.DataFrame(),
        comparisons=_comparisons(asked, tabulated, by),
        correlations=tuple(
            correlations(variables, each.method, names)
            for each, variables in asked.subgroups(settings.correlation)
            if len(names := asked.among(*each.questions)) > 1
        ),
        regressions=tuple(
            regress(variables, each)
            for each, variables in asked.subgroups(settings.regression)
            if asked.has_all(each.outcome, *(name for term in each.terms for name in term))
        ),
        tables=tables,
        history=tuple(history),
        themes=weighted_themes(now, lambda: load_waves(study) if wave else waves),
    )


def _tables(asked: _Asked) -> tuple[TableSettings, ...]:
    """The tables with the questions that this wave has. The column of weights is left out."""
    now, tables = asked.now, []
    for table, _ in asked.subgroups(now.settings.table or default_tables(now.wave)):
        if questions := [name for name in asked.among(*table.questions) if name != now.weight_column]:
            tables.append(table.model_copy(update={"questions": questions}))
    return tuple(tables)


def _tabulated(asked: _Asked, tables: Sequence[TableSettings]) -> _Tabulated:
    """Each scale, tabulated question and headline question, once for each subgroup that it is wanted in."""
    now, headline = asked.now, asked.now.settings.headline
    wanted = [(now, name) for name in now.wave.scale_items]
    wanted += [(variables, name) for table, variables in asked.subgroups(tables) for name in table.questions]
    wanted += [(now, name) for name in (asked.among(headline.question) if headline else [])]
    return list({(variables.subgroup, name): (variables, name) for variables, name in wanted}.values())


def _headline(asked: _Asked) -> pd.Series | None:
    if not (headline := asked.now.settings.headline) or not asked.has_all(headline.question):
        return None
    (variate := asked.now[headline.question]).require_choices()
    answer = variate.choice(headline.answer)
    return pd.Series(next(row for row in share_rows(asked.now, variate.name) if row["answer"] == answer))


def _description(asked: _Asked, seed: int) -> Description | None:
    """By default, a randomised study is described by Prolific's demographics, which no arm can have changed."""
    now, arms = asked.now, asked.among(*asked.now.settings.randomised)
    known_before = [name for name in prolific.KNOWN_BEFORE if now.can_count(name)]
    wanted = now.settings.describe or (DescribeSettings(questions=known_before) if arms and known_before else None)
    for settings, variables in asked.subgroups([wanted] if wanted else []):
        groups = asked.among(settings.by) if settings.by else arms
        return describe(variables, asked.among(*settings.questions), next(iter(groups), ""), seed)
    return None


def _crossed(asked: _Asked, tabulated: _Tabulated, by: str | None) -> list[tuple[Variables, str, str]]:
    if by:
        others = (each for each in tabulated if each[1] != asked.now.name(by))
        return [(variables, name, by) for variables, name in others if not variables[name].kind.is_number]
    return [
        (variables, name, group)
        for settings, variables in asked.subgroups(asked.now.settings.crosstab)
        for name in asked.among(*settings.questions)
        for group in asked.among(*settings.by)
    ]


def _comparisons(asked: _Asked, tabulated: _Tabulated, by: str | None) -> tuple[Comparison, ...]:
    if by:
        numbers = [(each, name) for each, name in tabulated if each[name].kind.is_number]
        return tuple(compare_groups(each, name, by) for each, name in numbers if each[name].has_numbers)
    return tuple(
        compare_groups(variables, name, group, settings.reference)
        for settings, variables in asked.subgroups(asked.now.settings.compare)
        for name in asked.among(*settings.questions)
        for group in asked.among(*settings.by)
    )
