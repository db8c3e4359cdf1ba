"""Numbers among a column's cells, and the codes that stand for no answer."""

import re
from collections.abc import Collection, Iterable
from itertools import pairwise

from ..readers.export import Export, Tally

_NUMBER = re.compile(
    r"[-+−]?(?=[.,]?\d)(0|[1-9]\d*|[1-9]\d{0,2}(([., '’\xa0\u202f])\d{3})(\3\d{3})*)?([.,]\d+)?([eE][-+]?\d{1,2})?"
)
_WHOLE = re.compile(r"(-?(?:0|[1-9]\d{0,14}))(?:[.,]0{1,2})?")
_USUAL_CODE = re.compile(r"-(9+[6-9]?|([6-8])\2+)")
"""-9, -99, -998, -77 and their like."""
BLANK_WORDS = {"NA", "NaN", "#N/A", "#NULL!", "."}
"""What R, pandas, Excel and SPSS write for an empty cell."""
UNANSWERED_DOUBT = "may be an answer, or the code for seen but not answered"
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_MOST_POINTS = 12
_HEAP = 3


def narrow(text: str) -> str:
    """Text with the full-width letters and digits of East Asian keyboards as ordinary ones."""
    return text if text.isascii() else text.translate(_FULL_WIDTH)


def is_number(cell: str) -> bool:
    """Leading zeros make an id or a postcode, not a number."""
    return bool(_NUMBER.fullmatch(narrow(cell)))


def whole_number(cell: str) -> int | None:
    return int(found[1]) if (found := _WHOLE.fullmatch(narrow(cell))) else None


def are_points(cells: Iterable[str]) -> bool:
    """Whether these are small whole numbers, as the codes of choices and the points of scales are."""
    return all((number := whole_number(cell)) is not None and abs(number) <= _MOST_POINTS for cell in cells)


def export_codes(export: Export) -> set[str]:
    """What stands for no answer somewhere in the export: a negative number among words, or NA among numbers."""
    codes = set()
    for cells in map(set, export.top.values()):
        negative, blank = {cell for cell in cells if _is_negative(cell)}, cells & BLANK_WORDS
        others = cells - negative - blank - {""}
        if others and not any(map(is_number, others)):
            codes |= {str(whole_number(cell)) for cell in negative}
        elif all(map(is_number, others)) and (others or len(cells) == 1):
            codes |= blank
    return codes


def unanswered_codes(tally: Tally, known: Collection[str], all_listed: bool = False) -> tuple[list[str], str]:
    """The cells that mean no answer, and a doubt about one that could be an answer as well.

    `known` are the export's codes. Where the answers are `all_listed`, any other negative number is a code too.
    """
    blank = [word for word in BLANK_WORDS if word in tally]
    rest = Tally({cell: count for cell, count in tally.items() if cell not in blank}) if blank else tally
    if blank and not (rest and all(map(is_number, rest))):  # among words, NA may be North America
        blank = [word for word in blank if word in known]
    codes, doubt = ([cell for cell in rest if _is_negative(cell)], "") if all_listed else _negative_codes(rest, known)
    return sorted([*blank, *codes]), doubt


def _is_negative(cell: str) -> bool:
    return cell.startswith("-") and bool(whole_number(cell))


def _negative_codes(tally: Tally, known: Collection[str]) -> tuple[list[str], str]:
    """A negative whole number is a code where it stands apart from the real values."""
    negative = {cell: whole_number(cell) or 0 for cell in tally if _is_negative(cell)}
    if not negative:
        return [], ""
    values = {cell: _rough_value(cell) for cell in tally if is_number(cell)}
    if 2 * (len(values) - len(negative)) < len(tally) - len(negative):  # mostly words
        return list(negative), ""
    usual = {cell for cell, number in negative.items() if str(number) in known or _USUAL_CODE.fullmatch(str(number))}
    real = sorted({value for cell, value in values.items() if cell not in usual})
    if not real or real[0] >= 0:
        return list(usual), ""
    span = real[-1] - real[0]
    far = 1 if span <= _MOST_POINTS else span  # the points of a scale have no gaps
    codes = [cell for cell in usual if real[0] - negative[cell] > far]
    codes += [cell for cell, number in negative.items() if number == real[0] and _stands_alone(real, tally[cell])]
    heaped = (cell for cell in usual.difference(codes) if _is_heaped(cell, tally, values))
    doubts = (f"{cell} {UNANSWERED_DOUBT}" for cell in heaped)
    return sorted(codes), next(doubts, "")


def _rough_value(cell: str) -> float:
    """Close enough to tell where a number lies among others, whatever its decimal mark."""
    digits = re.sub(r"[ '’\xa0\u202f]|[.,](?=.*[.,])", "", narrow(cell))
    return float(digits.replace("−", "-").replace(",", "."))


def _stands_alone(values: list[float], count: int) -> bool:
    """Whether the lowest is the only negative value, and further from the rest than any of those from the next."""
    if len(values) < 3 or values[1] < 0:
        return False
    gap, *others = (after - before for before, after in pairwise(values))
    if values[0] == -1 or count > 1:
        return gap > max(others)
    return gap > 2 * sum(others)


def _is_heaped(cell: str, tally: Tally, values: dict[str, float]) -> bool:
    """Whether a value is far commoner than the others. People heap their own answers on round numbers."""
    others = [tally[other] for other, value in values.items() if other != cell and value % 5]
    return tally[cell] >= _HEAP * max(others, default=1) + 1
