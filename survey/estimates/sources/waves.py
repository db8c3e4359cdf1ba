"""A wave's variables: its questions, derived questions, scales and coded themes, under the study's weights."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self, TypeVar

import numpy as np
import pandas as pd

from ....data.errors import InputError, find_name
from ....data.study import Study, StudySource, open_study
from ...codebook import read_codebook
from ...coding.results.prevalence import EVIDENCE, prevalence
from ...coding.results.themes import CodedTheme, coded_themes
from ...coding.store.coded import CodedWave, coding_of
from ...intake.conditions import meets, require_choices
from ...intake.derived import as_answers, as_numbers
from ...intake.wave import Wave
from ...intake.waves import load_waves
from ...platforms.prolific import is_demographic
from ...question import Question
from ...questionnaire.answers import Answers
from ...settings import SurveySettings
from ...settings.conditions import Conditions
from ...settings.estimates import TableSettings
from ..variables.design import design_of, pooled
from ..variables.joining import joined, unanswered
from ..variables.variables import Multiple, Variables
from ..variables.variates import Variate, yes_or_no
from .checks import declared_checks
from .default_tables import default_tables
from .own_labels import check_labels, own_labels, wordings_of
from .weighting import Weighting, true_variate, weigh

_Variables = TypeVar("_Variables", bound=Variables)


@dataclass(frozen=True, eq=False, kw_only=True)
class WaveVariables(Variables):
    """A theme is named `QUESTION_CODE`, and is among `themes` unless a question has that name.

    `weighting` is None where the study has no weights, or where `unweighted_because` says why this wave cannot.
    In a panel, `carried` has the lasting answers that its people gave in an earlier wave.
    """

    wave: Wave
    settings: SurveySettings
    coding: CodedWave
    all_themes: tuple[CodedTheme, ...]
    themes: Mapping[str, CodedTheme]
    weighting: Weighting | None
    unweighted_because: str
    carried: Mapping[str, Variate] = field(default_factory=dict)

    def __contains__(self, name: str) -> bool:
        """Whether this wave has answers under exactly this name that are not held back."""
        return name in self.wave.questions or name in self.themes or name in self.carried

    def name(self, spelt: str) -> str:
        """A question that the study renamed still answers to its column's name."""
        return super().name(spelt if spelt in self else self.wave.present_name(spelt))

    def can_count(self, name: str) -> bool:
        return name in self.themes or (name in self.wave.questions and self.wave.questions[name].kind.can_be_counted)

    def matching(self, names: Iterable[str]) -> list[str]:
        """A pattern stands for the same questions as it does in the study file."""
        fitting = ((spelt, self.settings.stands_for(spelt)) for spelt in names)
        return super().matching(name for spelt, own in fitting for name in [*filter(self.can_count, own)] or [spelt])

    def countable(self) -> list[str]:
        return [name for table in self.default_tables for name in table.questions if name != self.weight_column]

    @cached_property
    def default_tables(self) -> list[TableSettings]:
        return default_tables(self.wave, declared_checks(self.wave, self.settings))

    @cached_property
    def weight_column(self) -> str:
        """The question that holds a supplier's weights, and so is no answer; "" if there is none."""
        weights = self.settings.weights
        return self.name(weights.column) if self.weighting and weights and weights.column else ""

    def _read(self, name: str) -> Variate:
        if name in self.carried:
            return self.carried[name]
        if name in self.themes:
            return self._theme(self.themes[name])
        is_listed = name in self.settings.derived and bool(self.settings.derived[name].answered)
        variate = true_variate(self.wave, name)
        variate = replace(variate, describes_people=name in self._describing, starts_at_reference=is_listed)
        return replace(variate, role="arms") if name in self.settings.randomised else variate

    @cached_property
    def _describing(self) -> set[str]:
        """The questions that say who people are: Prolific's, and those that describe the sample or give groups."""
        settings = self.settings
        named = [name for each in (*settings.compare, *settings.crosstab, settings.banner) for name in each.by]
        named += settings.describe.questions if settings.describe else []
        return {*map(self.wave.present_name, named), *filter(is_demographic, self.wordings)}

    def _theme(self, theme: CodedTheme) -> Variate:
        evidence = np.zeros((len(self.wave.respondents), 1), EVIDENCE)
        if prevalence(theme.evidence, theme.unresolved).method != "incomplete":
            evidence[theme.rows, 0] = theme.evidence
        marks = np.where(evidence["is_given"], evidence["mark"], np.nan)[:, 0]
        return replace(yes_or_no(theme.name, "", marks), evidence=evidence)

    def incomplete(self, name: str) -> np.ndarray:
        sources = set(self._terms_of(name))
        if len(sources) < 2 or "summaries" not in map(self.wave.released.get, sources):
            return super().incomplete(name)
        # A source that is held back altogether has no variable, but then the result is blank without it.
        answered = np.array([self[own].answered for own in (name, *sources) if own in self])
        return np.not_equal(answered.any(axis=0), answered.all(axis=0))

    def multiple(self, name: str) -> Multiple | None:
        derived = self.settings.derived
        if not (name in derived and derived[name].compute):
            return None
        sources = {
            own for own in self._terms_of(name) if own not in derived and self.wave.released.get(own) == "summaries"
        }
        if len(sources) != 1:
            return None
        source, result = self[source_name := sources.pop()].numbers, self[name].numbers
        known = pd.Series(result) / pd.Series(source).replace(0, np.nan)
        return Multiple(source_name, known.mask(source == 0, known.median()).fillna(0).to_numpy())

    def _terms_of(self, name: str) -> list[str]:
        """The questions that a scale or a derived number is made from, through any number of steps."""
        scale, derived = self.settings.scale.get(name), self.settings.derived.get(name)
        spelt = scale.items if scale else derived.inputs if derived and not derived.first_of else []
        return [own for each in map(self.wave.present_name, spelt) for own in (each, *self._terms_of(each))]

    def reach(self, name: str) -> tuple[int, int]:
        """How many were shown a question, and how many gave any answer, in its base or apart from it."""
        rows = slice(None) if self.rows is None else self.rows
        shown = self.wave.shown[self.themes[name].question if name in self.themes else name].to_numpy()
        return int(shown[rows].sum()), int(self._answers(name).answered[rows].sum())

    def meeting(self, conditions: Conditions) -> Self:
        """The subgroup of the whole wave that meets all the conditions."""
        return subgroup_of(self, conditions, self._answers)

    def _answers(self, name: str) -> Answers:
        if name in self.themes or name in self.carried:
            return answers_of(self.whole[name])
        return self.wave.true_answers[self.wave.question(name).name]


