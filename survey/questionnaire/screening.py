"""Reasons to drop a response, from the platform's columns: test, unfinished, ended early, bot or repeat."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from ...data.errors import InputError
from ..readers.export import Export
from .decision import Decision, Use

REAL_STATUSES = {"0", "4", "16", "32", "48", "ip address", "imported", "offline", "ex", "ex offline", "normal"}
OTHER_STATUSES = r"(1|2|8|9|12|17|40)|.*(preview|test|spam).*"
# Excel writes booleans in its own language.
TRUE = {"1", "true", "yes", "y", "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar"}
FALSE = {"0", "false", "no", "n", "falsch", "faux", "falso", "onwaar", ""}
# The limits that Qualtrics gives for its scores.
_LEAST_HUMAN_SCORE, _FRAUD_SCORE, _DUPLICATE_SCORE = 0.5, 30, 75


def folded(cell: str) -> str:
    return re.sub(r"(?<=\d)[.,]0+$", "", cell.lower())


def _score(cell: str) -> float:
    return float(cell.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d+)?", cell) else np.nan


@dataclass(frozen=True, eq=False)
class Screening:
    """Each method flags rows, and flags none where the export lacks the columns that would tell."""

    export: Export
    decisions: Mapping[str, Decision]

    def columns(self, *uses: Use) -> list[str]:
        return [name for use in uses for name, decision in self.decisions.items() if decision.use == use]

    def not_real(self) -> np.ndarray:
        """Previews, generated test responses and spam."""
        if not self.columns("channel"):
            self._refuse_unknown(
                "status", lambda cell: cell in {*REAL_STATUSES, ""} or re.fullmatch(OTHER_STATUSES, cell)
            )
        previews = self._where("channel", lambda cell: cell in ("preview", "test"))
        return previews | self._where("status", lambda cell: re.fullmatch(OTHER_STATUSES, cell))

    def unfinished(self) -> np.ndarray:
        if self.columns("finished"):
            self._refuse_unknown("finished", lambda cell: cell in TRUE | FALSE)
            return self._where("finished", lambda cell: cell not in TRUE)
        if self.columns("progress"):
            return self._where("progress", lambda cell: cell.rstrip("%") != "100")
        return self._where("submission time", lambda cell: not cell)

    def ended_early(self) -> np.ndarray:
        """Responses that a full quota or a screen-out ended, which Qualtrics still counts as finished."""
        return self._where("early end", lambda cell: re.search(r"[^\W\d]", cell) and cell not in ("na", "complete"))

    def bots(self) -> np.ndarray:
        unlike_people = self._where("human score", lambda cell: _score(cell) < _LEAST_HUMAN_SCORE)
        return unlike_people | self._where("fraud score", lambda cell: _score(cell) >= _FRAUD_SCORE)

    def repeats(self) -> np.ndarray:
        flagged = self._where("duplicate flag", lambda cell: cell in TRUE)
        return flagged | self._where("duplicate score", lambda cell: _score(cell) >= _DUPLICATE_SCORE)

    def _where(self, use: Use, holds: Callable[[str], object]) -> np.ndarray:
        flagged = np.zeros(len(self.export.cells.rows), bool)
        for name in self.columns(use):
            values, positions = self.export.cells.distinct(name)
            flagged |= np.array([bool(holds(folded(value))) for value in values], bool)[positions]
        return flagged

    def _refuse_unknown(self, use: Use, is_known: Callable[[str], object]) -> None:
        if (unknown := self._where(use, lambda cell: not is_known(cell))).any():
            cells, name, first = self.export.cells, self.columns(use)[0], int(unknown.argmax())
            values, positions = cells.distinct(name)
            raise InputError(
                f"{cells.place(cells.rows[first], name)}: {values[positions[first]]!r} is not a value that "
                "Qualtrics writes here in English. Correct it, or export the responses with numeric values."
            )
