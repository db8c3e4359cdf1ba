"""Everything that a study declares about its survey, computed and disclosed together."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import pandas as pd

from ...data.errors import InputError
from ...data.results import Result
from ...data.study import StudySource, open_study
from ..coding.results.themes import Themes
from ..intake.wave import Wave
from ..intake.waves import load_waves
from ..settings import SurveySettings
from ..settings.estimates import CompareSettings, CrosstabSettings, TableSettings
from .analyses.analysis import Analysis, Unavailable, published
from .analyses.answers import Answers
from .analyses.attrition import Attrition
from .analyses.comparison import Comparison
from .analyses.correlations import Correlations
from .analyses.crosstabs import Crosstabs
from .analyses.description import Description
from .analyses.factors import Factors
from .analyses.headline import Headline
from .analyses.mediation import Mediation
from .analyses.next_wave import NextWave
from .analyses.order_effects import OrderEffects
from .analyses.pairs import Pairs
from .analyses.promoters import Promoters
from .analyses.regression import Regression, Regressions
from .analyses.retention import Retention
from .analyses.scales import Scales
from .analyses.theme_shares import ThemeShares
from .analyses.trends import Trends
from .disclosure.people import People, decided
from .sources.asked import Asked
from .sources.waves import WaveVariables, load_variables
from .sources.weighting import Weighting
from .variables.variates import NotEstimableError

ANALYSES: tuple[type[Analysis], ...] = (
    Description,
    Attrition,
    Retention,
    Scales,
    Factors,
    Headline,
    Answers,
    Promoters,
    ThemeShares,
    Comparison,
    Pairs,
    OrderEffects,
    Crosstabs,
    Correlations,
    Regressions,
    Mediation,
    Trends,
    NextWave,
)
"""In the order of the report, but for those that the study file orders."""
_Analysis = TypeVar("_Analysis", bound=Analysis)


def _frame(kind: type[Analysis], name: str) -> property:
    """A frame of the results of one kind, which is empty if the study has none."""
    return property(
        lambda survey: pd.concat([getattr(r, name) for r in survey.of(kind)] or [pd.DataFrame()], ignore_index=True)
    )


@dataclass(frozen=True, eq=False)
class Survey(Result):
    """The `results` of one wave, the last of `waves`, in the report's order. A frame that nothing asks for is empty.

    `shares` has a row for each answer of each tabulated question, and `headline` is one such row. The other frames
    are `numbers`, `nets`, `promoters`, `attrition`, `crosstabs`, `crosstab_tests`, `paired`, `paired_means`,
    `order_effects` and `sample_sizes`. There are also `scales`, `description`, `comparisons`, `correlations`,
    `regressions`, `trends`, `themes`, `tables` and `weighting`.

    Shares run from 0 to 1, and `low` and `high` bound their 95% intervals. Counts and bases are people; all else is
    weighted if it `is_weighted`. A `subgroup` says in words whom a `where` kept, and is "" for everyone. A row that is
    `hidden` has no numbers, as it would tell of fewer than five people.
    """

    results: tuple[Analysis, ...]
    history: tuple[WaveVariables, ...] = field(repr=False)

    shares, numbers, nets = (_frame(Answers, name) for name in ("shares", "numbers", "nets"))
    crosstabs, crosstab_tests = _frame(Crosstabs, "shares"), _frame(Crosstabs, "tests")
    paired, paired_means = _frame(Pairs, "shares"), _frame(Pairs, "means")
    promoters, attrition = _frame(Promoters, "scores"), _frame(Attrition, "arms")
    order_effects, sample_sizes = _frame(OrderEffects, "effects"), _frame(NextWave, "sizes")
    changes, retention = _frame(Trends, "changes"), _frame(Retention, "waves")

    def of(self, kind: type[_Analysis]) -> tuple[_Analysis, ...]:
        return tuple(result for result in self.results if isinstance(result, kind))

    def _repr_html_(self) -> str:
        return "\n".join(result._repr_html_() for result in self.results if result.blocks())

    @property
    def headline(self) -> pd.Series | None:
        return next((result.share.iloc[0] for result in self.of(Headline)), None)

    @property
    def scales(self) -> Scales:
        return self.of(Scales)[0]

    @property
    def description(self) -> Description | None:
        return next(iter(self.of(Description)), None)

    @property
    def comparisons(self) -> tuple[Comparison, ...]:
        return self.of(Comparison)

    @property
    def correlations(self) -> tuple[pd.DataFrame, ...]:
        return tuple(result.pairs for result in self.of(Correlations))

    @property
    def regressions(self) -> tuple[Regression, ...]:
        found = (each.models if isinstance(each, Regressions) else (each,) for each in self.results)
        return tuple(model for models in found for model in models if isinstance(model, Regression))

    @property
    def trends(self) -> Trends:
        return self.of(Trends)[0]

    @property
    def themes(self) -> Themes:
        return self.of(ThemeShares)[0].themes

    @property
    def tables(self) -> tuple[TableSettings, ...]:
        return tuple(table for table, _ in self.of(Answers)[0].tables)

    @property
    def variables(self) -> WaveVariables:
        return self.history[-1]

    @property
    def waves(self) -> tuple[Wave, ...]:
        return tuple(variables.wave for variables in self.history)

    @property
    def wave(self) -> Wave:
        return self.variables.wave

    @property
    def weighting(self) -> Weighting | None:
        return self.variables.weighting

    @property
    def raking(self) -> Weighting | None:
        """The weighting, if it was raked to margins."""
        return self.weighting if self.weighting and len(self.weighting.margins) else None

    @property
    def is_weighted(self) -> bool:
        return self.variables.design.is_weighted

    @property
    def generated(self) -> bool:
        return any(wave.generated for wave in self.waves)


def analyse(study: StudySource = None, wave: str | None = None, by: str | None = None) -> Survey:
    """Compute all the tables, tests and models that a study declares.

    Args:
        study, wave: See `altruism.survey`.
        by: A question by which to break down every tabulated question, in place of the study's crosstabs and
            comparisons.

    Returns:
        A `Survey`, with frames such as `shares` and `crosstabs`.

    Example:
        >>> analyse().shares.query("question == 'own_aware'")[["answer", "count", "share"]]
           answer  count  share
        0     Yes     92   0.92
        1      No      6   0.06
        2  Unsure      2   0.02
    """
    study = open_study(study)
    history = load_variables(study, wave, named=[by] if by else [])
    all_waves = functools.cache(lambda: load_waves(study) if wave else [each.wave for each in history])
    asked = Asked(history, history[-1].settings, all_waves)
    if by:
        asked = replace(asked, settings=_broken_down(asked, asked.now[by].name))
    return Survey(tuple(published(*_run(asked), as_report=True)), tuple(history))


def people_in_report(history: Sequence[WaveVariables]) -> list[People]:
    """Whom the report on the last of these waves tells about. Settings that stop the report give none."""
    try:
        results = list(_run(Asked(history, history[-1].settings, lambda: load_waves(history[-1].coding.study))))
    except InputError:
        return []
    hidden = decided([frame for result in results for frame in result.undisclosed().values()], beside_totals=True)
    return [people for people, is_hidden in hidden.items() if not is_hidden]


def _run(asked: Asked) -> Iterator[Analysis]:
    for kind in _in_order(list(asked.now.coding.study.settings.survey or {})):
        for position, job in enumerate(kind.declared(asked), 1):
            try:
                yield replace(job(), position=position)
            except NotEstimableError as error:
                yield Unavailable(variables=asked.now, kind=kind, problem=str(error))


def _in_order(written: Sequence[str]) -> list[type[Analysis]]:
    """The analyst's tests and models go as she has `written` their settings, with each section in one piece."""
    places = {kind: [*written, kind.setting].index(kind.setting) for kind in ANALYSES if kind.setting}
    starts = {kind: min(at for other, at in places.items() if other.section == kind.section) for kind in places}
    hers = iter(sorted(places, key=lambda kind: (starts[kind], places[kind])))
    return [next(hers) if kind.setting else kind for kind in ANALYSES]


def _broken_down(asked: Asked, by: str) -> SurveySettings:
    crosstabs, means = [], []
    wheres = {variables.subgroup: table.where for table, variables in asked.tables}
    for variables, name in asked.tabulated:
        wanted = {"questions": [name], "by": [by], "where": wheres.get(variables.subgroup, {})}
        if name != by and not variables[name].kind.is_number:
            crosstabs.append(CrosstabSettings(**wanted))
        elif name != by and variables[name].has_numbers:
            means.append(CompareSettings(**wanted))
    return asked.settings.model_copy(update={"crosstab": crosstabs, "compare": means})
