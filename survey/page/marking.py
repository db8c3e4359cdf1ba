"""What the page asks while she codes: one answer, a search, and the steps that store her marks."""

import hashlib
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import NonNegativeInt

from ..codebook import NOTES_FILE
from ..coding.store.marks import AIDED, BULK, SUGGESTED
from ..coding.store.notes import NoteKey, read_notes, set_notes
from ..coding.store.sampling import picked_at_random
from .aids import Suggester, Unblinding, proposed_answers
from .desk import Desk, stamp
from .errors import OutOfDate
from .queues import Queue
from .words import Words

Marks = dict[str, Literal[0, 1]]
Cell = tuple[int, int, str]
"""A row, a column, and what its mark will say under `picked`."""

_FOUND_AT_ONCE = 100


class Marking:
    """Each public method answers one request. A step can be undone by the number that it returns.

    An answer's `twins` are those with the same text. Their `state` stands for all her marks on them.
    """

    def __init__(self, desk: Desk, suggester: Suggester, unblinded: Unblinding) -> None:
        self._desk, self._suggester, self._unblinded = desk, suggester, unblinded
        self._suggested: set[NoteKey] = set()
        self._notes_read, self._notes = None, {}

    def answer(self, row: NonNegativeInt, kind: Queue, suggest: bool = False) -> dict:
        desk, marks, twins = self._desk, self._marks(row, kind), self._twins(row)
        suggest = suggest and kind != "sample"
        chances = self._suggester.chances(row, len(desk.steps)) if suggest else None
        if chances is not None:  # an empty list of suggestions can influence her too
            self._suggested.add(desk.key(row))
        return {
            **desk.answers.shown(row),
            "marks": marks,
            "note": self._note(row),
            "twins": len(twins) - 1,
            "marked_twins": int((~np.isnan(desk.values[twins[twins != row]])).any(axis=1).sum()),
            "state": self._state(twins),
            "unblinded": row in self._unblinded,
            "chances": {code: chance for code, chance in (chances or {}).items() if code not in marks},
            "suggesting": self._suggester.status(row) if suggest else "",
        }

    def mark(self, row: NonNegativeInt, kind: Queue, marks: Marks, before: Marks, twins: str = "") -> dict:
        """Store `marks` where the tab showed `before`. Given the state of its `twins`, store them there too."""
        desk = self._desk
        with desk.writing():
            values, picked, others = self._values(marks), self._picked(row, kind), self._twins(row)
            is_outdated = before != self._marks(row, kind) or twins not in ("", self._state(others))
            differing = desk.applies[row] & ~np.isnan(values) & (values != self._shown(row, kind))
            cells = [(row, column, picked) for column in np.flatnonzero(differing).tolist()]
            others = others[(others != row) & bool(twins)]
            cells += self._twin_cells(others, values, is_aided=picked in AIDED)
            if is_outdated and cells:  # with no cell to change, it is a save whose reply was lost
                where = "this answer or an identical one" if twins else "this answer"
                raise OutOfDate(f"Your marks on {where} were changed elsewhere meanwhile. Check them and save again.")
            return self._step(cells, values, others)

    def mark_found(self, states: dict[NonNegativeInt, str], marks: Marks) -> dict:
        """Mark these answers and their twins in bulk. Marks that she made one by one stay, but for a suggested 0."""
        desk = self._desk
        with desk.writing():
            rows = np.flatnonzero(np.isin(desk.answers.twins, desk.answers.twins[list(states)]))
            values, own, picked = self._values(marks), desk.values[rows], desk.picked[rows]
            is_open = np.isnan(own) | (picked == BULK) | ((picked == SUGGESTED) & (own < values))
            cells = [(row, column, BULK) for row, column in self._differing(rows, values, is_open)]
            if cells and any(state != self._state(self._twins(row)) for row, state in states.items()):
                raise OutOfDate("Your marks on these answers were changed elsewhere meanwhile. Check them and go on.")
            return self._step(cells, values, rows)

    def undo(self, step: NonNegativeInt) -> dict:
        with self._desk.writing():
            self._desk.undo(step)
        return {}

    def note(self, row: NonNegativeInt, text: str, before: str) -> dict:
        """Replace the note that the tab showed. One that was written elsewhere meanwhile is kept."""
        with self._desk.writing():
            unseen = self._note(row) if self._note(row) not in (before, text.strip()) else ""
            set_notes(self._desk.folder, {self._desk.key(row): " / ".join(filter(None, [unseen, text.strip()]))})
        return {"note": self._note(row)}

    def search(self, words: str = "", theme: str = "", start: NonNegativeInt = 0) -> dict:
        """The distinct answers that have all these words, among all or among those of a proposed theme."""
        desk, wanted = self._desk, Words.of(words)
        answers, questions = desk.answers, set(desk.questions)
        among = proposed_answers(desk.layout, [theme])[theme] if theme else range(len(answers.texts))
        rows = [row for row in among if answers.questions[row] in questions and wanted.are_in(answers.texts[row])]
        distinct = np.array(rows, int)[~pd.Index(answers.twins[rows]).duplicated()]
        found = [self._found(row, wanted) for row in distinct[start : start + _FOUND_AT_ONCE].tolist()]
        return {"found": found, "distinct": len(distinct), "answers": len(rows)}

    def _found(self, row: int, wanted: Words) -> dict:
        """`having` counts the copies that have each of her codes."""
        desk, twins = self._desk, self._twins(row)
        having = zip(desk.names, (desk.values[twins] == 1).sum(axis=0).tolist(), strict=True)
        return {
            **desk.answers.shown(row),
            "pieces": wanted.pieces(desk.answers.texts[row]),
            "copies": len(twins),
            "having": {name: count for name, count in having if count},
            "state": self._state(twins),
        }

    def _shown(self, row: int, kind: Queue) -> np.ndarray:
        return self._unblinded.marks_shown(np.array([row]), in_sample=kind == "sample")[0]

    def _marks(self, row: int, kind: Queue) -> dict[str, int]:
        own = zip(self._desk.names, self._shown(row, kind), strict=True)
        return {name: int(value) for name, value in own if not np.isnan(value)}

    def _state(self, rows: np.ndarray) -> str:
        return hashlib.sha256(np.nan_to_num(self._desk.values[rows], nan=-1).tobytes()).hexdigest()[:16]

    def _values(self, marks: Marks) -> np.ndarray:
        values = np.full(len(self._desk.names), np.nan)
        values[list(map(self._desk.column, marks))] = list(marks.values())
        return values

    def _picked(self, row: int, kind: Queue) -> str:
        desk, in_sample = self._desk, picked_at_random(self._desk.study.seed)
        if row in self._unblinded:
            return SUGGESTED
        if kind != "sample" and desk.key(row) in self._suggested:
            return SUGGESTED
        # An answer of her sample stays in it, from whichever queue she corrects it or adds a new code.
        return in_sample if kind == "sample" or in_sample in desk.picked[row] else kind

    def _twins(self, row: int) -> np.ndarray:
        twins = self._desk.answers.twins
        return np.flatnonzero(twins == twins[row])

    def _twin_cells(self, rows: np.ndarray, values: np.ndarray, is_aided: bool) -> list[Cell]:
        """A blind mark on the same text is corrected and stays blind. Only a blind reading may do that."""
        desk = self._desk
        is_blind = ~np.isnan(desk.values[rows]) & ~np.isin(desk.picked[rows], AIDED)
        blind = self._differing(rows, values, is_blind & (not is_aided))
        return [
            *((row, column, BULK) for row, column in self._differing(rows, values, ~is_blind)),
            *((row, column, desk.picked[row, column]) for row, column in blind),
        ]

    def _differing(self, rows: np.ndarray, values: np.ndarray, among: np.ndarray) -> list[tuple[int, int]]:
        desk = self._desk
        places, columns = np.nonzero(among & desk.applies[rows] & ~np.isnan(values) & (desk.values[rows] != values))
        return list(zip(rows[places].tolist(), columns.tolist(), strict=True))

    def _step(self, cells: list[Cell], values: np.ndarray, meant: np.ndarray) -> dict:
        """How many `answers` changed, how many `lost` a code, and how many of those `meant` have `kept` other marks."""
        desk = self._desk
        written = [desk.entry(row, column, values[column], picked) for row, column, picked in cells]
        earlier = [
            desk.entry(row, column, desk.values[row, column], desk.picked[row, column]) for row, column, _ in cells
        ]
        lost = {row for row, column, _ in cells if desk.values[row, column] > values[column]}
        step = desk.write(written, earlier)
        kept = {row for row, _ in self._differing(meant, values, desk.applies[meant])}
        return {"step": step, "answers": len({row for row, *_ in cells}), "lost": len(lost), "kept": len(kept)}

    def _note(self, row: int) -> str:
        if (state := stamp(self._desk.folder / NOTES_FILE)) != self._notes_read:
            self._notes_read, self._notes = state, read_notes(self._desk.folder)
        return self._notes.get(self._desk.key(row), "")
