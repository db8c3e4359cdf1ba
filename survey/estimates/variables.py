"""A wave's variables under its design. Every estimate starts here."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ...data.errors import InputError, find_name
from ...data.study import Study, StudySource, open_study
from ..codebook import read_codebook
from ..coding.coded import CodedWave, coding_of
from ..intake.conditions import meets, require_choices
from ..intake.wave import Wave
from ..intake.waves import load_waves
from ..kinds import Kind
from ..question import Question
from ..questionnaire.answers import Answers
from ..settings import SurveySettings
from ..settings.conditions import Conditions
from .coded_themes import CodedTheme, coded_themes
from .design import Design, unweighted
from .variates import Variate, variate_of
from .weighting import Weighting, weigh


@dataclass(frozen=True, eq=False)
class Variables:
    """`variables[name]` is a question, a derived question, a scale score, or a theme named `QUESTION_CODE`.

    Variates and `design` have an entry for each of `rows`: all of the wave's, or a subgroup's. `weighting` is None
    where the study has no weights, or where `unweighted_because` says why this wave cannot have them. `subgroup` says
    in words who is in it.
    """

    wave: Wave
    settings: SurveySettings
    coding: CodedWave
    all_themes: Sequence[CodedTheme]
    design: Design
    rows: np.ndarray
    weighting: Weighting | None = None
    unweighted_because: str = ""
    subgroup: str = ""
    _whole: dict[str, Variate] = field(default_factory=dict)

    def __contains__(self, name: str) -> bool:
        """Whether this wave has answers under exactly this name."""
        return name in self.wave.questions or name in self.themes

    def __getitem__(self, name: str) -> Variate:
        name = self.name(name)
        if name not in self._whole:
            self._whole[name] = self._read(name)
        whole = self._whole[name]
        return whole if len(self.rows) == len(whole.values) else whole.take(self.rows)

    def _read(self, name: str) -> Variate:
        if name in self.themes:
            return self.themes[name].variate()
        question = self.wave.question(name)
        return variate_of(replace(question, text=self.texts[name]), self.wave.answers[name])

    @cached_property
    def themes(self) -> dict[str, CodedTheme]:
        """The themes that are variables: all but those whose name a question has."""
        return {theme.name: theme for theme in self.all_themes if theme.name not in self.wave.released}

    @cached_property
    def texts(self) -> dict[str, str]:
        """Each variable's wording, followed by its name where another has the same."""
        texts = {name: question.text for name, question in self.wave.questions.items()}
        texts |= {name: theme.variate().text for name, theme in self.themes.items()}
        uses = Counter(texts.values())
        return {name: text if uses[text] == 1 else f"{text} ({name})" for name, text in texts.items()}

    @cached_property
    def person_index(self) -> pd.Index:
        return pd.Index([] if self.design.persons is None else self.design.persons)

    def can_count(self, name: str) -> bool:
        return name in self.themes or (name in self.wave.questions and self.wave.questions[name].kind.can_be_counted)

    def reach(self, name: str) -> tuple[int, int]:
        """How many were shown a question, and how many gave any answer, in its base or apart from it."""
        if (name := self.name(name)) in self.themes:
            shown = self.wave.shown[self.themes[name].question].to_numpy()
            return int(shown[self.rows].sum()), int(self[name].answered.sum())
        shown, answered = self.wave.shown[name].to_numpy(), ~self.wave.answers[name].array.isna()
        return int(shown[self.rows].sum()), int(np.sum(answered[self.rows]))

    @property
    def weight_column(self) -> str:
        """The question that holds a supplier's weights, and so is no answer; "" if there is none."""
        weights = self.settings.weights
        return self.name(weights.column) if self.weighting and weights and weights.column else ""

    def name(self, spelt: str) -> str:
        """A variable's exact name. A question that the study renamed still answers to its column's."""
        if spelt in self or (spelt := self.wave.present_name(spelt)) in self:
            return spelt
        return find_name("question", spelt, [*self.wave.released, *self.themes], f"wave {self.wave.name!r}")

    def where(self, conditions: Conditions) -> "Variables":
        """The subgroup that meets all the conditions. It keeps the weights that it has in the whole wave."""
        if not conditions:
            return self
        met = np.ones(len(self.rows), bool)
        for name, wanted in conditions.items():
            answers = self._answers(self.name(name))
            require_choices(answers.question, wanted.one_of, f"wave {self.wave.name!r}, where")
            met &= meets(answers, wanted)[self.rows]
        subgroup = " and ".join(f"“{self.texts[self.name(name)]}” {wanted}" for name, wanted in conditions.items())
        return replace(self, design=self.design.take(met), rows=self.rows[met], subgroup=subgroup)

    def _answers(self, name: str) -> Answers:
        if name in self.themes:
            theme = self.themes[name].variate()
            question = Question(name, theme.text, Kind.SINGLE, theme.choices)
            return Answers(question, [*theme.choices, None], theme.values, np.zeros(3, bool))
        question = self.wave.question(name)
        positions, distinct = self.wave.answers[name].array.factorize()
        return Answers(question, [*distinct, None], positions, np.zeros(len(distinct) + 1, bool))


def load_variables(
    study: StudySource = None, through: str | None = None, named: Collection[str] = ()
) -> list[Variables]:
    """The variables of each wave, oldest first: of all waves, or up to the one named.

    The questions in `named` count as named in the study file, which releases their summaries.
    """
    study = _naming(open_study(study), named)
    settings, codebook = study.section("survey", SurveySettings), read_codebook(study)
    waves = load_waves(study, through)
    if blocked := [message for wave in waves for message in wave.blocked.values()]:
        raise InputError(blocked[0])
    return [variables_of(coding_of(study, wave, codebook), settings) for wave in waves]


def _naming(study: Study, names: Collection[str]) -> Study:
    if not names:
        return study
    summarised = [*study.section("survey", SurveySettings).summarise, *names]
    survey = {**(study.settings.survey or {}), "summarise": summarised}
    return replace(study, settings=study.settings.model_copy(update={"survey": survey}))


def variables_of(coding: CodedWave, settings: SurveySettings) -> Variables:
    wave, size = coding.wave, len(coding.wave.answers)
    weighed = weigh(wave, settings.weights) if settings.weights else ""
    weighting, reason = (None, weighed) if isinstance(weighed, str) else (weighed, "")
    design = unweighted(size)
    if weighting and settings.weights and settings.weights.apply:
        design = Design((weighting.weights / weighting.weights.mean()).to_numpy(), is_weighted=True)
    design = replace(design, persons=None if wave.persons is None else wave.persons.to_numpy())
    themes = tuple(coded_themes(coding))
    return Variables(wave, settings, coding, themes, design, np.arange(size), weighting, reason)
