"""Named variables of the same people, under one design. Every analysis starts here."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from ....data.errors import find_name
from .design import Design
from .variates import Variate

MOST_GROUPS = 200


@dataclass(frozen=True, eq=False, kw_only=True)
class Variables(ABC):
    """`variables[name]` is a variate, read when it is first asked for. `wordings` has every name.

    A subgroup has the `rows` of its `parent` that `subgroup` describes in words. `place` names the source in
    messages, and `notes` say how it was read. What is estimated from a source that `is_confidential` must pass
    disclosure, which hides only the small groups themselves if it `allows_subtraction`.
    """

    wordings: Mapping[str, str]
    design: Design
    place: str
    is_confidential: bool = False
    allows_subtraction: bool = False
    generated: bool = False
    seed: int = 0
    notes: tuple[str, ...] = ()
    subgroup: str = ""
    rows: np.ndarray | None = None
    parent: "Variables | None" = None
    _variates: dict[str, Variate] = field(default_factory=dict, init=False)

    @abstractmethod
    def _read(self, name: str) -> Variate:
        """The variable of this exact name, for all the source's rows."""

    @abstractmethod
    def countable(self) -> list[str]:
        """The variables that get a table where none are named."""

    def __contains__(self, name: str) -> bool:
        return name in self.wordings

    def __getitem__(self, spelt: str) -> Variate:
        if (name := self.name(spelt)) not in self._variates:
            if self.rows is None:
                self._variates[name] = replace(self._read(name), text=self.texts[name])
            else:
                self._variates[name] = self.whole[name].take(self.rows)
        return self._variates[name]

    def groups(self, spelt: str) -> Variate:
        """A variable that is to give the groups. A number gives one for each of its values, if they are few."""
        return self[spelt].as_levels(MOST_GROUPS)

    def name(self, spelt: str) -> str:
        """A variable's exact name, however it was cased or spaced."""
        return spelt if spelt in self.wordings else find_name("question", spelt, self.wordings, self.place)

    def totals(self) -> list[np.ndarray]:
        """The rows of each sample that it holds."""
        return [np.arange(len(self.design))]

    @property
    def whole(self) -> "Variables":
        return self.parent or self

    @cached_property
    def texts(self) -> dict[str, str]:
        """Each variable's wording, followed by its name where another has the same."""
        uses = Counter(self.wordings.values())
        return {name: text if uses[text] == 1 else f"{text} ({name})" for name, text in self.wordings.items()}

    def quoted(self, name: str) -> str:
        return f"“{self.texts[name]}”"

    def among(self, members: np.ndarray, subgroup: str) -> Self:
        """The subgroup of these members. It keeps the weights that it has in the whole."""
        rows = np.flatnonzero(members) if self.rows is None else self.rows[members]
        return replace(self, design=self.design.take(members), subgroup=subgroup, rows=rows, parent=self.whole)
