"""Each theme's share of a wave's answers, under the study's weights."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ...data.study import StudySource
from ..coding.coded import WaveSource, open_coding
from ..coding.themes import Themes, themes_of
from ..intake.wave import Wave
from ..intake.waves import load_waves
from ..settings import SurveySettings
from .coded_themes import CodedTheme
from .crosstab import crosstab
from .design import Design
from .variables import Variables, variables_of


def themes(study: StudySource = None, wave: WaveSource = None) -> Themes:
    """Each theme's share of the answers with its 95% interval, the coders' agreement and the picked quotes."""
    coded = open_coding(study, wave)
    variables = variables_of(coded, coded.study.section("survey", SurveySettings))
    return weighted_themes(variables, functools.cache(lambda: load_waves(coded.study)))


def weighted_themes(variables: Variables, waves: Callable[[], Sequence[Wave]]) -> Themes:
    """Weighted shares rest on the coded answers alone, without a classifier's scores."""
    plain, design = themes_of(variables.coding, waves), variables.design
    if (rows := plain.prevalence).empty or not design.is_weighted:
        return plain
    by_code = {(theme.question, theme.code): theme for theme in variables.all_themes}
    estimates = [_share(by_code[key], design) for key in zip(rows["question"], rows["code"], strict=True)]
    share, low, high = np.transpose(estimates)
    method = rows["method"].replace("sample and suggestions", "random sample")
    return replace(plain, prevalence=rows.assign(share=share, low=low, high=high, method=method), weighted=True)


def _share(theme: CodedTheme, design: Design) -> tuple[float, float, float]:
    """The share, and an interval that covers every way in which the pending answers could turn out."""
    known, fewest, most = (crosstab(theme.variate(pending), design) for pending in (np.nan, 0, 1))
    return known.shares[0, 0], fewest.interval()[0][0, 0], most.interval()[1][0, 0]
