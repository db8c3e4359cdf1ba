"""One coder's work on one wave, kept in memory and in step with the study's files."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from ...data.errors import InputError
from ...data.files import locked
from ...data.study import CODEBOOK_FILE, open_study
from ..codebook import CODES_FILE, CODING_FILES, read_codebook
from ..coding.store.coded import CodedWave, open_coding
from ..coding.store.marks import AIDED, read_marks, write_marks
from ..coding.store.notes import NoteKey
from ..coding.store.originals import original_fingerprints
from ..coding.store.recording import pin_marks
from ..intake.journal import Entry, append_to_journal, read_journal
from .errors import OutOfDate

QUEUES_FOLDER = "queues"

Stamp = tuple[int, int, int] | None


@dataclass(frozen=True, eq=False)
class AnswerList:
    """A wave's answers as plain lists, since pandas is too slow for one answer at a time."""

    respondents: list[str]
    questions: list[str]
    responses: list[str]
    texts: list[str]
    fingerprints: list[str]

    @classmethod
    def of(cls, coded: CodedWave) -> "AnswerList":
        answers = coded.answers.reset_index()
        columns = (answers[name].tolist() for name in ("respondent", "question", "response", "text"))
        return cls(*columns, fingerprints=original_fingerprints(coded.responses, answers).tolist())

    def shown(self, row: int) -> dict:
        """What the page may know of an answer, which is not its response id."""
        return {
            "row": row,
            "respondent": self.respondents[row],
            "question": self.questions[row],
            "text": self.texts[row],
        }

    @cached_property
    def row_of(self) -> dict[tuple[str, str, str], int]:
        return {key: row for row, key in enumerate(zip(self.responses, self.questions, self.fingerprints, strict=True))}

    @cached_property
    def twins(self) -> np.ndarray:
        """A number that identical answers to one question share."""
        folded = [" ".join(text.casefold().split()) for text in self.texts]
        return pd.MultiIndex.from_arrays([self.questions, folded]).factorize()[0]

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256("".join([*self.respondents, *self.questions, *self.fingerprints]).encode()).hexdigest()


