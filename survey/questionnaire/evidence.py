"""What is known of one question: from the study, the platform, its own cells, its matrix and the last wave."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

from ..readers.columns import ExportColumn, one_line
from ..readers.export import Export, Tally
from .decision import Choice, Decision, Declared
from .joined import ANY_JOINER, CELLS_WEIGHED, Joining, find_joining, known_joining, split
from .labels import holds_codes, listed_choices
from .numbers import BLANK_WORDS, are_points, is_number, unanswered_codes, whole_number
from .scales import Scale, find_scale
from .spelling import fold

COMMON = 3
"""An answer that so many people gave was picked from a list, and not typed."""
_SHORT_LIST, _LONG_LIST = 25, 60


def _are_numbers(answers: Collection[str]) -> bool:
    return all(is_number(answer) or answer in BLANK_WORDS for answer in answers)


def _are_few_words(answers: Collection[str]) -> bool:
    return len(answers) <= _SHORT_LIST and not _are_numbers(answers)


@dataclass(frozen=True, eq=False)
class Evidence:
    """`columns` are the question's own, and `matrix` the other rows of its matrix.

    `earlier` is the last wave's decision, and `export_codes` what other columns use for seen but not answered.
    """

    export: Export
    columns: Sequence[ExportColumn]
    matrix: Sequence[ExportColumn]
    declared: Declared
    earlier: Decision | None
    export_codes: Collection[str]

    @property
    def column(self) -> ExportColumn:
        return self.columns[0]

    @property
    def cells(self) -> Tally:
        return self.export.tally(self.column.name)

    @cached_property
    def _known_words(self) -> set[str]:
        """The values to which the study or the source gives a meaning."""
        return set(map(fold, chain(self.declared.choices, self.declared.relabel, *self.column.labels)))

    @cached_property
    def unanswered(self) -> tuple[tuple[str, ...], str]:
        """The cells that are no answer, and a doubt about one that may be."""
        if self.column.part_of:
            return (), ""
        codes, doubt = self._codes_in(self._with_matrix(self.cells, _are_numbers))
        no_answers = {*filter(self.cells.__contains__, codes), *self.column.missing}
        return tuple(sorted(cell for cell in no_answers if fold(cell) not in self._known_words)), doubt

    def _codes_in(self, cells: Tally) -> tuple[list[str], str]:
        if self.declared.unanswered is not None:
            declared = set(map(fold, self.declared.unanswered))
            return [cell for cell in cells if fold(cell) in declared], ""
        all_listed = bool(self.declared.choices or (self.column.labels and self.column.kind))
        return unanswered_codes(cells, self.export_codes, all_listed)

    @cached_property
    def answers(self) -> Tally:
        """The answers that were given, as the study relabels them."""
        relabel = {fold(theirs): ours for theirs, ours in self.declared.relabel.items()}
        if not relabel and not self.unanswered[0]:
            return self.cells
        answers = Tally()
        for cell, count in self.cells.items():
            if cell not in self.unanswered[0]:
                answers[relabel.get(fold(cell), cell) if relabel else cell] += count
        return answers

    @property
    def in_stated_matrix(self) -> bool:
        """Whether the platform says that it is a matrix row. Names like `score_1` and `score_2` do not prove it."""
        heading = self.column.text or self.column.name
        return bool(self.matrix and (self.column.address or re.search(r" - |\]$", heading)))

    def _with_matrix(self, own: Tally, are_alike: Callable[[Collection[str]], bool]) -> Tally:
        """Its answers with those of the other rows that are like them."""
        if not self.matrix or not are_alike(own) or (_are_numbers(own) and not self.in_stated_matrix):
            return own
        pooled = Tally(own)
        for row in self.matrix:
            if are_alike(tally := self.export.tally(row.name)):
                pooled.update(tally)
        return pooled

    def _answers_with_matrix(self, are_alike: Callable[[Collection[str]], bool]) -> Tally:
        if (pooled := self._with_matrix(self.answers, are_alike)) is self.answers:
            return pooled
        codes = self._codes_in(pooled)[0]
        return Tally({cell: count for cell, count in pooled.items() if cell in self.answers or cell not in codes})

    @cached_property
    def by_code(self) -> bool:
        return bool(self.column.labels) and holds_codes(self.export, self.column, self.cells)

    @cached_property
    def listed(self) -> tuple[Choice, ...]:
        """The choices that the platform lists."""
        if not self.column.labels:
            return ()
        given = () if self.column.kind == "multiple" else self.cells.keys() - set(self.unanswered[0])
        return listed_choices(self.column, given, self.by_code)

    @property
    def unlabelled(self) -> list[str]:
        return [cell for cell in self.answers if fold(cell) not in self._known_words] if self.column.labels else []

    @cached_property
    def listed_apart(self) -> tuple[Choice, ...]:
        return tuple(choice for choice in listed_choices(self.column, (), by_code=True) if choice.apart)

    @property
    def labels_mark_numbers(self) -> bool:
        """Whether its labels name only the missing values of a number, or the ends of a long scale."""
        labelled = {code for code, _ in self.column.labels}
        others = [cell for cell in self.answers if cell not in labelled]
        points = len(labelled) - len(self.listed_apart)
        has_fractions = any(whole_number(cell) is None for cell in others)
        return _are_numbers(others) and (
            not points or has_fractions or (len(others) > points and not are_points(others))
        )

    @cached_property
    def holds_points(self) -> bool:
        """Whether its answers are a few small numbers, with or without words such as "5 or more" among them."""
        if self.earlier and self.earlier.kind != "text" and self.answers and _are_numbers(self.answers):
            return self.earlier.kind != "number"
        if len(self.answers) > _SHORT_LIST:
            return False
        numbers = [cell for cell in self._answers_with_matrix(_are_numbers) if is_number(cell)]
        return bool(numbers) and are_points(numbers)

    @cached_property
    def is_varied(self) -> bool:
        """Whether its answers look typed: nearly all differ, or many are given by one person only."""
        people, distinct = self.answers.total(), len(self.answers)
        if distinct > 0.8 * people and (people > 12 or sum(map(len, self.answers)) > 25 * people):
            return True
        alone = [cell for cell, count in self.answers.items() if count == 1]
        phrases = sum(cell.count(" ") >= 3 for cell in alone)
        return (distinct > _LONG_LIST and len(alone) > 0.2 * people) or phrases > max(5, 0.1 * people)

    def holds_typed_lists(self, joining: Joining) -> bool:
        """Whether people typed lists of their own, such as "numpy, pandas": many items are one person's only."""
        was_ticked = self.column.is_closed or self.column.labels or (self.earlier and self.earlier.joiner)
        if was_ticked or not self.is_varied:
            return False
        cells, whole = dict(islice(self.answers.items(), CELLS_WEIGHED)), set(map(fold, joining.whole))
        items = Tally()
        for cell, people in cells.items():
            items.update(dict.fromkeys(map(fold, split(cell, joining.joiner, whole)), people))
        unshared = sum(people == 1 for people in items.values())
        return unshared > max(_SHORT_LIST, sum(cells.values()) / 3)

    @cached_property
    def scale(self) -> Scale | None:
        """The scale that its answers share with the last wave and its matrix, or else their own."""
        if not self.answers or len(self.answers) > CELLS_WEIGHED:
            return None
        if _are_numbers(self.answers):
            return self._numbered_scale
        with_matrix = self._answers_with_matrix(_are_few_words)
        before = Tally(dict.fromkeys((choice.label for choice in self.earlier.choices) if self.earlier else (), COMMON))
        for answers in (before + with_matrix, with_matrix, self.answers):
            scale = _scale_of(answers)
            if scale and not set(map(fold, scale.points)).isdisjoint(map(fold, self.answers)):
                return scale
        return None

    @property
    def _numbered_scale(self) -> Scale | None:
        """Small numbers as choices. The rows of a matrix share the whole range of theirs."""
        if not are_points(cells := self._answers_with_matrix(_are_numbers)):
            return None
        points = sorted({int(fold(cell)) for cell in cells})
        if self.in_stated_matrix and points[0] >= 0:
            points = range(points[0], points[-1] + 1)
        return Scale(tuple(map(str, points)), (), ordinal=self.in_stated_matrix and len(points) > 2)

    @cached_property
    def joins_known_choices(self) -> bool:
        cells = islice(self.cells, CELLS_WEIGHED)
        return bool(self._known_words) and known_joining(cells, self._known_words)

    def joining(self, certain: bool) -> Joining | None:
        """How its cells join ticks. It is `certain` that they do where the study or the platform says so."""
        if self.column.labels or self.declared.choices or self.joins_known_choices:
            return Joining(ANY_JOINER)
        cells = Tally(
            {cell: n for cell, n in islice(self.cells.items(), CELLS_WEIGHED) if cell not in self.unanswered[0]}
        )
        found = find_joining(cells, self.column.is_closed, certain)
        if not (self.earlier and self.earlier.joiner):
            return found
        joiner = found.joiner if found and not found.doubt else self.earlier.joiner
        return Joining(joiner, tuple(dict.fromkeys([*self.earlier.whole, *(found.whole if found else ())])))


def _scale_of(answers: Tally) -> Scale | None:
    """The scale of these answers, each in its commonest spelling."""
    spellings, counts = {}, Tally()
    for cell, count in answers.most_common():
        counts[spellings.setdefault(fold(cell), one_line(cell))] += count
    return find_scale(counts, {answer for answer, count in counts.items() if count >= COMMON})
