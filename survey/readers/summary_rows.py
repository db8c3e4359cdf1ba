"""Rows of totals and averages, which someone added under the responses in a spreadsheet."""

import re

import numpy as np

from ...data.errors import InputError
from ...data.tables import Cells

_LAST_ROWS = 8
_LEAST_RESPONSES = 2
_SUMMARY_WORD = re.compile(r"((grand|sub) ?)?totals?|sum|average|avg|mean|median", re.IGNORECASE)


def possible_summaries(cells: Cells, first: str) -> list[int]:
    """The positions of the last rows whose first cell is unlike those above: a word or a blank under ids or dates."""
    values, positions = cells.distinct(first)
    start = max(_LEAST_RESPONSES, len(positions) - _LAST_ROWS)
    numbered = all(re.search(r"\d", values[position]) for position in positions[: min(start, 50)])
    odd = []
    for row in reversed(range(start, len(positions))):
        label = values[positions[row]]
        is_word = _SUMMARY_WORD.fullmatch(label.strip(" :")) and np.count_nonzero(positions == positions[row]) == 1
        if not (is_word or (numbered and not re.search(r"\d", label))):
            break
        odd.insert(0, row)
    return odd


def confirmed_summaries(cells: Cells, first: str, candidates: list[int]) -> list[int]:
    """Those that are headed as totals, or whose every number sums up the column above it."""
    labels, positions = cells.distinct(first)
    others = [cells.distinct(name) for name in cells.columns if name != first]
    confirmed = []
    for row in candidates:
        label = labels[positions[row]]
        filled = [(values, places) for values, places in others if values[places[row]]]
        sums_up = [_sums_up(values, places[: candidates[0]], values[places[row]]) for values, places in filled]
        if _SUMMARY_WORD.fullmatch(label.strip(" :")) or (label and sums_up and all(sums_up)):
            confirmed.append(row)
        elif sums_up and all(sums_up) and _is_unheard_of(filled, row):
            raise InputError(
                f"{cells.place(cells.rows[row])}: may be a row of totals or averages, as its numbers sum up those "
                f"above. If it is, delete it or write Total under {first!r}; if not, fill in its {first!r}."
            )
    return confirmed


def _number(cell: str) -> float:
    return float(cell.replace(",", ".")) if re.fullmatch(r"-?\d+([.,]\d+)?", cell) else np.nan


def _sums_up(values: list[str], above: np.ndarray, cell: str) -> bool:
    """Whether the cell is the count, sum, mean or the like of those above, to the decimals that it shows."""
    numbers = np.array([_number(value) for value in values])[above]
    summaries = [np.count_nonzero(np.array([bool(value) for value in values])[above])]
    if len(numbers := numbers[~np.isnan(numbers)]) > 1:
        summaries += [
            numbers.sum(),
            numbers.mean(),
            np.median(numbers),
            numbers.std(ddof=1),
            numbers.min(),
            numbers.max(),
        ]
    decimals = len(re.split("[.,]", f"{cell},")[1])
    return bool(np.isclose(summaries, _number(cell), rtol=1e-9, atol=0.5 * 10.0**-decimals if decimals else 0).any())


def _is_unheard_of(columns: list[tuple[list[str], np.ndarray]], row: int) -> bool:
    """Whether the row holds a value that no response has."""
    return any(np.count_nonzero(positions == positions[row]) == 1 for _, positions in columns)
