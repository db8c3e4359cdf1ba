"""What a wave's text answers say: each theme's share, who coded it, and how well they agreed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields

import pandas as pd

from ...data.results import Result
from ..intake.wave import Wave
from .agreement import agreement_statistics
from .coded import CodedWave
from .prevalence import Prevalence, prevalence
from .quotes import picked_quotes
from .sampling import random_sample, theme_evidence
from .scores import read_scores

_COLUMNS = ["question", "code", "label", *(column.name for column in fields(Prevalence)), "coders"]


@dataclass(frozen=True, eq=False)
class Themes(Result):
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


def themes_of(coded: CodedWave, waves: Callable[[], Sequence[Wave]]) -> Themes:
    """`waves` gives all of the study's, which are needed only to check a quote from another."""
    shares = theme_shares(coded)
    wording = {name: question.text or name for name, question in coded.wave.questions.items()}
    agreement, quotes = agreement_statistics(coded), picked_quotes(coded, waves)
    wave, outdated = coded.wave, len(coded.stored) - len(coded.current)
    return Themes(
        wave.name, coded.settings.rule, shares, agreement, quotes, coded.uncounted, wording, wave.generated, outdated
    )


def theme_shares(coded: CodedWave) -> pd.DataFrame:
    return pd.DataFrame(_shares(coded), columns=_COLUMNS)


def _shares(coded: CodedWave) -> Iterator[tuple]:
    sampled = random_sample(coded)
    scores = read_scores(coded) if sampled.any(axis=None) else None
    scores = None if scores is None else scores.reindex(coded.answers.index)
    coders = coded.marks[["question", "code", "coder"]].drop_duplicates()
    for question, codes in coded.scheme.items():
        asked, mine = coded.asked(question), coders[coders["question"] == question]
        for code in codes if len(mine) else ():
            final, unresolved, sample, aided = theme_evidence(coded, sampled, asked, code)
            scored = None if scores is None else scores[code][asked]
            # Answers that arrived after the suggestions were made get the mean score.
            guesses = None if scored is None or scored.isna().all() else scored.fillna(scored.mean()).to_numpy()
            estimate = asdict(prevalence(final, unresolved, sample, guesses, aided)).values()
            names = tuple(sorted(mine["coder"][mine["code"] == code]))
            yield question, code, coded.codebook.find(code).label, *estimate, names
