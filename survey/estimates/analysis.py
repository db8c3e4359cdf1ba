"""Everything that a study declares about its survey, computed."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from ...data.errors import find_name
from ...data.results import Result
from ...data.study import StudySource, open_study
from ..codebook import read_codebook
from ..coding.coded import CodedWave, coding_of
from ..coding.themes import Themes, themes_of
from ..intake.wave import Wave
from ..intake.waves import load_waves
from ..settings import SurveySettings
from ..settings.estimates import TableSettings
from .associations import crosstabs, order_effects, paired, wave_changes
from .regression import Regression, regress
from .sample_size import sample_sizes
from .shares import gave, number_summary, question_shares
from .tables import default_tables
from .weighting import Weighting as Raking
from .weighting import weigh as rake


@dataclass(frozen=True, eq=False)
class Survey(Result):
    """The estimates of one wave, the last of `waves`, as tidy frames. A frame that nothing asks for is empty.

    `shares` has a row for each answer of each tabulated question, and `headline` is one such row. Shares run
    from 0 to 1, and `low` and `high` bound their 95% intervals.
    """

    shares: pd.DataFrame
    headline: pd.Series | None
    numbers: pd.DataFrame
    crosstabs: pd.DataFrame
    crosstab_tests: pd.DataFrame
    paired: pd.DataFrame
    order_effects: pd.DataFrame
    changes: pd.DataFrame
    sample_sizes: pd.DataFrame
    raking: Raking | None
    unweighted_because: str
    regressions: tuple[Regression, ...] = field(repr=False)
    tables: tuple[TableSettings, ...] = field(repr=False)
    waves: tuple[Wave, ...] = field(repr=False)
    settings: SurveySettings = field(repr=False)
    themes: Themes = field(repr=False)

    @property
    def wave(self) -> Wave:
        return self.waves[-1]

    @property
    def generated(self) -> bool:
        return any(wave.generated for wave in self.waves)


def analyse(study: StudySource = None, wave: str | None = None, by: str | None = None) -> Survey:
    """Compute a study's tables, tests and models for its latest wave, or for the one named.

    With `by`, every tabulated question is broken down by that question, in place of the study's crosstabs.
    """
    study = open_study(study)
    settings, waves = study.section("survey", SurveySettings), load_waves(study, through=wave)
    now, codebook = waves[-1], read_codebook(study)
    coding = [coding_of(study, each, codebook) for each in waves]

    known = {*now.not_asked, *(name for wave in waves for name in wave.released)}

    def asked(*names: str) -> list[str]:
        """Those of the names that this wave has. A name that no wave and no setting has is an error."""
        found = (find_name("question", name, known, str(study.file)) for name in names)
        return [name for name in found if name in now.questions]

    def all_asked(*names: str) -> bool:
        return len(asked(*names)) == len(names)

    tables = [t.model_copy(update={"questions": asked(*t.questions)}) for t in settings.table or default_tables(now)]
    headline = settings.headline if settings.headline and all_asked(settings.headline.question) else None
    tabulated = [name for table in tables for name in table.questions]
    names = list(dict.fromkeys(tabulated + (asked(headline.question) if headline else [])))
    closed = [name for name in names if now.questions[name].kind != "number"]
    raked = rake(now, settings.weights) if settings.weights else ""
    raking = raked if isinstance(raked, Raking) else None
    shares = _stacked([question_shares(now, name, raking.weights if raking else None) for name in closed])
    pairs = [
        (name, group) for table in settings.crosstab for name in asked(*table.questions) for group in asked(*table.by)
    ]
    pairs = [(name, by) for name in closed if name != now.question(by).name] if by else pairs
    by_group, group_tests = crosstabs(now, pairs, study.seed)
    order = settings.order if settings.order and all_asked(settings.order.by) else None
    top = _headline(now, shares, headline.question, headline.answer) if headline else None
    return Survey(
        shares=shares,
        headline=top,
        numbers=pd.DataFrame([number_summary(now, name) for name in names if name not in closed]),
        crosstabs=by_group,
        crosstab_tests=group_tests,
        paired=paired(
            now,
            [
                pair.model_copy(update={"answer": pair.answer or "Yes"})
                for pair in settings.paired
                if all_asked(pair.first, pair.second)
            ],
        ),
        order_effects=order_effects(now, order, asked(*order.questions)) if order else pd.DataFrame(),
        changes=wave_changes(waves, closed, list(map(_theme_marks, coding)) if len(waves) > 1 else []),
        sample_sizes=_sample_sizes(now, shares, top, settings, raking),
        raking=raking,
        unweighted_because=raked if isinstance(raked, str) else "",
        regressions=tuple(
            regress(now, r.model_copy(update={"answer": r.answer or "Yes"}))
            for r in settings.regression
            if all_asked(r.outcome, *r.predictors)
        ),
        tables=tuple(table for table in tables if table.questions),
        waves=tuple(waves),
        settings=settings,
        themes=themes_of(coding[-1], lambda: load_waves(study) if wave else waves),
    )


def _theme_marks(coded: CodedWave) -> dict[tuple[str, str], pd.Series]:
    """Whether each answer has each theme, by question and theme, where all of the question's answers are coded."""
    marks = {
        (name, code): coded.final[code][coded.asked(name)] for name, codes in coded.scheme.items() for code in codes
    }
    return {
        (name, coded.codebook.find(code).label): has == 1
        for (name, code), has in marks.items()
        if has.notna().all() and len(has)
    }


def _stacked(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame(columns=["question", "answer", "share"])


def _headline(wave: Wave, shares: pd.DataFrame, question: str, answer: str) -> pd.Series:
    said = gave(wave, question, answer)
    return shares[(shares["question"] == wave.question(question).name) & (shares["answer"] == said.name)].iloc[0]


def _sample_sizes(
    wave: Wave, shares: pd.DataFrame, headline: pd.Series | None, settings: SurveySettings, raking: Raking | None
) -> pd.DataFrame:
    """For the headline share, and for an even split, which needs the most people."""
    if shares.empty or wave.answers.empty:
        return pd.DataFrame()
    cases = [("any", 0.5, 1.0)]
    if headline is not None and headline["base"]:
        # Of the shares that this wave leaves plausible, the one that needs the most people.
        share = min(max(0.5, headline["low"]), headline["high"])
        cases.insert(0, (headline["question"], share, headline["base"] / len(wave.answers)))
    effect = raking.design_effect if raking else 1.0
    return pd.DataFrame(
        {"question": question, "share": share, **sample_sizes(share, settings.next_wave, effect, answering)}
        for question, share, answering in cases
    )
