"""What a wave's text answers say: each theme's share, who coded it, and how well they agreed."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace

import numpy as np
import pandas as pd

from ....data.document import Block
from ....data.document.presented import Presented
from ...codebook import Code, Codebook
from ...intake.wave import Wave
from ..store.coded import CodedWave
from ..store.quotes import picked_quotes
from ..store.sampling import random_sample
from ..store.scores import read_scores
from .agreement import agreement_statistics
from .machine_quality import imported_behind, imported_blocks
from .prevalence import Prevalence, evidence_of, prevalence, with_parts
from .theme_tables import theme_blocks

_COLUMNS = ["question", "code", "label", *(column.name for column in fields(Prevalence)), "coders", "is_net"]


@dataclass(frozen=True, eq=False, repr=False)
class Themes(Presented):
    """`prevalence` has a row for each code of each question that has been coded at all.

    `count` of the `base` answers with a final code have the theme. `share`, `low` and `high` estimate it
    among all `answers`, by the `method` "all answers", "random sample" or "sample and suggestions". Where the
    coded answers are neither nearly all nor a random sample, it is "incomplete" and `share` is NaN. The
    interval allows for `unresolved` and `uncoded` answers going either way. `coders` is a tuple of names.
    A row that `is_net` counts the answers with any code of a group, and those codes follow it.
    `uncounted` marks belong to excluded or unknown responses, or to questions for which their code is not meant.
    Among them are the `outdated` ones, made on a text that a later download has changed.
    `imported` has who each imported code that a share rests on was `made_by`, and its quality on the blind sample.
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
    imported: pd.DataFrame = field(default_factory=pd.DataFrame)

    def tidy(self) -> pd.DataFrame:
        """The shares as `term, estimate, low, high, n`."""
        rows = self.prevalence.rename(columns={"code": "term", "share": "estimate", "base": "n"})
        return rows[["term", "estimate", "low", "high", "n", "question", "label", "method"]]

    def blocks(self) -> list[Block]:
        return theme_blocks(self) + imported_blocks(self.imported, self.prevalence, self.wording)


@dataclass(frozen=True, eq=False)
class CodedTheme:
    """A code of a question. Its arrays have an entry for each answer, and `rows` says whose that is in the wave.

    The net of a group has its codes as `parts`.
    """

    question: str
    code: str
    label: str
    rows: np.ndarray
    evidence: np.ndarray
    unresolved: np.ndarray
    parts: tuple[str, ...] = ()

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
        themes: list[CodedTheme] = []
        for theme, parts in _with_nets(coded.codebook, codes):
            names = list(parts or [theme.name])
            sample = sampled[names].all(axis="columns").to_numpy()[asked]
            scored = None if scores is None else scores[names][asked].max(axis="columns")
            # Answers that arrived after the suggestions were made get the mean score.
            guesses = None if scored is None else scored.fillna(scored.mean()).to_numpy()
            evidence, unresolved = _evidence(coded, names, asked, sample, guesses)
            themes.append(CodedTheme(question, theme.name, theme.label, rows[asked], evidence, unresolved, parts))
        by_code = {each.code: each.evidence for each in themes}
        for each in themes:
            parts = {name: by_code[name] for name in each.parts}
            yield replace(each, evidence=with_parts(each.evidence, parts)) if parts else each


def _with_nets(codebook: Codebook, names: Sequence[str]) -> Iterator[tuple[Code, tuple[str, ...]]]:
    """Each code, and each net with its codes' names. The groups come last, so that no other code follows a net."""
    nets = codebook.nets(names)
    grouped = {part.name for net in nets for part in net.parts}
    yield from ((codebook.find(name), ()) for name in names if name not in grouped)
    for net in nets:
        yield net, tuple(part.name for part in net.parts)
        yield from ((part, ()) for part in net.parts)


def _evidence(
    coded: CodedWave, codes: list[str], asked: np.ndarray, sample: np.ndarray, guesses: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """The evidence on having any of these codes, and which answers are unresolved."""

    def with_any(finals: pd.DataFrame, disputes: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        marks = finals[codes].to_numpy()[asked]
        final = np.where((marks == 1).any(axis=1), 1, marks.max(axis=1))
        return final, np.isnan(final) & disputes[codes].to_numpy()[asked].any(axis=1)

    if sample.any():
        final, unresolved = with_any(*coded.blind)
        evidence = evidence_of(final, sample, guesses, coded.aided[codes].any(axis="columns").to_numpy()[asked])
        if np.array_equal(evidence["stands_for_all"], sample):
            return evidence, unresolved
    final, unresolved = with_any(coded.final, coded.unresolved)
    return evidence_of(final, np.zeros_like(sample)), unresolved


def themes_of(
    coded: CodedWave, themes: Iterable[CodedTheme], weights: np.ndarray | None, waves: Callable[[], Sequence[Wave]]
) -> Themes:
    """`waves` gives all of the study's, which are needed only to check a quote from another."""
    wave, shares = coded.wave, theme_shares(coded, themes, weights)
    wording = {name: question.text or name for name, question in wave.questions.items()}
    found = shares, agreement_statistics(coded), picked_quotes(coded, waves), coded.uncounted, wording
    outdated, imported = len(coded.stored) - len(coded.current), imported_behind(coded, shares)
    return Themes(wave.name, coded.settings.rule, *found, wave.generated, outdated, weights is not None, imported)


def theme_shares(coded: CodedWave, themes: Iterable[CodedTheme], weights: np.ndarray | None = None) -> pd.DataFrame:
    """A row for each theme of the questions that have any marks. `weights` are those of the wave's respondents."""
    coders, rows = coded.marks[["question", "code", "coder"]].drop_duplicates(), []
    for theme in themes:
        if len(mine := coders[coders["question"] == theme.question]):
            found = prevalence(theme.evidence, theme.unresolved, None if weights is None else weights[theme.rows])
            names = tuple(sorted(mine["coder"][mine["code"].isin(theme.parts or [theme.code])].unique()))
            rows.append((theme.question, theme.code, theme.label, *asdict(found).values(), names, bool(theme.parts)))
    return pd.DataFrame(rows, columns=_COLUMNS)
