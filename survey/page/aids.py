"""What may influence a coder: suggestions, proposed themes, and other coders' marks."""

import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from tempfile import TemporaryFile

import numpy as np
import pandas as pd

from ..codebook import SUGGESTIONS_FILE, UNBLINDED_FILE, code_key
from ..coding.machine.proposals import proposed_rows
from ..coding.machine.suggestions import missing_extra
from ..coding.store.coded import CodedWave
from ..coding.store.scores import read_imported, read_scores
from ..csv_files import read_csv, write_csv
from .desk import Desk, stamp

_SEEN = ["response", "question", "coder"]
_LEAST_CHANCE = 0.3
_STEPS_BETWEEN_RUNS = 20
_SUGGEST = "import sys; from altruism.survey import suggest_wave; suggest_wave(*sys.argv[1:])"


class Suggester:
    """Keeps the wave's suggestions fresh. It learns in a process of its own, so that no key waits for it."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._run, self._learnt, self._read, self._scores = desk, None, ("", 0), None, None
        self._makers: Mapping[str, str] = {}
        self._errors = TemporaryFile()  # noqa: SIM115

    def chances(self, row: int, steps: int) -> dict[str, float] | None:
        """An answer's likely codes, if there are suggestions. Every so many `steps`, they are renewed."""
        desk, (edition, steps_then) = self._desk, self._learnt
        if edition != desk.edition or steps >= steps_then + _STEPS_BETWEEN_RUNS:
            self._learn(steps)
        if (state := (desk.edition, stamp(desk.folder / SUGGESTIONS_FILE))) != self._read:
            scores = read_scores(desk.layout)
            self._read, self._makers = state, read_imported(desk.layout).made_by
            self._scores = None if scores is None else scores.reindex(desk.layout.answers.index).to_numpy()
        if self._scores is None:
            return None
        likely = np.flatnonzero((self._scores[row] >= _LEAST_CHANCE) & desk.applies[row])
        return {desk.names[column]: float(self._scores[row, column]) for column in likely}

    def status(self, row: int) -> str:
        """What to say of the `chances` that were last given."""
        if maker := self._makers.get(self._desk.answers.questions[row]):
            return f"The suggestions are model-labelled codes that were imported from {maker}."
        if advice := missing_extra():
            return f"No new suggestions are made. {advice}"
        if self._run and self._run.poll():
            self._errors.seek(0)
            return "Suggesting failed: " + self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        return "Learning from the coding so far…" if self._is_running() else ""

    def close(self) -> None:
        if self._run:
            self._run.terminate()
            self._run.wait()
        self._errors.close()

    def _is_running(self) -> bool:
        return self._run is not None and self._run.poll() is None

    def _learn(self, steps: int) -> None:
        desk = self._desk
        if desk.names and not missing_extra() and not self._is_running():
            self._errors.truncate(self._errors.seek(0))
            command = [sys.executable, "-P", "-c", _SUGGEST, desk.study.folder, desk.layout.wave.name]
            self._run, self._learnt = subprocess.Popen(command, stderr=self._errors), (desk.edition, steps)


def proposed_answers(coded: CodedWave, themes: Sequence[str]) -> dict[str, list[int]]:
    """The rows that the machine put under each draft, or under the drafts that a code has grown from."""
    members, found = proposed_rows(coded), {}
    for theme in themes:
        code = coded.codebook.get(theme)
        keys = set().union(*(member.keys for member in code.family)) if code else {code_key(theme)}
        rows = (row for name in members if code_key(name) in keys for row in members[name].tolist())
        found[theme] = list(dict.fromkeys(rows))
    return found


class Unblinding:
    """`unblinded.csv`: the answers on which a coder asked to see others' marks before she had made her own."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._file, self._read, self._seen = desk, desk.folder / UNBLINDED_FILE, None, set()

    def __contains__(self, row: int) -> bool:
        return self._desk.key(row) in self._all()

    def marks_shown(self, rows: np.ndarray, in_sample: bool) -> np.ndarray:
        """Her marks on these answers. The sample asks again for aided ones, wherever she can still be blind."""
        marks = self._desk.own(rows, blind=in_sample)
        if in_sample:
            seen = self.among(rows)
            marks[seen] = self._desk.own(rows[seen])
        return marks

    def among(self, rows: np.ndarray) -> np.ndarray:
        seen = self._all()
        return np.array([self._desk.key(row) in seen for row in rows.tolist()], bool)

    def add(self, rows: Iterable[int]) -> None:
        if new := set(map(self._desk.key, rows)) - self._all():
            with self._desk.writing():
                write_csv(self._file, pd.DataFrame(sorted(self._all() | new), columns=_SEEN))

    def _all(self) -> set[tuple[str, ...]]:
        if (state := stamp(self._file)) != self._read:
            rows = read_csv(self._file, dict.fromkeys(_SEEN, ())).frame()[_SEEN].to_numpy() if state else []
            self._read, self._seen = state, set(map(tuple, rows))
        return self._seen
