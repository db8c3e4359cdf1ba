"""When two cells are the same answer."""

from ..readers.columns import one_line
from .numbers import whole_number


def fold(answer: str) -> str:
    """An answer without the differences of case, spacing and saving that do not make it another."""
    number = whole_number(answer)
    return one_line(answer).casefold().replace("’", "'") if number is None else str(number)
