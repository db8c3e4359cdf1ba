"""The choices that a .qsf, an SPSS file or a Stata file lists for a column."""

import re
from collections import Counter
from collections.abc import Collection

from ..platforms.columns import ExportColumn
from ..platforms.export import Export
from .catalogue import is_aside
from .decision import Choice
from .numbers import is_number, whole_number
from .spelling import fold


def holds_codes(export: Export, column: ExportColumn, cells: Collection[str]) -> bool:
    """Whether cells hold the choices' codes and not their text. The choice "1" can have the code 2.

    A download has codes or text throughout, so where this column could be either, the platform or the others tell.
    """
    if not column.is_defined:
        return True
    if lean := _lean_to_codes(column, cells):
        return lean > 0
    if export.choices_as == "codes" or export.offers_numbers(column):
        return export.choices_as == "codes"
    return sum(_lean_to_codes(other, export.top.get(other.name, ())) for other in export.defined) >= 0


def _lean_to_codes(column: ExportColumn, cells: Collection[str]) -> int:
    """How many more of the values are codes than are labels."""
    codes, texts = ({fold(word) for word in words} for words in zip(*column.labels, strict=True))
    given = {fold(piece) for cell in cells for piece in ([cell] if fold(cell) in texts else cell.split(","))}
    return len(given & codes) - len(given & texts)


def listed_choices(column: ExportColumn, cells: Collection[str], by_code: bool) -> tuple[Choice, ...]:
    """The column's labels as distinct choices, with the numbers that people gave where only some have labels."""
    pairs = list(column.labels)
    if by_code:
        pairs = _one_for_each_code(pairs)
        if unlabelled := {fold(cell) for cell in cells if is_number(cell)} - {fold(code) for code, _ in pairs}:
            pairs = _with_unlabelled(pairs, unlabelled, column.missing)
    repeats = Counter(fold(label) for _, label in pairs)
    choices = []
    for code, label in pairs:
        apart = code in column.missing or (code.startswith("-") and is_aside(label))
        if not re.search(r"\w", label):  # authors leave the middle points blank, or put a dot there
            label = code
        elif by_code and repeats[fold(label)] > 1:
            label = f"{label} ({code})"
        choices.append(Choice(label, code, apart))
    return tuple({fold(choice.label): choice for choice in choices}.values())


def _one_for_each_code(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """One choice for each code, as authors may give several the same one, such as 0 for every wrong answer."""
    labels: dict[str, list[str]] = {}
    for code, label in pairs:
        labels.setdefault(code, []).append(label)
    return [(code, " / ".join(shared)) for code, shared in labels.items()]


def _with_unlabelled(pairs: list[tuple[str, str]], codes: set[str], missing: Collection[str]) -> list[tuple[str, str]]:
    numbers = {code: whole_number(code) for code in [*codes, *(code for code, _ in pairs)]}
    if None in numbers.values():
        return pairs
    return sorted([*pairs, *((code, "") for code in codes)], key=lambda pair: (pair[0] in missing, int(fold(pair[0]))))
