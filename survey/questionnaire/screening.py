"""Reasons to drop a response, from the platform's columns: test, unfinished, ended early, bot or repeat."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from ...data.errors import InputError
from ..platforms.columns import Use, folded
from ..platforms.export import Export
from ..platforms.prolific import REVOKED_MARK
from .decision import Decision


@dataclass(frozen=True, eq=False)
class Screening:
    """Each method flags rows, and flags none where the export lacks the columns that would tell."""

    export: Export
    decisions: Mapping[str, Decision]

    def columns(self, *uses: Use) -> list[str]:
        return [name for use in uses for name, decision in self.decisions.items() if decision.use == use]

    def not_real(self) -> np.ndarray:
        """Previews, generated test responses and spam."""
        # The channel stands in for a status in another language, but not for a code that is new.
        self._refuse_unknown("status", str.isdecimal if self.columns("channel") else bool)
        return self._flagged("channel", "status")

    def unfinished(self) -> np.ndarray:
        """Unfinished responses. Where `Finished` is blank, progress decides. An all-blank date column is ignored."""
        self._refuse_unknown("finished", bool)
        unsubmitted = self._flagged("submission time")
        cut_short = self._flagged("progress") & ~self._where("finished", bool)
        return self._flagged("finished") | cut_short | (unsubmitted & ~unsubmitted.all())

    def ended_early(self) -> np.ndarray:
        """Responses that a full quota or a screen-out ended, which still count as finished."""
        return self._flagged("early end")

    def revoked(self) -> np.ndarray:
        """Rows that have Prolific's mark, where its columns were joined to the answers."""
        flagged = np.zeros(len(self.export.cells.rows), bool)
        for name, column in self.export.cells.columns.items():
            if (place := column.dictionary.index(REVOKED_MARK).as_py()) >= 0:
                flagged |= self.export.cells.distinct(name)[1] == place
        return flagged

    def bots(self) -> np.ndarray:
        return self._flagged("human score", "fraud score")

    def repeats(self) -> np.ndarray:
        return self._flagged("duplicate flag", "duplicate score")

    def _flagged(self, *uses: Use) -> np.ndarray:
        signals = self.export.platform.signals
        flags = (self._where(use, signals[use].flags) for use in uses if use in signals)
        return np.any([np.zeros(len(self.export.cells.rows), bool), *flags], axis=0)

    def _where(self, use: Use, holds: Callable[[str], object]) -> np.ndarray:
        flagged = np.zeros(len(self.export.cells.rows), bool)
        for name in self.columns(use):
            values, positions = self.export.cells.distinct(name)
            flagged |= np.array([bool(holds(folded(value))) for value in values], bool)[positions]
        return flagged

    def _refuse_unknown(self, use: Use, matters: Callable[[str], bool]) -> None:
        platform, cells = self.export.platform, self.export.cells
        signal = platform.signals.get(use)
        if signal and (unknown := self._where(use, lambda cell: matters(cell) and not signal.is_known(cell))).any():
            name, first = self.columns(use)[0], int(unknown.argmax())
            values, positions = cells.distinct(name)
            raise InputError(
                f"{cells.place(cells.rows[first], name)}: {values[positions[first]]!r} is not a value that "
                f"{platform.name} is known to write here, so it is not clear whether this response counts. Export "
                "the responses in English or with numeric values, or correct or delete such rows."
            )
