"""Coded themes as variables, and their shares under weights."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..coding.coded import CodedWave
from ..coding.prevalence import prevalence
from ..coding.sampling import random_sample
from ..coding.themes import Themes
from .crosstab import crosstab
from .design import Design
from .variates import Variate, yes_or_no


@dataclass(frozen=True, eq=False)
class CodedTheme:
    """Whether each respondent's answer to `question` has the theme: 1.0, 0.0 or NaN.

    `marks` are known only among the answers that stand for all: nearly all, or a random sample. Those of them that
    have no final code are `pending`.
    """

    question: str
    code: str
    label: str
    marks: np.ndarray
    pending: np.ndarray

    @property
    def name(self) -> str:
        return f"{self.question}_{self.code}"

    def variate(self, pending: float = np.nan) -> Variate:
        return yes_or_no(self.name, f"Theme: {self.label}", np.where(self.pending, pending, self.marks))


def coded_themes(coded: CodedWave) -> Iterator[CodedTheme]:
    people = coded.wave.answers.index
    sampled = random_sample(coded) if coded.scheme else pd.DataFrame()
    for question, codes in coded.scheme.items():
        asked = coded.asked(question)
        rows = people.get_indexer(coded.final.index.get_level_values("respondent")[asked])
        for code in codes:
            final, unresolved, sample = (f[code].to_numpy()[asked] for f in (coded.final, coded.unresolved, sampled))
            method = prevalence(final, unresolved, sample, None).method
            used = sample if method == "random sample" else np.full(len(final), method == "all answers")
            marks, pending = np.full(len(people), np.nan), np.zeros(len(people), bool)
            marks[rows[used]], pending[rows[used]] = final[used], np.isnan(final[used])
            yield CodedTheme(question, code, coded.codebook.find(code).label, marks, pending)


def weighted_themes(themes: Themes, coded: CodedWave, design: Design) -> Themes:
    """The themes with weighted shares. These rest on the coded answers alone, without a classifier's scores."""
    if themes.prevalence.empty or not design.is_weighted:
        return themes
    by_code = {(theme.question, theme.code): theme for theme in coded_themes(coded)}
    rows = themes.prevalence
    estimates = [_share(by_code[key], design) for key in zip(rows["question"], rows["code"], strict=True)]
    share, low, high = np.transpose(estimates)
    method = rows["method"].replace("sample and suggestions", "random sample")
    return replace(themes, prevalence=rows.assign(share=share, low=low, high=high, method=method))


def _share(theme: CodedTheme, design: Design) -> tuple[float, float, float]:
    """The share, and an interval that covers every way in which the pending answers could turn out."""
    known, fewest, most = (crosstab(theme.variate(pending), design) for pending in (np.nan, 0, 1))
    return known.shares[0, 0], fewest.interval()[0][0, 0], most.interval()[1][0, 0]
