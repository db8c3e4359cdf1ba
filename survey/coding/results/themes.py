"""What a wave's text answers say: each theme's share, who coded it, and how well they agreed."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields

import numpy as np
import pandas as pd

from ....data.document import Block
from ....data.document.presented import Presented
from ...intake.wave import Wave
from ..store.coded import CodedWave
from ..store.quotes import picked_quotes
from ..store.sampling import random_sample
from ..store.scores import read_scores
from .agreement import agreement_statistics
from .prevalence import Prevalence, evidence_of, prevalence
from .theme_tables import theme_blocks

_COLUMNS = ["question", "code", "label", *(column.name for column in fields(Prevalence)), "coders"]


@dataclass(frozen=True, eq=False, repr=False)
class Themes(Presented):
    """`prevalence` has a row for each code of each question that has been coded at all.

    `count` of the `base` answers with a final code have the theme. `share`, `low` and `high` estimate it
    among all `answers`, by the `method` "all answers", "random sample" or "sample and suggestions". Where the
    coded answers are neither nearly all nor a random sample, it is "incomplete" and `share` is NaN. The
    interval allows for `unresolved` and `uncoded` answers going either way. `coders` is a tuple of names.
    `uncounted` marks belong to excluded or unknown responses, or to questions for which their code is not meant.
    Among them are the `outdated` ones, made on a text that a later download has changed.
    """

    wave: str
    rule: str
    prevalence: pd.DataFrame
    agreement: pd.DataFrame
    quotes: pd.DataFrame
    uncounted: int
    wording: Mapping[str, str] = field(repr=False)
    generated: bool = False
    outdated: int = 0
    weighted: bool = False

    def tidy(self) -> pd.DataFrame:
        """The shares as `term, estimate, low, high, n`."""
        rows = self.prevalence.rename(columns={"code": "term", "share": "estimate", "base": "n"})
        return rows[["term", "estimate", "low", "high", "n", "question", "label", "method"]]

    def blocks(self) -> list[Block]:
        return theme_blocks(self)


@dataclass(frozen=True, eq=False)
class CodedTheme:
    """A code of a question. Its arrays have an entry for each answer, and `rows` says whose that is in the wave."""

    question: str
    code: str
    label: str
    rows: np.ndarray
    evidence: np.ndarray
    unresolved: np.ndarray

    @property
    def name(self) -> str:
        return f"{self.question}_{self.code}"


def coded_themes(coded: CodedWave) -> Iterator[CodedTheme]:
    if not coded.scheme:
        return
    sampled = random_sample(coded)
    scores = read_scores(coded) if sampled.any(axis=None) else None
    scores = None if scores is None else scores.reindex(coded.answers.index)
    rows = coded.wave.respondents.get_indexer(coded.answers.index.get_level_values("respondent"))
    for question, codes in coded.scheme.items():
        asked = coded.asked(question)
        for code in codes:
            frames = coded.final, coded.unresolved, sampled, coded.aided
            final, unresolved, sample, aided = (frame[code].to_numpy()[asked] for frame in frames)
            scored = None if scores is None else scores[code][asked]
            # Answers that arrived after the suggestions were made get the mean score.
            guesses = None if scored is None else scored.fillna(scored.mean()).to_numpy()
            evidence = evidence_of(final, sample, guesses, aided)
            yield CodedTheme(question, code, coded.codebook.find(code).label, rows[asked], evidence, unresolved)


def themes_of(
    coded: CodedWave, themes: Iterable[CodedTheme], weights: np.ndarray | None, waves: Callable[[], Sequence[Wave]]
) -> Themes:
    """`waves` gives all of the study's, which are needed only to check a quote from another."""
    wave, shares = coded.wave, theme_shares(coded, themes, weights)
    wording = {name: question.text or name for name, question in wave.questions.items()}
    found = shares, agreement_statistics(coded), picked_quotes(coded, waves), coded.uncounted, wording
    outdated = len(coded.stored) - len(coded.current)
    return Themes(wave.name, coded.settings.rule, *found, wave.generated, outdated, weights is not None)


def theme_shares(coded: CodedWave, themes: Iterable[CodedTheme], weights: np.ndarray | None = None) -> pd.DataFrame:
    """A row for each theme of the questions that have any marks. `weights` are those of the wave's respondents."""
    coders, rows = coded.marks[["question", "code", "coder"]].drop_duplicates(), []
    for theme in themes:
        if len(mine := coders[coders["question"] == theme.question]):
            found = prevalence(theme.evidence, theme.unresolved, None if weights is None else weights[theme.rows])
            names = tuple(sorted(mine["coder"][mine["code"] == theme.code]))
            rows.append((theme.question, theme.code, theme.label, *asdict(found).values(), names))
    return pd.DataFrame(rows, columns=_COLUMNS)