class Desk:
    """`values` and `picked` hold the coder's own marks, laid out as `applies` is.

    A tab names answers by row and codes by name. `edition` changes whenever either could mean something else.
    """

    def __init__(self, coded: CodedWave, coder: str, questions: Sequence[str]) -> None:
        self.study, self.folder, self.coder, self._named = coded.study, coded.wave.folder, coder, list(questions)
        self._coded, self.answers = coded, AnswerList.of(coded)
        self._intake_stamps, self._coding_stamps = self._stamp_intake(), None
        self.steps: list[tuple[Sequence[Entry], Sequence[Entry]]] = []
        self.catch_up()

    @property
    def questions(self) -> list[str]:
        return [name for name in map(self.layout.wave.present_name, self._named) if name in self.layout.scheme]

    @property
    def layout(self) -> CodedWave:
        """The wave and its codes. Its marks may lack the latest steps, which `coding` has."""
        return self._coded

    def coding(self) -> CodedWave:
        if self._read_at != self._journal_end:
            self._coded, self._read_at = open_coding(self.study, self._coded.wave), self._journal_end
        return self._coded

    def catch_up(self) -> None:
        """Load what other tabs and commands have written."""
        if self._is_behind():
            with locked(self.study.folder):
                self._reload()
        self._follow_journal()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the study's lock, after loading everything that was written before."""
        edition = self.edition
        with locked(self.study.folder):
            if self._is_behind():
                self._reload()
            self._follow_journal()
            self.require_edition(edition)
            yield

    def write(self, entries: Sequence[Entry], earlier: Sequence[Entry]) -> int:
        """Put a step on disk, inside `writing`, and give its number. The `earlier` entries would undo it."""
        self._append(entries)
        self.steps.append((entries, earlier))
        return len(self.steps) - 1

    def undo(self, step: int) -> None:
        written, earlier = self.steps[step]
        if not all(map(self._stands, written)):
            raise InputError("That step cannot be undone, as its marks or codes have changed since.")
        self._append(earlier)
        self.steps[step] = (), ()  # she will ask again if the reply is lost

    def close(self) -> None:
        """Move the journal into `codes.csv`."""
        with locked(self.study.folder):
            if read_journal(self.folder)[0]:
                write_marks(self.folder, read_marks(self.folder, read_codebook(self.study)))

    def require_edition(self, edition: str) -> None:
        if edition != self.edition:
            raise OutOfDate("The codes or the answers have changed meanwhile. Check the page and try again.")

    def column(self, code: str) -> int:
        if code not in self.names:
            raise InputError(f"No code is called {code!r}.")
        return self.names.index(code)

    def entry(self, row: int, column: int, value: float, picked: str) -> Entry:
        mark = None if np.isnan(value) else 1 if value else 0
        return Entry(*self.key(row), self._stored_as[column], mark, picked, self.answers.fingerprints[row])

    def key(self, row: int) -> NoteKey:
        return self.answers.responses[row], self.answers.questions[row], self.coder

    def cell_of(self, entry: Entry) -> tuple[int, int] | None:
        row = self.answers.row_of.get((entry.response, entry.question, entry.fingerprint))
        return None if row is None or entry.code not in self._stored_as else (row, self._stored_as.index(entry.code))

    def own(self, rows: int | np.ndarray, blind: bool = False) -> np.ndarray:
        """Her marks on these answers. `blind` leaves out the ones that cannot count in a sample."""
        return np.where(np.isin(self.picked[rows], AIDED), np.nan, self.values[rows]) if blind else self.values[rows]

    def _stands(self, entry: Entry) -> bool:
        if not (cell := self.cell_of(entry)):
            return False
        if entry.coder == self.coder:
            return (self.values[cell], self.picked[cell]) == (entry.value, entry.picked)
        return self.coding().marks_of(entry.coder).to_numpy()[cell] == entry.value

    def _append(self, entries: Sequence[Entry]) -> None:
        if entries:
            append_to_journal(self.folder, entries, self._journal_end)
            self._follow_journal()

    def _is_behind(self) -> bool:
        return (self._stamp_intake(), self._stamp_coding()) != (self._intake_stamps, self._coding_stamps)

    def _reload(self) -> None:
        stamps, self.study = self._stamp_intake(), open_study(self.study.folder)
        wave = self._coded.wave if stamps == self._intake_stamps else self._coded.wave.name
        coded = open_coding(self.study, wave, self._named)
        if pin_marks(coded):
            coded = open_coding(self.study, coded.wave)
        if coded.wave is not self._coded.wave:
            self.answers = AnswerList.of(coded)
        self._lay_out(coded)
        self._read_at = self._journal_end = read_journal(self.folder)[1]
        self._intake_stamps, self._coding_stamps = stamps, self._stamp_coding()

    def _lay_out(self, coded: CodedWave) -> None:
        hers = coded.marks[coded.marks["coder"] == self.coder]
        self._coded, self.applies, self.names = coded, coded.applies.to_numpy(bool), coded.applies.columns.tolist()
        self._stored_as = [coded.codebook.find(name).stored_as for name in self.names]
        self.values, self.picked = np.full(self.applies.shape, np.nan), np.full(self.applies.shape, "", object)
        self.values[hers["row"], hers["column"]] = hers["value"]
        self.picked[hers["row"], hers["column"]] = hers["picked"]
        self.edition = hashlib.sha256(f"{self.answers.digest}{coded.scheme}{self._stored_as}".encode()).hexdigest()

    def _follow_journal(self) -> None:
        entries, self._journal_end = read_journal(self.folder, self._journal_end)
        for entry in entries:
            if entry.coder == self.coder and (cell := self.cell_of(entry)):
                self.values[cell], self.picked[cell] = np.nan if entry.value is None else entry.value, entry.picked

    def _stamp_intake(self) -> dict[Path, Stamp]:
        """The files that decide which answers there are."""
        files = (*self.study.folder.glob("*.toml"), *self.study.folder.glob("*.csv"), *self.folder.glob("[!.]*"))
        return {file: stamp(file) for file in files if file.name not in (CODEBOOK_FILE, QUEUES_FOLDER, *CODING_FILES)}

    def _stamp_coding(self) -> tuple[Stamp, Stamp]:
        return stamp(self.study.folder / CODEBOOK_FILE), stamp(self.folder / CODES_FILE)


def stamp(file: Path) -> Stamp:
    """A value that changes whenever the file does."""
    try:
        status = file.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
