"""From an export's cells to a question and its answers, strictly as a decision says."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...data.errors import InputError, listing
from ...data.tables import Cells, parse_numbers
from ..kinds import Kind
from ..platforms.columns import one_line
from ..question import Question
from .decision import Decision
from .families import ticks_in
from .joined import split
from .numbered_points import numbered_points
from .numbers import is_number, whole_number, with_decimal_point
from .ordering import in_order, in_order_of
from .spelling import fold

_MONTH = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_EXCEL_DATE = re.compile(rf"\d\d?-{_MONTH}|{_MONTH}-\d\d")


@dataclass(frozen=True, eq=False)
class Answers:
    """A question's distinct answers in `values`, and the position of each row's answer among them.

    A value is a label, a tuple of labels, a float or a text, and None for no answer. `passed` marks those that say
    seen but not answered. `offered` are the choices that the study, the platform or a scale lists.
    """

    question: Question
    values: Sequence[Any]
    positions: np.ndarray
    passed: np.ndarray
    offered: tuple[str, ...] = ()

    def counts(self, rows: np.ndarray | slice = slice(None)) -> dict[Any, int]:
        """How many of these rows gave each answer. Every tick counts."""
        counts: dict[Any, int] = {}
        for value, count in zip(self.values, np.bincount(self.positions[rows]).tolist(), strict=False):
            for answer in (value if isinstance(value, tuple) else [value]) if count and value is not None else ():
                counts[answer] = counts.get(answer, 0) + count
        return counts

    def take(self, rows: np.ndarray) -> "Answers":
        """The answers of these rows, given by their positions in order."""
        return self if len(rows) == len(self.positions) else replace(self, positions=self.positions[rows])

    @cached_property
    def answered(self) -> np.ndarray:
        return np.array([value is not None for value in self.values], bool).take(self.positions)


def read_answers(cells: Cells, column: str, decision: Decision) -> Answers:
    """The answers in a column or a family of columns."""
    kind, text = decision.kind or Kind.TEXT, decision.text or column
    question = Question(column, text, kind, matrix=decision.matrix, answer_list=decision.answer_list)
    if decision.parts:
        gather = _orders if kind.has_one_choice else _ticks
        pieces, positions, passed = gather(cells, decision.parts)
        return _picked(question, decision, pieces, positions, passed, cells.source)
    distinct, positions = cells.distinct(column)
    passed = np.array([cell in decision.unanswered for cell in distinct], bool)
    given = ["" if is_code else cell for cell, is_code in zip(distinct, passed.tolist(), strict=True)]
    if not question.kind.can_be_counted:
        return Answers(question, [cell or None for cell in given], positions, passed)
    if question.kind.is_number:
        return Answers(question, _numbers(cells, column, given, decision), positions, passed)
    if decision.joiner:
        known = {*_spellings(decision), *map(fold, decision.whole)}
        pieces = [split(one_line(cell), decision.joiner, known) for cell in given]
    else:
        pieces = [(cell,) if cell else () for cell in given]
    return _picked(question, decision, pieces, positions, passed, cells.source)


def _numbers(cells: Cells, column: str, given: list[str], decision: Decision) -> list[float | None]:
    relabel = {fold(theirs): ours for theirs, ours in decision.declared.relabel.items()}
    no_numbers = {*decision.stray, *(choice.code for choice in decision.choices)}
    listed = decision.answer_list
    left_out = set(map(fold, listed.unscored)) if listed and listed.is_known else set()
    texts = (relabel.get(fold(cell), cell) for cell in given) if relabel else given

    def place(value: int) -> str:
        return cells.place(cells.rows[np.argmax(cells.distinct(column)[1] == value)], column)

    written = ["" if text in no_numbers or (left_out and fold(text) in left_out) else text for text in texts]
    mark = decision.declared.decimal_mark
    numbers = parse_numbers(with_decimal_point(written, mark), "," if mark else cells.separator, place)
    return [None if number != number else number for number in numbers.tolist()]


def _patterns(columns: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows of some columns of small numbers, and the position of each row among them."""
    rows = np.ascontiguousarray(np.column_stack(columns), np.uint16)
    distinct, positions = np.unique(rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel(), return_inverse=True)
    return distinct.view(np.uint16).reshape(-1, rows.shape[1]), positions


_Gathered = tuple[list[tuple[str, ...]], np.ndarray, np.ndarray]
_BLANK, _UNTICKED, _TICKED = range(3)


def _ticks(cells: Cells, boxes: Mapping[str, str]) -> _Gathered:
    states = []
    for name, choice in boxes.items():
        values, positions = cells.distinct(name)
        ticks = ticks_in(values, choice)
        states.append(
            np.array([_TICKED if v in ticks else _UNTICKED if v else _BLANK for v in values], np.uint16)[positions]
        )
    patterns, positions = _patterns(states)
    choices = np.array(list(boxes.values()), object)
    return [tuple(choices[row == _TICKED]) for row in patterns], positions, patterns.max(axis=1, initial=0) == _UNTICKED


