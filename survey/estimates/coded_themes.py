"""Coded themes as variables."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..coding.coded import CodedWave
from ..coding.prevalence import prevalence
from ..coding.sampling import random_sample, theme_evidence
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
            final, unresolved, sample, aided = theme_evidence(coded, sampled, asked, code)
            method = prevalence(final, unresolved, sample, None, aided).method
            if method == "random sample":
                final = np.where(aided, np.nan, final)
            used = sample if method == "random sample" else np.full(len(final), method == "all answers")
            marks, pending = np.full(len(people), np.nan), np.zeros(len(people), bool)
            marks[rows[used]], pending[rows[used]] = final[used], np.isnan(final[used])
            yield CodedTheme(question, code, coded.codebook.find(code).label, marks, pending)
