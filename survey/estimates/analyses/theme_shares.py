"""Each theme's share of a wave's answers, under the study's weights."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from ....data.document import Block
from ....data.study import StudySource
from ...coding.results.themes import Themes, themes_of
from ...coding.store.coded import WaveSource, open_coding
from ...intake.wave import Wave
from ...intake.waves import load_waves
from ..disclosure.people import People
from ..sources.asked import Asked
from ..sources.waves import WaveVariables, wave_variables
from .analysis import Analysis, Jobs, with_people


def themes(study: StudySource = None, wave: WaveSource = None) -> Themes:
    """Estimate each theme's share of a wave's text answers.

    This is the coders' own view, so it hides no theme for having few answers. A report does.

    Args:
        study, wave: See `altruism.survey`.

    Returns:
        A `Themes`, with each share and its 95% interval in `prevalence`, the coders' `agreement` and the picked
        `quotes`.

    Example:
        >>> themes().prevalence[["code", "count", "base"]]
               code  count  base
        0  creators     16    20
        1   charity      6    20
        2  politics      7    20
        3      harm      8    20
        4   privacy      2    20
    """
    coded = open_coding(study, wave)
    variables = wave_variables(coded)
    return _themes(variables, functools.cache(lambda: load_waves(coded.study)))


def _themes(variables: WaveVariables, waves: Callable[[], Sequence[Wave]]) -> Themes:
    return themes_of(variables.coding, variables.all_themes, variables.design.weights_if_any, waves)


def _theme_shares(asked: Asked) -> "ThemeShares":
    now, found = asked.now, _themes(asked.now, asked.all_waves)
    names = found.prevalence["question"] + "_" + found.prevalence["code"]
    about = [(People(now, name),) if name in now.themes else () for name in names]
    coded = replace(found, wording={**found.wording, **now.texts})
    return ThemeShares(variables=now, coded=coded, prevalence=with_people(found.prevalence, about))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ThemeShares(Analysis):
    """What was `coded`, with its `prevalence` as a report may show it."""

    section = "Reasons given"
    coded: Themes
    prevalence: pd.DataFrame

    @classmethod
    def declared(cls, asked: Asked) -> Jobs:
        return [lambda: _theme_shares(asked)]

    @property
    def themes(self) -> Themes:
        return replace(self.coded, prevalence=self.prevalence)

    def tidy(self) -> pd.DataFrame:
        return self.themes.tidy()

    def blocks(self) -> list[Block]:
        return self.themes.blocks()
