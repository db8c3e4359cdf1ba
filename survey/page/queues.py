"""The answers that a coder is working through, and how far she is with them."""

from contextlib import suppress
from typing import Literal

import msgspec
import numpy as np
from pydantic import NonNegativeInt

from ...data.errors import slug
from ...data.files import write_bytes
from ..coding.store.selection import select
from .aids import Unblinding
from .desk import QUEUES_FOLDER, Desk

Queue = Literal["all", "uncoded", "lacking", "sample", "uncertain"]

_UNTOUCHED, _PARTLY = 0, 1


class _Choice(msgspec.Struct):
    kind: Queue = "all"
    size: int = 100
    row: int | None = None
    answers: str = ""
    """The digest of the answers among which she left off at `row`. Neither tells anything of a respondent."""


class Queues:
    """Each public method answers one request. Her choice is stored, or a restart would end her sample unnoticed."""

    def __init__(self, desk: Desk, unblinded: Unblinding) -> None:
        self._desk, self._unblinded = desk, unblinded
        self._file = desk.folder / QUEUES_FOLDER / f"{slug(desk.coder) or 'coder'}.json"

    def last_queue(self) -> dict:
        return msgspec.to_builtins(self._stored())

    def keep_place(self, kind: Queue, size: int, row: NonNegativeInt | None = None) -> dict:
        """Store where she is in her last queue. A tab that is still in an earlier one changes nothing."""
        choice = _Choice(kind, size, row, self._desk.answers.digest)
        if self._is_last(kind, size) and choice != self._stored():
            self._store(choice)
        return {}

    def queue(self, kind: Queue, size: int) -> dict:
        """The `rows` to code, and the `questions` that they answer."""
        desk = self._desk
        coded = desk.coding() if kind in ("uncoded", "uncertain") else desk.layout
        sample, uncertain = (size if kind == sized else None for sized in ("sample", "uncertain"))
        rows = select(coded, desk.questions, uncoded=kind == "uncoded", sample=sample, uncertain=uncertain).rows
        rows = (rows[self._are_lacking(rows)] if kind == "lacking" else rows).tolist()
        if not self._is_last(kind, size):
            self._store(_Choice(kind, size))
        return {"rows": rows, "questions": [desk.answers.questions[row] for row in rows], **self.progress(rows, kind)}

    def progress(self, rows: list[NonNegativeInt], kind: Queue) -> dict:
        """How far she is with each answer: 0 for no mark, 1 for some, 2 for all."""
        return {"states": self._states(np.array(rows, int), kind).tolist()}

    def locate(self, respondent: str) -> dict:
        """The rows of a respondent's answers."""
        wanted = respondent.strip().casefold()
        return {"rows": [row for row, name in enumerate(self._desk.answers.respondents) if name.casefold() == wanted]}

    def _stored(self) -> _Choice:
        with suppress(FileNotFoundError, msgspec.DecodeError):
            return msgspec.json.decode(self._file.read_bytes(), type=_Choice)
        return _Choice()

    def _store(self, choice: _Choice) -> None:
        write_bytes(self._file, msgspec.json.encode(choice) + b"\n")

    def _is_last(self, kind: Queue, size: int) -> bool:
        last = self._stored()
        return (last.kind, last.size) == (kind, size)

    def _are_lacking(self, rows: np.ndarray) -> np.ndarray:
        """Whether she has coded each answer in part, if only with a merged code that is gone."""
        coded, states = self._desk.layout, self._states(rows, "lacking")
        left = coded.left_by_merges[coded.left_by_merges["coder"] == self._desk.coder]
        return (states == _PARTLY) | ((states == _UNTOUCHED) & np.isin(rows, coded.rows_in(left)))

    def _states(self, rows: np.ndarray, kind: Queue) -> np.ndarray:
        marked = ~np.isnan(self._unblinded.marks_shown(rows, in_sample=kind == "sample"))
        begun, finished = marked.any(axis=1), (marked | ~self._desk.applies[rows]).all(axis=1)
        return np.where(begun, 1 + finished, 0)
