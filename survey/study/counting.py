"""One question of any export, with no study needed. Only its own columns are read, and pandas only on demand."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import msgspec
import numpy as np

from ...data.errors import InputError
from ...data.files import StrPath
from ...data.results import Result
from ...data.tables import TableSource, cell_text
from ..intervals import wilson
from ..kinds import Kind
from ..platforms.export import Export, open_export, with_definition
from ..questionnaire.answers import Answers, read_answers
from ..questionnaire.classifying import decide
from ..questionnaire.decision import Decision, Declared
from ..questionnaire.families import ticks_in
from ..questionnaire.lone_export import read_questions
from ..questionnaire.notes import reading_notes

if TYPE_CHECKING:
    import pandas as pd


class CountRow(NamedTuple):
    answer: str
    count: int  # pyright: ignore[reportIncompatibleMethodOverride]
    percent: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Count(Result):
    """`table` and `rows` have `answer, count, percent, low, high`: percents of `base`, with 95% Wilson intervals.

    `base` is those who answered; `unanswered` did not, and `left_out` were previews, tests, spam, unfinished or
    ended early. A labelled missing value, or a "No opinion" with a negative code, is counted but is not in the base.
    `notes` are things that the analyst should check.
    """

    question: str
    rows: tuple[CountRow, ...] = field(repr=False)
    base: int
    unanswered: int
    left_out: int
    generated: bool
    notes: tuple[str, ...] = ()

    @cached_property
    def table(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows, columns=CountRow._fields)

    def _repr_html_(self) -> str:
        return super()._repr_html_() + self.table.to_html(max_rows=60, border=0)


def count(
    export: TableSource,
    question: str,
    all_rows: bool = False,
    definition: StrPath | None = None,
    multiple: bool | None = None,
    *,
    unanswered: Sequence[str] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Count:
    """Count the answers to one question of an export. No study is needed.

    Args:
        export: An export's path, or a DataFrame.
        question: The question's column or its wording.
        all_rows: Count previews, tests, spam and unfinished responses too.
        definition, sheet, encoding: See `altruism.survey`.
        multiple: Whether a cell joins several choices. By default, the export decides.
        unanswered: The values that mean seen but not answered, such as "-99". By default, the export decides.

    Returns:
        A `Count`, whose `table` has each answer's count and percent, with a 95% interval.

    Example:
        >>> count(pd.DataFrame({"agrees": ["Yes", "Yes", "Yes", "No"]}), "agrees").table[["answer", "count", "percent"]]
          answer  count  percent
        0    Yes      3     75.0
        1     No      1     25.0
    """
    file = read_questions(with_definition(open_export(export, sheet, encoding), definition), [question], all_rows)
    read, (name,), counted = file.export, file.names, file.counted
    decision = _decision(read, name, multiple, [unanswered] if isinstance(unanswered, str) else unanswered)
    answers = _as_choices(read, name, decision)
    counts, answered = answers.counts(counted), answers.answered & counted
    apart = set(answers.question.apart)
    in_base = np.array([not apart.issuperset(v if isinstance(v, tuple) else [v]) for v in answers.values], bool)
    base = int((answered & in_base[answers.positions]).sum())
    if (box := read.columns.get(name)) and box.part_of and box.kind is not Kind.TEXT:  # one box, among all who answered
        family = decide(read, [box.part_of], {box.part_of: Declared(role="question")})[box.part_of]
        whole = read_answers(read.cells, box.part_of, family)
        answered, ticked = whole.answered & counted, ticks_in(counts, box.choice)
        base, counts = int(answered.sum()), {answer: n for answer, n in counts.items() if answer in ticked}
    elif decision.kind and decision.kind.has_choices and (decision.parts or read.columns[name].labels):
        counts = dict.fromkeys(answers.offered, 0) | counts
    in_base_first = sorted(answers.question.choices, key=apart.__contains__)
    return Count(
        question=name if answers.question.text == name else f"{name}: {answers.question.text}",
        rows=_rows({choice: counts[choice] for choice in in_base_first if choice in counts}, base, apart),
        base=base,
        unanswered=int(counted.sum() - answered.sum()),
        left_out=int((~counted).sum()),
        generated=read.is_generated,
        notes=tuple(reading_notes(read, {name: decision})),
    )


def _decision(export: Export, name: str, multiple: bool | None, unanswered: Sequence[str] | None) -> Decision:
    kind = None if multiple is None else Kind.MULTIPLE if multiple else Kind.SINGLE
    declared = Declared("question", kind=kind, unanswered=None if unanswered is None else tuple(unanswered))
    decision = decide(export, [name], {name: declared})[name]
    if (doubt := decision.doubt) and doubt.option:
        raise InputError(f"{export.source}, column {name!r}: {doubt}. Say which with {doubt.option}.")
    return decision


def _as_choices(export: Export, name: str, decision: Decision) -> Answers:
    """Numbers and free text are counted too, each distinct answer as a choice."""
    if decision.kind is Kind.NUMBER:
        numbers = read_answers(export.cells, name, decision).values
        cells = export.cells.distinct(name)[0]
        relabel = {cell: cell_text(number) for cell, number in zip(cells, numbers, strict=True) if number is not None}
        decision = msgspec.structs.replace(decision, by_code=True, declared=Declared(relabel=relabel))
    if not (decision.kind and decision.kind.has_choices):
        decision = msgspec.structs.replace(decision, kind=Kind.SINGLE)
    return read_answers(export.cells, name, decision)


def _rows(counts: dict[str, int], base: int, apart: set[str]) -> tuple[CountRow, ...]:
    in_base = np.array([np.nan if answer in apart else count for answer, count in counts.items()])
    percents = (100 * shares for shares in (in_base / (base or np.nan), *wilson(in_base, base)))
    return tuple(map(CountRow, counts, counts.values(), *(column.tolist() for column in percents)))