def _orders(cells: Cells, blocks: Mapping[str, str]) -> _Gathered:
    """A display order with a column for each block, as if it were joined in one cell."""
    places = np.nan_to_num(cells.numbers(list(blocks))).clip(0, None)
    patterns, positions = _patterns(list(places.T))
    names = np.array(list(blocks.values()), object)
    orders = ["|".join(names[np.argsort(row, kind="stable")[np.count_nonzero(row == 0) :]]) for row in patterns]
    return [(order,) if order else () for order in orders], positions, np.zeros(len(orders), bool)


def _spellings(decision: Decision) -> dict[str, str]:
    """Every known way of writing a choice, folded, with the study's label for it."""
    declared = decision.declared
    ours = {fold(choice): choice for choice in decision.spellings}
    ours |= {fold(label): label for theirs, label in declared.relabel.items() if fold(theirs) == fold(label)}
    ours |= {fold(choice): choice for choice in declared.choices}
    relabelled = {fold(theirs): ours.get(fold(label), label) for theirs, label in declared.relabel.items()}
    ours |= relabelled
    by_label = {fold(choice.label): ours.get(fold(choice.label), choice.label) for choice in decision.choices}
    by_code = {fold(choice.code): by_label[fold(choice.label)] for choice in decision.choices if choice.code}
    return by_label | ours | (by_code if decision.by_code else {}) | relabelled


def labeller(decision: Decision) -> Callable[[str], str]:
    """Gives a cell the study's label for its choice. An unknown choice keeps the first spelling that it is given in."""
    spellings = _spellings(decision)

    def label(cell: str) -> str:
        key = fold(cell)
        return spellings.setdefault(key, one_line(cell) if whole_number(cell) is None else key)

    return label


def listed_labels(decision: Decision, label: Callable[[str], str]) -> list[str]:
    return [label(choice.code if decision.by_code else choice.label) for choice in decision.choices]


def _picked(
    question: Question,
    decision: Decision,
    pieces: list[tuple[str, ...]],
    positions: np.ndarray,
    passed: np.ndarray,
    source: str,
) -> Answers:
    label = labeller(decision)
    listed = listed_labels(decision, label)
    offered = decision.declared.choices or tuple(dict.fromkeys(listed))
    values: list[Any] = [None] * len(pieces)
    # The commonest cells go first, so that the usual spelling stands for the others.
    for at in np.argsort(-np.bincount(positions, minlength=len(pieces)), kind="stable").tolist():
        if ticked := tuple(dict.fromkeys(filter(None, map(label, pieces[at])))):
            values[at] = ticked if question.kind.has_ticks else ticked[0]
    given = Answers(question, values, positions, passed).counts()
    found = in_order(given.keys() - set(offered))
    _refuse_excel_dates(found, offered, f"{source}, column {question.name!r}")
    choices = offered if decision.declared.choices else (*offered, *found)
    if not (decision.declared.choices or any(choice.code for choice in decision.choices)):
        choices = in_order_of(decision.answer_list, choices)
    sources = [
        *zip(listed, (choice.code for choice in decision.choices), strict=True),
        *((label(theirs), theirs) for theirs in decision.declared.relabel),
    ]
    own_apart = (name for name, choice in zip(listed, decision.choices, strict=True) if choice.apart)
    apart = tuple(map(label, decision.declared.apart)) or tuple(own_apart)
    codes = _codes(choices, sources)
    question = replace(question, choices=choices, apart=apart, codes=codes, bare_codes=decision.bare_codes)
    return Answers(question, values, positions, passed, offered)


def _codes(choices: Collection[str], sources: Iterable[tuple[str, str]]) -> dict[str, float]:
    """The numbers that the source has for these choices. A choice that is a number is its own code."""
    codes = {}
    numbered = ((choice, str(point.number)) for choice, point in numbered_points(choices).items())
    for choice, code in [*sources, *numbered, *zip(choices, choices, strict=True)]:
        if choice in choices and is_number(code) and re.fullmatch(r"-?\d+([.,]\d{1,2})?", code):
            codes.setdefault(choice, float(code.replace(",", ".")))
    return codes


def _refuse_excel_dates(found: list[str], offered: tuple[str, ...], place: str) -> None:
    """Excel turns the choice 3-5 into 5-Mar on opening a file, and only a person can tell what it was."""
    dates = [choice for choice in found if _EXCEL_DATE.fullmatch(choice)]
    if dates and any(re.search(r"\d", choice) for choice in (*found, *offered) if not _EXCEL_DATE.fullmatch(choice)):
        raise InputError(
            f"{place}: {listing(dates)} look like choices that Excel turned into dates. Use the file as it was "
            "downloaded, or map them back in the question's `relabel` in study.toml."
        )
