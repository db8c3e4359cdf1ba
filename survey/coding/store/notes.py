"""`notes.csv`: what coders wrote beside answers. No report or export shows it."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from ...codebook import NOTES_FILE
from ...csv_files import read_csv, write_csv

NoteKey = tuple[str, str, str]
"""A response, a question and a coder."""

_COLUMNS = ["response", "question", "coder", "note"]


def read_notes(folder: Path) -> dict[NoteKey, str]:
    if not (file := folder / NOTES_FILE).exists():
        return {}
    rows = read_csv(file, dict.fromkeys(_COLUMNS, ())).frame()[_COLUMNS].to_numpy()
    notes: dict[NoteKey, str] = {}
    for response, question, coder, note in rows:  # git's merge may leave two versions of a note
        notes[response, question, coder] = _joined(notes.get((response, question, coder), ""), note)
    return notes


def set_notes(folder: Path, notes: Mapping[NoteKey, str]) -> None:
    """Replace these notes; an empty one is deleted. The caller holds the study's lock."""
    stored = read_notes(folder)
    if any(stored.get(key, "") != note for key, note in notes.items()):
        kept = [(*key, note) for key, note in {**stored, **notes}.items() if note]
        write_csv(folder / NOTES_FILE, pd.DataFrame(kept, columns=_COLUMNS))


def add_notes(folder: Path, notes: Mapping[NoteKey, str]) -> None:
    """Add notes to the stored ones. Their writer did not see those, so both are kept."""
    stored = read_notes(folder)
    set_notes(folder, {key: _joined(stored.get(key, ""), note) for key, note in notes.items()})


def _joined(old: str, new: str) -> str:
    return new if old in new else old if new in old else f"{old} / {new}"