def subgroup_of(variables: _Variables, conditions: Conditions, read: Callable[[str], Answers]) -> _Variables:
    """The rows that meet all the conditions, where `read` gives the answers under an exact name."""
    met, said = np.ones(len(variables.design), bool), [variables.subgroup] * bool(variables.subgroup)
    for spelt, wanted in conditions.items():
        answers = read(name := variables.name(spelt))
        require_choices(answers.question, wanted.one_of, f"{variables.place}, where")
        met &= meets(answers, wanted)
        said.append(f"{variables.quoted(name)} {wanted}")
    return variables.among(met, " and ".join(said)) if conditions else variables


def answers_of(variate: Variate) -> Answers:
    """A variable's answers, in the form that conditions are checked against."""
    question = Question(variate.name, variate.text, variate.kind, variate.choices, answer_list=variate.answer_list)
    if variate.kind.has_ticks:
        raise InputError(f"`where` cannot name {variate.name!r} here, as it takes several answers.")
    return (as_numbers if variate.kind.is_number else as_answers)(question, variate.values)


def load_variables(
    study: StudySource = None, through: str | None = None, named: Collection[str] = ()
) -> list[WaveVariables]:
    """The variables of each wave, oldest first: of all waves, or up to the one named.

    The questions in `named` count as named in the study file, which releases their summaries.
    """
    study = _naming(open_study(study), named)
    codebook, waves = read_codebook(study), load_waves(study, through)
    if blocked := [message for wave in waves for message in wave.blocked.values()]:
        raise InputError(blocked[0])
    history: list[WaveVariables] = []
    for wave in waves:
        history.append(_with_lasting(wave_variables(coding_of(study, wave, codebook)), history))
    if not through:  # else a label may be for a later wave's question
        check_labels(waves[-1].settings, waves, (name for each in history for name in each.themes), str(study.file))
    return history


def _with_lasting(now: WaveVariables, earlier: Sequence[WaveVariables]) -> WaveVariables:
    """In a panel, a wave that lacks a lasting question takes each person's latest answer to it."""
    carried, persons = {}, now.design.persons
    known = [name for each in (*earlier, now) for name in (*each.wordings, *each.wave.not_asked)]
    spelt = (name for each in earlier[:1] for name in each.settings.lasting)
    lasting = [find_name("question", name, dict.fromkeys(known), "survey.lasting") for name in spelt]
    for name in dict.fromkeys([*lasting, *now.settings.randomised]) if persons is not None else ():
        if name not in now and (asked := [each for each in earlier if each.can_count(name)]):
            answers = joined([*(each[name] for each in asked), unanswered(asked[-1][name], 1)])
            given, theirs = np.flatnonzero(answers.answered), pooled([each.design for each in asked]).persons
            latest = pd.Series(given).groupby(np.asarray(theirs)[given]).last()
            rows = latest.reindex(persons, fill_value=-1).to_numpy()
            carried[name] = replace(answers.take(rows), text=asked[-1].texts[name], role=asked[-1][name].role)
    labels = {name: variate.text for name, variate in carried.items()}
    return replace(now, carried=carried, wordings={**now.wordings, **labels}, labels={**now.labels, **labels})


def _naming(study: Study, names: Collection[str]) -> Study:
    if not names:
        return study
    summarised = [*study.section("survey", SurveySettings).summarise, *names]
    survey = {**(study.settings.survey or {}), "summarise": summarised}
    return replace(study, settings=study.settings.model_copy(update={"survey": survey}))


def wave_variables(coding: CodedWave) -> WaveVariables:
    wave, settings, all_themes = coding.wave, coding.wave.settings, tuple(coded_themes(coding))
    weighed = weigh(wave, settings.weights) if settings.weights else ""
    weighting, reason = (None, weighed) if isinstance(weighed, str) else (weighed, "")
    weights = weighting.weights.to_numpy() if weighting and settings.weights and settings.weights.apply else None
    themes = {theme.name: theme for theme in all_themes if theme.name not in wave.released}
    wordings = wordings_of(wave)
    themed = {name: f"Theme: {theme.label}" for name, theme in themes.items()}
    return WaveVariables(
        wordings=wordings | themed,
        labels=themed | own_labels(wave, settings, wordings | themed),
        design=design_of(len(wave.respondents), weights, None if wave.persons is None else wave.persons.to_numpy()),
        place=f"wave {wave.name!r}",
        is_confidential=True,
        generated=wave.generated,
        allows_subtraction=settings.allow_subtraction,
        seed=coding.study.seed,
        notes=tuple(gap.note(name) for name, gap in wave.gaps.items()),
        wave=wave,
        settings=settings,
        coding=coding,
        all_themes=all_themes,
        themes=themes,
        weighting=weighting,
        unweighted_because=reason,
    )
