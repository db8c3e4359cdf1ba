"""What the page asks while she codes: a queue, one answer, a search, and the steps that store her marks."""

from typing import Literal

import numpy as np
import pandas as pd
from pydantic import NonNegativeInt

from ..codebook import NOTES_FILE, code_key
from ..coding.machine.proposals import proposed_rows
from ..coding.store.marks import AIDED, BULK, SUGGESTED
from ..coding.store.notes import NoteKey, read_notes, set_notes
from ..coding.store.sampling import picked_at_random
from ..coding.store.selection import select
from .aids import Suggester, Unblinding
from .desk import Desk, OutOfDate, stamp

Queue = Literal["all", "uncoded", "sample", "uncertain"]
Marks = dict[str, Literal[0, 1]]

_FOUND_AT_ONCE = 100


class Marking:
    """Each public method answers one request. A step can be undone by the number that it returns."""

    def __init__(self, desk: Desk, suggester: Suggester, unblinded: Unblinding) -> None:
        self._desk, self._suggester, self._unblinded = desk, suggester, unblinded
        self._suggested: set[NoteKey] = set()
        self._notes_read, self._notes = None, {}

    def queue(self, kind: Queue, size: int) -> dict:
        """The `rows` to code, and how far she is with each: 0 for no mark, 1 for some, 2 for all."""
        desk = self._desk
        coded = desk.coding() if kind in ("uncoded", "uncertain") else desk.layout
        sample, uncertain = (size if kind == sized else None for sized in ("sample", "uncertain"))
        rows = select(coded, desk.questions, uncoded=kind == "uncoded", sample=sample, uncertain=uncertain).rows
        return {"rows": rows.tolist(), **self.progress(rows.tolist(), kind)}

    def progress(self, rows: list[NonNegativeInt], kind: Queue) -> dict:
        places = np.array(rows, int)
        marked = ~np.isnan(self._desk.own(places, blind=kind == "sample"))
        begun, finished = marked.any(axis=1), (marked | ~self._desk.applies[places]).all(axis=1)
        return {"states": (begun * (1 + finished)).tolist()}

    def answer(self, row: NonNegativeInt, kind: Queue, suggest: bool = False) -> dict:
        desk, marks = self._desk, self._marks(row, kind)
        suggest = suggest and kind != "sample"
        chances = self._suggester.chances(row, len(desk.steps)) if suggest else None
        if chances is not None:  # an empty list of suggestions can influence her too
            self._suggested.add(desk.key(row))
        return {
            **desk.answers.shown(row),
            "marks": marks,
            "note": self._note(row),
            "twins": len(self._twins(row)) - 1,
            "chances": {code: chance for code, chance in (chances or {}).items() if code not in marks},
            "suggesting": self._suggester.status if suggest else "",
        }

    def mark(self, row: NonNegativeInt, kind: Queue, codes: list[str], before: Marks, twins: bool = False) -> dict:
        """Give an answer 1 for `codes` and 0 for its others, and its `twins` too. `before` is what the tab showed."""
        desk = self._desk
        with desk.writing():
            if before != self._marks(row, kind):
                raise OutOfDate("Your marks on this answer were changed elsewhere meanwhile. Check them and go on.")
            values, own = self._values(codes, rest=0), desk.own(row, blind=kind == "sample")
            columns = np.flatnonzero(desk.applies[row] & (values != own))
            cells = [(row, column, self._picked(row, kind)) for column in columns.tolist()]
            others = self._twins(row) if twins else np.array([], int)
            return self._step(cells + self._bulk_cells(others[others != row], values), values)

    def mark_found(self, rows: list[NonNegativeInt], codes: list[str], rest_are_0: bool) -> dict:
        """Mark these answers and their twins at once. Marks that she made one by one stay as they are."""
        twins = self._desk.answers.twins
        with self._desk.writing():
            values = self._values(codes, rest=0 if rest_are_0 else np.nan)
            return self._step(self._bulk_cells(np.flatnonzero(np.isin(twins, twins[rows])), values), values)

    def undo(self, step: NonNegativeInt) -> dict:
        with self._desk.writing():
            self._desk.undo(step)
        return {}

    def note(self, row: NonNegativeInt, text: str, before: str) -> dict:
        """Replace the note that the tab showed. One that was written elsewhere meanwhile is kept."""
        with self._desk.writing():
            unseen = self._note(row) if self._note(row) != before else ""
            set_notes(self._desk.folder, {self._desk.key(row): " / ".join(filter(None, [unseen, text.strip()]))})
        return {"note": self._note(row)}

    def search(self, words: str = "", theme: str = "", start: NonNegativeInt = 0) -> dict:
        """The distinct answers that have all these words, among all or among those of a proposed theme."""
        desk, wanted = self._desk, words.casefold().split()
        answers, questions = desk.answers, set(desk.questions)
        among = self._proposed(theme) if theme else range(len(answers.texts))
        rows = [row for row in among if answers.questions[row] in questions]
        for word in wanted:
            rows = [row for row in rows if word in answers.folded[row]]
        distinct = np.array(rows, int)[~pd.Index(answers.twins[rows]).duplicated()]
        copies = np.bincount(answers.twins)
        found = [
            {**answers.shown(row), "copies": int(copies[answers.twins[row]]), "marks": self._marks(row, "all")}
            for row in distinct[start : start + _FOUND_AT_ONCE].tolist()
        ]
        return {"found": found, "distinct": len(distinct), "answers": len(rows)}

    def _proposed(self, theme: str) -> list[int]:
        """The answers of a draft, or of the drafts that a code has grown from."""
        code = self._desk.layout.codebook.get(theme)
        keys = set().union(*(member.keys for member in code.family)) if code else {code_key(theme)}
        members = proposed_rows(self._desk.layout)
        return list(dict.fromkeys(row for name in members if code_key(name) in keys for row in members[name].tolist()))

    def _marks(self, row: int, kind: Queue) -> dict[str, int]:
        own = self._desk.own(row, blind=kind == "sample")
        return {name: int(value) for name, value in zip(self._desk.names, own, strict=True) if not np.isnan(value)}

    def _values(self, codes: list[str], rest: float) -> np.ndarray:
        values = np.full(len(self._desk.names), rest, float)
        values[list(map(self._desk.column, codes))] = 1
        return values

    def _picked(self, row: int, kind: Queue) -> str:
        if row in self._unblinded:
            return SUGGESTED
        if kind == "sample":
            return picked_at_random(self._desk.study.seed)
        return SUGGESTED if self._desk.key(row) in self._suggested else kind

    def _twins(self, row: int) -> np.ndarray:
        twins = self._desk.answers.twins
        return np.flatnonzero(twins == twins[row])

    def _bulk_cells(self, rows: np.ndarray, values: np.ndarray) -> list[tuple[int, int, str]]:
        """A bulk mark fills a blank, and a bulk 1 also replaces an aided 0."""
        own, is_aided = self._desk.values[rows], np.isin(self._desk.picked[rows], AIDED)
        is_open = np.isnan(own) | (is_aided & (own < values))
        places, columns = np.nonzero(is_open & self._desk.applies[rows] & ~np.isnan(values))
        return [(row, column, BULK) for row, column in zip(rows[places].tolist(), columns.tolist(), strict=True)]

    def _step(self, cells: list[tuple[int, int, str]], values: np.ndarray) -> dict:
        desk = self._desk
        written = [desk.entry(row, column, values[column], picked) for row, column, picked in cells]
        earlier = [
            desk.entry(row, column, desk.values[row, column], desk.picked[row, column]) for row, column, _ in cells
        ]
        return {"step": desk.write(written, earlier), "answers": len({row for row, *_ in cells})}

    def _note(self, row: int) -> str:
        if (state := stamp(self._desk.folder / NOTES_FILE)) != self._notes_read:
            self._notes_read, self._notes = state, read_notes(self._desk.folder)
        return self._notes.get(self._desk.key(row), "")
