"""The analyses that a study's settings request, limited to the questions that the wave has."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from ....data.errors import find_name, fits, name_key
from ...intake.wave import Wave
from ...question import PERSON
from ...settings import SurveySettings
from ...settings.conditions import Conditions
from ...settings.estimates import TableSettings
from ...settings.subgroups import SubgroupSettings
from ..variables.variables import Variables
from .pooled import WAVE, names_the_wave, pooled_waves
from .repeated import in_rows, repeated_for
from .waves import WaveVariables

_Settings = TypeVar("_Settings", bound=SubgroupSettings)


@dataclass(frozen=True, eq=False)
class Asked:
    """`history` has the waves up to the one that is analysed, and `all_waves` gives the later ones too.

    What the wave lacks is left out. A name that no wave and no setting has is an error.
    """

    history: Sequence[WaveVariables]
    settings: SurveySettings
    all_waves: Callable[[], Sequence[Wave]]

    @property
    def now(self) -> WaveVariables:
        return self.history[-1]

    @cached_property
    def _known(self) -> set[str]:
        return {*self.now.wave.not_asked, *(name for each in self.history for name in each.wordings)}

    def among(self, *names: str) -> list[str]:
        """The exact names of those that the wave has."""
        now, place = self.now, str(self.now.coding.study.file)
        present = (name if name in self._known else now.wave.present_name(name) for name in names)
        found = (name if name in now else find_name("question", name, self._known, place) for name in present)
        return list(dict.fromkeys(name for name in found if name in now))

    def has_all(self, *names: str) -> bool:
        return all(map(self.among, names))

    def subgroups(self, settings: Iterable[_Settings]) -> list[tuple[_Settings, WaveVariables]]:
        """Each estimate with its subgroup, unless the wave lacks a question that defines the subgroup."""
        return [(each, self.now.meeting(each.where)) for each in settings if self.has_all(*each.where)]

    def rows_for(self, settings: SubgroupSettings, *names: str) -> Variables | None:
        """The subgroup's variables in the rows that these names need: a wave's, all waves', or repeated measures'.

        It is None if the wave lacks a question.
        """
        repeated = repeated_for([*names, *settings.where], self.settings.repeated)
        is_pooled, on_rows = names_the_wave(names, self.history), set(map(name_key, repeated.names if repeated else ()))
        where = {name: wanted for name, wanted in settings.where.items() if name_key(name) not in on_rows}
        own = {PERSON, *[WAVE] * is_pooled, *on_rows}
        if not self.has_all(*where, *(name for name in names if name_key(name) not in own)):
            return None
        variables = self._pool(where) if is_pooled else self.now.meeting(where)
        if not repeated:
            return variables
        if not all(self._has_any(name) for name, *_ in repeated.named()):
            return None
        return in_rows(variables, repeated).meeting({n: w for n, w in settings.where.items() if n not in where})

    def _has_any(self, pattern: str) -> bool:
        """Whether the wave has a question that fits. One that no wave has is left to be refused."""
        fitting = [name for name in self._known if fits(pattern, name)]
        return not fitting or any(name in self.now for name in fitting)

    def _pool(self, where: Conditions) -> Variables:
        needed = self.among(*where)
        waves = tuple(wave for wave in self.history if all(name in wave for name in needed))
        subgroups, whole = [wave.meeting(where) for wave in waves], pooled_waves(waves)
        if not where:
            return whole
        return whole.among(np.concatenate([own.members for own in subgroups]), subgroups[-1].subgroup)

    @cached_property
    def tables(self) -> list[tuple[TableSettings, WaveVariables]]:
        """The tables with the questions that the wave has. The column of weights is left out."""
        no_table = {self.now.weight_column, *self.now.carried}
        return [
            (table.model_copy(update={"questions": questions}), variables)
            for table, variables in self.subgroups(self.settings.table or self.now.default_tables)
            if (questions := [name for name in self.among(*table.questions) if name not in no_table])
        ]

    @cached_property
    def tabulated(self) -> list[tuple[WaveVariables, str]]:
        """Each scale, tabulated question and headline question, once for each subgroup that it is wanted in."""
        now, headline = self.now, self.settings.headline
        wanted = [(now, name) for name in now.wave.scale_items]
        wanted += [(variables, name) for table, variables in self.tables for name in table.questions]
        wanted += [(now, name) for name in (self.among(headline.question) if headline else [])]
        return list({(variables.subgroup, name): (variables, name) for variables, name in wanted}.values())
