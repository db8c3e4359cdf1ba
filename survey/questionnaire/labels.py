"""The choices that a .qsf, an SPSS file or a Stata file lists for a column."""

import re
from collections import Counter
from collections.abc import Collection

from ...data.errors import name_key
from ..readers.columns import ExportColumn
from ..readers.definition import STATED_BY
from ..readers.export import Export
from .decision import Choice
from .numbers import is_number, whole_number
from .scales import is_no_opinion
from .spelling import fold


def holds_codes(export: Export, column: ExportColumn, cells: Collection[str]) -> bool:
    """Whether cells hold the choices' codes and not their text. The choice "1" can have the code 2."""
    if column.stated_by != STATED_BY:
        return True
    codes, texts = ({fold(word) for word in words} for words in zip(*column.labels, strict=True))
    given = {fold(piece) for cell in cells for piece in ([cell] if fold(cell) in texts else cell.split(","))}
    if len(given & codes) != len(given & texts):
        return len(given & codes) > len(given & texts)
    return is_numeric_download(export)


def is_numeric_download(export: Export) -> bool:
    """Whether Qualtrics wrote numeric values. With choice text, it writes Finished and Status as words too."""
    states = (cell for name, top in export.top.items() if name_key(name) in ("finished", "status") for cell in top)
    return all(is_number(cell) for cell in states if cell)


def listed_choices(column: ExportColumn, cells: Collection[str], by_code: bool) -> tuple[Choice, ...]:
    """The column's labels as distinct choices, with the numbers between them where a scale labels only some points."""
    pairs = list(column.labels)
    if by_code:
        pairs = _one_for_each_code(pairs)
        if unlabelled := {fold(cell) for cell in cells if is_number(cell)} - {fold(code) for code, _ in pairs}:
            pairs = _with_unlabelled(pairs, unlabelled, column.missing)
    repeats = Counter(fold(label) for _, label in pairs)
    choices = []
    for code, label in pairs:
        apart = code in column.missing or (code.startswith("-") and is_no_opinion(label))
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
    valid = sorted(int(fold(code)) for code in numbers if code not in missing)
    gaps = set(map(str, range(valid[0], valid[-1]))) - numbers.keys() if valid and valid[-1] - valid[0] <= 10 else set()
    return sorted(
        [*pairs, *((code, "") for code in codes | gaps)], key=lambda pair: (pair[0] in missing, int(fold(pair[0])))
    )
